"""An annotator's corrections to a parsed sentence, as the input for parsing it again."""

from dataclasses import replace
from typing import Any

import conllu

from hbparse.api.parsed import ParsedSentence
from hbparse.conll.layout import BLANK, DEPREL, HEAD, UPOS
from hbparse.conll.sentence import Sentence
from hbparse.conll.tokenlist import to_sentence
from hbparse.errors import HbparseError
from hbparse.model.columns import COLUMNS


def with_correction(
    sentence: conllu.TokenList, word: int, head: int | None, deprel: str | None, upos: str | None
) -> Sentence:
    """What was given or corrected before stays; what was predicted is blank again."""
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
    if word not in range(1, len(given.words) + 1):
        raise HbparseError(f"no word {word!r:.40}: this sentence has 1 to {len(given.words)}")
    changes: dict[int, Any] = {HEAD: head, DEPREL: deprel, UPOS: upos}
    for place, value in changes.items():
        if value is not None:
            if len(str(value).split()) != 1 or str(value) != str(value).strip():
                raise HbparseError(f"{value!r:.40} is not a head, a label or a tag")
            given.words[word - 1][place] = str(value)
    return given
