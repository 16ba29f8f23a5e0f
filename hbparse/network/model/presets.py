"""The named networks, each with the hyperparameters that train it."""

from dataclasses import dataclass, replace

from hbparse.network.model.architecture import Architecture

_LARGE_TREEBANK_WORDS = 200_000
_ARITIES = 8


@dataclass(frozen=True)
class Preset:
    architecture: Architecture
    epochs: int  # for a treebank of 200,000 words
    max_epochs: int
    batch_words: int  # likewise
    learning_rate: float
    dropout: float
    word_dropout: float
    min_word_count: int
    sibling_size: int = 0
    most_words: int = 40_000  # in the vocabulary, once silver trees have added theirs
    guided: bool = False

    def with_scorers(self, size: Architecture, siblings: bool, grandparents: bool) -> Architecture:
        """The arity scorer comes with the grandparent one."""
        rank = size.sibling_size or self.sibling_size
        return replace(
            size,
            sibling_size=rank * siblings,
            grandparent_size=rank * grandparents,
            arity_size=_ARITIES * grandparents,
        )

    def epochs_for(self, words: int, effort: float = 1) -> int:
        """A smaller treebank needs more passes, though fewer updates in all."""
        scaled = effort * self.epochs * (_LARGE_TREEBANK_WORDS / words) ** 0.3
        return max(1, min(self.max_epochs, round(scaled)))

    def batch_words_for(self, words: int) -> int:
        return max(20, round(self.batch_words * min(1.0, words / _LARGE_TREEBANK_WORDS) ** 0.5))


PRESETS = {
    "default": Preset(
        Architecture(
            word_size=64,
            tag_size=0,
            spelling_size=64,
            token_size=192,
            encoder_size=128,
            encoder_layers=3,
            item_size=64,
            relation_size=16,
            stack_size=64,
            stack_layers=1,
            action_size=16,
            history_size=32,
            state_size=128,
            arc_size=128,
            label_size=96,
            tagger_size=192,
        ),
        epochs=50,
        max_epochs=50,
        batch_words=600,
        learning_rate=2.5e-3,
        dropout=0.25,
        word_dropout=0.1,
        min_word_count=2,
        sibling_size=32,
        guided=True,
    ),
    "fast": Preset(
        Architecture(
            word_size=32,
            tag_size=0,
            spelling_size=32,
            token_size=96,
            encoder_size=64,
            encoder_layers=2,
            item_size=32,
            relation_size=16,
            stack_size=32,
            stack_layers=1,
            action_size=16,
            history_size=16,
            state_size=64,
            arc_size=48,
            label_size=48,
            tagger_size=64,
        ),
        epochs=20,
        max_epochs=50,
        batch_words=600,
        learning_rate=3e-3,
        dropout=0.15,
        word_dropout=0.1,
        min_word_count=2,
        sibling_size=16,
        most_words=30_000,
    ),
    "paper": Preset(
        Architecture(
            word_size=32,
            tag_size=12,
            spelling_size=0,
            token_size=100,
            encoder_size=0,
            encoder_layers=0,
            item_size=100,
            relation_size=20,
            stack_size=100,
            stack_layers=2,
            action_size=20,
            history_size=100,
            state_size=100,
        ),
        epochs=14,
        max_epochs=25,
        batch_words=400,
        learning_rate=3e-3,
        dropout=0.15,
        word_dropout=0.05,
        min_word_count=1,
    ),
}
PRESETS["tagged"] = replace(
    PRESETS["fast"],
    architecture=replace(PRESETS["fast"].architecture, tag_size=32, tagger_size=0),
    epochs=6,
    max_epochs=20,
)
