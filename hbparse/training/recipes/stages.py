"""The stages of a recipe, in order."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from hbparse.errors import HbparseError
from hbparse.io.conll.treebank import GoldTree
from hbparse.io.writing import copy_whole, write_whole
from hbparse.languages.table import language_named
from hbparse.network.model.file import load_model, save_model
from hbparse.network.model.model import Model
from hbparse.network.model.multilingual import in_language
from hbparse.network.model.presets import PRESETS
from hbparse.network.model.ready import FileScores
from hbparse.network.model.stored_search import StoredSearch
from hbparse.training.names.run import with_learned_names
from hbparse.training.recipes import labelling
from hbparse.training.recipes.blend import blended
from hbparse.training.recipes.inputs import CheckedInputs
from hbparse.training.recipes.recipe import TEACHER, BlendSettings, Recipe, Settings, stage_options
from hbparse.training.recipes.scoring import scores_on
from hbparse.training.recipes.short_sentences import ShortSentences
from hbparse.training.recipes.splitters import trained_splitters
from hbparse.training.recipes.storing import store, with_splitters
from hbparse.training.recipes.work import Product, Work
from hbparse.training.train_dev import read_train_dev
from hbparse.training.train_model import train_model
from hbparse.training.training_options import TrainingOptions
from hbparse.training.treebank_folders import files_in
from hbparse.training.tuning import with_search

_MODEL, _SCORES = "result.model", "scores.json"


class Finished(NamedTuple):
    file: Path
    model: Model
    separate_splitters: list[Path]
    tests: list[FileScores]


class Stages:
    def __init__(self, recipe: Recipe, inputs: CheckedInputs, work: Work, jobs: int | None) -> None:
        self._recipe, self._inputs, self._work, self._jobs = recipe, inputs, work, jobs
        listed, unpacked = recipe.inputs, partial(inputs.unpacked, work=work)
        self._treebanks = [inputs.treebank(x, work) for x in listed.treebanks if not x.relabel]
        self._relabelled = unpacked([each for each in listed.treebanks if each.relabel])
        self._raw = unpacked(listed.raw) + [labelling.text_of(x, work) for x in self._relabelled]
        self._word_lists = unpacked(listed.word_lists)
        self._dev = unpacked([listed.dev])[0] if listed.dev else None
        self._tests = inputs.own_tests(work) + unpacked(listed.test)
        self._common: Settings = {
            "language": recipe.language,
            "lexicon": unpacked(listed.dictionaries),
            "entities": unpacked(listed.entities),
        }

    def run(self) -> Finished:
        recipe, work = self._recipe, self._work
        texts = labelling.text_shards(self._raw, recipe.silver, work) if self._raw else []
        teacher, silver = self._teacher(), list[Product]()
        if teacher and texts:
            if recipe.names_only and not load_model(teacher.path).recogniser:
                raise HbparseError("names_only needs a teacher that knows names")
            language = self._language_of(teacher)
            silver = labelling.silver_shards(texts, teacher, language, work, self._jobs)
        trained = self._student(teacher, silver) if recipe.student else teacher
        assert trained
        splitters = {}
        if recipe.splitter:
            sources = self._treebanks + self._relabelled, silver, self._word_lists
            splitters = trained_splitters(load_model(trained.path), *sources, recipe.splitter, work)
        separate = splitters if recipe.splitter and recipe.splitter.separate else {}
        needs = {} if separate else splitters, recipe.tuning, recipe.storage
        stored = work.made(
            "storing", lambda draft: store(trained.path, *needs, draft / _MODEL), trained, *needs
        ).inner(_MODEL)
        model = with_splitters(load_model(stored.path), separate)
        model.is_ready = recipe.card.grammar
        tests = [
            self._scores(model, test, stored, separate, model.is_ready) for test in self._tests
        ]
        return Finished(stored.path, model, [each.path for each in separate.values()], tests)

    def _teacher(self) -> Product | None:
        if isinstance(given := self._recipe.teacher, str):
            return self._inputs.model(given)
        if not given:
            return None
        first = self._inputs.resolved(given[0])
        first = first if self._recipe.student else self._without_splitter(first)
        return self._trained(TEACHER, [first, *given[1:]], self._treebanks)

    def _without_splitter(self, settings: Settings) -> Settings:
        """If a stage of its own is to make one."""
        return {"splitter": False} | settings if self._recipe.splitter else settings

    def _language_of(self, teacher: Product) -> str | None:
        """The raw text's."""
        named = self._recipe.language or files_in(_paths(self._treebanks), None, False)[2]
        if not named and load_model(teacher.path).parts:
            raise HbparseError("the teacher knows several languages; give the recipe a `language`")
        return named

    def _student(self, teacher: Product | None, silver: list[Product]) -> Product:
        recipe, stages = self._recipe, self._recipe.student
        first = self._inputs.resolved(stages[0], teacher)
        if recipe.names_only:
            return self._trained("names", [first | {"silver": silver}], [])
        first = self._without_splitter(first)
        if teacher and stages[0].get("from") == TEACHER:
            del first["from"]
            first = self._from_teacher(teacher, silver) | first
        if teacher and not (self._treebanks or recipe.language):
            first["language"] = load_model(teacher.path).language
        if recipe.silver.short_sentences:
            sources = silver, self._treebanks, self._common["lexicon"], self._word_lists
            silver = ShortSentences(language_named(recipe.language), *sources).shards(self._work)
        # Without a treebank, the first shard stands in for one.
        gold, silver = (self._treebanks, silver) if self._treebanks else (silver[:1], silver[1:])
        first["silver"] = silver
        student = self._trained("student", [first, *stages[1:]], gold)
        student = self._blended(student, first, gold, recipe.blend) if recipe.blend else student
        return self._searching(student, first, gold, recipe.search) if recipe.search else student

    def _from_teacher(self, teacher: Product, silver: Sequence[Product]) -> Settings:
        """The settings with which a student starts from the teacher's network."""
        model, language = load_model(teacher.path), self._language_of(teacher)
        if not model.transformer:
            return {"from": teacher}

        def cut(draft: Path) -> None:
            from hbparse.training.recipes.student_start import start_for  # it needs torch

            own = in_language(model, language) if model.parts and language else model
            save_model(start_for(own, [each.path for each in silver]), draft / _MODEL)

        start = self._work.made("start of the student", cut, teacher, language, silver)
        # It has most of its words still to learn, so it takes the rate of a new model.
        rate = PRESETS[model.provenance.preset].learning_rate
        return {"from": start.inner(_MODEL), "learning_rate": rate}

    def _trained(self, name: str, stages: list[Settings], gold: Sequence[Product]) -> Product:
        settings, earlier = self._common, None
        for number, changes in enumerate(stages, 1):
            settings = settings | changes
            needs = settings, gold, self._dev, earlier
            title = name if number == 1 else f"{name} stage {number}"
            earlier = self._work.made(title, partial(self._train, *needs), *needs).inner(_MODEL)
        assert earlier
        return earlier

    def _train(
        self,
        settings: Settings,
        gold: Sequence[Product],
        dev: Product | None,
        earlier: Product | None,
        draft: Path,
    ) -> None:
        """A later stage resumes the `earlier` one's run, for more epochs."""
        output, settings = draft / _MODEL, {key: _paths(x) for key, x in settings.items()}
        if earlier:
            settings["epochs"] += load_model(earlier.path).provenance.epochs
            if not output.exists():
                copy_whole(earlier.path, output)
        resumes = any(draft.glob(f"{_MODEL}*"))
        jobs = None if resumes else settings.get("jobs", self._jobs)  # a run keeps its number
        options = stage_options(settings, jobs=jobs, resume=resumes, progress=True)
        train_model(_paths(gold), _paths(dev), output, options, self._work.vectors)

    def _blended(
        self, student: Product, first: Settings, gold: Sequence[Product], settings: BlendSettings
    ) -> Product:
        def blend(draft: Path) -> None:
            model, train, dev, options = self._reopened(student, first, gold)
            model = blended(load_model(first["from"].path), model, dev, settings)
            if model.recogniser:  # their network reads the weights that have changed
                model = replace(model, recogniser=None)
                model = with_learned_names(model, train, dev, None, None, options)
            save_model(model, draft / _MODEL)

        return self._work.made("blend", blend, student, settings).inner(_MODEL)

    def _searching(
        self, student: Product, first: Settings, gold: Sequence[Product], search: StoredSearch
    ) -> Product:
        def set_search(draft: Path) -> None:
            model, _, dev, _ = self._reopened(student, first, gold)
            save_model(with_search(model, dev, search), draft / _MODEL)

        return self._work.made("search", set_search, student, search).inner(_MODEL)

    def _reopened(
        self, student: Product, first: Settings, gold: Sequence[Product]
    ) -> tuple[Model, list[GoldTree], list[GoldTree], TrainingOptions]:
        """A trained student, its training and dev trees, and options that go on from it."""
        given = {key: _paths(x) for key, x in (self._common | first).items()}
        options = stage_options(given, from_model=student.path, progress=True)
        model = load_model(student.path)
        files, held_out, _ = files_in(_paths(gold), _paths(self._dev))
        return model, *read_train_dev(model, files, held_out, options), options

    def _scores(self, model: Model, test: Product, *needs: Any) -> FileScores:
        def score(draft: Path) -> None:
            with write_whole(draft / _SCORES) as stream:
                stream.write(msgspec.json.encode(scores_on(model, test.path)))

        made = self._work.made("scores", score, test, *needs).inner(_SCORES)
        return msgspec.json.decode(made.path.read_bytes(), type=FileScores)


def _paths(value: Any) -> Any:
    if isinstance(value, Product):
        return value.path
    return list(map(_paths, value)) if isinstance(value, list) else value
