"""The scripts that prepare what the English models learn from."""

import runpy

import numpy as np
import pytest

from hbparse.io.conll.treebank import read_treebank
from hbparse.network.model.vocabulary import UNKNOWN

from support import ROOT


def test_the_lexicon_has_regular_forms_where_wordnet_lists_no_other(script, tmp_path):
    lemmas = {"noun": "fox city calf boatman LCD sea_cow", "verb": "hop hope agree try sing"}
    lemmas |= {"adj": "icy(a) beautiful", "adv": "soon"}
    irregular = {"noun": "calves calf", "verb": "hopped hop\nhopping hop\nsang sing"}
    for kind, words in lemmas.items():
        senses = "".join(f"00000001 03 n 01 {word} 0 000 | a gloss\n" for word in words.split())
        (tmp_path / f"data.{kind}").write_text(f"  1 The licence.  \n{senses}")
        (tmp_path / f"{kind}.exc").write_text(irregular.get(kind, ""))
    script("english_lexicon", ".", "out")
    licence, *rows = (tmp_path / "out").read_text().splitlines()
    forms = {}
    for lemma, form, _ in map(str.split, rows):
        forms.setdefault(lemma, set()).add(form)
    assert licence == "# The licence."
    assert "boatmen" in forms.pop("boatman")
    assert {lemma: " ".join(sorted(found - {lemma})) for lemma, found in forms.items()} == {
        **{"fox": "foxes", "city": "cities", "calf": "calves", "LCD": ""},
        **{"hop": "hopped hopping hops", "hope": "hoped hopes hoping", "try": "tried tries trying"},
        **{"agree": "agreed agreeing agrees", "sing": "sang singing sings"},
        **{"icy": "icier iciest", "beautiful": "", "soon": ""},
    }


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


def test_short_sentences_are_pruned_from_sure_clauses(script, tmp_path):
    (tmp_path / "in").write_text("".join(map(long_sentence, range(150))))
    script("short_sentences", "in", "out")
    found = set()
    for tree in read_treebank("out"):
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
    script("short_sentences", "in", "out")
    assert not any("obj" in tree.labels for tree in read_treebank("out") if len(tree.heads) < 7)


def test_a_blend_mixes_a_new_word_with_the_unknown_one_and_keeps_a_new_class():
    blend = runpy.run_path(str(ROOT / "scripts" / "blend.py"))
    start, trained = np.zeros((UNKNOWN + 2, 1)), np.ones((UNKNOWN + 3, 1))
    start[UNKNOWN], share = -1, blend["TRAINED_SHARE"]
    words, classes = (blend["blended"](name, start, trained) for name in ("a.table", "a.weight"))
    assert words[-2:, 0] == pytest.approx([share, 2 * share - 1])
    assert classes[-2:, 0] == pytest.approx([share, 1])
