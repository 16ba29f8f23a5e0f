"""Some of a request's words, for telling its language before it is split."""

import re

from hbparse.io.formats.markup import string_document

_LONGEST = 100_000  # characters that are looked at
_FORM = re.compile(r"^[0-9]+\t([^\t\n]*)", re.MULTILINE)


def sample_of(data: str, kind: str) -> str:
    """`kind` is `conllu`, or one of `STRING_FORMATS`."""
    if kind == "conllu":
        return " ".join(_FORM.findall(data, 0, _LONGEST))
    prose = string_document(data[:_LONGEST], kind).prose
    return prose.text if prose else data[:_LONGEST]
