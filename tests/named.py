"""English sentences with names, and plain-Python truths about notes of names."""

import re
from random import Random

_NAMES = {
    "PER": ["Ada Lovelace", "Grace Hopper", "Alan", "Mary Ann Evans", "Tom Reed", "Nora", "Li Wei"],
    "LOC": ["London", "New York", "Paris", "Oslo", "San Marino", "Lima", "Cape Town"],
    "ORG": ["Acme Corp", "IBM", "the Red Cross", "Siemens", "Bell Labs", "NASA"],
}
_SHAPES = [
    "PER met PER in LOC .",
    "PER works for ORG .",
    "We flew from LOC to LOC with PER .",
    "ORG opened an office in LOC .",
    "Yesterday , PER wrote to ORG .",
    "The rain did not stop .",
]
TEXT = "Ada Lovelace met Tom Reed in New York. The rain did not stop. Nora works for IBM."
NAMES = [("Ada Lovelace", "PER"), ("Tom Reed", "PER"), ("New York", "LOC")]
NAMES += [("Nora", "PER"), ("IBM", "ORG")]


def noted(text):
    """CoNLL-U without a tree, from words as in `Ada/B-PER left`."""
    words = [word.partition("/") for word in text.split()]
    lines = [
        f"{number}\t{form}" + "\t_" * 7 + (f"\tNER={note}\n" if note else "\t_\n")
        for number, (form, _, note) in enumerate(words, 1)
    ]
    return "".join(lines) + "\n"


def named_file(path, count, seed=0):
    random = Random(seed)

    def name(found):
        words = random.choice(_NAMES[found[0]]).split()
        return " ".join(f"{word}/{'BI'[at > 0]}-{found[0]}" for at, word in enumerate(words))

    shapes = random.choices(_SHAPES, k=count)
    path.write_text("".join(noted(re.sub("PER|LOC|ORG", name, shape)) for shape in shapes))
    return path


def names_written(conllu):
    """(text, type) for each name. It fails unless the notes are well formed."""
    names, before = [], None
    for row in (line.split("\t") for line in conllu.split("\n")):
        notes = re.findall(r"(?:^|\|)NER=([^|]*)", row[-1]) if row[0][:1].isdigit() else []
        if notes:
            [note] = notes
            assert row[0].isdigit()
            assert note[:2] == "B-" or note == f"I-{before}"
            names.append((f"{names.pop()[0]} {row[1]}" if note[0] == "I" else row[1], note[2:]))
        if row[0].isdigit() or not row[0]:
            before = notes[0][2:] if notes else None
    return names


def without_names(conllu):
    return re.sub(r"(?m)\t$", "\t_", re.sub(r"\|NER=[^|\n]*|NER=[^|\n]*\|?", "", conllu))
