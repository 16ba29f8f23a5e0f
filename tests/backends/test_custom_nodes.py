"""Our own passes, and our views of DyNet's memory, against what DyNet itself computes and says."""

import numpy as np
import pytest

from hbparse.errors import HbparseError
from hbparse.network.backends.dynet import products, views
from hbparse.network.backends.dynet.bilstm import bilstm
from hbparse.network.backends.dynet.constants import constant
from hbparse.network.backends.dynet.custom_nodes import CustomNodes
from hbparse.network.backends.dynet.dropout import draw_mask, seed_dropout
from hbparse.network.backends.dynet.layers import Layers, as_rows
from hbparse.network.backends.dynet.runtime import dy
from hbparse.network.model.tokens import Tokens


@pytest.fixture
def in_float32(monkeypatch):
    monkeypatch.setattr(products, "bfloat_is_quicker", lambda: False)


def lstm_weights(random, prefix, inputs, size):
    shapes = {"weight": (4 * size, inputs), "recurrent": (4 * size, size), "bias": (4 * size,)}
    return {f"{prefix}.{part}": random.normal(0, 0.3, shape) for part, shape in shapes.items()}


def assert_same_as_dynet(weights, run, dropout=0.0):
    """`run` takes the layers and their inputs. There are two graphs, the second one larger."""
    found = []
    for nodes in (None, CustomNodes()):
        layers, results = Layers(weights), []
        layers.custom_nodes, layers.dropout = nodes, dropout
        seed_dropout(1)
        for graph in range(2):
            dy.renew_cg()
            outputs = run(layers, graph)
            results.append(as_rows(outputs))
            factors = constant(np.random.default_rng(0).normal(size=results[-1].shape))
            loss = dy.sum_batches(dy.dot_product(outputs, factors))
            nodes.backward(loss) if nodes else loss.backward()
        found.append([*results, *(p.grad_as_array() for p in layers.parameters.values())])
    for theirs, ours in zip(*found, strict=True):
        assert theirs.any()
        np.testing.assert_allclose(ours, theirs, atol=3e-4 * np.abs(theirs).max())


@pytest.mark.parametrize(
    ("inputs", "size", "depth", "dropout"), [(7, 5, 3, 0.3), (32, 16, 2, 0), (20, 48, 1, 0.2)]
)
def test_the_bilstm_and_its_gradients_are_dynets(inputs, size, depth, dropout, in_float32):
    random = np.random.default_rng(0)
    weights = {"words.table": random.normal(size=(30, inputs))}
    for layer in range(depth):
        for name in (f"forwards{layer}.0", f"backwards{layer}.0"):
            weights |= lstm_weights(random, name, 2 * size if layer else inputs, size)
    batches = [np.array([1]), random.integers(1, 9, 60)]

    def run(layers, graph):
        tokens = Tokens(batches[graph], np.arange(1 + sum(batches[graph] + 1)) % 30, {})
        return bilstm(layers, depth, layers.lookup("words", tokens.types), tokens)

    assert_same_as_dynet(weights, run, dropout)


def test_lstms_over_forests_may_feed_each_other(in_float32):
    random = np.random.default_rng(0)
    weights = {"words.table": random.normal(size=(200, 6))}
    for name in ("lower.0", "lower.1", "upper.0"):
        weights |= lstm_weights(random, name, 6, 6)
    forests = [np.array([-1]), random.integers(-1, np.arange(200))]

    def run(layers, graph):
        words = layers.lookup("words", np.arange(len(forests[graph])))
        lower = layers.lstm_forest("lower", words, forests[graph])
        return layers.lstm_forest("upper", dy.tanh(lower) + words, forests[graph]) + lower

    assert_same_as_dynet(weights, run)


@pytest.mark.parametrize("shape", [(1, 1, 1), (7, 33, 19), (101, 70, 150), (16, 16, 16)])
@pytest.mark.parametrize("bits", [8, 24])
def test_a_product_is_that_of_its_rounded_factors(shape, bits, monkeypatch):
    if bits == 8 and not products.bfloat_is_quicker():
        pytest.skip("this processor does not multiply in bfloat16")
    monkeypatch.setattr(products, "bfloat_is_quicker", lambda: bits == 8)
    random = np.random.default_rng(0)
    left, right, bias = (
        random.normal(size=s).astype("f") for s in (shape[:2], shape[1:], shape[2])
    )

    def rounded(matrix):
        fraction, exponent = np.frexp(matrix.astype(float))
        return np.ldexp(np.round(fraction * 2**bits), exponent - bits)

    expected = rounded(left) @ rounded(right) + bias
    np.testing.assert_allclose(products.product(left, right, bias), expected, atol=1e-4)
    assert (products.transposed(left) == left.T).all()


def test_weights_and_constants_reach_dynet_in_order():
    random = np.random.default_rng(0)
    shapes = {"a.table": (4, 3), "b.weight": (2, 5), "b.bias": (2,), "c.weight": (1, 6)}
    weights = {name: random.normal(size=shape).astype("f") for name, shape in shapes.items()}
    layers = Layers(weights)
    for name, parameter in layers.parameters.items():
        assert (parameter.as_array() == weights[name]).all()
        assert (layers.weights()[name] == weights[name]).all()
    dy.renew_cg()
    assert (weights["a.table"] == constant(weights["a.table"]).npvalue().T).all()


def test_another_layout_is_refused(monkeypatch):
    monkeypatch.setattr(views, "_TENSOR_IN_WRAPPER", views._TENSOR_IN_WRAPPER + 8)
    dy.renew_cg()
    with pytest.raises(HbparseError, match="this build of DyNet"):
        constant(np.ones((3, 5)))


def test_dropout_keeps_the_mean_and_repeats_with_its_seed():
    masks = []
    for seed in (1, 2, 1):
        seed_dropout(seed)
        masks.append(draw_mask(np.empty((333, 101), np.float32), 0.25))
    assert (masks[0] == 0).mean() == pytest.approx(0.25, abs=0.01)
    assert masks[0].mean() == pytest.approx(1, abs=0.015)
    assert (masks[0] == masks[2]).all()
    assert (masks[0] != masks[1]).any()
