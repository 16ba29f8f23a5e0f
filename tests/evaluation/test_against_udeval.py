"""Random splits and analyses of one text, scored by us and by the official scorer."""

import io
from random import Random

import pytest
from udtools import udeval

import hbparse

NAMES = {"uas": "UAS", "las": "LAS", "upos": "UPOS", "xpos": "XPOS", "feats": "UFeats"}
NAMES |= {"lemma": "Lemmas", "mlas": "MLAS", "blex": "BLEX"}
NAMES |= {"words_f1": "Words", "sentences_f1": "Sentences"}
VALUES = [["a", "b", "_"], ["NOUN", "DET"], ["N", "_"], ["_", "Case=Nom", "Case=Nom|Typo=Yes"]]
LABELS = ["nsubj", "nsubj:pass", "det", "case", "punct", "made"]


def cut(items, rate, random):
    edges = [0, *(i for i in range(1, len(items)) if random.random() < rate), len(items)]
    return list(map(items.__getitem__, map(slice, edges, edges[1:])))


def analysis(text, random):
    lines = []
    for sentence in cut(cut(text, 0.6, random), 0.2, random):
        count = 0
        for token in sentence:
            words = [token[0] + " " + token[1:] if len(token) > 2 else token]
            if random.random() < 0.25:
                words = random.choices(["a", "A", "b", "ab"], k=random.randint(2, 3))
                lines.append(f"{count + 1}-{count + len(words)}\t{token}" + "\t_" * 8)
            for count, word in enumerate(words, count + 1):  # noqa: B020
                values = [
                    values[0] if random.random() < 0.7 else random.choice(values)
                    for values in VALUES
                ]
                head = random.randint(max(1, count - 2), count - 1) if count > 1 else 0
                lines.append(
                    "\t".join(
                        [str(count), word, *values, str(head), random.choice(LABELS), "_", "_"]
                    )
                )
        lines.append("")
    return "\n".join(lines) + "\n"


class Similar(Random):
    """Draws what another generator with its seed would, but now and then something else."""

    def __init__(self, seed, noise):
        super().__init__(seed)
        self._noise = Random(-seed), noise

    def random(self):
        value, (other, noise) = super().random(), self._noise
        return other.random() if other.random() < noise else value


@pytest.mark.parametrize("noise", [0.003, 0.03, 1])
def test_every_score_is_the_official_one(tmp_path, noise):
    for seed in range(1, 60):
        text = "".join(Random(seed).choices("abAé", k=60))
        files = {
            "gold": analysis(text, Similar(seed, 0)),
            "system": analysis(text, Similar(seed, noise)),
        }
        for name, content in files.items():
            (tmp_path / name).write_text(content)
        ours = hbparse.evaluate(tmp_path / "gold", tmp_path / "system")
        loaded = [udeval.load_conllu(io.StringIO(text), name, {}) for name, text in files.items()]
        theirs = udeval.evaluate(*loaded)
        assert {name: getattr(ours, name) for name in NAMES} == pytest.approx(
            {name: 100 * theirs[official].f1 for name, official in NAMES.items()}
        )
