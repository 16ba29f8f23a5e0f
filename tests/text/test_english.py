"""The bundled splitter. The cases were written for these tests, and are model-labelled."""

import pytest

import hbparse
from hbparse import HbparseError

from support import FIXTURES, split_english

CASES = """
We can't stay. It leaves at six.
We ca n't stay . | It leaves at six .

I cannot, and she won’t
I can not , and she wo n’t

Mrs. Okafor met Prof. J. K. Lindqvist at No. 9. They talked for hours.
Mrs. Okafor met Prof. J. K. Lindqvist at No. 9 . | They talked for hours .

Dr. Li paid $3.50 (see http://a.example/b_(c)).
Dr. Li paid $ 3.50 ( see http://a.example/b_(c) ) .

Write to first.last+tag@mail.example.org. We answer daily.
Write to first.last+tag@mail.example.org . | We answer daily .

“Who locked the gate?” asked Nora. “It was open at noon.”
“ Who locked the gate ? ” asked Nora . | “ It was open at noon . ”

The mill closed in 1931.[12] Its wheel still turns.
The mill closed in 1931 . [ 12 ] | Its wheel still turns .

The ferry—an old one—costs £4 or €5.
The ferry — an old one — costs £ 4 or € 5 .

We got the flat!👩‍👩‍👧🇳🇴 Come and see it.
We got the flat ! 👩‍👩‍👧 🇳🇴 | Come and see it .

The boiler failed again.We called the landlord.
The boiler failed again . | We called the landlord .
"""


def shown(text, **options):
    return " | ".join(" ".join(s.column(1)) for s in split_english(text, **options))


@pytest.mark.parametrize("case", CASES.strip().split("\n\n"), ids=lambda case: case[:20])
def test_text_is_split_as_in_the_treebank(case):
    text, expected = case.split("\n")
    assert shown(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A title\r\n\r\nA wrapped\r\nline.", "A title | A wrapped line ."),
        ("Pack these:\n- a rope\n- two lamps", "Pack these : | - a rope | - two lamps"),
        (" \n\n", ""),
    ],
)
def test_line_breaks(text, expected):
    assert shown(text) == expected


def test_ranges_are_written_only_on_request():
    plain, ranged = (next(hbparse.load().parse_text("I can't.", ranges=r)) for r in (False, True))
    assert [token["id"] for token in plain] == [1, 2, 3, 4]
    assert [token["id"] for token in ranged] == [1, (2, "-", 3), 2, 3, 4]


def test_symbols_that_the_treebank_lacks_behave_like_their_class():
    [parsed] = hbparse.load().parse_text("It cost £20, €25 or ₹900 and I love it 😍")
    tags = {token["form"]: token["upos"] for token in parsed}
    assert [tags[symbol] for symbol in "£€₹😍"] == ["SYM"] * 4


def test_a_model_without_a_splitter_takes_english_only(caplog):
    parser = hbparse.load(FIXTURES / "v1-default.model")
    parser._pipeline.model.language = "hu"
    with pytest.raises(HbparseError, match="--input tokens"):
        list(parser.parse_text("Szia."))
    parser._pipeline.model.language = None
    assert len(next(parser.parse_text("I can't."))) == 4
    assert "--input tokens" in caplog.text
