"""A safetensors file with our JSON metadata and a checksum. docs/formats.md describes it."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
import numpy as np
import safetensors
import safetensors.numpy

from hbparse import limits
from hbparse.errors import HbparseError, unreadable
from hbparse.io.files import StrPath
from hbparse.network.model.migrations import FORMAT_VERSION, Metadata, Tensors

_METADATA_KEY = "hbparse"
_CHECKSUM = "checksum"  # a tensor: safetensors orders several metadata keys at random
_FIRST_WITH_CHECKSUM = 2
_MALFORMED = ValueError, TypeError, AttributeError, IndexError, RecursionError, msgspec.MsgspecError
_LARGE_HEADER = f"over safetensors' limit of {limits.MODEL_HEADER_BYTES:,} bytes for a header"


def packed(metadata: Metadata, tensors: Tensors) -> bytes:
    text = msgspec.json.encode({"format_version": FORMAT_VERSION, **metadata})
    # safetensors quotes the text again, and lists each tensor beside it.
    size = len(text) + text.count(b'"') + text.count(b"\\") + 200 * len(tensors)
    if size > limits.MODEL_HEADER_BYTES:
        raise HbparseError(
            f"the model's vocabularies are {_LARGE_HEADER}; use a lower --max-vectors"
        )
    tensors = {name: np.ascontiguousarray(value) for name, value in tensors.items()}
    tensors[_CHECKSUM] = np.array([_checksum(text, tensors)], np.uint32)
    return safetensors.numpy.save(tensors, {_METADATA_KEY: text.decode()})


@contextmanager
def unpacked(path: StrPath) -> Iterator[tuple[Metadata, Tensors]]:
    """Whatever goes wrong in making sense of the contents is reported as damage."""
    if not os.path.isfile(path):
        cause = "it is not a file" if os.path.exists(path) else "no such file"
        raise unreadable(f"the model {path}", cause)
    try:
        yield _contents(path)
    except HbparseError:
        raise
    except OSError as error:
        raise unreadable(f"the model {path}", error.strerror or error) from None
    except safetensors.SafetensorError as error:
        raise HbparseError(f"{path} is cut short, or is not an hbparse model ({error})") from None
    except KeyError as error:
        raise HbparseError(f"{path} is damaged: {error} is missing") from None
    except _MALFORMED as error:
        raise HbparseError(f"{path} is damaged: {error}") from None


def looks_like_model(path: StrPath) -> bool:
    """A safetensors file starts with its header's length, and that header's opening brace."""
    with open(path, "rb") as raw:
        start = raw.read(9)
    return len(start) < 9 or start[7:] == b"\0{"


def _contents(path: StrPath) -> tuple[Metadata, Tensors]:
    with open(path, "rb") as raw:
        start = raw.read(9)  # the header's length, and its opening brace
    if int.from_bytes(start[:8], "little") > limits.MODEL_HEADER_BYTES and start[8:] == b"{":
        raise unreadable(f"the model {path}", f"its header is {_LARGE_HEADER}")
    with safetensors.safe_open(path, "numpy") as file:
        text = (file.metadata() or {}).get(_METADATA_KEY)
        if text is None:
            raise HbparseError(f"{path} is a safetensors file, but not an hbparse model")
        metadata = msgspec.json.decode(text)
        if (version := metadata["format_version"]) > FORMAT_VERSION:
            raise HbparseError(
                f"{path} has format version {version}, newer than this hbparse reads "
                f"({FORMAT_VERSION}); upgrade hbparse"
            )
        tensors = {name: file.get_tensor(name) for name in file.offset_keys()}
    has_checksum = version >= _FIRST_WITH_CHECKSUM or _CHECKSUM in tensors
    if has_checksum and tensors.pop(_CHECKSUM).tolist() != [_checksum(text.encode(), tensors)]:
        raise ValueError("its contents do not match its checksum; copy or fetch it again")
    return metadata, tensors


def _checksum(text: bytes, tensors: Tensors) -> int:
    checksum = zlib.crc32(text)
    for name, tensor in sorted(tensors.items()):
        checksum = zlib.crc32(tensor.data, zlib.crc32(f"{name} {tensor.dtype}".encode(), checksum))
    return checksum
