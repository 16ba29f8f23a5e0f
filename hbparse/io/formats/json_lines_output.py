"""JSON Lines output: a document a line, with its sentences and their words."""

import json
from typing import TYPE_CHECKING, Any

from hbparse.io.conll.deps import arcs_in
from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.offsets import word_offsets
from hbparse.io.conll.sentence import Sentence, feature_pairs
from hbparse.io.formats.field_values import json_text
from hbparse.io.formats.word_table import free_name, word_columns

if TYPE_CHECKING:
    from hbparse.pipeline.parsed_batch import ParsedBatch


OWN_KEYS = ("id", "sentences", "error")
WORD_KEYS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "start", "end")
_LINE_ENDS = str.maketrans({c: f"\\u{ord(c):04x}" for c in "\x85\u2028\u2029"})


def render(parsed: "ParsedBatch") -> tuple[bytes, bytes]:
    """The start of its first document's line, which may have been written before; and the rest."""
    from hbparse.io.formats.json_sentences import (
        sentences_json,  # reading our output needs no Numba
    )

    openings, pieces, document, separator = list[bytes](), list[bytes](), None, b","
    for header, piece in zip(parsed.given.headers, sentences_json(parsed), strict=True):
        if header.document and header.document is not document:
            document = header.document
            # It may hold the whole text, so it is not made again for each of a long one's batches.
            opening = b"" if document.is_opened else _opening(document)
            document.is_opened = True
            (pieces if openings else openings).append(opening)
            separator = b"" if pieces else b","
        if piece:
            pieces += separator, piece
            separator = b","
        if header.ends_document and document:
            problem = document.problem
            pieces.append(f'],"error":{json.dumps(problem)}}}\n'.encode() if problem else b"]}\n")
    return _joined(openings), _joined(pieces)


def _joined(pieces: list[bytes]) -> bytes:
    """Each is decoded alone, since one emoji would make every character take four bytes."""
    return b"".join(x if x.isascii() else on_one_line(x.decode()).encode() for x in pieces)


def _opening(document: SourceDocument) -> bytes:
    language = {"language": document.language} if document.language else {}
    ours = (*OWN_KEYS, *language)
    fields = {free_name(key, document.fields, ours): v for key, v in document.fields.items()}
    record = {"id": document.id, **fields, **language, "sentences": []}
    return json_text(record).removesuffix("]}").encode(errors="backslashreplace")


def json_line(value: dict[str, Any]) -> str:
    return on_one_line(json_text(value)) + "\n"


def on_one_line(text: str) -> str:
    """Some readers end a line at these, too."""
    return text.translate(_LINE_ENDS) if any(chr(c) in text for c in _LINE_ENDS) else text


def json_arcs(deps: str) -> list[dict[str, Any]]:
    return [{"head": head, "deprel": label} for head, label in arcs_in(deps)]


def json_words(sentence: Sentence) -> list[dict[str, Any]]:
    """What `json_sentences` writes of a whole batch, for one sentence's rows."""
    columns = word_columns(sentence, word_offsets(sentence))
    columns["feats"] = [feature_pairs(features or "") for features in columns["feats"]]
    columns["deps"] = [json_arcs(deps) if deps else [] for deps in columns["deps"]]
    keys = [
        *WORD_KEYS,
        *["deps"] * any(columns["deps"]),
        *["confidence"] * sentence.has_probabilities,
    ]
    rows = zip(*map(columns.__getitem__, keys), strict=True)
    return [dict(zip(keys, row, strict=True)) for row in rows]
