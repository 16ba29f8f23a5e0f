"""The table of languages. A new one is a file in `profiles/`, named by its code."""

import tomllib
from collections.abc import Collection
from functools import cache
from pathlib import Path

import msgspec

from hbparse.errors import HbparseError
from hbparse.languages.enhanced_facts import EnhancedFacts
from hbparse.languages.speech import Speech
from hbparse.languages.typography import Typography
from hbparse.languages.word_lists import WordLists, Words

DEFAULT_LANGUAGE = "en"  # assumed of a model that records none
SEVERAL_LANGUAGES, OTHER_LANGUAGES = "mul", "und"  # ISO 639-2's codes
_FOLDER = Path(__file__).parent
_STAND_INS = {"nn": "no", "no": "nn"}  # two written standards of one language


class Language(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The defaults suit a language of which nothing is known."""

    code: str = ""  # as in Universal Dependencies: ISO 639-1, where there is one
    name: str = ""  # in English
    other_codes: tuple[str, ...] = ()
    commonest_word: str | None = None  # tells a treebank whose file name does not say
    splitting_rules: str | None = None  # "module:function", which corrects the splitter's `Draft`
    column_rules: str | None = None  # likewise, for `pipeline.column_rules`
    enhanced: EnhancedFacts = EnhancedFacts()
    writes_ranges: bool = True  # for its multiword tokens, without `--ranges`
    learns_clitics: bool = True  # from the treebank; not where its rules cut them
    lists: WordLists = WordLists()
    typography: Typography | None = None
    speech: Speech | None = None

    @property
    def file_stem(self) -> str:
        """Of its bundled model and splitter."""
        return self.name.lower().replace(" ", "-")


def language_named(name: str | None) -> Language:
    """By any of its codes or its name, in any case. A region, as in `pt-BR`, is ignored."""
    key = _key(name or "")
    code = key.partition("_")[0]
    return _by_name().get(key) or _by_name().get(code) or Language(code, name or "")


def exact_language(name: str) -> Language | None:
    """By a whole code or name."""
    return _by_name().get(_key(name))


def served_as(code: str, known: Collection[str]) -> str:
    """The code itself, unless only a language that can stand in for it is `known`."""
    return _STAND_INS[code] if code not in known and _STAND_INS.get(code) in known else code


def checked_code(name: str, others: Collection[str] = ()) -> str:
    """Of a language that the table has, or that has one of these codes."""
    code = language_named(name).code
    if not (exact_language(code) or code in others):
        raise HbparseError(f"there is no language {name!r:.40}; give a code or name, such as de")
    return code


@cache
def known_languages() -> list[Language]:
    names = tomllib.loads((_FOLDER / "names.toml").read_text("utf-8"))
    table = {code: Language(code, name, tuple(codes)) for code, (name, *codes) in names.items()}
    for path in sorted(_FOLDER.glob("profiles/*.toml")):
        profile = tomllib.loads(path.read_text("utf-8")) | {"code": path.stem}
        table[path.stem] = msgspec.convert(profile, Language, dec_hook=_words)
    return list(table.values())


@cache
def _by_name() -> dict[str, Language]:
    return {
        _key(name): language
        for language in known_languages()
        for name in (language.code, language.name, *language.other_codes)
    }


def _words(kind: type[Words], listed: str) -> Words:
    return kind(listed.split())


def _key(name: str) -> str:
    return name.lower().replace(" ", "_").replace("-", "_")
