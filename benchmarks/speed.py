"""hbparse against UDPipe and spaCy: one core each, interleaved in one run.

Usage: python benchmarks/speed.py TEST.conllu --peers FOLDER [--paper MODEL]
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", BLIS_NUM_THREADS="1")

import gc
import statistics
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
import spacy
import ufal.udpipe
from spacy.tokens import Doc

import hbparse
from hbparse.cli.tables import table
from hbparse.evaluation.marks import right_arcs
from hbparse.evaluation.plot import new_figure, save_figure
from hbparse.evaluation.trials import run_trial
from hbparse.io.conll.layout import FORM, UPOS
from hbparse.io.conll.treebank import GoldTree, read_treebank
from hbparse.network.model.file import load_model
from hbparse.network.model.ready import model_path
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.training.splitter.spacing import running_text, written

Run = Callable[[], tuple[float, float | None]]  # seconds for the whole file, and LAS

RIVALS = [
    ("english", "spaCy"),
    ("english, parse_text", "spaCy, text"),
    ("english, parse_documents", "spaCy, text"),
    ("english-fast greedy", "UDPipe greedy"),
    ("paper bounded", "UDPipe beam 5"),
]


def las(gold: list[GoldTree], trees: list[tuple[list[int], list[str]]]) -> float:
    marks = [right_arcs(g.heads, g.labels, *tree) for g, tree in zip(gold, trees, strict=True)]
    return float(100 * np.concatenate(marks).mean())


def hbparse_run(gold: list[GoldTree], model: str, decoder: str | None) -> Run:
    """It predicts every column that it can. No decoder is the model's own search."""
    pipeline = ModelStages(load_model(model_path(model)))
    options = ParseOptions(decoder, overwrite=tuple(pipeline.model.targets.classes))

    def run() -> tuple[float, float]:
        trial = run_trial(pipeline, gold, options)
        return trial.seconds, trial.las

    return run


def timed(job: Callable[[], object]) -> Run:
    return lambda: (timeit.timeit(job, "gc.enable()", number=1), None)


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


def spacy_run(gold: list[GoldTree], pipeline: spacy.Language) -> Run:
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


def draw(path: str, results: dict[str, tuple[float, float | None]]) -> None:
    figure = new_figure(path)
    axes = figure.subplots()
    colours = {"english": "C0", "english-fast": "C2", "paper": "C1"}
    for name, (speed, score) in results.items():
        if score is not None:
            axes.plot(speed, score, "o", color=colours.get(name.split()[0], "grey"))
            axes.annotate(name, (speed, score), xytext=(6, -3), textcoords="offset points", size=8)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.set(xlabel="words/s on one core", ylabel="LAS")
    axes.set_title("UDPipe, like any model of the paper preset, is given gold tags", size=10)
    axes.margins(x=0.28)
    axes.grid(alpha=0.3)
    save_figure(figure, path)


@click.command()
@click.argument("test")
@click.option("--peers", type=Path, required=True, help="Holds en_ewt.udpipe and en_ewt-spacy/.")
@click.option("--paper", help="A model of the paper preset.")
@click.option("--english", default="english", help="A model to time in place of the bundled one.")
@click.option("--fast", default="english-fast", help="Likewise.")
@click.option("--repeats", default=15, help="Rounds; a single one can be a fifth off.")
@click.option("--plot", help="Where to draw LAS against speed.")
def main(
    test: str,
    peers: Path,
    paper: str | None,
    english: str,
    fast: str,
    repeats: int,
    plot: str,
) -> None:
    gold = read_treebank(test)
    words = sum(len(tree.heads) for tree in gold)
    text = running_text([written(tree.sentence) for tree in gold])
    texts, parser = text.split("\n\n"), hbparse.load(english)
    nlp, udpipe = spacy.load(peers / "en_ewt-spacy"), peers / "en_ewt.udpipe"
    runs = {  # peers run next to their rivals, since a shared machine drifts
        "spaCy": spacy_run(gold, nlp),
        "english": hbparse_run(gold, english, None),
        "english greedy": hbparse_run(gold, english, "greedy"),
        "english, parse_text": timed(
            lambda: [w["head"] for s in parser.parse_text(text) for w in s]
        ),
        "spaCy, text": timed(lambda: [w.head for d in nlp.pipe(texts, batch_size=256) for w in d]),
        "english, parse_documents": timed(
            lambda: [w.head for d in parser.parse_documents(texts) for w in d.words]
        ),
        "UDPipe greedy": udpipe_run(gold, udpipe, 1),
        "english-fast greedy": hbparse_run(gold, fast, "greedy"),
        "UDPipe beam 5": udpipe_run(gold, udpipe, 5),
    }
    for decoder in ("greedy", "bounded") if paper else ():
        runs[f"paper {decoder}"] = hbparse_run(gold, paper, decoder)
    scores = {name: run()[1] for name, run in runs.items()}  # also the warm-up
    gc.freeze()  # no contestant pays for collecting another's objects
    rounds = [{name: words / run()[0] for name, run in runs.items()} for _ in range(repeats)]
    results = {name: (statistics.median(r[name] for r in rounds), scores[name]) for name in runs}
    rows = [[name, f"{speed:,.0f}", score or ""] for name, (speed, score) in results.items()]
    click.echo(table([["", "words/s", "LAS"], *rows]) + "\n")
    ratios = [
        [ours, theirs, statistics.median(r[ours] / r[theirs] for r in rounds)]
        for ours, theirs in RIVALS
        if ours in runs
    ]
    click.echo(table([["hbparse", "against", "ratio"], *ratios]))
    if plot:
        draw(plot, results)


if __name__ == "__main__":
    main()
