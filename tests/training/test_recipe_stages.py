"""Single stages of a recipe."""

import numpy as np
import pytest

import hbparse
from hbparse.io.conll.reader import read_conll
from hbparse.io.conll.treebank import gold_tree
from hbparse.network.model.file import load_model
from hbparse.network.model.multilingual import in_language
from hbparse.network.model.ready import model_path
from hbparse.network.model.vocabulary import UNKNOWN
from hbparse.training.recipes.blend import blended_weights
from hbparse.training.recipes.short_sentences import with_short_sentences
from hbparse.training.recipes.storing import without_rarest_spellings

from support import FIXTURES, TRAIN


def long_sentence(number, sureness=0.99):
    words = [
        "The the DET DT _ 2 det",
        "Baker baker NOUN NN Number=Sing 4 nsubj",
        "often often ADV RB _ 4 advmod",
        f"x{number}ched x{number}ch VERB VBD Tense=Past 0 root",
        "those that DET DT _ 7 det",
        "bread bread NOUN NN Number=Sing 7 compound",
        "tins tin NOUN NNS Number=Plur 4 obj",
    ]
    rows = (
        f"{n} {word} _ ArcProb={sureness}".replace(" ", "\t") for n, word in enumerate(words, 1)
    )
    return "\n".join(rows) + "\n\n"


def pruned(path):
    return [gold_tree(sentence, False) for sentence in with_short_sentences(read_conll(path))]


def test_short_sentences_are_pruned_from_sure_clauses(tmp_path):
    (tmp_path / "in").write_text("".join(map(long_sentence, range(150))))
    found = set()
    for tree in pruned(tmp_path / "in"):
        forms = [form.lstrip("xX0123456789") for form in tree.sentence.column(1)]
        heads = ["" if head == 0 else forms[head - 1] for head in tree.heads]
        found.add(
            " ".join(
                map("/".join, zip(forms, tree.sentence.column(4), tree.labels, heads, strict=True))
            )
        )
    assert found >= {
        "Baker/NN/nsubj/ches ches/VBZ/root/ tins/NNS/obj/ches ././punct/ches",
        "Baker/NN/nsubj/ches ches/VBZ/root/ Bread/NN/compound/Tins Tins/NNS/obj/ches",
        "ch/VB/root/ tins/NNS/obj/ch ././punct/ch",
        "Bread/NN/compound/tins tins/NNS/root/",
    }
    (tmp_path / "in").write_text("".join(long_sentence(n, sureness=0.6) for n in range(20)))
    assert not any("obj" in tree.labels for tree in pruned(tmp_path / "in") if len(tree.heads) < 7)


def test_a_blend_mixes_a_new_word_with_the_unknown_one_and_keeps_a_new_class():
    start, trained = np.zeros((UNKNOWN + 2, 1)), np.ones((UNKNOWN + 3, 1))
    start[UNKNOWN] = -1
    words, classes = (blended_weights(x, start, trained, 0.6) for x in ("a.table", "a.weight"))
    assert words[-2:, 0] == pytest.approx([0.6, 0.2])
    assert classes[-2:, 0] == pytest.approx([0.6, 1])


def test_a_student_parses_its_words_before_it_is_trained(xlm_roberta):
    from hbparse.training.recipes.student_start import start_for

    teacher = in_language(load_model(model_path("multilingual")), "en")
    start, small = start_for(teacher, [TRAIN] * 4), start_for(teacher, [TRAIN])
    assert len(small.vocabularies.words) < small.architecture.word_size
    assert start.transformer is None
    parsed = hbparse.Parser(start).parse(hbparse.read(TRAIN), retag=True)
    assert hbparse.evaluate(TRAIN, parsed).las > 40


def test_a_model_may_keep_only_its_commonest_spellings():
    model = load_model(FIXTURES / "v3-default.model")
    small = without_rarest_spellings(model, 10)
    assert small.vocabularies.spellings == model.vocabularies.spellings[:10]
    assert small.weights["spellings.table"].shape == small.shapes()["spellings.table"]
    assert (small.weights["spellings.table"][-1] == model.weights["spellings.table"][12]).all()
