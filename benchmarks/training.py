"""Words a second in training, against an earlier release.

Usage: python benchmarks/training.py PYTHON TRAIN.conllu [--preset fast] [--avx2]

PYTHON has that release installed. Each trains on a sample of the treebank, in batches of the size
that 200,000 words would get. The first epoch is not timed. All times are processor time.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from hbparse.cli.tables import table

_AVX2 = {
    "OPENBLAS_CORETYPE": "Haswell",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma",
}
_TRAIN = """
import json, sys, time
import hbparse
from hbparse.training.local_sgd import LocalSgd, Preset

run_part, epochs = LocalSgd.run_part, []

def timed(*arguments):
    start = time.process_time()
    report = run_part(*arguments)
    epochs.append((report.words / (time.process_time() - start), report.loss))
    if len(epochs) == 3:
        print(json.dumps(max(epochs[1:])[:1] + (report.loss,)))
        sys.exit()
    return report

LocalSgd.run_part = timed
Preset.batch_words_for = lambda preset, words: preset.batch_words
hbparse.train(sys.argv[1], preset=sys.argv[2], epochs=3, splitter=False)
"""


def measure(python: str, treebank: Path, preset: str, avx2: bool) -> list[float]:
    """Words a second in the quicker of two epochs, and the last one's loss."""
    settings = os.environ | {"OPENBLAS_NUM_THREADS": "1"} | (_AVX2 if avx2 else {})
    if python != sys.executable:
        settings.pop("PYTHONPATH", None)
    command = [python, "-c", _TRAIN, treebank, preset]
    return json.loads(subprocess.check_output(command, cwd=treebank.parent, env=settings))


@click.command(help=__doc__)
@click.argument("python")
@click.argument("treebank", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--preset", "presets", multiple=True, default=["default", "fast"])
@click.option("--sentences", default=1_200, show_default=True)
@click.option("--avx2", is_flag=True, help="Leave AVX-512 unused.")
def main(python: str, treebank: Path, presets: list[str], sentences: int, avx2: bool) -> None:
    rows = [["preset", "words/s then", "now", "ratio", "loss then", "now"]]
    every = treebank.read_text("utf-8").strip().split("\n\n")
    with tempfile.TemporaryDirectory() as folder:
        part = Path(folder, treebank.name)
        part.write_text("\n\n".join(every[:: max(1, len(every) // sentences)]) + "\n\n", "utf-8")
        for preset in presets:
            (then, old_loss), (now, loss) = (
                measure(program, part, preset, avx2) for program in (python, sys.executable)
            )
            speeds = f"{then:,.0f}", f"{now:,.0f}", f"{now / then:.2f}"
            rows.append([preset, *speeds, f"{old_loss:.3f}", f"{loss:.3f}"])
    print(table(rows))


if __name__ == "__main__":
    main()
