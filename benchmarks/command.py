"""The whole command: start-up, latency, file-to-file speed, memory, cores and long sentences.

Usage: python benchmarks/command.py TEST.conllu [-m MODEL]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import click

from hbparse.cli.tables import table
from hbparse.io.conll.layout import FORM
from hbparse.io.conll.reader import read_conll

SENTENCE = "The last train leaves at six ."
_LATENCY = f"""
import hbparse, statistics, sys, timeit
parser = hbparse.load(*sys.argv[2:])
times = timeit.repeat(lambda: list(parser.parse([{SENTENCE.split()}])), number=1, repeat=200)
print(1000 * statistics.median(times))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: int  # of the largest process


def measure(*arguments: object) -> Cost:
    command = [sys.executable, "-m", "hbparse", *map(str, arguments)]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"failed: {' '.join(command)}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss // 1024)


def start_up(folder: Path, model: list[str]) -> str:
    (text := folder / "one.txt").write_text(SENTENCE)
    commands = {"--help": ["--help"], "one sentence": ["parse", text, "--input", "text", *model]}
    rows = [
        [f"{name}, cold (s)", statistics.median(measure(*command).seconds for _ in range(5))]
        for name, command in commands.items()
    ]
    latency = float(subprocess.check_output([sys.executable, "-c", _LATENCY, *model]))
    return table([*rows, ["one sentence, API (ms)", latency]])


def corpus_sizes(folder: Path, model: list[str], test: str, copies: int) -> str:
    rows: list[list[object]] = [["words", "jobs", "words/s", "of decoding alone", "peak MB"]]
    corpus, stats = folder / "corpus.conllu", folder / "stats.json"
    for count, jobs in [(copies // 10, 1), (copies, 1), (copies, 2)]:
        with corpus.open("wb") as file:
            file.writelines([Path(test).read_bytes()] * count)
        flags = ["-o", folder / "out.conllu", "--stats", stats, "--jobs", jobs]
        cost, counts = measure("parse", corpus, *model, *flags), json.loads(stats.read_text())
        share = f"{counts['decode_seconds'] / jobs / cost.seconds:.0%}"
        speed = f"{counts['words'] / cost.seconds:,.0f}"
        rows.append([f"{counts['words']:,}", jobs, speed, share, cost.megabytes])
    return table(rows)


def sentence_lengths(folder: Path, model: list[str], test: str) -> str:
    """The same 6,000 words, cut into sentences of one length."""
    forms = [form for sentence in read_conll(test) for form in sentence.column(FORM)]
    rows: list[list[object]] = [["decoder", "words a sentence", "seconds a sentence", "peak MB"]]
    tokens, stats = folder / "tokens.txt", folder / "stats.json"
    for decoder, longest in [("bounded", 2000), ("mst", 2000), ("eisner", 1000)]:
        for length in (20, 200, longest):
            words, count = cycle(forms), 6000 // length
            tokens.write_text("".join(" ".join(islice(words, length)) + "\n" for _ in range(count)))
            flags = ["--input", "tokens", "--decoder", decoder, "--stats", stats]
            cost = measure("parse", tokens, *model, *flags)
            seconds = json.loads(stats.read_text())["decode_seconds"] / count
            rows.append([decoder, length, f"{seconds:.4f}", cost.megabytes])
    return table(rows)


@click.command()
@click.argument("test")
@click.option("-m", "--model", help="[default: the bundled model]")
@click.option("--copies", default=40, help="Of TEST, to make the large corpus.")
def main(test: str, model: str | None, copies: int) -> None:
    flags = ["-m", model] if model else []
    with tempfile.TemporaryDirectory() as name:
        click.echo(start_up(Path(name), flags) + "\n")
        click.echo(corpus_sizes(Path(name), flags, test, copies) + "\n")
        click.echo(sentence_lengths(Path(name), flags, test))


if __name__ == "__main__":
    main()
