"""Flags that several commands share."""

from collections.abc import Callable, Collection
from dataclasses import fields
from typing import Any

import click

from hbparse import limits
from hbparse.declared_options import (
    Declaration,
    Declared,
    Names,
    Paths,
    declaration,
    flags_of,
    value_type,
)
from hbparse.io.files import STANDARD_STREAM
from hbparse.io.formats.registry import AUTO, INPUT_FORMATS, described

Command = Callable[..., Any]


def declared(options: type[Declared], only: Collection[str] = ()) -> Callable[[Command], Command]:
    """The flags of a set of options, or of some of them."""

    def decorate(command: Command) -> Command:
        for field in reversed(fields(options)):
            if (details := declaration(field)) and (field.name in only or not only):
                settings = _click_settings(value_type(field), field.default, details)
                command = click.option(*flags_of(field), field.name, **settings)(command)
        return command

    return decorate


def _click_settings(kind: Any, default: Any, details: Declaration) -> dict[str, Any]:
    settings = {"help": details.help, "metavar": details.metavar, "default": default}
    if kind is bool:
        return settings | {"is_flag": True}
    if kind == Paths:
        return settings | {"multiple": True}
    if kind == Names:
        return settings | {"default": None}
    if details.choices:
        return settings | {"type": click.Choice(details.choices)}
    return settings | {"type": kind if kind in (int, float) else str}


input_file = click.argument("source", metavar="[INPUT]", default=STANDARD_STREAM)
output_file = click.option(
    "-o",
    "--output",
    default=STANDARD_STREAM,
    show_default="standard output",
    metavar="FILE",
    help="Written whole or not at all.",
)
model = click.option(
    "-m",
    "--model",
    metavar="MODEL",
    help="A file, or a name or language from `hbparse models`.  [default: by language]",
)
language = click.option(
    "--language", metavar="CODE", help="What the input is in.  [default: found]"
)
encoding = click.option(
    "--encoding", default="utf-8", help="Of input that declares none. Output is UTF-8."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
input_kind = click.option(
    "--input",
    "kind",
    type=click.Choice([*INPUT_FORMATS, AUTO]),
    default=AUTO,
    callback=lambda context, option, kind: None if kind == AUTO else kind,
    metavar="FORMAT",
    help=f"{described(INPUT_FORMATS)} {AUTO}: by each file's ending, or else CoNLL or text.",
)
text_field = click.option(
    "--text-field", metavar="NAME", help="jsonl, csv: holds the text.  [default: text]"
)
id_field = click.option(
    "--id-field", metavar="NAME", help="[default: id, or else the line's number]"
)
language_field = click.option(
    "--language-field", metavar="NAME", help="jsonl, csv: holds the text's language."
)
jobs = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, limits.JOBS),
    metavar="N",
    help="Cores to use.  [default: all, as far as memory allows]",
)
dev = click.option(
    "--dev", metavar="FILE", help="Held-out trees.  [default: every tenth training sentence]"
)
no_punct = click.option(
    "--no-punct", is_flag=True, help="Leave punctuation out, as the paper does."
)
