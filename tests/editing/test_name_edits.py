import re
from random import Random

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hbparse import HbparseError, edit

from named import names_written, noted
from running_editor import running_editor

TEXT = "Mary/B-PER Ann/I-PER Evans/I-PER left Oslo/B-LOC Lima/B-LOC"
[SENTENCE] = conllu.parse(noted(TEXT))
PLACES = [("Oslo", "LOC"), ("Lima", "LOC")]


def names(*sentences):
    return names_written("".join(sentence.to_conllu() for sentence in sentences))


def test_the_parts_of_a_word_stay_in_its_name():
    for word, parts, name in [(1, ["Ma", "ry"], "Ma ry Ann Evans"), (2, "xy", "Mary x y Evans")]:
        assert names(edit.split_word(SENTENCE, word, list(parts))) == [(name, "PER"), *PLACES]
    assert names(edit.split_word(SENTENCE, 5, ["Os", "lo"]))[1:] == [("Os lo", "LOC"), PLACES[1]]


def test_joined_words_are_in_the_name_of_any_of_them():
    under_left = edit.set_columns(edit.set_columns(SENTENCE, 4, head=0), 3, head=4)
    assert names(edit.join_words(under_left, 3, 4)) == [("Mary Ann Evans left", "PER"), *PLACES]
    assert names(edit.join_words(under_left, 2, 3)) == [("Mary Ann Evans", "PER"), *PLACES]


def test_a_name_that_is_cut_becomes_two():
    cut = [("Mary", "PER"), ("Ann Evans", "PER"), *PLACES]
    assert names(*edit.split_sentence(SENTENCE, 2)) == cut
    assert names(edit.set_columns(SENTENCE, 1, misc="_")) == cut[1:]
    assert names(edit.set_columns(SENTENCE, 4, misc="NER=I-ORG"))[1] == ("left", "ORG")


def test_another_tools_notes_stay_where_an_edit_leaves_them_right():
    text = noted("Ada/B-PER King/E-PER left/O Oslo/S-LOC")
    edited = edit.set_columns(conllu.parse(text)[0], 3, upos="VERB").to_conllu()
    assert re.findall("NER=.*", edited) == re.findall("NER=.*", text)


def test_only_words_are_in_names():
    fused = edit.split_word(SENTENCE, 5, ["x", "y"])
    with pytest.raises(HbparseError, match="only a word can be part of a name"):
        edit.set_columns(fused, "5-6", misc="NER=B-LOC")


@given(st.integers(0, 10**9))
def test_no_edits_of_words_lose_a_name_or_spoil_its_notes(seed):
    random, sentence = Random(seed), edit.set_columns(SENTENCE, 4, head=0)
    for _ in range(6):
        word = random.randint(1, len(sentence.words))
        change = random.choice([edit.join_words, edit.make_multiword, None, edit.undo_multiword])
        try:
            if change is None:
                sentence = edit.split_word(sentence, word, ["a", "b"])
            else:
                sentence = change(
                    sentence, *[word, word + 1][: 2 - (change is edit.undo_multiword)]
                )
        except HbparseError:
            continue
        assert names(sentence)


def test_the_editor_keeps_names_well_formed(tmp_path):
    (path := tmp_path / "names.conllu").write_text(noted(TEXT))
    with running_editor(path, "-m", "english-fast") as editor:
        editor.edit(0, "split_word", word="2", value="A nn")
        editor.edit(0, "split_sentence", word="2")
    assert names_written(path.read_text()) == [("Mary", "PER"), ("A nn Evans", "PER"), *PLACES]
