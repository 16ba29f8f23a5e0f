"""Correcting model-labelled lemmas by a lexicon, so that a student does not learn the mistakes."""

from functools import lru_cache

from hbparse.io.conll.layout import FEATS, FORM, LEMMA, UPOS, XPOS
from hbparse.io.conll.sentence import Sentence, is_blank
from hbparse.network.model.edit_scripts import folded
from hbparse.network.model.model import Model
from hbparse.network.model.spelling import normalised
from hbparse.pipeline.tagging.known_lemmas import KnownLemmas

_REMEMBERED_WORDS = 100_000


class LemmaCorrector:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._known = KnownLemmas(model)
        self._corrected = lru_cache(_REMEMBERED_WORDS)(self._find)

    def __reduce__(self) -> tuple[type["LemmaCorrector"], tuple[Model]]:
        return LemmaCorrector, (self._model,)

    def correct(self, sentence: Sentence) -> None:
        """In place."""
        for word in sentence.words:
            tags = word[UPOS], word[XPOS], word[FEATS]
            word[LEMMA] = self._corrected(word[FORM], word[LEMMA], *tags)

    def _find(self, form: str, lemma: str, upos: str, xpos: str, features: str) -> str:
        form, known = normalised(form), self._known
        if is_blank(lemma):
            return lemma
        if attested := known.attested(form, upos, xpos, features):
            return lemma if lemma in attested else attested[0]
        if folded(lemma) == folded(form) or known.support(lemma, upos):
            return lemma
        # An unknown lemma may be a new word's, so it yields only to one clear rival.
        made = {known.scripts[script].apply(form) for script in known.fitting(form)}
        rivals = [x for x in made if folded(x) != folded(form) and known.support(x, upos)]
        rivals = [x for x in rivals if x[:1] == lemma[:1]]
        return rivals[0] if len(rivals) == 1 else lemma
