"""Derive static word and word-piece vectors from a transformer's input embeddings.

Usage: python scripts/derive_vectors.py OUTPUT.vec [--source NAME]
"""

import click
import numpy as np
from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerBase

from hbparse.io.writing import write_whole
from hbparse.network.model.word_pieces import CONTINUATION, stands_alone


@click.command()
@click.argument("output")
@click.option("--source", default="google-bert/bert-base-uncased", help="A hub name, or a folder.")
@click.option("--size", default=256, show_default=True, help="Principal components to keep.")
@click.option("--all-scripts", is_flag=True, help="Keep pieces that English never has.")
def main(output: str, source: str, size: int, all_scripts: bool) -> None:
    tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    network = AutoModel.from_pretrained(source, trust_remote_code=False)
    rows = {
        key: row
        for key, row in _word_piece_keys(tokenizer).items()
        if all_scripts or key.isascii() or key.removeprefix(CONTINUATION) in "‘’“”–—…£€°•©®™"
    }
    # The alphabet goes first, so that `train --max-vectors` keeps all of it.
    rows = {
        key: rows[key]
        for key in sorted(rows, key=lambda key: len(key.removeprefix(CONTINUATION)) > 1)
    }
    table = network.get_input_embeddings().weight.detach().double().numpy()[list(rows.values())]
    table -= table.mean(axis=0)
    _, axes = np.linalg.eigh(table.T @ table)
    table = table @ axes[:, ::-1][:, :size]
    table /= np.linalg.norm(table, axis=1, keepdims=True)  # the encoders, too, normalise each one
    with write_whole(output) as stream:
        stream.write("{} {}\n".format(*table.shape).encode())
        for key, vector in zip(rows, table, strict=True):
            stream.write(f"{key} {' '.join(f'{value:.5f}' for value in vector)}\n".encode())


def _word_piece_keys(tokenizer: PreTrainedTokenizerBase) -> dict[str, int]:
    """Each piece as WordPiece writes it, whatever its own marks: `##` if it goes on with a word."""
    anchor = tokenizer.encode("a", add_special_tokens=False)
    before, keys = tokenizer.decode(anchor), {}
    for row in sorted(set(tokenizer.get_vocab().values()) - set(tokenizer.all_special_ids)):
        text = tokenizer.decode([*anchor, row], clean_up_tokenization_spaces=False)[len(before) :]
        piece = text.strip()
        is_reserved = len(piece) > 2 and piece[0] + piece[-1] == "[]"
        if piece.isprintable() and len(piece.split()) == 1 and not is_reserved:
            is_inner = not text.startswith(" ") and (
                piece[0].isalnum() or not stands_alone(piece[0])
            )
            keys.setdefault(CONTINUATION * is_inner + piece, row)
    return {key: row for key, row in keys.items() if "\ufffd" not in key}


if __name__ == "__main__":
    main()
