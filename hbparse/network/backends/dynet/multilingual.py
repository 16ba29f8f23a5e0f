"""A multilingual model in training, which acts as `model.multilingual.in_language` would cut it."""

from hbparse.network.backends.dynet.network import Network
from hbparse.network.backends.dynet.runtime import Expression, dy
from hbparse.network.model.model import Model
from hbparse.network.model.multilingual import class_rows
from hbparse.network.model.shapes import offsets_name


class MultilingualNetwork(Network):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._treebanks = model.treebanks
        self._rows = {code: class_rows(model, code) for code in model.parts}
        self.choose(next(iter(model.parts)), self._treebanks[0])

    def choose(self, language: str, treebank: str) -> None:
        self._language, self._treebank = language, self._treebanks.index(treebank)

    def weight_and_bias(self, name: str) -> tuple[Expression, Expression | None]:
        weight, bias = super().weight_and_bias(name)
        if (offsets := self.parameters.get(offsets_name(name))) is not None:
            return weight, bias + dy.lookup(offsets, self._treebank)
        if (rows := self._rows[self._language].get(name)) is not None:
            return dy.select_rows(weight, rows.tolist()), dy.select_rows(bias, rows.tolist())
        return weight, bias
