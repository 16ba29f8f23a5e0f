import pickle
import random
import subprocess
import sys

import pytest

import hbparse
from hbparse.errors import HbparseError
from hbparse.io.conll.batch import Batch
from hbparse.io.conll.blanks import tell_file_columns, with_file_columns
from hbparse.io.conll.column_reader import scanned
from hbparse.io.conll.cutting import unread_sentences
from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.reader import sentences_of
from hbparse.io.formats.conll_output import conllu_bytes

from support import TRAIN

VALUES = ["_", "_", "a", "é", "字 x", "😀", "12345678", "123456789", "12345678é", "#", "x\x85\x0by"]
# What is put in, for what is taken out.
DAMAGE = [
    *[("\t", new) for new in ("", " ", "\t\t", "\x01", "\n")],
    *[
        ("\n", new)
        for new in ("", "\t\n", "\n\n", "\n \n", "\n# among\n", "\n\n# alone\n\n", " \n")
    ],
    *[("\n1", new) for new in ("\n01", "\n2", "\n0", "\n١", "\n 1", "\n1-", "\n1.0", "\n")],
    ("\n2", "\n1"),
    ("\ta\t", "\t\t"),
    ("\t_\n", "\t\n"),
    ("# note", "# global.columns = ID FORM A B C D E F G H\n#"),
]


def regular_sentence(chance):
    lines = [f"# note\t= {value}" for value in chance.sample(VALUES, chance.randrange(3))]
    for word in range(1, chance.choice([1, 2, 5, 12]) + 1):
        if chance.random() < 0.2:
            lines.append(f"{word}-{word + 1}\tdu" + "\t_" * 8)
        values = chance.choices(VALUES[: chance.choice([1, 20])], k=9)
        lines.append("\t".join([str(word), *values]))
        if chance.random() < 0.2:
            lines.append(f"{word}.1" + "\t_" * 9)
    return "\n".join(lines) + "\n\n"


def regular_text(chance):
    return "".join(regular_sentence(chance) for _ in range(chance.choice([1, 3, 20])))


def as_rows(text):
    return list(sentences_of(enumerate(text.split("\n"), 7), "test"))


@pytest.mark.parametrize("seed", range(20))
def test_regular_text_is_read_as_the_row_reader_reads_it_and_written_as_it_came(seed):
    text = regular_text(random.Random(seed))
    for variant in (text, text[:-1], text[:-2], f"\n\n{text}\n"):
        batch = scanned(variant, "test", 7).batch()
        assert conllu_bytes(pickle.loads(pickle.dumps(batch))).decode() == text
        tell_file_columns(batch)
        assert list(batch) == list(with_file_columns(as_rows(variant)))


@pytest.mark.parametrize("seed", range(10))
def test_an_unread_sentence_gives_each_column_and_its_rows(seed):
    text = regular_text(random.Random(seed))
    found = pickle.loads(pickle.dumps([*unread_sentences(scanned(text, "test", 7))]))
    for unread, rows in zip(found, as_rows(text), strict=True):
        assert [[*unread.columns[at]] for at in range(1, 10)] == list(
            map(rows.column, range(1, 10))
        )
        assert unread.other_lines == Batch.of([rows]).other_lines[0]
        assert (unread.size, unread.rows) == (len(rows.words), rows)


@pytest.mark.parametrize(("old", "new"), DAMAGE)
def test_damaged_text_is_left_to_the_row_reader_or_read_as_it_reads_it(old, new):
    for chance in map(random.Random, range(15)):
        text = regular_text(chance)
        at = chance.randrange(len(text))
        text = text[:at] + text[at:].replace(old, new, 1)
        if found := scanned(text, "test", 7):
            assert list(found.batch()) == as_rows(text)


def test_a_sentence_over_the_limit_is_left_to_the_row_reader():
    words = [f"{number}\tx" + "\t_" * 8 + "\n" for number in range(1, 3002)]
    assert scanned("".join(words[:-1]), "test", 1)
    assert not scanned("".join(words), "test", 1)


def test_a_large_file_gives_its_documents_and_then_its_error_with_its_line(tmp_path):
    sentence = "1\tx" + "\t_" * 8 + "\n\n"
    text = "".join(f"# newdoc id = d{number}\n{sentence * 999}" for number in range(50))
    (path := tmp_path / "large.conllu").write_text(f"{text}# newdoc\n{sentence}1\tx\n")
    sizes = {}
    with pytest.raises(HbparseError, match=f"large.conllu:{50 * 1999 + 4}: expected 10"):
        sizes.update((document.id, len(document.sentences)) for document in hbparse.read(path))
    assert sizes == {f"d{number}": 999 for number in range(50)}


def test_a_small_file_is_read_and_searched_without_numpy():
    program = f"""
import sys, hbparse
from hbparse.cli.main import cli
[word.head for document in hbparse.read({str(TRAIN)!r}) for word in document.words]
cli(["find", "pattern {{ V -> X }}", {str(TRAIN)!r}], standalone_mode=False)
sys.exit("numpy" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0


def test_heads_are_numbers_or_absent():
    heads = {"0": 0, "7": 7, "10": 10, "99": 99, "100": 100, "07": 7, "00": 0, "1234": 1234}
    heads |= dict.fromkeys(["_", "", "1x", "x1", "12x", "-1", "1 ", "٣"], -1)
    text = "".join(f"1\ta\t_\t_\t_\t_\t{head}\t5\t_\t_\n\n" for head in heads)
    assert scanned(text, "test", 1).heads.tolist() == [*heads.values()]


def test_chosen_sentences_know_the_documents_that_others_started():
    comments = ["", "# newdoc id = a\n# newdoc\n", "# text = newdoc\n", "#newdoc\n", ""]
    word = "1\tnewdoc" + "\t_" * 8
    text = scanned("".join(f"{comment}{word}\n\n" for comment in comments), "test", 1)
    text.first_document = SourceDocument("open", "test")
    assert [each.document.id for each in text.rows([0, 2, 4])] == ["open", "a", "test:10"]
    assert text.last_document.id == "test:10"
