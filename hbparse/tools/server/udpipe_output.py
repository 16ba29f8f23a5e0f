"""UDPipe's output formats. A writer serves one request, and is given its sentences in order."""

import re
from collections import defaultdict
from xml.sax.saxutils import escape

from hbparse.io.conll.layout import BLANK, DEPREL, FEATS, FORM, HEAD, ID, LEMMA, MISC
from hbparse.io.conll.sentence import Row, Sentence, gap_after
from hbparse.io.printable import printable
from hbparse.tools.server.udpipe_input import SPACE_ESCAPES

_UNESCAPED = {escaped: character for character, escaped in SPACE_ESCAPES.items()}
_ESCAPE = re.compile(r"\\u[0-9A-Fa-f]{4}|\\.")


class Writer:
    opening = closing = ""

    def __init__(self, options: set[str]) -> None:
        self._options, self._count = options, 0

    def __call__(self, sentence: Sentence) -> str:
        self._count += 1
        return self._written(sentence)

    def _written(self, sentence: Sentence) -> str:
        if "v1" in self._options:  # it has no empty nodes, and no spaces in words
            kept = [x for x in sentence.lines if not (isinstance(x, str) and re.match(r"\d+\.", x))]
            for word in sentence.words:
                word[FORM], word[LEMMA] = (word[p].replace(" ", "_") for p in (FORM, LEMMA))
            sentence.lines = kept
        return sentence.serialize()

    def _paragraph_break(self, sentence: Sentence, is_wanted: bool) -> str:
        return "\n" * (is_wanted and sentence.starts_paragraph and self._count > 1)


class Horizontal(Writer):
    def _written(self, sentence: Sentence) -> str:
        words = " ".join(form.replace(" ", "\xa0") for form in sentence.column(FORM))
        return f"{self._paragraph_break(sentence, 'paragraphs' in self._options)}{words}\n"


class Vertical(Writer):
    def _written(self, sentence: Sentence) -> str:
        words = "".join(f"{form}\n" for form in sentence.column(FORM))
        return f"{self._paragraph_break(sentence, 'paragraphs' in self._options)}{words}\n"


class PlainText(Writer):
    def _written(self, sentence: Sentence) -> str:
        rows = [token.row for token in sentence.tokens()]
        if "normalized_spaces" not in self._options:
            return "".join(map(_with_its_spaces, rows))
        text = "".join(row[FORM] + gap_after(row) for row in rows)
        return f"{self._paragraph_break(sentence, True)}{text.removesuffix(' ')}\n"


def _with_its_spaces(row: Row) -> str:
    notes = dict(note.partition("=")[::2] for note in row[MISC].split("|"))

    def recorded(key: str, default: str) -> str:
        if key not in notes:
            return default
        return _ESCAPE.sub(
            lambda e: _UNESCAPED.get(e[0]) or (chr(int(e[0][2:], 16)) if len(e[0]) > 2 else e[0]),
            notes[key],
        )

    after = recorded("SpacesAfter", " " * (notes.get("SpaceAfter") != "No"))
    return recorded("SpacesBefore", "") + recorded("SpacesInToken", row[FORM]) + after


class Matxin(Writer):
    opening, closing = "<corpus>", "</corpus>\n"

    def _written(self, sentence: Sentence) -> str:
        children = defaultdict(list)
        for word in sentence.words:
            children[word[HEAD]].append(word)
        lines = [f'\n<SENTENCE ord="{self._count}" alloc="0">']
        agenda: list[tuple[Row | None, int]] = [(word, 1) for word in reversed(children["0"])]
        while agenda:
            node, depth = agenda.pop()
            if node is None:
                lines.append(" " * depth + "</NODE>")
            elif below := children[node[ID]]:
                lines.append(" " * depth + f"<NODE {_attributes(node)}>")
                agenda += [(None, depth), *((child, depth + 1) for child in reversed(below))]
            else:
                lines.append(" " * depth + f"<NODE {_attributes(node)}/>")
        return "\n".join([*lines, "</SENTENCE>\n"])


def _attributes(word: Row) -> str:
    values = {"ord": word[ID], "alloc": "0", "form": word[FORM], "lem": word[LEMMA]}
    values |= {name: word[p] * (word[p] != BLANK) for name, p in (("mi", FEATS), ("si", DEPREL))}
    quotes = {'"': "&quot;"}
    return " ".join(
        f'{name}="{escape(printable(value), quotes)}"' for name, value in values.items()
    )


WRITERS: dict[str, type[Writer]] = {
    "conllu": Writer,
    "horizontal": Horizontal,
    "vertical": Vertical,
    "plaintext": PlainText,
    "matxin": Matxin,
}
