"""`input` and the other keys that say how text is split."""

import json

import pytest

from hbparse import HbparseError
from hbparse.pipeline.splitting.text_options import TextOptions
from hbparse.tools.server.limits import MARKDOWN_CHARACTERS, Limits
from hbparse.tools.server.models import Models
from hbparse.tools.server.requests import parse_job
from hbparse.tools.server.sources import RawText, split_lazily

pytestmark = pytest.mark.xdist_group("server")


def parsed(server, **request):
    response = server.post("/parse", json=request)
    assert response.status_code == 200, response.text
    return response.json()["sentences"]


@pytest.mark.parametrize(
    ("kind", "block"),
    [
        ("html", "<p>Run <code>a b</code> at the <b>caf&eacute;</b>.</p>\r\n"),
        ("markdown", "> Run `a b` at\r\n> the **caf&eacute;**.\r\n\r\n"),
    ],
)
def test_offsets_count_in_the_markup_through_several_passages(server, kind, block):
    text = block * 400
    sentences = parsed(server, text=text, input=kind)
    places = [[text[word["start"] : word["end"]] for word in s["words"]] for s in sentences]
    assert places == [["Run", "a b", "at", "the", "caf&eacute;", "."]] * 400
    assert sentences[-1]["start"] == text.rindex("Run")
    assert parsed(server, text="<!-- nothing -->", input=kind) == []


def test_a_subtitle_has_its_times_and_text_is_split_as_asked(server):
    text = "1\n00:00:01,000 --> 00:00:02,500\nan exam-\nple of\nit\n"
    found = parsed(server, text=text, input="subtitles", dehyphenate=True, line_breaks="only")
    times = [(s["text"], s["start_time"], s["end_time"]) for s in found]
    assert times == [("an example of", 1.0, 2.5), ("it", 1.0, 2.5)]


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"text": "a", "input": "csv"}, "'html'"),
        ({"sentences": [["a"]], "input": "html"}, "input needs text"),
        ({"text": ">" * 2000, "input": "markdown"}, "1,000 levels"),
    ],
)
def test_refusals_name_their_cause(server, request_, cause):
    response = server.post("/parse", json=request_)
    assert (response.status_code, cause in response.text) == (400, True)


@pytest.fixture(scope="module")
def models():
    return Models(["english-fast"])


def test_markdown_has_a_limit_of_its_own(models):
    body = json.dumps({"text": "a" * (MARKDOWN_CHARACTERS + 1), "input": "markdown"}).encode()
    with pytest.raises(HbparseError, match="500,000 characters"):
        parse_job(models, Limits(), body)


@pytest.mark.parametrize("kind", ["html", "markdown", "subtitles"])
def test_others_get_turns_while_markup_is_read(models, kind):
    raw = RawText("<b></b>" * 500 + "a", models.all[0], TextOptions(True), kind=kind)
    steps = list(split_lazily(raw))
    assert steps[:500] == [None] * 500
    assert [sentence.comment("text") for sentence in filter(None, steps)] == ["a"]
