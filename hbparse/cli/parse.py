"""`hbparse parse`."""

import gc
import json
import os
from dataclasses import asdict
from typing import Any

import click

from hbparse import limits
from hbparse.cli import flags
from hbparse.decoding.options import Options
from hbparse.files import check_writable, write_whole
from hbparse.pipeline.chunks import BATCH_LINES, chunks


@click.command()
@flags.input_file
@flags.model
@flags.output_file
@flags.input_kind
@flags.search
@click.option("--n-best", type=int, metavar="K", help="Up to K distinct trees, best first.")
@click.option("--scores", is_flag=True, help="Add each tree's score and each arc's probability.")
@click.option("--retag", is_flag=True, help="Replace given UPOS tags, not only missing ones.")
@click.option(
    "--min-marginal",
    default=Options.min_marginal,
    help="eisner2, hill-climb, ilp: prune arcs less probable than this; 0 keeps all.",
)
@click.option(
    "--at-most-one",
    default="",
    show_default=False,
    metavar="LABELS",
    help="ilp: labels that a head may have once only, as in nsubj,obj.",
)
@click.option("--time-limit", default=Options.time_limit, help="ilp: seconds a sentence.")
@click.option("-j", "--jobs", type=click.IntRange(1, limits.JOBS), default=1, help="Cores to use.")
@click.option(
    "--batch-size",
    type=click.IntRange(min=1),
    default=BATCH_LINES,
    help="Words parsed together. 1 answers each sentence at once, but is slower.",
)
@click.option("--stats", metavar="FILE", help="Write counts and the decoding time as JSON.")
@click.option("--skip-invalid", is_flag=True, help="Pass bad sentences through, marked.")
@flags.encoding
def parse(
    source: str,
    model: str | None,
    output: str,
    kind: str,
    at_most_one: str,
    jobs: int,
    batch_size: int,
    stats: str | None,
    encoding: str,
    **settings: Any,
) -> None:
    """Parse a file, or standard input, to CoNLL-U."""
    options = Options(at_most_one=at_most_one.replace(",", " ").split(), **settings)
    check_writable(output, spare=[model])
    if stats is not None:
        check_writable(stats, spare=[model, source, output])

    gc.disable()  # imports make many objects and no garbage
    from hbparse.model.file import load_model, model_path
    from hbparse.pipeline.stream import parse_stream
    from hbparse.text.plain import read_input

    loaded = load_model(model_path(model))
    sentences = read_input(source, kind, encoding, loaded.language, options.skip_invalid)
    batches = chunks(sentences, batch_size, ramp=jobs > 1 or not os.path.isfile(source))
    gc.freeze()  # or every collection would walk Numba's many objects again
    gc.enable()
    with write_whole(output) as stream:
        totals = parse_stream(loaded, batches, stream, options, jobs)
    if stats is not None:
        with write_whole(stats) as stream:
            stream.write(json.dumps(asdict(totals), indent=2).encode() + b"\n")
