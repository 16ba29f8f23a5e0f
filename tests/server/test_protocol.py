from concurrent.futures import ThreadPoolExecutor

import pytest
import ufal.udpipe

import hbparse
from hbparse.decoders.scheduling.registry import readers_of

from support import FIXTURES, TEST, rows_of, run

pytestmark = pytest.mark.xdist_group("server")
TEXT = " We can't\tstay.\r\nIt’s  late.\n\nThe café <b>shut</b>.\n"
EVERY_STEP = {"tokenizer": "", "tagger": "", "parser": ""}
CONLLU = (FIXTURES / "v2-text.conllu").read_text() + TEST.read_text().replace(
    "\tthe\t", '\tt h<"&e\t'
)


def result(server, **parameters):
    response = server.post("/process", data=parameters)
    assert response.status_code == 200, response.text
    return response.json()["result"]


def by_udpipe(text, given, wanted):
    """Through UDPipe's own readers and writers."""
    reader, writer = (
        ufal.udpipe.InputFormat.newInputFormat(given),
        ufal.udpipe.OutputFormat.newOutputFormat(wanted),
    )
    reader.setText(text)
    sentence, written = ufal.udpipe.Sentence(), ""
    while reader.nextSentence(sentence):
        written += writer.writeSentence(sentence)
    return written + writer.finishDocument()


def test_models_are_listed_with_their_parts_and_found_by_part_or_language(server):
    listed = server.get("/models").json()
    assert listed["default_model"] == "english"
    assert listed["models"]["english"] == ["tokenizer", "tagger", "parser"]
    assert "tagger" not in listed["models"]["v1-paper"]
    for name in ("v2-text", "v2", "xx"):
        assert (
            server.get("/process", params={"data": "", "model": name}).json()["model"] == "v2-text"
        )


def test_get_form_and_multipart_give_what_the_command_does(server):
    responses = [
        server.get("/process", params=EVERY_STEP | {"data": TEXT}),
        server.post("/process", data=EVERY_STEP | {"data": TEXT}),
        server.post("/process", data=EVERY_STEP, files={"data": TEXT.encode("utf-8-sig")}),
    ]
    [text] = {response.json()["result"] for response in responses}
    expected = run("parse", "--input", "text", stdin=TEXT)[0]
    assert [row[:9] for row in rows_of(text)] == [row[:9] for row in rows_of(expected)]
    assert by_udpipe(text, "conllu", "plaintext") == TEXT


@pytest.mark.parametrize(
    "output",
    [
        *("conllu", "conllu=v1", "horizontal", "horizontal=paragraphs", "vertical"),
        *("vertical=paragraphs", "plaintext", "plaintext=normalized_spaces", "matxin"),
    ],
)
def test_outputs_are_udpipes(server, output):
    data = result(server, data=TEXT, **EVERY_STEP) + CONLLU
    ours, theirs = result(server, data=data, output=output), by_udpipe(data, "conllu", output)
    assert ours.replace('lem="_"', 'lem=""') == theirs.replace('lem="_"', 'lem=""')


@pytest.mark.parametrize(
    ("kind", "data"),
    [("horizontal", "a\xa0b  c\td\r\ne\n\n\nf"), ("vertical", "a b\tX\nc\n\n\nd\n\ne")],
)
def test_inputs_are_udpipes(server, kind, data):
    assert result(server, data=data, input=kind) == by_udpipe(data, kind, "conllu")


def test_tokenizer_options(server):
    text = result(
        server, data="One. Two\nthree\n\nFour", tokenizer="presegmented;ranges;normalized_spaces"
    )
    assert [line for line in text.splitlines() if line.startswith(("# text", "# newpar"))] == [
        *("# newpar", "# text = One. Two", "# text = three", "# newpar", "# text = Four"),
    ]
    assert rows_of(text)[3][9] == "TokenRange=9:14"


def test_a_step_that_is_left_out_leaves_its_columns(server):
    given = "1\tIt\t_\tX\t_\t_\t0\tdep\t_\t_\n2\tsank\t_\t_\t_\t_\t1\tdep\t_\t_\n"
    tagged, parsed = (
        rows_of(result(server, data=given, **{step: ""})) for step in ("tagger", "parser")
    )
    assert [(row[3], row[6]) for row in tagged] == [("PRON", "0"), ("VERB", "1")]
    assert [(row[3], row[6]) for row in parsed] == [("X", "2"), ("_", "0")]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("tokenizer", "'data' is missing"),
        (f"data=a&model={FIXTURES}/v1-default.model", "no model"),
        ("data=a&tokenizer=joint_with_parsing", "no option 'joint_with_parsing'"),
        ("data=a&output=epe", "no output format"),
        ("data=a&input=odd", "no input format"),
        ("data=a", "data:1: expected 10"),
        ("data=%E9&tokenizer", "UTF-8"),
        ("data=a&tokenizer&parser=beam_search=65", "limited to 64"),
        ("data=a&tokenizer&parser&model=v1-paper", "UPOS is missing"),
        (f"data={'a+' * 501}&input=horizontal", "limit of 500 words"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_request_gets_400_and_a_line(server, query, message):
    response = server.get(f"/process?{query}")
    assert (response.status_code, response.text.count("\n")) == (400, 1)
    assert message in response.text


def test_a_large_body_gets_413_however_it_is_sent(server):
    large = b"data=" + b"a" * 300_000
    assert server.post("/process", content=large).status_code == 413
    assert server.post("/process", content=iter([large])).status_code == 413
    assert server.post("/process", files={"data": large}).status_code == 413
    assert server.post("/parse", json={"text": large.decode()}).status_code == 413


def test_the_json_route_takes_the_decoders_options(server):
    options = {"decoder": "beam", "b": 6, "n_best": 3, "scores": True}
    trees = server.post("/parse", json={"text": "I saw her duck.", **options}).json()["sentences"]
    expected = hbparse.load().parse_text("I saw her duck.", **options)
    assert [(t["score"], [w["head"] for w in t["words"]]) for t in trees] == [
        (tree.score, [token["head"] for token in tree]) for tree in expected
    ]
    assert "min_marginal" in server.get("/openapi.json").text
    for body in ({}, {"text": "a", "b": 65}, {"text": "a", "backend": "dynet"}, {"text": 1}):
        assert server.post("/parse", json=body).status_code == 400


def test_concurrent_requests_get_their_own_answers(server):
    texts = [f"Ship {number} sank. " * (1 + number % 3) for number in range(40)]
    with ThreadPoolExecutor(16) as pool:
        together = list(pool.map(lambda text: result(server, data=text, **EVERY_STEP), texts))
    assert together == [result(server, data=text, **EVERY_STEP) for text in texts]


def test_what_udpipe_ignores_is_ignored_and_none_leaves_a_step_out(server):
    expected = result(server, data=TEXT, **EVERY_STEP)
    extras = {f"own{number}": "x" for number in range(20)} | {"output": "conllu=odd"}
    given = {"tokenizer": "1", "tagger": "true", "parser": "yes"} | extras
    assert result(server, data=TEXT, **given) == expected
    assert server.post("/process", data=given, files={"data": TEXT}).json()["result"] == expected
    assert result(server, data=TEXT, tokenizer="", tagger="none", parser="none") == result(
        server, data=TEXT, tokenizer=""
    )
    assert result(server, data="", tagger="none", model="v1-paper") == ""


@pytest.mark.parametrize(
    ("name", "found"),
    [
        *((name, "english") for name in ("eng", "English", "english-ewt", "en_ewt")),
        *((name, "english") for name in ("english-ewt-ud-2.15-241121", "english-ud-2.0-170801")),
        *((name, "english") for name in ("en_gum-ud-2.12", "english-ewt-ud")),
        ("v2-text-ud-2.15-241121", "v2-text"),
        *((name, None) for name in ("english-fast", "ces", "czech-pdt-ud-2.15-241121", "-ud")),
    ],
)
def test_models_answer_to_udpipes_names(server, name, found):
    response = server.get("/process", params={"data": "", "model": name})
    assert (response.json()["model"] if response.status_code == 200 else None) == found


def test_spaces_are_recorded_so_that_udpipe_restores_them(server):
    text = "\xa0It cost\xa0ten.\u3000 We\u2009paid.\n"
    recorded = result(server, data=text, tokenizer="")
    assert "SpacesAfter=\xa0\n" in recorded
    assert by_udpipe(recorded, "conllu", "plaintext") == text
    text = "One\u2028two\x0cthree\n"  # these would end a line for some readers
    recorded = result(server, data=text, tokenizer="")
    assert recorded.splitlines() == recorded.split("\n")[:-1]
    assert result(server, data=recorded, output="plaintext") == text


def test_no_value_of_any_option_is_an_internal_error(server):
    schema = server.get("/openapi.json").json()["paths"]["/parse"]["post"]["requestBody"]
    names = schema["content"]["application/json"]["schema"]["properties"]
    values = ['"\\ud800"', '["\\ud800"]', '[["\\ud800"]]', "NaN", "1e999", "9" * 30, "-1", "{}"]
    bodies = [b"", b"[]", b"\xff", b"[" * 100_000, b'{"\\ud800":1}', b'{"b":%s}' % (b"9" * 9000)]
    for name in names:
        source = "" if name in ("text", "sentences", "conllu") else '"text":"It sank.",'
        decoder = next(iter(readers_of(name)), "bounded")
        bodies += [f'{{{source}"decoder":"{decoder}","{name}":{value}}}' for value in values]
    for body in bodies:
        assert server.post("/parse", content=body).status_code in (200, 400), body[:200]
    vast = {"text": "a", "at_most_one": ["obj"] * 10_000}
    assert "limited to 30,000 characters" in server.post("/parse", json=vast).text
    row = "1\ta\t_\t_\t_\t_\t_\t_\t_\tSpacesAfter=\\uD800\n"
    assert result(server, data=row, output="plaintext") == "a\ufffd"


def test_any_sent_id_gives_valid_json(server):
    conllu = "# sent_id = \0\n1\tGo\t_\t_\t_\t_\t_\t_\t_\t_\n"
    assert server.post("/parse", json={"conllu": conllu}).json()["sentences"][0]["sent_id"] == "\0"
