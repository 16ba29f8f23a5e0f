"""Derive static word and word-piece vectors from a BERT model's input embeddings.

Usage: python scripts/derive_vectors.py OUTPUT.vec
"""

import click
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open

from hbparse.files import write_whole


@click.command()
@click.argument("output")
@click.option("--source", default="google-bert/bert-base-uncased", show_default=True)
@click.option("--size", default=256, show_default=True, help="Principal components to keep.")
def main(output: str, source: str, size: int) -> None:
    with open(hf_hub_download(source, "vocab.txt"), encoding="utf-8") as file:
        keys = file.read().removesuffix("\n").split("\n")
    with safe_open(hf_hub_download(source, "model.safetensors"), "numpy") as file:
        table = file.get_tensor("bert.embeddings.word_embeddings.weight")
    kept = [row for row, key in enumerate(keys) if _occurs_in_english(key)]
    table = table[kept].astype(np.float64)
    table -= table.mean(axis=0)
    _, axes = np.linalg.eigh(table.T @ table)
    table = table @ axes[:, ::-1][:, :size]
    table /= np.linalg.norm(table, axis=1, keepdims=True)  # BERT, too, normalises each one
    with write_whole(output) as stream:
        stream.write(f"{len(kept)} {size}\n".encode())
        for row, vector in zip(kept, table, strict=True):
            stream.write(f"{keys[row]} {' '.join(f'{value:.5f}' for value in vector)}\n".encode())


def _occurs_in_english(key: str) -> bool:
    is_special = key.startswith("[") and len(key) > 1
    return not is_special and (key.isascii() or key in "‘’“”–—…£€°•©®™")


if __name__ == "__main__":
    main()
