"""After parsing: rules that see the whole sentence correct its predicted columns."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import compress, count
from pkgutil import resolve_name

from hbparse.conll.layout import FEATS, FORM, LEMMA, UPOS
from hbparse.decoding.agreement import Change
from hbparse.decoding.lemmas import LemmaChooser
from hbparse.decoding.parse import Parse
from hbparse.decoding.person_columns import person_corrections
from hbparse.languages.table import language_named
from hbparse.model.spelling import normalised
from hbparse.pipeline.tag import Tagging

_Corrections = Callable[[dict[int, list[str]], list[int], list[str]], Iterable[Change]]


def apply_column_rules(parses: Sequence[Parse], tagging: Tagging) -> None:
    """In place. A value that was given stays."""
    model = tagging.batch.model
    language = language_named(model.language)
    if model.tuning.column_rules and language.column_rules and tagging.changed:
        _correct(parses, tagging, resolve_name(f"hbparse.{language.column_rules}"))
    if language.persons and FEATS in tagging.changed:
        _correct(parses, tagging, partial(person_corrections, language.persons))
    if model.lemma_lexicon and LEMMA in tagging.changed:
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


def _correct(parses: Sequence[Parse], tagging: Tagging, corrections: _Corrections) -> None:
    given = tagging.given
    fixed = [(place, column) for place, column in given.items() if place not in tagging.changed]
    for parse, span in zip(parses, tagging.spans, strict=True):
        for tree in parse.trees:
            columns = {place: column[span] for place, column in fixed} | tree.columns
            for word, place, value in corrections(columns, tree.heads, tree.labels):
                if given[place][span.start + word] is None:
                    columns[place][word] = value
