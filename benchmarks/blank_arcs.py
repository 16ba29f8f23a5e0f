"""Print a treebank with half its arcs, head and label, blanked at random.

Usage: python benchmarks/blank_arcs.py TREEBANK.conllu > PARTIAL.conllu
"""

import sys
from random import Random

from hbparse.io.conll.layout import BLANK, DEPREL, DEPS, HEAD
from hbparse.io.conll.reader import read_conll

if __name__ == "__main__":
    random = Random(1)
    for sentence in read_conll(sys.argv[1]):
        for word in sentence.words:
            if random.random() < 0.5:
                word[HEAD] = word[DEPREL] = word[DEPS] = BLANK
        sys.stdout.buffer.write(sentence.serialize().encode())
