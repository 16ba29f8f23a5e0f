"""Each processor's instructions for multiplying bytes. All give the same, exact sums.

A 32-bit lane holds four inputs, of 0 to 127, or their four signed weights. Without a dot-product
instruction, `STEPS` such lanes are summed in 16-bit halves before they are widened. Weights are
scaled so that this cannot overflow.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import NamedTuple

from llvmlite import ir

from hbparse.network.kernels.generated import LANES, WORDS, Value
from hbparse.network.kernels.linear import Tile
from hbparse.network.kernels.processor import DOT_PRODUCT

STEPS = 4
LARGEST_INPUT = 127
LARGEST_HALF = 2**15 - 1
_HALVES = ir.VectorType(ir.IntType(16), 2 * LANES)

Pairs = Sequence[tuple[Value, Value]]  # of inputs and weights


class Path(NamedTuple):
    tile: Tile
    steps: int  # pairs that `add` takes at once
    add: Callable[[Value, Pairs], Value]  # their dot products, to a total


def _by_register(name: str, bits: int, returns: int, takes: int, *values: Value) -> Value:
    """An x86 instruction on each `bits` of the values. `returns` and `takes` are lane sizes."""

    def kind(size: int, total: int = bits) -> ir.VectorType:
        return ir.VectorType(ir.IntType(size), total // size)

    results = []
    for low in range(0, LANES, bits // 32):
        parts = [
            v.converted("bitcast", WORDS).picked([*range(low, low + bits // 32)]) for v in values
        ]
        arguments = [part.converted("bitcast", kind(takes)) for part in parts]
        result = values[0].code.call(f"x86.{name}", kind(returns), *arguments)
        results.append(result.converted("bitcast", kind(32)))
    joined = results[0].picked([*range(LANES)], results[-1])
    return joined.converted("bitcast", kind(returns, 32 * LANES))


def _vnni(bits: int, total: Value, pairs: Pairs) -> Value:
    [(inputs, weights)] = pairs
    return _by_register(f"avx512.vpdpbusd.{bits}", bits, 32, 32, total, inputs, weights)


def _avx(bits: int, total: Value, pairs: Pairs) -> Value:
    multiply, widen = {
        256: ("avx2.pmadd.ub.sw", "avx2.pmadd.wd"),
        512: ("avx512.pmaddubs.w.512", "avx512.pmaddw.d.512"),
    }[bits]
    halves = reduce(Value.__add__, [_by_register(multiply, bits, 16, 8, *pair) for pair in pairs])
    return total + _by_register(widen, bits, 32, 16, halves, total.code.constant(_HALVES, 1))


def _sdot(total: Value, pairs: Pairs) -> Value:
    """Both its operands are signed, which inputs of 7 bits may be taken for."""
    [(inputs, weights)] = pairs
    sums = []
    for low in range(0, LANES, 4):
        start, *words = (
            v.converted("bitcast", WORDS).picked([*range(low, low + 4)])
            for v in (total, inputs, weights)
        )
        factors = (word.converted("bitcast", ir.VectorType(ir.IntType(8), 16)) for word in words)
        sums.append(
            total.code.call("aarch64.neon.sdot.v4i32.v16i8", start.ir.type, start, *factors)
        )
    first, second = (sums[n].picked([*range(8)], sums[n + 1]) for n in (0, 2))
    return first.picked([*range(LANES)], second)


def _portable(total: Value, pairs: Pairs) -> Value:
    def split(lanes: Value, kind: ir.VectorType) -> list[Value]:
        lanes, bits = lanes.converted("bitcast", kind), kind.element.width // 2
        return [lanes.apply("shl", bits).apply("ashr", bits), lanes.apply("ashr", bits)]

    products = [
        value * weight
        for inputs, weights in pairs
        for value, weight in zip(split(inputs, _HALVES), split(weights, _HALVES), strict=True)
    ]
    return reduce(Value.__add__, split(reduce(Value.__add__, products), WORDS), total)


_PATHS = {
    "avx512vnni": Path(Tile(6, 4), 1, partial(_vnni, 512)),
    "avxvnni": Path(Tile(6, 1), 1, partial(_vnni, 256)),
    "avx512bw": Path(Tile(6, 2), STEPS, partial(_avx, 512)),
    "avx2": Path(Tile(1, 2), STEPS, partial(_avx, 256)),
    DOT_PRODUCT: Path(Tile(5, 1), 1, _sdot),
}
_PORTABLE = Path(Tile(2, 1), STEPS, _portable)


def best_path(features: frozenset[str]) -> Path:
    return next((path for feature, path in _PATHS.items() if feature in features), _PORTABLE)
