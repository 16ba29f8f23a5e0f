"""`hbparse parse`."""

import gc
import json
from dataclasses import asdict
from typing import Any

import click

from hbparse import limits
from hbparse.cli import flags
from hbparse.files import is_regular_file
from hbparse.pipeline.chunks import BATCH_LINES, Pace, chunks
from hbparse.pipeline.options import Input, Options, TextOptions
from hbparse.writing import check_writable, write_whole


@click.command()
@flags.input_file
@flags.model
@flags.output_file
@flags.input_kind
@flags.declared(TextOptions)
@flags.declared(Options)
@click.option("-j", "--jobs", type=click.IntRange(1, limits.JOBS), default=1, help="Cores to use.")
@click.option(
    "--batch-size",
    type=click.IntRange(min=1),
    default=BATCH_LINES,
    help="Words parsed together. 1 answers each sentence at once, but is slower.",
)
@click.option("--stats", metavar="FILE", help="Write counts and the decoding time as JSON.")
@flags.encoding
def parse(
    source: str,
    model: str | None,
    output: str,
    kind: str,
    jobs: int,
    batch_size: int,
    stats: str | None,
    encoding: str,
    **settings: Any,
) -> None:
    """Parse a file, or standard input, to CoNLL-U."""
    options = Options.among(settings)
    check_writable(output, spare=[model])
    if stats is not None:
        check_writable(stats, spare=[model, source, output])

    gc.disable()  # imports make many objects and no garbage
    from hbparse.model.file import load_model, model_path
    from hbparse.pipeline.pipeline import Pipeline
    from hbparse.pipeline.stream import parse_stream

    pipeline = Pipeline(load_model(model_path(model)))
    pace = Pace(batch_size, ramp=jobs > 1 or not is_regular_file(source))
    given = Input(source, kind, encoding, options.skip_invalid)
    batches = chunks(pipeline.split.file(given, TextOptions.among(settings), pace), *pace)
    gc.freeze()  # or every collection would walk Numba's many objects again
    gc.enable()
    with write_whole(output) as stream:
        totals = parse_stream(pipeline, batches, stream, options, jobs)
    if stats is not None:
        with write_whole(stats) as stream:
            stream.write(json.dumps(asdict(totals), indent=2).encode() + b"\n")
