"""A review's findings for people: rows of a table, and pictures of trees."""

from collections.abc import Iterator
from dataclasses import replace

from hbparse.evaluation.review import Annotation, Finding
from hbparse.io.conll.layout import FORM
from hbparse.io.conll.sentence import Sentence
from hbparse.io.printable import printable
from hbparse.tools.drawing.diagram import Diagram, Note, diagram_of
from hbparse.tools.drawing.report import draw_html

_CONTEXT_WORDS = 4
_ABOUT_ANNOTATIONS = (
    "A score, from 0 to 1, is the model's estimate of the chance that a word's head, label or tag "
    "is wrong. It is not calibrated, so use it as a ranking. The highest comes first."
)
_ABOUT_SENTENCES = (
    "These are the model's own trees. A score is the number of wrong arcs to expect for each word "
    "of work, where starting on a sentence counts as a few words more. The highest comes first."
)


def finding_rows(findings: list[Finding]) -> list[list[str]]:
    is_of_sentences = any(finding.given is None for finding in findings)
    rows = [
        [
            "errors a word" if is_of_sentences else "wrong?",
            "sentence",
            "word",
            "given",
            "suggested",
            "context",
        ]
    ]
    for finding in findings:
        given = _differing(finding.given, finding.suggested, finding.sentence)
        suggested = _differing(finding.suggested, finding.given, finding.sentence)
        cells = finding.sent_id, str(finding.word), given, suggested, _context(finding)
        rows.append([f"{finding.probability:.2f}", *cells])
    return rows


def findings_page(findings: list[Finding]) -> Iterator[str]:
    """Each sentence once, in the order of its first finding."""
    by_sentence: dict[int, list[Finding]] = {}
    for finding in findings:
        by_sentence.setdefault(id(finding.sentence), []).append(finding)
    diagrams = map(_diagram, by_sentence.values())
    if any(finding.given is None for finding in findings):
        meanings = {
            "doubtful": "dashed: in doubt, with its probability; shaded: the least sure word"
        }
        return draw_html(diagrams, meanings, "Sentences to annotate", _ABOUT_SENTENCES)
    meanings = {"wrong": "red: a doubted arc, or a word whose tag is doubted; → the suggestion"}
    return draw_html(diagrams, meanings, "Annotations to check", _ABOUT_ANNOTATIONS)


def _diagram(findings: list[Finding]) -> Diagram:
    sentence = findings[0].sentence
    place = f"{sentence.source}:{sentence.line_number}, sentence {findings[0].sent_id}"
    diagram = replace(diagram_of(sentence), name=printable(place))
    for finding in findings:
        node, score = diagram.nodes[finding.word - 1], f"{finding.probability:.2f}"
        word = f"“{node.form}” ({finding.word})"
        if finding.given is None:
            node.word_marks.add("doubtful")
            note = f"Score {score}. The least sure word is {word}."
        else:
            is_of_tag = finding.given.upos != finding.suggested.upos
            given = _differing(finding.given, finding.suggested, sentence)
            suggested = _differing(finding.suggested, finding.given, sentence)
            (node.word_marks if is_of_tag else node.arc_marks).add("wrong")
            node.remarks.append(printable(f"→ {suggested}"))
            note = (
                f"Score {score}, line {sentence.line_of(finding.word - 1)}: {word} is "
                f"{'tagged ' * is_of_tag}{given}, but the model suggests {suggested}."
            )
        diagram.notes.append(Note(finding.word, printable(note)))
    return diagram


def _differing(annotation: Annotation | None, other: Annotation | None, sentence: Sentence) -> str:
    if annotation is None:
        return "_"
    head, label, tag = annotation
    if other and tag != other.upos:
        return str(tag)
    return (
        f"{label or '_'} of {sentence.words[head - 1][FORM]} ({head})" if head else label or "root"
    )


def _context(finding: Finding) -> str:
    forms, position = finding.sentence.column(FORM), finding.word - 1
    forms[position] = f"[{forms[position]}]"
    reach = _CONTEXT_WORDS if finding.given else len(forms)
    return " ".join(forms[max(0, position - reach) : position + reach + 1])
