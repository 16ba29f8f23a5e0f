"""The exceptions that stand for a user's mistake rather than a bug."""

from collections.abc import Sequence
from difflib import get_close_matches


class HbparseError(ValueError):
    """A bad file, option or model. The message is one line, fit to show to a user."""


class UnknownOptionError(HbparseError, TypeError):
    """Also what Python raises for a keyword that a function lacks."""


def suggestion(name: str, known: Sequence[str]) -> str:
    """For a name that is not among those `known`: the nearest one, or else all of them."""
    close = get_close_matches(name, known, 1)
    return f"did you mean {close[0]}?" if close else f"there are {', '.join(known)}"


def encodable(text: str) -> str:
    """With an escape for each lone surrogate, as from a file name that is not UTF-8."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def error_at(source: str, line: int, cause: str) -> HbparseError:
    return HbparseError(encodable(f"{source}:{line}: {cause}"))


def unreadable(source: object, cause: object) -> HbparseError:
    """For a file that has no lines to name."""
    return HbparseError(encodable(f"cannot read {source}: {cause}"))


def missing_extra(feature: str, package: str, extra: str) -> HbparseError:
    return HbparseError(
        f"{feature} needs {package}: `pip install {package}`, or install hbparse's [{extra}] extra"
    )
