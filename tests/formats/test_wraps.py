"""Line breaks in the markup, under `--line-breaks` and `--dehyphenate`."""

import pytest

from markup_support import sources, texts

CUES = "00:01.0 --> 00:02.0\n{}\n\n00:02.0 --> 00:03.0\n{}\n"


@pytest.mark.parametrize(
    ("kind", "markup"),
    [
        ("html", "<p>An exam-\r\n  ple of well-\n<b>known</b> words"),
        ("markdown", "> An exam-\r\n> ple of well-\n> **known** words"),
        ("subtitles", CUES.format("An exam-\r\nple of well-", "<i>known</i> words")),
    ],
)
def test_cut_words_are_rejoined_unless_that_is_turned_off(kind, markup):
    assert texts(markup, kind, dehyphenate=False) == ["An exam- ple of well- known words"]
    assert texts(markup, kind) == ["An example of well-known words"]
    place = markup[markup.index("exam") : markup.index(" of")]
    assert sources(markup, kind)[1] == ("example", place)


@pytest.mark.parametrize("line_breaks", ["sentence", "only"])
@pytest.mark.parametrize(
    ("kind", "markup"),
    [
        ("html", "we sail\nto the<br>\nold\nharbour"),
        ("markdown", "we sail\nto the\\\nold\nharbour"),
        ("subtitles", CUES.format("we sail to the", "old harbour")),
    ],
)
def test_only_a_line_break_that_is_shown_can_end_a_sentence(kind, markup, line_breaks):
    assert texts(markup, kind, line_breaks=line_breaks) == ["we sail to the", "old harbour"]
    assert texts(markup, kind, line_breaks="space") == ["we sail to the old harbour"]


@pytest.mark.parametrize("line_breaks", ["auto", "only"])
@pytest.mark.parametrize("kind", ["html", "markdown"])
def test_a_wrap_is_nothing_in_a_script_without_spaces(kind, line_breaks):
    lines = ["我们", "去港", "口看了2019", "年造的那些又大又漂亮的白色帆船和渔船", "很高兴"]
    assert texts("\r\n".join(lines), kind, line_breaks=line_breaks) == ["".join(lines)]
    assert texts("It is 港口\nin Chinese", kind) == ["It is 港口 in Chinese"]
