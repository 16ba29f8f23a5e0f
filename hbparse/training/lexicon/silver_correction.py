"""Correcting model-labelled lemmas and features by a lexicon, so that a student does not learn the
mistakes."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from hbparse.io.conll.layout import FEATS, FORM, LEMMA, UPOS, XPOS
from hbparse.io.conll.sentence import Sentence, is_blank
from hbparse.io.conll.treebank import GoldTree
from hbparse.network.model.edit_scripts import folded
from hbparse.network.model.model import Model
from hbparse.network.model.spelling import normalised
from hbparse.pipeline.tagging.known_lemmas import KnownLemmas
from hbparse.pipeline.tagging.morphology import morphology_of
from hbparse.pipeline.tagging.particles import particle_start, with_particle
from hbparse.training.lexicon.spelling import keyed_arcs
from hbparse.training.silver import Silver

_REMEMBERED_WORDS = 100_000
_SAMPLED_SENTENCES = 2_000
_MOST_DOUBT = 0.15  # see `Tuning.lemma_doubt`; a teacher is seldom wrong
Scope = tuple[int, str]  # a column and a UPOS


class SilverCorrector:
    def __init__(self, model: Model, harmful: Container[Scope] = ()) -> None:
        self._model, self._harmful, self._morphology = model, harmful, morphology_of(model)
        tuning = replace(model.tuning, lemma_doubt=_MOST_DOUBT, lexicon_lemmas=1.0)
        self._known = KnownLemmas(replace(model, tuning=tuning), self._morphology)
        self._particles = model.conventions.particles if model.conventions else {}
        self._xpos: dict[tuple[str, str], list[str]] = {}  # by UPOS and features
        if len(model.targets.columns("tags")) == len((UPOS, XPOS, FEATS)):
            for upos, xpos, features in model.targets.combinations:
                self._xpos.setdefault((upos, features), []).append(xpos)
        self._lemma = lru_cache(_REMEMBERED_WORDS)(self._find_lemma)
        self._tags = lru_cache(_REMEMBERED_WORDS)(self._find_tags)

    def __reduce__(self) -> tuple[type["SilverCorrector"], tuple[Model, Container[Scope]]]:
        return SilverCorrector, (self._model, self._harmful)

    def correct(self, sentence: Sentence) -> None:
        """In place."""
        for word, found in zip(sentence.words, [*self._corrected(sentence)], strict=True):
            word[XPOS], word[FEATS], word[LEMMA] = found

    def change_rates(self, sentences: Iterable[Sentence]) -> dict[Scope, float]:
        """The share of the words that it would change."""
        words, changes = Counter[str](), Counter[Scope]()
        for sentence in sentences:
            words.update(sentence.column(UPOS))
            for word, (_, *found) in zip(sentence.words, self._corrected(sentence), strict=True):
                for column, value in zip((FEATS, LEMMA), found, strict=True):
                    changes[column, word[UPOS]] += value != word[column]
        return {scope: count / words[scope[1]] for scope, count in changes.items()}

    def _corrected(self, sentence: Sentence) -> Iterator[tuple[str, str, str]]:
        """Each word's XPOS, features and lemma."""
        particles = self._particles_by_head(sentence) if self._particles else {}
        for position, word in enumerate(sentence.words):
            form, upos, lemma = normalised(word[FORM]), word[UPOS], word[LEMMA]
            tags = word[XPOS], word[FEATS]
            if FEATS in sentence.file_columns and (FEATS, upos) not in self._harmful:
                tags = self._tags(form, upos, *tags)
            if not is_blank(lemma) and (LEMMA, upos) not in self._harmful:
                start, mark = particles.get(position, ("", ""))
                lemma = self._lemma(form, lemma.removeprefix(start + mark), upos, *tags)
                lemma = with_particle(lemma, start, mark)
            yield *tags, lemma

    def _particles_by_head(self, sentence: Sentence) -> dict[int, tuple[str, str]]:
        """The first of each, with its mark."""
        return {
            head: (particle_start(word[FORM]), self._particles[key])
            for key, word, head in reversed([*keyed_arcs(sentence)])
            if key in self._particles
        }

    def _find_tags(self, form: str, upos: str, xpos: str, features: str) -> tuple[str, str]:
        corrected = (
            self._morphology.corrected(form, upos, features) if self._morphology else features
        )
        suited = self._xpos.get((upos, corrected), [xpos])
        return xpos if corrected == features or xpos in suited else suited[0], corrected

    def _find_lemma(self, form: str, lemma: str, upos: str, xpos: str, features: str) -> str:
        known = self._known
        if attested := known.attested(form, upos, xpos, features):
            return lemma if lemma in attested else attested[0]
        if folded(lemma) == folded(form) or known.support(lemma, upos):
            return lemma
        # An unknown lemma may be a new word's, so it yields only to one clear rival.
        made = {known.scripts[script].apply(form) for script in known.fitting(form)}
        rivals = [x for x in made if folded(x) != folded(form) and known.support(x, upos)]
        rivals = [x for x in rivals if x[:1] == lemma[:1]]
        return rivals[0] if len(rivals) == 1 else lemma


def silver_corrector(
    model: Model, silver: Silver, dev: Sequence[GoldTree]
) -> SilverCorrector | None:
    """What it changes in dev, it spoils, and it will spoil silver as often. So it is used only
    where it changes silver at least twice as often, and therefore mends more than it spoils."""
    if not model.lexicon:
        return None
    corrector, sample = SilverCorrector(model), islice(silver.sentences(), _SAMPLED_SENTENCES)
    spoiled = corrector.change_rates(tree.sentence for tree in dev)
    changed = corrector.change_rates(x for x in sample if silver.tree(x, model))
    return SilverCorrector(
        model, {x for x, rate in spoiled.items() if changed.get(x, 0) < 2 * rate}
    )
