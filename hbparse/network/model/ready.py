"""The ready models: those in `bundled/`, each with a file of facts that needs no loading of it."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec

from hbparse.errors import HbparseError
from hbparse.io.files import StrPath
from hbparse.languages.table import DEFAULT_LANGUAGE, Language, exact_language, language_named
from hbparse.network.model.encoder_files import is_downloaded
from hbparse.network.model.transformer import Checkpoint

FOLDER = Path(__file__).parents[2] / "bundled"
MULTILINGUAL = "multilingual"
BY_LANGUAGE = "auto"  # stands for whichever ready model suits each document
_INSTALL = "install hbparse's [transformer] extra"


class Facts(msgspec.Struct):
    """What `hbparse models --json` prints, and but for the first two, what `NAME.json` holds."""

    name: str = ""
    bytes: int = 0
    languages: list[str] = []
    licence: str = ""
    extra: str | None = None  # that it needs
    encoder: Checkpoint | None = None  # that it reads with, and that must be downloaded
    scores: dict[str, Any] = {}


def bundled_models() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("*.model"), key=lambda path: path.stem)}


def ready_facts() -> list[Facts]:
    return [
        msgspec.structs.replace(
            msgspec.json.decode(path.with_suffix(".json").read_bytes(), type=Facts),
            name=name,
            bytes=path.stat().st_size,
        )
        for name, path in bundled_models().items()
    ]


def ready_name(code: str) -> str | None:
    """Of the small model for a language, which is named after it."""
    name = language_named(code).name.lower()
    return name if name in bundled_models() else None


def splitter_path(language: Language | None) -> Path | None:
    """The bundled splitter of a language. None asks for the one that learned from them all."""
    path = FOLDER / f"{language.name.lower() if language else MULTILINGUAL}.splitter"
    return path if path.parent == FOLDER and os.path.isfile(path) else None


def multilingual_facts() -> Facts | None:
    return next((facts for facts in ready_facts() if facts.name == MULTILINGUAL), None)


def has_multilingual() -> bool:
    """Whether that model can be run here, once its encoder is downloaded."""
    return MULTILINGUAL in bundled_models() and all(map(find_spec, ("torch", "transformers")))


def why_unavailable(code: str, may_download: bool) -> str | None:
    """What keeps the ready models from parsing a language, and the remedy."""
    if ready_name(code):
        return None
    name, facts = language_named(code).name, multilingual_facts()
    if not (facts and code in facts.languages and has_multilingual()):
        return f"there is no model here for {name}; {remedy_for(code)}"
    if may_download or not facts.encoder or is_downloaded(facts.encoder):
        return None
    return (
        f"{name} needs the {MULTILINGUAL} model; get its encoder with `hbparse models --download`"
    )


def remedy_for(code: str) -> str:
    """How to parse a language."""
    if ready_name(code):
        return f"use -m {code}"
    facts, train = multilingual_facts(), "train a model for it with `hbparse train`"
    if facts is None:
        return train
    flags = f"-m {MULTILINGUAL} --language {code}"
    use = f"use {flags}" if has_multilingual() else f"{_INSTALL}, and use {flags}"
    return use if code in facts.languages else f"{train}; or, for rough trees with no lemmas, {use}"


def is_by_language(path: StrPath | None) -> bool:
    return path is None or (path == BY_LANGUAGE and not os.path.isfile(BY_LANGUAGE))


def model_path(path: StrPath | None) -> StrPath:
    """A name that no file has may be a ready model's, or its language's. None is English's."""
    if path is None:
        return bundled_models()[ready_name(DEFAULT_LANGUAGE) or ""]
    if not isinstance(path, str) or os.path.isfile(path):
        return path
    if path == BY_LANGUAGE:
        raise HbparseError(f"{BY_LANGUAGE} stands for several models; name one of `hbparse models`")
    language = exact_language(path)
    if found := bundled_models().get(language.name.lower() if language else path):
        return found
    if language and not os.path.exists(path):
        cause = f"there is no file {path}, and {language.name} has no model of its own"
        raise HbparseError(f"{cause}; {remedy_for(language.code)}")
    return path
