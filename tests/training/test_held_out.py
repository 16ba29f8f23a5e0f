"""No model learns from the sentences that it is then scored on, or reviews."""

from hbparse.io.conll.reader import read_conll
from hbparse.training import folds
from hbparse.training.preparation import prepare
from hbparse.training.training_options import TrainingOptions

from support import TRAIN

SENTENCES = list(read_conll(TRAIN))


def lines_of(sentences):
    return [sentence.line_number for sentence in sentences]


def test_without_dev_every_tenth_sentence_is_held_out_of_training():
    prepared = prepare([TRAIN], None, TrainingOptions(preset="paper"))
    train, dev = (lines_of(t.sentence for t in trees) for trees in (prepared.train, prepared.dev))
    assert dev == lines_of(SENTENCES[9::10])
    assert sorted(train + dev) == lines_of(SENTENCES)


def test_each_fold_learns_from_all_but_its_own_part(monkeypatch):
    monkeypatch.setattr(folds, "train_model", lambda treebanks, *rest: lines_of(treebanks[0]))
    monkeypatch.setattr(folds, "ModelStages", lambda learned: learned)
    reviewed = []
    for learned, part in folds.unseen_parts(list(enumerate(SENTENCES)), 3, TrainingOptions()):
        own = lines_of(sentence for _, sentence in part)
        assert sorted(learned + own) == lines_of(SENTENCES)
        reviewed += own
    assert reviewed == lines_of(SENTENCES)
