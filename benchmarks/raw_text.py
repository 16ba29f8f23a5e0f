"""Print a treebank's running text, with a blank line between paragraphs.

Usage: python benchmarks/raw_text.py TREEBANK.conllu > TEXT.txt
"""

import sys

from hbparse.io.conll.reader import read_conll
from hbparse.training.splitter.spacing import running_text, written

if __name__ == "__main__":
    sys.stdout.buffer.write(running_text(list(map(written, read_conll(sys.argv[1])))).encode())
