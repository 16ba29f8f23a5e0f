import re

import pytest

from hbparse.io.conll.document import SourceDocument
from hbparse.pipeline.splitting.passages import passages_in

from support import english_splitter, split_all


def document(marked):
    """What stands between braces is whole."""
    found = enumerate(re.finditer(r"\{[^}]*\}", marked))
    spans = [(span.start() - 2 * i, span.end() - 2 * i - 2) for i, span in found]
    return passages_in(SourceDocument(None, "test"), re.sub("[{}]", "", marked), spans)


def words(sentences):
    return ["|".join(word[1] for word in sentence.words) for sentence in sentences]


@pytest.mark.parametrize("ranges", [False, True])
@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Run {git add .} first. Then rest.", ["Run|git add .|first|.", "Then|rest|."]),
        ("Type {Stop it. We can't} now.", ["Type|Stop it. We can't|now|."]),
        ("Call {f(x,\n\ny)}, or {cannot}.", ["Call|f(x, y)|,|or|cannot|."]),
        ("{a}{b} is un{fair}ly { }short.", ["a|b|is|un|fair|ly|short|."]),
    ],
)
def test_a_span_is_one_word_in_each_document(marked, expected, ranges):
    passages = [*document(marked), *document("Yes."), *document(marked)]
    found = split_all(english_splitter(), passages, ranges=ranges)
    assert words(found) == [*expected, "Yes|.", *expected]


def test_spans_keep_their_places_in_every_passage_of_a_long_text():
    passages = list(document("We ran {make. All} today.\n\n" * 900))
    assert len(passages) > 2
    assert words(split_all(english_splitter(), passages)) == ["We|ran|make. All|today|."] * 900
