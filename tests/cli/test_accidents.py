"""Kills, full disks and closed pipes. The waits are for events; no test measures speed."""

import json
import os
import resource
import signal
import subprocess
import time
from contextlib import contextmanager
from subprocess import PIPE

import pytest

import hbparse
from hbparse import HbparseError
from hbparse.pipeline.workers import ordered_map

from support import COMMAND, DEV, TEST, TRAIN, run


def heed_signals():
    """A suite that runs under nohup, or in the background, passes them on as ignored."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@contextmanager
def started(*arguments):
    command = [*COMMAND, *map(str, arguments)]
    with subprocess.Popen(
        command, stdin=PIPE, stdout=PIPE, stderr=PIPE, preexec_fn=heed_signals
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def precious(tmp_path):
    (tmp_path / "out").write_text("precious")
    return tmp_path / "out"


def test_an_error_on_the_last_line_spares_the_old_output(fast_model, precious):
    run("parse", "-m", fast_model, "-o", precious, stdin=TRAIN.read_text() + "1\tbad", status=1)
    assert (precious.read_text(), os.listdir(precious.parent)) == ("precious", ["out"])


def test_a_full_disk_spares_the_old_output(fast_model, precious):
    done = subprocess.run(
        [*COMMAND, "parse", TRAIN, "-m", fast_model, "-o", precious],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5_000, 5_000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "cannot write" in done.stderr
    assert (precious.read_text(), os.listdir(precious.parent)) == ("precious", ["out"])


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGHUP])
def test_a_kill_spares_the_old_output(fast_model, precious, number):
    with started("parse", "-m", fast_model, "-o", precious) as process:
        process.stdin.write(TEST.read_bytes())
        process.stdin.flush()
        wait_for(lambda: any(map(size_of, precious.parent.glob(".out.*"))))
        process.send_signal(number)
        assert process.wait() != 0
    assert precious.read_text() == "precious"
    assert number == signal.SIGKILL or os.listdir(precious.parent) == ["out"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_in_the_middle_of_compiled_code_is_one_line(fast_model, number):
    flags = ["--input", "tokens", "--decoder", "eisner", "--batch-size", 1]
    with started("parse", "-m", fast_model, *flags) as process:
        process.stdin.write(b"Yes\n" + b"dog " * 1000 + b"\n")
        process.stdin.flush()
        process.stdout.readline()
        time.sleep(0.3)
        process.send_signal(number)
        assert process.stderr.read() == b"hbparse: error: interrupted\n"
        assert process.wait() == 128 + number


def size_of(path):
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def test_output_starts_before_input_ends_and_a_closed_pipe_is_quiet(fast_model):
    with started("parse", "-m", fast_model) as process:
        process.stdin.write(TEST.read_bytes())
        process.stdin.flush()
        assert process.stdout.readline() == b"# sent_id = test-1\n"
        process.stdout.close()
        process.stdin.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_interrupted_training_leaves_a_model_and_resumes(tmp_path, number):
    model = tmp_path / "m"
    flags = ["train", TRAIN, "--dev", DEV, "--preset", "paper", "-o", model]
    with started(*flags, "--epochs", 1000) as process:
        wait_for((tmp_path / "m.checkpoint").exists)
        process.send_signal(number)
        assert b"Traceback" not in process.communicate()[1]
    assert hbparse.load(model).info()["training"]["best_epoch"] >= 1
    done = hbparse.load(tmp_path / "m.checkpoint").info()["training"]["epochs_done"]
    log = run(*flags, "--resume", "--epochs", done + 1)[1]
    assert (f"resuming after epoch {done}" in log, log.count("dev UAS")) == (True, 1)


def test_jobs_give_the_same_bytes_as_one(fast_model, tmp_path):
    flags = ["parse", TRAIN, "-m", fast_model, "--scores"]
    several = run(*flags, "--jobs", 3, "--batch-size", 40, "--stats", tmp_path / "stats")
    assert several == run(*flags)
    assert json.loads((tmp_path / "stats").read_text())["sentences"] == 80


def die_at_five(number):
    if number == 5:
        os.kill(os.getpid(), signal.SIGKILL)
    return number


def refuse_five(number):
    if number == 5:
        raise HbparseError("five")
    return number


@pytest.mark.parametrize(("task", "message"), [(die_at_five, "died"), (refuse_five, "five")])
def test_a_failing_worker_ends_the_run_after_all_earlier_results(task, message):
    results = []
    with pytest.raises(HbparseError, match=message):
        results.extend(ordered_map(task, range(20), jobs=2))
    assert results == [0, 1, 2, 3, 4]
