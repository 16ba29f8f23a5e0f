"""The first parse, a warm start, and text to objects, each against an earlier release.

Usage: python benchmarks/last_release.py PYTHON TEXT.txt

PYTHON has that release installed. Each round starts new processes, so that no word form is
remembered from the round before. All times are processor time.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable

import click

from hbparse.cli.tables import table

_TO_OBJECTS = """
import hbparse, pathlib, sys, time
text, parser = pathlib.Path(sys.argv[2]).read_text("utf-8"), hbparse.load()
list(parser.parse_text("Loading isn't timed. Dogs bark at zorbling postmen."))
start = time.process_time()
if sys.argv[1] == "parse_text":
    for sentence in parser.parse_text(text):
        words = [(w["form"], w["lemma"], w["upos"], w["head"], w["deprel"]) for w in sentence]
else:
    for document in parser.parse_documents(text.split("\\n\\n")):
        words = [(w.form, w.lemma, w.upos, w.head, w.deprel) for w in document.words]
print(time.process_time() - start)
"""


def run(python: str, cache: str, *arguments: str) -> tuple[float, str]:
    """The process's seconds, and what it printed."""
    settings = {"NUMBA_CACHE_DIR": cache, "OPENBLAS_NUM_THREADS": "1"}
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(
        [python, "-P", *arguments],
        input="The last train leaves at six.",
        env=os.environ | settings,
        capture_output=True,
        text=True,
        check=True,
    )
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, done.stdout


def one_sentence(python: str, cache: str) -> float:
    return run(python, cache, "-m", "hbparse", "parse", "--input", "text")[0]


def first_parse(python: str, _: str) -> float:
    with tempfile.TemporaryDirectory() as empty:
        return one_sentence(python, empty)


def to_objects(method: str, text: str) -> Callable[[str, str], float]:
    return lambda python, cache: float(run(python, cache, "-c", _TO_OBJECTS, method, text)[1])


@click.command()
@click.argument("release")
@click.argument("text")
@click.option("--rounds", default=3, help="A warm start, being short, gets five times as many.")
def main(release: str, text: str, rounds: int) -> None:
    jobs = {
        "first parse": (first_parse, rounds),
        "warm start": (one_sentence, 5 * rounds),
        **{name: (to_objects(name, text), rounds) for name in ("parse_text", "parse_documents")},
    }
    rows: list[list[object]] = [["", "seconds", "the release's", "share of its time"]]
    with tempfile.TemporaryDirectory() as cache:
        for python in (sys.executable, release):
            one_sentence(python, cache)
        for name, (job, count) in jobs.items():
            pairs = [(job(sys.executable, cache), job(release, cache)) for _ in range(count)]
            ratio = statistics.median(ours / theirs for ours, theirs in pairs)
            rows.append([name, *map(statistics.median, zip(*pairs, strict=True)), ratio])
    click.echo(table(rows))


if __name__ == "__main__":
    main()
