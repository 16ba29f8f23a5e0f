"""The sizes of a network. A size of zero leaves that part out."""

from dataclasses import dataclass

CONTEXT_WORDS = 4  # see transitions.states.context_words
SIBLING_ROLES = 4  # head, inner sibling, head standing in for a missing sibling, dependent
GRANDPARENT_ROLES = 3  # grandparent, head, dependent


@dataclass(frozen=True)
class Architecture:
    word_size: int
    tag_size: int  # non-zero: the network reads tags. Zero: it predicts them.
    spelling_size: int
    token_size: int
    encoder_size: int  # one direction of the BiLSTM. Zero: a buffer LSTM takes its place.
    encoder_layers: int
    item_size: int  # of a token or subtree on the stack
    relation_size: int
    stack_size: int
    stack_layers: int  # of the stack, buffer and history LSTMs alike
    action_size: int
    history_size: int
    state_size: int
    arc_size: int = 0
    label_size: int = 0
    sibling_size: int = 0
    cutoff_size: int = 0
    cutoff_layers: int = 0
    tagger_size: int = 0  # of the hidden layer under the predicted columns
    grandparent_size: int = 0
    arity_size: int = 0  # numbers of dependents told apart, from none; the last means "or more"

    @property
    def has_bilstm(self) -> bool:
        return self.encoder_size > 0

    @property
    def scores_arcs(self) -> bool:
        """Whether it has the arc and label scorers, which guidance and graph decoders need."""
        return self.arc_size > 0

    @property
    def predicts_columns(self) -> bool:
        return self.tag_size == 0
