"""One model's stages, in order. The command, the API and training's dev scores all run this."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from hbparse.backends.fast.reading import FastBackend
from hbparse.backends.interface import Backend
from hbparse.backends.transformer import reader_of
from hbparse.batching import collector_paused
from hbparse.conll.layout import BLANK, HEAD, LEMMA, UPOS, XPOS
from hbparse.conll.sentence import Sentence, bare_word
from hbparse.decoding.confidence import UNCALIBRATED
from hbparse.decoding.decode import decode
from hbparse.decoding.encoded import EncodedBatch
from hbparse.decoding.kept import KeptArcs
from hbparse.decoding.parse import Parse, Tree
from hbparse.errors import HbparseError
from hbparse.kernels.precisions import FLOAT32
from hbparse.languages.table import SEVERAL_LANGUAGES, checked_code, language_named
from hbparse.model.lexicon import Reader
from hbparse.model.model import Model
from hbparse.model.ready import remedy_for
from hbparse.pipeline.annotate import annotated, shown_labels
from hbparse.pipeline.column_rules import apply_column_rules
from hbparse.pipeline.constrain import agreeing_columns, rules_for
from hbparse.pipeline.enhance import given_parse, needs_no_search, with_deps
from hbparse.pipeline.language_warning import LanguageWarning
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.split import SplitStage
from hbparse.pipeline.tag import Chooser, Tagging, choosers_of
from hbparse.pipeline.user_lemmas import with_user_lemmas
from hbparse.pipeline.validation import check_options, check_sentence

log = logging.getLogger(__name__)
_DYNET_LOCK = threading.Lock()  # it has one computation graph a process
_OUT_OF_TIME = "ilp reached its time limit; the tree is valid, but may not be the best"


class Result(NamedTuple):
    given: Sentence
    parse: Parse
    options: ParseOptions

    def annotated(self) -> Iterator[Sentence]:
        """The last stage, run when it is asked for: a copy of the sentence for each tree."""
        return annotated(self.given, self.parse, self.options)

    def labels(self, tree: Tree) -> list[str]:
        return shown_labels(self.given, tree, self.options)


def warm_up_sentence(upos: str = "X") -> Sentence:
    """With a tag, one that any model can parse."""
    words = [bare_word(number, form) for number, form in enumerate("abc", 1)]
    for word in words:
        word[UPOS], word[XPOS] = upos, "X"
    words[0][HEAD] = "2"
    return Sentence([*words], file_columns=frozenset([LEMMA, UPOS]))


class Pipeline:
    """`split` makes sentences; `run` admits, encodes, tags and parses a batch of them."""

    def __init__(self, model: Model) -> None:
        self.model, self.split = model, SplitStage(model)
        self._has_warned = False
        self._networks: dict[str, _Network] = {}  # by precision
        self._told: dict[str, Pipeline] = {}  # by language
        self._language_warning = LanguageWarning(model)

    def __reduce__(self) -> tuple[type["Pipeline"], tuple[Model]]:
        return Pipeline, (self.model,)  # the stages are rebuilt, not copied

    @property
    def tag_column(self) -> str | None:
        return self.model.lexicon.tag_column

    def for_options(self, options: ParseOptions) -> "Pipeline":
        """The pipeline to run them with, once they are checked."""
        pipeline = self.in_language(options.language)
        pipeline.check(options)
        return pipeline

    def in_language(self, name: str | None) -> "Pipeline":
        """A model that records no one language can be told it, and then follows its rules."""
        own = language_named(self.model.language)
        if name is None or (code := checked_code(name, [own.code])) == own.code:
            return self
        if own.code not in ("", SEVERAL_LANGUAGES):
            cause = f"this model is for {own.name}, not {language_named(code).name}"
            raise HbparseError(f"{cause}; {remedy_for(code)}")
        if code not in self._told:
            self._told[code] = Pipeline(replace(self.model, language=code))
        return self._told[code]

    def warm_up(self, options: ParseOptions) -> None:
        """So that loading code and packing weights do not count as parsing."""
        # A given tag calls for code that most runs never need.
        self.run([warm_up_sentence("X" if self.tag_column else BLANK)], options)

    def warn_of_other_language(self, sentences: Sequence[Sentence], options: ParseOptions) -> None:
        if options.language is None:
            self._language_warning.consider(sentences)

    def check(self, options: ParseOptions) -> None:
        check_options(self.model, options)
        if options.scores and not self.gives_confidence(options) and not self._has_warned:
            self._has_warned = True
            log.warning(UNCALIBRATED)

    def gives_confidence(self, options: ParseOptions) -> bool:
        return options.method.family in self.model.tuning.calibration

    @collector_paused()
    def run(self, sentences: Sequence[Sentence], options: ParseOptions) -> list[Result]:
        """A sentence's problem is raised, or with `skip_invalid` recorded."""
        parses = [Parse([], problem=sentence.problem) for sentence in sentences]
        admitted: dict[int, KeptArcs | None] = {}
        for index, sentence in enumerate(sentences):
            try:
                if sentence.words and not sentence.problem:
                    admitted[index] = check_sentence(self.model, sentence, options)
            except HbparseError as error:
                if not options.skip_invalid:
                    raise
                parses[index].problem = str(error)
        on_dynet = options.backend == "dynet"
        whole = {index for index in admitted if needs_no_search(sentences[index], options)}
        groups = [sorted(whole), sorted(admitted.keys() - whole)]
        for group in filter(None, [[index] for index in admitted] if on_dynet else groups):
            kept = [arcs for index in group if (arcs := admitted[index])]
            with _DYNET_LOCK if on_dynet else nullcontext():
                tagging = self.prepare([sentences[index] for index in group], options, kept)
                if group[0] in whole:
                    found = [given_parse(sentences[index]) for index in group]
                else:
                    found = list(decode(tagging.batch, options))
                found = _with_columns(found, tagging, options.grammar)
            for index, parse in zip(group, found, strict=True):
                parse = with_deps(sentences[index], parse, options, self.split.language)
                if parse.problem and not options.skip_invalid:
                    raise HbparseError(parse.problem)
                if parse.timed_out:
                    log.warning("%s", sentences[index].error(_OUT_OF_TIME))
                for tree in parse.trees if options.exceptions else ():
                    tree.columns = with_user_lemmas(sentences[index], tree.columns, options)
                parses[index] = parse
        return [Result(*pair, options) for pair in zip(sentences, parses, strict=True)]

    def tag(self, sentences: Sequence[Sentence], options: ParseOptions) -> None:
        """In place, without parsing."""
        if sentences := [sentence for sentence in sentences if sentence.words]:
            tagging = self._tagging(sentences, options)
            for index, sentence in enumerate(sentences):
                columns = with_user_lemmas(sentence, tagging.columns(index), options)
                for place, values in columns.items():
                    for word, value in zip(sentence.words, values, strict=True):
                        word[place] = value

    def prepare(
        self, sentences: Sequence[Sentence], options: ParseOptions, kept: Sequence[KeptArcs] = ()
    ) -> Tagging:
        """All the stages before parsing."""
        tagging = self._tagging(sentences, options, kept)
        tagging.batch.rules = rules_for(tagging, options)
        return tagging

    def encode(
        self, sentences: Sequence[Sentence], options: ParseOptions, kept: Sequence[KeptArcs] = ()
    ) -> EncodedBatch:
        network = self._network(options)
        backend = network.dynet if options.backend == "dynet" else network.fast
        tokens = network.reader.encode(sentences)
        return EncodedBatch(
            self.model, sentences, tokens, backend.read(tokens, options.cutoff), kept
        )

    def _tagging(
        self, sentences: Sequence[Sentence], options: ParseOptions, kept: Sequence[KeptArcs] = ()
    ) -> Tagging:
        batch = self.encode(sentences, options, kept)
        return Tagging(self._network(options).choosers, batch, options.overwritten)

    def _network(self, options: ParseOptions) -> "_Network":
        own = FLOAT32 if options.backend == "dynet" else self.model.precision
        if (precision := options.precision or own) not in self._networks:
            self._networks[precision] = _Network(replace(self.model, precision=precision))
        return self._networks[precision]


@dataclass
class _Network:
    """All that computes in the model's precision. Each part is built when it is first needed."""

    model: Model

    @cached_property
    def reader(self) -> Reader:
        return reader_of(self.model)

    @cached_property
    def choosers(self) -> dict[str, Chooser]:
        return choosers_of(self.model)

    @cached_property
    def fast(self) -> Backend:
        return FastBackend(self.model)

    @cached_property
    def dynet(self) -> Backend:
        from hbparse.backends.dynet.reading import DynetBackend  # parsing alone needs no DyNet

        return DynetBackend(self.model)


def _with_columns(parses: list[Parse], tagging: Tagging, by_grammar: bool) -> list[Parse]:
    for sentence, parse in enumerate(parses):
        for tree in parse.trees:
            tree.columns = (
                agreeing_columns(tagging, sentence, tree)
                if by_grammar
                else tagging.columns(sentence)
            )
    apply_column_rules(parses, tagging)
    return parses
