"""A model's card: what it learned from, how well it does, and whom it owes credit."""

from collections.abc import Iterable, Sequence
from textwrap import fill

from hbparse.languages.table import language_named
from hbparse.network.model.model import Model
from hbparse.training.recipes.recipe import TEACHER, Credit, Input, Recipe
from hbparse.training.recipes.scoring import FileScores

_WIDTH = 100
_HEADINGS = {"upos": "UPOS", "xpos": "XPOS", "feats": "features", "lemma": "lemmas"}
_HEADINGS |= {"uas": "UAS", "las": "LAS", "words": "words", "sentences": "sentences"}
_HEADINGS |= {"text_las": "LAS from text", "names": "names"}
_SCORES = (
    "The scores up to LAS start from gold words. Those after it are F1 scores from running text."
)
_LIMITS = """\
- Expect lower accuracy, and too much confidence, on text unlike that which it learned from.
- Where its sources lack a word, it guesses the lemma from the word's ending.
- It carries whatever biases its sources have."""


def title(name: str) -> str:
    return f"# The `{name}` model"


def card(name: str, model: Model, recipe: Recipe, tests: Sequence[FileScores]) -> str:
    licence = recipe.card.licence
    terms = f"Its licence is {licence}." if licence else "Its recipe states no licence."
    sections = [
        title(name),
        _paragraph(" ".join(_introduction(name, model, recipe))),
        _paragraph(recipe.card.notes),
        "## Scores",
        *_scores(model, recipe, tests),
        "## Limits",
        _LIMITS,
        "## Credit and licence",
        f"{terms} Pass this page on with it.",
        *_credits(recipe),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _paragraph(text: str) -> str:
    return fill(text, _WIDTH, break_long_words=False, break_on_hyphens=False)


def _introduction(name: str, model: Model, recipe: Recipe) -> Iterable[str]:
    record, inputs = model.provenance, recipe.inputs
    languages = [language_named(code).name or code for code in model.languages]
    what = f"{len(languages)} languages" if languages[1:] else "".join(languages)
    yield f"`{name}` parses {what or 'the language of its sources'}."
    if model.transformer:
        encoder = model.transformer.checkpoint.name
        yield f"It reads with a frozen `{encoder}`, and so needs the `transformer` extra."
    if inputs.treebanks:
        yield f"It learned from {record.words:,} words of treebanks."
    if inputs.raw:
        words = record.silver_words + (0 if inputs.treebanks else record.words)
        yield f"It {'also ' * bool(inputs.treebanks)}learned from {words:,} words of raw text whose"
        yield "trees, tags and lemmas are **model-labelled**: no person checked them."
        yield f"The labeller was {_labeller(recipe)}, and it repeats that model's mistakes."
    if start := (recipe.student or recipe.teacher_stages)[0].get("from"):
        origin = "the labeller's network" if start == TEACHER else f"an earlier model, `{start}`"
        yield f"It went on from {origin}, and so owes something to all that model's sources."
    if model.recogniser:
        yield f"It finds names of the types {', '.join(model.name_types)}."


def _labeller(recipe: Recipe) -> str:
    if isinstance(recipe.teacher, str):
        return f"`{recipe.teacher}`"
    if start := recipe.teacher[0].get("from"):
        return f"`{start}`, fine-tuned on the same treebanks"
    encoder = recipe.teacher[0].get("transformer")
    return "trained on the same treebanks" + f", with a frozen `{encoder}`" * bool(encoder)


def _scores(model: Model, recipe: Recipe, tests: Sequence[FileScores]) -> Iterable[str]:
    if not (tests := [test for test in tests if test.scores]):
        yield "It is unscored, since its recipe has no test file."
        if recipe.inputs.treebanks:
            las = model.provenance.dev_las
            yield f"On the trees that chose its weights, greedy decoding has {las:.2f} LAS."
        return
    keys = [key for key in _HEADINGS if any(key in test.scores for test in tests)]
    rows = [
        [_language(test.language, model), test.file]
        + [f"{test.scores[key]:.2f}" if key in test.scores else "" for key in keys]
        for test in tests
    ]
    rows.sort(key=lambda row: row[0])
    yield _table(["language", "test file", *(_HEADINGS[key] for key in keys)], rows)
    yield _SCORES
    if any(row[0].endswith("*") for row in rows):
        yield "It never saw the languages marked *."
    if model.recogniser and "names" not in keys:
        yield "Its names are unscored, since no test file has any."


def _language(code: str | None, model: Model) -> str:
    name = language_named(code).name or code or ""
    return name + " *" * bool(model.parts and code not in model.languages)


def _credits(recipe: Recipe) -> Iterable[str]:
    inputs = recipe.inputs
    groups: dict[str, Sequence[Credit]] = {
        "treebank": [*inputs.treebanks, *filter(None, [inputs.dev])],
        "names": inputs.entities,
        "raw text": inputs.raw,
        "dictionary": inputs.dictionaries,
        "test file": inputs.test,
        "other source": [*inputs.others, *recipe.card.credits],
    }
    for heading, entries in groups.items():
        if rows := dict.fromkeys(row for entry in entries for row in _credit_rows(entry)):
            yield _table([heading, "by", "licence"], rows)


def _credit_rows(entry: Credit) -> list[tuple[str, str, str]]:
    if isinstance(entry, Input) and entry.works:
        return [row for work in entry.works for row in _credit_rows(work)]
    source = entry.source or (entry.path if isinstance(entry, Input) else "")
    return [(source, entry.credit, entry.licence)]


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ((" ".join(cell.split()).replace("|", r"\|") for cell in line) for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)
