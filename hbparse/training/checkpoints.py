"""A run's two files: the best model so far, and a checkpoint with the latest weights."""

import logging
import os
import shutil
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from hbparse.errors import HbparseError
from hbparse.files import StrPath
from hbparse.model.file import load_model, save_model
from hbparse.model.initial import without_cutoff
from hbparse.model.lemma_lexicon import LemmaLexicon
from hbparse.model.migrations import FORMAT_VERSION
from hbparse.model.model import Model
from hbparse.training.lexicon_files import without_unlisted_verbs
from hbparse.training.resuming import difference
from hbparse.training.training_options import TrainingOptions

log = logging.getLogger(__name__)


class RunFiles:
    def __init__(self, output: StrPath) -> None:
        self._output, self._checkpoint = Path(output), Path(f"{os.fspath(output)}.checkpoint")

    def save_epoch(self, latest: Model, new_best: Model | None) -> None:
        if new_best:
            save_model(new_best, self._output)
        save_model(latest, self._checkpoint, bits=32)

    def finish(self, model: Model) -> None:
        save_model(model, self._output)
        self._checkpoint.unlink(missing_ok=True)
        log.info("kept epoch %d in %s", model.provenance.best_epoch, self._output)

    def set_aside(self, why: str) -> None:
        """Copy the files to a free name, under which `--resume` still finds them."""
        for number in count(1):
            spare = RunFiles(f"{self._output}.old{number}")
            if not any(map(os.path.lexists, spare._paths)):
                break
        for old, new in zip(self._paths, spare._paths, strict=True):
            if old.is_file():
                shutil.copy2(old, new)
        self._checkpoint.unlink(missing_ok=True)
        log.warning("%s %s; it is kept as %s", self._output, why, spare._output)

    def protect_unfinished_run(self) -> None:
        if self._checkpoint.exists():
            self.set_aside("was from an unfinished run, which --resume can still carry on")

    def resume(self, fresh: Model, options: TrainingOptions) -> tuple[Model, Model | None]:
        """(the model to carry on from, the best so far). A finished run has only its result."""
        saved = [load_model(path) for path in self._paths if path.exists()]
        if not saved:
            log.warning("nothing to resume at %s; starting from the beginning", self._output)
            return fresh, None
        for model in saved:
            if change := difference(model, fresh, options):
                advice = "to fine-tune it, use --from; to start again, leave out --resume"
                raise HbparseError(f"cannot resume: {self._output} {change}; {advice}")
            model.format_version = FORMAT_VERSION
            if options.lexicon and model.lemma_lexicon != fresh.lemma_lexicon:
                _add_lexicon(model, fresh)
        best, latest = saved[0], without_cutoff(saved[-1])
        record = latest.provenance
        beyond = f" and {record.parts_done} part(s)" if record.parts_done else ""
        log.info("resuming after epoch %d%s", record.epochs_done, beyond)
        if best.provenance.best_epoch is None:  # a lone checkpoint: any further epoch replaces it
            best.provenance = best.provenance.changed(best_epoch=record.epochs_done)
        latest.language = best.language = options.language or latest.language
        latest.tuning = replace(latest.tuning, calibration={})  # it will not fit new weights
        latest.provenance = record.changed(
            epochs=options.epochs or record.epochs,
            learning_rate=options.learning_rate or record.learning_rate,
            dropout=record.dropout if options.dropout is None else options.dropout,
            jobs=options.jobs or record.jobs,
        )
        return latest, best

    @property
    def _paths(self) -> tuple[Path, Path]:
        return self._output, self._checkpoint


def _add_lexicon(saved: Model, fresh: Model) -> None:
    saved.lemma_lexicon = LemmaLexicon.of(
        chain(saved.lemma_lexicon or (), fresh.lemma_lexicon or ())
    )
    names = dict.fromkeys(saved.provenance.lexicons + fresh.provenance.lexicons)
    saved.provenance = saved.provenance.changed(lexicons=tuple(names))
    rates = fresh.targets.unchanged_rates | saved.targets.unchanged_rates
    saved.targets = replace(saved.targets, unchanged_rates=rates)
    saved.targets = without_unlisted_verbs(saved.targets, saved.lemma_lexicon)
