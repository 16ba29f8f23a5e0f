"""What the page is told of the file, of one sentence, and of the list of sentences."""

import os
from collections.abc import Collection, Sequence
from typing import Any

from hbparse.errors import encodable
from hbparse.io.conll.layout import DEPREL, FORM, HEAD, ID, LEMMA
from hbparse.io.conll.sentence import Sentence
from hbparse.pipeline.batching import chunks
from hbparse.tools.drawing.diagram import DOUBT, Node, diagram_of
from hbparse.tools.drawing.svg import draw_svg
from hbparse.tools.editing.faults import Fault, faults
from hbparse.tools.editor.actions import Cell
from hbparse.tools.editor.assistant import Annotated, Assistant, Doubt, with_known_heads
from hbparse.tools.editor.progress import PROGRESS, Progress, without_progress
from hbparse.tools.editor.session import Session
from hbparse.tools.find.matcher import Matcher

_WORDS_AT_ONCE = 1_000  # an edit that needs the model waits while these are weighed
_WORDS_A_REQUEST = 10_000
_LISTED_CHARACTERS = 200

Json = dict[str, Any]


def file_view(session: Session) -> Json:
    file = session.file
    return {
        "name": encodable(os.path.basename(file.path)),
        "revision": file.revision,
        "sentences": len(file.entries),
        "done": session.done,
        "canUndo": bool(session.undoable),
        "canRedo": bool(session.redoable),
    }


def sentence_view(
    assistant: Assistant, treebank: Sequence[Sentence], index: int, changed: Collection[Cell] = ()
) -> Json:
    progress = Progress.of(sentence := treebank[index])
    doubts = assistant.doubts(sentence, progress)
    diagram = diagram_of(with_known_heads(sentence), doubt=0)
    words: dict[str, Json] = {}
    for number, node in enumerate(diagram.nodes, 1):
        doubt = doubts[number - 1] if doubts else Doubt(0)
        words[str(number)] = {
            "free": [p for p in range(LEMMA, DEPREL + 1) if progress.is_free(number, p)],
            "confirmed": node.head is not None and not progress.is_free(number, HEAD),
            "changed": [],
            "faults": [],
            "doubt": doubt._asdict() if doubt.probability > 1 - DOUBT else None,
        }
    for number, message in _faults(treebank, index):
        words[str(number)]["faults"].append(message)
    for number, place in changed:
        if str(number) in words:
            words[str(number)]["changed"].append(place)
    for node, word in zip(diagram.nodes, words.values(), strict=True):
        _mark(node, word)
    lines = without_progress(sentence).lines
    rows = [x.split("\t") if isinstance(x, str) else x for x in lines if x[0] != "#"]
    return {
        "name": diagram.name,
        "text": diagram.text,
        "comments": [line for line in lines if line[0] == "#"],
        "rows": [{"cells": row, **words.get(row[ID], {})} for row in rows],
        "svg": draw_svg([diagram], with_legend=False),
        "changed": list(changed),
        "isDone": progress.is_done,
        "reparses": progress.reparses,
        "isWeighed": doubts is not None,
    }


def _mark(node: Node, word: Json) -> None:
    node.probability = None
    if (doubt := word["doubt"]) and doubt["place"] == HEAD:
        node.probability = 1 - doubt["probability"]
        node.arc_marks.add("doubtful")
    elif doubt:
        node.word_marks.add("doubtful")
    if word["confirmed"]:
        node.arc_marks.add("confirmed")
    for place in word["changed"]:
        (node.arc_marks if place in (HEAD, DEPREL) else node.word_marks).add("changed")
    if word["faults"]:
        node.word_marks.add("wrong")


def _faults(treebank: Sequence[Sentence], index: int) -> list[Fault]:
    return faults(*treebank[index : index + 2])


def list_entry(treebank: Sequence[Sentence], index: int) -> Json:
    progress = Progress.of(sentence := treebank[index])
    is_untouched = not sentence.comment(PROGRESS) or (
        progress.reparses and len({*progress.states}) == 1 and progress.is_free(1, HEAD)
    )
    return {
        "name": sentence.comment("sent_id") or "",
        "text": (sentence.comment("text") or " ".join(sentence.column(FORM)))[:_LISTED_CHARACTERS],
        "status": "done" if progress.is_done else "new" if is_untouched else "started",
        "faults": len(_faults(treebank, index)) if sentence.fills(HEAD) else 0,
    }


def ordered(assistant: Assistant, sentences: Sequence[Sentence], pattern: str, order: str) -> Json:
    """The indexes to list. Sorting by doubt takes several calls, while any are `unweighed`."""
    indexes = list(range(len(sentences)))
    if pattern.strip():
        matcher = Matcher(pattern)
        indexes = [index for index in indexes if matcher.matches(sentences[index])]
    if order == "faults":
        indexes.sort(key=lambda index: not _faults(sentences, index))
    if order != "doubt":
        return {"indexes": indexes, "unweighed": 0}
    pairs = {index: (sentences[index], Progress.of(sentences[index])) for index in indexes}
    waiting = [pair for pair in pairs.values() if not assistant.has_weighed(*pair)]
    taken = next(chunks(waiting, _WORDS_A_REQUEST, weigh=_length), [])
    for batch in chunks(taken, _WORDS_AT_ONCE, weigh=_length):
        assistant.weigh(batch)
    if unweighed := len(waiting) - len(taken):
        return {"indexes": [], "unweighed": unweighed}
    indexes.sort(key=lambda i: (pairs[i][1].is_done, -assistant.urgency(*pairs[i])))
    return {"indexes": indexes, "unweighed": 0}


def _length(pair: Annotated) -> int:
    return len(pair[0].words)
