"""Make a trained model a ready one: store it in 8 bits, score it, and write its facts.

Usage: python scripts/bundle.py MODEL hbparse/bundled/NAME.model TEST.conllu...

Each test file is named as in Universal Dependencies. The scores are those of the stored model, from
gold words and from running text.
"""

import json
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

import click
from source_tables import licence_of

import hbparse
from hbparse.io.conll.reader import read_conll
from hbparse.io.conll.treebank import read_treebank
from hbparse.network.model.file import load_model, load_splitter, save_model
from hbparse.network.model.vocabulary import RESERVED_IDS
from hbparse.training.encoder_cache import treebank_read_once
from hbparse.training.splitter.spacing import running_text, written
from hbparse.training.treebank_folders import language_of

FROM_WORDS = ("upos", "xpos", "feats", "lemma", "uas", "las")
FROM_TEXT = {"words": "words_f1", "sentences": "sentences_f1", "text_las": "las"}


def without_rarest_spellings(model, most):
    """They come last. A treebank in a script of many characters has very many."""
    vocabularies = replace(model.vocabularies, spellings=model.vocabularies.spellings[:most])
    table = model.weights["spellings.table"][: RESERVED_IDS + most]
    return replace(
        model, vocabularies=vocabularies, weights=model.weights | {"spellings.table": table}
    )


def scores_on(parser, model, test):
    """Only of the columns that both the file and the model have."""
    code, gold = language_of([test]), list(read_conll(test))
    part = model.parts.get(code, model.parts.get("und", model))
    parsed = parser.parse(hbparse.read(test), language=code, overwrite=[*part.targets.classes])
    scores = hbparse.evaluate(test, parsed)
    filled = [c.name for c in part.targets.columns() if any(s.fills(c.index) for s in gold)]
    found = {name: getattr(scores, name) for name in FROM_WORDS if name in (*filled, "uas", "las")}
    text = running_text(list(map(written, gold)))
    scores = hbparse.evaluate(test, parser.parse_text(text, language=code, ranges=True))
    found |= {name: getattr(scores, attribute) for name, attribute in FROM_TEXT.items()}
    return code, {name: round(score, 2) for name, score in found.items()}


def facts_of(path, tests):
    parser, model = hbparse.load(path), load_model(path)
    facts = {"languages": model.languages, "licence": licence_of(model)}
    facts |= {"entities": model.name_types} if model.recogniser else {}
    if model.transformer:
        facts |= {"extra": "transformer", "encoder": asdict(model.transformer.checkpoint)}
    trees = [tree for test in tests for tree in read_treebank(test, multi_root=True)]
    with treebank_read_once(model, [], trees, progress=True):  # most sentences are parsed twice
        each = dict(scores_on(parser, model, test) for test in tests)
    learned = {code: scores for code, scores in each.items() if code in model.languages}
    names = [n for n in (*FROM_WORDS, *FROM_TEXT) if any(n in s for s in learned.values())]
    scores = {n: round(fmean(s[n] for s in learned.values() if n in s), 2) for n in names}
    return facts | {"scores": scores | ({"by_language": each} if model.parts else {})}


@click.command()
@click.argument("source")
@click.argument("target")
@click.argument("tests", nargs=-1, required=True)
@click.option("--splitter", type=Path, help="One to keep inside the model.")
@click.option("--spellings", type=int, help="The most to keep.")
def main(source, target, tests, splitter, spellings):
    model = load_model(source)
    model = replace(model, splitter=load_splitter(splitter)) if splitter else model
    save_model(without_rarest_spellings(model, spellings) if spellings else model, target, bits=8)
    facts = facts_of(target, tests)
    Path(target).with_suffix(".json").write_text(json.dumps(facts, indent=2) + "\n")
    print(target, {name: value for name, value in facts["scores"].items() if name != "by_language"})


if __name__ == "__main__":
    main()
