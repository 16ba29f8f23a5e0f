import pickle
import shutil
from xml.etree import ElementTree

import pytest

import hbparse
from hbparse import HbparseError, limits
from hbparse.network.model import ready

import named
from support import FIXTURES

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
    texts, pipeline, sizes = (
        [TEXT, "", " ", "Yes"],
        nlp.get_pipe("hbparse")._pipeline.in_language(None),
        [],
    )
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


def with_long_sentence(spacy, nlp):
    """Three sentences, of which the second is past the limit."""
    sentences = [["We", "won"], ["no"] * (limits.SENTENCE_WORDS + 1), ["They", "lost"]]
    words = [word for sentence in sentences for word in sentence]
    starts = [place == 0 for sentence in sentences for place in range(len(sentence))]
    return spacy.tokens.Doc(nlp.vocab, words, sent_starts=starts, pos=["NOUN"] * len(words))


@pytest.mark.parametrize("model", ["v2-default", "v2-paper"])
def test_skip_invalid_marks_a_bad_sentence_and_parses_the_rest(spacy, model):
    nlp, end = spacy.blank("en"), limits.SENTENCE_WORDS + 3
    config = {"model": str(FIXTURES / f"{model}.model"), "options": {"skip_invalid": True}}
    nlp.add_pipe("hbparse", config=config)
    doc = spacy.tokens.Doc(nlp.vocab).from_bytes(nlp(with_long_sentence(spacy, nlp)).to_bytes())
    [skipped] = doc._.hbparse_errors
    assert (skipped["start"], skipped["end"], "3,000 words" in skipped["error"]) == (2, end, True)
    assert [sentence.start for sentence in doc.sents] == [0, 2, end]
    assert {token.dep_ for token in doc[3:end]} == {"dep"}
    alone = nlp(spacy.tokens.Doc(nlp.vocab, ["They", "lost"], pos=["NOUN"] * 2))
    assert [token.dep_ for token in doc[end:]] == [token.dep_ for token in alone]
    assert not alone._.hbparse_errors


@pytest.mark.parametrize("is_set_first", [False, True])
def test_the_error_handler_gets_only_the_bad_document(spacy, is_set_first):
    nlp, handled = spacy.blank("en"), []
    steps = [
        lambda: nlp.add_pipe(
            "hbparse", "ours", config={"model": str(FIXTURES / "v2-default.model")}
        ),
        lambda: nlp.set_error_handler(lambda *arguments: handled.append(arguments)),
    ]
    for step in steps[:: -1 if is_set_first else 1]:
        step()
    bad, texts = with_long_sentence(spacy, nlp), ["Yes.", TEXT, "No.", "We won."]
    parsed = list(nlp.pipe([*texts[:3], bad, texts[3]]))
    assert list(map(analysis, parsed)) == [analysis(nlp(text)) for text in texts]
    assert nlp(bad) is bad
    assert [call[:3] for call in handled] == [("ours", nlp.get_pipe("ours"), [bad])] * 2
    assert all(isinstance(call[3], HbparseError) for call in handled)


def test_without_a_handler_a_bad_document_is_an_error(spacy, nlp):
    with pytest.raises(HbparseError, match="3,000 words"):
        list(nlp.pipe(["Yes.", with_long_sentence(spacy, nlp)]))


def test_spacy_evaluates_what_the_model_predicts(spacy, made_up_model):
    nlp = spacy.blank("xx")
    nlp.add_pipe("hbparse", config={"model": str(made_up_model)})
    gold = nlp("Los tuskos mebrant du sarno.")
    gold[0].dep_, gold[1].pos_, gold[1].tag_, gold[2].tag_ = "amod", "X", "X", "X"
    for token in gold[:3]:
        token.lemma_ = "other"
    scores = nlp.evaluate([spacy.training.Example(nlp.make_doc(gold.text), gold)])
    expected = {"dep_uas": 1, "dep_las": 4 / 5, "sents_f": 1, "morph_acc": 1}  # without the stop
    expected |= {"pos_acc": 5 / 6, "tag_acc": 4 / 6, "lemma_acc": 3 / 6}
    assert {key: scores[key] for key in expected} == pytest.approx(expected)
    other = spacy.blank("xx").add_pipe(
        "hbparse", config={"model": str(FIXTURES / "v2-default.model")}
    )
    assert "lemma_acc" not in other.score([spacy.training.Example(gold, gold)])


def test_a_wrong_option_is_named(spacy):
    with pytest.raises(HbparseError, match=r"no option 'decodr'; did you mean decoder\?"):
        spacy.blank("en").add_pipe("hbparse", config={"options": {"decodr": "greedy"}})


def test_exceptions_merge_tokens_and_survive_saving(spacy, tmp_path):
    table = {"words": ["New York"], "abbreviations": ["mgr."], "lemmas": {"saw/VERB": "spot"}}
    nlp = spacy.blank("en")
    nlp.add_pipe("hbparse", config={"model": "english-fast", "options": {"exceptions": table}})
    nlp.to_disk(tmp_path)
    [found] = spacy.load(tmp_path)("We saw the mgr. Okafor in New York.").sents
    assert [token.text for token in found][3:] == ["mgr.", "Okafor", "in", "New York", "."]
    assert found[1].lemma_ == "spot"


def chunks(doc):
    return [chunk.text for chunk in doc.noun_chunks]


SPACED_CHUNKS = "The  old dog chased a cat. It ran into Ann's garden."


def test_noun_chunks_are_our_noun_phrases_wherever_the_document_goes(spacy, nlp, tmp_path):
    doc, expected = nlp(SPACED_CHUNKS), ["The  old dog", "a cat", "It", "Ann's garden"]
    [ours] = hbparse.load().parse_documents([SPACED_CHUNKS])
    assert [p.text for sentence in ours.sentences for p in sentence.noun_phrases] == expected
    nlp.to_disk(tmp_path / "saved")
    vocab, data = spacy.load(tmp_path / "saved").vocab, spacy.tokens.DocBin(docs=[doc]).to_bytes()
    copies = [*spacy.tokens.DocBin().from_bytes(data).get_docs(vocab), doc, doc.copy()]
    copies += [pickle.loads(pickle.dumps(doc)), spacy.tokens.Doc.from_docs([doc])]
    assert list(map(chunks, copies)) == [expected] * 5
    last = list(doc.sents)[-1]
    assert chunks(last) == chunks(last.as_doc()) == expected[2:]


def test_other_parsers_keep_their_noun_chunks(spacy, nlp, made_up_model):
    theirs = {"heads": [0, 0, 3, 1], "deps": ["ROOT", "prep", "advmod", "pobj"]}
    theirs |= {"words": ["Go", "to", "even", "Rome"], "pos": ["VERB", "ADP", "ADV", "PROPN"]}
    for vocab in (nlp.vocab, spacy.blank("en").vocab):
        assert chunks(spacy.tokens.Doc(vocab, **theirs)) == ["even Rome"]
    without_chunks = spacy.blank("xx")
    without_chunks.add_pipe("hbparse", config={"model": str(made_up_model)})
    assert chunks(without_chunks("Los tuskos mebrant du sarno.")) == ["Los tuskos", "sarno"]
    with pytest.raises(NotImplementedError):
        chunks(spacy.tokens.Doc(without_chunks.vocab, **theirs))


def test_tokens_have_confidence_and_enhanced_arcs_when_asked(spacy, nlp):
    text, asked = "Ann bought  and sold shares.", spacy.blank("en")
    asked.add_pipe("hbparse", config={"options": {"scores": True, "enhanced": True}})
    doc, [ours] = asked(text), hbparse.load().parse_text(text, scores=True)
    expected = [word.confidence for word in ours.words]
    assert [t._.confidence for t in doc if not t.is_space] == pytest.approx(expected)
    assert [t._.deps for t in doc[:3]] == [((1, "nsubj"), (4, "nsubj")), ((1, "ROOT"),), None]
    assert {(t._.confidence, t._.deps) for t in nlp(doc)} == {(None, None)}


def test_enhanced_arcs_follow_their_words_when_spacy_rearranges_them(spacy):
    def arcs(doc):
        return {(t.text, label, doc[head].text) for t in doc for head, label in t._.deps}

    nlp, tokens = spacy.blank("en"), spacy.tokens
    nlp.add_pipe("hbparse", config={"options": {"scores": True, "enhanced": True}})
    first, doc = nlp("It rained."), nlp("The old man bought and sold shares.")
    whole = arcs(doc)
    assert {("man", "nsubj", "sold"), ("bought", "ROOT", "bought")} < whole
    assert arcs(tokens.Doc.from_docs([first, doc])) == arcs(first) | whole
    data = tokens.DocBin(docs=[doc], store_user_data=True).to_bytes()
    assert arcs(*tokens.DocBin().from_bytes(data).get_docs(nlp.vocab)) == whole
    assert arcs(pickle.loads(pickle.dumps(doc))) == whole
    end = doc[4:7].as_doc(copy_user_data=True)
    assert arcs(end) == {("and", "cc", "sold"), ("shares", "obj", "sold")}
    assert arcs(tokens.Doc.from_docs([end, first])) == arcs(end) | arcs(first)
    least = min(token._.confidence for token in doc[:3])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    assert doc[0]._.deps == ((1, "nsubj"), (3, "nsubj"))
    assert doc[0]._.confidence == least
    assert arcs(doc) > {arc for arc in whole if "man" not in arc}


def test_enhanced_arcs_that_were_stored_by_index_still_open(spacy, nlp):
    stored = {("._.", "deps", 0, None): ((1, "nsubj"),), ("._.", "deps", 3, None): ((1, "ROOT"),)}
    doc = spacy.tokens.Doc(nlp.vocab, ["It", "sank"], user_data=stored)
    assert [token._.deps for token in doc] == [((1, "nsubj"),), ((1, "ROOT"),)]


GERMAN = "Der letzte Zug fährt um sechs ab, und wir sollten nicht länger warten."
FINNISH = (
    "Viimeinen juna lähtee asemalta kuudelta, eikä meidän pitäisi odottaa enää kauemmin, "
    "koska huomenna on taas aikainen herätys ja pitkä työpäivä."
)


def with_component(spacy, language, **config):
    nlp = spacy.blank(language)
    nlp.add_pipe("hbparse", config=config)
    return nlp


def test_with_no_model_named_it_follows_the_pipelines_language(spacy, tmp_path):
    expected = analysis(with_component(spacy, "de", model="german")(GERMAN))
    with_component(spacy, "de").to_disk(tmp_path)
    assert (tmp_path / "hbparse" / "parser.model").exists()
    told = with_component(spacy, "en", options={"language": "de"})
    for nlp in (spacy.load(tmp_path), told, with_component(spacy, "xx")):
        assert analysis(nlp(GERMAN)) == expected
    with pytest.raises(HbparseError, match="no model here for Tagalog"):
        with_component(spacy, "tl")("Oo.")


def test_a_guessed_language_starts_no_download(spacy, monkeypatch):
    monkeypatch.setattr(ready, "has_multilingual", lambda: True)
    monkeypatch.setattr(ready, "is_downloaded", lambda encoder: False)
    monkeypatch.setattr("hbparse.pipeline.language_models.load_model", None)
    with pytest.raises(HbparseError, match="hbparse models --download"):
        with_component(spacy, "xx")(FINNISH)
    doc = with_component(spacy, "xx", options={"skip_invalid": True})(FINNISH)
    assert (doc._.hbparse_language, doc._.hbparse_errors[0]["end"]) == ("fi", len(doc))


@pytest.mark.parametrize("language", ["de", "tl", "xx"])
def test_a_saved_pipeline_keeps_its_own_model_whatever_its_language(spacy, tmp_path, language):
    """A release saved English's in any pipeline whose config named no model."""
    stored = FIXTURES / "v3-text.model"
    nlp = with_component(spacy, language, model=str(stored))
    nlp.to_disk(tmp_path)
    shutil.copy(stored, tmp_path / "hbparse" / "parser.model")
    loaded = spacy.load(tmp_path, config={"components.hbparse.model": None})
    assert analysis(loaded(GERMAN)) == analysis(nlp(GERMAN))


def test_white_space_hangs_from_a_word_of_its_own_document(nlp):
    docs = list(nlp.pipe(["Go  home ", " \n", "\nStay", "_"]))
    assert [[(t.head.i, t.pos_, t.lemma_) for t in doc if t.is_space] for doc in docs] == [
        *[[(0, "SPACE", " ")], [(0, "SPACE", " \n")], [(1, "SPACE", "\n")], []]
    ]
    assert (docs[1][0].dep_, docs[3][0].lemma_) == ("ROOT", "_")


def test_a_batch_may_be_skipped_whole(spacy):
    nlp = with_component(spacy, "en", options={"skip_invalid": True, "enhanced": True})
    size = limits.SENTENCE_WORDS + 1
    doc = nlp(spacy.tokens.Doc(nlp.vocab, ["no"] * size, sent_starts=[True] + [False] * (size - 1)))
    assert ({token.head.i for token in doc}, len(doc._.hbparse_errors)) == ({0}, 1)


def test_names_become_entities_around_those_that_are_set(spacy, names_model):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "STATE", "pattern": "York"}])
    options = {"entities": True, "n_best": 2}
    nlp.add_pipe("hbparse", config={"model": str(names_model), "options": options})
    empty, dry, doc = nlp.pipe(["", "The rain did not stop.", f"\n{named.TEXT}"])
    assert (empty.ents, dry.ents, dry.has_annotation("ENT_IOB")) == ((), (), True)
    expected = [*named.NAMES[:2], ("York", "STATE"), *named.NAMES[3:]]
    assert [(name.text, name.label_) for name in doc.ents] == expected
    example = spacy.training.Example(nlp(doc.text), doc)
    assert nlp.get_pipe("hbparse").score([example])["ents_f"] == 1
