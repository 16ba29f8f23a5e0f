import copy
import dataclasses
import inspect
import itertools
import pickle
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import conllu
import numpy as np
import pytest

import hbparse
from hbparse import HbparseError, limits
from hbparse.decoders.scheduling.registry import DECODERS
from hbparse.io.conll.sentence import Sentence
from hbparse.io.conll.tokenlist import tokens_and_metadata
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.training.training_options import RunOptions, TrainingOptions

from support import TEST, conll, is_tree, random_model, sentence

WORDS = ["The", "old", "dog", "found", "a", "key", "in", "the", "garden", "."]


@pytest.fixture(scope="module")
def parser(fast_model):
    return hbparse.load(fast_model)


def arcs(sentence):
    return [(token["head"], token["deprel"]) for token in sentence]


def with_given(given):
    words = [(form, "_", *given.get(number, ())) for number, form in enumerate(WORDS, 1)]
    return conllu.parse(conll(*words))


def test_parsing_does_not_import_dynet(fast_model):
    code = "import hbparse, sys; list(hbparse.parse([['a']], sys.argv[1])); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, fast_model], text=True).split()
    assert "hbparse.api.parser" in modules
    assert "dynet" not in modules


def test_parse_is_lazy_and_leaves_its_input_alone(parser):
    assert isinstance(next(parser.parse(itertools.repeat(WORDS))), conllu.TokenList)
    given = conllu.parse(TEST.read_text())
    before = copy.deepcopy(given)
    parsed = list(parser.parse(given, scores=True))
    assert given == before
    assert [s.metadata["sent_id"] for s in parsed] == [s.metadata["sent_id"] for s in given]


@pytest.mark.parametrize("decoder", DECODERS)
def test_unseen_words_and_tiny_sentences(parser, decoder):
    sentences = [["ᚠᚢ"], [], ["中文", "a  b", "_", "#", "😀"]]
    parsed = list(parser.parse(sentences, decoder, scores=True))
    assert [[token["form"] for token in sentence] for sentence in parsed] == sentences
    assert arcs(parsed[0]) == [(0, "root")]
    assert is_tree([token["head"] for token in parsed[2]])
    assert all(0 <= float(token["misc"]["ArcProb"]) <= 1 for token in parsed[2])
    assert parsed[2].score <= 0


@pytest.mark.parametrize("decoder", DECODERS)
def test_given_heads_are_ignored_unless_kept(parser, decoder):
    given = {1: (6, "amod"), 3: (9, "made:up"), 4: ("_", "obj"), 7: (2, "_")}
    if decoder.startswith("eisner"):
        given = {1: (2, "amod"), 3: (6, "made:up"), 4: ("_", "obj"), 7: (8, "_")}
    [free], [ignoring] = parser.parse([WORDS], decoder), parser.parse(with_given(given), decoder)
    [kept] = parser.parse(with_given(given), decoder, keep_heads=True)
    assert arcs(ignoring) == arcs(free)
    assert is_tree([head for head, _ in arcs(kept)])
    assert [head == 0 for head, _ in arcs(kept)] == [label == "root" for _, label in arcs(kept)]
    for number, wanted in given.items():
        assert all(w in ("_", got) for w, got in zip(wanted, arcs(kept)[number - 1], strict=True))


@pytest.mark.parametrize(
    ("given", "decoder", "message"),
    [
        ({1: (2,), 2: (1,)}, "bounded", "cycle"),
        ({1: (0,), 2: ("_", "root")}, "mst", "second root"),
        ({1: (11,)}, "greedy", "out of range"),
        ({1: (3,), 2: (4,)}, "eisner", "no projective tree.*mst"),
        (dict.fromkeys(range(1, 11), ("_", "obj")), "beam", "no word is left to be the root"),
    ],
)
def test_impossible_constraints_name_the_sentence(parser, given, decoder, message):
    with pytest.raises(HbparseError, match=f"sentence 2:.*{message}"):
        list(parser.parse([WORDS, *with_given(given)], decoder, keep_heads=True))


def test_at_most_one(parser):
    given = with_given({3: (4, "nsubj"), 6: (4, "nsubj:pass")})
    with pytest.raises(HbparseError, match="no tree that obeys --at-most-one"):
        list(parser.parse(given, "ilp", keep_heads=True, at_most_one=["nsubj"]))
    words = ["The", "the", "the", "dog", "slept", "."]
    for decoder, limit, repeats in [("mst", [], True), ("ilp", ["det"], False)]:
        [parsed] = parser.parse([words], decoder, at_most_one=limit)
        heads = [head for head, label in arcs(parsed) if label == "det"]
        assert (len(heads) > len(set(heads))) == repeats


def test_tags_are_filled_kept_or_replaced(parser):
    tagged = [[("The", "X"), ("dog", "_"), ("slept", "VERB")]]
    [kept], [retagged] = parser.parse(tagged), parser.parse(tagged, retag=True)
    assert [token["upos"] for token in kept] == ["X", "NOUN", "VERB"]
    assert retagged[0]["upos"] == "DET"


def test_evaluate_takes_sentences_as_well_as_files(parser, tmp_path):
    parsed = list(parser.parse(conllu.parse(TEST.read_text())))
    (tmp_path / "out").write_text("".join(sentence.serialize() for sentence in parsed))
    assert hbparse.evaluate(TEST, parsed) == hbparse.evaluate(TEST, tmp_path / "out")


def test_n_best(parser):
    ranked = list(parser.parse([WORDS], n_best=4))
    assert [sentence.rank for sentence in ranked] == [1, 2, 3, 4]
    assert [s.score for s in ranked] == sorted((s.score for s in ranked), reverse=True)
    assert len({tuple(arcs(sentence)) for sentence in ranked}) == 4


def test_only_bounded_search_proves(parser):
    proofs = {d: next(parser.parse([WORDS], d, 500)).proven_optimal for d in ("bounded", "beam")}
    assert proofs == {"bounded": True, "beam": False}


@pytest.mark.parametrize("decoder", ["bounded", "mst"])
def test_a_sentence_of_two_thousand_words(parser, decoder):
    [parsed] = parser.parse([WORDS * 200], decoder)
    assert is_tree([token["head"] for token in parsed])


def test_limits(parser, monkeypatch):
    with pytest.raises(HbparseError, match="limit of 1,000 words"):
        list(parser.parse([["a"] * 1001], "eisner"))
    monkeypatch.setattr(limits, "SEARCH_STATES", 200)
    with pytest.raises(HbparseError, match=r"sentence 1:.*lower -b"):
        list(parser.parse([WORDS], "beam", 50))
    long, short = parser.parse([WORDS, ["Yes"]], "beam", 50, skip_invalid=True)
    assert "lower -b" in long.metadata["hbparse_error"]
    assert arcs(short) == [(0, "root")]


@pytest.mark.parametrize(
    ("sentences", "options", "message"),
    [
        ("A string.", {}, "parse_text"),
        (["A", "sentence"], {}, "expected a list of words"),
        (conllu.parse(conll(("a",)))[0], {}, "expected a list of words"),
        ([["a\tb"]], {}, "without tabs"),
        ([None], {}, "expected a list of words"),
        (42, {}, "a list of sentences"),
        ([WORDS], {"b": "8"}, "-b must be from 1"),
        ([WORDS], {"guidance": float("nan")}, "--guidance must be"),
        ([WORDS], {"decoder": "best"}, "among greedy"),
        ([WORDS], {"b": 0}, "-b must be from 1"),
        ([WORDS], {"n_best": 10**6}, "limit of 10,000"),
        ([WORDS], {"decoder": "mst", "n_best": 2}, "use it with --decoder beam"),
        ([WORDS], {"cutoff": True}, "use it with --decoder backtrack"),
        ([WORDS], {"decoder": "backtrack", "cutoff": True}, "hbparse train-cutoff"),
        ([WORDS], {"decoder": "ilp", "at_most_one": ["subject"]}, "no label 'subject'"),
    ],
)
def test_mistakes_get_a_remedy(parser, sentences, options, message):
    with pytest.raises(HbparseError, match=message):
        list(parser.parse(sentences, **options))


def test_a_paper_model_needs_tags_and_has_no_arc_scorer(paper_model):
    parser = hbparse.load(paper_model)
    with pytest.raises(HbparseError, match="sentence 1:1: UPOS is missing"):
        list(parser.parse([WORDS]))
    with pytest.raises(HbparseError, match="default or fast preset"):
        parser.parse([WORDS], "mst")
    [parsed] = parser.parse([[("The", "DET"), ("dog", "NOUN"), ("slept", "VERB"), ("x", "NEW")]])
    assert arcs(parsed)[:2] == [(2, "det"), (3, "nsubj")]


def test_a_parser_pickles_as_its_path_while_the_file_lasts(fast_model, paper_model, tmp_path):
    path = shutil.copy(fast_model, tmp_path / "my.model")
    parser = hbparse.load(path)
    small, expected = pickle.dumps(parser), list(parser.parse([WORDS]))
    assert len(small) < 500
    assert list(pickle.loads(small).parse([WORDS])) == expected
    shutil.copy(paper_model, path)
    with pytest.raises(HbparseError, match="not the model that this parser was pickled from"):
        pickle.loads(small)
    assert list(pickle.loads(pickle.dumps(parser)).parse([WORDS])) == expected


def test_sentences_draw_themselves(parser):
    [parsed] = parser.parse([["<b>", "&", '"']])
    assert {"<b>", "&", '"'} <= set(ElementTree.fromstring(parsed._repr_svg_()).itertext())


@pytest.mark.parametrize("text", [None, 42, b"Yes."])
def test_parse_text_takes_only_text(parser, text):
    with pytest.raises(HbparseError, match="takes a string"):
        parser.parse_text(text)


def test_none_means_the_default(parser):
    found = [next(parser.parse([WORDS], "selectional", **o)) for o in ({}, {"margin": None})]
    assert found[0].predictions == found[1].predictions


def test_skip_invalid_loses_nothing(parser):
    bad, none, good = parser.parse([["a", "b\tc", ""], None, ["Yes"]], skip_invalid=True)
    assert [token["form"] for token in bad] == ["a", "b\tc", ""]
    assert ("hbparse_error" in bad.metadata, "hbparse_error" in none.metadata) == (True, True)
    assert arcs(good) == [(0, "root")]


def test_tokens_are_what_conllu_reads():
    choices = [["_", "NN"], ["_", "Case=Nom|Number=Sing"], ["_", "0", "300"], ["dep"]]
    choices += [["_", "1:dep"], ["_", "SpaceAfter=No|Flag"]]
    lines = [["1", "Dogs", "dog", "NOUN", *rest] for rest in itertools.product(*choices)]
    tokens, _ = tokens_and_metadata(Sentence(lines))
    [expected] = conllu.parse("\n".join(map("\t".join, lines)))
    assert [list(token.items()) for token in tokens] == [list(token.items()) for token in expected]


def test_misc_keeps_a_second_equals_sign_and_a_copy_its_score(parser):
    given = conllu.TokenList([{"id": 1, "form": "Yes", "misc": {"Gloss": "a=b"}}])
    [parsed] = parser.parse([given], scores=True)
    assert parsed[0]["misc"]["Gloss"] == "a=b"
    assert parsed.copy().score == parsed.score is not None


@pytest.mark.parametrize("decoder", ["bounded", "mst"])
def test_a_kept_label_is_as_probable_as_the_model_finds_it(parser, decoder):
    def probability(label):
        [parsed] = parser.parse(with_given({3: (4, label)}), decoder, keep_heads=True, scores=True)
        assert parsed[2]["deprel"] == label
        return float(parsed[2]["misc"]["ArcProb"])

    assert probability("nsubj:new") == probability("nsubj") > 0.5
    assert probability("nsbj") == 0


def test_an_unknown_kept_label_spoils_neither_n_best_nor_at_most_one(parser):
    given = with_given({3: (4, "nsbj"), 6: (4, "nsubj")})
    assert len({tuple(arcs(s)) for s in parser.parse(given, keep_heads=True, n_best=4)}) == 4
    [parsed] = parser.parse(given, "ilp", keep_heads=True, at_most_one=["nsubj"])
    assert [arcs(parsed)[word] for word in (2, 5)] == [(4, "nsbj"), (4, "nsubj")]
    given = with_given({3: (4, "nsubj:new"), 6: (4, "nsubj")})
    with pytest.raises(HbparseError, match="--at-most-one"):
        list(parser.parse(given, "ilp", keep_heads=True, at_most_one=["nsubj"]))


@pytest.mark.parametrize(
    ("function", "options", "others"),
    [
        (hbparse.Parser.parse, ParseOptions, {"self", "sentences"}),
        (hbparse.train, TrainingOptions, {"train", "dev", "output"}),
        (hbparse.train_cutoff, RunOptions, {"train", "model", "dev", "output"}),
    ],
)
def test_the_keywords_are_the_declared_options(function, options, others):
    parameters = inspect.signature(function).parameters
    keywords = {name: p.default for name, p in parameters.items() if name not in others}
    assert keywords == {field.name: field.default for field in dataclasses.fields(options)}


def test_gap1_counts_its_fallbacks_and_anneal_never_loses_to_hill_climbing():
    parser, sentences = (
        hbparse.Parser(random_model("default")[0]),
        [WORDS[n:] * 2 for n in range(8)],
    )

    def objectives(decoder, **options):
        trees = parser.parse(sentences, decoder, scores=True, **options)
        return np.array([float(tree.metadata["hbparse_objective"]) for tree in trees])

    gains = objectives("anneal") - objectives("hill-climb")
    assert gains.min() >= 0 < gains.max()
    assert (objectives("hill-climb", arity_weight=0) != objectives("hill-climb")).all()
    assert (objectives("eisner") <= objectives("gap1", max_work=5000)).all()
    results = parser._pipeline.run([sentence(*zip(WORDS * 2))], ParseOptions("gap1", max_work=1))
    assert results[0].parse.fell_back


def test_long_crossing_arcs_are_kept_or_quickly_refused(parser):
    def keeping(heads):
        given = conllu.parse(conll(*(("dog", "_", head) for head in heads)))
        return [token["head"] for token in next(parser.parse(given, keep_heads=True))]

    braid = [*range(3, 601), 600, 0]
    assert keeping(braid[:50] + ["_"] * 550)[:50] == braid[:50]
    with pytest.raises(HbparseError, match=r"cross so much.*mst"):
        keeping([*range(301, 601), *range(302, 601), 0])


def test_a_short_sentence_goes_by_those_around_it():
    english = "We walked along the river until it was too dark to see the path .".split()  # noqa: SIM905
    german = "Wir gingen am Fluss entlang , bis es zu dunkel war , um den Weg zu sehen .".split()  # noqa: SIM905
    name, parser = ["Anna", "Berg"], hbparse.load()

    def languages(sentences):
        return [sentence.metadata["hbparse_language"] for sentence in parser.parse(sentences)]

    assert languages([name, german]) == ["de", "de"]
    found = languages(iter([*[english] * 80, name, german, name, name, english, name]))
    assert found[80:] == ["en", "de", "de", "de", "en", "en"]
