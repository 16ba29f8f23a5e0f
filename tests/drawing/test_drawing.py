from html.parser import HTMLParser
from xml.etree import ElementTree

from wcwidth import wcswidth

from hbparse.drawing.diagram import diagram_of
from hbparse.drawing.svg import draw_html, draw_svg
from hbparse.drawing.terminal import draw_text

from support import sentence

HOSTILE = ["</svg><script>", "&amp;", "\"'", "\x1b[2J"]


def test_the_terminal_picture_with_doubt_and_an_error():
    system = sentence(("Go", "VERB", 0, "root"), ("on", "ADP", 1, "case", "ArcProb=0.31"))
    gold = sentence(("Go", "VERB", 0, "root"), ("on", "ADP", 1, "advmod"))
    assert draw_text(diagram_of(system, gold), colour=False).splitlines() == [
        "# Go on",
        "1 ─┬─► Go  VERB  root",
        "2  ╰─► on  ADP   case  ? 0.31  ✗ gold: advmod of Go (1)",
        "",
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
    assert "script" not in tags


def test_unparsed_and_cyclic_input_can_be_drawn():
    diagram = diagram_of(sentence(("a",), ("b", "_", 2), ("c", "_", 4), ("d", "_", 3)))
    assert len(draw_text(diagram, colour=True).splitlines()) == 6
    assert draw_svg([diagram]).count("<path") == 6
