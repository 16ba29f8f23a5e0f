"""Options, each declared once. Validation and the command's flags follow from the declaration."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import Field, dataclass, field, fields
from typing import Annotated, Any, Literal, Self, get_args

import msgspec

from hbparse.errors import HbparseError, UnknownOptionError, suggestion
from hbparse.io.files import StrPath

Names = tuple[str, ...]  # also accepted as one string, with commas between them
Paths = tuple[StrPath, ...]  # also accepted as one path; its flag may be repeated


@dataclass(frozen=True)
class Declaration:
    help: str
    flags: tuple[str, ...] = ()  # by default, the option's name with hyphens
    metavar: str | None = None
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = math.inf


def option(default: Any, help: str, *flags: str, **details: Any) -> Any:
    return field(default=default, metadata={Declaration: Declaration(help, flags, **details)})


def declaration(declared: Field[Any]) -> Declaration | None:
    found: Declaration | None = declared.metadata.get(Declaration)
    return found


def value_type(declared: Field[Any]) -> Any:
    """The option's type, None aside."""
    kinds = get_args(declared.type)
    return kinds[0] if type(None) in kinds else declared.type


def flags_of(declared: Field[Any]) -> tuple[str, ...]:
    details = declaration(declared)
    return (details and details.flags) or ("--" + declared.name.replace("_", "-"),)


@dataclass(frozen=True)
class Declared:
    """A set of options. None given for one of them means its default."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = getattr(self, declared.name)
            if value is not declared.default:
                checked = declared.default if value is None else _checked(declared, value)
                object.__setattr__(self, declared.name, checked)

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Self:
        """Take each option from a function's arguments of the same name."""
        return cls(**{f.name: arguments[f.name] for f in fields(cls) if f.name in arguments})

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        names = [declared.name for declared in fields(cls)]
        for name in keywords.keys() - set(names):
            advice = suggestion(str(name), names)
            raise UnknownOptionError(f"there is no option {name!r:.40}; {advice}")
        return cls(**keywords)

    @classmethod
    def flag(cls, name: str) -> str:
        """The one that is spelled as the option is, or else its first."""
        flags = next(flags_of(declared) for declared in fields(cls) if declared.name == name)
        return f"--{name}" if f"--{name}" in flags else flags[0].split("/")[0]


def _checked(declared: Field[Any], given: Any) -> Any:
    kind, details = value_type(declared), declaration(declared) or Declaration("")
    if kind is bool:
        return bool(given)
    if hasattr(kind, "from_option"):  # a type that checks itself
        return kind.from_option(given)
    value = given.item() if getattr(given, "ndim", None) == 0 else given  # a NumPy number
    value = os.fspath(value) if isinstance(value, os.PathLike) else value
    wanted = "text"
    if kind == Paths:
        kind, wanted = Names, "a list of paths"
        paths = value if isinstance(value, list | tuple) else [value]
        value = [os.fspath(path) if isinstance(path, os.PathLike) else path for path in paths]
    if details.choices:
        choice: Any = Literal.__getitem__(details.choices)
        kind = choice if kind is str else tuple[choice, ...]
        wanted = f"among {', '.join(details.choices)}"
    elif kind in (int, float):
        high = None if details.high == math.inf else details.high
        wanted = (
            f"from {details.low} to the limit of {high:,}" if high else f"{details.low} or more"
        )
        kind = Annotated[kind, msgspec.Meta(ge=details.low, le=high)]
    if value_type(declared) == Names and isinstance(value, Iterable):
        value = value.replace(",", " ").split() if isinstance(value, str) else list(value)
    try:
        if kind is str:
            str(value).encode()  # a lone surrogate could never be saved
        return msgspec.convert(value, kind)
    except (msgspec.ValidationError, UnicodeError):
        raise HbparseError(f"{flags_of(declared)[0]} must be {wanted}, not {given!r:.40}") from None
