"""The forward and backward passes of simple layers, for `CustomNodes.apply`."""

import numpy as np

from hbparse.arrays import Float32s, Int64s
from hbparse.network.backends.dynet.custom_nodes import Backward, Forward, Operand
from hbparse.network.backends.dynet.dropout import draw_mask
from hbparse.network.backends.dynet.products import add_rows, column_sums, product, transposed
from hbparse.network.backends.dynet.views import Views

Passes = tuple[Float32s, Backward]


def dense_passes(weights: list[Views], bias: Views | None, inputs: Operand) -> Passes:
    """Several weights give their outputs side by side."""
    weight = np.hstack([part.values for part in weights]) if weights[1:] else weights[0].values

    def backward(gradient: Float32s) -> Float32s:
        sums = product(inputs.transposed, gradient).reshape(len(weight), len(weights), -1)
        for number, part in enumerate(weights):
            part.gradient[:] += sums[:, number]
        if bias:
            bias.gradient[:] += column_sums(gradient)
        return product(gradient, transposed(weight))

    return product(inputs.values, weight, bias.values if bias else None), backward


def dropout_passes(rate: float, inputs: Operand) -> Passes:
    if not rate:
        return inputs.values, lambda gradient: gradient
    mask = draw_mask(np.empty(inputs.values.shape, np.float32), rate)
    return inputs.values * mask, lambda gradient: gradient * mask


def rectified_passes(rate: float, inputs: Operand) -> Passes:
    """With dropout after it."""
    mask = (inputs.values > 0).astype(np.float32)
    if rate:
        mask *= draw_mask(np.empty_like(mask), rate)
    return inputs.values * mask, lambda gradient: gradient * mask


def sum_passes(ids: Int64s, size: int, inputs: Operand) -> Passes:
    """The inputs are cut into rows of that size. Each output is the sum of those that a row of
    `ids` picks."""
    rows = np.ascontiguousarray(inputs.values).reshape(-1, size)
    owners, picked = np.arange(len(ids)).repeat(ids.shape[1]), ids.ravel()

    def backward(gradient: Float32s) -> Float32s:
        add_rows(of_rows := np.zeros_like(rows), picked, gradient, owners)
        return of_rows.reshape(inputs.values.shape)

    add_rows(sums := np.zeros((len(ids), size), np.float32), owners, rows, picked)
    return sums, backward


def in_turn(layers: list[Forward], inputs: Operand) -> Passes:
    """Each reads the outputs of the one before."""
    backwards = []
    for layer in layers:
        outputs, backward = layer(inputs)
        inputs = Operand(outputs)
        backwards.append(backward)

    def through_all(gradient: Float32s) -> Float32s:
        for backward in reversed(backwards):
            gradient = backward(gradient)
        return gradient

    return inputs.values, through_all
