"""Compiling the kernels that only training uses."""

from hbparse.network.model.presets import PRESETS
from hbparse.pipeline.warm_up import warm_up_model
from hbparse.training.curriculum import GoldAlone
from hbparse.training.examples import Examples
from hbparse.training.local_sgd import LocalSgd


def compile_training() -> None:
    model, tree = warm_up_model()
    curriculum = GoldAlone(Examples(model, [tree]), parts=1, batch_words=1)
    LocalSgd(model, curriculum, PRESETS["fast"], seed=0).run_part(0, "", show_progress=False)
