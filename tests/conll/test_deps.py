"""Reading the DEPS column."""

import pytest

import hbparse
from hbparse.io.conll.deps import deps_value, enhanced_arcs


def line(number, form, head, deps):
    return f"{number}\t{form}\t_\t_\t_\t_\t{head}\tdep\t{deps}\t_\n"


@pytest.mark.parametrize(
    ("value", "arcs"),
    [
        ("_", []),
        ("", []),
        ("12", []),
        ("0:root", [(0, "root")]),
        ("2:nsubj|12.1:obj|14:obl:in_front_of", [(2, "nsubj"), (14, "obl:in_front_of")]),
    ],
)
def test_arcs_are_those_between_words(value, arcs):
    assert enhanced_arcs(line(1, "a", 0, value).split("\t")) == arcs


def test_arcs_are_written_once_and_by_number():
    assert deps_value([(10, "obj"), (9, "obl"), (9, "iobj"), (10, "obj")]) == "9:iobj|9:obl|10:obj"
    assert deps_value([]) == "_"


def test_a_word_has_its_heads_and_names_one_out_of_range(tmp_path):
    path = tmp_path / "x.conllu"
    lines = line(1, "a", 2, "2:nsubj|3:obj"), line(2, "b", 0, "0:root"), line(3, "c", 2, "4:conj")
    path.write_text("".join(lines))
    a, b, c = next(hbparse.read(path)).sentences[0]
    assert (a.deps, b.deps) == ([(b, "nsubj"), (c, "obj")], [(None, "root")])
    with pytest.raises(hbparse.HbparseError, match=r"x.conllu.*3.*the head 4 in DEPS"):
        c.deps  # noqa: B018
