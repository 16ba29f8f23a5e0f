"""An annotator's corrections to a sentence, and parsing it again around them."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from difflib import SequenceMatcher
from numbers import Integral
from typing import Any

from hbparse.api.batches import sentence_batches
from hbparse.api.parsing import Parsing, parsings
from hbparse.api.words import Sentence
from hbparse.errors import HbparseError, encodable, suggestion
from hbparse.io.conll.batch import Batch
from hbparse.io.conll.layout import BLANK, DEPREL, DEPS, FORM, HEAD, UPOS
from hbparse.io.conll.sentence import Sentence as Rows
from hbparse.io.conll.sentence import comment_line, is_blank
from hbparse.network.model import grammar
from hbparse.network.model.columns import COLUMNS
from hbparse.network.model.model import Model
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.pipeline import Pipeline

Cells = dict[int, set[int]]  # by column, the IDs of some words
_NOT_INHERITED: dict[str, Any] = dict.fromkeys(["n_best", "skip_invalid", "retag", "overwrite"])
# Backtracking meets a kept arc too late to mend what led up to it.
AROUND_KEPT_ARCS: dict[str, Any] = {"decoder": "beam", "b": 32}


def corrected(
    pipeline: Pipeline,
    sentence: Sentence,
    word: Any,
    changes: dict[int, Any],
    confirmed: Iterable[Any],
    keywords: dict[str, Any],
) -> Parsing:
    """See `Parser.correct`."""
    earlier = sentence._parsing
    settings = vars(earlier.options) if earlier and "decoder" not in keywords else {}
    options = ParseOptions.from_keywords(
        settings | _NOT_INHERITED | keywords | {"keep_heads": True}
    )
    pipeline.check(options)
    [told] = next(sentence_batches(pipeline, [sentence], options))
    if told.problem:
        raise HbparseError(told.problem)
    model = pipeline.in_language(told.language).model
    given = _with_correction(sentence, word, changes, confirmed, model)
    given.language, search = told.language, options
    is_default = "decoder" not in keywords and options.name == ParseOptions().name
    if is_default and options.b is None and given.fills(HEAD):
        search = replace(options, **AROUND_KEPT_ARCS)
    [parsing] = parsings(pipeline, [Batch.of([given])], search)
    return parsing._replace(options=options)


def _with_correction(
    sentence: Sentence, word: Any, changes: dict[int, Any], confirmed: Iterable[Any], model: Model
) -> Rows:
    """What was given, corrected or edited by hand stays; what was predicted is blank again.

    `changes` are by column, and None changes nothing.
    """
    shown, parsing = sentence._rows, sentence._parsing
    if isinstance(confirmed, str | bytes) or not isinstance(confirmed, Iterable):
        raise HbparseError(f"confirmed takes a list of word IDs, not {confirmed!r:.40}")
    word, *confirmed = (_word_id(number, shown) for number in (word, *confirmed))

    given, everyone = shown.copy(), set(range(1, len(shown.words) + 1))
    predicted = {HEAD: everyone, DEPREL: everyone}  # the arcs of a sentence from a file are free
    if parsing and parsing.tree:
        predicted = _still_predicted(shown, parsing)
        _restore_id(given, parsing)
    for place, ids in predicted.items():
        for number in ids.difference(confirmed if place in (HEAD, DEPREL) else ()):
            given.words[number - 1][place] = BLANK
    given.unknown = {
        c.index: predicted[c.index] for c in COLUMNS if c.blank_is_value and c.index in predicted
    }
    if given.fills(DEPS):
        are_by_hand = parsing and (
            not parsing.given.rows.fills(DEPS) or parsing.given.header.unknown.get(DEPS) == set()
        )
        given.unknown = {**given.unknown, DEPS: set() if are_by_hand else everyone}
    for place, value in changes.items():
        if value is not None:
            given.words[word - 1][place] = _cell(value, place)
    if changes.get(UPOS) is not None:
        _check_tag(changes[UPOS], model, shown.column(UPOS))
    return given


def _still_predicted(shown: Rows, parsing: Parsing) -> Cells:
    """The cells that the parser filled and nobody has changed since, and new words' blanks."""
    parsed = parsing.output.rows
    new_ids = _matching_ids(parsed.column(FORM), shown.column(FORM))
    cells: Cells = {}
    for place, ids in _predicted(parsing).items():
        values = shown.column(place)
        cells[place] = {n for n, value in enumerate(values, 1) if is_blank(value)}
        cells[place] -= set(new_ids.values())
        for number in ids & new_ids.keys():
            same = [parsed.words[number - 1][place]]
            if place == HEAD:  # it may have been renumbered
                same.append(str(new_ids.get(int(same[0]))))
            if values[new_ids[number] - 1] in same:
                cells[place].add(new_ids[number])
    return cells


def _predicted(parsing: Parsing) -> Cells:
    given, options = parsing.given.rows, parsing.options
    batch, everyone = Batch.of([given]), set(range(1, len(given.words) + 1))
    cells = {
        place: {
            n for n in everyone if not options.keep_heads or is_blank(given.words[n - 1][place])
        }
        for place in (HEAD, DEPREL)
    }
    if options.enhanced:
        cells[DEPS] = everyone
    for column in COLUMNS:
        if column.name in options.overwritten:
            cells[column.index] = everyone
        elif column.index in parsing.filled or column.index in given.unknown:
            cells[column.index] = set(batch.ids[column.unknown(batch)].tolist())
    return cells


def _matching_ids(old: list[str], new: list[str]) -> dict[int, int]:
    """Each word's present ID by its old one, where words may have been split, joined or removed."""
    blocks = [(0, 0, len(old))]
    if len(old) != len(new):
        blocks = [*SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()]
    return {at + n: to + n for at, to, size in blocks for n in range(1, size + 1)}


def _restore_id(given: Rows, parsing: Parsing) -> None:
    """A tree that is picked from an n-best list is no longer one of several."""
    name, rank = parsing.given.header.comment("sent_id"), parsing.rank
    ranked, plain = (comment_line("sent_id", value) for value in (f"{name}-rank{rank}", name))
    given.lines = [plain if line == ranked else line for line in given.lines]


def _word_id(number: Any, sentence: Rows) -> int:
    if not _is_integer(number):
        raise HbparseError(f"no word {number!r:.40}: a word is named by its ID, a whole number")
    if not 1 <= number <= len(sentence.words):
        raise HbparseError(f"no word {number}: this sentence has 1 to {len(sentence.words)}")
    return int(number)


def _is_integer(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _cell(value: Any, place: int) -> str:
    text = str(value) if place == HEAD and _is_integer(value) else value
    if not isinstance(text, str) or encodable(text).split() != [text]:
        wanted = "a head is a word's ID, or 0" if place == HEAD else "each is one word of text"
        raise HbparseError(f"{value!r:.40} is not a head, a label or a tag: {wanted}")
    return text


def _check_tag(tag: str, model: Model, in_use: Collection[str]) -> None:
    """A small treebank may lack a universal tag, and another tagset has tags of its own."""
    read = model.vocabularies.tags if model.vocabularies.tag_column == "upos" else []
    known = sorted({*grammar.TAGS, *model.targets.classes.get("upos", read)})
    if tag not in (BLANK, *known, *in_use):
        advice = suggestion(tag.upper(), known)
        raise HbparseError(f"there is no UPOS tag {tag!r:.40}; {advice}")
