"""How many planted errors `hbparse review` finds.

Usage: python benchmarks/planted_errors.py GOLD.conllu [-m MODEL]

Of the words, 1% get a wrong head and 1% a wrong label. A head moves to a word one step away in the
tree, or to another of its tag nearby; a label becomes another that joins such tags in this file.
"""

import json
import subprocess
import sys
from collections import defaultdict
from random import Random

import click

from hbparse.decoders.graph.tree_classes import yields
from hbparse.io.conll.layout import DEPREL, HEAD, UPOS
from hbparse.io.conll.sentence import base_label
from hbparse.io.conll.treebank import GoldTree, read_treebank

_SHARE, _NEARBY, _LIST_TIMES = 0.02, 6, 3


def _context(tree: GoldTree, word: int) -> tuple[str, str, bool]:
    words, head = tree.sentence.words, tree.heads[word - 1]
    return words[word - 1][UPOS], words[head - 1][UPOS], word < head


def _wrong_heads(tree: GoldTree, word: int) -> list[int]:
    heads, tags = [-1, *map(int, tree.sentence.column(HEAD))], ["", *tree.sentence.column(UPOS)]
    head, below = heads[word], yields(heads)[word]
    return [
        other
        for other in range(1, len(heads))
        if other != head and not below >> other & 1 and tags[other] != "PUNCT"
        if other == heads[head]
        or (abs(other - word) <= _NEARBY and (heads[other] == head or tags[other] == tags[head]))
    ]


def plant(trees: list[GoldTree], random: Random) -> dict[tuple[str | None, int], int]:
    """In place. Returns the column that was changed, by sentence and word."""
    places = [(tree, word) for tree in trees for word, head in enumerate(tree.heads, 1) if head]
    labels = defaultdict(list)
    for tree, word in places:
        labels[_context(tree, word)].append(base_label(tree.labels[word - 1]))
    planted: dict[tuple[str | None, int], int] = {}
    wanted = round(_SHARE * sum(len(tree.heads) for tree in trees))
    for tree, word in random.sample(places, len(places)):
        column, own = (HEAD, DEPREL)[len(planted) % 2], base_label(tree.labels[word - 1])
        rivals = [label for label in labels[_context(tree, word)] if label != own]
        if choices := [*map(str, _wrong_heads(tree, word))] if column == HEAD else rivals:
            tree.sentence.words[word - 1][column] = random.choice(choices)
            planted[tree.sentence.comment("sent_id"), word] = column
        if len(planted) == wanted:
            break
    return planted


@click.command()
@click.argument("gold")
@click.option("-m", "--model", help="[default: the bundled model]")
@click.option("--seed", default=1)
def main(gold: str, model: str | None, seed: int) -> None:
    trees = read_treebank(gold)
    planted = plant(trees, Random(seed))
    command = [
        sys.executable,
        "-m",
        "hbparse",
        "review",
        "--json",
        *(["-m", model] if model else []),
    ]
    text = "".join(tree.sentence.serialize() for tree in trees).encode()
    listed = subprocess.check_output([*command, f"--top={_LIST_TIMES * len(planted)}"], input=text)
    found = {(entry["sent_id"], entry["word"]) for entry in json.loads(listed)}
    for name, columns in [("heads", [HEAD]), ("labels", [DEPREL]), ("all", [HEAD, DEPREL])]:
        hits = [place in found for place, column in planted.items() if column in columns]
        click.echo(f"{name}: {sum(hits)} of {len(hits)}, {sum(hits) / len(hits):.1%}")


if __name__ == "__main__":
    main()
