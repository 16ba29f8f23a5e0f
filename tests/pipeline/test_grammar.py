"""A network with random weights breaks every rule that it may; the UD validator is the judge."""

import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import conllu
import numpy as np
import pytest
from udapi.core.root import Root
from udtools.utils import get_caused_nonprojectivities, get_gap

import hbparse
from hbparse.decoders.graph.walks import intrudes
from hbparse.io.conll.sentence import Sentence, bare_word
from hbparse.network.model.file import load_model
from hbparse.network.model.ready import bundled_models
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions

from support import DEV, TEST, all_trees, conll, has_crossing, random_model, read_token_lists

SENTENCES = [[token["form"] for token in s] for path in (DEV, TEST) for s in read_token_lists(path)]


@pytest.fixture(scope="module", params=[0, 1])
def parser(request):
    model = random_model("default", request.param)[0]
    for name, weight in model.weights.items():  # so that every label and tag turns up
        weight *= 0 if name.endswith("bias") else 3
    return hbparse.Parser(model)


def syntax_errors(parsed, folder):
    for number, sentence in enumerate(parsed):
        sentence.metadata |= {"sent_id": number, "text": " ".join(t["form"] for t in sentence)}
    (folder / "out").write_text("".join(sentence.serialize() for sentence in parsed))
    command = [
        Path(sys.executable).with_name("udvalidate"),
        "--lang=en",
        "--level=3",
        "--max-err=0",
    ]
    report = subprocess.run([*command, folder / "out"], capture_output=True, text=True)
    return re.findall(r"L[123] (?:SYNTAX|FORMAT) ([\w-]+)", report.stdout + report.stderr)


def test_trees_pass_the_validator(parser, tmp_path):
    free = [tree for d in ("bounded", "mst") for tree in parser.parse(SENTENCES, d)]
    assert len(set(syntax_errors(free, tmp_path))) > 6
    trees = {
        d: list(parser.parse(SENTENCES, d, grammar=True)) for d in ("bounded", "mst", "eisner")
    }
    trees["own"] = list(parser.parse(SENTENCES, grammar=True))
    trees["n-best"] = list(parser.parse(SENTENCES, "beam", grammar=True, n_best=2))
    assert syntax_errors([tree for found in trees.values() for tree in found], tmp_path) == []
    assert not any(has_crossing([token["head"] for token in tree]) for tree in trees["eisner"])


def shuffled_sentences():
    chance = random.Random(0)
    return [*SENTENCES, *(chance.sample(forms, len(forms)) for forms in SENTENCES * 6)]


def columns(parsed):
    return [[(t["head"], t["deprel"], t["upos"]) for t in tree] for tree in parsed]


def test_a_ready_model_obeys_the_grammar_unless_told_otherwise(tmp_path):
    parser, sentences = hbparse.load("english-fast"), shuffled_sentences()
    free = list(parser.parse(sentences, grammar=False))
    assert len(set(syntax_errors(free, tmp_path))) > 2
    for options in ({}, {"scores": True}, {"n_best": 2}, {"keep_heads": True}):
        assert syntax_errors(list(parser.parse(sentences, **options)), tmp_path) == []
    named = (columns(parser.parse(sentences, "bounded", grammar=g)) for g in (None, False, True))
    assert next(named) == next(named) != next(named)
    shutil.copy(bundled_models()["english-fast"], tmp_path / "mine")
    assert columns(hbparse.load(tmp_path / "mine").parse(sentences)) == columns(free)


def test_only_a_sentence_that_breaks_a_rule_is_searched_again_whatever_its_batch():
    stages = ModelStages(load_model(bundled_models()["english-fast"]))
    sentences = [Sentence([bare_word(*w) for w in enumerate(s, 1)]) for s in shuffled_sentences()]
    free, ruled = (stages.run(sentences, ParseOptions(grammar=g)) for g in (False, None))
    outcomes = Counter()
    for sentence, before, after in zip(sentences, free, ruled, strict=True):
        [old], [new] = before.parse.trees, after.parse.trees
        is_searched_again = after.parse.predictions > before.parse.predictions
        assert is_searched_again or (old.heads, old.labels) == (new.heads, new.labels)
        outcomes[is_searched_again, before.outputs[0].words != after.outputs[0].words] += 1
        [alone] = stages.run([sentence], ParseOptions())
        assert alone.outputs[0].words == after.outputs[0].words
    assert set(outcomes) == {(False, False), (False, True), (True, True)}
    assert outcomes[False, False] > len(sentences) / 2


@pytest.mark.parametrize("decoder", ["greedy", "bounded", "mst", "hill-climb"])
def test_at_most_one_works_with_every_family(parser, decoder):
    def repeated(**options):
        trees = parser.parse(SENTENCES, decoder, **options)
        slots = (Counter((t["head"], t["deprel"].split(":")[0]) for t in tree) for tree in trees)
        return {label for counts in slots for (_, label), count in counts.items() if count > 1}

    limited = repeated()
    assert limited
    assert not limited & repeated(at_most_one=sorted(limited))


@pytest.mark.parametrize("decoder", ["bounded", "mst"])
def test_given_columns_and_kept_arcs_win(fast_model, decoder):
    words = [("The", "VERB", 2, "det"), ("dog", "_", 5, "nsubj"), ("cat", "_", 5, "nsubj")]
    given = conllu.parse(conll(*words, ("boat",), ("slept",), (".", "NOUN")))
    [parsed] = hbparse.parse(given, fast_model, decoder=decoder, grammar=True, keep_heads=True)
    assert [(t["head"], t["deprel"]) for t in parsed[:3]] == [word[2:] for word in words]
    assert (parsed[0]["upos"], parsed[5]["upos"]) == ("VERB", "NOUN")
    assert (parsed[3]["head"], parsed[3]["deprel"]) != (5, "nsubj")
    assert parsed[5]["deprel"] != "punct"


def test_punctuation_is_forbidden_just_where_the_validator_says():
    for heads in all_trees(5):
        root = Root()
        nodes = [root, *(root.create_child() for _ in heads)]
        for node, head in zip(nodes[1:], heads, strict=True):
            node.parent = nodes[head]
        for word, head in enumerate(heads, 1):
            if head and word not in heads:
                theirs = get_gap(nodes[word]) or get_caused_nonprojectivities(nodes[word])
                assert intrudes(np.array([-1, *heads]), head, word) == bool(theirs), (heads, word)
