"""An annotator's corrections to a parsed sentence, as the input for parsing it again."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import conllu

from hbparse.api.parsed import ParsedSentence
from hbparse.conll.layout import BLANK, DEPREL, HEAD
from hbparse.conll.sentence import Sentence
from hbparse.conll.tokenlist import to_sentence
from hbparse.errors import HbparseError
from hbparse.model.columns import COLUMNS


def with_correction(
    sentence: conllu.TokenList, word: int, changes: dict[int, Any], confirmed: Iterable[int]
) -> Sentence:
    """What was given or corrected before stays; what was predicted is blank again.

    `changes` are by column, and None changes nothing.
    """
    if not isinstance(sentence, conllu.TokenList):
        raise HbparseError(f"correct takes a parsed sentence, not {sentence!r:.40}")
    result = sentence._result if isinstance(sentence, ParsedSentence) else None
    before = result.given if result else to_sentence(sentence, 1)
    given = replace(before, lines=[line[:] for line in before.lines])
    for row in () if result and result.options.keep_heads else given.words:
        row[HEAD] = row[DEPREL] = BLANK
    for column in COLUMNS:
        for row in given.words if result and column.name in result.options.overwritten else ():
            row[column.place] = BLANK
            given.file_columns -= {column.place}
    if not isinstance(confirmed, Iterable):
        raise HbparseError(f"confirmed takes a list of word IDs, not {confirmed!r:.40}")
    confirmed = list(confirmed)
    for number in (word, *confirmed):
        if number not in range(1, len(given.words) + 1):
            raise HbparseError(f"no word {number!r:.40}: this sentence has 1 to {len(given.words)}")
    shown = to_sentence(sentence, 1).words if confirmed else []
    for number in confirmed:
        for place in (HEAD, DEPREL):
            given.words[number - 1][place] = shown[number - 1][place]
    for place, value in changes.items():
        if value is not None:
            if len(str(value).split()) != 1 or str(value) != str(value).strip():
                raise HbparseError(f"{value!r:.40} is not a head, a label or a tag")
            given.words[word - 1][place] = str(value)
    return given
