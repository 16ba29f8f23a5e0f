from dataclasses import replace

import numpy as np

from hbparse.network.model.file import load_model
from hbparse.pipeline.splitting.characters import read_characters
from hbparse.pipeline.splitting.features import FeatureIndex, feature_hashes
from hbparse.pipeline.splitting.windows import WindowReader, skipped_letters
from hbparse.training.splitter.examples import answered, plain_words
from hbparse.training.splitter.spacing import Written

from languages import treebank


def test_only_the_inner_letters_of_common_uncut_words_are_skipped():
    common = [*map(Written, ["Walking", "to", "dont", "a", "1999", "lamp"])]
    cut = [Written("dont", words=("do", "nt")), Written("l", ""), Written("amp"), Written("rare")]
    sample = answered([common, common, cut])
    keys = np.unique(feature_hashes(sample.characters))
    index = FeatureIndex(keys)
    plain = plain_words(sample, index.rows(feature_hashes(sample.characters)), 1 + len(keys))
    characters = read_characters("walking to dont lamp rare unseen 1999 WALKING.")
    skipped = skipped_letters(characters, index.rows(feature_hashes(characters)), plain)
    read = "".join(characters.text[at] for at in characters.starts[~skipped])
    assert read == "wg" + "to dont lamp rare unseen 1999".replace(" ", "") + "WG."


def test_skipping_letters_moves_no_answer_to_another_character(made_up_model):
    splitter = load_model(made_up_model).splitter
    lines = [x[9:] for x in treebank(60, seed=2).splitlines() if x.startswith("# text = ")]
    characters = read_characters(" ".join(lines[:40]) + "\n\n" + " ".join(lines[40:]))
    some, every = (
        WindowReader(each).logits(characters)[:, 0]
        for each in (splitter, replace(splitter, plain_words=np.zeros_like(splitter.plain_words)))
    )
    assert np.mean(some == some.min()) > 0.05
    assert np.mean((some > 0) == (every > 0)) > 0.99
