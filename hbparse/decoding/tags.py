"""UPOS, XPOS and FEATS, chosen together from the combinations seen in training, so they agree.

A combination scores the sum of its three classes' logits and of its single features' logits. All
of those are linear in one vector, so they fold into one layer.
"""

from itertools import repeat

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.conll.layout import BLANK
from hbparse.decoding.lemmas import Values
from hbparse.kernels.linear import Linear
from hbparse.model.columns import word_traits
from hbparse.model.model import Model
from hbparse.model.vocabulary import numbered

_SCORES_AT_ONCE = 1 << 19
_DISAGREEMENT = np.float32(1e3)  # the price of each given value that a combination contradicts
_NOT_GIVEN = -1


class TagChooser:
    def __init__(self, model: Model) -> None:
        targets, self._columns = model.targets, model.targets.columns("tags")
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
        if targets.traits and {"xpos", "feats"} & {*names}:
            of_traits, trait_ids = _layer(model, "traits"), numbered(targets.traits)
            for row, combination in zip(layer, targets.combinations, strict=True):
                tags = dict(zip(names, combination, strict=True))
                traits = word_traits(tags.get("xpos", BLANK), tags.get("feats", BLANK))
                ids = [trait_ids[trait] for trait in traits if trait in trait_ids]
                row += model.tuning.trait_weight * of_traits[ids].sum(axis=0)
        self._scorer = Linear(layer[:, :-1], layer[:, -1])

    def fill(self, values: Values, vectors: Floats, rows: Ints) -> None:
        columns = [values[column.place] for column in self._columns]
        if not any(None in column for column in columns):
            return
        given = [  # a value that the model does not know constrains nothing
            (np.fromiter(map(ids.get, column, repeat(_NOT_GIVEN)), np.int64), classes)  # type: ignore[arg-type]
            for column, ids, classes in zip(columns, self._class_ids, self._classes, strict=True)
            if any(column)
        ]
        best, step = np.empty(len(rows), np.int64), 1 + _SCORES_AT_ONCE // self._scorer.size
        for part in (slice(start, start + step) for start in range(0, len(rows), step)):
            scores = self._scorer(vectors, rows[part])[:, : self._scorer.size]
            for wanted, classes in given:
                is_given = wanted[part, None] != _NOT_GIVEN
                scores -= _DISAGREEMENT * (is_given & (wanted[part, None] != classes))
            best[part] = scores.argmax(axis=1)
        for column, chosen in zip(columns, self._values[:, best].tolist(), strict=True):
            column[:] = (
                [old or new for old, new in zip(column, chosen, strict=True)]
                if any(column)
                else chosen
            )


def _layer(model: Model, name: str) -> Floats:
    """An output layer's weights, with its bias as one more column."""
    parts = [model.weights[f"{name}.weight"], model.weights[f"{name}.bias"]]
    return np.column_stack(parts).astype(np.float32)
