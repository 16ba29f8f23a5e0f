"""Words a second in training, against an earlier release.

Usage: python benchmarks/training.py PYTHON TRAIN.conllu [--preset fast] [--avx2]

PYTHON has that release installed. Each trains on a sample of the treebank, in batches of the size
that 200,000 words would get. They take turns, an epoch each, and the first is not timed. All times
are processor time.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import click
import numpy as np

from hbparse.cli.tables import table

_AVX2 = {
    "OPENBLAS_CORETYPE": "Haswell",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma",
}
_EPOCHS = 4
_TRAIN = f"""
import sys, time
import hbparse
from hbparse.training.local_sgd import LocalSgd, Preset

run_part = LocalSgd.run_part

def timed(*arguments):
    input()
    start = time.process_time()
    report = run_part(*arguments)
    print(report.words / (time.process_time() - start), report.loss, flush=True)
    return report

LocalSgd.run_part = timed
Preset.batch_words_for = lambda preset, words: preset.batch_words
hbparse.train(sys.argv[1], preset=sys.argv[2], epochs={_EPOCHS + 1}, splitter=False, vary_case=0)
"""


def start(python: str, treebank: Path, preset: str, avx2: bool) -> subprocess.Popen[str]:
    settings = os.environ | {"OPENBLAS_NUM_THREADS": "1"} | (_AVX2 if avx2 else {})
    if python != sys.executable:
        settings.pop("PYTHONPATH", None)
    command, pipe = [python, "-c", _TRAIN, treebank, preset], subprocess.PIPE
    return subprocess.Popen(
        command, cwd=treebank.parent, env=settings, stdin=pipe, stdout=pipe, text=True
    )


def epoch(run: subprocess.Popen[str]) -> list[float]:
    """Its words a second, and its loss."""
    print(file=run.stdin, flush=True)
    return list(map(float, run.stdout.readline().split()))


@click.command(help=__doc__)
@click.argument("python")
@click.argument("treebank", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--preset", "presets", multiple=True, default=["default", "fast"])
@click.option("--sentences", default=800, show_default=True)
@click.option("--avx2", is_flag=True, help="Leave AVX-512 unused.")
def main(python: str, treebank: Path, presets: list[str], sentences: int, avx2: bool) -> None:
    rows = [["preset", "words/s then", "now", "ratio", "loss then", "now"]]
    every = treebank.read_text("utf-8").strip().split("\n\n")
    with tempfile.TemporaryDirectory() as folder:
        part = Path(folder, treebank.name)
        part.write_text("\n\n".join(every[:: max(1, len(every) // sentences)]) + "\n\n", "utf-8")
        for preset in presets:
            runs = [start(program, part, preset, avx2) for program in (python, sys.executable)]
            try:
                found = np.array([list(map(epoch, runs)) for _ in range(_EPOCHS)])
            finally:
                for run in runs:
                    run.kill()
            (then, now), (old_loss, loss) = np.median(found[1:, :, 0], axis=0), found[-1, :, 1]
            speeds = f"{then:,.0f}", f"{now:,.0f}", f"{now / then:.2f}"
            rows.append([preset, *speeds, f"{old_loss:.3f}", f"{loss:.3f}"])
    print(table(rows))


if __name__ == "__main__":
    main()
