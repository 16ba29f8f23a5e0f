"""Parsing within what the tags and the kept arcs ask of the trees; and afterwards, what the trees
ask of the tags."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from hbparse.arrays import Bools, Float32s, Int64s
from hbparse.declared_options import Names
from hbparse.decoders.scheduling.decode import decode, decoded_parts
from hbparse.decoders.scheduling.encoded import EncodedBatch
from hbparse.decoders.scheduling.parse import Parses
from hbparse.decoders.scheduling.rules import VIOLATION, Rules, label_rules, misshapen
from hbparse.io.conll.batch import runs_at
from hbparse.io.conll.layout import BLANK, DEPREL, FEATS, FORM, LEMMA, MISC, UPOS
from hbparse.io.conll.sentence import TYPO, base_label, has_no_space, is_blank
from hbparse.io.conll.string_column import distinct_rows
from hbparse.network.kernels.tables import empty_table
from hbparse.network.model import grammar
from hbparse.network.model.model import Model
from hbparse.network.model.vocabulary import numbered
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.parsed_batch import ParsedBatch
from hbparse.pipeline.tagging.stage import Tagging
from hbparse.pipeline.tagging.tags import TagChooser

_RETAGGING_RATE = 0.25  # a label's cost for each unit of score that the word's tags would lose
_CHEAP_RETAGGING = 1.0  # a label that costs no more is worth no second search
_CORRECTION_RATE = 2.0
_RARE = 4.0  # a label this much less probable than a tag's commonest costs, whatever the own tag
_TAG_IDS, _OTHER_TAG, _NO_TAG = numbered(grammar.TAGS), -1, -2
_REMEMBERED_LABEL_SETS, _REMEMBERED_FEATURES = 64, 10_000
_Corrections = dict[int, tuple[str, str]]  # by token: the given UPOS and the model's, which differ


def obeys_grammar(model: Model, options: ParseOptions) -> bool:
    if options.grammar is not None:
        return options.grammar
    return model.is_ready and not options.decoder and model.follows_grammar


def decode_within_rules(tagging: Tagging, options: ParseOptions) -> tuple[Parses, ParseOptions]:
    """The trees, and the options of the last search, whose rules the batch is left with.

    A model's own search runs without the grammar. Only the sentences that break a rule are searched
    again with it, and by `bounded`, since merging forgets the labels that the rules read.
    """
    batch, corrections = tagging.batch, _corrections(tagging)
    with_grammar = obeys_grammar(batch.model, options)
    is_deferred = not (options.decoder or options.keep_heads or options.tree_count > 1)
    at_once = slice(None) if with_grammar and not is_deferred else None
    batch.rules = _rules(tagging, options, corrections, at_once)
    parses = decode(batch, options)
    if with_grammar and is_deferred and (is_broken := _ungrammatical(tagging, parses)).any():
        options = replace(options, decoder="bounded", merge=None, prune=None)
        words = np.flatnonzero(is_broken.repeat(batch.tokens.lengths))
        batch.rules = _rules(tagging, options, corrections, words)
        for part, found in decoded_parts(batch, options, np.flatnonzero(is_broken)):
            for index in [index for index, parse in found.objects.items() if parse.problem]:
                found[index] = parses[part.item(index)]  # over the limit, so its first tree stays
            parses.put(part, found)
    return parses, options


def _rules(
    tagging: Tagging, options: ParseOptions, corrections: _Corrections, words: Int64s | slice | None
) -> Rules | None:
    """With the grammar if there are `words`, for which it then holds."""
    batch, with_grammar = tagging.batch, words is not None
    limited = () if options.method.is_solver and not with_grammar else options.at_most_one
    if not (with_grammar or limited or corrections):
        return None
    labels, tokens = tuple(batch.model.inventory.labels), len(batch.tokens.types)
    costs = empty_table(2 * tokens, len(labels)).reshape(2, tokens, -1)
    costs[:] = 0
    marks = np.zeros((3, tokens), np.bool_)
    rules = Rules(label_rules(labels, with_grammar, limited), *costs, *marks)
    if words is not None:
        _add_tag_rules(rules, tagging, words)
    if corrections:
        _add_corrections(rules, batch.model, corrections)
    _add_kept_arcs(rules, batch)
    return rules


def _ungrammatical(tagging: Tagging, parses: Parses) -> Bools:
    """(sentences,): whether its tree breaks a rule, or has a label that only a costly tag suits."""
    names, labels = tuple(parses.label_names), parses.labels
    is_broken = misshapen(label_rules(names, True, ()), parses, _is_nominal(tagging))
    if len(words := np.flatnonzero(~_suitable(names)[labels, _acting_tags(tagging)])):
        would_suit = _suitable(names)[labels[words], :_OTHER_TAG]
        is_cheap = (_tag_costs(tagging, words) <= _CHEAP_RETAGGING) & would_suit
        is_broken[words] |= ~is_cheap.any(axis=1)
    barring, starts = _barring(names), parses.offsets[:-1]
    if len(words := np.flatnonzero(barring[:, labels].any(axis=0) & (parses.heads > 0))):
        heads = starts[runs_at(parses.offsets, words)] + parses.heads[words] - 1
        is_broken[words] |= (_bars(tagging)[:, heads] & barring[:, labels[words]]).any(axis=0)
    found: Bools = np.logical_or.reduceat(is_broken, starts)
    for sentence, parse in parses.objects.items():
        found[sentence] &= not parse.problem
    return found


def _corrections(tagging: Tagging) -> _Corrections:
    targets, rows = tagging.batch.model.targets, tagging.batch.tokens.words
    is_given = ~tagging.wanted.get(UPOS, np.zeros(len(rows), np.bool_))
    if not (targets.arc_counts and "upos" in targets.classes and is_given.any()):
        return {}
    words = np.flatnonzero(is_given)
    wanted = {column.index: np.ones(len(words), np.bool_) for column in targets.columns("tags")}
    own = dict.fromkeys(wanted, given := tagging.given[UPOS].take(words))
    own[FORM] = tagging.given[FORM].take(words)
    tagging.choosers["tags"].fill(own, wanted, tagging.vectors, rows[words])
    pairs, numbers = distinct_rows(given, own[UPOS])
    known, distinct = set(targets.classes["upos"]), list(zip(*pairs, strict=True))
    differs = np.array([theirs != ours and theirs in known for theirs, ours in distinct])[numbers]
    found = map(distinct.__getitem__, numbers[differs].tolist())
    return dict(zip(rows[words[differs]].tolist(), found, strict=True))


def _add_corrections(rules: Rules, model: Model, corrections: _Corrections) -> None:
    """A label costs as much as it is rarer with the given tag than with the one the network saw."""
    tag_ids, tokens = numbered(model.targets.classes["upos"]), list(corrections)
    given, own = np.array([[tag_ids[tag] for tag in pair] for pair in corrections.values()]).T
    for costs, rates in zip((rules.as_dependent, rules.as_head), model.label_rates, strict=True):
        usual = np.maximum(rates[own], rates[given].max(axis=1, keepdims=True) - _RARE)
        costs[tokens] += _CORRECTION_RATE * (usual - rates[given]).clip(min=0)
    rules.is_corrected[tokens] = True


def _add_tag_rules(rules: Rules, tagging: Tagging, words: Int64s | slice) -> None:
    rows, labels = tagging.batch.tokens.words[words], tuple(tagging.batch.model.inventory.labels)
    kinds, numbers = _kinds_of_label(labels)
    by_tag = np.ascontiguousarray(_tag_costs(tagging, words).T)
    rules.as_dependent[rows] = np.array([by_tag[tags].min(axis=0) for tags in kinds])[numbers].T
    rules.is_nominal[rows] = _is_nominal(tagging)[words]
    for is_chosen, is_barred in zip(_bars(tagging)[:, words], _barring(labels), strict=True):
        rules.as_head[np.ix_(rows[is_chosen], is_barred)] += VIOLATION


def _tag_costs(tagging: Tagging, words: Int64s | slice) -> Float32s:
    """(words, `grammar.TAGS`): of making each of them act as each."""
    rows, acting = tagging.batch.tokens.words[words], _acting_tags(tagging)[words]
    costs = np.full((len(rows), len(grammar.TAGS)), VIOLATION)
    if isinstance(chooser := tagging.choosers.get("tags"), TagChooser) and tagging.wanted:
        indices = [column.index for column in tagging.batch.model.targets.columns("tags")]
        given = {index: tagging.given[index].take(words) for index in {*indices, FEATS}}
        wanted = {index: is_wanted[words] for index, is_wanted in tagging.wanted.items()}
        has_own_tag = given[FEATS].test(lambda features: "ExtPos" not in features)
        is_free = wanted.get(FEATS, False) | (wanted.get(UPOS, False) & has_own_tag)
        behind = chooser.tag_costs(given, wanted, tagging.vectors, rows)[is_free]
        retagging = _RETAGGING_RATE * behind
        costs[is_free] = np.where(retagging < VIOLATION / 2, retagging, VIOLATION)
    costs[np.arange(len(rows)), acting] = costs[acting == _OTHER_TAG] = 0
    return costs


def _acting_tags(tagging: Tagging) -> Int64s:
    """(words,): indices of `grammar.TAGS`, or `_OTHER_TAG`."""
    own = tagging.values[UPOS].evaluate(lambda tag: _TAG_IDS.get(tag, _OTHER_TAG), np.int64)
    external = tagging.values[FEATS].evaluate(_external_tag, np.int64)
    return np.where(external == _NO_TAG, own, external)


@lru_cache(_REMEMBERED_FEATURES)
def _external_tag(features: str) -> int:
    return _TAG_IDS.get(tag, _OTHER_TAG) if (tag := grammar.acting_tag("", features)) else _NO_TAG


def _is_nominal(tagging: Tagging) -> Bools:
    return tagging.values[UPOS].test(grammar.NOMINAL_TAGS.__contains__)


def _bars(tagging: Tagging) -> Bools:
    """(reasons, words): whether each may not have dependents with the `_barring` labels."""
    by_tag = [tagging.values[UPOS].test(tag.__eq__) for tag in grammar.BARRED_UNDER_TAG]
    return np.array([*by_tag, tagging.batch.sentences.column(MISC).test(has_no_space)])


@lru_cache(_REMEMBERED_LABEL_SETS)
def _barring(labels: Names) -> Bools:
    """(reasons, labels)."""
    barred = *grammar.BARRED_UNDER_TAG.values(), grammar.WORD_PARTS
    return np.array([[base_label(label) in names for label in labels] for names in barred])


@lru_cache(_REMEMBERED_LABEL_SETS)
def _suitable(labels: Names) -> Bools:
    """(labels, `_acting_tags`)."""
    return np.array([[grammar.tag_suits(tag, x) for tag in [*grammar.TAGS, ""]] for x in labels])


@lru_cache(_REMEMBERED_LABEL_SETS)
def _kinds_of_label(labels: Names) -> tuple[Bools, Int64s]:
    """The distinct sets of `grammar.TAGS` that suit a label, and which is each label's."""
    kinds, numbers = np.unique(_suitable(labels)[:, :_OTHER_TAG], axis=0, return_inverse=True)
    return kinds, numbers.ravel()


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


def agree_with_trees(parsed: ParsedBatch, tagging: Tagging) -> None:
    """In place. Predicted values are chosen again where a tree forbids them."""
    labels, given_words, filled = parsed.column(DEPREL), parsed.given_words, parsed.columns
    acting = _acting_tags(tagging)[given_words]
    words = np.flatnonzero(~_suitable(tuple(labels.table))[labels.codes, acting])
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
