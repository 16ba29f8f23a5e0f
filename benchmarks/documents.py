"""Many one-line documents against the same text as one file; and splitting against parsing.

Usage: python benchmarks/documents.py TEST.conllu [-m MODEL] [--lines 100000]
"""

import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import click

from hbparse.cli.tables import table
from hbparse.io.conll.reader import read_conll
from hbparse.network.model.file import load_model
from hbparse.network.model.ready import model_path
from hbparse.pipeline.batching import chunks
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.training.splitter.spacing import running_text, written


def splitting_ratio(model: str, text: str) -> float:
    pipeline = ModelStages(load_model(model_path(model)))
    pipeline.run(list(pipeline.split.string(text[:1000])), ParseOptions())
    start = time.process_time()
    sentences = list(pipeline.split.string(text))
    split = time.process_time()
    for batch in chunks(sentences):
        pipeline.run(batch, ParseOptions())
    return (time.process_time() - split) / (split - start)


def seconds(*arguments: object) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "hbparse", "parse", *map(str, arguments)]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


@click.command()
@click.argument("test")
@click.option("-m", "--model", default="english")
@click.option("--lines", default=100_000, help="0 times the splitter alone.")
@click.option("--decoder", default=ParseOptions.decoder)
def main(test: str, model: str, lines: int, decoder: str) -> None:
    sentences = list(read_conll(test))
    ratio = splitting_ratio(model, running_text(list(map(written, sentences))))
    click.echo(f"splitting is {ratio:.1f} times as fast as parsing")
    texts = list(islice(cycle(str(s.comment("text")) for s in sentences), lines))
    rows: list[list[object]] = [["jobs", "one file (s)", "documents (s)", "share of the speed"]]
    with tempfile.TemporaryDirectory() as folder:
        (whole := Path(folder, "text")).write_text("\n\n".join(texts), "utf-8")
        (many := Path(folder, "lines")).write_text("\n".join(texts), "utf-8")
        for jobs in (1, 2) if lines else ():
            flags = ["-m", model, "--decoder", decoder, "--jobs", jobs, "--input"]
            one, each = seconds(whole, *flags, "text"), seconds(many, *flags, "lines")
            rows.append([jobs, one, each, one / each])
            click.echo(table([rows[0], rows[-1]]))


if __name__ == "__main__":
    main()
