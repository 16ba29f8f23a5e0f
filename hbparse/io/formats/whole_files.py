"""The part that ends a file which is one document, or which could not be read to its end."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from hbparse.errors import HbparseError
from hbparse.io.conll.sentence import placeholder
from hbparse.io.formats.input_file import InputFile, Part, Reading

if TYPE_CHECKING:
    from hbparse.io.conll.batch import Batch


def last_part(file: InputFile, has_begun: bool, error: HbparseError | None = None) -> Part:
    """An error waits in it, so that it comes after all that was read before it."""
    return Part(file, partial(_ending, file, error), 0, 1, None, has_begun)


def _ending(file: InputFile, error: HbparseError | None, reading: Reading) -> Iterator["Batch"]:
    if error:
        raise error
    yield ending_of_file(file)


def ending_of_file(file: InputFile) -> "Batch":
    from hbparse.io.conll.batch import Batch  # for a worker alone

    return Batch.of([placeholder(file.document)])
