"""Each test runs one small kernel in a process of its own, from a copy of the package."""

import os
import resource
import shutil
import subprocess
import sys

import pytest

from support import ROOT

PROGRAM = """
import hbparse.kernels.cache, hbparse.transitions.actions as actions
print(actions.arc_action(1, True), bool(hbparse.kernels.cache.compiled_here))
"""
COMPILED, LOADED = "5 True\n", "5 False\n"


@pytest.fixture
def kernel(tmp_path):
    skipped = shutil.ignore_patterns("bundled", "__pycache__")
    shutil.copytree(ROOT / "hbparse", tmp_path / "hbparse", ignore=skipped)

    def run(room=None, **variables):
        done = subprocess.run(
            [sys.executable, "-c", PROGRAM],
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


def test_a_change_anywhere_in_the_package_drops_the_old_code(kernel, tmp_path):
    kernel()
    with (tmp_path / "hbparse" / "limits.py").open("a") as source:
        source.write("JOBS = 2\n")
    assert kernel() == COMPILED
    assert len(list(tmp_path.glob("cache/*/*/*"))) == 1


def test_a_cache_that_cannot_be_written_is_a_warning_and_is_still_read(kernel):
    assert kernel(room=0).startswith(COMPILED + "cannot save compiled code")
    kernel()
    assert kernel(room=0) == LOADED


def test_one_processor_never_gets_anothers_code(kernel):
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    assert [kernel(), kernel(**generic), kernel(**generic)] == [COMPILED, COMPILED, LOADED]
