"""A finished model's scores, from gold words and from running text, and its file of facts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import msgspec

from hbparse.errors import HbparseError
from hbparse.evaluation.model_evaluation import evaluate_model
from hbparse.evaluation.scores import score_sentences
from hbparse.io.conll.batch import Batch
from hbparse.io.conll.layout import HEAD, MISC
from hbparse.io.conll.names import names_of
from hbparse.io.conll.reader import read_conll
from hbparse.io.formats.input_file import InputFile
from hbparse.network.model.model import Model
from hbparse.network.model.ready import FileScores
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.pipeline import Pipeline
from hbparse.pipeline.splitting.text_options import TextOptions
from hbparse.training.recipes.labelling import parsed_texts
from hbparse.training.splitter.spacing import running_text, written

_LANGUAGE_PREFIX = re.compile(r"([a-z]{2,3})_")


def scores_on(model: Model, test: Path) -> FileScores:
    """Only of what both the file and the model have."""
    code, pipeline = _language_of(test) if model.parts else None, Pipeline(model)
    gold, stages = Batch.of(list(read_conll(test))), pipeline.in_language(code)
    has_trees, found = gold.fills(HEAD).any(), dict[str, float]()
    if has_trees:
        file, options = InputFile(test, kind="conllu"), ParseOptions(language=code)
        scores = evaluate_model(file, pipeline, options, no_punct=False, full_labels=False)
        filled = [c.name for c in stages.model.targets.columns() if gold.fills(c.index).any()]
        found |= {name: getattr(scores, name) for name in (*filled, "uas", "las")}
    types = {name.type for sentence in gold for name in names_of(sentence.column(MISC))}
    has_other_scheme = has_trees and not types <= {*model.name_types}  # as some treebanks do
    finds_names = bool(model.recogniser and types) and not has_other_scheme
    if stages.split.takes_text and not stages.tag_column and (has_trees or finds_names):
        text, options = running_text(list(map(written, gold))), ParseOptions(entities=finds_names)
        parsed = list(parsed_texts(pipeline, [text], code, TextOptions(ranges=True), options))
        scores = score_sentences(gold, parsed, False, False)
        if has_trees:
            found |= {"words": scores.words_f1, "sentences": scores.sentences_f1}
            found["text_las"] = scores.las
        if finds_names and scores.entities:
            found["names"] = scores.entities.f1
    rounded = {name: round(float(score), 2) for name, score in found.items()}
    return FileScores(test.name, code or model.language, rounded)


def _language_of(test: Path) -> str:
    if not (named := _LANGUAGE_PREFIX.match(test.name)):
        raise HbparseError(f"cannot tell the language of {test}; name it as in fi_tdt-test.conllu")
    return named[1]


def facts_of(model: Model, licence: str, tests: Sequence[FileScores]) -> dict[str, Any]:
    """Each of a language's scores is from the first of its files that has it."""
    each = defaultdict[str | None, dict[str, float]](dict)
    for test in tests:
        each[test.language] |= test.scores | each[test.language]
    learned = [own for code, own in each.items() if not model.parts or code in model.languages]
    names = dict.fromkeys(name for own in learned for name in own)
    means = {n: round(fmean(own[n] for own in learned if n in own), 2) for n in names}
    facts: dict[str, Any] = {"languages": model.languages, "licence": licence}
    facts |= {"entities": model.name_types} if model.recogniser else {}
    if model.transformer:
        facts |= {"extra": "transformer", "encoder": model.transformer.checkpoint}
    scores = means | ({"by_language": each} if model.parts else {})
    return facts | {"scores": scores, "tests": [test for test in tests if test.scores]}


def facts_json(facts: dict[str, Any]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(facts)) + b"\n"
