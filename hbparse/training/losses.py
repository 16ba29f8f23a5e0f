"""The training objective of a minibatch, batched by hand."""

import numpy as np

from hbparse.arrays import Int32s, Int64s, Records
from hbparse.decoders.transitions.actions import ALL_MOVES, FIRST_ARC, SWAP, Inventory
from hbparse.decoders.transitions.states import GUARD_ROW, context_words
from hbparse.network.backends.dynet.constants import Numbers, constant, weighted_sum
from hbparse.network.backends.dynet.encoder import Encoding
from hbparse.network.backends.dynet.layers import as_rows, by_level, pick, product
from hbparse.network.backends.dynet.multilingual import MultilingualNetwork
from hbparse.network.backends.dynet.network import Network
from hbparse.network.backends.dynet.runtime import Expression, dy
from hbparse.network.kernels.activations import sigmoid
from hbparse.network.kernels.jit import compiled
from hbparse.training.higher_order import HeadChoices
from hbparse.training.minibatch import Minibatch

_FORBIDDEN = -1e4  # added to a logit; infinity would turn gradients into NaN
_TRAIT_WEIGHT = 0.5
_HIGHER_ORDER_WEIGHTS = {"siblings": 0.5, "grandparents": 0.25, "arity": 0.25}


class Objective:
    def __init__(self, network: Network, inventory: Inventory) -> None:
        self._network = network
        # Looking masks up is far quicker than passing DyNet an array for each batch.
        legal = np.arange(ALL_MOVES + 1)[:, None] & inventory.moves
        self._constants = dy.ParameterCollection()
        self._masks = self._constants.lookup_parameters_from_numpy(np.where(legal, 0, _FORBIDDEN))

    def losses(self, batch: Minibatch) -> dict[str, Expression]:
        """Each task's negative log-likelihood, summed over the batch."""
        network = self._network
        if batch.origin:
            assert isinstance(network, MultilingualNetwork)
            network.choose(*batch.origin)
        encoding = network.encode(batch.tokens)
        encoded = encoding.encoded
        # This comes first since it cuts the graph, which costs the more the later it is done.
        losses = {"transitions": self._transition_loss(batch, encoded)}
        losses |= self._column_losses(batch, encoding)
        if not network.architecture.scores_arcs:
            return losses
        arcs = arc_scores(network, batch, encoded)
        first = batch.states["first"][batch.words]
        if (known := np.flatnonzero(batch.knows_head)).size:
            losses["arcs"] = _cross_entropy_at(arcs, known, (batch.heads - first)[known])
            losses |= self._higher_order_losses(batch, encoded, arcs)
        if (known := np.flatnonzero(batch.knows_label)).size:
            heads, dependents = network.label_factors(encoded)
            pairs = pick(heads, batch.heads[known]), pick(dependents, batch.words[known])
            losses["labels"] = _cross_entropy(network.label_logits(*pairs), batch.labels[known])
        return losses

    def _column_losses(self, batch: Minibatch, encoding: Encoding) -> dict[str, Expression]:
        network, losses = self._network, {}
        if not network.architecture.predicts_columns:
            return {}
        tagging = network.tagging_vectors(encoding)
        for name, classes in batch.classes.items():
            if (known := np.flatnonzero(classes >= 0)).size:
                logits = network.dense(name, tagging)
                losses[name] = _cross_entropy_at(logits, batch.words[known], classes[known])
        if (known := np.flatnonzero(batch.knows_traits.any(axis=1))).size:
            traits = pick(network.dense("traits", tagging), batch.words[known])
            loss = logistic_loss(traits, batch.traits[known], batch.knows_traits[known])
            losses["traits"] = loss * _TRAIT_WEIGHT
        return losses

    def _higher_order_losses(
        self, batch: Minibatch, encoded: Expression, arcs: Expression
    ) -> dict[str, Expression]:
        network, size = self._network, self._network.architecture
        if not size.sibling_size:
            return {}
        choices = HeadChoices(batch, as_rows(arcs))
        losses = {"siblings": choices.sibling_loss(network.sibling_factors(encoded))}
        if size.grandparent_size:
            losses["grandparents"] = choices.grandparent_loss(network.grandparent_factors(encoded))
            arities = np.bincount(batch.heads, minlength=len(batch.tokens.types))[batch.words]
            logits = network.dense("arity", pick(encoded, batch.words))
            losses["arity"] = _cross_entropy(logits, arities.clip(max=size.arity_size - 1))
        return {name: loss * _HIGHER_ORDER_WEIGHTS[name] for name, loss in losses.items()}

    def _transition_loss(self, batch: Minibatch, encoded: Expression) -> Expression:
        network, states, offset = self._network, batch.states, len(batch.tokens.types)
        rows = np.arange(offset, len(states))

        def among_states(links: Int32s) -> Int32s:
            return np.where(links == GUARD_ROW, -1, links - offset)

        taken = network.lookup("actions", states["action"][rows])
        history = network.lstm_forest("history", taken, among_states(states["parent"][rows]))
        items, item_of = self._all_items(states, network.items(encoded), offset)
        pushed = network.drop(pick(items, item_of[states["top"][rows]]))
        summaries = [network.lstm_forest("stack", pushed, among_states(states["below"][rows]))]
        if not network.architecture.has_bilstm:
            cells = np.concatenate([np.arange(offset), rows[states["action"][rows] == SWAP]])
            behind = np.searchsorted(cells, states["behind"][cells])
            behind[GUARD_ROW] = -1
            queued = network.drop(pick(items, item_of[states["queued"][cells]]))
            buffers = network.lstm_forest("buffer", queued, behind)
            summaries.append(pick(buffers, np.searchsorted(cells, states["front"][rows])))
        summaries.append(history)
        hidden = network.state(summaries, network.contexts(encoded)(context_words(states, rows)))
        logits = network.action_logits(hidden)
        loss = self._action_loss(logits, batch.legal, batch.actions)
        if (steps := np.flatnonzero(batch.unlabelled_moves)).size:  # any label will do for these
            loss -= self._action_loss(
                pick(logits, steps), batch.unlabelled_moves[steps], batch.actions[steps]
            )
        return loss

    def _action_loss(self, logits: Expression, moves: Int64s, actions: Int64s) -> Expression:
        masks = dy.lookup_batch(self._masks, moves.tolist(), update=False)
        return _cross_entropy(logits + masks, actions)

    def _all_items(
        self, states: Records, items: Expression, offset: int
    ) -> tuple[Expression, Int64s]:
        """Compose all subtrees of one height at a time. Also returns each row's batch index."""
        item_of = np.arange(len(states))
        count = offset
        for level in by_level(_subtree_heights(states))[1:]:
            heads = pick(items, item_of[states["head"][level]])
            dependents = pick(items, item_of[states["dependent"][level]])
            composed = self._network.compose(heads, dependents, states["action"][level])
            items = dy.concatenate_to_batch([items, composed])
            item_of[level] = count + np.arange(len(level))
            count += len(level)
        return items, item_of


def arc_scores(network: Network, batch: Minibatch, encoded: Expression) -> Expression:
    """For each word, the scores of its sentence's tokens as its head, padded to one length."""
    tokens, (heads, dependents) = batch.tokens, network.arc_factors(encoded)
    width, count = int(tokens.lengths.max()) + 1, len(tokens.lengths)
    grid = tokens.starts[:, None] + np.arange(width)
    padding = grid > tokens.roots[:, None]
    grid[padding] = GUARD_ROW

    def by_sentence(factors: Expression) -> Expression:
        shape = (network.architecture.arc_size, width)
        return dy.reshape(pick(factors, grid.ravel()), shape, batch_size=count)

    scores = product(dy.transpose(by_sentence(heads)), by_sentence(dependents), (width, width))
    scores = dy.reshape(scores, (width,), batch_size=count * width)
    is_word = (np.arange(width) < tokens.lengths[:, None]).ravel()
    masks = pick(constant(padding * _FORBIDDEN), np.repeat(np.arange(count), tokens.lengths))
    return pick(scores, np.flatnonzero(is_word)) + masks


@np.errstate(all="ignore")  # the optimiser reports what is not finite
def logistic_loss(logits: Expression, truth: Numbers, weights: Numbers | None = None) -> Expression:
    """NumPy is quicker than DyNet's ten nodes would be. A weighted sum carries the gradient."""
    values = as_rows(logits)
    against = 1 - 2 * truth.reshape(values.shape).astype(np.float32)
    wrong = values * against  # the log odds of the wrong answer
    losses, slopes = wrong.clip(min=0) + np.log1p(np.exp(-np.abs(wrong))), sigmoid(wrong) * against
    if weights is not None:
        losses, slopes = losses * weights, slopes * weights
    total, gradient = weighted_sum(logits)
    gradient[:] = slopes
    return total + (float(losses.sum(dtype=np.float64)) - total.scalar_value())


def _cross_entropy(logits: Expression, gold: Int64s) -> Expression:
    return dy.sum_batches(dy.pickneglogsoftmax_batch(logits, gold.tolist()))


def _cross_entropy_at(logits: Expression, rows: Int64s, gold: Int64s) -> Expression:
    """Picking the losses is quicker than picking the logits."""
    padded = np.zeros(logits.dim()[1], np.int64)
    padded[rows] = gold
    return dy.sum_batches(pick(dy.pickneglogsoftmax_batch(logits, padded.tolist()), rows))


@compiled
def _subtree_heights(states: Records) -> Int64s:
    """(rows,): the height of the subtree that each reduce builds; 0 for all other rows."""
    heights = np.zeros(len(states), np.int64)
    for row in range(len(states)):
        if states[row].action >= FIRST_ARC:
            heights[row] = 1 + max(heights[states[row].head], heights[states[row].dependent])
    return heights
