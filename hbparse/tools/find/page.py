"""The HTML report of `find`."""

from collections.abc import Iterator
from dataclasses import replace

from hbparse.io.conll.sentence import Sentence
from hbparse.io.printable import printable
from hbparse.tools.drawing.diagram import Diagram, Mark, diagram_of
from hbparse.tools.drawing.report import draw_html
from hbparse.tools.find.concordance import place_of, text_of
from hbparse.tools.find.graph import label_passes
from hbparse.tools.find.matcher import Found
from hbparse.tools.find.reports import Report
from hbparse.tools.find.request import Edge, Request


class Html(Report):
    """A tree for each match."""

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._edges = request.pattern.edges

    def render(self, sentence: Sentence, matches: list[Found]) -> Iterator[Diagram]:
        for match in matches:
            diagram = diagram_of(sentence)
            for name, word in match.words.items():
                if word:
                    diagram.nodes[word - 1].word_marks.add("matched")
                    diagram.nodes[word - 1].remarks.append(name)
            for edge in self._edges:
                _marks_of(diagram, edge, match).add("matched")
            place, text = place_of(sentence, match), text_of(sentence)
            yield replace(diagram, name=printable(place), text=printable(text))

    def text(self, pieces: Iterator[Diagram]) -> Iterator[str]:
        return draw_html(pieces, title="Matches")


def _marks_of(diagram: Diagram, edge: Edge, match: Found) -> set[Mark]:
    """Of the arc that an edge matched. An enhanced arc that the basic tree has is drawn once."""
    head, word = match.words[edge.head], match.words[edge.dependent]
    for arc in diagram.enhanced if edge.is_enhanced else ():
        if (arc.head, arc.word) == (head, word) and label_passes(edge.tests, arc.label):
            return arc.marks
    node = diagram.nodes[word - 1]
    return node.arc_marks if node.head == head else set()
