"""The decoders' settings, and which of them go together."""

from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Self

from hbparse import limits
from hbparse.declared_options import Declared, Names, option
from hbparse.decoders.scheduling.registry import (
    DECODERS,
    GraphDecoder,
    TransitionDecoder,
    readers_of,
)
from hbparse.errors import HbparseError
from hbparse.network.model.stored_search import StoredSearch

MERGE = "+merge"  # after a decoder's name, in reports
_DEFAULT_B = 8
_TRIES_A_TREE = 4  # for n-best lists: some tries are abandoned, and some repeat a tree
_DYNAMIC_PRUNE, _MERGING_PRUNE = 0.1, 0.02
_UNNAMED = "bounded"  # for a model that has no search of its own


@dataclass(frozen=True)
class DecodingOptions(Declared):
    """docs/decoders.md explains each."""

    decoder: str | None = option(
        None,
        "How to search for a tree.  [default: the model's own search]",
        choices=tuple(DECODERS),
    )
    b: int | None = option(
        None,
        "Beam width, or number of tries; more is slower and a little more accurate.  "
        f"[default: {_DEFAULT_B}]",
        *("-b", "--beam-size"),
        low=1,
        high=limits.SEARCH_WIDTH,
    )
    n_best: int | None = option(
        None, "Up to K distinct trees, best first.", metavar="K", low=1, high=limits.SEARCH_WIDTH
    )
    scores: bool = option(False, "Add each tree's score and each arc's probability.")
    keep_heads: bool = option(False, "Keep given HEAD and DEPREL values.")
    cutoff: bool = option(False, "backtrack: stop when the cutoff model accepts.")
    heuristic: str = option(
        "authors",
        "backtrack: the H of the authors' program, or of the paper's prose.",
        choices=("authors", "prose"),
    )
    prune: float | None = option(
        None,
        "dynamic-beam, --merge: drop what is less than this many times as probable as the best.  "
        f"[default: {_DYNAMIC_PRUNE}, or {_MERGING_PRUNE} with --merge]",
        high=1,
    )
    margin: float = option(
        1.0, "selectional: retry only decisions closer than this, in log-probability."
    )
    guidance: float | None = option(
        None,
        "Weight of the arc scorer in a transition search; 0 turns guidance off.  "
        "[default: chosen on dev]",
        high=100,
    )
    min_marginal: float = option(
        1e-4, "Graph decoders from eisner2 on: prune less probable arcs; 0 keeps all.", high=1
    )
    grandparent_weight: float | None = option(
        None, "hill-climb, ilp, anneal: 0 turns that score off.  [default: chosen on dev]", high=100
    )
    arity_weight: float | None = option(None, "Likewise, for numbers of dependents.", high=100)
    grammar: bool | None = option(
        None,
        "Obey the syntax rules of the UD validator's level 3.  "
        "[default: in a ready model's own search]",
        "--grammar/--no-grammar",
    )
    at_most_one: Names = option(
        (), "Labels that a head may have once only, as in nsubj,obj.", metavar="LABELS"
    )
    time_limit: float = option(5.0, "ilp: seconds a sentence.")
    sweeps: int = option(60, "anneal: passes over a sentence.", low=1, high=limits.SWEEPS)
    cooling: float = option(
        0.97, "anneal: multiplies the temperature after each sweep. 1 draws a sample.", high=1
    )
    seed: int = option(1, "anneal: the same seed gives the same trees.")
    max_work: int = option(
        2_000_000, "gap1: steps a sentence, after which eisner's tree is taken.", high=10**9
    )

    merge: bool | None = option(
        None,
        "beam, dynamic-beam, backtrack: of derivations that meet, follow only the best.  "
        "[default: off, if a decoder is named]",
        "--merge/--no-merge",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for declared in fields(self):
            if getattr(self, name := declared.name) == declared.default:
                continue
            is_merging = name == "prune" and self.merge
            is_merging = is_merging or (name == "merge" and self.decoder is None)
            if (readers := readers_of(name)) and self.name not in readers and not is_merging:
                raise HbparseError(
                    f"{self.flag(name)} does not apply to the {self.decoder or 'default'} decoder; "
                    f"use it with --decoder {' or '.join(readers)}"
                )
        if len(set(self.at_most_one)) > limits.LIMITED_LABELS and self.decoder != "ilp":
            raise HbparseError(f"--at-most-one takes {limits.LIMITED_LABELS} labels, except in ilp")
        if self.cutoff and self.tree_count > 1:
            raise HbparseError("--cutoff stops at one tree; leave it out to use --n-best")

    @lru_cache(maxsize=8)  # noqa: B019 (checking the new options is slow, beside a short sentence)
    def with_search(self, stored: StoredSearch | None) -> Self:
        """With a model's own search, if no decoder is named. Lists are best made by `bounded`."""
        if self.decoder is not None:
            return self
        if self.merge is False or (not self.merge and (stored is None or self.tree_count > 1)):
            return replace(self, decoder=_UNNAMED, merge=None)
        if stored is None:
            return replace(self, decoder="backtrack")
        prune = stored.prune if self.prune is None else self.prune
        return replace(self, decoder=stored.decoder, b=self.b or stored.b, prune=prune, merge=True)

    @property
    def name(self) -> str:
        """Until a model is known, its own search is taken to be like `bounded`."""
        return self.decoder or _UNNAMED

    @property
    def title(self) -> str:
        return self.name + MERGE * bool(self.merge)

    @property
    def method(self) -> TransitionDecoder | GraphDecoder:
        return DECODERS[self.name]

    @property
    def least_share(self) -> float:
        """`prune`, or its default. A list needs its improbable trees."""
        if self.prune is not None:
            return self.prune
        if self.decoder == "dynamic-beam":
            return _DYNAMIC_PRUNE
        return _MERGING_PRUNE if self.merge and self.tree_count == 1 else 0.0

    @property
    def proves(self) -> bool:
        return isinstance(self.method, TransitionDecoder) and self.method.proves

    @property
    def tree_count(self) -> int:
        return self.n_best or 1

    @property
    def width(self) -> int:
        return self.b or min(limits.SEARCH_WIDTH, max(_DEFAULT_B, _TRIES_A_TREE * self.tree_count))
