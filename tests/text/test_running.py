import unicodedata
from itertools import islice, pairwise
from random import Random

import pytest
import regex
from hypothesis import example, given, settings
from hypothesis import strategies as st

from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.reader import parse_block
from hbparse.pipeline.splitting.passages import passages_of

from support import ROOT, english_splitter, split_all, split_english

DOCUMENT = SourceDocument(None, "test")
PROSE = (ROOT / "data" / "sample.txt").read_text()
PIECES = [*"aB1 .,'\"<&#-!\n\r\t\u00a0\u200b\u200d\u00ad\u0301\u0327\u2028\ufeff\u0085中한😀ßİ"]
PIECES += [
    "\r\n",
    "\n\n",
    "can't",
    "e\u0301",
    "\u1112\u1161\u11ab",
    "👩‍👧",
    "🇫🇮",
    "\u212b",
    "http://a.b",
]
awkward = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=30).map("".join)


def tokens(sentences):
    return [token.row for sentence in sentences for token in sentence.tokens()]


def place(row):
    return tuple(map(int, row[9].rpartition("TokenRange=")[2].split(":")))


def serialized(sentences):
    return "".join(sentence.serialize() for sentence in sentences)


@given(awkward, st.booleans())
@example("\ufeffCafe\u0301\r\n\r\ncan't", True)
@settings(max_examples=400)
def test_offsets_cut_each_token_out_of_the_original_text(text, ranges):
    rows = tokens(split_english(text, offsets=True, ranges=ranges, dehyphenate=False))
    places = list(map(place, rows))
    for (low, high), row in zip(places, rows, strict=True):
        # A word may run across a wrap in Chinese, or across a terminal's escape.
        written, form = (
            regex.sub(r"(?<=.)[\s\p{Cc}\xad\u200b\ufeff]+(?=.)|\xad", "", w)
            for w in (text[low:high], row[1])
        )
        assert unicodedata.normalize("NFC", written) == unicodedata.normalize("NFC", form)
    for (_, end), (start, _) in pairwise([(0, 0), *places, (len(text), 0)]):
        assert end <= start
        assert not regex.sub(r"[\s\p{Cc}\p{Cf}]", "", text[end:start])


@given(awkward)
def test_output_is_conllu_whose_words_rebuild_its_text(text):
    for sentence in split_english(text):
        again = parse_block(sentence.serialize().splitlines()[:-1], "test", 1)
        rebuilt = "".join(word[1] + " " * (word[9] == "_") for word in again.words)
        assert rebuilt.strip() == again.comment("text")


@pytest.mark.parametrize("cluster", ["👩‍👩‍👧", "🇫🇮", "1️⃣", "👍🏽", "?\u0301\u0327"])
def test_a_grapheme_cluster_is_never_cut(cluster):
    forms = [row[1] for row in tokens(split_english(f"So{cluster}{cluster}!{cluster}"))]
    assert sum(form.count(unicodedata.normalize("NFC", cluster)) for form in forms) == 3


@pytest.mark.parametrize("size", [1, 97, 5_000])
def test_it_does_not_matter_how_the_text_arrives(size):
    long = PROSE.replace("\n", " ") * (30 if size > 1 else 1)
    text = f"{long}\r\n\r\nCafe\u0301 👩‍👧 {'and so on ' * (400 if size > 1 else 2)}\n\n{PROSE}"
    pieces = [text[start : start + size] for start in range(0, len(text), size)]
    whole, parts = (serialized(split_english(*t, offsets=True)) for t in ([text], pieces))
    assert parts == whole


@pytest.mark.parametrize("line_breaks", ["auto", "space", "sentence", "only"])
def test_nor_does_it_with_every_option(line_breaks):
    parts = [
        "Early life\n",
        "A zorb-flint came. ",
        "The zorb-\r\n  flint re-\nturned to New\nYork. ",
    ]
    parts += [
        "It cost ca. Ten ",
        "and a half\n",
        "gold-\nleaf ",
        "goldleaf ",
        "pre-\nand post-war. ",
    ]
    random = Random(0)
    text = "\n\n".join("".join(random.choices(parts, k=k)) for k in (3, 400, 1, 9, 5))
    cuts = [0, *sorted([*random.sample(range(len(text)), 40), *range(60), *range(len(text))[-99:]])]
    pieces = [text[start:end] for start, end in pairwise([*cuts, len(text)])]
    options = {"line_breaks": line_breaks, "dehyphenate": True, "offsets": True}
    options["exceptions"] = {"words": ["New York"], "abbreviations": ["ca."]}
    whole, streamed = (split_english(*given, **options) for given in ([text], pieces))
    assert serialized(streamed) == serialized(whole)
    lines = [1 + text.count("\n", 0, place(sentence.words[0])[0]) for sentence in whole]
    assert [sentence.line_number for sentence in streamed] == lines


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "  \n") + "\n\n\n",
        lambda text: "\ufeff" + unicodedata.normalize("NFD", text),
    ],
)
def test_it_does_not_matter_how_the_text_was_saved(saved):
    text = f"The café\nwas shut. Zoë left.\n\n{PROSE}"
    assert serialized(split_english(saved(text))) == serialized(split_english(text))


def test_sentences_come_before_an_endless_paragraph_ends():
    read = []

    def pieces():
        while True:
            read.append(None)
            yield "Mr. Li sleeps\nsoundly. " * 100

    found = split_all(english_splitter(), islice(passages_of(DOCUMENT, pieces()), 3))
    assert {sentence.comment("text") for sentence in found} == {"Mr. Li sleeps soundly."}
    assert [sentence.starts_paragraph for sentence in found].count(True) == 1
    assert len(read) < 60


@pytest.mark.parametrize("line", ["The café closed early.", "Zoë left", "他们走了。", "x" * 70])
def test_a_long_paragraph_is_cut_at_the_same_words_however_it_is_saved_or_arrives(line):
    def parts(text, size):
        pieces = [text[start : start + size] for start in range(0, len(text), size)]
        found = [passage.text for passage in passages_of(DOCUMENT, pieces)]
        assert "".join(found) == text
        return [unicodedata.normalize("NFC", part).split() for part in found if part.strip()]

    text = "Short.\n\n" + f"{line}\n" * 9_000
    saved = unicodedata.normalize("NFD", text).replace("\n", " \r\n")
    assert parts(text, 10**9) == parts(text, 777) == parts(saved, 5_001)
    assert len(parts(text, 10**9)) > 3


def test_a_run_of_marks_with_nowhere_to_cut_is_cut_at_the_limit():
    text = "a" + "\u0301" * 700_000
    found = [passage.text for passage in passages_of(DOCUMENT, [text])]
    assert ("".join(found), len(found)) == (text, 3)


def test_a_transcript_without_punctuation_is_cut():
    words = PROSE.lower().replace(".", "").replace("?", "").replace("!", "").split() * 60
    sentences = split_english(" ".join(words))
    assert "".join(row[1] for row in tokens(sentences)) == "".join(words)
    assert max(len(sentence.words) for sentence in sentences) <= 300


@pytest.mark.parametrize("unit", ["!", "\u0301", "🇫", "a", "a.", "[1]"])
def test_a_hundred_thousand_of_anything_is_kept(unit):
    text = "x" + unit * (100_000 // len(unit))
    sentences = split_english(text)
    assert "".join(row[1] for row in tokens(sentences)) == text
    assert max(len(sentence.words) for sentence in sentences) <= 400
