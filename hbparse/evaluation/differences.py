"""Where parses differ from a gold file, as both stream by."""

from collections.abc import Iterable, Iterator, Sequence

from hbparse.conll.layout import DEPREL, FORM
from hbparse.conll.sentence import Sentence, base_label
from hbparse.evaluation.alignment import align, characters_of
from hbparse.evaluation.ranked import ranked_lists

Remarks = dict[int, str]  # by a word's position


def with_differences(
    system: Iterable[Sentence], gold: Iterator[Sentence]
) -> Iterator[tuple[Sentence, Remarks]]:
    """Sentences that are split differently are held until both files end one at the same place."""
    lists: list[list[Sentence]] = []
    truths: list[Sentence] = []
    gold_text = ""  # of `truths`, beyond the end of `lists`
    for ranked in ranked_lists(system):
        lists.append(ranked)
        text = characters_of(ranked[0])
        while len(gold_text) < len(text):
            if (truth := next(gold, None)) is None:
                raise ranked[0].error("the gold file ends before this sentence does")
            truths.append(truth)
            same_words = not gold_text and truth.column(FORM) == ranked[0].column(FORM)
            gold_text += text if same_words and len(truths) == 1 else characters_of(truth)
        if not gold_text.startswith(text):
            raise ranked[0].error(
                f"the words differ from {truths[-1].source}:{truths[-1].line_number}"
            )
        gold_text = gold_text[len(text) :]
        if not gold_text:
            yield from _marked(lists, truths)
            lists, truths = [], []
    yield from ((sentence, {}) for ranked in lists for sentence in ranked)


def _marked(
    lists: list[list[Sentence]], truths: list[Sentence]
) -> Iterator[tuple[Sentence, Remarks]]:
    firsts = [ranked[0] for ranked in lists]
    aligned, gold_words, words = align(truths, firsts), _places(truths), _places(firsts)
    matches = {words[s]: gold_words[g] for g, s in zip(aligned.gold, aligned.system, strict=True)}
    for number, ranked in enumerate(lists):
        for sentence in ranked:
            remarks = {}
            for position, word in enumerate(sentence.words):
                if (match := matches.get((number, position))) is None:
                    remarks[position] = "gold: split differently"
                    continue
                truth, head = truths[match[0]], sentence.head(position)
                wanted, label = truth.head(match[1]), truth.words[match[1]][DEPREL]
                found = matches.get((number, head - 1)) if head else head
                same_head = found == (wanted and (match[0], wanted - 1))
                if wanted is not None and not (
                    same_head and base_label(label) == base_label(word[DEPREL])
                ):
                    of_head = f" of {truth.words[wanted - 1][FORM]} ({wanted})" if wanted else ""
                    remarks[position] = f"gold: {label}{of_head}"
            yield sentence, remarks


def _places(sentences: Sequence[Sentence]) -> list[tuple[int, int]]:
    return [(n, position) for n, s in enumerate(sentences) for position in range(len(s.words))]
