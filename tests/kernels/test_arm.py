"""ARM's dot products, compiled here for ARM and, where qemu is installed, run under it."""

import shutil
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest
from llvmlite import binding, ir

from hbparse.network.kernels.byte_products import best_path
from hbparse.network.kernels.generated import WORDS, Code, Value
from hbparse.network.kernels.processor import features_of

LINUX, MAC = "aarch64-unknown-linux-gnu", "arm64-apple-darwin23.0.0"


@pytest.fixture(scope="module", autouse=True)
def all_targets():
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()


def program(triple, name):
    """A function `add(sums, inputs, weights)` on 16 lanes, by the path for that processor."""
    module = ir.Module()
    function = ir.Function(module, ir.FunctionType(ir.VoidType(), [WORDS.as_pointer()] * 3), "add")
    builder, target = ir.IRBuilder(function.append_basic_block()), (triple, name, "+neon")
    context = SimpleNamespace(codegen=lambda: SimpleNamespace(magic_tuple=lambda: target))
    code = Code(context, builder)
    total, inputs, weights = (Value(code, builder.load(p, align=4)) for p in function.args)
    builder.store(best_path(code.features).add(total, [(inputs, weights)]).ir, function.args[0], 4)
    builder.ret_void()
    machine = binding.Target.from_triple(triple).create_target_machine(name, "+neon")
    return machine, binding.parse_assembly(str(module))


@pytest.mark.parametrize(
    ("triple", "name", "count"),
    [(LINUX, "neoverse-n1", 4), (MAC, "apple-m1", 4), (LINUX, "cortex-a72", 0)],
)
def test_the_instruction_is_used_just_where_the_processor_has_it(triple, name, count):
    machine, module = program(triple, name)
    assert ("dotprod" in features_of(triple, name, "+neon")) == bool(count)
    assert machine.emit_assembly(module).count("sdot") == count


DRIVER = """
#include <stdio.h>
void add(void *, void *, void *);
int main(void) {
    int row[48];
    while (fread(row, sizeof row, 1, stdin)) {
        add(row, row + 16, row + 32);
        fwrite(row, 64, 1, stdout);
    }
}
"""


@pytest.mark.skipif(
    not all(map(shutil.which, ["qemu-aarch64", "aarch64-linux-gnu-gcc"])),
    reason="install qemu-user and gcc-aarch64-linux-gnu to run this test",
)
@pytest.mark.parametrize("name", ["neoverse-n1", "cortex-a72"])
def test_the_sums_are_exact(name, tmp_path):
    machine, module = program(LINUX, name)
    (tmp_path / "add.o").write_bytes(machine.emit_object(module))
    (tmp_path / "main.c").write_text(DRIVER)
    subprocess.run(
        ["aarch64-linux-gnu-gcc", "-static", "main.c", "add.o"], cwd=tmp_path, check=True
    )
    random = np.random.default_rng(0)
    sums = random.integers(-(10**6), 10**6, (200, 16), np.int32)
    inputs, weights = (random.integers(low, 128, (200, 16, 4), np.int8) for low in (0, -127))
    inputs[:2], weights[0], weights[1] = 127, 127, -127
    rows = np.hstack([sums, inputs.view(np.int32)[..., 0], weights.view(np.int32)[..., 0]])
    command = ["qemu-aarch64", "-cpu", name, tmp_path / "a.out"]
    output = subprocess.run(command, input=rows.tobytes(), capture_output=True, check=True).stdout
    expected = sums + (inputs.astype(np.int32) * weights).sum(axis=2)
    assert (np.frombuffer(output, np.int32).reshape(-1, 16) == expected).all()
