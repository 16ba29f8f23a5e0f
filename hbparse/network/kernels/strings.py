"""Finding the distinct words of a text, and writing lines from columns."""

from collections.abc import Sequence

import numpy as np

from hbparse.arrays import Bytes, Int64s, UInt32s
from hbparse.io.conll.string_column import Part, StringColumn
from hbparse.network.kernels.jit import inner_loop

_HASH_FACTOR = 0x5851F42D4C957F2D
_ZERO = ord("0")


def distinct_spans(points: UInt32s, starts: Int64s, ends: Int64s) -> tuple[Int64s, Int64s]:
    """The first span with each content, and for each span the number of its content."""
    firsts, numbers = np.empty((2, len(starts)), np.int64)
    slots = np.zeros(2 << len(starts).bit_length(), np.int64)
    return firsts[: _intern(points, starts, ends, slots, firsts, numbers)], numbers


def written(parts: Sequence[Part], rows: int) -> tuple[bytes, Int64s]:
    """In UTF-8, the parts of the first row, then those of the second, and so on. And the offset of
    each row there, and of the end."""
    pieces = np.empty((len(parts) + 1, rows), np.int64)
    strings, prefix, unused = [""], "", iter(pieces)
    for part in parts:
        if isinstance(part, str):
            prefix += part
            continue
        if isinstance(part, StringColumn):
            np.add(part.codes, len(strings), out=next(unused))
            strings += map(prefix.__add__, part.table) if prefix else part.table
        else:
            if prefix:
                next(unused).fill(len(strings))
                strings.append(prefix)
            np.minimum(~part, 0, out=next(unused))
        prefix = ""
    next(unused).fill(len(strings))
    pieces = pieces[: len(pieces) - len([*unused])]
    encoded = list(map(str.encode, [*strings, prefix]))
    edges = np.fromiter(map(len, [b"", *encoded]), np.int64).cumsum()
    source, offsets = np.frombuffer(b"".join(encoded), np.uint8), np.zeros(rows + 1, np.int64)
    arguments = pieces, source, edges, offsets
    _write(*arguments, np.empty(0, np.uint8))
    _write(*arguments, output := np.empty(offsets[-1], np.uint8))
    return output.tobytes(), offsets


@inner_loop
def _intern(
    points: UInt32s, starts: Int64s, ends: Int64s, slots: Int64s, firsts: Int64s, numbers: Int64s
) -> int:
    """Fill `firsts` and `numbers`, and give the count of the former. All are (spans,) but `slots`,
    an empty hash table whose size is a larger power of two. It holds numbers, plus 1."""
    count, mask = 0, len(slots) - 1
    for span in range(len(starts)):
        start, size, hashed = starts[span], ends[span] - starts[span], 0
        for at in range(size):
            hashed = (hashed + points[start + at]) * _HASH_FACTOR
        slot = (hashed >> 32) & mask
        while slots[slot]:
            other, at = firsts[slots[slot] - 1], 0
            if ends[other] - starts[other] == size:
                while at < size and points[starts[other] + at] == points[start + at]:
                    at += 1
                if at == size:
                    break
            slot = (slot + 1) & mask
        if not slots[slot]:
            firsts[count] = span
            count += 1
            slots[slot] = count
        numbers[span] = slots[slot] - 1
    return count


@inner_loop
def _write(pieces: Int64s, source: Bytes, edges: Int64s, offsets: Int64s, output: Bytes) -> None:
    """Fill `offsets` (rows + 1,), and `output` unless it is empty. In `pieces` (parts, rows), p
    stands for `source[edges[p] : edges[p + 1]]`, or if it is negative for the digits of ~p."""
    end = 0
    for row in range(pieces.shape[1]):
        for part in range(pieces.shape[0]):
            piece, start = pieces[part, row], end
            if piece >= 0:
                end += edges[piece + 1] - edges[piece]
                if len(output):
                    for at in range(end - start):
                        output[start + at] = source[edges[piece] + at]
                continue
            number = rest = ~piece
            while rest or end == start:
                rest, end = rest // 10, end + 1
            if len(output):
                for at in range(end - start):
                    output[end - 1 - at] = _ZERO + number % 10
                    number //= 10
        offsets[row + 1] = end
