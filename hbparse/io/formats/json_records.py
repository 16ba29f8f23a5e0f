"""JSON Lines input: a document a line, as an object."""

import json
import math
from collections.abc import Iterator
from typing import Any

from hbparse import limits
from hbparse.errors import HbparseError, error_at
from hbparse.io.formats.input_file import InputFile, Part
from hbparse.io.formats.records import Fields, Records, record_blocks, record_parts, undecodable
from hbparse.io.lines import LineBlock

_TOO_DEEP = f"the record is nested more deeply than the limit of {limits.JSON_DEPTH}"


def read(file: InputFile, blocks: Iterator[str]) -> Iterator[Part]:
    return record_parts(file, json_objects, ((b, len(b.text)) for b in record_blocks(file, blocks)))


def json_objects(file: InputFile, block: LineBlock) -> Records:
    for number, line in block.numbered_lines():
        if line.strip():
            yield number, undecodable(line, file, number) or _object(line, file.source, number)


def _finite(number: str) -> float | None:
    """Python writes NaN and Infinity, but JSON has neither. They are null, as in pandas."""
    return value if math.isfinite(value := float(number)) else None


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)


def _object(line: str, source: str, number: int) -> Fields | HbparseError:
    try:
        record = _DECODER.decode(line)
    except RecursionError:
        return error_at(source, number, _TOO_DEEP)
    except json.JSONDecodeError as error:
        cause = f"{error.msg} at column {error.pos + 1}"
        return error_at(source, number, f"expected a JSON object a line ({cause})")
    except ValueError as error:  # an integer of thousands of digits
        return error_at(source, number, f"expected a JSON object a line ({error})")
    if not isinstance(record, dict):
        return error_at(source, number, f"expected a JSON object a line, not {line.strip():.40}")
    may_be_deep = line.count("[") + line.count("{") > limits.JSON_DEPTH
    if may_be_deep and _depth(record) > limits.JSON_DEPTH:
        return error_at(source, number, _TOO_DEEP)
    return record


def _depth(record: Fields) -> int:
    depth, level = 0, list[Any]([record])
    while level:
        values = (v for outer in level for v in (outer.values() if type(outer) is dict else outer))
        depth, level = depth + 1, [value for value in values if type(value) in (dict, list)]
    return depth
