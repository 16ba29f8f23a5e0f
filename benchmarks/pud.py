"""Scores from raw text on the Parallel UD treebanks, over tokens as they are written.

Usage: python benchmarks/pud.py [-m MODEL] XX_pud-ud-test.conllu...

Some parsers leave multiword tokens whole. So that their scores can stand beside these, a token is
judged by its first word, which may agree with any of the treebank's words for it.
"""

from collections import Counter, defaultdict

import click

import hbparse
from hbparse.cli.tables import table
from hbparse.io.conll.layout import DEPREL, HEAD, LEMMA, UPOS
from hbparse.io.conll.reader import read_conll
from hbparse.io.conll.sentence import base_label
from hbparse.training.splitter.spacing import written
from hbparse.training.treebank_folders import language_of

MEASURES = ("tokens", "UPOS", "lemmas", "LAS")


def answers_by_span(sentences):
    """For each measure, the answers of each token's words. A span counts no spaces."""
    answers, end = defaultdict(list), 0
    for sentence in sentences:
        spans = [None]  # by word, from ROOT
        for token in written(sentence).tokens:
            start, end = end, end + len("".join(token.form.split()))
            spans += [(start, end)] * (len(token.words) or 1)
        for span, word in zip(spans[1:], sentence.words, strict=True):
            arc = spans[int(word[HEAD])], base_label(word[DEPREL])
            for measure, answer in zip(MEASURES, (span, word[UPOS], word[LEMMA], arc), strict=True):
                answers[measure, span].append(answer)
    return answers


def f1_scores(gold, parsed):
    right = Counter(key[0] for key, found in parsed.items() if found[0] in gold.get(key, ()))
    tokens = (len(gold) + len(parsed)) / len(MEASURES)
    return [200 * right[measure] / tokens for measure in MEASURES]


@click.command()
@click.argument("paths", nargs=-1, required=True)
@click.option("-m", "--model", help="[default: each file's language's]")
def main(paths, model):
    rows = [["", *MEASURES]]
    for path in paths:
        code, gold = language_of([path]), list(read_conll(path))
        documents = hbparse.load(model or code).parse_documents(
            [sentence.text for sentence in gold], language=code
        )
        parsed = (sentence._rows for document in documents for sentence in document.sentences)
        rows.append([code, *f1_scores(answers_by_span(gold), answers_by_span(parsed))])
    click.echo(table(rows))


if __name__ == "__main__":
    main()
