"""The rules, in order."""

from collections.abc import Sequence

from hbparse.io.conll.deps import deps_value
from hbparse.languages.enhanced_facts import EnhancedFacts
from hbparse.pipeline.enhanced.basic_tree import nodes_top_down
from hbparse.pipeline.enhanced.choices import Chooser, likeliest
from hbparse.pipeline.enhanced.conjuncts import share_dependents, share_heads
from hbparse.pipeline.enhanced.control import add_controlled_subject
from hbparse.pipeline.enhanced.graph import Graph
from hbparse.pipeline.enhanced.markers import conjunct_labels, marked_label
from hbparse.pipeline.enhanced.relatives import resolve_relatives


def enhanced_deps(
    columns: Sequence[Sequence[str]],
    heads: Sequence[int],
    labels: Sequence[str],
    facts: EnhancedFacts,
    choose: Chooser = likeliest,
) -> list[str]:
    """Each word's DEPS. `columns` are `basic_tree.READ_COLUMNS`."""
    graph, nodes = Graph(), nodes_top_down(columns, heads, labels)
    coordinations = dict.fromkeys(w.head for w in nodes if w.relation == "conj" and w.head.id)
    for first in coordinations:
        for conjunct, label in conjunct_labels(first, facts).items():
            graph.add(first, conjunct, label)
    for word in nodes:
        graph.add(word.head, word, marked_label(word.label, word, facts))
    resolve_relatives(graph, nodes, facts, choose)
    # From the top down, since a subject may pass through many controlled verbs and conjuncts.
    for word in nodes:
        if word.relation == "xcomp":
            add_controlled_subject(graph, word, facts, choose)
        if word in coordinations:
            share_dependents(graph, word, choose)
    for word in nodes:
        if word.relation == "conj":
            share_heads(graph, word, facts)
    values = [""] * len(nodes)
    for word in nodes:
        values[word.id - 1] = deps_value((h.id, label) for h, label in graph.heads[word].items())
    return values
