"""The bundled splitter. The cases were written for these tests, and are model-labelled."""

# ruff: noqa: E501

import pytest

import hbparse
from hbparse import HbparseError

from support import FIXTURES, shown_split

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

Patch log2x and set TLS1_MAX_KEY_LEN on 2031-03-09, not 2031-03-09T10:15:00Z.
Patch log2x and set TLS1_MAX_KEY_LEN on 2031-03-09 , not 2031-03-09T10:15:00Z .

R2D2 likes K8s, 2FA, 3D, 1080p, SHA256 and the 1990s.
R2D2 likes K8s , 2FA , 3D , 1080p , SHA256 and the 1990s .

Buy a 2TB disk, a 3.2GHz chip, a 60W bulb and 188g of wax for Rs500.
Buy a 2 TB disk , a 3.2 GHz chip , a 60 W bulb and 188 g of wax for Rs 500 .

Use PS4/PS5, 16GB/32GB or jpeg/mp4 24/7, as in 1990-1995.
Use PS4 / PS5 , 16 GB / 32 GB or jpeg / mp4 24/7 , as in 1990 - 1995 .

Call os.Exit(1) in Node.js or see example.org.
Call os.Exit ( 1 ) in Node.js or see example.org .

Roy et al. [4] and Wu et al. (2019) differ from Kim et al. [5]. We follow Roy et al.'s proof.
Roy et al. [ 4 ] and Wu et al. ( 2019 ) differ from Kim et al. [ 5 ] . | We follow Roy et al. 's proof .

Take platform B. Trains leave hourly. Henry V. Historians agree. Ask Michael A. Strong about it.
Take platform B . | Trains leave hourly . | Henry V . | Historians agree . | Ask Michael A. Strong about it .

He left the U.S. Life was hard. The U.S. Agency for Trade said so.
He left the U.S . | Life was hard . | The U.S. Agency for Trade said so .

is it open? not sure. ask dr. patel. i paid 15. it was fine. went to lidl. it was shut.
is it open ? | not sure . | ask dr. patel . | i paid 15 . | it was fine . | went to lidl . | it was shut .

CALL DR. OKAFOR NOW. LUGGAGE LOST. WE SHIP TO THE U.S. AND CANADA.
CALL DR. OKAFOR NOW . | LUGGAGE LOST . | WE SHIP TO THE U.S. AND CANADA .

We went to Oslo.It rained.Anna left in 2004.Sales rose 5%.Costs fell!Nobody knows why.
We went to Oslo . | It rained . | Anna left in 2004 . | Sales rose 5 % . | Costs fell ! | Nobody knows why .
"""


@pytest.mark.parametrize("case", CASES.strip().split("\n\n"), ids=lambda case: case[:20])
def test_text_is_split_as_in_the_treebank(case):
    text, expected = case.split("\n")
    assert shown_split(text) == expected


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
    parser = hbparse.load(FIXTURES / "v1-default.model")
    parser._pipeline.model.language = None
    assert len(next(parser.parse_text("I can't."))) == 4
    assert "--input tokens" in caplog.text
