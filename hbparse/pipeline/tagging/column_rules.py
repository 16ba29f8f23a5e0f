"""After parsing: rules that see the whole sentence correct its predicted columns."""

from collections.abc import Iterable, Iterator

import numpy as np

from hbparse.io.conll.layout import DEPREL, FEATS, FORM, LEMMA, UPOS
from hbparse.languages.table import language_named
from hbparse.late_imports import imported
from hbparse.network.model.spelling import normalised
from hbparse.pipeline.parsed_batch import ParsedBatch
from hbparse.pipeline.tagging.agreement import Change, TaggedTrees
from hbparse.pipeline.tagging.lemmas import LemmaChooser
from hbparse.pipeline.tagging.particles import rejoined_particles
from hbparse.pipeline.tagging.person_columns import person_corrections
from hbparse.pipeline.tagging.stage import Tagging


def apply_column_rules(parsed: ParsedBatch, tagging: Tagging) -> None:
    """In place. A value that was given stays."""
    model, wanted = tagging.batch.model, tagging.wanted
    language = language_named(model.language)
    columns = {index: parsed.column(index) for index in (*tagging.given, DEPREL)}
    trees = TaggedTrees(parsed.entries, columns, parsed.heads())

    def accept(changes: Iterable[Change]) -> None:
        for word, index, value in changes:
            if index in wanted and wanted[index][parsed.given_words[word]]:
                trees.change(word, index, value)

    if model.tuning.column_rules and language.column_rules and wanted:
        accept(imported(f"hbparse.pipeline.tagging.{language.column_rules}")(trees))
    if language.speech and FEATS in wanted:
        accept(person_corrections(language.speech, trees))
    if model.lexicon and model.tuning.lexicon_lemmas and LEMMA in wanted:
        chooser = tagging.choosers["lemmas"]
        assert isinstance(chooser, LemmaChooser)
        accept(_acronyms(trees, chooser))
        if model.conventions and model.conventions.particles and model.tuning.lemma_doubt:
            accept(rejoined_particles(model.conventions.particles, trees))
    parsed.columns |= {index: trees.column(index) for index in wanted}


def _acronyms(trees: TaggedTrees, chooser: LemmaChooser) -> Iterator[Change]:
    """Capitals say nothing where the words on both sides have them too."""
    for word in np.flatnonzero(trees.column(FORM).test(str.isupper)).tolist():
        if len(form := trees[FORM][word]) == 1:
            continue
        nearby = "".join(trees[FORM][near] for near in trees.around(word))
        stands_out = nearby != nearby.upper()
        if stands_out and chooser.is_acronym(form, trees[UPOS][word], trees[LEMMA][word]):
            yield word, LEMMA, normalised(form)
