"""`hbparse search-tree`."""

from itertools import islice
from typing import Any

import click

from hbparse.cli import flags
from hbparse.cli.picture_formats import picture_format
from hbparse.errors import HbparseError
from hbparse.files import source_name
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.writing import check_writable, write_whole

_SEARCH_OPTIONS = (
    *("decoder", "b", "cutoff", "heuristic", "prune", "margin", "guidance", "merge"),
    *("keep_heads", "grammar", "at_most_one", "retag", "backend"),
)


@click.command()
@flags.input_file
@flags.model
@flags.language
@flags.output_file
@flags.input_kind
@flags.text_field
@click.option("--sentence", "number", type=click.IntRange(1), default=1, help="Which one to draw.")
@flags.declared(ParseOptions, _SEARCH_OPTIONS)
@flags.encoding
def search_tree(
    source: str,
    model: str | None,
    language: str | None,
    output: str,
    kind: str,
    text_field: str | None,
    number: int,
    encoding: str,
    **settings: Any,
) -> None:
    """Draw the states that a decoder explores for one sentence, as SVG."""
    from hbparse.drawing.trace import search_picture
    from hbparse.formats.corpus import read_corpus
    from hbparse.formats.input_file import InputFile, Splitting
    from hbparse.pipeline.router import open_pipeline

    options = ParseOptions(**settings)
    check_writable(output, spare=[model, source])
    picture_format(output, ["svg"])
    pipeline = open_pipeline(model).in_language(language)
    file = InputFile(source, encoding, text_field=text_field or InputFile.text_field)
    corpus = read_corpus([file], kind, Splitting(pipeline.split))
    sentences = (s for s in corpus if s.words)
    sentence = next(islice(sentences, number - 1, None), None)
    if sentence is None:
        raise HbparseError(f"{source_name(source)} has no sentence {number}")
    picture = search_picture(pipeline, sentence, options)
    with write_whole(output) as stream:
        stream.write(picture.encode())
