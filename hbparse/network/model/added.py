"""Adding a model to this user's ready models, and removing it."""

import os
from pathlib import Path

import msgspec

from hbparse.errors import HbparseError
from hbparse.io.writing import copy_whole, write_whole
from hbparse.languages.table import SEVERAL_LANGUAGES, language_named
from hbparse.network.model.file import load_model
from hbparse.network.model.ready import BY_LANGUAGE, Facts, bundled_models, ready_facts, user_folder


def add_model(path: str) -> Facts:
    """It is copied, and named after its file. One of the same name is replaced."""
    model, name = load_model(path), Path(path).name.removesuffix(".model")
    languages = [language_named(code).code for code in model.languages]
    if not languages or SEVERAL_LANGUAGES in languages:
        raise HbparseError(f"{path} records no language; give `hbparse train` its --language")
    if model.vocabularies.tag_column:
        raise HbparseError(f"{path} reads tags, so it cannot parse text; give it to -m as a file")
    if name in (*bundled_models(), BY_LANGUAGE) or name.startswith(".") or not name:
        raise HbparseError(f"a model cannot be named {name!r}; rename {path}")
    encoder = model.transformer.checkpoint if model.transformer else None
    facts = Facts(languages=languages, extra="transformer" if encoder else None, encoder=encoder)
    facts.entities = model.name_types
    (folder := user_folder()).mkdir(parents=True, exist_ok=True)
    copy_whole(path, folder / f"{name}.model")
    with write_whole(folder / f"{name}.json") as stream:
        stream.write(msgspec.json.encode(facts))
    return msgspec.structs.replace(facts, name=name)


def remove_model(name: str) -> None:
    added = [facts.name for facts in ready_facts() if facts.added]
    if name not in added:
        known = f"you have added {', '.join(added)}" if added else "you have added none"
        raise HbparseError(f"there is no added model {name!r:.40}; {known}")
    for ending in ("json", "model"):
        os.remove(user_folder() / f"{name}.{ending}")
