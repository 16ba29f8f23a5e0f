"""A run's two files: the best model so far, and a checkpoint with the latest weights."""

import logging
import os
from dataclasses import replace
from pathlib import Path

from hbparse.errors import HbparseError
from hbparse.files import StrPath
from hbparse.model.file import load_model, save_model
from hbparse.model.initial import without_cutoff
from hbparse.model.model import Model
from hbparse.training.options import TrainingOptions

log = logging.getLogger(__name__)


class RunFiles:
    def __init__(self, output: StrPath) -> None:
        self._output, self._checkpoint = Path(output), Path(f"{os.fspath(output)}.checkpoint")

    def save_epoch(self, latest: Model, new_best: Model | None) -> None:
        if new_best:
            save_model(new_best, self._output)
        save_model(latest, self._checkpoint, full_precision=True)

    def finish(self, model: Model) -> None:
        save_model(model, self._output)
        self._checkpoint.unlink(missing_ok=True)
        log.info("kept epoch %d in %s", model.provenance["best_epoch"], self._output)

    def resume(self, fresh: Model, options: TrainingOptions) -> tuple[Model, Model | None]:
        """(the model to carry on from, the best so far). A finished run has only its result."""
        paths = [path for path in (self._output, self._checkpoint) if path.exists()]
        if not paths:
            log.warning("nothing to resume at %s; starting from the beginning", self._output)
            return fresh, None
        saved = [without_cutoff(load_model(path)) for path in paths]
        if any(m.provenance.get("fingerprint") != fresh.provenance["fingerprint"] for m in saved):
            raise HbparseError(
                f"cannot resume: {self._output} was trained on other data or with other flags; "
                "to fine-tune it, use --from"
            )
        best, latest = saved[0], saved[-1]
        record = latest.provenance
        if options.preset not in (None, record["preset"]):
            raise HbparseError(f"cannot resume: {self._output} has the {record['preset']} preset")
        log.info("resuming after epoch %d", record["epochs_done"])
        # A checkpoint on its own has no dev score, so any further epoch replaces it.
        best.provenance = {"dev_las": -1.0, "best_epoch": record["epochs_done"]} | best.provenance
        asked = {"epochs": options.epochs, "learning_rate": options.learning_rate}
        return replace(latest, provenance=record | {k: v for k, v in asked.items() if v}), best
