"""Each job that users run, timed beside an earlier release, on a small and a large input.

Usage: python benchmarks/jobs.py PYTHON TREEBANK.conllu en.txt de.txt... [--only NAME]...

PYTHON has that release, with the table, server and spacy extras. Each text is named after its
language, and has a paragraph a line. Every run is a new process on one core, start-up included, and
is timed by the processor's clock. With --avx2, both are compiled for AVX2 alone.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click

SIZES = {"small": 3_000, "large": 300_000}  # words
SENTENCE = "The last train leaves the old station at six."
PATTERN = "pattern { V [upos=VERB]; V -[nsubj]-> S; V -[obj]-> O; S << O }"
_AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma"}
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_TEXTS = "import sys; texts = open(sys.argv[1], encoding='utf-8').read().split('\\n\\n')\n"
_WORDS = "for d in documents:\n for w in d.words: w.lemma, w.head"
_TOKENS = "for d in nlp.pipe(texts):\n for w in d: w.lemma_, w.head"
# These two print their own seconds: the time of each of many calls, once warm.
_API = """import hbparse, sys, time
parser, texts = hbparse.load("english"), open(sys.argv[1], encoding="utf-8").read().splitlines()
list(parser.parse_text("Loading isn't timed."))
start = time.process_time()
for text in texts: list(parser.parse_text(text))
print((time.process_time() - start) / len(texts))"""
_SERVER = """import http.client, json, subprocess, sys, time
command = [sys.executable, "-P", "-m", "hbparse", "serve", "-m", "english", "--port", "0"]
with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
    address = next(line for line in server.stderr if "serving on" in line).split("/")[2]
    link, texts = http.client.HTTPConnection(address), list(open(sys.argv[1], encoding="utf-8"))
    for number, text in enumerate(["Loading isn't timed.", *texts]):
        start = start if number > 1 else time.perf_counter()
        link.request("POST", "/parse", json.dumps({"text": text}))
        assert b"lemma" in link.getresponse().read()
    print((time.perf_counter() - start) / len(texts))
    server.terminate()"""
_MAIN = """import atexit, runpy, time
atexit.register(lambda: print(time.process_time()))
runpy.run_module("hbparse", run_name="__main__")"""


class Cost(NamedTuple):
    seconds: float
    megabytes: int  # of the largest process


def write_inputs(folder, treebank, texts, words):
    """Each is cut where it has about that many words, punctuation included."""
    for path in map(Path, texts):
        lines, count = [], 0
        for line in path.open(encoding="utf-8"):
            count += len(line) / 1.7 if path.stem in ("zh", "ja") else len(line.split()) * 1.13
            lines.append(line.strip())
            if count >= words:
                break
        (folder / path.name).write_text("\n\n".join(lines), "utf-8")
        records = (json.dumps({"id": n, "text": line}) + "\n" for n, line in enumerate(lines))
        (folder / f"{path.stem}.jsonl").write_text("".join(records), "utf-8")
        for half, own in enumerate([lines[: len(lines) // 2], lines[len(lines) // 2 :]]):
            (folder / f"{path.stem}-{half}.txt").write_text("\n\n".join(own), "utf-8")
    blocks, count = [], 0
    for block in cycle(Path(treebank).read_text("utf-8").strip().split("\n\n")):
        blocks.append([line.split("\t") for line in block.split("\n")])
        if (count := count + sum(row[0].isdecimal() for row in blocks[-1])) >= words:
            break
    for name, kept in [("gold", range(10)), ("bare", (0, 1, 9))]:
        rows = (row for block in blocks for row in [*block, [""]])
        lines = ("\t".join(x if i in kept else "_" for i, x in enumerate(row)) for row in rows)
        (folder / f"{name}.conllu").write_text("\n".join(lines) + "\n", "utf-8")
    sentences = [x[0][9:] for block in blocks for x in block if x[0].startswith("# text = ")]
    (folder / "sentences.txt").write_text("\n".join(sentences[:1000]), "utf-8")
    (folder / "one.txt").write_text(SENTENCE)


def parse(source, kind, model, output="out.conllu", jobs=1):
    return [
        "-m",
        "hbparse",
        "parse",
        source,
        "--input",
        kind,
        "-m",
        model,
        "-o",
        output,
        "-j",
        jobs,
    ]


def documents(model):
    return f"import hbparse; documents = hbparse.load({model!r}).parse_documents(texts)\n{_WORDS}"


def all_jobs(codes):
    component = f"import spacy; nlp = spacy.blank('en'); nlp.add_pipe('hbparse')\n{_TOKENS}"
    reading = f"import hbparse; documents = hbparse.read('gold.conllu')\n{_WORDS}"
    return {
        "english": parse("en.txt", "text", "english"),
        "english-fast": parse("en.txt", "text", "english-fast"),
        **{code: parse(f"{code}.txt", "text", code) for code in codes if code != "en"},
        "conllu": parse("bare.conllu", "conllu", "english"),
        "annotated": parse("gold.conllu", "conllu", "english"),
        "jsonl": parse("en.jsonl", "jsonl", "english", "out.jsonl"),
        "parquet": parse("en.jsonl", "jsonl", "english", "out.parquet"),
        "parse_documents": ["-c", _TEXTS + documents("english"), "en.txt"],
        "spacy": ["-c", _TEXTS + component, "en.txt"],
        "api-sentence": ["-c", _API, "sentences.txt"],
        "server-sentence": ["-c", _SERVER, "sentences.txt"],
        "read": ["-c", reading],
        "eval": ["-m", "hbparse", "eval", "gold.conllu", "gold.conllu"],
        "find": ["-m", "hbparse", "find", PATTERN, "gold.conllu", "-o", "found.txt", "-j", 1],
    }


def start(python, arguments, folder, **settings):
    command = [python, "-P", *map(str, arguments)]
    environment = os.environ | _ONE_THREAD | settings
    return subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )


def measure(python, arguments, folder, **settings):
    process = start(python, arguments, folder, **settings)
    printed = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"failed: {process.args}")
    is_self_timed = arguments[1] in (_API, _SERVER)
    seconds = float(printed) if is_self_timed else usage.ru_utime + usage.ru_stime
    return Cost(seconds, usage.ru_maxrss // 1024)


def compare(name, ours, theirs, rounds):
    """Each is a Python, its arguments and its folder."""
    run = cold if name == "first parse" else measure
    pairs = [(run(*ours), run(*theirs)) for _ in range(rounds)]
    ratio = median(other.seconds / own.seconds for own, other in pairs)
    own, other = (median(cost.seconds for cost in costs) for costs in zip(*pairs, strict=True))
    megabytes = pairs[0][0].megabytes
    click.echo(f"{name:<26}{own:>10.4g}{other:>10.4g}{ratio:>8.2f}{megabytes:>8}")


def cold(python, arguments, folder):
    with tempfile.TemporaryDirectory() as empty:
        return measure(python, arguments, folder, NUMBA_CACHE_DIR=empty)


def two_cores(folder):
    """The main process's share of the processor time with `--jobs 2`; and by the wall's clock, that
    run's speed as a share of that of two processes with half of the file each."""
    arguments = parse("en.txt", "text", "english", jobs=2)[2:]
    began, process = time.perf_counter(), start(sys.executable, ["-c", _MAIN, *arguments], folder)
    own, usage = float(process.stdout.read()), os.wait4(process.pid, 0)[2]
    together, began = time.perf_counter() - began, time.perf_counter()
    halves = [parse(f"en-{half}.txt", "text", "english", f"out-{half}") for half in (0, 1)]
    for process in [start(sys.executable, arguments, folder) for arguments in halves]:
        process.wait()
    return own / (usage.ru_utime + usage.ru_stime), (time.perf_counter() - began) / together


@click.command()
@click.argument("release")
@click.argument("treebank")
@click.argument("texts", nargs=-1, required=True)
@click.option("--only", multiple=True, help="A job's name, or start, default or cores.")
@click.option("--rounds", default=3)
@click.option("--avx2", is_flag=True)
@click.option("--spacy", "peer", help="A Python that has spaCy.")
@click.option("--spacy-model", "peer_models", multiple=True, metavar="CODE=MODEL")
def main(release, treebank, texts, only, rounds, avx2, peer, peer_models):
    os.environ.update(_AVX2 if avx2 else {})
    jobs, ours = all_jobs([Path(text).stem for text in texts]), sys.executable
    with tempfile.TemporaryDirectory() as name:
        folders = {size: Path(name, size) for size in SIZES}
        for size, folder in folders.items():
            folder.mkdir()
            # Elsewhere, since a process's peak memory starts from that of the one that made it.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_inputs, folder, treebank, texts, SIZES[size]).result()

        small, large = folders.values()
        click.echo(f"{'':<26}{'seconds':>10}{'other':>10}{'speed':>8}{'MB':>8}")
        wanted = set(only or [*jobs, "start", "default", "cores"])
        for job in filter(wanted.__contains__, jobs):
            for python in (ours, release):
                measure(python, jobs[job], small)  # so that all is compiled
            for size, folder in folders.items():
                both = ((python, jobs[job], folder) for python in (ours, release))
                compare(f"{job}, {size}", *both, rounds)
        one = parse("one.txt", "text", "english")
        if "start" in wanted:
            compare("warm start", (ours, one, small), (release, one, small), 5 * rounds)
            compare("first parse", (ours, one, small), (release, one, small), rounds)
        if "default" in wanted:
            for source, times in [("one.txt", 5 * rounds), ("en.txt", rounds)]:
                runs = parse(source, "auto", "auto"), parse(source, "text", "english")
                compare(f"no -m, {source}", *((ours, run, large) for run in runs), times)
        for code, model in (pair.split("=") for pair in peer_models):
            theirs = f"import spacy; nlp = spacy.load({model!r}, exclude=['ner'])\n{_TOKENS}"
            own, other = (["-c", _TEXTS + x, f"{code}.txt"] for x in (documents(code), theirs))
            compare(
                f"{code}, against spaCy", (ours, own, large), (peer or ours, other, large), rounds
            )
        if "cores" in wanted:
            share, speed = map(median, zip(*(two_cores(large) for _ in range(rounds)), strict=True))
            click.echo(f"--jobs 2: the main process takes {share:.1%} of the processor time")
            click.echo(f"--jobs 2: {speed:.0%} of the speed of two separate processes")


if __name__ == "__main__":
    main()
