"""What decoding finds for one sentence."""

from dataclasses import dataclass, field

from hbparse.arrays import Float64s


@dataclass(slots=True)
class Tree:
    heads: list[int]  # as in a CoNLL file
    labels: list[str]
    score: float | None  # graph decoders work it out only for --scores
    evidence: Float64s | None = None  # (words, features) that `confidence` turns into probabilities
    probabilities: list[float] | None = None
    objective: float | None = None  # for --scores: what a graph decoder maximised
    columns: dict[int, list[str]] = field(default_factory=dict)  # new values, by place in a row


@dataclass(slots=True)
class Parse:
    trees: list[Tree]  # best first; none if there is a problem, or there are no words
    predictions: int = 0
    proven: bool = False
    timed_out: bool = False
    fell_back: bool = False  # to a cheaper method, since the exact one had too much to do
    is_calibrated: bool = True  # whether its probabilities were fitted to accuracy on dev
    language: str | None = None  # where it was chosen among several
    problem: str | None = None
