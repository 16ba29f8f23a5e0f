from dataclasses import replace

import numpy as np
import pytest

import hbparse
from hbparse.io.conll.layout import FEATS
from hbparse.network.backends.dynet import custom_nodes, products
from hbparse.network.backends.dynet.constants import constant
from hbparse.network.backends.dynet.dropout import seed_dropout
from hbparse.network.backends.dynet.layers import Layers, as_rows
from hbparse.network.backends.dynet.network import Network
from hbparse.network.backends.dynet.reading import DynetReading
from hbparse.network.backends.dynet.runtime import dy
from hbparse.pipeline.model_stages import ModelStages
from hbparse.training.cutoff import cutoff_loss
from hbparse.training.cutoff_examples import cutoff_examples
from hbparse.training.examples import Examples
from hbparse.training.higher_order import HeadChoices
from hbparse.training.losses import Objective, logistic_loss

from support import TRAIN, full_score, has_crossing, is_tree, random_model

each_preset = pytest.mark.parametrize("preset", ["paper", "default"])


def setting(preset):
    model, trees = random_model(preset)
    chosen = [0, 1, 30, *(i for i, tree in enumerate(trees) if has_crossing(tree.heads))]
    return model, trees, Examples(model, trees), np.array(chosen)


def losses(model, batch):
    dy.renew_cg()
    network = Network(model)
    objective = Objective(network, model.inventory)
    return network, objective, objective.losses(batch)


@each_preset
def test_every_parameter_gets_a_gradient(preset):
    model, trees, examples, chosen = setting(preset)
    network, _keep_alive, parts = losses(model, examples.minibatch(chosen))
    cutoff = cutoff_loss(network, cutoff_examples(ModelStages(model), trees[:3]), scale=0.1)
    dy.esum([*parts.values(), cutoff]).backward()
    assert set(network.parameters) == set(model.shapes())
    assert [name for name, p in network.parameters.items() if not p.grad_as_array().any()] == []


@each_preset
def test_gradients_match_finite_differences(preset):
    model, _, examples, chosen = setting(preset)
    batch, step = examples.minibatch(chosen[2:4]), 5e-4
    for task in losses(model, batch)[2]:
        network, _keep_alive, parts = losses(model, batch)
        parts[task].backward()
        # The higher orders treat the scores below them as constants.
        gradients = {
            name: parameter.grad_as_array().reshape(model.weights[name].shape)
            for name, parameter in network.parameters.items()
            if task not in ("siblings", "grandparents") or name.startswith(task[:-1])
        }
        norm = np.sqrt(sum(np.square(gradient).sum() for gradient in gradients.values()))
        values = []
        for sign in (1, -1):
            moved = {n: model.weights[n] + sign * step * g / norm for n, g in gradients.items()}
            held = losses(replace(model, weights=model.weights | moved), batch)
            values.append(held[2][task].value())
        assert (values[0] - values[1]) / (2 * step) == pytest.approx(norm, rel=0.03), task


@each_preset
@pytest.mark.parametrize(  # every dense layer is our own, some are, or none
    ("cost", "is_exact"), [(0, True), (5_000, True), (np.inf, True), (0, False)]
)
def test_our_own_passes_give_dynets_losses_and_gradients(preset, cost, is_exact, monkeypatch):
    if is_exact:
        monkeypatch.setattr(products, "bfloat_is_quicker", lambda: False)
    monkeypatch.setattr(custom_nodes, "_COST_OF_A_NODE", cost)
    monkeypatch.setattr(custom_nodes, "_COST_OF_CLEARING", 0)
    model, _, examples, chosen = setting(preset)
    found = []
    for nodes in (None, custom_nodes.CustomNodes()):
        dy.renew_cg()
        seed_dropout(1)
        network = Network(model)
        network.custom_nodes, network.dropout = nodes, 0.2
        objective = Objective(network, model.inventory)
        parts = objective.losses(examples.minibatch(chosen))
        loss = dy.esum(list(parts.values()))
        values = {task: part.npvalue() for task, part in parts.items()}
        nodes.backward(loss) if nodes else loss.backward()
        gradients = {n: p.grad_as_array() for n, p in network.parameters.items()}
        found.append(values | {n: g for n, g in gradients.items() if not n.startswith("cutoff")})
    if not is_exact:  # rounding may change which heads are a word's rivals, so compare the whole
        found = [{"all": np.concatenate([v.ravel() for v in each.values()])} for each in found]
    for name, theirs in found[0].items():
        assert found[1][name].any(), name
        error = np.linalg.norm(found[1][name] - theirs) / np.linalg.norm(theirs)
        assert error < (1e-3 if is_exact else 0.05), name


@each_preset
def test_the_batched_loss_equals_the_step_by_step_loss(preset):
    model, _, examples, chosen = setting(preset)
    held = losses(model, examples.minibatch(chosen))
    batched, total = held[2]["transitions"].value(), 0.0
    for sentence in chosen:
        dy.renew_cg()
        batch = examples.minibatch([sentence])
        reading = DynetReading(held[0], batch.tokens)
        for step, (action, moves) in enumerate(zip(batch.actions, batch.legal, strict=True)):
            logits = reading.stack_lstm.step(batch.states, len(batch.tokens.types) + step).npvalue()
            total += np.logaddexp.reduce(logits[model.inventory.moves & moves > 0]) - logits[action]
    assert batched == pytest.approx(total, rel=1e-4)


def test_the_logistic_loss_and_its_gradient_are_dynets():
    random = np.random.default_rng(0)
    truth, weights = random.random((9, 4)) < 0.5, random.random((9, 4))
    layers, found = Layers({"logits.table": random.normal(0, 2, (9, 4))}), []
    for is_ours in (True, False):
        dy.renew_cg()
        logits = layers.lookup("logits", range(9))
        chances = dy.logistic(dy.cmult(logits, constant(2.0 * truth - 1)))
        theirs = -dy.sum_batches(dy.dot_product(dy.log(chances), constant(weights)))
        loss = logistic_loss(logits, truth, weights) if is_ours else theirs
        value = loss.value()
        loss.backward()
        found.append([value, *layers.views["logits.table"].gradient.ravel()])
        layers.views["logits.table"].gradient[:] = 0
    np.testing.assert_allclose(*found, rtol=1e-4, atol=1e-6)


def test_padding_does_not_leak_into_any_loss():
    model, _, examples, chosen = setting("default")

    def values(sentences):
        held = losses(model, examples.minibatch(sentences))
        return np.array([loss.value() for loss in held[2].values()])

    np.testing.assert_allclose(values(chosen), sum(values([s]) for s in chosen), rtol=1e-4)


def test_the_grandparent_loss_compares_whole_trees():
    _, trees, examples, _ = setting("default")
    gold, random = trees[0].heads, np.random.default_rng(0)
    words, batch = len(gold), examples.minibatch([0])
    siblings, grandparents = (random.normal(size=(roles, words + 2, 2)) for roles in (4, 3))
    arcs = random.normal(size=(words, words + 1))  # ROOT is last here, and first in `full_score`
    nodes, scores = (
        np.roll(np.arange(1, words + 2), 1),
        np.roll(np.pad(arcs.T, ((0, 0), (1, 0))), 1, 0),
    )
    factors = siblings[:, nodes], grandparents[:, nodes], np.zeros((words + 1, 1))
    expected = 0.0
    for word in range(1, words + 1):
        others = [h for h in np.argsort(-scores[:, word]) if h not in (word, gold[word - 1])]
        rivals = [[*gold[: word - 1], head, *gold[word:]] for head in [gold[word - 1], *others[:3]]]
        totals = [full_score(scores, factors, tree) for tree in rivals if is_tree(tree, True)]
        expected += np.logaddexp.reduce(totals) - totals[0]
    dy.renew_cg()
    choices = HeadChoices(batch, arcs)
    choices.sibling_loss(list(map(constant, siblings)))
    loss = choices.grandparent_loss(list(map(constant, grandparents)))
    assert as_rows(loss).item() == pytest.approx(expected, rel=1e-4)


def test_nan_that_an_earlier_run_left_in_memory_does_no_harm():
    model, _, examples, chosen = setting("default")
    dy.renew_cg()
    dy.constant(4_000_000, np.nan).forward()
    *_, found = losses(model, examples.minibatch(chosen))
    assert np.isfinite([loss.value() for loss in found.values()]).all()


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_numbers_that_overflow_give_one_error_and_no_warning():
    with pytest.raises(hbparse.HbparseError, match="training diverged"):
        hbparse.train(TRAIN, preset="fast", epochs=3, learning_rate=1e30, splitter=False)


def test_a_file_without_features_teaches_its_xpos_alone():
    model, trees = random_model("default")
    trees[0].sentence.file_columns -= {FEATS}
    batch = Examples(model, trees[:1]).minibatch(np.array([0]))
    network, _keep_alive, parts = losses(model, batch)
    parts["traits"].backward()
    slopes = zip(
        model.targets.traits, network.parameters["traits.bias"].grad_as_array(), strict=True
    )
    taught = {trait for trait, slope in slopes if slope}
    assert taught == {trait for trait in model.targets.traits if trait.startswith("XPOS=")} != set()
