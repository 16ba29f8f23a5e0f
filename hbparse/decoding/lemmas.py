"""Lemmas: looked up by form and UPOS, or else made by the best edit script that fits the form."""

from functools import lru_cache
from typing import Any

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.conll.layout import FORM, LEMMA, UPOS
from hbparse.conll.normal_form import composed
from hbparse.kernels.jit import inner_sum
from hbparse.model.edit_scripts import ScriptIndex, script_between
from hbparse.model.model import Model
from hbparse.model.spelling import normalised
from hbparse.model.targets import lemma_key
from hbparse.model.vocabulary import numbered

Values = dict[int, list[Any]]  # some words' columns, by place; None where a value is still wanted
_CONSIDERED = 10  # of a word's best scripts, which alone are applied to it
_REMEMBERED_FORMS = 50_000


class LemmaChooser:
    def __init__(self, model: Model) -> None:
        self._tuning, self._seen = model.tuning, model.targets.lemmas
        self._index = ScriptIndex(model.targets.classes["lemma"])
        self._script_ids = numbered(model.targets.classes["lemma"])
        self._weight = model.weights["lemma.weight"].astype(np.float32)
        self._bias = model.weights["lemma.bias"].astype(np.float32)
        self._known = {
            (lemma, key.partition("\t")[2])
            for key, lemmas in self._seen.items()
            for lemma in lemmas
        }
        self._candidates = lru_cache(_REMEMBERED_FORMS)(self._find_candidates)

    def fill(self, values: Values, vectors: Floats, rows: Ints) -> None:
        lemmas = values[LEMMA]
        for word, (form, upos) in enumerate(zip(values[FORM], values[UPOS], strict=True)):
            if lemmas[word] is None:
                found = self._candidates(form, upos)
                if not isinstance(found, str):
                    found = self._best(form, upos, found, vectors[rows[word]])
                lemmas[word] = found

    def _find_candidates(self, form: str, upos: str) -> str | Ints:
        """The lemma, if the context cannot matter, or else the scripts to choose among."""
        form = normalised(form)
        seen = self._seen.get(lemma_key(form, upos), []) if self._tuning.lemma_lookup else []
        scripts = [self._script_ids.get(script_between(form, lemma), -1) for lemma in seen]
        scripts = [script for script in scripts if script >= 0]
        if seen and len(scripts) < 2:
            return seen[0]
        scripts = scripts or self._index.fitting(form)
        return np.array(scripts) if scripts else form

    def _best(self, form: str, upos: str, scripts: Ints, vector: Floats) -> str:
        scores, form = np.empty(len(scripts), np.float32), normalised(form)
        _score(scores, scripts, self._weight, self._bias, vector)
        ranked = sorted(zip(scores.tolist(), scripts.tolist(), strict=True), reverse=True)
        best, best_score, bonus = form, -np.inf, self._tuning.known_lemma_bonus
        for score, script in ranked[:_CONSIDERED]:
            if score + bonus <= best_score:
                break
            lemma = self._index.scripts[script].apply(form)
            score += bonus * ((lemma, upos) in self._known)
            if score > best_score and lemma and lemma == " ".join(lemma.split()):
                best, best_score = lemma, score
        return composed(best)


@inner_sum
def _score(out: Floats, scripts: Ints, weight: Floats, bias: Floats, vector: Floats) -> None:
    for i in range(len(scripts)):
        total, row = bias[scripts[i]], weight[scripts[i]]
        for k in range(len(row)):
            total += row[k] * vector[k]
        out[i] = total
