"""The geometry is read back from the SVG, so none of this relies on how it was worked out."""

import re
import unicodedata
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hbparse.io.conll.reader import parse_block, read_conll
from hbparse.tools.drawing.diagram import diagram_of
from hbparse.tools.drawing.svg import draw_svg

from support import conll, sentence

_ADVANCE, _ASCENT, _DESCENT = 0.602, 0.76, 0.24  # of DejaVu Sans Mono and Menlo, in ems


def text_boxes(element, size=None):
    """(text, (left, top, right, bottom)), for text that is centred on its x."""
    size = float(element.get("font-size", size or 0))
    if element.tag.endswith("text") and element.text:
        cells = sum(1 + (unicodedata.east_asian_width(c) == "W") for c in element.text)
        x, y, half = float(element.get("x")), float(element.get("y")), cells * size * _ADVANCE / 2
        yield element.text, (x - half, y - _ASCENT * size, x + half, y + _DESCENT * size)
    for child in element:
        yield from text_boxes(child, size)


def stroke_boxes(svg):
    """A box around each piece of each path."""
    for path in svg.iterfind(".//{*}path"):
        x = y = 0
        for command, numbers in re.findall(r"([A-Za-z])([^A-Za-z]*)", path.get("d")):
            *_, a, b = 0, 0, *map(float, numbers.split())
            ends = {"M": (a, b), "H": (b, y), "V": (x, b), "h": (x + b, y), "v": (x, y + b)}
            to_x, to_y = ends.get(command, (x + a, y + b))
            if command != "M":
                yield min(x, to_x) - 1, min(y, to_y) - 1, max(x, to_x) + 1, max(y, to_y) + 1
            x, y = to_x, to_y


def overlap(a, b):
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def struck_through(svg):
    strokes = list(stroke_boxes(svg))
    return [text for text, box in text_boxes(svg) if any(overlap(box, line) for line in strokes)]


def drawn(words):
    return ElementTree.fromstring(draw_svg([diagram_of(words)], with_legend=False))


@st.composite
def graphs(draw):
    """Any heads at all, so with crossings, cycles and several roots; and DEPS, and a range."""
    size = draw(st.integers(2, 14))
    forms = st.sampled_from([".", "et", "interpretationem", "我們的", "שלום"])
    labels = st.sampled_from(["cc", "obj", "nsubj:pass", "acl:relcl:of_some_length"])
    heads, notes = st.integers(0, size), st.sampled_from(["_", "ArcProb=0.2"])
    rows = [(draw(forms), "X", draw(heads), draw(labels), draw(notes)) for _ in range(size)]
    lines, first = conll(*rows).strip().split("\n"), draw(st.integers(1, size - 1))
    lines.insert(first - 1, f"{first}-{first + 1}\t{draw(forms)}" + "\t_" * 8)
    words = parse_block(lines, "test", 1)
    for word in words.words:
        word[8] = f"{draw(heads)}:{draw(labels)}"
    return words


@given(graphs())
def test_no_line_or_other_text_runs_through_any_text(words):
    svg = drawn(words)
    boxes = [box for _, box in text_boxes(svg)]
    assert len(boxes) > 4 * len(words.words)
    assert struck_through(svg) == []
    assert not any(overlap(*pair) for pair in combinations(boxes, 2))
    for left, top, right, bottom in [*boxes, *stroke_boxes(svg)]:
        assert 0 <= left < right <= float(svg.get("width"))
        assert 0 <= top < bottom <= float(svg.get("height"))


@settings(max_examples=30)
@given(graphs())
def test_each_arc_joins_its_words_and_carries_its_own_label(words):
    svg = drawn(words)
    centres = [float(text.get("x")) for text in svg.iterfind(".//{*}text[@class='form']")]
    arcs = [g for g in svg.iterfind(".//{*}g[@data-head]") if g.get("class").startswith("arc")]
    assert sorted(int(arc.get("data-id")) for arc in arcs) == [*range(1, len(centres) + 1)]
    for arc in arcs:
        word = int(arc.get("data-id"))
        head, label = words.words[word - 1][6:8]
        first, *_, tip, _, _ = stroke_boxes(arc)
        [(text, box)] = text_boxes(arc, 12)
        assert abs(first[0] - centres[(int(head) or word) - 1]) < 10
        assert abs(tip[2] - centres[word - 1]) < 2
        assert text.startswith(label)
        under = box[0], box[3], box[2], box[3] + 4
        assert any(overlap(under, line) for line in stroke_boxes(arc))


def test_latin_trees_are_legible(treebanks):
    trees = [*read_conll(str(treebanks / "la_perseus" / "la_perseus-ud-test.conllu"))][:100]
    assert [struck_through(drawn(tree)) for tree in trees] == [[]] * 100


@pytest.mark.parametrize(("form", "is_mirrored"), [("שלום", True), ("كتاب", True), ("a", False)])
def test_right_to_left_words_and_brackets_run_from_the_right(form, is_mirrored):
    svg = drawn(sentence(("(", "X", 2), (form, "X", 0), (")", "X", 2)))
    first, _, last = svg.iterfind(".//{*}text[@class='form']")
    assert (float(first.get("x")) > float(last.get("x"))) == is_mirrored
    assert (first.get("direction") == "rtl") == is_mirrored
