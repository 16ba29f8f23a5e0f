"""The first release (63a150e) as a contestant. speed.py runs this with that release's Python.

Usage: python benchmarks/release.py TEST.conllu TEXT.txt, then a line a job: `decoding` or `text`.
"""

import gc
import sys
import time
from pathlib import Path

from hbparse.corpus.treebank import read_treebank
from hbparse.decoders.scheduling.decoder import Decoder
from hbparse.decoders.scheduling.options import Options

import hbparse
from hbparse.evaluation.trials import run_trial
from hbparse.network.model.file import load_model, model_path

if __name__ == "__main__":
    gold, text = read_treebank(sys.argv[1]), Path(sys.argv[2]).read_text("utf-8")
    parser, decoder = hbparse.load(), Decoder(load_model(model_path(None)))
    for job in sys.stdin:
        gc.freeze()
        if job.strip() == "decoding":
            trial = run_trial(decoder, gold, Options())
            print(trial.seconds, trial.las, flush=True)
        else:
            start = time.perf_counter()
            heads = [token["head"] for sentence in parser.parse_text(text) for token in sentence]
            print(time.perf_counter() - start, flush=True)
