"""All that decides a shard's bytes, apart from its input."""

import hashlib
from collections.abc import Iterable
from dataclasses import MISSING, fields
from functools import cache
from pathlib import Path
from typing import IO, Any, NamedTuple

from hbparse.errors import unreadable
from hbparse.io.formats.input_file import InputFile
from hbparse.io.formats.stream import LazyParser
from hbparse.network.model.ready import (
    FOLDER,
    facts_by_language,
    is_by_language,
    model_path,
    why_unavailable,
)

_PACKAGE = Path(__file__).parents[2]
_CODE_AND_DATA = (".py", ".toml", ".tsv", ".json", ".splitter")
_READING = ("encoding", "text_field", "id_field", "language_field")
_SKIPPING = "--skip-invalid"
Values = dict[str, str]  # by the name that a message gives each


class Installation(NamedTuple):
    """What a process would parse with. It must be the same in all of them."""

    version: str
    model: str
    encoders: str  # the languages that lack theirs are skipped

    @staticmethod
    def here(parser: LazyParser) -> "Installation":
        version = _code_checksum()
        if not is_by_language(parser.model):
            return Installation(version, _model_checksum(Path(model_path(parser.model))), "")
        ready = sorted(facts_by_language().items())
        models = {path: _model_checksum(path) for path in {facts.path for _, facts in ready}}
        # A language that is named has its encoder downloaded when it is needed.
        large = {f.name: code for code, f in ready if f.encoder and not parser.options.language}
        return Installation(
            version,
            _checksum_of_all(f"{code} {models[facts.path]}".encode() for code, facts in ready),
            " ".join(name for name, code in large.items() if not why_unavailable(code, False)),
        )


class Settings(NamedTuple):
    installation: Installation
    options: Values
    skip_invalid: bool

    def of_shard(self, has_skipped: bool) -> Values:
        """So a run that failed can go on with `--skip-invalid`, or with another encoder."""
        version, model, encoders = self.installation
        skipping = {_SKIPPING: encoders} if has_skipped and self.skip_invalid else {}
        return {"hbparse's version": version, "the model": model, **self.options, **skipping}

    def differences(self, recorded: Values) -> list[str]:
        own = self.of_shard(_SKIPPING in recorded)
        return [name for name in own | recorded if own.get(name) != recorded.get(name)]


def option_values(parser: LazyParser, file: InputFile, kind: str | None, ending: str) -> Values:
    """Of those that are not at their defaults. `file` is any of the inputs."""
    given: dict[str, Any] = {"--input": kind, "--output-format or --compress": ending}
    given |= {f"--{name.replace('_', '-')}": getattr(file, name) for name in _READING}
    for options in parser.splitting, parser.options:
        for field in fields(options):
            value = getattr(options, field.name)
            if field.default is MISSING or value != field.default:
                given[options.flag(field.name)] = value
    given.pop(_SKIPPING, None)
    texts = {name: repr(value) for name, value in given.items() if value is not None}
    return {n: x if len(x) < 40 else _checksum_of_all([x.encode()]) for n, x in texts.items()}


def checksum_of(stream: IO[bytes]) -> str:
    return _checksum_of_all(iter(lambda: stream.read(1 << 20), b""))


def _checksum_of_all(pieces: Iterable[bytes]) -> str:
    checksum = hashlib.sha256()
    for piece in pieces:
        checksum.update(piece)
    return checksum.hexdigest()[:32]


@cache
def _code_checksum() -> str:
    """It stands for the version, since two checkouts may have one number."""
    paths = sorted(path for path in _PACKAGE.rglob("[!.]*") if path.suffix in _CODE_AND_DATA)
    return _checksum_of_all(path.read_bytes() for path in paths)


def _model_checksum(path: Path) -> str:
    """A bundled model follows UD's rules by default, and a copy of it does not."""
    try:
        with path.open("rb") as stream:
            return "bundled " * (path.resolve().parent == FOLDER.resolve()) + checksum_of(stream)
    except OSError as error:
        raise unreadable(f"the model {path}", error.strerror) from None
