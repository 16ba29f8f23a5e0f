import pytest

from markup_support import blocks, sources, split_markup

SRT = """\
1
00:00:01,000 --> 00:00:03,500
<i>I went to see</i>
Ann and my

2
00:00:03,600 --> 00:00:05,250 X1:40 X2:600
{\\an8}brother. We had

3
01:00:06,000 --> 01:00:08,000
<font color="#fff">about</font>
42

4
01:00:08,000 --> 01:00:09,000
fish.
"""
VTT = """\
WEBVTT - The harbour
Language: en

STYLE
::cue { color: red }

NOTE These lines
are not shown.

opening
00:01.000 --> 00:03.500 align:start
<v Bo>I went <00:02.000><c.loud>to see</c>
Ann and my

00:03.600 --> 00:05.250
<v Bo>brother.</v> We had

3
01:00:06.000 --> 01:00:08.000
about
42

01:00:08.000 --> 01:00:09.000
fish.
"""
ROLLING = "".join(
    f"00:{start:06.3f} --> 00:{end:06.3f}\n{text}\n\n"
    for start, end, text in [
        (0, 1, " \nwe<00:00.500><c> sail</c>"),
        (1, 1.01, "we sail\n "),
        (1.01, 2, "we sail\nnow"),
        (2, 2.01, "now\n "),
        (2.01, 3, "now\nnow"),
        (3, 4, "now\nat<00:03.500><c> dawn</c>"),
    ]
)


def timed(text):
    return [
        tuple(sentence.comment(key) for key in ("text", "start_time", "end_time"))
        for sentence in split_markup(text, "subtitles")
    ]


def cues(*texts):
    return "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{t}\n\n" for n, t in enumerate(texts))


@pytest.mark.parametrize(
    "text",
    [
        SRT,
        VTT,
        "\ufeff" + VTT.replace("\n", "\r\n"),
        VTT.replace("\n", " \n"),
        SRT.replace("\n", "\r"),
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n", "\n\n"),
        SRT.replace(",", ".").replace(" --> ", "-->").rstrip(),
    ],
)
def test_sentences_run_across_cues_and_get_their_times(text):
    assert timed(text) == [
        ("I went to see Ann and my brother.", "1.000", "5.250"),
        ("We had about 42 fish.", "3.600", "3609.000"),
    ]


def test_entities_keep_their_places():
    assert sources(cues("Bo &amp; <b>Ren</b>&eacute; &lrm;left"), "subtitles") == [
        ("Bo", "Bo"),
        ("&", "&amp;"),
        ("René", "Ren</b>&eacute;"),
        ("left", "left"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (cues("- Come\n<i>- Why</i>", "not"), ["Come", "Why not"]),
        (cues("It was", "- and is -", "-5 outside"), ["It was and is - -5 outside"]),
        (cues("<v Ann>Come <v.loud Bo>No", "&gt;&gt; Yes"), ["Come", "No", "Yes"]),
        (cues("Come", "[door slams]\nin"), ["Come", "[door slams]", "in"]),
        (cues("1 < 2 <Ann> &bogus; {x} <ruby>a<rt>x</rt></ruby>"), ["1 < 2 <Ann> &bogus; {x} a"]),
        (cues("NOTE this", "Go", "Go"), ["NOTE this Go Go"]),
        (cues("Come") + "00:01:00,000 --> 00:01:01,000\nMorning", ["Come", "Morning"]),
        (cues("<v Ann>We", "<v.loud.red  Ann >sail", "<v.loud>now"), ["We sail now"]),
        (ROLLING, ["we sail now now at dawn"]),
        (
            cues("we<00:00.500> sail", "we sail\nat<00:01.500> six", "at six\nnow"),
            ["we sail at six now"],
        ),
        (cues("we<00:00.500> sail", "Go", "Go", "Go\nhome"), ["we sail Go Go Go home"]),
    ],
)
def test_what_is_prose_and_what_ends_a_sentence(text, expected):
    assert blocks(text, "subtitles") == expected


def test_text_without_readable_times_is_kept_and_has_none():
    text = "We begin.\n\n1\n00:00:xx,000 --> ??\nIt rains.\n\n" + cues("It stops.")
    expected = [("We begin.", None, None), ("It rains.", None, None)]
    assert timed(text) == [*expected, ("It stops.", "0.000", "0.900")]
