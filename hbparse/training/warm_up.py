"""Compiling the kernels that only training uses."""

from hbparse.model.presets import PRESETS
from hbparse.pipeline.warm_up import warm_up_model
from hbparse.training.loop import Trainer
from hbparse.training.minibatch import Examples


def compile_training() -> None:
    model, tree = warm_up_model()
    Trainer(model, Examples(model, [tree]), PRESETS["fast"], seed=0).run_epoch(1, 1, False)
