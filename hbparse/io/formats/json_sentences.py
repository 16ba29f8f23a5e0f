"""The sentences of JSON Lines output, written from columns."""

from collections import defaultdict
from itertools import pairwise
from json.encoder import encode_basestring
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from hbparse.arrays import Float64s, Int64s
from hbparse.io.conll.batch import ABSENT, Batch, probability_texts, runs_at
from hbparse.io.conll.deps import arcs_in
from hbparse.io.conll.layout import DEPS
from hbparse.io.conll.name_columns import names_in, spelled_names_in
from hbparse.io.conll.names import Name, Spelling
from hbparse.io.conll.offsets import PAGE, recorded_page, recorded_times
from hbparse.io.conll.sentence import SAME_NUMBER, UNNUMBERED, feature_pairs
from hbparse.io.conll.string_column import Part, StringColumn
from hbparse.io.formats.json_lines_output import WORD_KEYS, json_arcs
from hbparse.io.formats.stored_words import multiword_tokens
from hbparse.io.formats.table_columns import batch_columns
from hbparse.network.kernels.strings import written

if TYPE_CHECKING:
    from hbparse.pipeline.parsed_batch import ParsedBatch

_FIRST_ID, _SAME_ID = (msgspec.Raw(f'"{mark}"') for mark in (UNNUMBERED, SAME_NUMBER))


def sentences_json(parsed: "ParsedBatch") -> list[bytes]:
    """For each sentence, an object for each tree, with commas between. An open `sent_id` stays
    open, as the byte itself."""
    batch, options, pieces = parsed.annotated, parsed.options, list[bytes]()
    spans = parsed.entries.word_spans()
    text, offsets = written(_word_parts(batch, spans, parsed.probabilities), batch.word_count)
    words, bounds = pairwise(offsets[batch.bounds].tolist()), pairwise(batch.bounds.tolist())
    entries = zip(parsed.entries.headers, parsed.ranked_trees(), words, bounds, strict=True)
    names, tokens = _names(batch, spans), _unplaced_tokens(batch, spans)
    for entry, (header, (parse, rank, tree), (low, high), (first, stop)) in enumerate(entries):
        name: Any = header.comment("sent_id")
        if name == UNNUMBERED:
            name = _FIRST_ID if rank == 1 else _SAME_ID
        found = {"sent_id": name, "text": header.comment("text"), **recorded_times(header)}
        if (page := recorded_page(header)) is not None:
            found[PAGE] = page
        if parse.language:
            found["language"] = parse.language
        if tree:
            start, end = spans.item(first, 0), spans.item(stop - 1, 1)
            found["start"] = None if start == ABSENT else start
            found["end"] = None if end == ABSENT else end
            found["words"] = msgspec.Raw(b"[%b]" % text[low : high - 1])
            if entry in tokens:
                found["multiword_tokens"] = tokens[entry]
            if options.entities or entry in names:
                found["entities"] = names.get(entry, [])
            if options.scores or options.n_best:
                found |= {"score": tree.score, "rank": rank, "proven_optimal": parse.proven}
        elif parse.problem and header.document and parse.problem != header.document.problem:
            found |= {"start": None, "end": None, "words": [], "error": parse.problem}
        else:
            pieces.append(b"")
            continue
        piece = msgspec.json.encode(found)
        pieces.append(piece if rank == 1 else b"%b,%b" % (pieces.pop(), piece))
    return pieces


def _unplaced_tokens(batch: Batch, spans: Int64s) -> dict[int, list[dict[str, Any]]]:
    """By the index of their sentence. The words of other multiword tokens share a place."""
    found = defaultdict(list)
    for start, end, form, _ in multiword_tokens(batch) if (spans == ABSENT).any() else ():
        if spans.item(start, 0) == ABSENT:
            index = int(runs_at(batch.bounds, start))
            found[index].append({"form": form, "words": batch.ids[start:end].tolist()})
    return found


def _names(batch: Batch, spans: Int64s) -> dict[int, list[dict[str, Any]]]:
    """By the index of their sentence."""
    names, found = names_in(batch), defaultdict(list)
    places = np.column_stack([spans[names.starts, 0], spans[names.ends - 1, 1]]).tolist()
    for (index, name, spelling), place in zip(spelled_names_in(batch, names), places, strict=True):
        found[index].append(_name(name, spelling, *(None if x == ABSENT else x for x in place)))
    return found


def _name(name: Name, spelling: Spelling, start: int | None, end: int | None) -> dict[str, Any]:
    """`start` is its first word's, and `end` its last word's."""
    return {
        "text": spelling.text,
        "type": name.type,
        "start": None if start is None else start + spelling.before,
        "end": None if end is None else end - spelling.after,
        "words": list(range(name.start + 1, name.end + 1)),
    }


def _word_parts(batch: Batch, spans: Int64s, probabilities: Float64s | None) -> list[Part]:
    """An object and a comma for each word."""
    columns, parts = batch_columns(batch, spans, np.empty(0)), list[Part]()
    for name in WORD_KEYS:
        key, values = f'{"," if parts else "{"}"{name}":', columns[name]
        if isinstance(values, StringColumn):
            parts += key, values.map(_features if name == "feats" else _string)
        else:
            parts += StringColumn((values == ABSENT).astype(np.int64), [key, f"{key}null"]), values
    if DEPS in batch.columns:
        deps, nothing = batch.columns[DEPS], StringColumn.repeated("", batch.word_count)
        has_deps = batch.any_word(deps.test(lambda x: bool(arcs_in(x)))).repeat(batch.lengths)
        parts.append(nothing.where(has_deps, deps.map(_deps)))
    if probabilities is not None:
        parts.append(
            probability_texts(probabilities).map(lambda x: x and f',"confidence":{float(x)}')
        )
    return [*parts, "},"]


def _string(value: str) -> str:
    return encode_basestring(value) if value else "null"


def _features(value: str) -> str:
    return _json(feature_pairs(value))


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _deps(value: str) -> str:
    return ',"deps":' + _json(json_arcs(value))
