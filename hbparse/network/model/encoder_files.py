"""A pretrained encoder's files. Only this module asks the Hugging Face hub for anything."""

import json
import logging
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from hbparse.errors import HbparseError, missing_extra
from hbparse.network.model.transformer import Checkpoint

log = logging.getLogger(__name__)
_CONFIG = "config.json"
_SETTINGS = (_CONFIG, "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")
_MERGES = ("merges.txt", "bpe.codes")
_VOCABULARIES = ("tokenizer.json", "vocab*", "*.model")
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")  # the first that there is will do
_SHARD_INDEX = ".index.json"  # after one of those names, where the weights are in several files


def pinned(name: str) -> Checkpoint:
    """A folder with its present weights, or a hub name with the commit that the cache has, or
    else its newest."""
    if os.path.isdir(name):
        return Checkpoint(os.path.abspath(name), _checksum(name))
    hub = _hub()
    with _explaining_failure(name):
        config = hub.try_to_load_from_cache(name, _CONFIG)
        config = config if isinstance(config, str) else hub.hf_hub_download(name, _CONFIG)
    return Checkpoint(name, Path(config).parent.name)


def is_downloaded(checkpoint: Checkpoint) -> bool:
    """Whether it can be opened with no network."""
    folder = folder_of(checkpoint)
    if folder is None:
        return False
    names = [path.name for path in folder.iterdir() if path.is_file()]
    return bool(_matching(names, *_VOCABULARIES)) and _has_weights(folder)


def download(checkpoint: Checkpoint) -> None:
    """Fetch its settings, its tokeniser and one copy of its weights, unless they are here."""
    name, revision = checkpoint.name, checkpoint.revision
    if os.path.isabs(name) or is_downloaded(checkpoint):
        return
    hub = _hub()
    with _explaining_failure(name):
        listed = hub.list_repo_tree(name, revision=revision)
        sizes = {entry.path: entry.size for entry in listed if hasattr(entry, "size")}
        files = _needed(list(sizes))
        megabytes = sum(sizes[file] for file in files) / 1e6
        what = f"the transformer {name} ({megabytes:,.0f} MB)"
        log.warning("downloading %s into %s", what, hub.constants.HF_HUB_CACHE)
        for file in files:
            hub.hf_hub_download(name, file, revision=revision)


def folder_of(checkpoint: Checkpoint) -> Path | None:
    """Where its files are, if its configuration is there."""
    if os.path.isabs(checkpoint.name):
        return Path(checkpoint.name) if os.path.isdir(checkpoint.name) else None
    if not find_spec("huggingface_hub"):
        return None
    config = _hub().try_to_load_from_cache(checkpoint.name, _CONFIG, revision=checkpoint.revision)
    return Path(config).parent if isinstance(config, str) else None


def ready_folder(checkpoint: Checkpoint) -> Path:
    """The folder that holds exactly this encoder, downloaded if need be."""
    download(checkpoint)
    name, folder = checkpoint.name, folder_of(checkpoint)
    if folder is None:
        raise HbparseError(f"this model reads with the transformer in {name}: no such folder")
    if os.path.isabs(name) and _checksum(name) != checkpoint.revision:
        raise HbparseError(f"the transformer in {name} has changed since this model was trained")
    return folder


def _needed(names: list[str]) -> list[str]:
    """The weights come last, so that a download that was cut short never looks whole."""
    for whole in _WEIGHTS:
        shards = _matching(names, whole + _SHARD_INDEX, whole.replace(".", "-*-of-*."))
        if weights := _matching(names, whole) or shards:
            return _matching(names, *_SETTINGS, *_MERGES, *_VOCABULARIES) + weights
    raise ValueError("it has no weights for PyTorch")


def _has_weights(folder: Path) -> bool:
    for whole in _WEIGHTS:
        index, files = folder / (whole + _SHARD_INDEX), {whole}
        if index.is_file() and not (folder / whole).is_file():
            files = set(json.loads(index.read_bytes())["weight_map"].values())
        if all((folder / file).is_file() for file in files):
            return True
    return False


def _matching(names: list[str], *patterns: str) -> list[str]:
    return [name for name in names if any(fnmatchcase(name, pattern) for pattern in patterns)]


def _checksum(folder: str) -> str:
    checksum = 0
    for path in sorted([*Path(folder).glob("*.safetensors"), *Path(folder).glob("pytorch*.bin")]):
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                checksum = zlib.crc32(block, checksum)
    return f"crc32:{checksum:08x}"


def _hub() -> Any:
    if not find_spec("huggingface_hub"):
        raise missing_extra("a transformer", "huggingface_hub", "transformer")
    import huggingface_hub
    import huggingface_hub.constants

    return huggingface_hub


@contextmanager
def _explaining_failure(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub's client and its HTTP library each have theirs
        cause = " ".join(str(error).split())[:300]
        advice = "it must be a folder, or a public model on the Hugging Face hub while online"
        raise HbparseError(f"cannot fetch the transformer {name!r} ({cause}); {advice}") from None
