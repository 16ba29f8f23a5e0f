"""The splitter's network: summed features, a BiLSTM, and a logit for each question."""

import numpy as np

from hbparse.arrays import Float32s, Int64s
from hbparse.network.backends.fast.bilstm import BiLstm, groups
from hbparse.network.kernels.linear import Linear
from hbparse.network.kernels.sums import summed_rows
from hbparse.network.kernels.tables import as_padded
from hbparse.network.model.splitter_model import QUESTIONS, Splitter
from hbparse.network.model.tokens import Tokens

_ROW = np.dtype((np.void, 4 * QUESTIONS))  # NumPy scatters these far faster than rows of floats


class SplitterNetwork:
    def __init__(self, splitter: Splitter) -> None:
        weights = splitter.weights
        self._table = as_padded(weights["features.table"])
        self._bilstm = BiLstm(weights, splitter.settings.layers, Linear)
        self._answers = Linear(weights["answers.weight"], weights["answers.bias"])

    def write_logits(self, windows: Tokens, logits: Float32s, rows: Int64s) -> None:
        """`windows` are laid out as sentences, with characters for words. Each token's logits go to
        its one of `rows` in `logits` (any, questions)."""
        features, whole_rows = windows.inputs["features"], logits.view(_ROW)[:, 0]
        self._bilstm.read_guard(summed_rows(self._table, features[windows.types[0], None]))
        for group in groups(windows):
            ids = features.take(windows.types.take(group.tokens), axis=0)
            answers = self._answers(self._bilstm.of_group(summed_rows(self._table, ids), group))
            whole_rows[rows.take(group.tokens)] = answers.view(_ROW)[:, 0]
