"""Scores for differently tokenised files, aligned by the official scorer."""

import io
from collections.abc import Iterator
from itertools import accumulate, takewhile
from typing import Any

from hbparse.conll.sentence import BLANK, DEPREL, DEPS, FORM, ID, Sentence
from hbparse.conll.treebank import gold_heads, require_no_cycle
from hbparse.errors import HbparseError, error_at
from hbparse.evaluation.scores import Scores


def require_same_text(gold: list[Sentence], system: list[Sentence]) -> None:
    """Name the first token at which the two files' characters part, if they do."""
    sides = [[*_surface_tokens(sentences)] for sentences in (gold, system)]
    texts = ["".join(form for form, _ in tokens) for tokens in sides]
    if texts[0] == texts[1]:
        return
    offset = sum(takewhile(bool, map(str.__eq__, *texts)))
    places = []
    for tokens, sentences in zip(sides, (gold, system), strict=True):
        ends = accumulate(len(form) for form, _ in tokens)
        after = (token for token, end in zip(tokens, ends, strict=True) if end > offset)
        form, place = next(after, ("", ""))
        places.append(f"{place} has {form!r}" if form else f"{sentences[0].source} has ended")
    raise HbparseError(f"the files' words differ: {places[0]}, but {places[1]}")


def _surface_tokens(sentences: list[Sentence]) -> Iterator[tuple[str, str]]:
    """(form without spaces, place) of each token; a multiword range stands for its words."""
    for count, sentence in enumerate(sentences, 1):
        name, covered = sentence.comment("sent_id") or count, 0
        for number, line in enumerate(sentence.lines, sentence.line_number):
            columns = line.split("\t") if isinstance(line, str) else line
            if columns[ID].startswith("#") or "." in columns[ID]:
                continue
            first, _, last = columns[ID].partition("-")
            if last or int(first) > covered:
                covered = int(last or first)
                yield (
                    "".join(columns[FORM].split()),
                    f"{sentence.source}:{number} (sentence {name})",
                )


def aligned_scores(gold: list[Sentence], system: list[Sentence], full_labels: bool) -> Scores:
    from udtools import udeval

    def loaded(sentences: list[Sentence]) -> Any:
        text = "".join(_for_udeval(sentence, full_labels) for sentence in sentences)
        return udeval.load_conllu(
            io.StringIO(text), sentences[0].source, {"multiple_roots_okay": True}
        )

    try:
        results = udeval.evaluate(loaded(gold), loaded(system))
    except (udeval.UDError, RecursionError) as error:
        raise error_at(system[0].source, 1, f"the files cannot be aligned: {error}") from None
    percent = {name: 100 * score.f1 for name, score in results.items()}
    return Scores(
        uas=percent["UAS"],
        las=percent["LAS"],
        upos=percent["UPOS"],
        words=results["Words"].gold_total,
        sentences=len(gold),
        words_f1=percent["Words"],
        sentences_f1=percent["Sentences"],
    )


def _for_udeval(sentence: Sentence, full_labels: bool) -> str:
    require_no_cycle(sentence, gold_heads(sentence))
    plain = Sentence([line[:] for line in sentence.lines if line[0] != "#"])
    for word in plain.words:
        word[DEPS] = BLANK
        if full_labels:
            word[DEPREL] = word[DEPREL].replace(":", "/")  # udeval cuts at the colon
    return plain.serialize()
