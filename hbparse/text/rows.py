"""From tokens and their places to the lines of a CoNLL-U sentence."""

from dataclasses import dataclass, field

from hbparse.conll.layout import BLANK
from hbparse.conll.places import TOKEN_RANGE
from hbparse.conll.sentence import NO_SPACE_AFTER, Row, bare_word, bare_words

UNNUMBERED = "\0"  # stands for a `sent_id` until all the sentences before it have been counted


@dataclass
class TokenTable:
    """The tokens of some sentences, end to end."""

    forms: list[str]
    spaces: list[bool]  # is there one after it?
    places: list[tuple[int, int]] | None = None  # in the document, if they are to be written
    words: dict[int, list[str]] = field(default_factory=dict)  # of the multiword tokens

    def __post_init__(self) -> None:
        self._misc = [BLANK if space else NO_SPACE_AFTER for space in self.spaces]
        if self.places is not None:
            self._misc = [
                f"{'' if space else NO_SPACE_AFTER + '|'}{TOKEN_RANGE}{start}:{end}"
                for space, (start, end) in zip(self.spaces, self.places, strict=True)
            ]
        self._spaced = [
            form + " " if space else form
            for form, space in zip(self.forms, self.spaces, strict=True)
        ]

    def lines(self, start: int, end: int, sent_id: int | str) -> list[Row | str]:
        text = "".join(self._spaced[start:end]).removesuffix(" ")
        lines: list[Row | str] = [f"# sent_id = {sent_id}", f"# text = {text}"]
        forms, misc = self.forms[start:end], self._misc[start:end]
        if not self.words or self.words.keys().isdisjoint(range(start, end)):
            lines += bare_words(forms, misc)
            return lines
        count = 0
        for index, form, notes in zip(range(start, end), forms, misc, strict=True):
            if words := self.words.get(index):
                lines.append("\t".join(bare_word(f"{count + 1}-{count + len(words)}", form, notes)))
                lines += map(bare_word, range(count + 1, count + len(words) + 1), words)
            else:
                lines.append(bare_word(count + 1, form, notes))
            count += len(words or [form])
        return lines
