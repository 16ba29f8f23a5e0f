"""Write a ready model's card, from its facts and from the tables in sources/.

Usage: python scripts/model_card.py hbparse/bundled/NAME.model
"""

import json
import sys
from pathlib import Path

from source_tables import LICENCE, code_of, other_licences, rows

from hbparse.languages.table import language_named
from hbparse.network.model.file import load_model

HEADINGS = {
    "upos": "UPOS",
    "xpos": "XPOS",
    "feats": "features",
    "lemma": "lemmas",
    "uas": "UAS",
    "las": "LAS",
    "words": "words",
    "sentences": "sentences",
    "text_las": "LAS from text",
}
SCORES = """\
These are on the test file of each language's main treebank. The first scores start from gold
words. The last three are F1 scores from running text. Only parts of most treebanks were used, and
most were split anew, so the figures cannot be set beside published ones."""
UNSEEN = "It never saw the languages marked *. Their test files are from the Parallel UD treebanks."
LIMITS = """\
- Expect lower accuracy, and too much confidence, on text unlike that of its treebanks.
- Where its sources lack a word, it guesses the lemma from the word's ending.
- It carries whatever biases its sources have."""
RAW_TEXT = "It holds only common words of its raw text. Brackets name GitHub repositories."
CHINESE_SPLITTER = """\
The Chinese splitter also learned from the raw text below, whose words are **model-labelled**. The
labeller read with multilingual BERT, by Devlin and others (2019) of Google (Apache 2.0)."""
SILVER_SPLITTERS = {"zh": CHINESE_SPLITTER}
JAPANESE_SPLITTER = """\
The splitter inside it also learned from the raw text below, whose words are **model-labelled**. The
labeller was MeCab, by Taku Kudo and NTT, with UniDic 2.1.2, by the UniDic Consortium. Both are used
under their BSD licences, and no part of either is here."""
LEXICON = "Its lemma lexicon is an excerpt of these dictionaries, and keeps their terms."
ENCODER = """\
[XLM-R](https://huggingface.co/FacebookAI/xlm-roberta-base), by Conneau and others (2020) of
Facebook AI, is under the MIT licence. None of its weights are here."""


def table(header, body):
    lines = [header, ["---"] * len(header), *body]
    return "\n".join("| " + " | ".join(map(str, cells)) + " |" for cells in lines)


def credits_table(header, name, works):
    return table(header, [[name.format(**work), work["credit"], work["licence"]] for work in works])


def introduction(name, model):
    record = model.provenance
    if model.parts:
        return (
            f"`{name}` is one network for {len(model.languages)} languages. It reads with a frozen "
            f"XLM-R, and so needs the\n`transformer` extra. It learned from {record.words:,} words "
            "that people labelled."
        )
    tuned = ", fine-tuned on the same treebank" if record.fine_tuned_from.fine_tuned_from else ""
    return (
        f"`{name}` learned from {record.words:,} words that people labelled, and from "
        f"{record.silver_words:,} words of raw text whose\ntrees, tags and lemmas are "
        "**model-labelled**: no person checked them. The labeller was\n"
        f"[`multilingual`](multilingual.md){tuned}.\nIt repeats that model's mistakes. It started "
        "from its network too, and so owes something to all the treebanks on that card."
    )


def scores_table(facts):
    each = facts["scores"].get("by_language") or {facts["languages"][0]: facts["scores"]}
    named = {language_named(c).name + " *" * (c not in facts["languages"]): each[c] for c in each}
    body = [
        [name, *(f"{scores[key]:.2f}" if key in scores else "" for key in HEADINGS)]
        for name, scores in sorted(named.items())
    ]
    note = [UNSEEN] if each.keys() - {*facts["languages"]} else []
    return "\n\n".join([table(["language", *HEADINGS.values()], body), SCORES, *note])


def terms(model):
    others = " and ".join(other_licences(model))
    but = f", but for the part of its lemma lexicon that is under {others}" if others else ""
    splitters = "splitters" if model.parts else "splitter"
    return f"It and its {splitters} are under {LICENCE}{but}. Pass this page on with them."


def sources(model):
    """Its splitter and its labeller learned from all of its language's treebanks."""
    used = model.treebanks or [
        r["folder"] for r in rows("treebanks") if code_of(r["folder"]) in model.languages
    ]
    treebanks = [row for row in rows("treebanks") if row["folder"] in used]
    header = ["treebank of Universal Dependencies", "labelled by", "licence"]
    parts = [credits_table(header, "{repository} ({commit})", treebanks)]
    split_by_silver = SILVER_SPLITTERS.keys() & model.languages
    parts += map(SILVER_SPLITTERS.get, split_by_silver)
    parts += [JAPANESE_SPLITTER] if model.language == "ja" and model.splitter else []
    if codes := model.languages if model.provenance.silver else split_by_silver:
        works = [row for row in rows("raw_text") if row["language"] in codes]
        parts += RAW_TEXT, credits_table(["work", "by", "terms"], "{work} (`{repository}`)", works)
    if model.lexicon:
        works = [row for row in rows("lexicons") if row["language"] in model.languages]
        parts += LEXICON, credits_table(["dictionary", "by", "terms"], "{work}", works)
    return "\n\n".join([*parts, ENCODER])


if __name__ == "__main__":
    path = Path(sys.argv[1])
    model, facts = load_model(path), json.loads(path.with_suffix(".json").read_text("utf-8"))
    sections = [
        f"# The `{path.stem}` model",
        introduction(path.stem, model),
        "## Scores",
        scores_table(facts),
        "## Limits",
        LIMITS,
        "## Credit and licence",
        terms(model),
        sources(model),
    ]
    path.with_suffix(".md").write_text("\n\n".join(sections) + "\n", "utf-8")
