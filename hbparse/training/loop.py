"""One epoch of training."""

from tqdm import tqdm

from hbparse.arrays import Floats
from hbparse.backends.dynet.network import Network
from hbparse.backends.dynet.runtime import dy
from hbparse.model.model import Model
from hbparse.model.presets import Preset
from hbparse.training.losses import Objective
from hbparse.training.minibatch import Examples
from hbparse.training.optimiser import Optimiser, seeded

_MAX_SNAPSHOTS = 4  # an epoch; copying the weights out of DyNet costs about one large update
_UPDATES_A_SNAPSHOT = 25


class Trainer:
    def __init__(self, model: Model, examples: Examples, preset: Preset, seed: int) -> None:
        self._examples, self._preset, self._seed = examples, preset, seed
        self._network = Network(model)
        self._network.dropout = preset.dropout
        self._objective = Objective(self._network, model.inventory)
        self._optimiser = Optimiser(self._network, preset.learning_rate)
        self.weights = model.weights

    @property
    def average_weights(self) -> dict[str, Floats]:
        return self._optimiser.average

    def run_epoch(self, epoch: int, epochs: int, show_progress: bool) -> float:
        """Run the `epoch`th (from 1) of `epochs` passes, and return its loss a word."""
        random = seeded(self._seed, epoch)
        examples, total = self._examples, self._examples.word_count
        batch_words = self._preset.batch_words_for(total)
        snapshots = max(1, min(_MAX_SNAPSHOTS, total // batch_words // _UPDATES_A_SNAPSHOT))
        seen, total_loss = 0, 0.0
        hide_bar = None if show_progress else True  # None: shown on a terminal only
        with tqdm(
            total=total, desc=f"epoch {epoch}", unit="w", leave=False, disable=hide_bar
        ) as bar:
            for batch in examples.shuffled(batch_words, random):
                dy.renew_cg()
                noisy = examples.with_words_hidden(batch, self._preset.word_dropout, random)
                loss = dy.esum(list(self._objective.losses(noisy).values())) / batch_words
                total_loss += self._optimiser.update(loss, (epoch - 1 + seen / total) / epochs)
                before, seen = seen, seen + len(batch.words)
                if seen * snapshots // total > before * snapshots // total:
                    self.weights = self._optimiser.snapshot()
                bar.update(len(batch.words))
        return total_loss * batch_words / total
