"""The recogniser that training starts from: its sizes, its vocabularies and its first weights."""

from collections import Counter
from dataclasses import replace

import numpy as np

from hbparse.io.conll.batch import Batch
from hbparse.io.conll.layout import FORM
from hbparse.io.conll.name_columns import names_in
from hbparse.network.model.initial import fresh_weights
from hbparse.network.model.model import Model
from hbparse.network.model.recogniser import NamesRecord, Recogniser, RecogniserSettings
from hbparse.network.model.spelling import normalised, spelling_features
from hbparse.network.model.vocabulary import extended
from hbparse.training.names.corpus import Corpus

# Of a file in 8 bits. With the layers, they keep the default preset's recogniser under 1 MB.
_WORD_BYTES, _SPELLING_BYTES = 530_000, 310_000
_ENTRY_BYTES = 9  # besides its text and its vector
_WORD_SIZE, _SPELLING_SIZE = 16, 32
_IN_A_NAME = 4  # a word there counts as this many, so the vocabulary has room for rare names
_MIN_WORD_COUNT, _MIN_SPELLING_COUNT = 2, 3
_LEAST_HIDDEN_SIZE, _TEACHER_HIDDEN_SIZE = 32, 128


def first_recogniser(
    model: Model, corpus: Corpus, record: NamesRecord, earlier: Recogniser | None
) -> Recogniser:
    """It goes on from what an `earlier` one knows. A corpus with a new type replaces its types."""
    everything = Batch.joined([text.batch for text in corpus.gold + corpus.silver])
    names, forms = names_in(everything), everything.column(FORM).map(normalised)
    types = corpus.types
    if earlier and set(types) <= set(earlier.settings.types):
        types = earlier.settings.types
    lower = forms.map(str.lower)
    words = Counter(lower.tolist())
    words.update(lower.at(names.words()[0]) * (_IN_A_NAME - 1))
    spellings = Counter(spelling_features(sorted(set(forms.table)), inner=False))
    settings = earlier.settings if earlier else _sizes(model, record)
    settings = replace(
        settings,
        types=types,
        words=extended(settings.words, _commonest(words, _WORD_SIZE, _WORD_BYTES), _MIN_WORD_COUNT),
        spellings=extended(
            settings.spellings,
            _commonest(spellings, _SPELLING_SIZE, _SPELLING_BYTES),
            _MIN_SPELLING_COUNT,
        ),
        training=record,
    )
    known = dict(earlier.weights) if earlier else {}
    if earlier and earlier.settings.types != types:
        del known["tags.weight"], known["tags.bias"]
    shapes, random = Recogniser(settings).shapes(), np.random.default_rng(record.seed)
    return Recogniser(settings, fresh_weights(shapes, random, known))


def _commonest(counts: Counter[str], vector_size: int, most_bytes: int) -> dict[str, int]:
    ranked = counts.most_common()
    sizes = np.cumsum([len(entry.encode()) + vector_size + _ENTRY_BYTES for entry, _ in ranked])
    return dict(ranked[: sizes.searchsorted(most_bytes)])


def _sizes(model: Model, record: NamesRecord) -> RecogniserSettings:
    """It is half as wide as the parser's encoder, which keeps it to a small share of the time."""
    hidden = max(_LEAST_HIDDEN_SIZE, model.architecture.encoder_size // 2)
    hidden = _TEACHER_HIDDEN_SIZE if model.transformer else hidden
    pretrained, context = model.sizes_for_names
    sizes = _WORD_SIZE, _SPELLING_SIZE, pretrained, context, 3 * hidden // 2, hidden
    return RecogniserSettings([], [], [], *sizes, layers=1, training=record)
