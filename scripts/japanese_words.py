"""Find the words of Japanese text with MeCab, so that a splitter can learn from them.

Usage: python scripts/japanese_words.py OUTPUT.conllu RAW.txt...

It needs the packages `fugashi` and `unidic-lite`. UniDic's short units are the treebank's words.
"""

import click
import fugashi
from label_words import SENTENCE

from hbparse.io.conll.sentence import bare_word
from hbparse.io.writing import write_whole


def as_conllu(tagger, sentence):
    words = tagger(sentence)
    gaps = [word.white_space for word in words[1:]] + [""]
    rows = (
        bare_word(number, word.surface, "_" if gap else "SpaceAfter=No")
        for number, (word, gap) in enumerate(zip(words, gaps, strict=True), 1)
    )
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"


@click.command()
@click.argument("output")
@click.argument("raw", nargs=-1, required=True, type=click.File(encoding="utf-8"))
def main(output, raw):
    tagger = fugashi.Tagger()
    with write_whole(output) as stream:
        for line in (line for text in raw for line in text):
            for sentence in SENTENCE.findall(" ".join(line.split())):
                stream.write(as_conllu(tagger, sentence).encode())


if __name__ == "__main__":
    main()
