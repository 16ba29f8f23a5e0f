"""Right and wrong parses for the cutoff model, gathered as the authors' program does.

A wrong parse is a negative example. The search then resumes from its first wrong transition with
the gold one, until a correct parse gives the positive example or the tries run out.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hbparse.arrays import Bools, Int64s
from hbparse.decoders.scheduling.by_transitions import run_searches
from hbparse.decoders.scheduling.encoded import EncodedBatch
from hbparse.decoders.scheduling.forest import SearchTree
from hbparse.decoders.search.scorer import Descend, Request
from hbparse.decoders.transitions.oracle import oracle
from hbparse.errors import HbparseError
from hbparse.evaluation.trials import gold_batches, mark_leaf
from hbparse.io.conll.treebank import GoldTree
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions

_TRIES = 3
_UNKNOWN_LABEL = 1_000_000  # gives an action that no state offers


@dataclass
class CutoffExample:
    """One sentence's parses, as a tree of the parser's states."""

    states: NDArray[np.float16]  # (states, the cutoff's inputs)
    parents: Int64s  # (states,): -1 for the first state
    ends: Int64s  # (parses,): each one's last state
    correct: Bools  # (parses,)
    on_track: Bools  # (states,): has every transition so far been right?


def cutoff_examples(pipeline: ModelStages, trees: Sequence[GoldTree]) -> list[CutoffExample]:
    options, examples = (
        ParseOptions(decoder="backtrack", b=_TRIES, cutoff=True),
        list[CutoffExample](),
    )
    for gold, batch in gold_batches(pipeline, trees, options):
        examples += filter(None, run_searches(batch, options, partial(_corrections, batch, gold)))
    if not examples:
        raise HbparseError("no sentence could be parsed, so there is nothing to learn from")
    return examples


def _corrections(
    batch: EncodedBatch, trees: Sequence[GoldTree], tree: SearchTree
) -> Generator[Request, Any, CutoffExample]:
    gold, inventory, table = trees[tree.sentence], batch.model.inventory, tree.forest
    wanted = oracle(gold.heads, [inventory.label_ids.get(n, _UNKNOWN_LABEL) for n in gold.labels])
    branch, paths, correct = tree.origin, [], []
    on_track: list[int] = []
    for _ in range(_TRIES):
        leaf = yield Descend(branch)
        path = tree.path(leaf.node)
        paths.append(path[:-1])  # a leaf is not scored, so it has no state vector
        correct.append(mark_leaf(gold, tree.arcs(leaf.node), batch).all())
        if correct[-1]:
            on_track += path.tolist()
            break
        taken = table.states["action"][path[1:]].tolist()
        step = next(step for step, action in enumerate(wanted) if action != taken[step])
        on_track += path[: step + 1].tolist()
        offered = tree.best_branches([path[step]], inventory.action_count)
        mended = [branch for branch in offered if branch.action == wanted[step]]
        if not mended:  # the model lacks this label, or SWAP
            break
        branch = mended[0]
    rows = list(dict.fromkeys(np.concatenate(paths).tolist()))
    index = {row: number for number, row in enumerate(rows)}
    return CutoffExample(
        states=batch.reading.cutoff_inputs(np.array(rows), table.nodes["score"]).astype(np.float16),
        parents=np.array([index.get(row, -1) for row in table.states["parent"][rows].tolist()]),
        ends=np.array([index[path[-1]] for path in paths]),
        correct=np.array(correct),
        on_track=np.isin(rows, on_track),
    )
