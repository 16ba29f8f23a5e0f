"""The matrix kernels' rates at the shapes that parsing uses, beside ONNX Runtime's 8-bit product.

Usage: python benchmarks/products.py

The library is given bytes and returns integers. Ours also rounds its inputs and scales its sums.
"""

import statistics
import timeit
from collections.abc import Callable
from functools import partial

import click
import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from hbparse.cli.tables import table
from hbparse.network.kernels.linear import Linear
from hbparse.network.kernels.quantised import QuantisedLinear
from hbparse.network.kernels.tables import padded_table

SHAPES = {  # rows, inputs, outputs
    "BiLSTM, inputs": (96, 256, 512),
    "BiLSTM, recurrent": (96, 128, 512),
    "stack LSTM": (144, 64, 256),
    "paper's LSTMs": (144, 100, 448),
    "actions": (144, 128, 112),
}


def library_product(rows: int, inputs: int, outputs: int) -> Callable[[], object]:
    random = np.random.default_rng(0)
    weight = numpy_helper.from_array(random.integers(-127, 128, (inputs, outputs), np.int8), "w")
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["x", "w"], ["y"])],
        "product",
        [helper.make_tensor_value_info("x", TensorProto.UINT8, (rows, inputs))],
        [helper.make_tensor_value_info("y", TensorProto.INT32, (rows, outputs))],
        [weight],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return partial(session.run, None, {"x": random.integers(128, size=(rows, inputs), dtype="u1")})


def main() -> None:
    lines: list[list[object]] = [["G operations/s", "float32", "int8", "library", "share"]]
    for name, (rows, inputs, outputs) in SHAPES.items():
        random = np.random.default_rng(0)
        weight, values = random.normal(size=(outputs, inputs)), random.normal(size=(rows, inputs))
        jobs = [partial(kind(weight), padded_table(values)) for kind in (Linear, QuantisedLinear)]
        jobs.append(library_product(rows, inputs, outputs))
        work = 2e-9 * rows * inputs * outputs
        rounds = [[50 * work / timeit.timeit(job, number=50) for job in jobs] for _ in range(21)]
        rates = [round(statistics.median(rates)) for rates in zip(*rounds, strict=True)]
        lines.append([name, *rates, f"{statistics.median(r[1] / r[2] for r in rounds):.0%}"])
    click.echo(table(lines))


if __name__ == "__main__":
    main()
