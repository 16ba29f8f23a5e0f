"""hbparse against UDPipe and spaCy: decoding only, one core each, interleaved in one run.

Usage: python benchmarks/speed.py TEST.conllu --peers FOLDER --paper MODEL --fast MODEL
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", BLIS_NUM_THREADS="1")

import gc
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
import spacy
import ufal.udpipe
from spacy.tokens import Doc

from hbparse.cli.tables import table
from hbparse.conll.layout import FORM, UPOS
from hbparse.conll.treebank import GoldTree, read_treebank
from hbparse.evaluation.marks import right_arcs
from hbparse.evaluation.plot import new_figure, save_figure
from hbparse.evaluation.trials import run_trial
from hbparse.model.file import load_model, model_path
from hbparse.pipeline.options import Options
from hbparse.pipeline.pipeline import Pipeline

Run = Callable[[], tuple[float, float | None]]  # seconds for the whole file, and LAS

PAPER_FLOP_A_WORD = 1.75e6
TARGETS = [
    ("bundled greedy", "spaCy", 2.0),
    ("bundled bounded", "spaCy", 1.25),
    ("paper bounded", "UDPipe beam 5", 2.0),
    ("fast greedy", "UDPipe greedy", 1.0),
    ("paper bounded", "paper beam", 3.0),
    ("paper greedy", "float32 ceiling", 0.6),
]


def las(gold: list[GoldTree], trees: list[tuple[list[int], list[str]]]) -> float:
    marks = [right_arcs(g.heads, g.labels, *tree) for g, tree in zip(gold, trees, strict=True)]
    return float(100 * np.concatenate(marks).mean())


def hbparse_run(gold: list[GoldTree], pipeline: Pipeline, name: str) -> Run:
    def run() -> tuple[float, float]:
        trial = run_trial(pipeline, gold, Options(name))
        return trial.seconds, trial.las

    return run


def udpipe_run(gold: list[GoldTree], path: Path, beam: int) -> Run:
    model = ufal.udpipe.Model.load(str(path))

    def run() -> tuple[float, float]:
        sentences = [ufal.udpipe.Sentence() for _ in gold]
        for sentence, tree in zip(sentences, gold, strict=True):
            for word in tree.sentence.words:
                sentence.addWord(word[FORM]).upostag = word[UPOS]
        start = time.perf_counter()
        for sentence in sentences:
            model.parse(sentence, f"beam_search={beam}")
        seconds = time.perf_counter() - start
        words = [list(sentence.words)[1:] for sentence in sentences]
        return seconds, las(gold, [([w.head for w in s], [w.deprel for w in s]) for s in words])

    return run


def spacy_run(gold: list[GoldTree], path: Path) -> Run:
    pipeline = spacy.load(path)

    def run() -> tuple[float, float]:
        forms = [tree.sentence.column(FORM) for tree in gold]
        docs = [Doc(pipeline.vocab, f, sent_starts=[True] + [False] * (len(f) - 1)) for f in forms]
        start = time.perf_counter()
        docs = list(pipeline.pipe(docs, batch_size=256))
        seconds = time.perf_counter() - start
        trees = [
            ([0 if t.head.i == t.i else t.head.i + 1 for t in doc], [t.dep_.lower() for t in doc])
            for doc in docs
        ]
        return seconds, las(gold, trees)

    return run


def ceiling_run(words: int) -> Run:
    """The time that the paper network's arithmetic would take at BLAS's best rate."""
    size, products = 1024, 20
    matrix, out = np.ones((2, size, size), np.float32)

    def run() -> tuple[float, None]:
        start = time.perf_counter()
        for _ in range(products):
            np.matmul(matrix, matrix, out=out)
        rate = products * 2 * size**3 / (time.perf_counter() - start)
        return words * PAPER_FLOP_A_WORD / rate, None

    return run


def draw(path: str, results: dict[str, tuple[float, float | None]]) -> None:
    figure = new_figure(path)
    axes = figure.subplots()
    colours = {"bundled": "C0", "fast": "C2", "paper": "C1"}
    for name, (speed, score) in results.items():
        if score is not None:
            axes.plot(speed, score, "o", color=colours.get(name.split()[0], "grey"))
            axes.annotate(name, (speed, score), xytext=(6, -3), textcoords="offset points", size=8)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.set(xlabel="words/s on one core", ylabel="LAS")
    axes.set_title("UDPipe and the paper preset are given gold tags", size=10)
    axes.margins(x=0.18)
    axes.grid(alpha=0.3)
    save_figure(figure, path)


@click.command()
@click.argument("test")
@click.option("--peers", type=Path, required=True, help="Holds en_ewt.udpipe and en_ewt-spacy/.")
@click.option("--paper", required=True, help="A model of the paper preset.")
@click.option("--fast", required=True, help="A model of the fast preset.")
@click.option("--bundled", help="A model to time in place of the bundled one.")
@click.option("--repeats", default=5)
@click.option("--plot", help="Where to draw LAS against speed.")
def main(
    test: str, peers: Path, paper: str, fast: str, bundled: str | None, repeats: int, plot: str
) -> None:
    gold = read_treebank(test)
    words = sum(len(tree.heads) for tree in gold)
    runs = {"spaCy": spacy_run(gold, peers / "en_ewt-spacy")}
    for name, path in [("bundled", model_path(bundled)), ("fast", fast), ("paper", paper)]:
        pipeline = Pipeline(load_model(path))
        if name == "fast":  # peers run next to their rivals, since a shared machine drifts
            runs["UDPipe greedy"] = udpipe_run(gold, peers / "en_ewt.udpipe", 1)
        if name == "paper":
            runs["float32 ceiling"] = ceiling_run(words)
        for search in ["greedy", "bounded", *["beam"] * (name == "paper")]:
            runs[f"{name} {search}"] = hbparse_run(gold, pipeline, search)
    runs["UDPipe beam 5"] = udpipe_run(gold, peers / "en_ewt.udpipe", 5)

    scores = {name: run()[1] for name, run in runs.items()}  # also the warm-up
    gc.freeze()  # no contestant pays for collecting another's objects
    rounds = [{name: words / run()[0] for name, run in runs.items()} for _ in range(repeats)]
    results = {name: (statistics.median(r[name] for r in rounds), scores[name]) for name in runs}
    rows = [[name, f"{speed:,.0f}", score or ""] for name, (speed, score) in results.items()]
    click.echo(table([["", "words/s", "LAS"], *rows]) + "\n")
    ratios = [
        [ours, theirs, statistics.median(r[ours] / r[theirs] for r in rounds), target]
        for ours, theirs, target in TARGETS
    ]
    click.echo(table([["hbparse", "against", "ratio", "target"], *ratios]))
    if plot:
        draw(plot, results)


if __name__ == "__main__":
    main()
