"""The format that a picture's file name asks for."""

from collections.abc import Sequence

from hbparse.io.formats.registry import output_format_of

_ENDINGS = {"svg": [".svg"], "html": [".html", ".htm"], "tikz": [".tex"], "json": [".json"]}


def picture_format(output: str, offered: Sequence[str], asked: str | None = None) -> str:
    return output_format_of(output, {name: _ENDINGS.get(name, []) for name in offered}, asked)
