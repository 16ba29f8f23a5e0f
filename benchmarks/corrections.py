"""How many corrections make a tree right, if the parser reparses after each; simulated from gold.

Usage: python benchmarks/corrections.py GOLD.conllu [-m MODEL]

The annotator goes through the arcs from the least sure, and corrects the first that is wrong.
Those before it are confirmed, and stay as they are, unless --no-confirm.
"""

import statistics
import time

import click
import conllu

import hbparse
from hbparse.io.conll.layout import FORM
from hbparse.io.conll.sentence import base_label
from hbparse.io.conll.treebank import GoldTree, read_treebank


def wrong_words(parsed: conllu.TokenList, gold: GoldTree) -> list[conllu.Token]:
    return [
        token
        for token, head, label in zip(parsed, gold.heads, gold.labels, strict=True)
        if (token["head"], base_label(token["deprel"])) != (head, base_label(label))
    ]


@click.command()
@click.argument("gold")
@click.option("-m", "--model", help="[default: the bundled model]")
@click.option("--confirm/--no-confirm", default=True)
def main(gold: str, model: str | None, confirm: bool) -> None:
    parser, trees = hbparse.load(model), read_treebank(gold)
    parses = parser.parse([tree.sentence.column(FORM) for tree in trees], scores=True)
    errors, times = 0, []
    for tree, parsed in zip(trees, parses, strict=True):
        errors += len(wrong_words(parsed, tree))
        while wrong := wrong_words(parsed, tree):
            doubts = sorted(parsed, key=lambda token: float(token["misc"]["ArcProb"]))
            first = min(map(doubts.index, wrong))
            word, passed = doubts[first]["id"], [token["id"] for token in doubts[: first * confirm]]
            start, head, label = time.perf_counter(), tree.heads[word - 1], tree.labels[word - 1]
            parsed = parser.correct(parsed, word, head=head, deprel=label, confirmed=passed)
            times.append(time.perf_counter() - start)
    click.echo(
        f"{errors} wrong arcs; {len(times)} corrections, {1 - len(times) / errors:.1%} fewer"
    )
    click.echo(f"median reparse: {1000 * statistics.median(times):.1f} ms")


if __name__ == "__main__":
    main()
