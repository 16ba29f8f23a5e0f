"""Splitting marked-up text, with no parser."""

from functools import cache

from hbparse.io.conll.offsets import word_offsets
from hbparse.io.formats.markup import string_document
from hbparse.network.model.file import load_model
from hbparse.network.model.ready import model_path
from hbparse.pipeline.split_stage import SplitStage
from hbparse.pipeline.splitting.text_options import TextOptions


@cache
def _stage():
    return SplitStage(load_model(model_path("english-fast")))


def split_markup(markup, kind, **options):
    options = TextOptions(**{"offsets": True, **options})
    return list(filter(lambda s: s.words, _stage().texts([string_document(markup, kind)], options)))


def texts(markup, kind, **options):
    return [sentence.comment("text") for sentence in split_markup(markup, kind, **options)]


def placed_words(markup, kind, **options):
    """Each word's form, start and end."""
    return [
        (form, *place)
        for sentence in split_markup(markup, kind, **options)
        for form, place in zip(sentence.column(1), word_offsets(sentence), strict=True)
    ]


def sources(markup, kind, **options):
    """Each word's form, and the markup at its place."""
    return [(form, markup[low:high]) for form, low, high in placed_words(markup, kind, **options)]


def blocks(markup, kind):
    """The prose's blocks, as the splitter is given them, but with single spaces."""
    parts = string_document(markup, kind).prose.text.split("\n\n")
    return [" ".join(part.split()) for part in parts if part.strip()]
