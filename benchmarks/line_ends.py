"""Wrap and hyphenate a treebank's English text, and count what the line ends then change.

It needs `pip install pyphen`, which has TeX's patterns of hyphenation.

Usage: python benchmarks/line_ends.py TREEBANK.conllu [MODEL]
"""

import re
import sys
import textwrap

import pyphen

from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.offsets import word_offsets
from hbparse.io.conll.reader import read_conll
from hbparse.network.model.file import load_model
from hbparse.network.model.ready import model_path
from hbparse.pipeline.split_stage import SplitStage
from hbparse.pipeline.splitting.text_options import TextOptions
from hbparse.training.splitter.spacing import running_text, written

WIDTHS = 40, 72
WORD = re.compile(r"(?<= )[A-Za-z]+(?:-[A-Za-z]+)?(?=[ ,.] ?)")


def sentence_starts(stage: SplitStage, text: str) -> set[int]:
    return {word_offsets(s)[0][0] for s in stage.string(text, TextOptions(offsets=True))}


def count_wraps(stage: SplitStage, text: str, width: int) -> None:
    settings = {"break_long_words": False, "break_on_hyphens": False}
    wrapped = "\n\n".join(textwrap.fill(part, width, **settings) for part in text.split("\n\n"))
    unwrapped, breaks = re.subn(r"(?<!\n)\n(?!\n)", " ", wrapped)
    changed = sentence_starts(stage, wrapped) ^ sentence_starts(stage, unwrapped)
    print(f"width {width}: {len(changed)} of {breaks} line breaks change a sentence's end")


def count_hyphens(stage: SplitStage, text: str) -> None:
    """Every way to cut every word, each in a document of its own: the text gives no evidence."""
    patterns = pyphen.Pyphen(lang="en_US", left=2, right=3)
    words = WORD.findall(text)
    compounds = [(word, word.replace("-", "-\n")) for word in words if "-" in word]
    solid = [(w, "-\n".join(parts)) for w in words if "-" not in w for parts in patterns.iterate(w)]
    for name, pairs in ("cut words", solid), ("hyphenated words", compounds):
        documents = (SourceDocument(None, "", f"the {cut} of it.") for _, cut in pairs)
        found = stage.texts(documents, TextOptions())
        texts = [sentence.comment("text") for sentence in found if sentence.ends_document]
        right = sum(
            f"the {word} of it." == shown for (word, _), shown in zip(pairs, texts, strict=True)
        )
        print(f"{name}: {right} of {len(pairs)} come back as written ({right / len(pairs):.1%})")


if __name__ == "__main__":
    treebank, *model = sys.argv[1:]
    split = SplitStage(load_model(model_path(*model or [None])))
    raw = running_text(list(map(written, read_conll(treebank))))
    for columns in WIDTHS:
        count_wraps(split, raw, columns)
    count_hyphens(split, raw)
