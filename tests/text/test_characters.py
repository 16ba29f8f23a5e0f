import random

import regex

from hbparse.pipeline.splitting.characters import read_characters

# Letters, marks, Hangul's parts, an Indic conjunct's, a prefix, flags, emoji and a skin tone.
PIECES = [*"ae\u0301\u0308\u1100\u1161\u11a8가क\u094dष\u0d4e🇩🇪👩💻🏽", "👩\u200d💻"]


def test_clusters_are_unicodes():
    chance = random.Random(0)
    for _ in range(300):
        text = "".join(chance.choices(PIECES, k=chance.randint(1, 12)))
        characters = read_characters(text)
        found = [
            text[start:end] for start, end in zip(characters.starts, characters.ends, strict=True)
        ]
        assert found == regex.findall(r"\X", text)
