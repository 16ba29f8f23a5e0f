"""The tables of many sentences' search trees. `states`, `nodes` and `scores` share row numbers."""

from typing import Annotated

import numpy as np

from hbparse.arrays import Int32s, Records
from hbparse.decoders.search.scorer import Branch, Tip
from hbparse.decoders.transitions.states import States
from hbparse.network.kernels.bound import BoundKernel
from hbparse.network.kernels.structs import ArrayOf, Doubles, Matrix, Rows, Struct

NODE = np.dtype(
    [
        ("score", np.float64),
        ("older", np.int32),  # the node made before it for the same sentence
        ("predictions", np.int32),  # in the row of a sentence's ROOT token
        # For merging:
        ("signature", np.int64),
        # States with the same first unread token form a list, which starts in that token's row.
        ("unread", np.int32),
        ("earlier", np.int32),
    ]
)
# Its last node so far. It goes on for as long as the next one would score over the bound.
DESCENT = np.dtype([("node", np.int64), ("bound", np.float64)])
BRANCH, TIP = (np.dtype([*record.__annotations__.items()]) for record in (Branch, Tip))


class Tables(Struct):
    states: States
    nodes: Annotated[Records, ArrayOf(NODE)]
    # (rows, actions padded): every action's score in a state; -inf for those that may not be taken
    scores: Matrix
    free: Rows  # a stack of the unused rows
    free_count: int

    kinds: Annotated[Int32s, ArrayOf(np.int32)]  # `Inventory.moves`, padded
    multi_root: int
    last_action: int  # the only one that attaches ROOT, if the moves before it need no network

    # For scoring states in compiled code:
    network: BoundKernel  # a reading's `action_kernel`
    logits: Matrix
    adjustment_count: int
    first_adjustment: BoundKernel
    second_adjustment: BoundKernel

    # One step's. Each array has room for every descent.
    descents: Annotated[Records, ArrayOf(DESCENT)]
    descent_count: int
    unscored: Rows  # their nodes that are not leaves; first those that need the network
    unscored_count: int
    network_count: int
    tips: Annotated[Records, ArrayOf(TIP)]  # of the descents that have ended
    tip_roots: Rows  # and their sentences' ROOT tokens

    # What a kernel has found for one sentence:
    branches: Annotated[Records, ArrayOf(BRANCH)]
    path_scores: Doubles

    # For `scheduling.merging`:
    merged_limit: int  # derivations that may share a signature; 0 if they do not merge
    spread: float  # how far a derivation may fall behind the best one of its length
    leaders: Doubles  # two a token: the best V at each depth
