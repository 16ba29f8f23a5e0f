"""Subjects of controlled and raised predicates, as of "sell" in "Ann wants to sell"."""

from hbparse.languages.enhanced_facts import EnhancedFacts
from hbparse.pipeline.enhanced.basic_tree import SUBJECTS, Node
from hbparse.pipeline.enhanced.choices import Chooser, candidate
from hbparse.pipeline.enhanced.graph import Arc, Graph

XSUBJ = ":xsubj"


def add_controlled_subject(graph: Graph, word: Node, facts: EnhancedFacts, choose: Chooser) -> None:
    """`word` is an xcomp, whose head has all its own arguments by now."""
    if graph.arc_from(word, *SUBJECTS):
        return
    head = word.head
    arguments = {} if head.lemma in facts.subject_control_verbs else _objects(graph, head)
    if subject := graph.arc_from(head, *SUBJECTS):
        arguments["subject"] = subject
    candidates = [
        candidate(
            Arc(word, arc.dependent, subject_label(arc.label, word) + XSUBJ),
            ["control", f"control {role}"],
            arguments="+".join(arguments),
            tag=word.upos,
            head=head.upos,
            expletive=any(child.label == "expl" for child in head.children),
        )
        for role, arc in arguments.items()
    ]
    if chosen := choose(candidates):
        graph.add(*chosen)


def _objects(graph: Graph, head: Node) -> dict[str, Arc]:
    """Many treebanks attach a dative as obl:arg."""
    found = {role: arc for role in ("obj", "iobj") if (arc := graph.arc_from(head, role))}
    oblique = graph.arc_from(head, "obl")
    if not found and oblique and oblique.label.startswith("obl:arg"):
        return {"iobj": oblique}
    return found


def subject_label(label: str, predicate: Node) -> str:
    """For an argument that has `label` under another predicate, whose voice may differ."""
    return ("csubj" if label.startswith("csubj") else "nsubj") + ":pass" * predicate.is_passive
