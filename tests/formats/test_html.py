import pytest

from markup_support import blocks, sources, split_markup, texts

PAGE = """<!DOCTYPE html>
<html><head><title>Tides</title><style>p > b { color: red }</style>
<script>if (a < b) document.write("<p>No</p>")</script></head>
<body><h1>The harbour</h1><!-- a note -->
<p>The <a href="/boats.html" title="a > b">old boats</a>

   left at dawn. It was un<b>believ</b>able.</p>
<pre><code>make tide</code></pre>
<ul><li>ropes<li>sails</ul><table><tr><td>north<td>south</table>
"""


def test_only_the_prose_is_split_and_each_sentence_knows_its_line():
    assert [(s.line_number, s.comment("text")) for s in split_markup(PAGE, "html")] == [
        (2, "Tides"),
        (4, "The harbour"),
        (5, "The old boats left at dawn."),
        (7, "It was unbelievable."),
        (9, "ropes"),
        (9, "sails"),
        (9, "north"),
        (9, "south"),
    ]


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_line_endings_change_neither_sentences_nor_their_lines(ending):
    pages = PAGE, PAGE.replace("\n", ending)
    one, other = ([(s.line_number, s.column(1)) for s in split_markup(p, "html")] for p in pages)
    assert one == other


def test_a_word_covers_its_entities_and_the_tags_inside_it():
    page = "<p>&Eacute;mile &amp; <i>the caf&#xE9;</i>&nbsp;own<b>er</b> dis&shy;agree&#46;"
    assert sources(page, "html") == [
        ("Émile", "&Eacute;mile"),
        ("&", "&amp;"),
        ("the", "the"),
        ("café", "caf&#xE9;"),
        ("owner", "own<b>er"),
        ("disagree", "dis&shy;agree"),
        (".", "&#46;"),
    ]


def test_inline_code_is_one_word():
    page = "Run <code>git <b>add</b> a. B &lt; c</code>, then <kbd>q</kbd>."
    assert [form for form, _ in sources(page, "html")] == [
        *["Run", "git add a. B < c", ",", "then", "q", "."]
    ]


@pytest.mark.parametrize("page", ["<p>Run <code>it now</p>", "<code>Run it<br>now</code>"])
def test_code_that_is_left_open_or_has_lines_is_ordinary_words(page):
    assert [form for form, _ in sources(page, "html")] == ["Run", "it", "now"]


def test_a_typewriter_face_is_one_word_only_without_spaces():
    page = "<tt>We <b>sail.</b> <b>You</b> stay.</tt> Call <tt>os.sync()</tt>"
    assert texts(page, "html")[:2] == ["We sail.", "You stay."]
    assert sources(page, "html")[-1] == ("os.sync()", "os.sync()")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_preformatted_prose_is_read_with_its_lines(ending):
    page = "<pre>Hello Bo\n\nwe took the\n<b>boat</b>\n\n<i>and</i> ran <code>a b</code></pre>"
    page = page.replace("\n", ending)
    assert texts(page, "html") == ["Hello Bo", "we took the boat", "and ran a b"]
    assert all(form == source for form, source in sources(page, "html"))


@pytest.mark.parametrize("kind", ["html", "markdown"])
@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("2<sup>10</sup> or 10<sup>&minus;3</sup> or 4<sup><i>-2</i></sup>", "2¹⁰ or 10⁻³ or 4⁻²"),
        ("In 1990.<sup>3,4</sup> log<sub>2</sub>8", "In 1990.³,⁴ log₂8"),
        ("the 2<sup>nd</sup> one", "the 2nd one"),
    ],
)
def test_a_raised_or_lowered_number_joins_no_other(page, expected, kind):
    assert blocks(page, kind) == [expected]


def test_a_power_is_one_word_with_its_base():
    forms = [form for form, _ in sources("Some 10<sup>9</sup> fish in 4 km<sup>2</sup>.", "html")]
    assert forms == ["Some", "10⁹", "fish", "in", "4", "km²", "."]


def test_one_line_break_need_not_end_a_sentence_but_two_do():
    page = "We sailed to the<br>harbour and<br/>\n<br/>we slept"
    assert texts(page, "html") == ["We sailed to the harbour and", "we slept"]


def test_without_offsets_misc_is_as_in_plain_text():
    marked = split_markup("I <i>don&#39;t</i> know.", "html", offsets=False, ranges=True)
    plain = split_markup("I don't know.", "text", offsets=False, ranges=True)
    assert [s.serialize() for s in marked] == [s.serialize() for s in plain]


def test_a_multiword_token_has_its_place():
    assert sources("I <i>don&#39;t</i>", "html", ranges=True)[1:] == [
        ("do", "don&#39;t"),
        ("n't", "don&#39;t"),
    ]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("a <span hidden>x <span>y</span> z</span>b", ["a b"]),
        ('a <i style="color: red; DISPLAY : none">x</i>b', ["a b"]),
        ('<body style="display:none"><p hidden="until-found">a', ["a"]),
        ("<p hidden>x<p>a", ["a"]),
        ("<ul><li hidden>x<ul><li>y</ul>z<li>a</ul>", ["a"]),
        ("a<svg><title>x</title><text>y</text></svg>b<img alt=x>c", ["a b c"]),
        ("<template><p>x</template>a<noscript>x</noscript><select><option>x</select>", ["a"]),
        ("<p>a<select><div><option><p>x</p><option>y</div></select>b", ["a b"]),
        ("<form><select><option>x</form>a", ["a"]),
        ("<pre>\n<code>x</code>\n<code>y</code></pre><pre class='lang-c'>z</pre>a", ["a"]),
        ('<div class="highlight"><pre><span>x</span></pre></div><pre>a</pre>', ["a"]),
        ("<ruby>a<rp>(<rt>x<rp>)</ruby>b", ["ab"]),
        ('a.<sup><a href="#note">[1]</a></sup> 1<sup>st</sup>', ["a. 1st"]),
        ('<h1>a<a class="headerlink" href="#a">¶</a></h1>', ["a"]),
        ("<nav><a>a</a><a>b</a></nav><button>c</button><button>d</button>", ["a", "b", "c d"]),
        ('<?xml version="1.0"?><script src="x"/><title/><p>a', ["a"]),
    ],
)
def test_what_a_reader_does_not_see_is_left_out(page, expected):
    assert blocks(page, "html") == expected


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<p>a <b>b <i>c</b> d</i></span><p>e", ["a b c d", "e"]),
        ("a</p>b</div>c", ["a", "b", "c"]),
        ("1 < 2 && 3 > 2 &bogus; AT&T &amp b", ["1 < 2 && 3 > 2 &bogus; AT&T & b"]),
        ("a</>b <![if x]>c<![endif]> <![bad d> e", ["ab c e"]),
        ('a <a href="x', ["a"]),
        ("a <!-- never closed", ["a"]),
        ("<title>a<body><p>b", ["a", "b"]),
        ("<div><pre><code>x</div>a<pre class=code>x<p>b<svg><path><div>c", ["a", "b", "c"]),
        ("<b><pre class=code>x</b>y</pre>a", ["a"]),
        ("<table><tr><td><pre><code>x<td>a", ["a"]),
        ("", []),
    ],
)
def test_broken_markup_gives_its_text(page, expected):
    assert blocks(page, "html") == expected


def test_nesting_has_no_limit():
    assert blocks("<div><b>" * 20_000 + "a" + "</i>" * 20_000 + "</div>b", "html") == ["a", "b"]
