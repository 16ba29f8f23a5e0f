"""Maxima and sums along a row of scores, for compiled code. Numba leaves such loops scalar, or
sums in an order that depends on the processor.

Each `table` is (rows, columns), of float32.
"""

import math
from collections.abc import Iterator

from llvmlite import ir

from hbparse.network.kernels.generated import (
    FLOATS,
    LANES,
    WORDS,
    Array,
    Code,
    Value,
    Variable,
    generated,
    generated_float,
    generated_int,
)

NONE = -1
_NEGLIGIBLE = -17.0  # a logit this far below the best one adds nothing to a float32 sum
_HALVINGS, _TERMS = 5, 7  # exp(x) is a short series at x / 32, squared five times


@generated_float
def largest(code: Code, table: Array, row: Value, size: Value) -> Value:
    """`table[row, :size].max()`."""
    best = Variable(code.constant(FLOATS, -math.inf))
    for _, lanes in table.vectors(row, size, -math.inf):
        best.value = best.value.at_least(lanes)
    return best.value.across_lanes(Value.at_least).first()


@generated_float
def dot(code: Code, left: Array, right: Array, left_row: Value, right_row: Value) -> Value:
    """Of one row of each. `right` may be the wider."""
    total, size = Variable(code.constant(FLOATS, 0)), left.shape[1]
    whole = size - size.apply("srem", LANES)
    with code.loop(0, whole, LANES) as column:
        factors = left.lanes(left_row, column), right.lanes(right_row, column)
        total.value = Value.times_plus(*factors, total.value)
    with code.builder.if_then(whole.compared("<", size).ir):
        ends = (
            left.lanes_within(left_row, whole, size, 0),
            right.lanes_within(right_row, whole, size, 0),
        )
        total.value = Value.times_plus(*ends, total.value)
    return total.value.across_lanes(Value.__add__).first()


@generated_int
def next_largest(code: Code, table: Array, row: Value, after: Value) -> Value:
    """The column ranked just below `after`, or the best one if that is NONE; NONE if only -inf is
    left. Ties go to the lower number. The table is padded."""
    return _next_largest(code, table, row, after, table.padded_vectors(row))


@generated_int
def next_largest_among(code: Code, table: Array, row: Value, after: Value, size: Value) -> Value:
    """Likewise, of `table[row, :size]`."""
    return _next_largest(code, table, row, after, table.vectors(row, size, -math.inf))


def _next_largest(
    code: Code, table: Array, row: Value, after: Value, vectors: Iterator[tuple[Value, Value]]
) -> Value:
    ceiling = table.at(row, after.at_least(0)).unless(after.compared("<", 0), math.inf).spread()
    best, where = Variable(code.constant(FLOATS, -math.inf)), Variable(code.constant(WORDS, NONE))
    for column, lanes in vectors:
        is_later = code.lane_numbers(column - after).compared(">", 0)
        below, level = (lanes.compared(relation, ceiling) for relation in ("<", "=="))
        is_open = below.apply("or_", level.apply("and_", is_later))
        lanes = code.constant(FLOATS, -math.inf).unless(is_open, lanes)
        where.value = where.value.unless(lanes.compared(">", best.value), code.lane_numbers(column))
        best.value = best.value.at_least(lanes)
    is_beaten = best.value.compared("<", best.value.across_lanes(Value.at_least))
    found = where.value.unless(is_beaten, 2**31 - 1).across_lanes(Value.at_most).first()
    return found.converted("sext", after.type)


@generated
def write_log_softmax(
    code: Code, table: Array, row: Value, logits: Array, source: Value, kinds: Array, wanted: Value
) -> None:
    """Of `logits[source]`, over the columns whose `kinds` (int32) share a bit with `wanted`. The
    others get -inf. `table` and `kinds` are padded."""
    best, total = (Variable(code.constant(FLOATS, start)) for start in (-math.inf, 0))
    bits = wanted.converted("trunc", WORDS.element).spread()
    for column, lanes in logits.vectors(source, logits.shape[1], 0):
        lanes = lanes.unless(kinds.lanes(column).apply("and_", bits).compared("==", 0), -math.inf)
        table.put(lanes, row, column)
        best.value = best.value.at_least(lanes)
    highest = best.value.across_lanes(Value.at_least)
    with code.loop(0, table.shape[1], LANES) as column:
        gap = table.lanes(row, column) - highest
        power, part = code.constant(FLOATS, 0), gap.at_least(_NEGLIGIBLE) * 0.5**_HALVINGS
        for term in range(_TERMS, -1, -1):
            power = power.times_plus(part, 1 / math.factorial(term))
        for _ in range(_HALVINGS):
            power *= power
        total.value += power.unless(gap.compared("<=", _NEGLIGIBLE), 0)
    excess = code.call("log.f32", ir.FloatType(), total.value.across_lanes(Value.__add__).first())
    with code.loop(0, table.shape[1], LANES) as column:
        table.put(table.lanes(row, column) - highest - excess.spread(), row, column)
