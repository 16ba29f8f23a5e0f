"""What a model's treebank and lexicon say of a word's lemma, before any network is asked."""

from functools import cached_property, lru_cache

from hbparse.network.model.edit_scripts import ScriptIndex, folded
from hbparse.network.model.lexicon import ANY_UPOS, LISTED_AS, Entry
from hbparse.network.model.model import Model
from hbparse.network.model.seen_lemmas import INFLECTED, UNINFLECTED, tags_key
from hbparse.network.model.targets import lemma_key
from hbparse.network.model.vocabulary import numbered
from hbparse.pipeline.tagging.morphology import Morphology

_UNDECIDED = (INFLECTED + UNINFLECTED) / 2
_LISTED_SUPPORT = 0.75
_LOWER_CASED_BY_RULE = 0.2  # of a treebank's names; where fewer lose their capitals, it is a slip
_REMEMBERED_FORMS = 5_000  # for its other tags, and its scripts' lemmas


class KnownLemmas:
    """Forms are given as `spelling.normalised` leaves them."""

    def __init__(self, model: Model, morphology: Morphology | None = None) -> None:
        targets, tuning = model.targets, model.tuning
        lexicon = model.lexicon if tuning.lexicon_lemmas else None
        self._most_doubt = tuning.lemma_doubt
        self._morphology = morphology if lexicon and tuning.lemma_doubt else None
        self._entries = lru_cache(_REMEMBERED_FORMS)(lexicon.entries_of if lexicon else _no_entries)
        self._seen = targets.lemmas if model.tuning.lemma_lookup else {}
        self._rates = targets.unchanged_rates
        index = ScriptIndex(targets.classes["lemma"], targets.script_owners)
        self.scripts, self.fitting = index.scripts, index.fitting
        self.script_ids = numbered(targets.classes["lemma"])
        self._treebank = targets.lemmas

    @cached_property
    def _lemmas(self) -> set[tuple[str, str]]:
        """With their UPOS."""
        return {
            (lemma, key.partition("\t")[2])
            for key, lemmas in self._treebank.items()
            for lemma in lemmas
        }

    @cached_property
    def _names_keep_capitals(self) -> bool:
        is_lower = [x[0].islower() for key, x in self._treebank.items() if key.endswith("\tPROPN")]
        return sum(is_lower) < _LOWER_CASED_BY_RULE * len(is_lower)

    def attested(self, form: str, upos: str, xpos: str, features: str) -> list[str]:
        """The form's lemmas in the treebank, or else in the lexicon; the likeliest first.

        The tags tell the past of `wind` from the verb `wound`, even if the treebank has only one.
        """
        seen, source = self._seen.get(lemma_key(form, upos), []), folded(form)
        if upos == "PRON" and not seen and form.startswith("-"):  # as French `-t-elle` is `elle`
            return self._seen.get(lemma_key(form.rpartition("-")[2], upos), [])
        if upos == "PROPN" and not seen and not form.islower() and self.lists_exactly(form):
            return [form]  # though `Naples` looks like a plural
        if upos == "PROPN" and form.istitle() and source in seen and self._names_keep_capitals:
            seen = [*dict.fromkeys(form if lemma == source else lemma for lemma in seen)]
        if self._morphology:
            return self._morphology.lemmas(form, upos, features, seen, self._most_doubt)
        if (seen and upos != "VERB") or not (listed := self._listed(form, upos)):
            return seen
        rate = self._rates.get(tags_key(upos, xpos, features), _UNDECIDED)
        own = [lemma for lemma in listed if folded(lemma) == source]
        others = [lemma for lemma in listed if lemma not in own]
        if rate < INFLECTED:
            return [lemma for lemma in seen if folded(lemma) != source] or others or seen
        if rate <= UNINFLECTED:  # that the form is a lemma too, as `arms` is, decides nothing
            return seen or (listed if others else [])
        if own:
            return [lemma for lemma in seen if lemma not in others] or _cased_as(form, own)
        return seen or ([] if form.isupper() else others)  # a mistagged plural, or an acronym

    def support(self, lemma: str, upos: str) -> float:
        """From 0 to 1: how well the lemma is known. Only the treebank vouches for its case."""
        if (lemma, upos) in self._lemmas:
            return 1.0
        tags = (ANY_UPOS, LISTED_AS.get(upos, upos), "NOUN" if upos == "PROPN" else upos)
        entries = self._entries(lemma)
        return _LISTED_SUPPORT * any(e.upos in tags and e.is_uninflected for e in entries)

    def lists_exactly(self, word: str) -> bool:
        entries = self._entries(word)
        return any(entry.lemma == word for entry in entries)

    def _listed(self, form: str, upos: str) -> list[str]:
        entries, tag = self._entries(form), LISTED_AS.get(upos)
        lemmas = [
            entry.lemma
            for entry in entries
            if entry.upos == (tag or upos) or (entry.upos == ANY_UPOS and not entry.is_uninflected)
        ]
        if len(lemmas) > 1:
            lemmas.sort(key=lambda x: ((x, upos) not in self._lemmas, not x.islower()))
        return lemmas


def _no_entries(form: str) -> list[Entry]:
    return []


def _cased_as(form: str, lemmas: list[str]) -> list[str]:
    """Treebanks seldom restore a name's capitals, and often keep them within a name."""
    if form.islower():
        return [form]
    return [*lemmas, form] if form.istitle() and form not in lemmas else lemmas
