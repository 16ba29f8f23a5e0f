"""One run of the editor: each action is applied, parsed around and saved, and can be undone."""

import threading
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from hbparse.errors import HbparseError
from hbparse.io.conll.layout import DEPREL, FORM
from hbparse.io.conll.sentence import Sentence
from hbparse.tools.editor.actions import Action, Cell, Edited, applied
from hbparse.tools.editor.assistant import Assistant
from hbparse.tools.editor.progress import STATUS, Progress, is_done
from hbparse.tools.editor.treebank_file import Change, ConflictError, Entry, TreebankFile

_NOTHING_TO_PARSE = ("comments", "confirm", "stop_reparsing", "done", "reopen")


class Outcome(NamedTuple):
    change: Change
    changed: set[Cell]  # in the first new sentence
    warning: str = ""


class Session:
    """Whoever calls a method holds `lock`."""

    def __init__(self, file: TreebankFile, assistant: Assistant) -> None:
        self.file, self.assistant, self.lock = file, assistant, threading.Lock()
        self.undoable: list[Change] = []
        self.redoable: list[Change] = []
        self.done = _count_done(file.entries)

    def require_current(self, revision: str) -> None:
        if revision != self.file.revision:
            raise ConflictError("the file has been changed in another tab or program")

    def catch_up(self) -> None:
        """Take in another program's change. Undoing past that would overwrite it."""
        if self.file.has_changed_outside:
            self.file.load()
            self.undoable, self.redoable, self.done = [], [], _count_done(self.file.entries)

    def sentence(self, index: int) -> Sentence:
        if not 0 <= index < len(entries := self.file.entries):
            raise HbparseError(f"there is no sentence {index + 1}: the file has {len(entries)}")
        return entries[index].sentence

    def act(self, revision: str, index: int, action: Action) -> Outcome:
        self.require_current(revision)
        if action.kind == "delete_sentence":
            return Outcome(self._recorded(self._deletion(index)), set())
        given = [self.sentence(index + n) for n in range(1 + (action.kind == "join_sentences"))]
        names = self._names() if action.kind in ("comments", "split_sentence") else set()
        results, warning = applied(action, given, names), ""
        name = results[0].sentence.comment("sent_id")
        if name != given[0].comment("sent_id") and name in names:
            raise HbparseError(f"another sentence has the sent_id {name}")
        try:
            results = [self._parsed_around(action, result) for result in results]
        except HbparseError as error:
            if action.kind == "reparse":
                raise
            warning = f"The edit is saved, but the rest could not be parsed: {error}"
        written = [result.progress.written_into(result.sentence) for result in results]
        if list(map(_with_progress, written)) == list(map(_with_progress, given)):
            return Outcome(Change(index, [], []), set())
        change = self._recorded(self.file.replacing(index, len(given), written))
        return Outcome(change, results[0].changed, warning)

    def undo(self, revision: str) -> Outcome:
        return self._step(revision, self.undoable, self.redoable, "undo")

    def redo(self, revision: str) -> Outcome:
        return self._step(revision, self.redoable, self.undoable, "redo")

    def _step(self, revision: str, source: list[Change], sink: list[Change], name: str) -> Outcome:
        self.require_current(revision)
        if not source:
            raise HbparseError(f"there is nothing to {name}")
        self._save(change := source[-1].reversed())
        source.pop()
        sink.append(change)
        if len(change.old) == len(change.new):
            return Outcome(change, _changes(change.old[0].sentence, change.new[0].sentence))
        return Outcome(change, set())

    def _recorded(self, change: Change) -> Change:
        self._save(change)
        self.undoable.append(change)
        self.redoable.clear()
        return change

    def _save(self, change: Change) -> None:
        self.file.save(change)
        self.done += _count_done(change.new) - _count_done(change.old)

    def _parsed_around(self, action: Action, edited: Edited) -> Edited:
        sentence, progress, changed = edited
        if action.kind == "reparse" and progress.is_done:
            raise HbparseError("this sentence is done, so all of it stays; reopen it first")
        if action.kind in _NOTHING_TO_PARSE or progress.is_done or not progress.reparses:
            return edited
        [parsed] = self.assistant.reparsed([(sentence, progress)])
        return Edited(parsed, progress, changed | _changes(sentence, parsed))

    def _names(self) -> set[str | None]:
        return {entry.sentence.comment("sent_id") for entry in self.file.entries} - {None}

    def _deletion(self, index: int) -> Change:
        """The next sentence takes over the start of a document or a paragraph."""
        lines = self.sentence(index).lines
        starts = [c for c in lines if isinstance(c, str) and Sentence([c]).starts_paragraph]
        following = [entry.sentence for entry in self.file.entries[index + 1 : index + 2]]
        if not (starts and following) or following[0].starts_document:
            return self.file.replacing(index, 1, [])
        if following[0].starts_paragraph:
            starts = [comment for comment in starts if Sentence([comment]).starts_document]
        heir = replace(following[0], lines=[*starts, *following[0].lines])
        return self.file.replacing(index, 2, [heir])


def _count_done(entries: Iterable[Entry]) -> int:
    return sum(STATUS.encode() in entry.body and is_done(entry.sentence) for entry in entries)


def _with_progress(sentence: Sentence) -> str:
    return Progress.of(sentence).written_into(sentence).serialize()


def _changes(old: Sentence, new: Sentence) -> set[Cell]:
    if len(old.words) != len(new.words):
        return set()
    return {
        (number, place)
        for number, (before, after) in enumerate(zip(old.words, new.words, strict=True), 1)
        for place in range(FORM, DEPREL + 1)
        if before[place] != after[place]
    }
