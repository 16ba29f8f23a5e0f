import shutil
from xml.etree import ElementTree

import pytest

pytestmark = pytest.mark.xdist_group("spacy")
TEXT = "\n The dog  chased a cat.\n\nIt ran away. "


@pytest.fixture(scope="module")
def spacy():
    return pytest.importorskip("spacy")


@pytest.fixture(scope="module")
def nlp(spacy):
    nlp = spacy.blank("en")
    nlp.add_pipe("hbparse")
    return nlp


def analysis(doc):
    return [(t.text, t.pos_, t.tag_, t.lemma_, str(t.morph), t.head.i, t.dep_) for t in doc]


def test_spacys_own_tools_read_the_parse(spacy, nlp):
    doc, matcher = nlp(TEXT), spacy.matcher.DependencyMatcher(nlp.vocab)
    below = {"LEFT_ID": "verb", "REL_OP": ">"}
    pattern = [{"RIGHT_ID": "verb", "RIGHT_ATTRS": {"POS": "VERB", "DEP": "ROOT"}}]
    pattern += [below | {"RIGHT_ID": dep, "RIGHT_ATTRS": {"DEP": dep}} for dep in ("nsubj", "obj")]
    matcher.add("action", [pattern])
    assert [[doc[i].text for i in found] for _, found in matcher(doc)] == [["chased", "dog", "cat"]]
    assert [sentence.text.strip() for sentence in doc.sents] == [
        "The dog  chased a cat.",
        "It ran away.",
    ]
    assert "nsubj" in ElementTree.fromstring(spacy.displacy.render(doc, jupyter=False)).itertext()


def test_pipe_parses_in_one_batch(nlp, monkeypatch):
    texts, pipeline, sizes = [TEXT, "", " ", "Yes"], nlp.get_pipe("hbparse")._pipeline, []
    expected, real = [analysis(nlp(text)) for text in texts], pipeline.run
    monkeypatch.setattr(
        pipeline, "run", lambda batch, options: sizes.append(len(batch)) or real(batch, options)
    )
    assert (list(map(analysis, nlp.pipe(texts))), sizes) == (expected, [3])


def test_given_sentence_starts_are_kept(spacy, nlp):
    starts = [True, False, False, False, True]
    doc = spacy.tokens.Doc(nlp.vocab, ["Yes", ".", "We", "won", "Really"], sent_starts=starts)
    assert [token.is_sent_start for token in nlp(doc)] == starts


def test_a_saved_pipeline_needs_no_other_file(spacy, made_up_model, tmp_path):
    nlp, text = spacy.blank("xx"), "Los tuskos mebrant du sarno."
    nlp.add_pipe("hbparse", config={"model": str(shutil.copy(made_up_model, tmp_path / "m"))})
    expected = analysis(nlp(text))
    assert expected[1] == ("tuskos", "NOUN", "N", "tusko", "Number=Plur", 2, "nsubj")
    assert expected[3][5:] == (4, "case")
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "m").unlink()
    assert analysis(spacy.load(tmp_path / "saved")(text)) == expected
