import re
from html.parser import HTMLParser
from xml.etree import ElementTree

from wcwidth import wcswidth

from hbparse.evaluation.differences import with_differences
from hbparse.tools.drawing.comparisons import mark_differences
from hbparse.tools.drawing.diagram import diagram_of
from hbparse.tools.drawing.report import draw_html
from hbparse.tools.drawing.svg import draw_svg
from hbparse.tools.drawing.terminal import draw_text, draw_texts
from hbparse.tools.drawing.tikz import draw_tikz

from support import run, sentence

HOSTILE = ["</svg><script>", "&amp;", "\"'", "\x1b[2J"]


def test_the_terminal_picture_with_doubt_and_an_error():
    system = sentence(("Go", "VERB", 0, "root"), ("on", "ADP", 1, "case", "ArcProb=0.31"))
    gold = sentence(("Go", "VERB", 0, "root"), ("on", "ADP", 1, "advmod"))
    [[(_, differences)]] = with_differences([system], iter([gold]))
    mark_differences(diagram := diagram_of(system), differences)
    assert "".join(draw_texts([diagram], colour=False)).splitlines() == [
        "# Go on",
        "1 ─┬─► Go  VERB  root",
        "2  ╰─► on  ADP   case  ? 0.31  ✗ gold: advmod of Go (1)",
        "",
        "# ? an arc in doubt, with its probability",
        "# ✗ differs from the gold tree",
    ]


def test_wide_scripts_line_up():
    words = sentence(("我們", "X", 2, "a"), ("e\u0301", "X", 0, "a"), ("abc", "X", 2, "a"))
    lines = draw_text(diagram_of(words), colour=False).splitlines()[1:-1]
    assert len({wcswidth(line) for line in lines}) == 1


def test_overlapping_arcs_never_share_a_level():
    nodes = diagram_of(sentence(*[("w", "_", head) for head in (3, 4, 0, 3, 1)])).nodes
    assert [node.level for node in nodes] == [1, 2, 0, 1, 3]


def test_users_text_stays_text():
    diagram = diagram_of(sentence(*[(word, word, n, word) for n, word in enumerate(HOSTILE)]))
    assert set(HOSTILE[:3]) <= set(ElementTree.fromstring(draw_svg([diagram])).itertext())
    assert "\x1b" not in draw_text(diagram, colour=False)
    tags, page = [], HTMLParser()
    page.handle_starttag = lambda tag, attributes: tags.append(tag)
    page.feed("".join(draw_html([diagram])))
    assert "svg" in tags
    assert tags.count("script") == 1


def test_unparsed_and_cyclic_input_can_be_drawn():
    diagram = diagram_of(sentence(("a",), ("b", "_", 2), ("c", "_", 4), ("d", "_", 3)))
    assert len(draw_text(diagram, colour=True).splitlines()) == 6
    assert draw_svg([diagram]).count("<path") == 6


def test_gold_carries_on_past_sentences_that_are_split_differently():
    gold = [sentence(("a", "_", 2, "x"), ("b", "_", 0, "x")), sentence(("cd", "_", 0, "x"))]
    system = [sentence(("a", "_", 2, "x"), ("b", "_", 0, "x"), ("c", "_", 2), ("d", "_", 2))]
    ends = [sentence(("e", "_", 0, label)) for label in "xy"]
    compared = with_differences([*system, ends[0]], iter([*gold, ends[1]]))
    assert [{d.position: d.gold for d in differences} for [(_, differences)] in compared] == [
        {2: "split differently", 3: "split differently"},
        {0: "y"},
    ]


def test_latex_gets_text_and_an_edge_a_word():
    words = [(r"\input{x}", "_", 2, "a_b"), ("50%&#", "$", 0, "root"), ("^^M~", "_", 2, "}")]
    comment, _, body = "".join(draw_tikz([diagram_of(sentence(*words))])).partition(r"\begin")
    assert (all(line[0] == "%" for line in comment.splitlines()), "^^" in comment) == (True, False)
    assert r"\textbackslash{}input\{x\} \& 50\%\symbol{38}\# \& \textasciicircum{}" in body
    assert re.findall(r"\\dep(\w+)\[.*\](.*)", body) == [
        *[("edge", r"{2}{1}{a\_b}"), ("root", "{2}{root}"), ("edge", r"{2}{3}{\}}")]
    ]


def test_numbers_lemmas_and_features():
    given = "1\tDogs\tdog\tNOUN\t_\tA=B|C=D\t0\troot\t_\tArcProb=0.1\n"
    plain, full = (
        run("show", "--format", "svg", *f, stdin=given)[0] for f in ([], ["--lemmas", "--feats"])
    )
    plain, full = (set(ElementTree.fromstring(svg).itertext()) for svg in (plain, full))
    assert ({"1", "dashed: in doubt, with its probability"} <= plain, full - plain) == (
        True,
        {"dog", "A=B", "C=D"},
    )


def test_enhanced_arcs_that_differ_are_drawn_in_every_format():
    words = sentence(("Ann", "X", 2, "nsubj"), ("came", "X", 0, "root"), ("went", "X", 2, "conj"))
    plain = diagram_of(words)
    deps = "2:nsubj|3:nsubj|9:obj", "0:root|2.1:obj", "2:conj:<b>_&"
    for word, value in zip(words.words, deps, strict=True):
        word[8] = value
    diagram = diagram_of(words)
    assert "".join(draw_texts([diagram], colour=False)).splitlines()[1:] == [
        "1  ╭─► Ann   X  nsubj  + nsubj of 3 went",
        "2 ─┼─► came  X  root",
        "3  ╰─► went  X  conj   + conj:<b>_& of 2 came",
        "",
        "# + an enhanced dependency",
    ]
    svg = ElementTree.fromstring(draw_svg([diagram], with_legend=False))
    texts = [(text.text, float(text.get("y"))) for text in svg.iterfind(".//{*}text")]
    below = {text: y for text, y in texts if y > dict(texts)["X"]}
    assert below["conj:<b>_&"] < below["nsubj"] < float(svg.get("height"))
    assert len(below) == 2
    assert ["enhanced dependencies" in "".join(draw_html([d])) for d in (plain, diagram)] == [
        False,
        True,
    ]
    assert r"\depedge[edge below, edge height=7ex]{3}{1}{nsubj}" in "".join(draw_tikz([diagram]))


def test_each_picture_shows_names_with_their_types():
    notes = ["NER=B-PER", "NER=I-PER", "NER=I-PER", "_", "NER=B-A_<B>"]
    words = (
        (form, "X", 0 if form == "d" else 4, "x", note)
        for form, note in zip("abcde", notes, strict=True)
    )
    diagram = diagram_of(sentence(*words))
    lines = draw_text(diagram, colour=False).splitlines()[1:-1]
    assert [line.partition(" x")[2].strip() for line in lines] == ["┐ PER", "│", "┘", "", "] A_<B>"]
    groups = ElementTree.fromstring(draw_svg([diagram])).iterfind(".//{*}g[@class='name']")
    drawn = [(group.get("data-id"), "".join(group.itertext())) for group in groups]
    assert drawn == [("1-3", "PER"), ("5-5", "A_<B>")]
    tikz = "".join(draw_tikz([diagram]))
    assert re.findall(r"wordgroup\{1\}\{(\d)\}\{(\d)\}", tikz) == [("1", "3"), ("5", "5")]
    assert r"PER \&  \&  \&  \& A\_\textless{}B\textgreater{}" in tikz
