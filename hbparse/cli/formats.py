"""The format that a picture's file name asks for."""

import mimetypes
import os
from collections.abc import Sequence

from hbparse.errors import HbparseError

_FORMATS = {".svg": "svg", ".html": "html", ".htm": "html"}
_DOCUMENTS = (".pdf", ".ps", ".eps", ".tex", ".docx", ".webp")  # besides `mimetypes`' images


def picture_format(output: str, offered: Sequence[str], asked: str | None = None) -> str:
    """`asked`, or what the name says, or else the first one offered. A name must not mislead."""
    ending = os.path.splitext(output.lower().removesuffix(".gz"))[1]
    is_image = mimetypes.types_map.get(ending, "").startswith("image/")
    if ending not in _FORMATS and (is_image or ending in _DOCUMENTS):
        raise HbparseError(
            f"cannot write {output}: this command draws {', '.join(offered)} only; "
            "name an .svg file, and convert that"
        )
    return asked or (_FORMATS[ending] if _FORMATS.get(ending) in offered else offered[0])
