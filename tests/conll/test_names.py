import pytest
from hypothesis import given
from hypothesis import strategies as st

from hbparse.io.conll.batch import Batch
from hbparse.io.conll.layout import MISC
from hbparse.io.conll.name_columns import names_in, with_names
from hbparse.io.conll.names import names_of, with_note, write_names
from hbparse.io.conll.reader import parse_block

from named import names_written, noted


def sentence(text):
    return parse_block(noted(text).strip().split("\n"), "test", 1)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a/B-X b/I-X c d/B-Y", [(0, 2, "X"), (3, 4, "Y")]),
        ("a/B-X b/B-X", [(0, 1, "X"), (1, 2, "X")]),
        ("a b/I-X c/I-Y d/I-Y", [(1, 2, "X"), (2, 4, "Y")]),
        ("a/B-X b/E-X c/I-X d/S-X e/O f/U-X", [(0, 2, "X"), (2, 3, "X"), (3, 4, "X"), (5, 6, "X")]),
        ("a/DRUG b/DRUG c/B-WORK-OF-ART", [(0, 2, "DRUG"), (2, 3, "WORK-OF-ART")]),
        ("a/B- b/_ c/O", []),
    ],
)
def test_any_notes_are_read_as_spans(text, names):
    assert names_of(sentence(text).column(MISC)) == names


@given(
    st.lists(
        st.lists(st.sampled_from(["w", "w/B-X", "w/I-X", "w/I-Y", "w/E-X", "w/S-Y"]), min_size=1),
        min_size=1,
    )
)
def test_a_batch_has_its_sentences_names_and_writes_them_well_formed(texts):
    sentences = [sentence(" ".join(words)) for words in texts]
    batch = Batch.of(sentences)
    each, found = [names_of(s.column(MISC)) for s in sentences], names_in(batch)
    assert [*zip(found.starts, found.ends, found.types.tolist(), strict=True)] == [
        (first + start, first + end, kind)
        for first, names in zip(batch.bounds, each, strict=False)
        for start, end, kind in names
    ]
    for own, names in zip(sentences, each, strict=True):
        write_names(own.words, names)
        spelled = [(" ".join("w" * (end - start)), kind) for start, end, kind in names]
        assert names_written(own.serialize()) == spelled
    rows = [note for own in sentences for note in own.column(MISC)]
    assert with_names(batch.column(MISC), found).tolist() == rows


def test_a_note_leaves_the_rest_of_misc():
    assert with_note("Gloss=x|SpaceAfter=No", "B-X") == "Gloss=x|NER=B-X|SpaceAfter=No"
    assert with_note("NER=I-Y|XNER=1", "") == "XNER=1"
    assert with_note("NER=O", "") == "_"
