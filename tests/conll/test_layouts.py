"""Files with other columns than CoNLL-U's."""

import conllu
import pytest

import hbparse

from support import rows_of, run

WORDS = ["The", "dog", "slept", "."]
HEADS, LABELS = ["2", "3", "0", "3"], ["det", "nsubj", "root", "punct"]


def table(template):
    rows = [template.format(n, form).replace(" ", "\t") for n, form in enumerate(WORDS, 1)]
    return "\n".join(rows) + "\n\n"


def columns(text):
    return list(map(list, zip(*rows_of(text), strict=True)))


def test_a_header_says_where_the_columns_are(fast_model):
    header = "# global.columns = ID FORM PARSEME:MWE DEPREL HEAD UPOS\n"
    output = run("parse", "-m", fast_model, stdin=header + table("{} {} 1:VID _ _ X") * 2)[0]
    assert output.startswith(header)
    assert columns(output)[2:] == [["1:VID"] * 8, LABELS * 2, HEADS * 2, ["X"] * 8]


def test_a_header_without_a_tree_gains_its_columns(fast_model):
    output = run("parse", "-m", fast_model, stdin="# global.columns = ID FORM\n" + table("{} {}"))[
        0
    ]
    assert output.startswith("# global.columns = ID FORM HEAD DEPREL\n")
    assert columns(output)[2:] == [HEADS, LABELS]


def test_the_api_keeps_columns_of_a_files_own(fast_model):
    header = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC NER\n"
    [parsed] = hbparse.parse(conllu.parse(header + table("{} {}" + " _" * 8 + " O")), fast_model)
    assert [(token["deprel"], token["ner"]) for token in parsed] == [(x, "O") for x in LABELS]


@pytest.mark.parametrize("projective_tree", ["", " 0 TOP"])
def test_scores_stay_out_of_conll_x_columns(fast_model, projective_tree):
    given = table("{} {} _ X X _ _ _" + projective_tree)
    output = run("parse", "-m", fast_model, "--scores", stdin=given)[0]
    assert columns(output)[6:] == [HEADS, LABELS, *columns(given)[8:]]
    assert len(conllu.parse(output)[0].metadata["hbparse_arc_probabilities"].split()) == 4


@pytest.mark.parametrize(
    ("header", "message"), [("ID HEAD", "must include ID and FORM"), ("ID FORM ID", "twice")]
)
def test_a_senseless_header_is_refused(header, message):
    error = run("parse", stdin=f"# global.columns = {header}\n1\ta\n", status=1)[1]
    assert "<stdin>:1:" in error
    assert message in error
