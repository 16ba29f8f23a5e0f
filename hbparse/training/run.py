"""A training run: the splitter, the epochs with their dev scores, and the best of them tuned."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace

from hbparse.conll.treebank import GoldTree
from hbparse.errors import HbparseError
from hbparse.evaluation.trials import run_trial
from hbparse.files import StrPath
from hbparse.model.file import as_stored, check_model_path
from hbparse.model.model import Model
from hbparse.model.presets import PRESETS
from hbparse.pipeline.options import Options
from hbparse.pipeline.pipeline import Pipeline
from hbparse.training.checkpoints import RunFiles
from hbparse.training.loop import Trainer
from hbparse.training.minibatch import Examples
from hbparse.training.options import TrainingOptions
from hbparse.training.plan import make_plan
from hbparse.training.splitter.plan import chosen_splitter
from hbparse.training.tuning import tuned

log = logging.getLogger(__name__)
_HAD_A_CUTOFF = "has a cutoff, which does not fit the new weights (run train-cutoff again)"


def train_model(
    train: StrPath, dev: StrPath | None, output: StrPath | None, options: TrainingOptions
) -> Model:
    files = None if output is None else RunFiles(output)
    if output is not None:
        check_model_path(output, inputs=[train, dev, options.embeddings])
    elif options.resume:
        raise HbparseError("resuming needs the output path of the earlier run")
    model, trees, held_out = make_plan(train, dev, options)
    best = None
    if files and options.resume:
        model, best = files.resume(model, options)
    elif files:
        files.protect_unfinished_run()
    model.splitter = chosen_splitter(model, trees, held_out, options)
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
        scores = _dev_scores(candidate, held_out)
        improved = best is None or scores["las"] > best.provenance["dev_las"]
        if improved:
            if files and best and best.architecture.cutoff_size:
                files.set_aside(_HAD_A_CUTOFF)
            reached = {"best_epoch": epoch, "dev_uas": scores["uas"], "dev_las": scores["las"]}
            best = replace(candidate, provenance=record | reached)
        if files:
            latest = replace(model, weights=trainer.weights, provenance=record)
            files.save_epoch(latest, best if improved else None)
        shown = "  ".join(f"{name.upper()} {score:.2f}" for name, score in scores.items())
        summary = f"loss {loss:.3f}  dev {shown}  ({speed:.0f} words/s)"
        log.info("epoch %d/%d  %s%s", epoch, record["epochs"], summary, "  best" * improved)
    assert best is not None
    if not best.architecture.cutoff_size:  # else it was tuned, and the cutoff fitted to that
        best = tuned(best, held_out, preset.guided)
    best.splitter = model.splitter
    best.provenance = best.provenance | {key: record[key] for key in ("epochs", "epochs_done")}
    if files:
        files.finish(best)
    return best


def _dev_scores(model: Model, dev: Sequence[GoldTree]) -> dict[str, float]:
    columns = tuple(model.targets.classes)
    trial = run_trial(Pipeline(model), dev, Options("greedy", overwrite=columns))
    scores = {name: trial.accuracy(trial.marks.columns[name]) for name in columns}
    return scores | {"uas": trial.uas, "las": trial.las}
