"""Lemmas: looked up by form and tags, or else made by the best edit script that fits the form."""

from functools import lru_cache
from operator import not_
from typing import Any

import numpy as np

from hbparse.arrays import Float32s, Float64s, Int64s
from hbparse.io.conll.batch import Columns, bounds_of
from hbparse.io.conll.layout import BLANK, FEATS, FORM, LEMMA, UPOS, XPOS
from hbparse.io.conll.normal_form import composed
from hbparse.io.conll.string_column import StringColumn, distinct, distinct_rows
from hbparse.network.kernels.jit import inner_loop
from hbparse.network.kernels.ranking import empty_ranking, insert_ranked
from hbparse.network.kernels.reductions import dot
from hbparse.network.model.columns import Wanted
from hbparse.network.model.edit_scripts import folded, script_between
from hbparse.network.model.model import Model
from hbparse.network.model.spelling import normalised
from hbparse.pipeline.tagging.known_lemmas import KnownLemmas
from hbparse.pipeline.tagging.morphology import Morphology

_KEYS = FORM, UPOS, XPOS, FEATS  # all that a word's candidates depend on
_CONSIDERED = 10  # of a word's best scripts, which alone are applied to it
_REMEMBERED_FORMS, _REMEMBERED_LEMMAS = 40_000, 10_000  # each takes some 300 bytes


class LemmaChooser:
    def __init__(self, model: Model, morphology: Morphology | None) -> None:
        self._known, self._bonus = KnownLemmas(model, morphology), model.tuning.known_lemma_bonus
        tags = model.targets.columns("tags") if model.lexicon else ()
        self._read = {FORM, UPOS, *(column.index for column in tags)}
        self._weight = model.weights["lemma.weight"].astype(np.float32)
        self._bias = model.weights["lemma.bias"].astype(np.float32)
        self._candidates = lru_cache(_REMEMBERED_FORMS)(self._find_candidates)
        self._result = lru_cache(_REMEMBERED_LEMMAS)(self._find_result)
        self._support = lru_cache(_REMEMBERED_LEMMAS)(self._known.support)

    def fill(self, values: Columns, wanted: Wanted, vectors: Float32s, rows: Int64s) -> None:
        if LEMMA not in wanted:
            return
        is_wanted, blank = wanted[LEMMA], StringColumn.repeated(BLANK, len(rows))
        read = [values[index] if index in self._read else blank for index in _KEYS]
        if not (wants_all := is_wanted.all()):
            read, rows = (
                [column.take(np.flatnonzero(is_wanted)) for column in read],
                rows[is_wanted],
            )
        (forms, tags, *others), numbers = distinct_rows(*read)
        found: list[Any] = list(map(self._candidates, forms, tags, *others))
        lemmas = StringColumn(numbers, [x if type(x) is str else "" for x in found])
        if len(undecided := lemmas.test(not_).nonzero()[0]):
            keys = numbers[undecided]
            ranked = self._ranked([found[key] for key in keys.tolist()], vectors, rows[undecided])
            lemmas = lemmas.with_values(undecided, self._best(keys, forms, tags, *ranked))
        if not wants_all:
            lemmas = values[LEMMA].with_values(np.flatnonzero(is_wanted), lemmas.tolist())
        values[LEMMA] = lemmas

    def _ranked(
        self, scripts: list[Int64s], vectors: Float32s, rows: Int64s
    ) -> tuple[Int64s, Float64s]:
        """For each word, the best of its `scripts`, and their scores."""
        choices = np.concatenate(scripts), bounds_of(list(map(len, scripts)))
        best, scores = empty_ranking(len(rows), _CONSIDERED)
        _rank_scripts(best, scores, *choices, self._weight, self._bias, vectors, rows)
        return best, scores.astype(np.float64)

    def is_acronym(self, form: str, upos: str, lemma: str) -> bool:
        """Of a word in capitals among others that are not, which would otherwise get `lemma`."""
        form, is_noun = normalised(form), upos in ("NOUN", "PROPN")
        if folded(lemma) != folded(form):  # `LED` for `lead`, but not `PM` for `p.m.`
            is_open = is_noun or upos in ("VERB", "ADJ")
            return is_open and lemma.isalpha() and self._known.lists_exactly(form)
        return is_noun and (self._known.lists_exactly(form) or not self._support(lemma, upos))

    def _find_candidates(self, form: str, upos: str, xpos: str, features: str) -> str | Int64s:
        """The lemma, if the context cannot matter, or else the scripts to choose among."""
        form, known = normalised(form), self._known
        attested = known.attested(form, upos, xpos, features)
        if len(attested) == 1:
            return attested[0]
        scripts = [known.script_ids.get(script_between(form, lemma), -1) for lemma in attested]
        scripts = [script for script in scripts if script >= 0]
        if attested and len(scripts) < 2:
            return attested[0]
        scripts = scripts or known.fitting(form)
        return np.array(scripts) if scripts else form

    def _best(
        self, keys: Int64s, forms: list[str], tags: list[str], scripts: Int64s, scores: Float64s
    ) -> list[str]:
        """Word w is `forms[keys[w]]`. A script is applied only if support could make it win."""
        best, totals = np.full(len(keys), "", object), np.full(len(keys), -np.inf)
        for rank in range(_CONSIDERED):
            if not len(words := (scores[:, rank] + self._bonus > totals).nonzero()[0]):
                break
            found, numbers = distinct(keys[words] * len(self._bias) + scripts[words, rank])
            pairs = zip(
                keys[words[found]].tolist(), scripts[words[found], rank].tolist(), strict=True
            )
            results = [self._result(forms[key], tags[key], script) for key, script in pairs]
            lemmas, bonuses = zip(*results, strict=True)
            new = scores[words, rank] + np.array(bonuses)[numbers]
            wins = new > totals[words]
            best[words[wins]], totals[words[wins]] = (
                np.array(lemmas, object)[numbers[wins]],
                new[wins],
            )
        for word in np.isinf(totals).nonzero()[0].tolist():
            best[word] = composed(normalised(forms[keys[word]]))
        return list(best)

    def _find_result(self, form: str, upos: str, script: int) -> tuple[str, float]:
        """The script's lemma, and what its support adds to its score: -inf if it is no word."""
        lemma = self._known.scripts[script].apply(normalised(form))
        if not lemma or lemma != " ".join(lemma.split()):
            return "", -np.inf
        return composed(lemma), self._bonus * self._support(lemma, upos)


@inner_loop
def _rank_scripts(
    best: Int64s,
    scores: Float32s,
    scripts: Int64s,
    edges: Int64s,
    weight: Float32s,
    bias: Float32s,
    vectors: Float32s,
    rows: Int64s,
) -> None:
    """Fill in each word's best scripts and scores, (words, `_CONSIDERED`): best first, then -inf.

    Word w chooses among `scripts[edges[w] : edges[w + 1]]`, and reads `vectors[rows[w]]`. `weight`
    is (all scripts, the vectors' size), and `bias` (all scripts,).
    """
    for word in range(len(rows)):
        for choice in range(edges[word], edges[word + 1]):
            script = scripts[choice]
            score = bias[script] + dot(weight, vectors, script, rows[word])
            insert_ranked(best, scores, word, script, score)
