"""Find the words of a script without spaces, so that a splitter can learn from raw text.

Usage: python scripts/label_words.py RAW.txt OUTPUT.conllu FOLDER...

A small network learns from the folders' treebanks whether a word ends between two characters, given
their vectors from a frozen transformer. That is too slow to ship, but knows far more words than a
treebank has. The first folder's dev file scores it. The raw text has a paragraph a line.
"""

import click
import numpy as np
import regex
import torch
from tqdm import tqdm

from hbparse.io.conll.reader import read_conll
from hbparse.io.conll.sentence import bare_word
from hbparse.io.writing import write_whole
from hbparse.network.backends.transformer import find_checkpoint, open_encoder
from hbparse.network.kernels.precisions import INT8
from hbparse.pipeline.batching import chunks
from hbparse.training.splitter.spacing import as_typed
from hbparse.training.training_options import DEFAULT_SEED
from hbparse.training.treebank_folders import open_folder

ENCODER = "google-bert/bert-base-multilingual-cased"  # it has a piece for each Han character
UNIT = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}]+|\d+|\X(?<!\s)")
SENTENCE = regex.compile(
    r"\S.*?(?:[。！？]+[\p{Pe}\p{Pf}]*"
    r"(?![\p{P}--\p{Ps}--\p{Pi}]|(?<=[\p{Pe}\p{Pf}])\p{Hiragana})|$)",
    regex.V1,
)
HIDDEN, DROPOUT, EPOCHS, BATCH, LEARNING_RATE = 256, 0.3, 8, 256, 2e-3


class WordEnds(torch.nn.Module):
    def __init__(self, size):
        super().__init__()
        self.layers = torch.nn.Sequential(
            torch.nn.Dropout(DROPOUT),
            torch.nn.Linear(3 * size, HIDDEN),
            torch.nn.GELU(),
            torch.nn.Linear(HIDDEN, 1),
        )

    def forward(self, before, after):
        before, after = before.float(), after.float()
        return self.layers(torch.cat([before, after, before * after], dim=1))[:, 0]


def read(encoder, texts):
    """Each text, its units, and their vectors."""
    for batch in chunks(tqdm(texts, "transformer", disable=None), weigh=len):
        units = [list(UNIT.finditer(text)) for text in batch]
        vectors = encoder.embed([tuple(unit[0] for unit in own) for own in units])
        yield from zip(batch, units, map(torch.from_numpy, vectors), strict=True)


def examples(encoder, paths):
    """The vectors on either side of each joint, and whether a word ends there."""
    sentences = as_typed([sentence for path in paths for sentence in read_conll(path)])
    texts = ["".join(token.form + token.gap for token in s.tokens) for s in sentences]
    found = []
    for sentence, (_, units, vectors) in zip(sentences, read(encoder, texts), strict=True):
        starts = np.cumsum([len(token.form + token.gap) for token in sentence.tokens])
        cuts = np.isin([unit.start() for unit in units[1:]], starts)
        found.append((vectors[:-1], vectors[1:], torch.from_numpy(cuts).float()))
    return [torch.cat(column) for column in zip(*found, strict=True)]


def trained(before, after, cuts):
    network = WordEnds(before.shape[1])
    batches = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(cuts)).split(BATCH)]
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    for rows in batches:
        optimiser.zero_grad()
        logits = network(before[rows], after[rows])
        torch.nn.functional.binary_cross_entropy_with_logits(logits, cuts[rows]).backward()
        optimiser.step()
        schedule.step()
    return network.eval().requires_grad_(False)


def as_conllu(text, units, cuts):
    rows, start = [], units[0].start()
    for unit, following, is_cut in zip(units, [*units[1:], None], [*cuts, True], strict=True):
        is_joined = following and following.start() == unit.end()
        if is_cut or not is_joined:
            rows.append(bare_word(len(rows) + 1, text[start : unit.end()], "SpaceAfter=No"))
            if following and not is_joined:
                rows[-1][-1] = "_"
            start = following and following.start()
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"


@click.command()
@click.argument("raw", type=click.File(encoding="utf-8"))
@click.argument("output")
@click.argument("paths", nargs=-1, required=True)
@click.option("--encoder", "name", default=ENCODER, help="A hub name, or a folder.")
def main(raw, output, paths, name):
    torch.manual_seed(DEFAULT_SEED)
    encoder, folders = open_encoder(find_checkpoint(name), INT8), list(map(open_folder, paths))
    network = trained(*examples(encoder, [path for folder in folders for path in folder.train]))
    before, after, cuts = examples(encoder, [folders[0].dev])
    right = ((network(before, after) > 0) == cuts).float().mean()
    click.echo(f"{right:.2%} of dev's joints are right", err=True)
    sentences = [sentence for line in raw for sentence in SENTENCE.findall(line.strip())]
    with write_whole(output) as stream:
        for text, units, vectors in read(encoder, sentences):
            cuts = (network(vectors[:-1], vectors[1:]) > 0).tolist()
            stream.write(as_conllu(text, units, cuts).encode())


if __name__ == "__main__":
    main()
