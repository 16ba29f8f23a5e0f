import random

import numpy as np
import pytest

from hbparse.io.conll.batch import Batch
from hbparse.io.conll.reader import sentences_of
from hbparse.io.conll.sentence import Sentence
from hbparse.io.conll.string_column import StringColumn, distinct_rows
from hbparse.io.formats.conll_output import conllu_bytes
from hbparse.network.kernels.strings import distinct_spans, written
from hbparse.pipeline.splitting.alphabet import code_points


def random_block(chance):
    """Any mixture of words, comments, ranges and empty nodes; or lines that cannot be read."""
    if chance.random() < 0.1:
        return chance.choice(["# only a comment\n\n", "# bad\nno columns\n# more\n\n"])
    lines = [f"# note = {n}" for n in range(chance.randrange(3))]
    size = chance.randint(1, 6)
    for word in range(1, size + 1):
        if chance.random() < 0.2:
            lines.append(f"{word}-{word + chance.randint(1, 2)}\tdu" + "\t_" * 8)
        values = chance.choices(["_", "a", "é", "字 x", "😀"], k=9)
        lines.append("\t".join([str(word), *values]))
        if chance.random() < 0.2:
            lines.append(chance.choice([f"{word}.1" + "\t_" * 9, "# among the words"]))
    return "\n".join(lines) + "\n\n"


def read(text):
    return list(sentences_of(enumerate(text.split("\n"), 1), "test", skip_invalid=True))


def without_rows(batch):
    """So that they must be made from the columns."""
    batch.headers = [Sentence(x.opening_comments(), layout=x.layout) for x in batch.headers]
    return batch


@pytest.mark.parametrize("seed", range(20))
def test_any_choice_of_sentences_is_written_as_it_was_read(seed):
    chance = random.Random(seed)
    blocks = [random_block(chance) for _ in range(chance.choice([1, 5, 60]))]
    cut = chance.randint(0, len(blocks))
    whole = Batch.joined([Batch.of(read("".join(part))) for part in (blocks[:cut], blocks[cut:])])
    chosen = chance.sample(range(len(blocks)), chance.randint(0, len(blocks)))
    batch, expected = without_rows(whole.take(chosen)), [blocks[index] for index in chosen]
    assert conllu_bytes(batch).decode() == "".join(expected)
    assert [sentence.serialize() for sentence in batch] == expected
    sizes = [
        len(token.words) for sentence in read("".join(expected)) for token in sentence.tokens()
    ]
    assert [size for size in batch.token_sizes() if size] == sizes


def test_sentences_of_several_layouts_keep_their_own_columns():
    texts = [
        "# global.columns = ID FORM A B\n1\tx\ty\t_\n\n",
        "1\tx" + "\t_" * 8 + "\n\n",
        "# global.columns = FORM ID C\nx\t1\tz\n\n",
    ]
    batch = without_rows(Batch.joined([Batch.of(read(text)) for text in texts]))
    assert conllu_bytes(batch).decode() == "".join(texts)
    assert [len(sentence.words[0]) for sentence in batch] == [12, 10, 11]


def test_offsets_and_probabilities_follow_what_misc_holds():
    notes = ["_", "A=b", "_", "_"]
    text = "".join(f"{n}\tx" + "\t_" * 7 + f"\t{note}\n" for n, note in enumerate(notes, 1))
    batch = without_rows(Batch.of(read(text)))
    batch.spans = np.array([[0, 10], [10, 12345678901], [-1, -1], [-1, -1]])
    batch.probabilities = np.array([0.99996, np.nan, 0.00004, np.nan])
    expected = ["TokenRange=0:10|ArcProb=1.0000", "A=b|TokenRange=10:12345678901"]
    expected += ["ArcProb=0.0000", "_"]
    assert batch[0].column(9) == read(conllu_bytes(batch).decode())[0].column(9) == expected
    assert Batch.of(batch[0:1].headers).word_spans().tolist() == batch.spans.tolist()


def test_spans_with_the_same_text_get_one_number():
    chance = random.Random(0)
    text = "".join(chance.choices("ab字", k=3_000))
    starts = np.array(chance.choices(range(2_990), k=2_000))
    ends = starts + chance.choices(range(1, 7), k=2_000)
    firsts, numbers = distinct_spans(code_points(text), starts, ends)
    forms = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    assert [forms[first] for first in firsts] == list(dict.fromkeys(forms))
    assert [forms[first] for first in firsts[numbers]] == forms


def test_rows_are_told_apart_however_large_the_tables():
    table = list(map(str, range(2**16)))
    codes = np.random.default_rng(0).integers(0, 2, (6, 200))
    columns = [StringColumn(each, table) for each in codes]
    values, numbers = distinct_rows(*columns)
    assert np.array(values, int)[:, numbers].tolist() == codes.tolist()
    assert len(values[0]) == len({*zip(*codes.tolist(), strict=True)})


def test_written_rows_come_with_their_offsets():
    parts = ["<", StringColumn.of(["é", "", "é"]), np.array([0, -1, 120]), ">"]
    text, offsets = written(parts, 3)
    assert (text.decode(), offsets.tolist()) == ("<é0><><é120>", [0, 5, 7, 14])
