"""The cases were written for these tests, and are model-labelled."""

import textwrap

import pytest

from hbparse.network.model.file import load_model
from hbparse.pipeline.split_stage import SplitStage
from hbparse.pipeline.splitting.text_options import TextOptions

from support import FIXTURES, ROOT, bundled_splitter, shown_split, split, split_english


@pytest.mark.parametrize(
    "marked",
    [
        "Methods and materials|Samples were frozen at once.",
        "It ended.|Next steps|A report will follow.",
        "What we found|Most pupils walk to school.",
        "What it is for|The pump lifts water.",
        "Career|Okafor joined the club.",
        "Chapter 3|Anna woke early.",
        "PART ONE|Anna woke early.",
        "Dear Tom,|Thanks for the note.",
        "Mayor resigns|Oslo will have to choose another one before the summer is over.",
        "Pack these:|- a rope|- two lamps",
        "The letter was signed by Mayor/Okafor last week.",
        "Prices rose by almost/40 percent last year.",
        "Last summer/I worked on a farm.",
        "It was reported in/The Courier that he left.",
        "She met Mr./Young at noon.",
        "After the long war ended,/France rebuilt.",
        "Congress then created the Legal Services/Corporation in order to help those who/are poor.",
    ],
)
def test_a_line_break_is_judged(marked):
    """A bar is a line break that ends a sentence, and a slash is one that does not."""
    found = split_english(marked.replace("|", "\r\n").replace("/", "\n"))
    assert "|".join(s.comment("text") for s in found) == marked.replace("/", " ")


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("zh", "第一章：春天|今天天气很好，我们一起去公园散步。"),
        ("zh", "各位同事，/明天上午九点在三楼会议室召开年度总结会议。"),
        ("zh", "他在2019到2023年/间一直在北京一所大学里教中/文。"),
        ("zh", "新款iPhone15ProMax手/机已经在全国各地开/始销售。"),
        ("ja", "はじめに|本稿では新しい手法を提案し、その効果を調べる。"),
        ("ja", "「もう帰るの」|「うん、またね」|彼は手を振った。"),
        ("ja", "今日は/いい天気ですね。"),
    ],
)
def test_a_line_break_is_judged_by_its_width_where_there_are_no_spaces(code, marked):
    found = split(bundled_splitter(code), marked.replace("|", "\n").replace("/", "\n"))
    assert "|".join(s.comment("text") for s in found) == marked.replace("/", "")


@pytest.mark.parametrize("width", [35, 50, 72])
def test_wrapping_changes_nothing(width):
    prose = " ".join((ROOT / "data" / "sample.txt").read_text().split())
    assert shown_split(textwrap.fill(prose, width, break_on_hyphens=False)) == shown_split(prose)


@pytest.mark.parametrize(
    ("line_breaks", "expected"),
    [
        ("auto", "Results | We won . | They lost the match . | It rained . | End"),
        ("space", "Results We won . | They lost the match . | It rained . | End"),
        ("sentence", "Results | We won . | They lost the | match . | It rained . | End"),
        ("only", "Results | We won . They lost the | match . | It rained . | End"),
    ],
)
def test_each_meaning_of_a_line_break(line_breaks, expected):
    text = "Results\nWe won. They lost the\r\nmatch.\nIt rained.\n\nEnd"
    assert shown_split(text, line_breaks=line_breaks) == expected
    found = split_english(text, line_breaks=line_breaks)
    assert [s.starts_paragraph for s in found] == [True, *[False] * (len(found) - 2), True]


def test_as_a_space_it_ends_no_sentence_even_where_the_network_would():
    assert shown_split("Hi Tom How are you", line_breaks="space").count("|") == 2
    assert "|" not in shown_split("Hi\nTom\nHow are you", line_breaks="space")


def test_a_long_line_is_one_sentence_up_to_a_limit():
    assert len(split_english("It is here. " * 400, line_breaks="only")) == 1
    found = split_english("It is here. " * 1000, line_breaks="only")
    assert max(len(sentence.words) for sentence in found) <= 2000


def test_a_model_of_any_language_finds_headings():
    model, line = load_model(FIXTURES / "v2-text.model"), "Lo bako dumat du reno sarno tusko" * 3
    found = SplitStage(model).string(f"Lo tusko\n{line}.", TextOptions())
    assert "Lo tusko" in [sentence.comment("text") for sentence in found]


def test_a_line_of_a_script_without_spaces_can_be_a_sentence():
    found = split_english("第一章\n天亮了", line_breaks="only")
    assert [sentence.comment("text") for sentence in found] == ["第一章", "天亮了"]
