"""Print a treebank's running text, with a blank line between paragraphs.

Usage: python benchmarks/raw_text.py TREEBANK.conllu > TEXT.txt
"""

import sys

from hbparse.conll.reader import read_conll


def paragraphs(path: str) -> list[str]:
    found: list[list[str]] = []
    for sentence in read_conll(path):
        comments = [line for line in sentence.lines if isinstance(line, str)]
        if not found or any(line.startswith(("# newpar", "# newdoc")) for line in comments):
            found.append([])
        found[-1].append(sentence.comment("text") or "")
    return [" ".join(sentences) for sentences in found]


if __name__ == "__main__":
    sys.stdout.buffer.write(("\n\n".join(paragraphs(sys.argv[1])) + "\n").encode())
