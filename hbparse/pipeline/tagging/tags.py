"""UPOS, XPOS and FEATS, chosen together from the combinations seen in training, so they agree.

A combination scores the sum of its three classes' logits and of its single features' logits. All
of those are linear in one vector, so they fold into one layer.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from hbparse.arrays import Float32s, Int64s
from hbparse.io.conll.batch import Columns
from hbparse.io.conll.layout import BLANK, DEPREL, FEATS, FORM
from hbparse.io.conll.string_column import StringColumn, renumbered
from hbparse.network.kernels.activations import log_softmax
from hbparse.network.kernels.linear import Linear
from hbparse.network.kernels.quantised import LAYERS
from hbparse.network.model.columns import Wanted, word_traits
from hbparse.network.model.grammar import TAGS, acting_tag, tag_suits
from hbparse.network.model.model import Model
from hbparse.network.model.vocabulary import numbered
from hbparse.pipeline.tagging.listed_tags import ListedTags
from hbparse.pipeline.tagging.morphology import Morphology

_SCORES_AT_ONCE = 1 << 19
_DISAGREEMENT = np.float32(1e3)  # the price of each given value that a combination contradicts
_UNSUITABLE = np.float32(300)  # and of a tag that the grammar forbids
_NOT_GIVEN = -1
_REMEMBERED_LABELS = 200


class TagChooser:
    def __init__(self, model: Model, morphology: Morphology | None) -> None:
        targets, self._columns = model.targets, model.targets.columns("tags")
        self._weights = model.weights
        names = [column.name for column in self._columns]
        self._class_ids = [numbered(targets.classes[name]) for name in names]
        self._values = np.array(targets.combinations, object).T  # (columns, combinations)
        self._classes = [
            np.array([ids[value] for value in values])
            for ids, values in zip(self._class_ids, self._values, strict=True)
        ]
        layer = sum(
            _layer(model, name)[ids] for name, ids in zip(names, self._classes, strict=True)
        )
        assert isinstance(layer, np.ndarray)
        described = [dict(zip(names, values, strict=True)) for values in targets.combinations]
        pairs = [(tags.get("upos", BLANK), tags.get("feats", BLANK)) for tags in described]
        self._acting, self._listed = [acting_tag(*pair) for pair in pairs], None
        if morphology and (model.tuning.lexicon_weight or model.tuning.lexicon_upos_weight):
            self._listed = ListedTags(morphology, pairs, model.tuning)
        if targets.scores_traits:
            of_traits, trait_ids = _layer(model, "traits"), numbered(targets.traits)
            for row, tags in zip(layer, described, strict=True):
                traits = word_traits(tags.get("xpos", BLANK), tags.get("feats", BLANK))
                ids = [trait_ids[trait] for trait in traits if trait in trait_ids]
                row += model.tuning.trait_weight * of_traits[ids].sum(axis=0)
        self._scorer = LAYERS[model.precision](layer[:, :-1], layer[:, -1])
        self._penalties = lru_cache(_REMEMBERED_LABELS)(self._find_penalties)

    def fill(self, values: Columns, wanted: Wanted, vectors: Float32s, rows: Int64s) -> None:
        """If `values` has labels, the tags suit them wherever the given values allow."""
        if wanted.keys().isdisjoint(column.index for column in self._columns):
            return
        best = np.empty(len(rows), np.int64)
        for part, scores in self._suiting_scores(values, wanted, vectors, rows):
            scores.argmax(axis=1, out=best[part])
        words, features = self._heed_lexicon(best, values, wanted, vectors, rows)
        used, codes = renumbered(best, self._scorer.size)
        for column, table in zip(self._columns, self._values[:, used].tolist(), strict=True):
            if (index := column.index) in wanted:
                chosen = StringColumn(codes, table)
                chosen = chosen.with_values(words, features) if index == FEATS else chosen
                values[index] = values[index].where(wanted[index], chosen)

    def _heed_lexicon(
        self, best: Int64s, values: Columns, wanted: Wanted, vectors: Float32s, rows: Int64s
    ) -> tuple[list[int], list[str]]:
        """Change `best` where it objects. Also give the words for which it has features that no
        combination has, and those."""
        if not self._listed or not len(words := self._listed.objections(values[FORM], best)):
            return [], []
        values = {index: column.take(words) for index, column in values.items()}
        wanted = {index: is_wanted[words] for index, is_wanted in wanted.items()}
        for part, scores in self._suiting_scores(values, wanted, vectors, rows[words]):
            best[words[part]] = self._listed.chosen(values[FORM].take(part), scores)
        return words.tolist(), self._listed.completed(values[FORM], best[words])

    def _suiting_scores(
        self, values: Columns, wanted: Wanted, vectors: Float32s, rows: Int64s
    ) -> Iterator[tuple[slice, Float32s]]:
        for part, scores in self._scores(values, wanted, vectors, rows):
            if labels := values.get(DEPREL):
                scores -= np.array(list(map(self._penalties, labels.take(part).tolist())))
            yield part, scores

    def _find_penalties(self, label: str) -> Float32s:
        return np.where([tag_suits(tag, label) for tag in self._acting], 0, _UNSUITABLE)

    def tag_costs(
        self, values: Columns, wanted: Wanted, vectors: Float32s, rows: Int64s
    ) -> Float32s:
        """(words, `grammar.TAGS`): how far the best combination that acts as each lies behind."""
        costs = np.empty((len(rows), len(TAGS)), np.float32)
        for part, scores in self._scores(values, wanted, vectors, rows):
            by_combination = np.ascontiguousarray(scores.T)
            bests = [by_combination[group].max(axis=0, initial=-np.inf) for group in self._members]
            costs[part] = (by_combination.max(axis=0) - bests).T
        return costs

    @cached_property
    def _members(self) -> list[Int64s]:
        """For each of `grammar.TAGS`, the combinations that act as it."""
        return [np.flatnonzero(np.equal(self._acting, tag)) for tag in TAGS]

    def upos_scores(self, vectors: Float32s, rows: Int64s) -> Float32s:
        """Log-probabilities, from that column's own layer."""
        return log_softmax(self._upos(vectors, rows)[:, : self._upos.size])

    @cached_property
    def _upos(self) -> Linear:
        return Linear(self._weights["upos.weight"], self._weights["upos.bias"])

    def _scores(
        self, values: Columns, wanted: Wanted, vectors: Float32s, rows: Int64s
    ) -> Iterator[tuple[slice, Float32s]]:
        given = []  # a value that the model does not know constrains nothing
        for column, ids, classes in zip(self._columns, self._class_ids, self._classes, strict=True):
            if not (is_wanted := wanted.get(column.index, np.False_)).all():
                own = values[column.index]
                known = np.array([ids.get(value, _NOT_GIVEN) for value in own.table])
                given.append((np.where(is_wanted, _NOT_GIVEN, known[own.codes]), classes))
        step = 1 + _SCORES_AT_ONCE // self._scorer.size
        for part in (slice(start, start + step) for start in range(0, len(rows), step)):
            scores = self._scorer(vectors, rows[part])[:, : self._scorer.size]
            for found, classes in given:
                words = np.flatnonzero(found[part] != _NOT_GIVEN)
                scores[words] -= _DISAGREEMENT * (found[part][words, None] != classes)
            yield part, scores


def _layer(model: Model, name: str) -> Float32s:
    """An output layer's weights, with its bias as one more column."""
    parts = [model.weights[f"{name}.weight"], model.weights[f"{name}.bias"]]
    return np.column_stack(parts).astype(np.float32)
