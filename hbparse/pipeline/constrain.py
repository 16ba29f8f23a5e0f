"""Between tagging and parsing: what the tags and the kept arcs ask of the trees, and afterwards
what the trees ask of the tags."""

import numpy as np

from hbparse.arrays import Float32s
from hbparse.conll.layout import BLANK, DEPREL, FEATS, LEMMA, UPOS
from hbparse.conll.sentence import TYPO, base_label, gap_after, is_blank
from hbparse.decoding.encoded import EncodedBatch
from hbparse.decoding.parse import Tree
from hbparse.decoding.rules import VIOLATION, Rules, label_rules
from hbparse.decoding.tags import TagChooser
from hbparse.model import grammar
from hbparse.model.model import Model
from hbparse.model.vocabulary import numbered
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.tag import Tagging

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
    if not (targets.arc_counts and "upos" in targets.classes and any(tagging.given[UPOS])):
        return {}
    own: dict[int, list[str | None]] = {
        c.place: [None] * len(rows) for c in targets.columns("tags")
    }
    tagging.choosers["tags"].fill(own, tagging.vectors, rows)
    known, pairs = set(targets.classes["upos"]), zip(tagging.given[UPOS], own[UPOS], strict=True)
    return {
        token: (given, str(predicted))
        for token, (given, predicted) in zip(rows.tolist(), pairs, strict=True)
        if given != predicted and given in known
    }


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
    tags, bases = np.array(tagging.values[UPOS], object), np.array(list(map(base_label, labels)))
    rules.is_nominal[rows] = [tag in grammar.NOMINAL_TAGS for tag in tagging.values[UPOS]]
    barred = [(tags == tag, names) for tag, names in grammar.BARRED_UNDER_TAG.items()]
    barred.append((np.array([not gap_after(w) for w in tagging.words]), grammar.WORD_PARTS))
    for is_chosen, names in barred:
        rules.as_head[np.ix_(rows[is_chosen], np.isin(bases, list(names)))] += VIOLATION


def _tag_costs(tagging: Tagging) -> Float32s:
    """(words, `grammar.TAGS`): of making each word act as each."""
    values, given, rows = tagging.values, tagging.given, tagging.batch.tokens.words
    costs = np.full((len(rows), len(grammar.TAGS)), VIOLATION)
    if isinstance(chooser := tagging.choosers.get("tags"), TagChooser) and tagging.changed:
        pairs = zip(given[UPOS], given[FEATS], strict=True)
        is_free = np.array([f is None or (u is None and "ExtPos" not in f) for u, f in pairs])
        retagging = _RETAGGING_RATE * chooser.tag_costs(given, tagging.vectors, rows)[is_free]
        costs[is_free] = np.where(retagging < VIOLATION / 2, retagging, VIOLATION)
    tag_ids = numbered(grammar.TAGS)
    acting = np.array(
        [tag_ids.get(t, -1) for t in map(grammar.acting_tag, values[UPOS], values[FEATS])]
    )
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


def agreeing_columns(tagging: Tagging, sentence: int, tree: Tree) -> dict[int, list[str]]:
    """The sentence's columns, with predicted values chosen again where the tree forbids them."""
    columns, span, values = tagging.columns(sentence), tagging.spans[sentence], tagging.values
    acting = map(grammar.acting_tag, values[UPOS][span], values[FEATS][span])
    suits = list(map(grammar.tag_suits, acting, tree.labels))
    if columns and not all(suits):
        words = [word for word, is_suitable in enumerate(suits) if not is_suitable]
        given = {p: [column[span.start + w] for w in words] for p, column in tagging.given.items()}
        given[DEPREL] = [tree.labels[word] for word in words]
        chosen = tagging.filled(given, tagging.batch.tokens.words[span][words])
        for place, column in columns.items():
            for word, value in zip(words, chosen[place], strict=True):
                column[word] = value
    for word, label in enumerate(tree.labels if grammar.WORD_PARTS & {*tree.labels} else ()):
        if label in grammar.WORD_PARTS:
            _mark_broken_word(tagging, columns, span.start, word, tree.heads[word] - 1)
    return columns


def _mark_broken_word(
    tagging: Tagging, columns: dict[int, list[str]], start: int, part: int, head: int
) -> None:
    """Its first part carries the lemma and the features of the whole."""
    for place in (LEMMA, FEATS):
        if tagging.given[place][start + part] is None:
            columns[place][part] = BLANK
    if tagging.given[FEATS][start + head] is None:
        old = columns[FEATS][head]
        features = {TYPO} if is_blank(old) else {TYPO, *old.split("|")}
        columns[FEATS][head] = "|".join(sorted(features, key=str.lower))
