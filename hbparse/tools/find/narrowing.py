"""Which sentences may match, told from whole columns, so that only those need rows and a search.

First it leaves out the sentences that lack one of the pattern's forms or lemmas. In the rest,
each name starts with the words that pass its tests, and loses those that no edge can join to a word
of the name at its other end. What is left unchecked only lets more sentences through. Where
`joining.py` can check the rest, their matches are found here too.
"""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hbparse.arrays import Bools, Int64s
from hbparse.errors import HbparseError
from hbparse.io.conll.batch import ABSENT, Batch, entries_of
from hbparse.io.conll.cutting import miss_the_root
from hbparse.io.conll.layout import BLANK, DEPS, FORM, HEAD, LEMMA
from hbparse.io.conll.sentence import bare_word, is_blank
from hbparse.io.conll.string_column import StringColumn, tested
from hbparse.tools.find.features import ANCHOR, ANCHOR_ROW, OF_ROWS, columns_read
from hbparse.tools.find.inputs import ColumnText
from hbparse.tools.find.joining import Joined, Suitable, can_join, joined
from hbparse.tools.find.matcher import Matcher, Plan
from hbparse.tools.find.nodes import Nodes, enhanced_arcs_in
from hbparse.tools.find.plan import Step
from hbparse.tools.find.request import Request, Values

_FEW_VALUES = 4  # that are sought one by one, which is quicker than reading the column


class Narrowed(NamedTuple):
    joined: Joined | None  # the matches in all but the `unsure` sentences, if they are known
    unsure: list[int]  # which may match, or have a fault that the matcher must name


def narrowed(matcher: Matcher, text: ColumnText, keeps_bare: bool) -> Narrowed:
    """With `keeps_bare`, each sentence without a tree is unsure."""
    batch, is_searched = text.words, text.is_best_ranked & (text.words.lengths > 0)
    is_unsure = batch.any_word((text.heads == ABSENT) & keeps_bare) & is_searched
    sentences = np.flatnonzero(is_searched & ~is_unsure & _with_its_words(matcher.pattern, batch))
    is_faulty, has_deps = _checked(matcher.request, text, sentences)
    is_unsure[sentences[is_faulty]], sentences = True, sentences[~is_faulty]
    try:
        found, possible = _matches(matcher, Nodes(batch, text.heads, sentences), has_deps)
    except HbparseError:  # a regular expression timed out, perhaps on a word that does not matter
        found, possible = None, np.arange(len(sentences))
    is_unsure[sentences[possible]] = True
    found = found and found._replace(sentences=sentences[found.sentences])
    return Narrowed(found, np.flatnonzero(is_unsure).tolist())


def _with_its_words(plan: Plan, batch: Batch) -> Bools:
    """(sentences,): whether each has the forms and lemmas that the plan asks for."""
    has_all = np.ones(len(batch.lengths), np.bool_)
    for step in plan.steps:
        for place, values in step.columns if step.first_word != ANCHOR else ():
            if place in (FORM, LEMMA):
                with suppress(HbparseError):  # a regular expression timed out
                    has_all &= batch.any_word(_is_among(batch.column(place), values))
    return has_all


def _checked(request: Request, text: ColumnText, sentences: Int64s) -> tuple[Bools, bool]:
    """Whether each has a fault in what the request reads; and whether all have DEPS, if it asks."""
    words, bounds = entries_of(text.words.bounds, sentences)
    own, heads = replace(text.words, bounds=bounds), text.heads[words]
    lengths, has_deps = own.lengths.repeat(own.lengths), False
    is_faulty = heads > lengths
    if len(absent := np.flatnonzero(heads == ABSENT)):
        is_faulty[absent] = ~text.words.column(HEAD).take(words[absent]).test(is_blank)
    if request.needs_deps:
        deps = text.words.column(DEPS).take(words)
        is_faulty |= deps.evaluate(_last_head, np.int64) > lengths
        has_deps = bool(own.any_word(~deps.test(is_blank)).all())
    if request.needs_ancestors:
        is_faulty |= miss_the_root(own, heads)
    return own.any_word(is_faulty), has_deps


def _matches(matcher: Matcher, nodes: Nodes, has_deps: bool) -> tuple[Joined | None, Int64s]:
    """Or else the sentences that may have some."""
    first = _suitable(matcher.pattern, nodes, {}, has_deps)
    by_plan = [first, *(_suitable(plan, nodes, first.nodes, has_deps) for plan in matcher.required)]
    if can_join(matcher) and has_deps == matcher.request.needs_deps:
        others = [_suitable(plan, nodes, first.nodes, has_deps) for plan in matcher.forbidden]
        if found := joined(matcher, nodes, by_plan + others):
            return found, np.arange(0)
    is_possible = np.ones(nodes.sentence_count, np.bool_)
    for is_suitable in (each for suitable in by_plan for each in suitable.nodes.values()):
        is_possible &= np.bincount(nodes.sentences[is_suitable], minlength=len(is_possible)) > 0
    return None, np.flatnonzero(is_possible)


def _suitable(plan: Plan, nodes: Nodes, outer: dict[str, Bools], has_deps: bool) -> Suitable:
    """Without `has_deps`, enhanced edges are not checked, since their arcs are still to come."""
    by_name = {step.name: _with_columns(step, nodes, outer.get(step.name)) for step in plan.steps}
    edges = [edge for edge in plan.item.edges if has_deps or not edge.is_enhanced]
    arcs = {edge: nodes.arcs_into(np.flatnonzero(by_name[edge.dependent]), edge) for edge in edges}
    _keep_linked(suitable := Suitable(by_name, arcs))
    for step in filter(lambda step: step.structures, plan.steps):
        _keep_with_features(step, nodes, by_name[step.name])
        _keep_linked(suitable)
    return suitable


def _with_columns(step: Step, nodes: Nodes, is_given: Bools | None) -> Bools:
    is_suitable = np.ones(len(nodes), np.bool_) if is_given is None else is_given.copy()
    had_anchors, is_suitable[nodes.anchors] = is_suitable[nodes.anchors], False
    for place, values in step.columns:
        kept = np.flatnonzero(is_suitable)
        is_suitable[kept] = _is_among(nodes.column(place, kept), values)
    is_suitable[nodes.anchors] = had_anchors & (ANCHOR in step.with_its_columns([ANCHOR_ROW]))
    return is_suitable


def _keep_with_features(step: Step, nodes: Nodes, is_suitable: Bools) -> None:
    features = {test.feature for node in step.structures for tests in node for test in tests}
    if any(part in OF_ROWS for feature in features for part in feature.split("/")):
        return
    places, row = sorted(set().union(*map(columns_read, features))), bare_word(0, BLANK)

    def passes(*values: str) -> bool:
        for place, value in zip(places, values, strict=True):
            row[place] = value
        return step.has_its_features(row)

    if places:
        words = np.flatnonzero(is_suitable & (nodes.words != ABSENT))
        is_suitable[words] = tested(passes, *(nodes.column(place, words) for place in places))
        is_suitable[nodes.anchors] &= step.has_its_features(ANCHOR_ROW)


def _keep_linked(suitable: Suitable) -> None:
    for edge in [*suitable.arcs, *reversed(suitable.arcs)]:
        arcs, heads, dependents = suitable.arcs[edge], *map(suitable.nodes.__getitem__, edge[:2])
        suitable.arcs[edge] = arcs = arcs.among(heads[arcs.heads] & dependents[arcs.dependents])
        for is_suitable, ends in (heads, arcs.heads), (dependents, arcs.dependents):
            is_suitable[:], is_suitable[ends] = False, True


def _is_among(column: StringColumn, values: Values) -> Bools:
    if isinstance(values, frozenset) and len(values) <= _FEW_VALUES:
        is_among: Bools = np.logical_or.reduce([*map(column.equals, values)])
        return is_among
    return column.test(values.__contains__)


def _last_head(deps: str) -> int:
    return max((head for head, _ in enhanced_arcs_in(deps)), default=0)
