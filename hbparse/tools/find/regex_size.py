"""What a regular expression will cost to compile, reckoned before it is compiled.

The `regex` package copies a repeated part once for each repeat that must match, and once more, so
nested repeats multiply. It has no limit of its own, and compiling cannot be interrupted.
"""

import regex

_FOLDED_SET = 200  # with full case folding, a set gains a branch for each letter such as ß
_SET = r"\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*+\]"
_NESTED_SET = r"\[\^?\]?(?:\\.|(?&set)|[^\]])*+\]"  # in the syntax of (?V1)
_FLAGS = regex.compile(r"\(\?(\w+)[-:)]")


def written_out_size(source: str, ignores_case: bool) -> int:
    """About how many characters it would have, with those copies."""
    flags = "".join(_FLAGS.findall(source)) + "i" * ignores_case
    blank = r"\(\?#(?:\\.|[^)])*+\)" + (r"|\s|#[^\n]*" if "x" in flags else "")
    parts = (
        rf"(?P<set>{_NESTED_SET if 'V1' in flags else _SET})|(?P<blank>{blank})"
        r"|\{(?P<least>[0-9\s]*)(?:,[0-9\s]*)?\}[?+]?|(?P<plus>\+[?+]?)|[*?][?+]?|\\.|."
    )
    is_folded = "i" in flags and ("f" in flags or "V1" in flags)
    size, last, opened = 0, 0, []  # `last` is the size of what a repeat would apply to
    for part in regex.finditer(parts, source, regex.DOTALL):
        if part["plus"] or part["least"] is not None:
            size += last * (1 if part["plus"] else int("".join(part["least"].split())[:10] or 0))
        elif part[0] == "(":
            opened.append(size)
            size, last = size + 1, 0
        elif part[0] == ")":
            size += 1
            last = size - (opened.pop() if opened else 0)
        elif not part["blank"]:
            last = len(part[0]) + _FOLDED_SET * is_folded if part["set"] else 1
            size += last
    return size
