"""How often the lemma is right for inflected words that the treebank lacks.

Usage: python benchmarks/unseen_lemmas.py TRAIN.conllu GOLD.conllu... [-m MODEL] [--errors]

It counts the nouns, verbs and adjectives of GOLD whose form, in lower case, is not in TRAIN and
differs from its lemma, and to which the model gives the right UPOS. Words marked as misspelt or
abbreviated are left out, since their lemmas are not a matter of inflection.
"""

import click

from hbparse.io.conll.layout import FEATS, FORM, LEMMA, UPOS
from hbparse.io.conll.sentence import Row
from hbparse.io.conll.treebank import read_treebank
from hbparse.network.model.file import load_model
from hbparse.network.model.ready import model_path
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions


def _is_counted(word: Row, seen: set[str]) -> bool:
    form = word[FORM].lower()
    is_inflected = word[UPOS] in ("NOUN", "VERB", "ADJ") and form != word[LEMMA].lower()
    is_standard = "Typo=Yes" not in word[FEATS] and "Abbr=Yes" not in word[FEATS]
    return is_inflected and is_standard and form not in seen


@click.command()
@click.argument("train")
@click.argument("gold", nargs=-1, required=True)
@click.option("-m", "--model", help="[default: the bundled model]")
@click.option("--errors", is_flag=True, help="List each form, its lemma and the model's.")
def main(train: str, gold: tuple[str, ...], model: str | None, errors: bool) -> None:
    seen = {form.lower() for tree in read_treebank(train) for form in tree.sentence.column(FORM)}
    pipeline = ModelStages(load_model(model_path(model)))
    options = ParseOptions(overwrite=tuple(pipeline.model.targets.classes))
    for path in gold:
        sentences, marks = [tree.sentence for tree in read_treebank(path)], []
        for result in pipeline.run(sentences, options):
            for word, found in zip(result.given.words, next(result.annotated()).words, strict=True):
                if _is_counted(word, seen) and found[UPOS] == word[UPOS]:
                    marks.append(found[LEMMA] == word[LEMMA])
                    if errors and not marks[-1]:
                        click.echo(f"{word[FORM]}\t{word[LEMMA]}\t{found[LEMMA]}")
        click.echo(f"{path}: {sum(marks)} of {len(marks)}, {sum(marks) / max(1, len(marks)):.1%}")


if __name__ == "__main__":
    main()
