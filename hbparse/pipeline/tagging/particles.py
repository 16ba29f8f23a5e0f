"""A particle that stands apart rejoins its verb's lemma, if the treebank's lemmas do that."""

from collections.abc import Iterator

import numpy as np

from hbparse.io.conll.layout import DEPREL, FORM, LEMMA, UPOS
from hbparse.network.model.edit_scripts import folded
from hbparse.network.model.spelling import normalised
from hbparse.pipeline.tagging.agreement import Change, TaggedTrees


def rejoined_particles(particles: dict[str, str], trees: TaggedTrees) -> Iterator[Change]:
    """See `Conventions.particles`. Of several, the first is taken."""
    labels, tags, lemmas = (trees.column(index) for index in (DEPREL, UPOS, LEMMA))
    words = np.flatnonzero(labels.test({key.split("\t")[0] for key in particles}.__contains__))
    verbs, firsts = np.unique(trees.head_array[words], return_index=True)
    of_words = (column.at(words[firsts]) for column in (trees.column(FORM), labels))
    found = zip(verbs.tolist(), lemmas.at(verbs), tags.at(verbs), *of_words, strict=True)
    for verb, lemma, upos, form, label in found:
        if (mark := particles.get(f"{label}\t{upos}")) is not None:
            yield verb, LEMMA, with_particle(lemma, particle_start(form), mark)


def particle_start(form: str) -> str:
    """What a particle puts at the start of a lemma: nothing, unless it is a word."""
    return folded(normalised(form)) if form.isalpha() else ""


def with_particle(lemma: str, start: str, mark: str) -> str:
    """A lemma that has a particle keeps it."""
    has_one = mark in lemma if mark else lemma.startswith(start)
    return start + mark + lemma if start and not has_one else lemma
