"""The model that a student goes on from: its teacher's network, without the transformer.

The layers above the words can already parse. Each common word of the silver trees starts with what
the transformer's vector for it, read alone, would have given those layers. As much of that as its
spelling can tell goes into the table of spellings, and so serves unknown words too.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from hbparse.arrays import Float32s
from hbparse.errors import HbparseError
from hbparse.io.conll.layout import FORM
from hbparse.io.conll.reader import read_conll
from hbparse.network.backends.transformer import open_encoder
from hbparse.network.model.initial import grown_by_counts, with_all_weights
from hbparse.network.model.inputs import Spellings, TransformerVectors, Types
from hbparse.network.model.model import Model
from hbparse.network.model.presets import PRESETS
from hbparse.network.model.spelling import normalised
from hbparse.network.model.vocabulary import RESERVED_IDS
from hbparse.training.training_options import DEFAULT_SEED

_TABLE_SPREAD = 0.2  # about that of a trained table's common words
_RIDGE, _ITERATIONS = 10.0, 60


def _without_words(teacher: Model, forms: Counter[str]) -> Model:
    """With the vocabulary of `forms`, and fresh weights for it."""
    vocabularies = replace(teacher.vocabularies, words=[], spellings=[])
    weights = {
        name: weight
        for name, weight in teacher.weights.items()
        if name not in ("words.table", "spellings.table", "token.weight")
    }
    model = replace(teacher, transformer=None, vocabularies=vocabularies, weights=weights)
    model.recogniser = None  # it reads the transformer too
    model = grown_by_counts(model, forms, PRESETS[teacher.provenance.preset].most_words)
    return with_all_weights(model, np.random.default_rng(DEFAULT_SEED))


def _token_vectors(teacher: Model, forms: list[str]) -> Float32s:
    """The transformer's part of the token layer's output."""
    assert teacher.transformer
    encoder = open_encoder(teacher.transformer.checkpoint, teacher.precision)
    reader = TransformerVectors(teacher.transformer, encoder.embed)
    vectors = reader.encode(Types(["", "", *forms], [], [(form,) for form in forms]))[2:]
    weight = teacher.weights["token.weight"][:, -reader.size :]
    return vectors.astype(np.float32) @ weight.astype(np.float32).T


def _fitted_spellings(
    student: Model, forms: list[str], vectors: Float32s
) -> tuple[Float32s, Float32s]:
    """The table whose rows, summed over each form's spellings, are nearest to its vector. And the
    part of each vector that this leaves."""
    vocabularies, wanted = student.vocabularies, torch.from_numpy(vectors)
    reader = Spellings(vocabularies.spellings, wanted.shape[1], vocabularies.inner_spellings)
    rows = torch.from_numpy(reader.encode(Types(forms, [], [])))
    table = torch.zeros(reader.table_rows, reader.size, requires_grad=True)
    optimiser = torch.optim.LBFGS([table], max_iter=_ITERATIONS, history_size=5)

    def left() -> torch.Tensor:
        return wanted - torch.nn.functional.embedding_bag(rows, table, mode="sum")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        (value := left().square().sum() + _RIDGE * table.square().sum()).backward()
        return value

    optimiser.step(loss)
    return table.detach().numpy(), left().detach().numpy()


def start_for(teacher: Model, silver: Sequence[Path]) -> Model:
    forms = Counter(form for path in silver for s in read_conll(path) for form in s.column(FORM))
    student = _without_words(teacher, forms)
    usual = {normalised(form).lower(): normalised(form) for form, _ in forms.most_common()[::-1]}
    words = [usual[word] for word in student.vocabularies.words]
    if len(words) < 2:
        raise HbparseError("too few words recur in the raw text to start from the teacher")
    vectors = _token_vectors(teacher, words)
    # Words read alone share an offset. What is left is cut down to its principal components.
    vectors -= vectors.mean(axis=0)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, : student.architecture.word_size]
    scale = (vectors @ axes).std() / _TABLE_SPREAD
    spellings, rest = _fitted_spellings(student, words, vectors @ axes / scale)
    student.weights["words.table"][RESERVED_IDS:] = rest
    student.weights |= {"spellings.table": spellings, "token.weight": np.tile(axes * scale, 2)}
    return student
