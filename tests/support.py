"""Helpers that several test files share, and plain-Python truths to test against."""

import itertools
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

import conllu
import numpy as np
import pytest

from hbparse.io.conll.batch import Batch
from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.reader import parse_block
from hbparse.io.conll.string_column import StringColumn
from hbparse.io.conll.treebank import read_treebank
from hbparse.languages.table import language_named
from hbparse.network.model.architecture import Architecture
from hbparse.network.model.file import load_model, load_splitter
from hbparse.network.model.initial import empty_model, grown_to_cover, with_all_weights
from hbparse.network.model.model import Tuning
from hbparse.network.model.ready import model_path, splitter_path
from hbparse.network.model.vectors import Vectors
from hbparse.pipeline.split_stage import SplitStage
from hbparse.pipeline.splitting.passages import passages_of
from hbparse.pipeline.splitting.running import numbered, split_passages
from hbparse.pipeline.splitting.text_options import TextOptions
from hbparse.pipeline.splitting.text_splitter import TextSplitter
from hbparse.pipeline.tagging.agreement import TaggedTrees

ROOT = Path(__file__).parents[1]
TRAIN, DEV, TEST = (ROOT / "data" / f"sample-{part}.conllu" for part in ("train", "dev", "test"))
FIXTURES = ROOT / "tests" / "fixtures"
COMMAND = [sys.executable, "-m", "hbparse"]

# Odd and unequal sizes, so that a transposed or wrongly padded array cannot pass.
_SHARED = {"word_size": 5, "token_size": 7, "relation_size": 2, "stack_size": 9, "action_size": 4}
_SHARED |= {"history_size": 6, "state_size": 11, "cutoff_size": 5, "cutoff_layers": 2}
TINY = {
    "paper": Architecture(
        **_SHARED, tag_size=3, spelling_size=0, encoder_size=0, encoder_layers=0, item_size=7,
        stack_layers=2,
    ),
    "default": Architecture(
        **_SHARED, tag_size=0, spelling_size=4, encoder_size=3, encoder_layers=2, item_size=10,
        stack_layers=1, arc_size=8, label_size=12, sibling_size=3, tagger_size=13,
        grandparent_size=2, arity_size=4,
    ),
}  # fmt: skip


def run(*arguments, stdin=None, status=0):
    """The command line in a process of its own. Returns its standard output and error."""
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run([*COMMAND, *map(str, arguments)], input=data, capture_output=True)
    assert done.returncode == status, done.stderr.decode()
    return done.stdout.decode(), done.stderr.decode()


def row(number, form, tag="_", head="_", label="_", misc="_"):
    return f"{number}\t{form}\t_\t{tag}\t_\t_\t{head}\t{label}\t_\t{misc}\n"


def conll(*words):
    """A sentence from (form, tag, head, label) tuples, or their beginnings."""
    return "".join(row(number, *word) for number, word in enumerate(words, 1)) + "\n"


def sentence(*words):
    return parse_block(conll(*words).strip("\n").split("\n"), "test", 1)


def random_model(preset, seed=0):
    """Untrained, with weights large enough for every part of the network to matter."""
    random = np.random.default_rng(seed)
    trees = read_treebank(TRAIN)
    for tree in trees:
        for word in tree.sentence.words:
            word[2] = word[1].lower().removesuffix("s")
            word[4:6] = word[3][:2], "Number=Plur" if word[1].endswith("s") else "_"
        tree.sentence.file_columns = frozenset([2, 3, 4, 5])
    model = empty_model(TINY[preset], "upos")
    model.vectors = Vectors.quantise(["the", "a", "boat"], random.normal(size=(3, 2)))
    model.inventory.swap = True
    model = with_all_weights(grown_to_cover(model, trees, min_word_count=1), random)
    weights = {k: random.normal(0, 0.5, w.shape).astype("f") for k, w in model.weights.items()}
    tuning = (
        Tuning(0.7, 0.4, grandparent_weight=0.6, arity_weight=0.8)
        if preset == "default"
        else Tuning()
    )
    return replace(model, weights=weights, tuning=tuning), trees


def ancestors(heads, word):
    found = []
    while word and len(found) <= len(heads):
        word = heads[word - 1]
        found.append(word)
    return found


def is_tree(heads, multi_root=False):
    connected = all(ancestors(heads, word)[-1] == 0 for word in range(1, len(heads) + 1))
    return connected and (multi_root or list(heads).count(0) == 1)


def has_crossing(heads):
    arcs = [sorted(arc) for arc in enumerate(heads, 1)]
    return any(a < c < b < d for a, b in arcs for c, d in arcs)


@cache
def all_trees(words, multi_root=False):
    choices = [[h for h in range(words + 1) if h != word] for word in range(1, words + 1)]
    return [heads for heads in itertools.product(*choices) if is_tree(heads, multi_root)]


def read_token_lists(path):
    return conllu.parse(path.read_text(encoding="utf-8"))


def unpredicted(text, predicted=(3, 6, 7)):
    """A file's lines with the `predicted` columns taken out of its words."""
    lines = [line.split("\t") for line in text.split("\n")]
    return [
        [v for i, v in enumerate(c) if i not in predicted or not c[0].isdecimal()] for c in lines
    ]


def official(tool, *arguments):
    """Run `udeval` or `udvalidate`."""
    command = [Path(sys.executable).with_name(tool), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def official_scores(gold, system):
    rows = [line.split("|") for line in official("udeval", "-v", gold, system).splitlines()[2:]]
    return {cells[0].strip(): float(cells[3]) for cells in rows}


def rows_of(text):
    """The columns of each word and range."""
    return [line.split("\t") for line in text.splitlines() if line[:1].isdigit()]


def bundled_splitter(code):
    return TextSplitter(load_splitter(splitter_path(language_named(code))))


def split_all(splitter, passages, **options):
    numbers, found = count(1), split_passages(splitter, list(passages), TextOptions(**options))
    return [numbered(sentence, numbers) for sentence in found if sentence.words]


def split(splitter, *pieces, **options):
    return split_all(splitter, passages_of(SourceDocument(None, "test"), pieces), **options)


@cache
def english_splitter():
    return SplitStage(load_model(model_path("english"))).splitter


def split_english(*pieces, **options):
    return split(english_splitter(), *pieces, **options)


def shown_split(text, **options):
    """With a space between words, and a bar between sentences."""
    return " | ".join(" ".join(s.column(1)) for s in split_english(text, **options))


def full_score(scores, factors, heads):
    siblings, grandparents, arities = factors
    total = scores[heads, np.arange(1, len(scores))].sum()
    for head in range(1, len(scores)):
        total += arities[head, min(list(heads).count(head), arities.shape[1] - 1)]
        above = grandparents[0, heads[head - 1]] * grandparents[1, head]
        for side in (range(head - 1, 0, -1), range(head + 1, len(scores))):
            inner = siblings[2, head]
            for word in (word for word in side if heads[word - 1] == head):
                total += (siblings[0, head] * inner * siblings[3, word]).sum()
                total += (above * grandparents[2, word]).sum()
                inner = siblings[1, word]
    return total


@contextmanager
def interrupted_at_part(number):
    """The training inside must reach that part of its run, where Ctrl-C stops it."""
    from hbparse.training.local_sgd import LocalSgd  # only tests that train need DyNet

    real = LocalSgd.run_part

    def stopping(sgd, part, *rest):
        if part == number:
            raise KeyboardInterrupt
        return real(sgd, part, *rest)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(LocalSgd, "run_part", stopping)
        with pytest.raises(KeyboardInterrupt):
            yield


def tagged_trees(columns, heads, labels):
    """Of one sentence, from lists of strings."""
    coded = {index: StringColumn.of(values) for index, values in (columns | {7: labels}).items()}
    return TaggedTrees(Batch.of([sentence(*zip(columns[1]))]), coded, np.array(heads, int))
