"""`hbparse search-tree`."""

from itertools import islice
from typing import Any

import click

from hbparse.cli import flags
from hbparse.decoding.options import Options
from hbparse.errors import HbparseError
from hbparse.files import check_writable, source_name, write_whole


@click.command()
@flags.input_file
@flags.model
@flags.output_file
@flags.input_kind
@click.option("--sentence", "number", type=click.IntRange(1), default=1, help="Which one to draw.")
@flags.search
@flags.encoding
def search_tree(
    source: str,
    model: str | None,
    output: str,
    kind: str,
    number: int,
    encoding: str,
    **settings: Any,
) -> None:
    """Draw the states that a decoder explores for one sentence, as SVG."""
    from hbparse.drawing.trace import search_picture
    from hbparse.model.file import load_model, model_path
    from hbparse.pipeline.pipeline import Decoder
    from hbparse.text.plain import read_input

    options = Options(**settings)
    check_writable(output, spare=[model, source])
    loaded = load_model(model_path(model))
    sentences = (s for s in read_input(source, kind, encoding, loaded.language) if s.words)
    sentence = next(islice(sentences, number - 1, None), None)
    if sentence is None:
        raise HbparseError(f"{source_name(source)} has no sentence {number}")
    picture = search_picture(Decoder(loaded), sentence, options)
    with write_whole(output) as stream:
        stream.write(picture.encode())
