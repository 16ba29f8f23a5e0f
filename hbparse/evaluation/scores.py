"""The scores of one file against another."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from hbparse.arrays import Bools
from hbparse.errors import HbparseError
from hbparse.evaluation.alignment import Alignment, align
from hbparse.evaluation.enhanced_arcs import enhanced_scores
from hbparse.evaluation.marks import Marks, f1, percent
from hbparse.evaluation.names import count_names
from hbparse.evaluation.ranked import oracle_counts, ranked_lists
from hbparse.io.conll.batch import Batch
from hbparse.io.conll.layout import FORM, HEAD, UPOS, XPOS
from hbparse.io.conll.name_columns import has_names
from hbparse.io.conll.sentence import RANK, Sentence, is_blank
from hbparse.io.conll.string_column import StringColumn, tested

_CONFUSIONS_LISTED = 10  # for each column
# Universal Dependencies', the Chinese Treebank's, and the five Penn tags that papers leave out.
_PUNCTUATION_TAGS = {"PUNCT", "PU", "``", "''", ":", ",", "."}


@dataclass(frozen=True)
class LabelScore:
    """An arc counts as correct if its head and its label are; a name, if its ends and type are."""

    gold: int
    system: int
    correct: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Confusion:
    column: str  # "deprel" or "upos"
    gold: str
    system: str
    count: int


@dataclass(frozen=True)
class Scores:
    """Percentages, and the gold file's counts. For differently split files they are F1 scores over
    aligned words, and there is no `exact_match` or `labels`."""

    uas: float
    las: float
    upos: float
    words: int
    sentences: int
    exact_match: float | None = None
    words_f1: float = 100.0
    sentences_f1: float = 100.0
    labels: dict[str, LabelScore] = field(default_factory=dict)
    lemma: float = 0.0
    xpos: float = 0.0
    feats: float = 0.0
    mlas: float = 0.0
    blex: float = 0.0
    oracle_uas: float | None = None  # for n-best lists; the other scores are the first trees'
    oracle_las: float | None = None
    confusions: list[Confusion] = field(default_factory=list)  # the commonest
    columns: dict[str, float] = field(default_factory=dict)  # each predicted column's accuracy
    elas: float = 0.0  # over the arcs in DEPS, with their whole labels
    eulas: float = 0.0  # and without subtypes and markers
    # If the gold file has names. Where a file has names and no trees, nothing else is scored.
    entities: LabelScore | None = None
    entity_types: dict[str, LabelScore] = field(default_factory=dict)
    has_trees: bool = True


def _is_punctuation(form: str, upos: str, xpos: str) -> bool:
    if is_blank(tag := xpos if is_blank(upos) else upos):
        return all(unicodedata.category(character)[0] == "P" for character in form)
    return tag in _PUNCTUATION_TAGS


def counted_words(marks: Marks, no_punct: bool) -> Bools:
    """Which of the gold words count."""
    if not no_punct:
        return np.ones(marks.gold.batch.word_count, bool)
    if not marks.alignment.is_identity:
        raise HbparseError("--no-punct needs files with the same words and sentences")
    return ~tested(_is_punctuation, *map(marks.gold.batch.column, (FORM, UPOS, XPOS)))


def score_sentences(
    gold: Sequence[Sentence], system: Sequence[Sentence], no_punct: bool, full_labels: bool
) -> Scores:
    gold, system = Batch.of(gold), Batch.of(system)
    is_ranked = any(header.comment(RANK) for header in system.headers)
    if lists := list(ranked_lists(system)) if is_ranked else []:
        system = [ranked[0] for ranked in lists]
    system = Batch.of(system)
    if has_names(gold) and any(has_names(x) and not x.fills(HEAD).any() for x in (gold, system)):
        bare = Scores(0.0, 0.0, 0.0, gold.word_count, len(gold), has_trees=False)
        return _with_shared_scores(bare, gold, system, align(gold, system))
    marks = Marks(gold, system, full_labels)
    aligned, in_gold = marks.alignment, counted_words(marks, no_punct)
    in_system = in_gold if aligned.is_identity else np.ones(len(marks.system.heads), bool)

    def score(right: Bools, gold: Bools = in_gold, system: Bools = in_system) -> float:
        return f1(right & gold[aligned.gold], gold.sum(), system.sum())

    content = in_gold & marks.gold.is_content, in_system & marks.system.is_content
    oracle: list[float | None] = [None, None]
    if lists:
        rights = oracle_counts(gold, lists, in_gold, full_labels)
        oracle = [percent(2 * right, in_gold.sum() + in_system.sum()) for right in rights]
    columns = {name: score(right) for name, right in marks.columns.items()}
    elas, eulas = enhanced_scores(marks, in_gold, in_system)
    scores = Scores(
        uas=score(marks.head),
        las=score(marks.arc),
        mlas=score(marks.morphology, *content),
        blex=score(marks.arc_with_columns("blex"), *content),
        elas=elas,
        eulas=eulas,
        words=int(in_gold.sum()),
        sentences=len(gold),
        exact_match=_exact_match(marks, in_gold) if aligned.is_identity else None,
        labels=_label_scores(marks, in_gold) if aligned.is_identity else {},
        oracle_uas=oracle[0],
        oracle_las=oracle[1],
        confusions=_confusions(marks, in_gold),
        columns=columns,
        upos=columns["upos"],
        xpos=columns["xpos"],
        feats=columns["feats"],
        lemma=columns["lemma"],
    )
    return _with_shared_scores(scores, gold, system, aligned)


def _with_shared_scores(scores: Scores, gold: Batch, system: Batch, aligned: Alignment) -> Scores:
    """Those that need no trees."""
    scores = replace(
        scores,
        words_f1=percent(2 * len(aligned.gold), gold.word_count + system.word_count),
        sentences_f1=percent(2 * aligned.same_sentences, len(gold) + len(system)),
    )
    if not has_names(gold):
        return scores
    counts = count_names(gold, system, aligned)
    kinds = sorted(counts.gold | counts.system)
    by_type = {kind: _label_score(*(own[kind] for own in counts)) for kind in kinds}
    overall = _label_score(*(own.total() for own in counts))
    return replace(scores, entities=overall, entity_types=by_type)


def _confusions(marks: Marks, counted: Bools) -> list[Confusion]:
    found = []
    for column, (wanted, given) in (("deprel", marks.labels), ("upos", marks.values(UPOS))):
        wrong = np.flatnonzero(counted[marks.alignment.gold] & tested(str.__ne__, wanted, given))
        counts = Counter(zip(wanted.at(wrong), given.at(wrong), strict=True))
        found += [
            Confusion(column, a, b, n) for (a, b), n in counts.most_common(_CONFUSIONS_LISTED)
        ]
    return found


def _exact_match(marks: Marks, counted: Bools) -> float:
    lengths = marks.gold.lengths
    flawless = np.logical_and.reduceat(marks.arc | ~counted, lengths.cumsum() - lengths)
    return percent(flawless.sum(), len(lengths))


def _label_scores(marks: Marks, counted: Bools) -> dict[str, LabelScore]:
    wanted, given = marks.labels
    in_gold, in_system = _counts(wanted, counted), _counts(given, counted)
    correct = _counts(wanted, counted & marks.arc)
    return {
        label: _label_score(in_gold[label], in_system[label], correct[label])
        for label in sorted(in_gold | in_system)
    }


def _counts(column: StringColumn, is_counted: Bools) -> Counter[str]:
    column = column.unique()
    return Counter(
        dict(zip(column.table, np.bincount(column.codes[is_counted]).tolist(), strict=False))
    )


def _label_score(gold: int, system: int, correct: int) -> LabelScore:
    precision, recall = percent(correct, system), percent(correct, gold)
    return LabelScore(gold, system, correct, precision, recall, percent(2 * correct, gold + system))
