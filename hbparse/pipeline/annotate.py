"""The last stage: putting the trees among the input's own lines."""

from typing import TYPE_CHECKING

import numpy as np

from hbparse.decoders.scheduling.parse import Parse, Tree
from hbparse.io.conll.batch import Batch, OtherLines, probability_texts
from hbparse.io.conll.layout import BLANK, DEPREL, DEPS, HEAD, HEADER_KEY, MISC, Layout
from hbparse.io.conll.sentence import (
    ARC_PROBABILITIES,
    ARC_PROBABILITY,
    ERROR,
    LANGUAGE,
    MADE_FROM,
    RANK,
    SAME_NUMBER,
    SCORE,
    UNNUMBERED,
    Sentence,
    comment_key,
    comment_line,
    is_blank,
    is_empty_node,
)
from hbparse.io.conll.string_column import StringColumn
from hbparse.pipeline.parse_options import ParseOptions

if TYPE_CHECKING:
    from hbparse.pipeline.parsed_batch import ParsedBatch

_OBJECTIVE, _PROVEN = "hbparse_objective", "hbparse_proven"
_CALIBRATED = "hbparse_calibrated"  # only read, in stored output
_OUR_COMMENTS = (
    RANK,
    SCORE,
    _OBJECTIVE,
    _PROVEN,
    _CALIBRATED,
    ERROR,
    ARC_PROBABILITIES,
    LANGUAGE,
    MADE_FROM,
)
_ONCE_A_FILE = ("newdoc", "newpar", "parallel_id", "global.")  # not repeated with an n-best list


def annotated(parsed: "ParsedBatch") -> Batch:
    """What an earlier run said of its own tree is dropped."""
    given, headers, other_lines = parsed.entries, list[Sentence](), list[OtherLines]()
    probabilities = None if parsed.probabilities is None else parsed.probabilities.copy()
    has_tree = np.ones(len(given), np.bool_)
    for_names = [MISC] * parsed.options.entities
    for entry, (parse, rank, tree) in enumerate(parsed.ranked_trees()):
        header, comments = given.headers[entry], _comments(parse, rank, tree, parsed.options)
        if tree is None:
            has_tree[entry] = False
        elif tree.probabilities and not (header.is_plain_text or given[entry].has_misc):
            assert probabilities is not None
            own = probabilities[given.bounds[entry] : given.bounds[entry + 1]]
            listed, own[:] = " ".join(probability_texts(own).tolist()), np.nan
            comments.append(comment_line(ARC_PROBABILITIES, listed))
        has_new_deps = tree is not None and DEPS in tree.columns
        # A CoNLL-U Plus file may lack these columns.
        layout = header.layout.including([HEAD, DEPREL, *[DEPS] * has_new_deps, *for_names])
        lines = header.opening_comments()
        if rank > 1 or not header.is_plain_text:
            lines = [new for line in lines if (new := _kept(line, rank, header.layout, layout))]
        place = header.source, header.line_number
        headers.append(
            Sentence([*lines, *comments], *place, layout=layout, document=header.document)
        )
        others = given.other_lines[entry]
        if others and not header.is_plain_text:
            others = [
                (before, new)
                for before, line in others
                if not (has_new_deps and is_empty_node(line))  # of the graph that is replaced
                if (new := _kept(line, rank, header.layout, layout))
            ]
        other_lines.append(others)
    filled = parsed.columns | {DEPREL: shown_labels(parsed)}
    if ARC_PROBABILITY in "\t".join(given.column(MISC).table):
        filled[MISC] = parsed.column(MISC).map(_without_probability)
    if not has_tree.all():
        is_filled = has_tree.repeat(given.lengths)
        filled = {i: given.column(i).where(is_filled, column) for i, column in filled.items()}
    columns = given.columns | filled
    return Batch(headers, given.bounds, columns, other_lines, given.spans, probabilities)


def shown_labels(parsed: "ParsedBatch") -> StringColumn:
    """A kept label comes back as it was given, even if the model does not know it."""
    if not parsed.options.keep_heads:
        return parsed.column(DEPREL)
    given = parsed.entries.column(DEPREL)
    return given.where(given.test(is_blank), parsed.column(DEPREL))


def _comments(parse: Parse, rank: int, tree: Tree | None, options: ParseOptions) -> list[str]:
    comments = [comment_line(LANGUAGE, parse.language)] if parse.language else []
    if tree is None:
        return [*comments, comment_line(ERROR, parse.problem)] if parse.problem else []
    if options.n_best:
        comments.append(comment_line(RANK, rank))
    if tree.score is not None and (options.scores or options.n_best):
        comments.append(comment_line(SCORE, f"{tree.score:.6f}"))
    if tree.objective is not None:
        comments.append(comment_line(_OBJECTIVE, f"{tree.objective:.6f}"))
    if options.scores and options.proves:
        comments.append(comment_line(_PROVEN, "yes" if parse.proven else "no"))
    return comments


def _kept(line: str, rank: int, old: Layout, new: Layout) -> str | None:
    """A line that is no word, as it goes with the tree of that rank."""
    if line[0] != "#":
        return line
    if rank > 1 and comment_key(line) == "sent_id":
        return f"{line.rstrip().replace(UNNUMBERED, SAME_NUMBER)}-rank{rank}"
    if rank > 1 and line[1:].lstrip().startswith(_ONCE_A_FILE):
        return None
    if new is not old and comment_key(line) == HEADER_KEY:
        return " ".join([line.rstrip(), *new.names[len(old.names) :]])
    return None if "hbparse_" in line and comment_key(line) in _OUR_COMMENTS else line


def _without_probability(misc: str) -> str:
    kept = [part for part in misc.split("|") if not part.startswith(ARC_PROBABILITY)]
    return ("|".join(kept) or BLANK) if ARC_PROBABILITY in misc else misc
