"""`hbparse.read`, and one kind of sentence for every function."""

import json
import pickle
import subprocess
import sys

import conllu
import pytest
from click.testing import CliRunner

import hbparse
from hbparse import HbparseError
from hbparse.cli.main import cli

from languages import text_of, treebank
from support import DEV, FIXTURES, TEST, TRAIN, conll, read_token_lists, row

MODEL = FIXTURES / "v2-text.model"
TEXTS = {
    "a": "  Lo tusko mebrat du sarno.  " + text_of(treebank(6, seed=3)),
    "empty": "",
    "b": text_of(treebank(2, seed=4)),
}


@pytest.fixture(scope="module")
def parser():
    return hbparse.load(MODEL)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="x.conllu"):
        (tmp_path / name).write_text(content)
        return tmp_path / name

    return save


def parse_command(*arguments):
    CliRunner().invoke(cli, ["parse", "-m", MODEL, *map(str, arguments)], catch_exceptions=False)


def described(word):
    head = word.head and word.head.id
    columns = word.id, word.form, word.lemma, word.upos, word.xpos, word.feats, head, word.deprel
    return *columns, word.text, word.start, word.end, word.confidence and round(word.confidence, 4)


def test_a_treebank_is_walked_as_words():
    [document] = hbparse.read(TRAIN)
    for sentence, tokens in zip(document.sentences, read_token_lists(TRAIN), strict=True):
        assert (sentence.sent_id, sentence.text) == tuple(
            map(tokens.metadata.get, ["sent_id", "text"])
        )
        assert sentence.root.id == tokens.to_tree().token["id"]
        for word, token in zip(sentence, tokens.filter(id=lambda i: type(i) is int), strict=True):
            assert (word.form, word.upos, word.deprel) == (
                token["form"],
                token["upos"],
                token["deprel"],
            )
            assert [child.id for child in word.children] == [
                t["id"] for t in tokens.filter(head=word.id)
            ]
            assert word.form in document.text[word.start : word.end] == word.text
    assert (document.id, document.to_conllu()) == (str(TRAIN), TRAIN.read_text())


def test_reading_loads_neither_a_model_nor_a_compiler():
    program = "import hbparse, sys; d = next(hbparse.read(sys.argv[1])); d.noun_phrases, d.text; "
    program += "print({'numba', 'hbparse.network.model.file'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", program, TRAIN], text=True) == "set()\n"


def test_the_text_of_a_file_is_put_together(saved):
    content = "# newdoc id = d\n# text = No  way\n" + conll(("No",), ("way",))
    content += row("1-2", "du", misc="SpaceAfter=No") + conll(("de",), ("le",), ("!",))
    content += "# newpar\n# text = another text\n" + conll(("Yes",)) + "# newdoc\n" + conll(("So",))
    first, second = hbparse.read(path := saved(content))
    assert (first.id, first.text) == ("d", "No  way du!\n\nYes")
    assert [(w.start, w.end) for w in first.words] == [
        (0, 2),
        (4, 7),
        (8, 10),
        (8, 10),
        (10, 11),
        (13, 16),
    ]
    assert (second.id, second.text) == (f"{path}:15", "So")
    assert [(w.head, w.deprel, w.lemma, w.confidence) for w in second.words] == [(None,) * 4]


@pytest.mark.parametrize("places", [("5:7", "3:4"), ("0:2", "99999999999999:99999999999999")])
def test_offsets_that_cannot_be_true_are_ignored(saved, places):
    words = (row(n, "ab", misc=f"TokenRange={place}") for n, place in enumerate(places, 1))
    [document] = hbparse.read(saved("".join(words)))
    assert (document.text, [word.start for word in document.words]) == ("ab ab", [0, 3])


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz", "out.conllu"])
def test_our_output_reads_back_as_it_was_parsed(parser, saved, tmp_path, name):
    records = (json.dumps({"id": i, "note": "x" * 999, "body": t}) + "\n" for i, t in TEXTS.items())
    flags = ["--input", "jsonl", "--text-field", "body", "--offsets", "--scores"]
    parse_command(saved("".join(records), "in"), *flags, "-o", tmp_path / name)
    expected = [d for d in parser.parse_documents(TEXTS, scores=True) if d.words or "json" in name]
    assert [word.text for word in expected[0].words[3:5]] == ["du", "du"]
    for found, wanted in zip(hbparse.read(tmp_path / name), expected, strict=True):
        assert found.id == wanted.id
        assert list(map(described, found.words)) == list(map(described, wanted.words))
        assert (
            found.text == wanted.text
            if "json" in name
            else found.text.split() == wanted.text.split()
        )
        for ours, theirs in zip(found.sentences, wanted.sentences, strict=True):
            assert ours.score == pytest.approx(theirs.score, abs=1e-6)
            assert list(conllu.parse(ours.to_conllu())[0]) == list(
                conllu.parse(theirs.to_conllu())[0]
            )


@pytest.mark.parametrize("name", ["out.jsonl", "out.conllu"])
def test_of_an_n_best_list_the_first_tree_is_read(tmp_path, name):
    parse_command(TEST, "--n-best", 3, "-o", tmp_path / name)
    parse_command(TEST, "-b", 12, "-o", tmp_path / "best")
    [document] = hbparse.read(tmp_path / name)
    assert hbparse.evaluate(tmp_path / "best", document).las == 100
    assert hbparse.evaluate(TEST, tmp_path / name).oracle_las > hbparse.evaluate(TEST, document).las


@pytest.mark.parametrize(
    ("name", "good", "bad", "message"),
    [
        ("x.conllu", "# newdoc\n" + conll(("a",)), "1\tb\n", ":7: expected 10"),
        ("x.jsonl", '{"sentences": []}\n', '{"text": "a"}', ":3: .*use parse_documents"),
        (
            "x.jsonl",
            '{"sentences": []}\n',
            '{"sentences": [{"words": [{"id": 1.5}]}]}',
            ":3: .*`int`",
        ),
        (
            "x.jsonl",
            '{"sentences": []}\n',
            '{"sentences": [{"words": [{"id": 2, "form": "a"}]}]}',
            ":3: .*ID 1",
        ),
    ],
)
def test_reading_is_lazy_and_names_a_bad_line(saved, name, good, bad, message):
    documents = hbparse.read(path := saved(good * 2 + bad, name))
    assert next(documents).error is None
    with pytest.raises(HbparseError, match=name + message):
        list(documents)
    assert name in list(hbparse.read(path, skip_invalid=True))[-1].error


def test_a_cycle_in_a_file_is_an_error_not_an_endless_walk(saved):
    [document] = hbparse.read(saved(conll(("a", "X", 2, "dep"), ("b", "X", 1, "dep"))))
    with pytest.raises(HbparseError, match=r"x.conllu:1: .*cycle"):
        document.words[0].ancestors  # noqa: B018


def test_a_folder_is_read_in_order(saved, tmp_path):
    paths = [saved(conll((name,)), f"{name}.conllu") for name in "ab"]
    assert [(d.id, d.text) for d in hbparse.read(tmp_path)] == list(
        zip(map(str, paths), "ab", strict=True)
    )


def test_every_function_takes_every_kind_of_sentence(parser):
    [document] = hbparse.read(TEST)
    expected = list(parser.parse(read_token_lists(TEST)))
    scores = hbparse.evaluate(TEST, expected)
    for given in (document, [document], document.sentences, hbparse.read(TEST)):
        assert list(parser.parse(given)) == expected
    [again] = parser.parse_documents([document])
    assert (again.id, again.text) == (document.id, document.text)
    assert again.to_conllu() == "".join(sentence.serialize() for sentence in expected)
    assert hbparse.evaluate(hbparse.read(TEST), again.sentences) == scores
    assert hbparse.evaluate(document, [sentence.sentence for sentence in expected]) == scores
    assert document.to_conllu() == TEST.read_text()


def test_training_takes_sentences_as_it_takes_files():
    options = {"preset": "tagged", "epochs": 1, "siblings": False}
    [document] = hbparse.read(DEV)
    infos = [
        hbparse.train(train, dev, **options).info()["training"]
        for train, dev in [(DEV, TEST), (document, read_token_lists(TEST))]
    ]
    assert infos[1] == infos[0] | {"treebank": "<sentences>"}
    hbparse.train(document.sentences, TEST, unsupervised=True, **options)
    assert document.to_conllu() == DEV.read_text()


def test_a_parsed_sentence_has_words_that_follow_its_edits(parser):
    [document] = parser.parse_documents([TEXTS["b"]], scores=True)
    last = list(parser.parse_text(TEXTS["b"], offsets=True, scores=True))[-1]
    assert list(map(described, last.words)) == list(map(described, document.sentences[-1]))
    assert last.words[0].sentence is last.sentence
    assert list(map(described, pickle.loads(pickle.dumps(last)).words)) == list(
        map(described, last.words)
    )
    last[0]["lemma"] = "edited"
    assert last.words[0].lemma == "edited"


@pytest.mark.parametrize("path", [3.5, None, "a\0", "\ud83d"])
def test_what_is_no_path_is_a_clear_error(parser, path):
    for call in (hbparse.read, parser.save, hbparse.train, lambda x: hbparse.evaluate(x, TEST)):
        with pytest.raises(HbparseError, match=r"takes a|give a treebank"):
            call(path)


def test_a_spans_root_is_its_word_nearest_the_top():
    for word in next(hbparse.read(TRAIN)).words:
        assert word.subtree.root is word
