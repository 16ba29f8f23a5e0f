"""UDPipe's input formats, and its way of recording white space."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from hbparse.io.conll.blanks import with_file_columns
from hbparse.io.conll.layout import BLANK, MISC
from hbparse.io.conll.normal_form import composed
from hbparse.io.conll.offsets import word_offsets
from hbparse.io.conll.reader import blocks, sentences_of
from hbparse.io.conll.sentence import NO_SPACE_AFTER, Sentence, bare_word, gap_after
from hbparse.io.lines import LINE_OF_TEXT

SOURCE = "data"
SPACE_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}
# UDPipe writes other spaces as they are. These are never spaces to it, and could end a line.
_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029]
_ESCAPES = str.maketrans({chr(code): f"\\u{code:04X}" for code in _CONTROLS} | SPACE_ESCAPES)
_GAP = re.compile(r"[\s\0-\x1f\x7f-\x9f\u200b\ufeff]*")


def _lines(data: str) -> Iterator[tuple[int, str]]:
    return enumerate((line[1] for line in LINE_OF_TEXT.finditer(data)), 1)


def read_conllu(data: str) -> Iterator[Sentence]:
    return with_file_columns(sentences_of(_lines(data), SOURCE))


def read_horizontal(data: str) -> Iterator[Sentence]:
    """A sentence a line. A no-break space is a space inside a word."""
    for start, paragraph in blocks(_lines(data), SOURCE):
        for number, line in enumerate(paragraph, start):
            forms = [form.replace("\xa0", " ") for form in re.findall(r"[^ \t]+", line)]
            yield _sentence(forms, number, starts_paragraph=number == start)


def read_vertical(data: str) -> Iterator[Sentence]:
    """A word a line. A second blank line starts a paragraph."""
    end = -2
    for start, lines in blocks(_lines(data), SOURCE):
        yield _sentence(
            [line.lstrip("\t").partition("\t")[0] for line in lines], start, start > end + 1
        )
        end = start + len(lines)


def _sentence(forms: list[str], line: int, starts_paragraph: bool) -> Sentence:
    words = [bare_word(number, composed(form)) for number, form in enumerate(forms, 1)]
    return Sentence([*["# newpar"] * starts_paragraph, *words], SOURCE, line, is_plain_text=True)


def numbered(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    for number, sentence in enumerate(sentences, 1):
        sentence.lines.insert(sentence.lines[0] == "# newpar", f"# sent_id = {number}")
        if number == 1:
            sentence.lines.insert(0, "# newdoc")
        yield sentence


def record_spaces(sentence: Sentence, text: str, keep_spaces: bool, keep_ranges: bool) -> None:
    """Rewrite the MISC of a sentence that was split from `text` with offsets."""
    places, is_first = iter(word_offsets(sentence)), sentence.comment("sent_id") == "1"
    for index, token in enumerate(list(sentence.tokens())):
        start, end = list(islice(places, len(token.words)))[-1] or (0, 0)
        after = _GAP.match(text, end)[0]  # type: ignore[index]
        notes = [NO_SPACE_AFTER] * (not gap_after(token.row))
        spaces = {
            "Before": text[:start] * (is_first and not index),
            "After": after * (after != " "),
        }
        spaces["InToken"] = text[start:end] * bool(re.search(r"[^\S ]|  ", text[start:end]))
        notes += [
            f"Spaces{k}={v.translate(_ESCAPES)}" for k, v in spaces.items() if v and keep_spaces
        ]
        notes += [f"TokenRange={start}:{end}"] * keep_ranges
        token.row[MISC] = "|".join(notes) or BLANK
        if token.row is not token.words[0]:
            sentence.lines[token.line] = "\t".join(token.row)
        if not index and not is_first and sentence.lines[0] == "# newpar":
            before = text[max(0, start - 1000) : start]
            is_new = len(before[len(before.rstrip()) :].splitlines()) > 1
            sentence.lines[0] = "# newpar" * is_new
    sentence.lines = [*["# newdoc"] * is_first, *filter(None, sentence.lines)]
