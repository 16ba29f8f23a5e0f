"""Training on one process or several. Each learns from its own batches, and every few updates all
go on from their combined changes (local SGD with momentum), so the result depends on no timing."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from hbparse.arrays import Weights
from hbparse.network.model.model import Model
from hbparse.network.model.presets import Preset
from hbparse.pipeline.workers import Worker
from hbparse.training.curriculum import Curriculum, Share
from hbparse.training.gradient_steps import GradientSteps, Round
from hbparse.training.optimiser import RunningAverage

_MAX_SNAPSHOTS = 4  # a part; copying the weights out of DyNet costs about one large update
_UPDATES_A_SNAPSHOT = 25
_UPDATES_A_ROUND = 20  # that each job makes between two merges
_MOMENTUM = 0.5  # with more, four jobs' changes overshoot


class Report(NamedTuple):
    loss: float  # a word
    words: int


class LocalSgd:
    def __init__(
        self, model: Model, curriculum: Curriculum, preset: Preset, seed: int, jobs: int = 1
    ) -> None:
        # The mean of N jobs' changes is less noisy than one job's, so it bears a higher rate. Two
        # jobs need double to keep up with one job's loss; beyond that, it follows the noise.
        gain = min(jobs, (2 * jobs) ** 0.5)
        preset = replace(preset, learning_rate=preset.learning_rate * gain)
        self._steps, self._jobs = GradientSteps(model, curriculum, preset, seed, jobs), jobs
        self._workers: list[Worker] = []
        for _ in range(jobs - 1):
            self._workers.append(Worker(self._steps, self._workers))
        self._average, self._merged = RunningAverage(), MomentumMerge()
        self.weights = model.weights
        updates = curriculum.part_words // curriculum.batch_words
        self._snapshots = max(1, min(_MAX_SNAPSHOTS, updates // _UPDATES_A_SNAPSHOT))
        apart = updates / jobs / self._snapshots
        self._rounds_a_snapshot = max(1, round(apart / _UPDATES_A_ROUND)) if jobs > 1 else 1

    @property
    def average_weights(self) -> dict[str, Weights]:
        return self._average.weights

    def run_part(self, part: int, name: str, show_progress: bool) -> Report:
        rounds, loss, words = self._snapshots * self._rounds_a_snapshot, 0.0, 0
        hide_bar = None if show_progress else True  # None: shown on a terminal only
        for done in tqdm(range(1, rounds + 1), name, leave=False, disable=hide_bar):
            shared = self.weights if self._workers else None
            mine, *others = (
                Round(Share(part, job, self._jobs), done / rounds, shared)
                for job in range(self._jobs)
            )
            for worker, asked in zip(self._workers, others, strict=True):
                worker.send(asked)
            results = [self._steps(mine), *(worker.receive() for worker in self._workers)]
            self.weights = self._merged(self.weights, [result.weights for result in results])
            loss += sum(result.loss for result in results)
            words += sum(result.words for result in results)
            if done % self._rounds_a_snapshot == 0:
                self._average.add(self.weights)
        return Report(loss / max(1, words), words)

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()


class MomentumMerge:
    """The mean of N jobs' changes goes 1/N as far as one job would on all their batches. Nesterov
    momentum makes that up where changes keep their direction; a longer stride would swing."""

    def __init__(self) -> None:
        self._velocity: dict[str, Weights] = {}

    def __call__(
        self, start: dict[str, Weights], ends: list[dict[str, Weights]]
    ) -> dict[str, Weights]:
        if len(ends) == 1:
            return ends[0]
        merged = {}
        for name, old in start.items():
            mean = np.mean([end[name] for end in ends], axis=0)
            self._velocity[name] = _MOMENTUM * self._velocity.get(name, 0) + (mean - old)
            merged[name] = mean + _MOMENTUM * self._velocity[name]
        return merged
