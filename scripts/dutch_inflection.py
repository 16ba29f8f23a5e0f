"""Spelling the forms of Dutch lemmas, for a lexicon.

Stress is not written, so where it decides, both spellings are given. The wrong one is no word, and
is never looked up.
"""

import re
from pathlib import Path

# Each line has an infinitive, and then its irregular forms, with the participle last.
_LINES = Path(__file__).with_name("dutch_verbs.txt").read_text("utf-8").splitlines()
_IRREGULAR = {verb: forms for verb, *forms in map(str.split, _LINES)}
_PARTICLES = """aan achteruit af bekend bij bijeen binnen buiten deel dicht gelijk goed heen in
klaar kwijt los mede mee na neer omhoog op open overeen plaats rond samen schoon stil tegen terecht
terug thuis toe uit uiteen vast voorbij voort vooruit vrij waar weg""".split()  # noqa: SIM905
_PARTICLES_OR_PREFIXES = ["achter", "door", "mis", "om", "onder", "over", "vol", "voor", "weer"]
_SEPARABLE = [*_PARTICLES, *_PARTICLES_OR_PREFIXES]
_UNSTRESSED_PREFIXES = ("be", "er", "ge", "her", "ont", "ver")  # these take no `ge`
_PREFIXES = [*_UNSTRESSED_PREFIXES, *_PARTICLES_OR_PREFIXES]
_SHORTEST_VERB, _FEWEST_FORMS = 4, 5
_DIAERESIS = str.maketrans("eiu", "ëïü")
_LONE_VOWEL = r"(?<![aeiou])([aeou])([^aeiouwx])$"


def verb_forms(verb, listed, used=()):
    """By lemma. A particle is written as the Alpino treebank has it: `op_bellen`.

    A participle such as `opgebeld` shows that it is one. If that is `listed` but never `used`, the
    other forms of a verb like `onderhouden` are taken to have a prefix instead.
    """
    for particle in sorted(filter(verb.startswith, _SEPARABLE), key=len, reverse=True):
        if len(base := verb.removeprefix(particle)) < _SHORTEST_VERB:
            continue
        lemma, forms = f"{particle}_{base}", {particle + form for form in _conjugated(base)}
        infix = particle + "ge" * (1 + base.startswith("ge"))
        participles = {form for form in forms if form.startswith(infix) and form in listed}
        if particle not in _PARTICLES_OR_PREFIXES:
            if participles or (base.startswith(_UNSTRESSED_PREFIXES) and base + "d" in listed):
                return {lemma: forms}
        elif any(form in used for form in participles):
            return {lemma: forms}
        elif participles:
            return {lemma: participles, verb: _conjugated(verb)}
    return {verb: _conjugated(verb)}


def attested_verbs(listed):
    """Of a plain word list, those that look like infinitives, and have enough forms in it."""
    paradigms = {
        word: set().union(*verb_forms(word, listed).values()) & listed
        for word in listed
        if re.search("([^e]en|aan)$", word) and len(word) >= _SHORTEST_VERB
    }
    verbs = {word for word, forms in paradigms.items() if len(forms) >= _FEWEST_FORMS}
    inflected = {form for verb in verbs for form in paradigms[verb] if form != verb}
    return {verb for verb in verbs if verb not in inflected or verb + "d" in listed}


def noun_forms(noun):
    plurals = {re.sub("heid$", "heden", noun), noun + ("'s" if noun[-1] in "aiouy" else "s")}
    return {noun} | plurals | {stem + "en" for stem in _opened(noun) if stem[-1] != "e"}


def adjective_forms(adjective):
    forms = {stem + "e" for stem in _opened(adjective)}
    comparatives = {adjective + "der"} if adjective[-1] == "r" else {x + "r" for x in forms}
    degrees = {adjective + "st", *comparatives}
    return {adjective} | forms | degrees | {form + "e" for form in degrees}


def _conjugated(verb):
    forms = {verb, verb + "d", verb + "de"}
    for prefix in ["", *_PREFIXES]:
        if verb.startswith(prefix) and (irregular := _IRREGULAR.get(verb[len(prefix) :])):
            *finite, participle = irregular
            participle = participle.removeprefix("ge") if prefix else participle
            present = {stem + t for stem in _closed(verb[:-2]) for t in ("", "t") if len(verb) > 4}
            inflected = {stem + "e" for stem in _opened(participle) if participle[-1] in "dt"}
            return forms | present | {prefix + x for x in (*finite, participle, *inflected)}
    root = verb.removesuffix("en")
    dental = "t" if re.search("([tkfspx]|ch)$", root) else "d"
    for stem in _closed(root):
        participle = stem if stem.endswith(dental) else stem + dental
        participles = {participle, *(x + "e" for x in _opened(participle))}
        forms |= {stem, stem.removesuffix("t") + "t", stem + dental + "e", stem + dental + "en"}
        forms |= participles | {"ge" + x[0].translate(_DIAERESIS) + x[1:] for x in participles}
    return forms


def _closed(root):
    """As it is spelled when no vowel follows: `lop` is `loop`, and `will` is `wil`."""
    if re.search(r"([^aeiou])\1$", root):
        return {root[:-1]}
    is_unstressed = re.search("[aeiou].*[^aeiou]e[lmnr]$", root)
    stems = {re.sub(_LONE_VOWEL, r"\1\1\2", root), *([root] if is_unstressed else [])}
    return {re.sub("z$", "s", re.sub("v$", "f", stem)) for stem in stems}


def _opened(word):
    """As it is spelled before a vowel: `naam` is `nam`, and `kat` is `katt`."""
    if re.search("(?<![aeiou])[aeiou][^aeiouwxj]$", word):
        return {word + word[-1], *([word] if re.search("[aeiou].*[ei].$", word) else [])}
    stem = re.sub(r"([aeou])\1([^aeiouw])$", r"\1\2", word)
    return {stem, re.sub("s$", "z", re.sub("f$", "v", stem))}
