import pytest

from hbparse import HbparseError, limits

from markup_support import blocks, sources, texts

README = """\
---
title: Not prose
---
# The harbour {#top}

[![build](badge.svg)](ci) The [old boats](http://example.com "A title")
left at [dawn][1].[^note] It was un**believ**able.

```sh
make tide
```

    indented code

- [x] ropes
- sails
  1. ~~torn~~ mended

| side | wind |
|---|---|
| north \\| east | calm |

[1]: http://example.com/dawn
[^note]: Or soon after.
"""


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_only_the_prose_is_split(start, ending):
    assert texts(start + README.replace("\n", ending), "markdown") == [
        *["The harbour", "The old boats left at dawn.", "It was unbelievable."],
        *["ropes", "sails", "torn mended", "side", "wind", "north | east", "calm"],
        "Or soon after.",
    ]


def test_a_sentence_runs_across_the_lines_of_quoted_mail():
    mail = "Ann wrote:\n> > We sail at\n>> Dover on\n> > Monday.\n>\n> Can you\n> come?\n\nYes."
    expected = ["Ann wrote:", "We sail at Dover on Monday.", "Can you come?", "Yes."]
    assert texts(mail, "markdown") == expected


def test_inline_code_is_one_word_whose_place_is_inside_its_marks():
    text = "> Run `git add a. B`, `` `x` `` or `make\n> tide` on $a + b$"
    assert sources(text, "markdown") == [
        ("Run", "Run"),
        ("git add a. B", "git add a. B"),
        (",", ","),
        ("`x`", "`x`"),
        ("or", "or"),
        ("make tide", "make\n> tide"),
        ("on", "on"),
        ("a + b", "a + b"),
    ]


def test_escapes_and_entities_keep_their_places():
    assert sources("😀 é \\* &amp; caf&eacute; <https://example.com>", "markdown")[2:] == [
        ("*", "*"),
        ("&", "&amp;"),
        ("café", "caf&eacute;"),
        ("https://example.com", "https://example.com"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\n\n---\nb\n\nc\n\n---\nd", ["a", "b", "c", "d"]),
        ("---\n\na\n\n---\nb", ["a", "b"]),
        ("+++\ntitle = 'x'\n+++\na", ["a"]),
        ("> [!NOTE]\n> a", ["a"]),
        ("a\n: b", ["a", "b"]),
        ("a ![x *y*](z) b <!-- x --> <span hidden>x</span>c", ["a b c"]),
        ('> <p align="center"\n> id=x>a\n> b &amp; c<script>\n> x</script></p>', ["a b & c"]),
        ("<details><summary>a</summary>\n\nb *c*\n\n</details>", ["a", "b c"]),
        ("Mend the <select> and <script> tags", ["Mend the and <script> tags"]),
        ("Use <style> or </style> here", ["Use <style> or </style> here"]),
        ("A <select> ends at `</select>` too\n\n</select>", ["A ends at </select> too"]),
        ("<style> is a tag.\n\na\n\n    </style>\n\nb", ["<style> is a tag.", "a", "b"]),
        ("<style> p {}\n</style>\n\n<script>\nx\n\ny\n</script>\n\na", ["a"]),
        ("<textarea>\n\n*a*", ["<textarea>", "a"]),
        ('<iframe src="x">\na\n\nb\n\n<iframe>y</iframe>\n\n<video>\n\nc', ["a", "b", "c"]),
        ("<video>\n\nx\n\n</video>\n\na", ["a"]),
        ("From **A$3** to **A$ 4**", ["From A$3 to A$ 4"]),
        ("> Pay $3 *now*\n> or 4$ in `$1 ab`", ["Pay $3 now or 4$ in $1 ab"]),
        ("设$x$为 $2 + y$", ["设x为 2 + y"]),
        ("It costs $5-$10, or $HOME/$USER", ["It costs $5-$10, or $HOME/$USER"]),
        ("a\n\n$$\nx^2\n$$\n\nb", ["a", "b"]),
        ("**a [b](c `d\n\n```\nnever closed", ["**a [b](c `d"]),
        ("a \ud800 b", ["a \ud800 b"]),
    ],
)
def test_what_is_prose(text, expected):
    assert blocks(text, "markdown") == expected


@pytest.mark.parametrize("mark", [">", "> ", "- ", "1. "])
def test_nesting_has_a_limit(mark):
    assert blocks(mark * limits.MARKDOWN_DEPTH + "a", "markdown") == ["a"]
    with pytest.raises(HbparseError, match=r"<text>:3: .* limit of 1,000 levels"):
        blocks("a\n\n" + mark * (limits.MARKDOWN_DEPTH + 1) + "b", "markdown")


def test_a_wide_table_of_short_rows_has_a_limit():
    header = "a|" * 500 + "\n" + "-|" * 500 + "\n"
    assert len(blocks(header + "b\n" * 10 + "\n" + "c\n" * 500, "markdown")) == 511
    with pytest.raises(HbparseError, match=r"<text>:\d+: .* limit of 100,000 cells"):
        blocks(header + "b\n" * 500, "markdown")
