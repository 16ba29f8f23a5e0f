"""What a recipe's TOML file may hold, and reading it."""

import tomllib
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from hbparse.declared_options import value_type
from hbparse.errors import HbparseError, suggestion
from hbparse.io.files import read_blocks
from hbparse.languages.table import DEFAULT_LANGUAGE, language_named
from hbparse.network.model.stored_search import StoredSearch
from hbparse.training.training_options import DEFAULT_SEED, TrainingOptions

TEACHER = "teacher"  # as a student's `from`
LexiconSetting = Literal["lemma_doubt", "lexicon_weight", "lexicon_upos_weight"]
Count = Annotated[int, Meta(ge=1)]
Settings = dict[str, Any]  # of one stage of training: the options of `hbparse train`
_LATER_SETTINGS = ("epochs", "learning_rate", "dropout")  # those that a resumed run may change
_NAME_SETTINGS = ("from", *_LATER_SETTINGS, "silver_words", "seed", "jobs")
_SET_ELSEWHERE = {
    "silver": "the teacher labels `raw` of [inputs]",
    "lexicon": "list `dictionaries` in [inputs]",
    "entities": "list `entities` in [inputs]",
    "language": "put it at the top of the recipe",
    "encoding": "save the inputs as UTF-8",
    "resume": "a recipe always resumes",
    "progress": "a recipe always shows it",
}


class Credit(Struct, kw_only=True):
    source: str = ""
    credit: str = ""
    licence: str = ""


class Input(Credit):
    path: str
    sha256: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")] | None = None
    works: list[Credit] = []  # that it was gathered from


class Treebank(Input):
    relabel: bool = False  # its conventions differ, so the teacher labels its text anew
    leave_out: list[Literal["lemma", "xpos", "feats"]] = []  # only these columns' differ


class Inputs(Struct):
    treebanks: list[Treebank] = []
    dev: Input | None = None
    test: list[Input] = []
    raw: list[Input] = []
    dictionaries: list[Input] = []
    word_lists: list[Input] = []
    entities: list[Input] = []
    others: list[Input] = []  # that a stage's option names

    def listed(self) -> list[Input]:
        each = msgspec.structs.astuple(self)
        return [x for own in each if own for x in (own if isinstance(own, list) else [own])]


class SilverSettings(Struct):
    lines: Count | None = None
    shard_lines: Count = 2_000
    seed: int = DEFAULT_SEED
    short_sentences: bool = False


class BlendSettings(Struct):
    share: Annotated[float, Meta(gt=0, le=1)] = 0.6  # chosen on dev, where 0.5 to 0.65 are alike
    accurate: bool = False


class SplitterSettings(Struct):
    features: Count | None = None
    features_by_language: dict[str, Count] = {}
    leave_out: list[str] = []
    silver: bool = False
    separate: bool = False


class Storage(Struct):
    bits: Literal[8, 16] = 8


class Card(Struct):
    licence: str = ""
    notes: str = ""
    grammar: bool = False  # score with UD's rules, as a ready model parses
    credits: list[Credit] = []  # for what is in no input


class Recipe(Struct):
    language: str | None = None
    names_only: bool = False  # the student's parser stays as it is
    teacher: str | list[Settings] = []
    student: list[Settings] = []
    silver: SilverSettings = field(default_factory=SilverSettings)
    blend: BlendSettings | None = None
    search: StoredSearch | None = None  # in place of the one that dev chose
    tuning: dict[LexiconSetting, Annotated[float, Meta(ge=0)]] = {}  # likewise
    splitter: SplitterSettings | None = None
    storage: Storage = field(default_factory=Storage)
    card: Card = field(default_factory=Card)
    inputs: Inputs = field(default_factory=Inputs)

    @property
    def teacher_stages(self) -> list[Settings]:
        return [] if isinstance(self.teacher, str) else self.teacher


def read_recipe(path: Path) -> Recipe:
    text = "".join(read_blocks(path, None))
    try:
        written = _in_full(tomllib.loads(text), msgspec.inspect.type_info(Recipe), "")
        recipe = msgspec.convert(written, Recipe)
        _check_stages(recipe, TEACHER, recipe.teacher_stages)
        _check_stages(recipe, "student", recipe.student)
        _check_whole(recipe)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, HbparseError) as error:
        raise HbparseError(f"{path}: {str(error).replace('`$.', '`')}") from None
    return recipe


def _in_full(value: Any, kind: msgspec.inspect.Type, place: str) -> Any:
    """A lone entry stands for a list of it, and a path for an input. Unknown keys are refused."""
    if isinstance(kind, msgspec.inspect.UnionType):
        if isinstance(value, str) and msgspec.inspect.StrType() in kind.types:
            return value
        for option in kind.types:
            value = _in_full(value, option, place)
    elif isinstance(kind, msgspec.inspect.ListType):
        entries = value if isinstance(value, list) else [value]
        return [_in_full(entry, kind.item_type, place) for entry in entries]
    elif isinstance(kind, msgspec.inspect.StructType):
        if issubclass(kind.cls, Input) and isinstance(value, str):
            return {"path": value}
        if isinstance(value, dict):
            known = {each.name: each.type for each in kind.fields}
            for key in (key for key in value if key not in known):
                raise HbparseError(f"there is no key {place}{key}; {suggestion(key, [*known])}")
            return {key: _in_full(value[key], known[key], f"{place}{key}.") for key in value}
    return value


def stage_options(settings: Settings, **given: Any) -> TrainingOptions:
    renamed = {"from_model" if key == "from" else key: value for key, value in settings.items()}
    return TrainingOptions.from_keywords(renamed | given)


def _check_stages(recipe: Recipe, name: str, stages: list[Settings]) -> None:
    kinds = {option.name: value_type(option) for option in fields(TrainingOptions)}
    kinds["from"] = kinds.pop("from_model")
    known = [key for key in kinds if key not in _SET_ELSEWHERE]
    given = {
        "language": recipe.language,
        "lexicon": [each.path for each in recipe.inputs.dictionaries],
        "silver": [each.path for each in recipe.inputs.raw if name != TEACHER],
    }
    for number, settings in enumerate(stages):
        for key, value in settings.items():
            if key not in known:
                advice = _SET_ELSEWHERE.get(key) or suggestion(key, known)
                raise HbparseError(f"there is no key {name}.{key}; {advice}")
            if kinds[key] is bool and not isinstance(value, bool):
                raise HbparseError(f"{name}.{key} must be true or false")
        if number and not {"epochs"} <= settings.keys() <= {*_LATER_SETTINGS}:
            raise HbparseError(
                f"a later stage of the {name} needs epochs, and may change only learning_rate "
                "and dropout besides"
            )
        try:
            stage_options(stages[0] | settings, **given)
        except HbparseError as error:
            raise HbparseError(f"in [{name}], {error}") from None


def _has_short_sentences(recipe: Recipe) -> bool:
    language, inputs = language_named(recipe.language), recipe.inputs
    if language.speech:
        return bool(inputs.treebanks and inputs.dictionaries)
    return language.code == DEFAULT_LANGUAGE or bool(inputs.word_lists)


def _check_whole(recipe: Recipe) -> None:
    inputs, start = recipe.inputs, recipe.student[0].get("from") if recipe.student else None
    keys = {key for stage in recipe.student for key in stage}
    faults = {
        "there is nothing to train; add a [student]": not (recipe.student or recipe.teacher_stages),
        "a [teacher] needs `treebanks` in [inputs]": recipe.teacher_stages and not inputs.treebanks,
        "`raw` text needs a teacher, and a [student]": inputs.raw
        and not (recipe.teacher and recipe.student),
        "the teacher needs `raw` text in [inputs]": not inputs.raw
        and ((recipe.teacher and recipe.student) or start == TEACHER),
        "the student needs `treebanks` or `raw` text in [inputs], or names_only = true": not (
            inputs.treebanks or inputs.raw or recipe.names_only
        ),
        "names_only needs one [student], which goes on `from` an earlier model": recipe.names_only
        and (start in (None, TEACHER) or recipe.student[1:]),
        "names_only needs `entities` or `raw` text in [inputs]": recipe.names_only
        and not (inputs.entities or inputs.raw),
        f"with names_only, [student] takes only {', '.join(_NAME_SETTINGS)}": recipe.names_only
        and keys.difference(_NAME_SETTINGS),
        "names_only has no use for [blend], short_sentences or dictionaries": recipe.names_only
        and (recipe.blend or recipe.silver.short_sentences or inputs.dictionaries),
        "[blend] needs a student that goes on `from` an earlier model": recipe.blend
        and start in (None, TEACHER),
        "`search` needs a [student], and is not for names_only": recipe.search
        and (recipe.names_only or not recipe.student),
        "[splitter] needs `treebanks` in [inputs]": recipe.splitter and not inputs.treebanks,
        "splitter.silver needs `raw` text in [inputs]": recipe.splitter
        and recipe.splitter.silver
        and not inputs.raw,
        "`relabel` needs `raw` text, and is not for the first treebank": any(
            each.relabel for each in inputs.treebanks[: 1 if inputs.raw else None]
        ),
        "a treebank's `leave_out` is not for the first treebank": any(
            each.leave_out for each in inputs.treebanks[:1]
        ),
        "`word_lists` need a [splitter]": inputs.word_lists and not recipe.splitter,
        "silver.short_sentences needs a `language`: English, one with `word_lists`, or one whose "
        "profile has [speech], with `treebanks` and `dictionaries`": recipe.silver.short_sentences
        and not _has_short_sentences(recipe),
    }
    if fault := next(filter(faults.get, faults), None):
        raise HbparseError(fault)
