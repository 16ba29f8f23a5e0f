"""Run as a script, this checks the products as compiled for whatever processor Numba is told of."""

import os
import subprocess
import sys

import numpy as np
import pytest
from llvmlite.binding import get_host_cpu_features

from hbparse.network.kernels.linear import Linear
from hbparse.network.kernels.quantised import QuantisedLinear, quantised_weights
from hbparse.network.kernels.rotated import RotatedLinear

SHAPES = [(0, 7, 21), (1, 7, 21), (5, 16, 16), (7, 100, 112), (49, 256, 80), (100, 33, 130)]
ERRORS = {Linear: 2e-6, QuantisedLinear: 0.08, RotatedLinear: 0.08}
AVX2 = "+avx,+avx2,+fma"
AVX512 = f"{AVX2},+avx512f,+avx512bw,+avx512vl,+avx512dq"
TARGETS = {  # the features, and an instruction that only this path uses
    "portable": ("", "pmullw"),
    "avx2": (AVX2, "vpmaddubsw.*ymm"),
    "avxvnni": (f"{AVX2},+avxvnni", "vpdpbusd.*ymm"),
    "avx512bw": (AVX512, "vpmaddubsw.*zmm"),
    "avx512vnni": (f"{AVX512},+avx512vnni", "vpdpbusd.*zmm"),
}


def drawn(rows, inputs, outputs):
    random = np.random.default_rng(rows)
    sizes = (outputs, inputs), outputs, (30, inputs + 3)
    return *(random.normal(size=s).astype("f") for s in sizes), random.integers(30, size=rows)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("kind", "error"), ERRORS.items())
def test_a_layer_is_a_matrix_product(shape, kind, error):
    (weight, bias, table, chosen), (_, inputs, outputs) = drawn(*shape), shape
    table[:, inputs:] = np.nan
    layer, product = kind(weight, bias), table[chosen, :inputs].astype(float) @ weight.T
    found = layer(table, chosen)
    np.testing.assert_allclose(found[:, :outputs], product + bias, atol=2 * error * inputs**0.5)
    assert not found[:, outputs:].any()
    found = layer.onto(found, np.arange(len(found)), table, chosen)
    np.testing.assert_allclose(found[:, :outputs], 2 * product + bias, atol=4 * error * inputs**0.5)


@pytest.mark.parametrize("kind", ERRORS)
def test_a_row_does_not_depend_on_the_others(kind):
    weight, bias, table, chosen = drawn(53, 100, 112)
    table[::2] *= 1000
    layer = kind(weight, bias)
    assert (
        layer(table, chosen) == np.concatenate([layer(table, r) for r in chosen[:, None]])
    ).all()


@pytest.mark.parametrize(("outlier", "its_weights"), [(40, 1), (1000, 0.001)])
def test_rotation_keeps_an_outlier_from_drowning_the_other_inputs(outlier, its_weights):
    weight, _, table, _ = drawn(1, 1024, 64)
    table[:, 5] = outlier
    weight[:, 5] *= its_weights
    plain, rotated = (
        np.std(kind(weight)(table) - table[:, :1024] @ weight.T)
        for kind in (QuantisedLinear, RotatedLinear)
    )
    assert rotated < plain / 3


def test_zeros_stay_zeros():
    assert not QuantisedLinear(np.ones((16, 20)))(np.zeros((3, 20), "f")).any()
    assert not QuantisedLinear(np.zeros((16, 20)))(np.ones((3, 20), "f")).any()


@pytest.mark.parametrize("shape", SHAPES[1:])
def test_sums_of_bytes_are_exact_even_at_their_largest(shape):
    weight, _, table, _ = drawn(*shape)
    weight[0], weight[1], weight[2, ::2] = 1, -1, 9
    table = np.random.default_rng(0).integers(128, size=(shape[0] + 1, shape[1]))
    table[0] = table[:, 0] = 127
    integers, scales = quantised_weights(weight)
    found = QuantisedLinear(weight)(table.astype("f"))[:, : len(weight)] / scales.astype(float)
    assert (np.rint(found) == table @ integers[:, : shape[1]].T.astype(np.int64)).all()


@pytest.mark.skipif("avx" not in get_host_cpu_features(), reason="the paths are x86's")
@pytest.mark.parametrize("target", TARGETS)
def test_each_path_is_compiled_and_where_it_can_run_is_right(target, tmp_path):
    features, instruction = TARGETS[target]
    host = get_host_cpu_features()
    can_run = all(host.get(feature[1:]) for feature in filter(None, features.split(",")))
    told = {"CPU_NAME": "x86-64", "CPU_FEATURES": features, "CACHE_DIR": str(tmp_path)}
    environment = os.environ | {f"NUMBA_{name}": value for name, value in told.items()}
    command = [sys.executable, __file__, instruction, *["run"] * can_run]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


if __name__ == "__main__":
    import re

    from hbparse.network.kernels.jit import address_of
    from hbparse.network.kernels.quantised import _affine

    address_of(_affine)
    assert re.search(sys.argv[1], _affine.inspect_asm(_affine.signatures[0]))
    for shape in SHAPES[1:] if "run" in sys.argv else ():
        test_sums_of_bytes_are_exact_even_at_their_largest(shape)
        test_a_layer_is_a_matrix_product(shape, Linear, 2e-6)
