import pytest

from hbparse.io.conll.noun_phrases import noun_phrases

CASES = {
    "Mayor/NOUN/2/nmod:desc Lee/PROPN/0/root of/ADP/4/case York/PROPN/2/nmod": ["MayorLee", "York"],
    "北京/PROPN/2/compound 市/PART/3/nmod 公園/NOUN/0/root": ["北京市公園"],
    "北京/PROPN/2/compound 市/PART/4/nmod 的/PART/2/case 公園/NOUN/0/root": ["北京市", "公園"],
    "дом/NOUN/0/root отца/NOUN/1/nmod": ["дом", "отца"],
}


@pytest.mark.parametrize("tree", CASES, ids=range(len(CASES)))
def test_titles_suffixes_and_unmarked_modifiers_before_a_noun_belong_to_it(tree):
    forms, tags, heads, labels = zip(*(word.split("/") for word in tree.split()), strict=True)
    phrases = noun_phrases(list(map(int, heads)), labels, tags)
    assert ["".join(forms[phrase]) for phrase in phrases] == CASES[tree]
