"""Between tagging and parsing: what the tags and the kept arcs ask of the trees, and afterwards
what the trees ask of the tags."""

import numpy as np

from hbparse.arrays import Float32s, Int64s
from hbparse.decoders.scheduling.encoded import EncodedBatch
from hbparse.decoders.scheduling.rules import VIOLATION, Rules, label_rules
from hbparse.io.conll.layout import BLANK, DEPREL, FEATS, LEMMA, MISC, UPOS
from hbparse.io.conll.sentence import TYPO, base_label, has_no_space, is_blank
from hbparse.io.conll.string_column import StringColumn, combined, distinct_rows
from hbparse.network.model import grammar
from hbparse.network.model.model import Model
from hbparse.network.model.vocabulary import numbered
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.parsed_batch import ParsedBatch
from hbparse.pipeline.tagging.stage import Tagging
from hbparse.pipeline.tagging.tags import TagChooser

_RETAGGING_RATE = 0.25  # a label's cost for each unit of score that the word's tags would lose
_CORRECTION_RATE = 2.0
_RARE = 4.0  # a label this much less probable than a tag's commonest costs, whatever the own tag


def rules_for(tagging: Tagging, options: ParseOptions) -> Rules | None:
    batch, corrections = tagging.batch, _corrections(tagging)
    limited = () if options.method.is_solver and not options.grammar else options.at_most_one
    if not (options.grammar or limited or corrections):
        return None
    labels, tokens = batch.model.inventory.labels, len(batch.tokens.types)
    costs = np.zeros((2, tokens, len(labels)), np.float32)
    marks = np.zeros((3, tokens), np.bool_)
    rules = Rules(label_rules(labels, options.grammar, limited), *costs, *marks)
    if options.grammar:
        _add_tag_rules(rules, tagging)
    if corrections:
        _add_corrections(rules, batch.model, corrections)
    _add_kept_arcs(rules, batch)
    return rules


def _corrections(tagging: Tagging) -> dict[int, tuple[str, str]]:
    """By token: (the given UPOS, the model's own), where they differ."""
    targets, rows = tagging.batch.model.targets, tagging.batch.tokens.words
    is_given = ~tagging.wanted.get(UPOS, np.zeros(len(rows), np.bool_))
    if not (targets.arc_counts and "upos" in targets.classes and is_given.any()):
        return {}
    words = np.flatnonzero(is_given)
    wanted = {column.index: np.ones(len(words), np.bool_) for column in targets.columns("tags")}
    own = dict.fromkeys(wanted, given := tagging.given[UPOS].take(words))
    tagging.choosers["tags"].fill(own, wanted, tagging.vectors, rows[words])
    pairs, numbers = distinct_rows(given, own[UPOS])
    known, distinct = set(targets.classes["upos"]), list(zip(*pairs, strict=True))
    differs = np.array([theirs != ours and theirs in known for theirs, ours in distinct])[numbers]
    found = map(distinct.__getitem__, numbers[differs].tolist())
    return dict(zip(rows[words[differs]].tolist(), found, strict=True))


def _add_corrections(rules: Rules, model: Model, corrections: dict[int, tuple[str, str]]) -> None:
    """A label costs as much as it is rarer with the given tag than with the one the network saw."""
    tag_ids, tokens = numbered(model.targets.classes["upos"]), list(corrections)
    given, own = np.array([[tag_ids[tag] for tag in pair] for pair in corrections.values()]).T
    for costs, rates in zip((rules.as_dependent, rules.as_head), model.label_rates, strict=True):
        usual = np.maximum(rates[own], rates[given].max(axis=1, keepdims=True) - _RARE)
        costs[tokens] += _CORRECTION_RATE * (usual - rates[given]).clip(min=0)
    rules.is_corrected[tokens] = True


def _add_tag_rules(rules: Rules, tagging: Tagging) -> None:
    rows, labels = tagging.batch.tokens.words, tagging.batch.model.inventory.labels
    suitable = [tuple(grammar.tag_suits(tag, label) for tag in grammar.TAGS) for label in labels]
    by_tag = np.ascontiguousarray(_tag_costs(tagging).T)
    cheapest = {tags: by_tag[list(tags)].min(axis=0) for tags in set(suitable)}
    rules.as_dependent[rows] = np.array([cheapest[tags] for tags in suitable]).T
    tags, bases = tagging.values[UPOS], np.array(list(map(base_label, labels)))
    rules.is_nominal[rows] = tags.test(grammar.NOMINAL_TAGS.__contains__)
    barred = [(tags.test(tag.__eq__), names) for tag, names in grammar.BARRED_UNDER_TAG.items()]
    barred.append((tagging.batch.sentences.column(MISC).test(has_no_space), grammar.WORD_PARTS))
    for is_chosen, names in barred:
        rules.as_head[np.ix_(rows[is_chosen], np.isin(bases, list(names)))] += VIOLATION


def _tag_costs(tagging: Tagging) -> Float32s:
    """(words, `grammar.TAGS`): of making each word act as each."""
    given, wanted, rows = tagging.given, tagging.wanted, tagging.batch.tokens.words
    costs = np.full((len(rows), len(grammar.TAGS)), VIOLATION)
    if isinstance(chooser := tagging.choosers.get("tags"), TagChooser) and wanted:
        has_own_tag = given[FEATS].test(lambda features: "ExtPos" not in features)
        is_free = wanted.get(FEATS, False) | (wanted.get(UPOS, False) & has_own_tag)
        behind = chooser.tag_costs(given, wanted, tagging.vectors, rows)[is_free]
        retagging = _RETAGGING_RATE * behind
        costs[is_free] = np.where(retagging < VIOLATION / 2, retagging, VIOLATION)
    tag_ids = numbered(grammar.TAGS)
    acting = _acting_tags(tagging).evaluate(lambda tag: tag_ids.get(tag, -1), np.int64)
    costs[np.arange(len(rows)), acting] = costs[acting < 0] = 0
    return costs


def _add_kept_arcs(rules: Rules, batch: EncodedBatch) -> None:
    """So that free words make room for kept ones, whichever are attached first."""
    of_labels = rules.labels
    for kept, start in zip(batch.kept, batch.tokens.starts.tolist(), strict=False):
        for token, (head, label) in enumerate(zip(kept.heads, kept.labels, strict=True), start):
            if label >= 0:
                rules.as_head[token, of_labels.classes & of_labels.barred[label] != 0] += VIOLATION
                rules.is_exempt[token] = head is not None
            if label >= 0 and head:
                taken = of_labels.once & of_labels.classes[label] != 0
                rules.as_head[start + head - 1, taken] += VIOLATION


def _acting_tags(tagging: Tagging) -> StringColumn:
    return combined(grammar.acting_tag, tagging.values[UPOS], tagging.values[FEATS])


def agree_with_trees(parsed: ParsedBatch, tagging: Tagging) -> None:
    """In place. Predicted values are chosen again where a tree forbids them."""
    labels, given_words, filled = parsed.column(DEPREL), parsed.given_words, parsed.columns
    pairs, numbers = distinct_rows(_acting_tags(tagging).take(given_words), labels)
    words = np.flatnonzero(~np.array(list(map(grammar.tag_suits, *pairs)))[numbers])
    if len(words):
        chosen = tagging.suiting(given_words[words], labels.take(words))
        for index in tagging.wanted:
            filled[index] = filled[index].with_values(words, chosen[index].tolist())
    if not len(parts := np.flatnonzero(labels.test(grammar.WORD_PARTS.__contains__))):
        return

    def wanted_among(words: Int64s, index: int) -> Int64s:
        return words[tagging.wanted[index][given_words[words]]]

    # The first part of a broken word carries the lemma and the features of the whole.
    for index in {LEMMA, FEATS}.intersection(tagging.wanted):
        words = wanted_among(parts, index)
        filled[index] = filled[index].with_values(words, [BLANK] * len(words))
    if FEATS in tagging.wanted:
        heads = parsed.heads()[parts]
        words = wanted_among((parsed.entries.first_words[parts] + heads - 1)[heads > 0], FEATS)
        filled[FEATS] = filled[FEATS].with_values(words, map(_as_typo, filled[FEATS].at(words)))


def _as_typo(features: str) -> str:
    pairs = {TYPO} if is_blank(features) else {TYPO, *features.split("|")}
    return "|".join(sorted(pairs, key=str.lower))
