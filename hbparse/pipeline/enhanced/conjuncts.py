"""Coordination: later conjuncts share the first one's heads, and some of its dependents."""

from bisect import bisect
from typing import NamedTuple

from hbparse.languages.enhanced_facts import EnhancedFacts
from hbparse.pipeline.enhanced.basic_tree import SUBJECTS, Node
from hbparse.pipeline.enhanced.choices import Candidate, Chooser, candidate
from hbparse.pipeline.enhanced.control import XSUBJ, subject_label
from hbparse.pipeline.enhanced.graph import Arc, Graph
from hbparse.pipeline.enhanced.markers import marked_label

_UNSHARED_HEADS = ("conj", "discourse", "list", "orphan", "parataxis", "punct", "ref", "root")
_COMPLEMENTS = ("obj", "iobj", "ccomp", "xcomp")
_SHARED_FROM_BEYOND = ("iobj", "ccomp", "xcomp", "obl", "nmod", "amod")


class _Predicate(NamedTuple):
    word: Node
    form: str
    agreement: list[str | None]


def share_heads(graph: Graph, conjunct: Node, facts: EnhancedFacts) -> None:
    first = conjunct.head
    for head, label in graph.heads[first].items():
        is_basic = head is first.head
        # In "the man who left and the woman", she did not leave.
        is_first_ones_own = not is_basic and first.id < head.id < conjunct.id
        if head.id and not label.startswith(_UNSHARED_HEADS) and not is_first_ones_own:
            own = marked_label(first.label, conjunct, facts, label) if is_basic else label
            graph.add(head, conjunct, own)


def share_dependents(graph: Graph, first: Node, choose: Chooser) -> None:
    """`first` has all its own dependents by now."""
    source = _predicate(first)
    others = [
        child for child in first.dependents(*_SHARED_FROM_BEYOND) if first in graph.heads[child]
    ]
    with_subject = source  # the nearest conjunct so far that has a subject of its own
    for conjunct in first.dependents("conj"):
        if conjunct.has("orphan"):  # its predicate is elided, and it stands for an argument
            continue
        predicate = _predicate(conjunct)
        if graph.arc_from(conjunct, *SUBJECTS):
            with_subject = predicate
        else:
            _share_subject(graph, with_subject, predicate, choose)
        if not graph.arc_from(conjunct, "obj"):
            _share_object(graph, source, predicate, choose)
        # A tree hangs a word across a conjunct only to say that it belongs to both.
        if conjunct.id > first.id:
            for other in others[bisect(others, conjunct.id, key=lambda word: word.id) :]:
                graph.add(conjunct, other, graph.heads[other][first])


def _share_subject(graph: Graph, source: _Predicate, target: _Predicate, choose: Chooser) -> None:
    subject = graph.arc_from(source.word, *SUBJECTS)
    if subject and (target.form != "imperative" or source.form == "imperative"):
        arc = Arc(target.word, subject.dependent, _in_own_voice(subject.label, target.word))
        if arc.label.endswith(XSUBJ) or choose([_sharing(arc, "subject", source, target)]):
            graph.add(*arc)


def _share_object(graph: Graph, source: _Predicate, target: _Predicate, choose: Chooser) -> None:
    if given := graph.arc_from(source.word, "obj"):
        verb, arc = target.word, given._replace(head=target.word)
        has_room = verb.upos == "VERB" and not (verb.is_passive or verb.has(*_COMPLEMENTS))
        # What a relative clause extracts, it extracts from every conjunct.
        is_extracted = has_room and _is_antecedent(arc.dependent, source.word)
        if is_extracted or choose([_sharing(arc, "object", source, target)]):
            graph.add(*arc)


def _is_antecedent(argument: Node, predicate: Node) -> bool:
    return argument.head is not predicate and argument.id < predicate.id


def _in_own_voice(label: str, conjunct: Node) -> str:
    """A bare participle shares the auxiliary, as in "was bought and sold"."""
    is_bare = conjunct.feats.get("VerbForm") == "Part" and not conjunct.has("aux", "obj")
    was_passive = ":pass" in label
    if was_passive == conjunct.is_passive or (was_passive and is_bare):
        return label
    return subject_label(label, conjunct) + XSUBJ * label.endswith(XSUBJ)


def _predicate(word: Node) -> _Predicate:
    if word.upos not in ("VERB", "AUX"):  # many languages need no copula
        form = "copular" if word.has("cop", *SUBJECTS) else word.upos
    elif word.feats.get("Mood") == "Imp":
        form = "imperative"
    else:
        form = "auxiliary" if word.has("aux") else word.feats.get("VerbForm", "Fin")
    verbs = (word, *word.dependents("aux", "cop"))
    finite = next((verb.feats for verb in verbs if verb.feats.get("VerbForm") == "Fin"), {})
    return _Predicate(word, form, [finite.get("Person"), finite.get("Number")])


def _sharing(arc: Arc, role: str, source: _Predicate, target: _Predicate) -> Candidate:
    conjunct, dependent = arc.head, arc.dependent
    pairs = zip(source.agreement, target.agreement, strict=True)
    return candidate(
        arc,
        [f"share {role}"],
        earlier_conjuncts=(dependent.id > source.word.id) + (dependent.id > conjunct.id),
        source=source.form,
        target=target.form,
        both=f"{source.form}+{target.form}",
        disagrees=any(a and b and a != b for a, b in pairs),
        conjunction=conjunct.has("cc"),
        expletive=conjunct.has("expl"),
        complement=conjunct.has(*_COMPLEMENTS),
        own_subject=conjunct.has(*SUBJECTS),
        antecedent=_is_antecedent(dependent, source.word),
        passive=conjunct.is_passive,
    )
