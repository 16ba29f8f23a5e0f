"""`hbparse parse`."""

import gc
import json
import os
from dataclasses import asdict, replace
from typing import Any

import click

from hbparse import limits
from hbparse.batching import BATCH_LINES, Pace, chunks
from hbparse.cli import flags
from hbparse.errors import HbparseError
from hbparse.files import STANDARD_STREAM, is_regular_file
from hbparse.formats.corpus import read_corpus
from hbparse.formats.folders import input_files
from hbparse.formats.input_file import InputFile, Splitting
from hbparse.formats.registry import (
    AUTO,
    INPUT_FORMATS,
    OUTPUT_FORMATS,
    chosen_format,
    described,
    output_format_of,
    resolved,
)
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.text.text_options import TextOptions
from hbparse.writing import check_writable, write_whole

_OBJECTS_A_COLLECTION = 20_000  # Python's 700 would walk each batch's rows over and over


@click.command()
@click.argument("sources", metavar="[INPUT]...", nargs=-1)
@flags.model
@flags.output_file
@flags.input_kind
@flags.text_field
@flags.id_field
@click.option(
    "--output-format",
    type=click.Choice(list(OUTPUT_FORMATS)),
    help=f"{described(OUTPUT_FORMATS)}  [default: by the ending of -o, else conllu]",
)
@flags.declared(TextOptions)
@flags.declared(ParseOptions)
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
    sources: tuple[str, ...],
    model: str | None,
    output: str,
    kind: str,
    text_field: str | None,
    id_field: str | None,
    output_format: str | None,
    jobs: int,
    batch_size: int,
    stats: str | None,
    encoding: str,
    **settings: Any,
) -> None:
    """Parse files, folders or standard input."""
    options = ParseOptions.among(settings)
    splitting = TextOptions.among(settings | {"exceptions": None})  # those suit any input
    writes = OUTPUT_FORMATS[output_format or output_format_of(output)]
    _check_flags(kind, splitting, names_fields=bool(text_field or id_field))
    paths = input_files(sources or [STANDARD_STREAM], kind, [output, stats or output])
    first, *others = (INPUT_FORMATS[chosen_format(path, kind)] for path in paths)
    in_place = not (others or first.has_records or first.prose_reader)
    check_writable(output, spare=[model, settings["exceptions"], *([] if in_place else paths)])
    if stats is not None:
        check_writable(stats, spare=[model, settings["exceptions"], *paths, output])

    gc.disable()  # imports make many objects and no garbage
    from hbparse.pipeline.router import open_pipeline
    from hbparse.pipeline.stream import parse_stream

    pipeline = open_pipeline(model).for_options(options)
    pace = Pace(batch_size, ramp=jobs > 1 or not is_regular_file(paths[0]))
    is_named = writes.needs_documents or any(map(os.path.isdir, sources))
    reading = encoding, options.skip_invalid, text_field or "text", id_field, len(paths) > 1
    files = [InputFile(path, *reading) for path in paths]
    splitting = replace(splitting, offsets=splitting.offsets or writes.needs_documents)
    splitting = replace(splitting, exceptions=options.exceptions)
    sentences = read_corpus(files, kind, Splitting(pipeline.split, splitting, pace), is_named)
    batches = chunks(sentences, *pace)
    gc.freeze()  # or every collection would walk Numba's many objects again
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    gc.enable()
    with write_whole(output) as stream:
        if writes.is_binary and stream.isatty():
            raise HbparseError("this format is not text; name a file with -o")
        totals = parse_stream(pipeline, batches, stream, options, jobs, resolved(writes.writer))
    if stats is not None:
        with write_whole(stats) as stream:
            stream.write(json.dumps(asdict(totals), indent=2).encode() + b"\n")


def _check_flags(kind: str, splitting: TextOptions, names_fields: bool) -> None:
    if kind == AUTO:  # each flag goes to the files that have a use for it
        return
    if INPUT_FORMATS[kind].has_sentences and splitting != TextOptions():
        changed = next(
            n for n, value in vars(splitting).items() if value != getattr(TextOptions, n)
        )
        raise HbparseError(f"{TextOptions.flag(changed)} needs text; say what it is with --input")
    if names_fields and not INPUT_FORMATS[kind].has_fields:
        suitable = (f"--input {name}" for name, entry in INPUT_FORMATS.items() if entry.has_fields)
        raise HbparseError(f"--text-field and --id-field need {' or '.join(suitable)}")
