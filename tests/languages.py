"""Treebanks of a made-up language, written in three ways.

Nouns end in -o, or -os in the plural; verbs in -at or -ant, for a lemma in -ar. `de lo` is written
`du`, and the pronoun `lu` fuses with a verb: `bakat lu` is `bakallu`. `lo` elides before a vowel.
"""

from random import Random

_SYLLABLES = [consonant + vowel for consonant in "bdkmnrst" for vowel in "aeiu"]


def _phrase(random, stems):
    plural = random.random() < 0.4
    stem, number = random.choice(stems), "Number=Plur" if plural else "Number=Sing"
    article = "los" if plural else "l'" if stem[0] == "a" else "lo"
    return [article, "lo", "DET", "D", number], [
        stem + "o" + "s" * plural,
        stem + "o",
        "NOUN",
        "N",
        number,
    ]


def _words(random, stems):
    """(form, lemma, UPOS, XPOS, FEATS, head, label) for each."""
    article, noun = _phrase(random, stems)
    stem, ending = random.choice(stems), "ant" if noun[4] == "Number=Plur" else "at"
    verb = [stem + ending, stem + "ar", "VERB", "V", noun[4] + "|Tense=Pres"]
    words = [[*article, 2, "det"], [*noun, 3, "nsubj"], [*verb, 0, "root"]]
    if ending == "at" and random.random() < 0.4:
        words.append(["lu", "lu", "PRON", "P", "_", 3, "obj"])
    if random.random() < 0.7:
        article, noun = _phrase(random, stems)
        head = len(words) + 3
        words += [["de", "de", "ADP", "A", "_", head, "case"], [*article, head, "det"]]
        words.append([*noun, 3, "obl"])
    return [*words, [".", ".", "PUNCT", "S", "_", 3, "punct"]]


def _fused(word, following):
    if (word[0], following[0]) == ("de", "lo"):
        return "du"
    return word[0][:-1] + "llu" if following[0] == "lu" else None


def _sentence(words, number, script):
    if script == "fused":
        words[0][0] = words[0][0].capitalize()
    lines, text, inside = [], "", False
    for index, (word, following) in enumerate(zip(words, [*words[1:], [""]], strict=True), 1):
        if script == "syllables" and word[2] == "NOUN":
            word[0] = word[0][:2] + " " + word[0][2:]
        if script == "unspaced":
            word[0] = "。" if word[0] == "." else "".join(chr(0x4E00 + ord(c)) for c in word[0])
        token = _fused(word, following) if script == "fused" else None
        after = words[index + 1] if token else following
        attached = script == "unspaced" or after[0] == "." or word[0].endswith("'")
        misc = "SpaceAfter=No" if attached and not inside else "_"
        text += "" if inside else (token or word[0]) + " " * (not attached)
        if token:
            lines.append(f"{index}-{index + 1}\t{token}" + "\t_" * 7 + f"\t{misc}")
        lines.append("\t".join(map(str, [index, *word, "_", "_" if token else misc])))
        inside = bool(token)
    return "\n".join([f"# sent_id = {number}", f"# text = {text.strip()}", *lines]) + "\n\n"


def treebank(count, seed, script="fused"):
    """`script` is "fused", "syllables" (spaces inside nouns) or "unspaced". Stems vary by seed."""
    random = Random(seed)
    stems = [
        random.choice(["", "", "a"]) + "".join(random.choices(_SYLLABLES, k=2))[:-1]
        for _ in range(count // 2)
    ]
    return "".join(_sentence(_words(random, stems), n, script) for n in range(1, count + 1))


def text_of(treebank, gap=" "):
    return gap.join(line[9:] for line in treebank.splitlines() if line.startswith("# text = "))
