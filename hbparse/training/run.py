"""A training run: epochs, their dev scores, and the best of them tuned."""

import logging
import time
from dataclasses import replace

from hbparse.decoding.options import Options
from hbparse.errors import HbparseError
from hbparse.evaluation.trials import Trial, run_trial
from hbparse.files import StrPath
from hbparse.model.file import as_stored, check_model_path
from hbparse.model.model import Model
from hbparse.pipeline.pipeline import Decoder
from hbparse.training.checkpoints import RunFiles
from hbparse.training.loop import Trainer
from hbparse.training.minibatch import Examples
from hbparse.training.options import TrainingOptions
from hbparse.training.plan import make_plan
from hbparse.training.presets import PRESETS
from hbparse.training.tuning import tuned

log = logging.getLogger(__name__)


def train_model(
    train: StrPath, dev: StrPath | None, output: StrPath | None, options: TrainingOptions
) -> Model:
    files = None if output is None else RunFiles(output)
    if output is not None:
        check_model_path(output, inputs=[train, dev, options.embeddings])
    elif options.resume:
        raise HbparseError("resuming needs the output path of the earlier run")
    fresh, trees, held_out = make_plan(train, dev, options)
    model, best = files.resume(fresh, options) if files and options.resume else (fresh, None)
    record = model.provenance
    log.info(
        "training the %s preset on %d sentences (%d words) for %d epochs, %s SWAP",
        *(record[key] for key in ("preset", "sentences", "words", "epochs")),
        "with" if model.inventory.swap else "without",
    )
    preset = replace(PRESETS[record["preset"]], learning_rate=record["learning_rate"])
    trainer = Trainer(model, Examples(model, trees), preset, record["seed"])
    for epoch in range(record.get("epochs_done", 0) + 1, record["epochs"] + 1):
        start = time.perf_counter()
        loss = trainer.run_epoch(epoch, record["epochs"], options.progress)
        speed = record["words"] / (time.perf_counter() - start)
        record = record | {"epochs_done": epoch}
        candidate = replace(model, weights=as_stored(trainer.average_weights))
        trial = run_trial(Decoder(candidate), held_out, Options(decoder="greedy"))
        improved = best is None or trial.las > best.provenance["dev_las"]
        if improved:
            scores = {"best_epoch": epoch, "dev_uas": trial.uas, "dev_las": trial.las}
            best = replace(candidate, provenance=record | scores)
        if files:
            latest = replace(model, weights=trainer.weights, provenance=record)
            files.save_epoch(latest, best if improved else None)
        summary = f"loss {loss:.3f}  dev {_scores(trial)}  ({speed:.0f} words/s)"
        log.info("epoch %d/%d  %s%s", epoch, record["epochs"], summary, "  best" * improved)
    assert best is not None
    best = tuned(best, held_out, preset.guided)
    best.provenance = best.provenance | {key: record[key] for key in ("epochs", "epochs_done")}
    if files:
        files.finish(best)
    return best


def _scores(trial: Trial) -> str:
    tagging = f"UPOS {100 * trial.right_tag.mean():.2f}  " if trial.right_tag.size else ""
    return f"{tagging}UAS {trial.uas:.2f}  LAS {trial.las:.2f}"
