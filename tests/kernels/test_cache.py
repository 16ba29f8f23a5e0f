"""Each test runs one small kernel in a process of its own, from a copy of the package."""

import os
import resource
import shutil
import subprocess
import sys

import pytest

from support import ROOT

PROGRAM = """
import hbparse.network.kernels.cache, hbparse.decoders.transitions.actions as actions
print(actions.arc_action(1, True), bool(hbparse.network.kernels.cache.compiled_here))
"""
COMPILED, LOADED = "5 True\n", "5 False\n"


@pytest.fixture
def kernel(tmp_path):
    skipped = shutil.ignore_patterns("bundled", "__pycache__")
    shutil.copytree(ROOT / "hbparse", tmp_path / "hbparse", ignore=skipped)

    def run(room=None, program=PROGRAM, **variables):
        done = subprocess.run(
            [sys.executable, "-B", "-c", program],
            cwd=tmp_path,
            env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | variables,
            preexec_fn=lambda: (
                room is None or resource.setrlimit(resource.RLIMIT_FSIZE, (room,) * 2)
            ),
            capture_output=True,
            text=True,
        )
        return done.stdout + done.stderr

    return run


@pytest.mark.parametrize("damage", [lambda code: b"", lambda code: code[:-9], bytes.swapcase])
def test_a_damaged_cache_costs_one_recompile(kernel, tmp_path, damage):
    assert kernel() == COMPILED
    [path] = tmp_path.glob("cache/*/*/*")
    path.write_bytes(damage(path.read_bytes()))
    assert [kernel(), kernel()] == [COMPILED, LOADED]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_an_edit_outside_the_kernels_recompiles_nothing(kernel, tmp_path):
    kernel()
    edit(tmp_path / "hbparse" / "limits.py", "JOBS = 256", "JOBS = 2")
    edit(
        tmp_path / "hbparse/decoders/transitions" / "actions.py", "\nclass ", "\n\n# Moved.\nclass "
    )
    assert kernel() == LOADED


def test_an_edit_to_the_kernels_folder_drops_the_old_code(kernel, tmp_path):
    kernel()
    edit(tmp_path / "hbparse/network/kernels" / "generated.py", "\nclass ", "\n\nclass ")
    assert kernel() == COMPILED
    assert len(list(tmp_path.glob("cache/*/*/*"))) == 1


USER = """
from typing import NamedTuple
from hbparse import limits
from hbparse.network.kernels.jit import compiled

from hbparse.network.kernels.generated import generated_int
from hbparse.network.kernels.structs import Struct

STEP = 1

class Box(Struct):
    low: int; high: int

@generated_int
def scaled(code, number):
    return number * 1

class Pair(NamedTuple):
    first: int; second: int

@compiled
def callee(pair):
    return pair.first * 1000 + STEP

@compiled
def caller(pair, box):
    return callee(pair) + scaled(limits.JOBS) + box.low

box = Box(0, 0)
box.high = 7
print(caller(Pair(2, 3), box))
"""


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("user.py", "STEP = 1", "STEP = 2", 2258),
        ("user.py", "* 1000", "* 100", 457),
        ("user.py", "first: int; second: int", "second: int; first: int", 3257),
        ("user.py", "low: int; high: int", "high: int; low: int", 2257),
        ("user.py", "number * 1", "number * 2", 2513),
        ("hbparse/limits.py", "JOBS = 256", "JOBS = 0", 2001),
    ],
)
def test_a_kernel_follows_all_that_it_reads(kernel, tmp_path, file, old, new, expected):
    (tmp_path / "user.py").write_text(USER)
    assert kernel(program="import user") == "2257\n"
    edit(tmp_path / file, old, new)
    assert kernel(program="import user") == f"{expected}\n"


def test_a_cache_that_cannot_be_written_is_a_warning_and_is_still_read(kernel):
    assert kernel(room=0).startswith(COMPILED + "cannot save compiled code")
    kernel()
    assert kernel(room=0) == LOADED


def test_one_processor_never_gets_anothers_code(kernel):
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    assert [kernel(), kernel(**generic), kernel(**generic)] == [COMPILED, COMPILED, LOADED]
