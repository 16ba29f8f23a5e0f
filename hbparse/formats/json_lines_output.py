"""JSON Lines output: a document a line, with its sentences and their words."""

import json
from typing import IO, TYPE_CHECKING, Any

import msgspec

from hbparse.conll.deps import enhanced_arcs
from hbparse.conll.document import SourceDocument
from hbparse.conll.layout import DEPREL, DEPS, FEATS, FORM, LEMMA, UPOS, XPOS
from hbparse.conll.offsets import recorded_times, word_offsets
from hbparse.conll.sentence import BLANKS, Sentence, column_value, feature_pairs
from hbparse.formats.records import free_name

if TYPE_CHECKING:
    from hbparse.pipeline.parse_options import ParseOptions
    from hbparse.pipeline.parsed_batch import Result


OWN_KEYS = ("id", "sentences", "error")
_LINE_ENDS = str.maketrans({c: f"\\u{ord(c):04x}" for c in "\x85\u2028\u2029"})


class JsonLinesOutput:
    """A document a line, written as it comes, so that a long one needs no memory."""

    def __init__(self, stream: IO[bytes], options: "ParseOptions") -> None:
        self._stream = stream
        self._open: SourceDocument | None = None
        self._separator = ""

    @staticmethod
    def render(result: "Result") -> str:
        return msgspec.json.encode(json_sentences(result))[1:-1].decode()

    def write(self, pieces: list[str], documents: list[tuple[SourceDocument | None, bool]]) -> None:
        parts = []
        for piece, (document, is_last) in zip(pieces, documents, strict=True):
            if document and document is not self._open:
                parts += [self._closing(), _opening(document)]
                self._open, self._separator = document, ""
            if piece:
                parts += [self._separator, piece]
                self._separator = ","
            if is_last:
                parts.append(self._closing())
        self._stream.write(on_one_line("".join(parts)).encode(errors="backslashreplace"))

    def finish(self) -> None:
        self._stream.write(self._closing().encode())

    def _closing(self) -> str:
        document, self._open = self._open, None
        if document is None:
            return ""
        return f'],"error":{json.dumps(document.problem)}}}\n' if document.problem else "]}\n"


def _opening(document: SourceDocument) -> str:
    language = {"language": document.language} if document.language else {}
    ours = (*OWN_KEYS, *language)
    fields = {free_name(key, document.fields, ours): v for key, v in document.fields.items()}
    record = {"id": document.id, **fields, **language, "sentences": []}
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")).removesuffix("]}")


def on_one_line(text: str) -> str:
    """Some readers end a line at these, too."""
    return text.translate(_LINE_ENDS) if any(chr(c) in text for c in _LINE_ENDS) else text


def json_sentences(result: "Result") -> list[dict[str, Any]]:
    """One for each tree."""
    given, parse, options, outputs = result
    head: dict[str, Any] = {"sent_id": given.comment("sent_id"), "text": given.comment("text")}
    head |= recorded_times(given)
    if parse.problem and given.document and parse.problem != given.document.problem:
        return [head | {"start": None, "end": None, "words": [], "error": parse.problem}]
    sentences = []
    for rank, (tree, rows) in enumerate(zip(parse.trees, outputs, strict=False), 1):
        words = json_words(rows)
        sentence = head | {"start": words[0]["start"], "end": words[-1]["end"], "words": words}
        if options.scores or options.n_best:
            sentence |= {"score": tree.score, "rank": rank, "proven_optimal": parse.proven}
        sentences.append(sentence)
    return sentences


def json_words(sentence: Sentence) -> list[dict[str, Any]]:
    places = [place or (None, None) for place in word_offsets(sentence)]
    rows = zip(sentence.words, sentence.heads(), places, strict=True)
    words: list[dict[str, Any]] = [
        {
            "id": number,
            "form": row[FORM],
            "lemma": column_value(row, LEMMA),
            "upos": None if row[UPOS] in BLANKS else row[UPOS],
            "xpos": None if row[XPOS] in BLANKS else row[XPOS],
            "feats": feature_pairs(row[FEATS]),
            "head": head,
            "deprel": None if row[DEPREL] in BLANKS else row[DEPREL],
            "start": start,
            "end": end,
        }
        for number, (row, head, (start, end)) in enumerate(rows, 1)
    ]
    if sentence.fills(DEPS) and any(deps := list(map(enhanced_arcs, sentence.words))):
        for word, arcs in zip(words, deps, strict=True):
            word["deps"] = [{"head": head, "deprel": label} for head, label in arcs]
    if sentence.has_probabilities:
        for word, probability in zip(words, sentence.arc_probabilities(), strict=True):
            word["confidence"] = probability
    return words
