"""The last stage: writing a parse into the input's own lines."""

from collections.abc import Iterable, Iterator

from hbparse.conll.layout import BLANK, DEPREL, DEPS, HEAD, HEADER_KEY, MISC
from hbparse.conll.sentence import (
    ARC_PROBABILITIES,
    ARC_PROBABILITY,
    ERROR,
    LANGUAGE,
    RANK,
    SCORE,
    Row,
    Sentence,
    comment_key,
    comment_line,
    is_blank,
    is_empty_node,
    numeral,
)
from hbparse.decoding.parse import Parse, Tree
from hbparse.pipeline.parse_options import ParseOptions

_OBJECTIVE, _PROVEN = "hbparse_objective", "hbparse_proven"
_CALIBRATED = "hbparse_calibrated"  # only read, in stored output
_OUR_COMMENTS = (RANK, SCORE, _OBJECTIVE, _PROVEN, _CALIBRATED, ERROR, ARC_PROBABILITIES, LANGUAGE)
_ONCE_A_FILE = ("newdoc", "newpar", "parallel_id", "global.")  # not repeated with an n-best list


def annotated(sentence: Sentence, parse: Parse, options: ParseOptions) -> Iterator[Sentence]:
    """A copy of the sentence for each tree. What an earlier run said of its own tree is dropped."""
    language = [comment_line(LANGUAGE, parse.language)] if parse.language else []
    if parse.problem or not parse.trees:
        comments = [*language, comment_line(ERROR, parse.problem)] if parse.problem else []
        yield _copy(sentence, [word[:] for word in sentence.words], comments, 1)
    for rank, tree in enumerate(parse.trees, 1):
        comments = language + ([comment_line(RANK, rank)] if options.n_best else [])
        if tree.score is not None and (options.scores or options.n_best):
            comments.append(comment_line(SCORE, f"{tree.score:.6f}"))
        if tree.objective is not None:
            comments.append(comment_line(_OBJECTIVE, f"{tree.objective:.6f}"))
        if options.scores and options.proves:
            comments.append(comment_line(_PROVEN, "yes" if parse.proven else "no"))
        probabilities = [f"{probability:.4f}" for probability in tree.probabilities or ()]
        if probabilities and not sentence.has_misc:
            comments.append(comment_line(ARC_PROBABILITIES, " ".join(probabilities)))
            probabilities = []
        words = _filled(sentence.words, tree, shown_labels(sentence, tree, options))
        for word, probability in zip(words, probabilities, strict=False):
            earlier = "" if is_blank(word[MISC]) else word[MISC] + "|"
            word[MISC] = f"{earlier}{ARC_PROBABILITY}{probability}"
        yield _copy(sentence, words, comments, rank, DEPS in tree.columns)


def _copy(
    sentence: Sentence, words: list[Row], comments: list[str], rank: int, new_deps: bool = False
) -> Sentence:
    # A CoNLL-U Plus file may lack these columns.
    layout = sentence.layout.including([HEAD, DEPREL, DEPS] if new_deps else [HEAD, DEPREL])
    lines: list[Row | str] = []
    new_words, end = iter(words), len(sentence.lines) - len(words)
    ends_with_words = words and sentence.lines[end] is sentence.words[0]  # then skip the loop
    for line in sentence.lines[:end] if ends_with_words else sentence.lines:
        if not isinstance(line, str) or line[0] != "#":
            lines += comments
            comments = []
            if not (new_deps and is_empty_node(line)):  # it belongs to the graph that is replaced
                lines.append(line if isinstance(line, str) else next(new_words))
        elif rank > 1 and comment_key(line) == "sent_id":
            lines.append(f"{line.rstrip()}-rank{rank}")
        elif rank > 1 and line[1:].lstrip().startswith(_ONCE_A_FILE):
            continue
        elif layout is not sentence.layout and comment_key(line) == HEADER_KEY:
            lines.append(" ".join([line.rstrip(), *layout.names[len(sentence.layout.names) :]]))
        elif "hbparse_" not in line or comment_key(line) not in _OUR_COMMENTS:
            lines.append(line)
    place = sentence.source, sentence.line_number
    lines += *comments, *new_words
    return Sentence(lines, *place, layout=layout, document=sentence.document)


def shown_labels(sentence: Sentence, tree: Tree, options: ParseOptions) -> list[str]:
    """A kept label comes back as it was given, even if the model does not know it."""
    if not options.keep_heads:
        return tree.labels
    pairs = zip(sentence.column(DEPREL), tree.labels, strict=True)
    return [label if is_blank(given) else given for given, label in pairs]


def _filled(words: list[Row], tree: Tree, labels: list[str]) -> list[Row]:
    """New rows. Working by column is several times as fast as by word."""
    columns: list[Iterable[str]] = list(zip(*words, strict=True))
    columns[HEAD], columns[DEPREL] = map(numeral, tree.heads), labels
    if ARC_PROBABILITY in "\t".join(columns[MISC]):
        columns[MISC] = map(_without_probability, columns[MISC])
    for place, values in tree.columns.items():
        columns[place] = values
    return list(map(list, zip(*columns, strict=True)))


def _without_probability(misc: str) -> str:
    kept = [part for part in misc.split("|") if not part.startswith(ARC_PROBABILITY)]
    return ("|".join(kept) or BLANK) if ARC_PROBABILITY in misc else misc
