"""The last part of a training run, or the whole of one that only adds names to a model."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from hbparse import limits
from hbparse.errors import HbparseError, unreadable
from hbparse.io.conll.batch import Batch
from hbparse.io.conll.layout import FORM, MISC
from hbparse.io.conll.name_columns import has_names
from hbparse.io.conll.names import has_name_notes, names_of
from hbparse.io.conll.sentence import ERROR, Sentence
from hbparse.io.conll.treebank import GoldTree, Treebank, treebank_name
from hbparse.io.files import is_regular_file
from hbparse.languages.table import OTHER_LANGUAGES, language_named
from hbparse.network.model.file import as_stored, load_model
from hbparse.network.model.model import Model
from hbparse.network.model.multilingual import in_language
from hbparse.network.model.ready import model_path
from hbparse.network.model.recogniser import NamesRecord, Recogniser
from hbparse.pipeline.language_models import LanguageModels
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.training.checkpoints import RunFiles
from hbparse.training.encoder_cache import treebank_read_once
from hbparse.training.names.corpus import (
    Corpus,
    NamedText,
    named_batch,
    sentences_of,
    texts_of,
    words_in,
)
from hbparse.training.names.examples import in_batches
from hbparse.training.names.fit import fit_recogniser
from hbparse.training.names.start import first_recogniser
from hbparse.training.silver import Silver
from hbparse.training.training_options import RunOptions, TrainingOptions

log = logging.getLogger(__name__)
_LEARNING_RATE, _TEACHER_LEARNING_RATE, _DROPOUT = 8e-3, 4e-3, 0.25
_FINE_TUNING_RATE = 1 / 3  # of that, so as not to wash out what a recogniser knows
_EPOCHS, _MOST_EPOCHS = 12, 30  # for 100,000 words, and for far fewer
_NO_NOTES = "has no notes of names, such as NER=B-PER in MISC"
_FOR_NAMES = {"entities", "from_model", "silver", "silver_words", "language", "resume", "jobs"}
_FOR_NAMES |= {"learning_rate", "dropout", *(option.name for option in fields(RunOptions))}


def check_name_files(options: TrainingOptions) -> None:
    """Before the parser is trained, so that a bad file does not stop the run at its end."""
    types, without_notes = set[str](), []
    for path in options.entities:
        if not is_regular_file(path):
            raise unreadable(path, "--entities needs a file, to read repeatedly")
        found = {
            x.type for each in sentences_of(path, options) for x in names_of(each.column(MISC))
        }
        without_notes += [] if found else [treebank_name(path)]
        if cause := _too_many(types := types | found):
            raise HbparseError(f"{treebank_name(path)}: {cause}")
    for name in without_notes:
        if len(without_notes) == len(options.entities):
            raise HbparseError(f"{name} {_NO_NOTES}")
        log.warning("%s %s, so it teaches nothing", name, _NO_NOTES)


def _too_many(types: Collection[str]) -> str | None:
    cause = f"there are {len(types):,} types of names, over the limit of {limits.NAME_TYPES}"
    return cause if len(types) > limits.NAME_TYPES else None


def add_names(dev: Treebank | None, files: RunFiles | None, options: TrainingOptions) -> Model:
    """To the model that `--from` names. All else in it stays as it is."""
    if options.from_model is None or not (options.entities or options.silver):
        raise HbparseError("give a treebank to train on; or --from and --entities, to add names")
    for option in fields(options):
        if option.name not in _FOR_NAMES and getattr(options, option.name) != option.default:
            raise HbparseError(f"{options.flag(option.name)} needs a treebank to train on")
    model = load_model(model_path(options.from_model))
    model = replace(model, weights=as_stored(model.weights))
    corpus = _corpus(LanguageModels(model), [], [], options, dev)
    if not (corpus.gold or corpus.silver):
        raise HbparseError(f"{treebank_name(options.silver[0])} {_NO_NOTES}")
    if cause := _too_many(corpus.types):
        raise HbparseError(f"--silver: {cause}")
    stopped = files.latest() if files and options.resume else None
    if files and not options.resume:
        files.protect_unfinished_run()
    if stopped and not (stopped.recogniser and _has_same_weights(stopped, model)):
        raise _cannot_resume("did not add names to this model")
    saved = stopped.recogniser if stopped else None
    run = _Run(model, corpus, files, options, saved, model.recogniser)
    model = run.trained(options.epochs, options.learning_rate, options.dropout)
    if files:
        files.finish(model, "the names")
    return model


def with_learned_names(
    model: Model,
    train: Sequence[GoldTree],
    dev: Sequence[GoldTree],
    resumed: Model | None,
    files: RunFiles | None,
    options: TrainingOptions,
) -> Model:
    """For a parser that has just been trained. `resumed` is what its run went on from, if any.

    A recogniser reads the encoder, so one from before that changed is trained again. If no file
    has names, it learns those that it used to find in the treebank.
    """
    models, sentences = LanguageModels(model), [tree.sentence for tree in train]
    # Among many languages' treebanks, a few have notes of names, each in a scheme of its own.
    is_heeded = not (model.parts and options.entities)
    corpus = _corpus(models, sentences * is_heeded, [t.sentence for t in dev] * is_heeded, options)
    if cause := _too_many(corpus.types):  # the parser must not be lost for that
        log.warning("no names are learned: %s", cause)
        return model
    stopped = resumed.recogniser if resumed and _has_same_weights(resumed, model) else None
    earlier = _earlier_model(model, resumed, options)
    if not (corpus.gold or corpus.silver):
        if model.recogniser or not earlier:
            return model
        texts = texts_of(models, sentences, options.language)
        corpus.silver = [_labelled(text, earlier) for text in texts]
    known = earlier.recogniser if earlier else None
    return _Run(model, corpus, files, options, stopped, known).trained()


@dataclass
class _Run:
    model: Model
    corpus: Corpus
    files: RunFiles | None
    options: TrainingOptions
    stopped: Recogniser | None  # what a run of this model had saved, if it is resumed
    earlier: Recogniser | None  # to fine-tune

    def trained(
        self, epochs: int | None = None, rate: float | None = None, dropout: float | None = None
    ) -> Model:
        start = self._start()
        record = start.settings.training
        record.epochs, record.learning_rate = epochs or record.epochs, rate or record.learning_rate
        record.dropout = record.dropout if dropout is None else dropout
        log.info(
            "learning names (%s) from %d words%s for %d epochs",
            *(", ".join(start.settings.types), record.words),
            *(f" and {record.silver_words} silver words" * bool(self.corpus.silver), record.epochs),
        )
        texts = self.corpus.gold + self.corpus.dev if self.model.transformer else []
        trees = [GoldTree(s, [], []) for text in texts for own in in_batches(text) for s in own]
        reader = replace(self.model, provenance=self.model.provenance.changed(jobs=self._jobs))
        vectors = self.files.vectors if self.files else None
        with treebank_read_once(reader, trees, [], vectors, self.options.progress):
            recogniser = fit_recogniser(start, self.corpus, self._save, self.options.progress)
        return replace(self.model, recogniser=recogniser)

    @property
    def _jobs(self) -> int:
        return self.options.jobs or 1

    def _start(self) -> Recogniser:
        corpus, saved = self.corpus, self.stopped and self.stopped.settings.training
        if self.stopped and saved and saved.checksum == corpus.checksum:
            if self.options.seed not in (None, saved.seed):
                raise _cannot_resume("learned names with another setting of --seed")
            log.info("resuming the names after epoch %d", saved.epochs_done)
            return self.stopped
        if saved and not saved.is_finished:
            raise _cannot_resume("was learning names from other data")
        words = words_in(corpus.gold + corpus.silver)
        rate = _TEACHER_LEARNING_RATE if self.model.transformer else _LEARNING_RATE
        record = NamesRecord(
            files=[*dict.fromkeys(text.file for text in corpus.gold + corpus.silver)],
            words=words_in(corpus.gold),
            silver_words=words_in(corpus.silver),
            checksum=corpus.checksum,
            seed=self.options.chosen_seed,
            learning_rate=rate * (_FINE_TUNING_RATE if self.earlier else 1),
            dropout=_DROPOUT,
            epochs=max(1, min(_MOST_EPOCHS, round(_EPOCHS * (100_000 / words) ** 0.25))),
        )
        return first_recogniser(self.model, corpus, record, self.earlier)

    def _save(self, recogniser: Recogniser) -> None:
        if self.files:
            self.files.save_epoch(replace(self.model, recogniser=recogniser), None)


def _corpus(
    models: LanguageModels,
    train: Sequence[Sentence],
    dev: Sequence[Sentence],
    options: TrainingOptions,
    dev_file: Treebank | None = None,
) -> Corpus:
    def of_files(sources: Sequence[Treebank]) -> list[NamedText]:
        sentences = (each for source in sources for each in sentences_of(source, options))
        return texts_of(models, sentences, options.language, splits_again=True)

    def of_treebank(sentences: Sequence[Sentence]) -> list[NamedText]:
        sources = {each.source for each in sentences if has_name_notes(each.column(MISC))}
        return texts_of(models, (s for s in sentences if s.source in sources), options.language)

    silver = Silver(options.silver, options.silver_words, options.encoding, options.skip_invalid)
    labelled = (s for s in silver.sentences() if not (s.problem or s.comment(ERROR)))
    parts = (
        of_treebank(train) + of_files(options.entities),
        texts_of(models, labelled, options.language),
        of_treebank(dev) + of_files([] if dev_file is None else [dev_file]),
    )
    corpus = Corpus(*([text for text in part if has_names(text.batch)] for part in parts))
    if dev_file is not None and not corpus.dev:
        raise HbparseError(f"{treebank_name(dev_file)} {_NO_NOTES}")
    if not corpus.dev:
        corpus.hold_out_dev()
    return corpus


def _earlier_model(model: Model, resumed: Model | None, options: TrainingOptions) -> Model | None:
    """The one that this run started from, if it knew the names of this language."""
    if resumed and resumed.recogniser and resumed.recogniser.settings.training.is_finished:
        return resumed
    base = None if options.from_model is None else load_model(model_path(options.from_model))
    if base is None or base.recogniser is None:
        return None
    if base.parts:
        return in_language(base, language_named(model.language or OTHER_LANGUAGES).code)
    if base.language and language_named(base.language) != language_named(model.language):
        log.warning("%s knows another language's names, so they are not kept", options.from_model)
        return None
    return base


def _labelled(text: NamedText, teacher: Model) -> NamedText:
    code = text.stages.model.language or OTHER_LANGUAGES
    stages = ModelStages(in_language(teacher, code) if teacher.parts else teacher)
    batches = [
        named_batch(batch.column(FORM), batch.bounds, stages.names(batch, ParseOptions()))
        for batch in in_batches(text)
    ]
    return replace(text, batch=Batch.joined(batches))


def _has_same_weights(one: Model, other: Model) -> bool:
    return all(np.array_equal(one.weights.get(name, ()), x) for name, x in other.weights.items())


def _cannot_resume(cause: str) -> HbparseError:
    advice = "to start again, leave out --resume"
    return HbparseError(f"cannot resume: the earlier run {cause}; {advice}")
