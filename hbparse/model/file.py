"""The model file: safetensors weights and JSON metadata. docs/formats.md describes it."""

import json
import os
import types
import typing
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import safetensors
import safetensors.numpy

from hbparse.arrays import Floats
from hbparse.conll.sentence import TAG_COLUMNS
from hbparse.errors import HbparseError
from hbparse.files import STANDARD_STREAM, StrPath, check_writable, is_gzip, write_whole
from hbparse.model.architecture import Architecture
from hbparse.model.lexicon import Lexicon
from hbparse.model.model import Model, Tuning
from hbparse.model.vectors import Vectors
from hbparse.transitions.actions import Inventory

FORMAT_VERSION = 1
_METADATA_KEY = "hbparse"
Record = TypeVar("Record")


def model_path(path: StrPath | None) -> StrPath:
    """`path`, or if there is none the bundled English model's."""
    return Path(__file__).parents[1] / "bundled" / "english.model" if path is None else path


def as_stored(weights: dict[str, Floats]) -> dict[str, Floats]:
    """The weights after the rounding that `save_model` applies."""
    return {name: value.astype(np.float16) for name, value in weights.items()}


def check_model_path(path: StrPath, inputs: Sequence[StrPath | None] = ()) -> None:
    """Fail before the work if a model could not, or should not, be saved at `path`."""
    if path == STANDARD_STREAM or is_gzip(path):
        raise HbparseError(f"cannot write a model to {path}: it must be a plain file")
    check_writable(path, inputs)


def save_model(model: Model, path: StrPath, full_precision: bool = False) -> None:
    check_model_path(path)
    lexicon, vectors = model.lexicon, model.lexicon.vectors
    tensors = dict(model.weights) if full_precision else as_stored(model.weights)
    if vectors:
        tensors |= {"vectors.codes": vectors.codes, "vectors.scales": vectors.scales}
    metadata = {
        "format_version": FORMAT_VERSION,
        "architecture": asdict(model.architecture),
        "inventory": asdict(model.inventory),
        "tuning": asdict(model.tuning),
        "lexicon": {
            name: getattr(lexicon, name)
            for name in ("words", "tags", "spellings", "traits", "tag_column")
        },
        "vector_keys": vectors.keys if vectors else None,
        "language": model.language,
        "provenance": model.provenance,
    }
    text = json.dumps(metadata, ensure_ascii=False, separators=(",", ":"))
    contiguous = {name: np.ascontiguousarray(value) for name, value in tensors.items()}
    with write_whole(path) as stream:
        stream.write(safetensors.numpy.save(contiguous, {_METADATA_KEY: text}))


def load_model(path: StrPath) -> Model:
    if not os.path.isfile(path):
        cause = "it is not a file" if os.path.exists(path) else "no such file"
        raise HbparseError(f"cannot read the model {path}: {cause}")
    try:
        with safetensors.safe_open(path, "numpy") as file:
            text = (file.metadata() or {}).get(_METADATA_KEY)
            if text is None:
                raise HbparseError(f"{path} is a safetensors file, but not an hbparse model")
            metadata = json.loads(text)
            if (version := metadata["format_version"]) > FORMAT_VERSION:
                raise HbparseError(
                    f"{path} has format version {version}, newer than this hbparse reads "
                    f"({FORMAT_VERSION}); upgrade hbparse"
                )
            return _assemble(metadata, {name: file.get_tensor(name) for name in file.offset_keys()})
    except HbparseError:
        raise
    except OSError as error:
        raise HbparseError(f"cannot read the model {path}: {error}") from None
    except safetensors.SafetensorError as error:
        raise HbparseError(f"{path} is cut short, or is not an hbparse model ({error})") from None
    except KeyError as error:
        raise HbparseError(f"{path} is damaged: {error} is missing") from None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise HbparseError(f"{path} is damaged: {error}") from None


def _assemble(metadata: dict[str, Any], tensors: dict[str, Floats]) -> Model:
    vectors = None
    if (keys := metadata["vector_keys"]) is not None:
        codes, scales = tensors.pop("vectors.codes"), tensors.pop("vectors.scales")
        sound = _conforms(keys, list[str]) and codes.ndim == 2 and np.isfinite(scales).all()
        if not sound or scales.shape != (len(keys),) or len(codes) != len(keys):
            raise ValueError("its word vectors do not match their keys")
        vectors = Vectors(keys, codes, scales)
    model = _record(
        Model,
        architecture=_record(Architecture, **metadata["architecture"]),
        lexicon=_record(Lexicon, **metadata["lexicon"], vectors=vectors),
        inventory=_record(Inventory, **metadata["inventory"]),
        weights=tensors,
        tuning=_record(Tuning, **metadata["tuning"]),
        language=metadata["language"],
        provenance=metadata["provenance"],
    )
    _check_settings(model)
    _check_weights(model)
    return model


def _record(kind: type[Record], **values: Any) -> Record:
    for name, hint in typing.get_type_hints(kind).items():
        if not _conforms(values[name], hint):
            raise ValueError(f"{name!r} has the wrong type")
    return kind(**values)


def _conforms(value: Any, hint: Any) -> bool:
    origin, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)
    if origin is types.UnionType:
        return any(_conforms(value, option) for option in arguments)
    if origin is list:
        return isinstance(value, list) and set(map(type, value)) <= set(arguments)
    if origin is dict and arguments[1] == list[float]:
        return isinstance(value, dict) and all(_conforms(v, list[float]) for v in value.values())
    return isinstance(value, origin)


def _check_settings(model: Model) -> None:
    """The compiled kernels trust these relations, and do not check their indices."""
    size, inventory, lexicon = model.architecture, model.inventory, model.lexicon
    required = [size.word_size, size.token_size, size.item_size, size.relation_size]
    required += [size.stack_size, size.stack_layers, size.action_size, size.history_size]
    required += [size.state_size, len(inventory.root_labels), len(inventory.word_labels)]
    encoder = [size.encoder_size, size.encoder_layers, size.arc_size, size.label_size]
    guidance = [model.tuning.arc_guidance, model.tuning.label_guidance]
    graph_weights = [model.tuning.length_penalty, model.tuning.sibling_weight]
    if not (
        all(required)
        and all(value >= 0 for value in asdict(size).values())
        and max(size.stack_layers, size.encoder_layers, size.cutoff_layers) <= 100
        and (all(encoder) or (not any(encoder + guidance) and size.token_size == size.item_size))
        and all(0 <= weight < 1e3 for weight in [*guidance, *graph_weights])
        and bool(size.cutoff_size) == bool(size.cutoff_layers)
        and bool(size.spelling_size) == bool(lexicon.spellings)
        and lexicon.tag_column in (TAG_COLUMNS if size.tag_size else [None])
        and {*inventory.root_labels, *inventory.word_labels} == set(inventory.labels)
    ):
        raise ValueError("its settings contradict each other")


def _check_weights(model: Model) -> None:
    shapes = model.shapes()
    for name, shape in shapes.items():
        tensor = model.weights[name]
        if tensor.shape != shape:
            raise ValueError(f"{name!r} has shape {tensor.shape}, not {shape}")
        if tensor.dtype not in (np.float16, np.float32) or not np.isfinite(tensor).all():
            raise ValueError(f"{name!r} does not hold finite floats")
    if unknown := sorted(model.weights.keys() - shapes.keys()):
        raise ValueError(f"{unknown[0]!r} is not a weight of this network")
