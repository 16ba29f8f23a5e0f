"""From files and options to the data and the starting model of a training run."""

import logging
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hbparse.decoders.transitions.oracle import is_projective
from hbparse.errors import HbparseError
from hbparse.io.conll.layout import FEATS, FORM
from hbparse.io.conll.treebank import GoldTree, Treebank, files_among, treebank_name
from hbparse.io.files import StrPath
from hbparse.languages.table import OTHER_LANGUAGES, SEVERAL_LANGUAGES, language_named
from hbparse.network.backends.transformer import find_checkpoint, open_encoder
from hbparse.network.model.architecture import Architecture
from hbparse.network.model.file import load_model, model_bytes
from hbparse.network.model.initial import (
    empty_model,
    grown_by_counts,
    grown_to_cover,
    with_all_weights,
    without_cutoff,
)
from hbparse.network.model.migrations import FORMAT_VERSION
from hbparse.network.model.model import Model, Tuning
from hbparse.network.model.multilingual import in_language
from hbparse.network.model.presets import PRESETS, Preset
from hbparse.network.model.provenance import Provenance, SilverRecord, UnsupervisedRecord
from hbparse.network.model.ready import model_path
from hbparse.network.model.spelling import normalised
from hbparse.network.model.transformer import Transformer
from hbparse.network.model.vectors import Vectors, read_vectors
from hbparse.training.fine_tuning import shrunk, suited_to
from hbparse.training.hyperparameters import default_epochs
from hbparse.training.lexicon.conventions import conventions_for
from hbparse.training.lexicon.files import with_lexicons
from hbparse.training.lexicon.silver_correction import silver_corrector
from hbparse.training.multilingual.carried_over import carry_over
from hbparse.training.multilingual.lexicons import add_lexicons
from hbparse.training.multilingual.parts import with_language_parts
from hbparse.training.multilingual.treebanks import read_folders, treebank_folders
from hbparse.training.new_classes import copy_rows_for_new_classes
from hbparse.training.partial import require_arcs, sketched_tree
from hbparse.training.resuming import annotation_fingerprint, tree_fingerprint
from hbparse.training.silver import Silver
from hbparse.training.train_dev import read_train_dev
from hbparse.training.training_options import DEFAULT_CASE_SHARE, TrainingOptions
from hbparse.training.treebank_folders import file_name, files_in
from hbparse.training.tuning import STARTING_GUIDANCE
from hbparse.training.unsupervised import has_universal_tags, induce_trees, treeless

log = logging.getLogger(__name__)
_FINE_TUNING_RATE = 1 / 3  # of the preset's, so as not to wash out what the model knows
_ADAPTER_RANK = 24
_FREE_ORDER = 0.03  # of trees cross; below that, grandparents cost training time for little
_MANY_BUNDLES = 300  # of features. English has about 200, and Turkish 800 in 18,000 words.
_SEVERAL_LANGUAGES = (
    "the files are named for several languages, so the model follows the rules of none; to choose "
    "one, use --language, and to keep them apart, --multilingual"
)


class Prepared(NamedTuple):
    model: Model
    train: list[GoldTree]
    dev: list[GoldTree]
    silver: Silver | None


def prepare(
    given: Sequence[Treebank], held_out: Treebank | None, options: TrainingOptions
) -> Prepared:
    folders = treebank_folders(given, held_out) if options.multilingual else []
    treebanks, held_out, named = files_in(given, held_out, wants_dev=not folders)
    language = options.language or named
    if language == SEVERAL_LANGUAGES and not (folders or options.language):
        log.warning(_SEVERAL_LANGUAGES)
    base = None
    if options.from_model is not None:
        base = without_cutoff(load_model(model_path(options.from_model)))
        base.is_ready = False
        if base.parts and not folders:
            base = in_language(base, language_named(language or OTHER_LANGUAGES).code)
            base.language = language
    name = _preset_name(options, base)
    preset = PRESETS[name]
    _check_suits_preset(options, name)
    model = replace(base) if base else empty_model(preset.architecture, options.tags or "upos")
    model.format_version = FORMAT_VERSION
    multi_root = options.multi_root or model.inventory.multi_root
    model.inventory = replace(model.inventory, multi_root=multi_root)

    unsupervised = None
    if folders:
        train, dev = read_folders(model, folders, options)
    elif options.unsupervised:
        train, dev, unsupervised = _induced_trees(model, treebanks, held_out, options)
    else:
        train, dev = _read_trees(model, treebanks, held_out, options)
    start = suited_to(model, train, language) if base and not folders else None
    model = start.model if start else model
    if options.shrink:
        model = shrunk(model, options.shrink)
    earlier = model
    projective = [tree for tree in train if is_projective(tree.heads)]
    crossing_share = 1 - len(projective) / len(train)
    swap = (model.inventory.swap or crossing_share > 0) if options.swap is None else options.swap
    if crossing_share and not swap:
        if not projective:
            raise HbparseError("every training tree is non-projective; leave out --no-swap")
        left_out, train = len(train) - len(projective), projective
        log.warning("without SWAP, %d non-projective tree(s) are left out", left_out)
    model.inventory = replace(model.inventory, swap=swap)
    model.architecture = _with_scorers(model, preset, options, base is None, crossing_share)

    _add_frozen_inputs(model, train + dev, options)
    if base is None and model.architecture.predicts_columns:
        bundles = {word[FEATS] for tree in train for word in tree.sentence.words}
        model.vocabularies.inner_spellings = len(bundles) >= _MANY_BUNDLES
    guided = preset.guided if options.guidance is None else options.guidance
    model.tuning = STARTING_GUIDANCE if guided else Tuning()
    if folders:
        model = with_language_parts(_with_pooled_words(model, train, preset), train)
        model.adapter_rank = _ADAPTER_RANK if model.transformer else 0
        add_lexicons(model, base, train, options)
    else:
        model = grown_to_cover(model, train, preset.min_word_count)
        model.lexicon = with_lexicons(model, options)
        model.conventions = conventions_for(model, train, bool(options.lexicon))
    silver = silver_record = None
    if options.silver:
        # A large treebank in Chinese characters has 100,000, and silver makes up for the rarest.
        most = max(preset.most_words, len(earlier.vocabularies.spellings))
        del model.vocabularies.spellings[most:]
        silver = Silver(
            options.silver, options.silver_words, options.encoding, options.skip_invalid
        )
        corrector = silver_corrector(model, silver, dev)
        census = silver.census(model, corrector.correct if corrector else None)
        files = list(map(file_name, options.silver))
        model = grown_by_counts(census.grown(model), census.forms, preset.most_words)
        checksums = census.checksum, census.annotation_checksum
        silver_record = SilverRecord(files, census.words, *checksums)
    model = with_all_weights(model, np.random.default_rng(options.chosen_seed))
    if base and folders:
        carry_over(model, earlier)
    elif base and start and not options.shrink:
        sentences = [tree.sentence for tree in train]
        copy_rows_for_new_classes(model, base, sentences, not start.is_foreign)
    model.language = SEVERAL_LANGUAGES if folders else language or model.language

    words = sum(len(tree.heads) for tree in train)
    rate = _FINE_TUNING_RATE if start and not (start.is_foreign or options.shrink) else 1
    case_share = DEFAULT_CASE_SHARE * model.architecture.predicts_columns
    silver_words = silver_record.words if silver_record else 0
    model.provenance = Provenance(
        preset=name,
        treebank=", ".join(map(file_name, treebanks)),
        sentences=len(train),
        words=words,
        fingerprint=tree_fingerprint(train + dev),
        annotation_fingerprint=annotation_fingerprint(train + dev),
        embeddings=file_name(options.embeddings) if options.embeddings else None,
        fine_tuned_from=base.provenance if base else None,
        shrink=options.shrink,
        seed=options.chosen_seed,
        learning_rate=options.learning_rate or preset.learning_rate * rate,
        epochs=options.epochs or default_epochs(preset, model, words, silver_words),
        jobs=options.jobs or 1,
        dropout=options.dropout,
        guided=None if guided == preset.guided else guided,
        unsupervised=unsupervised,
        silver=silver_record,
        lexicons=tuple(map(file_name, options.lexicon)),
        vary_case=case_share if options.vary_case is None else options.vary_case,
        multilingual=options.multilingual,
    )
    if options.embeddings is not None:
        model_bytes(model)  # fails now, not after an epoch, if the vectors are too many to save
    return Prepared(model, train, dev, silver)


def _with_pooled_words(model: Model, trees: Sequence[GoldTree], preset: Preset) -> Model:
    """With the vocabularies of these trees alone, and nothing else that was learned."""
    forms = Counter(form for tree in trees for form in tree.sentence.column(FORM))
    vocabularies = replace(model.vocabularies, words=[], spellings=[])
    inventory = replace(model.inventory, labels=[], root_labels=[], word_labels=[])
    model = replace(model, vocabularies=vocabularies, inventory=inventory, weights={})
    model.lexicon = model.conventions = model.splitter = None
    model = grown_by_counts(model, forms, preset.most_words)
    if model.transformer:  # which knows the rarer words better
        del model.vocabularies.words[preset.most_words // 4 :]
    return model


def _induced_trees(
    model: Model, treebanks: Sequence[Treebank], held_out: Treebank | None, options: TrainingOptions
) -> tuple[list[GoldTree], list[GoldTree], UnsupervisedRecord]:
    tag_column, rules = model.vocabularies.tag_column or "upos", options.head_rules
    train, dev = read_train_dev(model, treebanks, held_out, options, treeless, tag_column)
    rules = has_universal_tags(train, tag_column) if rules is None else rules
    induce_trees(train, dev, tag_column, rules)
    return train, dev, UnsupervisedRecord(rules)


def _read_trees(
    model: Model, treebanks: Sequence[Treebank], held_out: Treebank | None, options: TrainingOptions
) -> tuple[list[GoldTree], list[GoldTree]]:
    tree_of = sketched_tree if options.partial else None
    train, dev = read_train_dev(model, treebanks, held_out, options, tree_of)
    require_arcs(train, dev, list(map(treebank_name, files_among([*treebanks, held_out]))))
    return train, dev


def _add_frozen_inputs(model: Model, trees: Sequence[GoldTree], options: TrainingOptions) -> None:
    if options.embeddings is not None:
        model.vectors = _vectors_for(trees, options.embeddings, options)
    if options.transformer is not None:
        checkpoint = find_checkpoint(os.fspath(options.transformer))
        unmeasured = [0.0] * open_encoder(checkpoint, model.precision).size
        model.transformer = Transformer(checkpoint, unmeasured, unmeasured)


def _with_scorers(
    model: Model, preset: Preset, options: TrainingOptions, is_new: bool, crossing_share: float
) -> Architecture:
    size, siblings, grandparents = model.architecture, options.siblings, options.grandparents
    if siblings is None:
        siblings = bool(size.scores_arcs and (is_new or size.sibling_size or grandparents))
    if grandparents is None:
        grandparents = crossing_share > _FREE_ORDER if is_new else size.grandparent_size > 0
    return preset.with_scorers(size, siblings, siblings and grandparents)


def _preset_name(options: TrainingOptions, base: Model | None) -> str:
    if base is None:
        return options.preset or ("tagged" if options.unsupervised else "default")
    name = base.provenance.preset
    if name not in PRESETS or options.preset not in (None, name):
        raise HbparseError(
            f"a fine-tuned model keeps its preset, which is {name}; leave out --preset"
        )
    return name


def _check_suits_preset(options: TrainingOptions, name: str) -> None:
    size = PRESETS[name].architecture
    if options.tags and not size.tag_size:
        raise HbparseError(
            f"the {name} preset reads no tags; --tags applies to --preset paper or tagged"
        )
    if options.multilingual and size.tag_size:
        raise HbparseError(f"--multilingual predicts tags, and the {name} preset reads them")
    for flag in ("siblings", "grandparents", "guidance"):
        if getattr(options, flag) and not size.scores_arcs:
            raise HbparseError(f"--{flag} needs an arc scorer; use --preset default or fast")


def _vectors_for(trees: Sequence[GoldTree], path: StrPath, options: TrainingOptions) -> Vectors:
    forms = {normalised(form) for tree in trees for form in tree.sentence.column(FORM)}
    needed = forms | {form.lower() for form in forms}
    vectors = read_vectors(path, needed, options.max_vectors, options.encoding)
    log.info("kept %d vectors of size %d", len(vectors.keys), vectors.size)
    return vectors
