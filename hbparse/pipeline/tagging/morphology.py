"""What a lexicon says of a word's tags and lemma, in the treebank's terms.

The *cost* of some tags is how much less likely an analysis makes them than those that it favours,
as a log of odds. So it is 0 for a feature that the lexicon does not record, and small where the
lexicon has proved unreliable. It is worked out once for each `Kind`, which many forms share.
"""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from itertools import compress
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from hbparse.arrays import Float64s
from hbparse.io.conll.layout import BLANK
from hbparse.io.conll.sentence import feature_pairs
from hbparse.network.model.conventions import ABSENT, Classifier, Conventions
from hbparse.network.model.edit_scripts import folded
from hbparse.network.model.lexicon import LISTED_AS, Lexicon
from hbparse.network.model.model import Model
from hbparse.network.model.targets import lemma_key
from hbparse.pipeline.tagging.analyses import Clues, Kind, analyses_of, clues_of, is_bare
from hbparse.pipeline.tagging.respelling import Respeller

UPOS_NAME, LEMMA_NAME, WRONG = "UPOS", "Lemma", "wrong"  # in classifiers
CONFLICT = 1.0  # the cost from which tags contradict an analysis
_SLACK = 1.0  # is taken off each cost
_LIKELY, _SURE = np.log([0.2, 0.8])  # a likely value costs nothing
_REMEMBERED, _REMEMBERED_FORMS = 50_000, 15_000  # a form takes some 500 bytes


class Verdict(NamedTuple):
    """On each place of a classifier."""

    chances: Float64s  # as logarithms
    costs: list[float]  # and then 0, for a value that it has never seen


class Morphology:
    """Forms are given as `spelling.normalised` leaves them."""

    def __init__(self, lexicon: Lexicon, conventions: Conventions) -> None:
        self.conventions, remembered = conventions, lru_cache(_REMEMBERED)
        of_forms = lru_cache(_REMEMBERED_FORMS)
        self.analyses = of_forms(partial(analyses_of, lexicon, conventions.has_compounds))
        self.clues = cache(lambda kind: tuple(clues_of(kind, lexicon)))
        self.nearest, self.verdict = remembered(self._find_nearest), remembered(self._find_verdict)
        self._respelled = of_forms(Respeller(conventions.spelling, lexicon).respelled)
        self._picker, self._doubt = remembered(self._find_picker), remembered(self._find_doubt)
        self._judged = remembered(self._find_judged)

    def exempt_tags(self, form: str) -> list[str]:
        """The UPOS under which the lexicon has no say in the form's tags. Any word may be a name,
        and only the network sees whether a capital says so."""
        exempt = self.conventions.exempt_tags.get(source := folded(form), [])
        return exempt if source == form else [*exempt, "PROPN"]

    def _find_verdict(self, clues: Clues, upos: str | None) -> Verdict:
        """On the features of a word with that UPOS; without one, on the UPOS."""
        conventions = self.conventions
        return _verdict(conventions.upos if upos is None else conventions.features[upos], clues)

    def upos_place(self, upos: str) -> int:
        return self.conventions.upos.places.get((UPOS_NAME, LISTED_AS.get(upos, upos)), -1)

    def upos_cost(self, clues: Clues, upos: str) -> float:
        return self.verdict(clues, None).costs[self.upos_place(upos)]

    def _cost(self, clues: Clues, upos: str, features: str) -> float:
        """Features go together, so only the worst counts."""
        cost = self.upos_cost(clues, upos)
        if upos in self.conventions.features:
            cost += max(self._picker(upos, features)(self.verdict(clues, upos).costs))
        return cost

    def _find_picker(self, upos: str, features: str) -> Callable[[list[float]], Any]:
        return itemgetter(-1, *self.conventions.features[upos].places_of(feature_pairs(features)))

    def _find_nearest(self, kind: Kind, upos: str, features: str) -> tuple[float, Clues]:
        """The least cost under any of the kind's analyses, and that one's clues."""
        best: tuple[float, Clues] = np.inf, ()
        for clues in self.clues(kind):
            if not (best := min(best, (self._cost(clues, upos, features), clues)))[0]:
                break
        return best

    def corrected(self, form: str, upos: str, features: str) -> str:
        """The features, changed where all the analyses that are nearest to them surely differ."""
        classifier = self.conventions.features.get(upos)
        if not classifier or upos in self.exempt_tags(form):
            return features
        own, changes = feature_pairs(features), []
        for clues in (x for kind in self.analyses(form).kinds for x in self.clues(kind)):
            if self._cost(clues, upos, features) < CONFLICT:
                return features
            if not self.upos_cost(clues, upos):
                sure = compress(classifier.places, self.verdict(clues, upos).chances > _SURE)
                changes.append({pair for pair in sure if own.get(pair[0], ABSENT) != pair[1]})
        if not (fewest := min(map(len, changes), default=0)):
            return features
        shared = set.intersection(*(change for change in changes if len(change) == fewest))
        pairs = sorted((own | dict(shared)).items(), key=lambda pair: pair[0].lower())
        return "|".join(f"{name}={value}" for name, value in pairs if value) or BLANK

    def lemmas(
        self, form: str, upos: str, features: str, seen: list[str], most_doubt: float
    ) -> list[str]:
        """Those that are `seen` in the treebank, unless they are slips or the tags rule them out.
        Failing that, those of the analyses that suit the tags best, if their kind is trusted."""
        lemmas, kinds = self.analyses(form)
        if not kinds or (len(seen) == len(lemmas) == 1 and seen[0] == lemmas[0]):
            return seen
        trusted, unsuited = self._judged(kinds, upos, features, most_doubt)
        listed = [*dict.fromkeys([self._respelled(lemmas[n], upos) for n in trusted])]
        if not (seen and listed):
            return seen or listed
        ruled_out = [self._respelled(lemmas[n], upos) for n in unsuited]
        ruled_out += self.conventions.slips.get(lemma_key(form, upos), ())
        return [lemma for lemma in seen if lemma in listed or lemma not in ruled_out] or listed

    def _find_judged(
        self, kinds: tuple[Kind, ...], upos: str, features: str, most_doubt: float
    ) -> tuple[list[int], list[int]]:
        """The numbers of the kinds that suit the tags and are trusted, and of those that do not
        suit them."""
        found = [self.nearest(kind, upos, features) for kind in kinds]
        bar, trusted, unsuited = min(found)[0] + CONFLICT, [], []
        for number, (cost, clues) in enumerate(found):
            if cost >= bar:
                unsuited.append(number)
            elif self._doubt(lemma_clues(clues, cost), upos) <= most_doubt:
                trusted.append(number)
        # Features that fit are better evidence than none.
        described = [n for n in trusted if found[n][0] < CONFLICT and not is_bare(found[n][1])]
        return described or trusted, unsuited

    def _find_doubt(self, clues: Clues, upos: str) -> float:
        """How likely the lemma is to be wrong."""
        classifier = self.conventions.lemmas.get(upos)
        if classifier is None or clues[0] not in classifier.weights:  # its part of speech
            return 1.0
        return float(
            np.exp(classifier.log_probabilities(clues)[classifier.places[LEMMA_NAME, WRONG]])
        )


def morphology_of(model: Model) -> Morphology | None:
    lexicon, conventions = model.lexicon, model.conventions
    return Morphology(lexicon, conventions) if lexicon and conventions else None


def lemma_clues(clues: Clues, cost: float) -> Clues:
    """Tags that contradict an analysis may be those of a word that the lexicon lacks."""
    return (*clues, "conflict") if cost >= CONFLICT else clues


def _verdict(classifier: Classifier, clues: Clues) -> Verdict:
    chances, attributes = classifier.log_probabilities(clues), classifier.attributes
    gains = chances - classifier.prior_array
    favoured = np.lexsort((-gains * np.exp(chances), attributes))[classifier.starts]
    costs = np.maximum(0, gains[favoured][attributes] - gains - _SLACK) * (chances < _LIKELY)
    return Verdict(chances, [*costs.tolist(), 0.0])
