"""Names for trees that were parsed without, when `--entities` asks for them."""

from collections import defaultdict
from collections.abc import Sequence

from hbparse.io.conll.batch import Batch
from hbparse.io.conll.layout import MISC
from hbparse.io.conll.name_columns import with_names
from hbparse.io.conll.sentence import Sentence
from hbparse.io.formats.conll_openings import Openings, tell_languages
from hbparse.io.formats.input_file import Reading


def add_names(sentences: Sequence[Sentence], openings: Openings, reading: Reading) -> None:
    """In place of any that they have."""
    tell_languages(Batch.of(sentences), openings, reading)
    by_language = defaultdict(list)
    for sentence in sentences:
        if sentence.words and not sentence.problem:
            by_language[sentence.language].append(sentence)
    for language, own in by_language.items():
        (stages := reading.pipeline.models.stages(language)).check(reading.options)
        batch = Batch.of(own)
        miscs = with_names(batch.column(MISC), stages.names(batch, reading.options))
        words = (word for sentence in own for word in sentence.words)
        for word, misc in zip(words, miscs.tolist(), strict=True):
            word[MISC] = misc
