"""A training run: epochs, dev scores, the best model, checkpoints and resuming."""

import logging
import os
import time
from dataclasses import replace
from pathlib import Path

from hbparse.decoding.decoder import Decoder
from hbparse.decoding.options import Options
from hbparse.errors import HbparseError
from hbparse.evaluation.trials import run_trial
from hbparse.files import StrPath
from hbparse.model.file import as_stored, check_model_path, load_model, save_model
from hbparse.model.model import Model
from hbparse.training.initial import without_cutoff
from hbparse.training.loop import Trainer
from hbparse.training.minibatch import Examples
from hbparse.training.options import TrainingOptions
from hbparse.training.plan import Plan, make_plan
from hbparse.training.presets import PRESETS
from hbparse.training.tuning import tuned

log = logging.getLogger(__name__)


def train_model(
    train: StrPath, dev: StrPath | None, output: StrPath | None, options: TrainingOptions
) -> Model:
    checkpoint = None if output is None else Path(f"{os.fspath(output)}.checkpoint")
    if output is not None:
        check_model_path(output, inputs=[train, dev, options.embeddings])
    plan = make_plan(train, dev, options)
    model, best = plan.model, None
    if options.resume:
        if output is None or checkpoint is None:
            raise HbparseError("resuming needs the output path of the earlier run")
        model, best = _resumed(plan, Path(output), checkpoint, options)
    record = model.provenance
    log.info(
        "training the %s preset on %d sentences (%d words) for %d epochs, %s SWAP",
        *(record[key] for key in ("preset", "sentences", "words", "epochs")),
        "with" if model.inventory.swap else "without",
    )
    preset = replace(plan.preset, learning_rate=record["learning_rate"])
    trainer = Trainer(model, Examples(model, plan.train), preset, record["seed"])
    for epoch in range(record.get("epochs_done", 0) + 1, record["epochs"] + 1):
        start = time.perf_counter()
        loss = trainer.run_epoch(epoch, record["epochs"], options.progress)
        speed = record["words"] / (time.perf_counter() - start)
        record = record | {"epochs_done": epoch}
        candidate = replace(model, weights=as_stored(trainer.average_weights))
        trial = run_trial(Decoder(candidate), plan.dev, Options(decoder="greedy"))
        improved = best is None or trial.las > best.provenance["dev_las"]
        if improved:
            scores = {"best_epoch": epoch, "dev_uas": trial.uas, "dev_las": trial.las}
            best = replace(candidate, provenance=record | scores)
        if output is not None and checkpoint is not None and best is not None:
            if improved:
                save_model(best, output)
            latest = replace(model, weights=trainer.weights, provenance=record)
            save_model(latest, checkpoint, full_precision=True)
        tagging = f"UPOS {100 * trial.right_tag.mean():.2f}  " if trial.right_tag.size else ""
        log.info(
            "epoch %d/%d  loss %.3f  dev %sUAS %.2f  LAS %.2f  (%d words/s)%s",
            *(epoch, record["epochs"], loss, tagging, trial.uas, trial.las, speed),
            "  best" if improved else "",
        )
    assert best is not None
    best = tuned(best, plan.dev)
    best.provenance = best.provenance | {key: record[key] for key in ("epochs", "epochs_done")}
    if output is not None and checkpoint is not None:
        save_model(best, output)
        checkpoint.unlink(missing_ok=True)
        log.info("kept epoch %d in %s", best.provenance["best_epoch"], output)
    return best


def _resumed(
    plan: Plan, output: Path, checkpoint: Path, options: TrainingOptions
) -> tuple[Model, Model | None]:
    """(the model to carry on from, the best so far). A finished run carries on from its result."""
    if not (output.exists() or checkpoint.exists()):
        log.warning("nothing to resume at %s; starting from the beginning", output)
        return plan.model, None
    latest = without_cutoff(load_model(checkpoint if checkpoint.exists() else output))
    best = without_cutoff(load_model(output if output.exists() else checkpoint))
    for saved in (best, latest):
        if saved.provenance.get("fingerprint") != plan.model.provenance["fingerprint"]:
            raise HbparseError(
                f"cannot resume: {output} was trained on other data; fine-tune it with --from"
            )
    if options.preset not in (None, latest.provenance["preset"]):
        raise HbparseError(f"cannot resume: {output} has the {latest.provenance['preset']} preset")
    best.provenance = {
        "dev_las": -1.0,
        "best_epoch": best.provenance["epochs_done"],
    } | best.provenance
    asked = {"epochs": options.epochs, "learning_rate": options.learning_rate}
    latest.provenance = latest.provenance | {key: value for key, value in asked.items() if value}
    plan.preset = PRESETS[latest.provenance["preset"]]
    log.info("resuming after epoch %d", latest.provenance["epochs_done"])
    return latest, best
