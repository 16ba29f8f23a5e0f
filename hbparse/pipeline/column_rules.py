"""After parsing: rules that see the whole sentence correct its predicted columns."""

from collections.abc import Sequence
from itertools import compress, count
from pkgutil import resolve_name

from hbparse.conll.layout import FORM, LEMMA, UPOS
from hbparse.decoding.lemmas import LemmaChooser
from hbparse.decoding.parse import Parse
from hbparse.languages.table import language_named
from hbparse.model.spelling import normalised
from hbparse.pipeline.tag import Tagging


def apply_column_rules(parses: Sequence[Parse], tagging: Tagging) -> None:
    """In place. A value that was given stays."""
    _apply_language_rules(parses, tagging)
    if tagging.batch.model.lemma_lexicon and LEMMA in tagging.changed:
        _keep_acronyms(parses, tagging)


def _keep_acronyms(parses: Sequence[Parse], tagging: Tagging) -> None:
    """Capitals say nothing where the words on both sides have them too."""
    chooser, given = tagging.choosers["lemmas"], tagging.given
    assert isinstance(chooser, LemmaChooser)
    for parse, span in zip(parses, tagging.spans, strict=True):
        forms = given[FORM][span]
        for word in compress(count(), map(str.isupper, forms)):
            if len(forms[word]) == 1:
                continue
            nearby, at = "".join(forms[max(0, word - 1) : word + 2]), span.start + word
            stands_out = nearby != nearby.upper()
            for tree in parse.trees if stands_out and given[LEMMA][at] is None else ():
                lemmas = tree.columns[LEMMA]
                if chooser.is_acronym(forms[word], tagging.values[UPOS][at], lemmas[word]):
                    lemmas[word] = normalised(forms[word])


def _apply_language_rules(parses: Sequence[Parse], tagging: Tagging) -> None:
    """If the model asks for them."""
    model = tagging.batch.model
    home = model.tuning.column_rules and language_named(model.language).column_rules
    if not (home and tagging.changed):
        return
    corrections, given = resolve_name(f"hbparse.{home}"), tagging.given
    fixed = [(place, column) for place, column in given.items() if place not in tagging.changed]
    for parse, span in zip(parses, tagging.spans, strict=True):
        for tree in parse.trees:
            columns = {place: column[span] for place, column in fixed} | tree.columns
            for word, place, value in corrections(columns, tree.heads, tree.labels):
                if given[place][span.start + word] is None:
                    columns[place][word] = value
