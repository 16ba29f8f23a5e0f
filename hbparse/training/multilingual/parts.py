"""The classes and labels that each language's part of a model allows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from hbparse.decoders.transitions.actions import Inventory
from hbparse.io.conll.layout import BLANK, FEATS, UPOS, XPOS
from hbparse.io.conll.sentence import Sentence, base_label, is_blank
from hbparse.io.conll.treebank import GoldTree
from hbparse.languages.table import OTHER_LANGUAGES
from hbparse.network.model.columns import XPOS_TRAIT
from hbparse.network.model.initial import grown_inventory
from hbparse.network.model.model import LanguagePart, Model
from hbparse.network.model.multilingual import pooled_targets
from hbparse.network.model.seen_lemmas import with_seen_lemmas
from hbparse.network.model.targets import Targets, grown_targets, lemma_key
from hbparse.training.multilingual.conventions import Conventions
from hbparse.training.multilingual.treebanks import by_language, by_treebank

_ACROSS_LANGUAGES = ("upos", "feats")
_USUAL_SUBTYPE = 0.25  # of the languages have it


def with_language_parts(model: Model, trees: Sequence[GoldTree]) -> Model:
    parts = {}
    for code, own in by_language(trees).items():
        treebanks, labels = by_treebank(own), grown_inventory(model.inventory, own)
        parts[code] = LanguagePart(
            [*treebanks],
            _targets(*treebanks.values()),
            labels.root_labels,
            labels.word_labels,
            model.tuning,
        )
    inventory = grown_inventory(model.inventory, trees)
    parts[OTHER_LANGUAGES] = _for_other_languages(model, parts, inventory)
    return replace(model, parts=parts, inventory=inventory, targets=pooled_targets(parts))


def _targets(main: list[GoldTree], *others: list[GoldTree]) -> Targets:
    conventions, own = Conventions(main), [tree.sentence for tree in main]
    sentences = [tree.sentence for trees in others for tree in trees]
    if XPOS in own[0].file_columns:
        sentences = [_with_xpos(sentence, conventions) for sentence in sentences]
    targets = grown_targets(Targets(), own + sentences)
    targets.traits = [trait for trait in targets.traits if not trait.startswith(XPOS_TRAIT)]
    if "lemma" not in targets.classes:
        return targets
    agreeing = [t.sentence for trees in others if conventions.shares_lemmas(trees) for t in trees]
    first = with_seen_lemmas(targets, own)
    targets = with_seen_lemmas(targets, own + agreeing) if agreeing else first
    targets.lemmas |= first.lemmas
    return _without_looked_up_scripts(targets)


def _with_xpos(sentence: Sentence, conventions: Conventions) -> Sentence:
    """So that its features can be chosen together with some XPOS. The network never learns it."""
    if XPOS in sentence.file_columns:
        return sentence
    copy = sentence.copy()
    for word in copy.words:
        word[XPOS] = conventions.likeliest_xpos(word[UPOS], word[FEATS])
    copy.file_columns |= {XPOS}
    return copy


def _without_looked_up_scripts(targets: Targets) -> Targets:
    """A script for particular forms needs weights only if one of them has several lemmas."""
    ambiguous = {key for key, lemmas in targets.lemmas.items() if len(lemmas) > 1}
    tags, owners = targets.classes.get("upos", [BLANK]), targets.script_owners
    needed = {
        script: forms
        for script, forms in owners.items()
        if any(lemma_key(form, tag) in ambiguous for form in forms for tag in tags)
    }
    scripts = [s for s in targets.classes["lemma"] if s in needed or s not in owners]
    if not scripts:
        return targets
    return replace(targets, classes=targets.classes | {"lemma": scripts}, script_owners=needed)


def _for_other_languages(
    model: Model, parts: Mapping[str, LanguagePart], inventory: Inventory
) -> LanguagePart:
    """What several languages share. Lemmas and XPOS do not carry over to another."""
    each = [part.targets for part in parts.values()]
    names = [name for name in _ACROSS_LANGUAGES if any(name in t.classes for t in each)]
    counts = Counter(row for targets in each for row in _combinations(targets, names))
    rows = {row for row, count in counts.items() if count > 1 or len(each) == 1}
    if names[:1] == ["upos"]:
        rows |= {(row[0], BLANK)[: len(names)] for row in counts}
    combinations = sorted(rows or counts)
    classes = {n: sorted({row[i] for row in combinations}) for i, n in enumerate(names)}
    traits = sorted({trait for targets in each for trait in targets.traits})
    arc_counts = sum((Counter(targets.arc_counts) for targets in each), Counter[str]())
    uses = Counter(label for part in parts.values() for label in part.word_labels)
    usual = _USUAL_SUBTYPE * len(parts)
    labels = [x for x in inventory.word_labels if x == base_label(x) or uses[x] >= usual]
    return LanguagePart(
        [OTHER_LANGUAGES],
        Targets(classes, traits, combinations, arc_counts=dict(arc_counts)),
        inventory.root_labels,
        labels or inventory.word_labels,
        model.tuning,
    )


def _combinations(targets: Targets, names: Sequence[str]) -> set[tuple[str, ...]]:
    columns = [column.name for column in targets.columns("tags")]
    rows = (dict(zip(columns, row, strict=True)) for row in targets.combinations)
    found = {tuple(row.get(name, BLANK) for name in names) for row in rows}
    return {row for row in found if row and not (names[0] == "upos" and is_blank(row[0]))}
