"""Changing a column's value, or the comments.

What the format cannot hold is refused. What only breaks a rule of UD is left to `faults`, since a
treebank may have tags and labels of its own.
"""

import re
from collections import Counter
from collections.abc import Iterable

from hbparse.errors import HbparseError
from hbparse.io.conll.layout import (
    BLANK,
    DEPREL,
    DEPS,
    FEATS,
    FORM,
    HEAD,
    HEADER_KEY,
    ID,
    LEMMA,
    MISC,
    STANDARD_NAMES,
)
from hbparse.io.conll.names import has_name_notes
from hbparse.io.conll.normal_form import composed
from hbparse.io.conll.sentence import (
    NO_SPACE_AFTER,
    TYPO,
    Sentence,
    comment_key,
    gap_after,
    is_blank,
)
from hbparse.tools.editing.linked import (
    ENHANCED_ARC,
    ROOT,
    ROOT_LABEL,
    UNSPECIFIED,
    Linked,
    Node,
    Token,
)
from hbparse.tools.editing.misc import SPACES_AFTER, has_note, record_gap, remove_notes

_UNWRITABLE = re.compile("[\0-\x1f\x7f\x85\u2028\u2029\ud800-\udfff]")
_KEPT_COMMENTS = ("sent_id", "text")


def column_named(name: object) -> int:
    if not (isinstance(name, str) and name.upper() in STANDARD_NAMES[FORM:]):
        names = ", ".join(STANDARD_NAMES[FORM:]).lower()
        raise HbparseError(f"no column {name!r:.40} can be set; there are {names}")
    return STANDARD_NAMES.index(name.upper())


def checked_text(value: object) -> str:
    if not isinstance(value, str) or _UNWRITABLE.search(value):
        raise HbparseError(f"{value!r:.40} is not text without tabs and line ends")
    return composed(value).strip()


def checked_form(value: object) -> str:
    if not (form := re.sub(r"\s{2,}", " ", checked_text(value))):
        raise HbparseError("FORM cannot be empty")
    return form


def set_column(sentence: Sentence, word: int | str, place: int, value: str) -> Sentence:
    """`word` is the ID of a word, of a multiword token (`3-4`) or of an empty node (`5.1`)."""
    linked = Linked.of(sentence)
    value = checked_form(value if place == FORM else checked_text(value) or BLANK)
    if place not in (FORM, LEMMA, MISC) and value.split() != [value]:
        raise HbparseError(f"{STANDARD_NAMES[place]} cannot hold a space, as {value!r:.40} does")
    if place == MISC and not str(word).isdecimal() and has_name_notes([value]):
        raise HbparseError(f"only a word can be part of a name, and {word} is not one")
    if token := next((t for t in linked.tokens if t.row[ID] == word and "-" in t.row[ID]), None):
        _set_in_multiword(token, place, value)
        return linked.sentence()
    node = linked.by_id().get(str(word), ROOT)
    node = linked.word(word)[0] if node is ROOT else node
    if place in (HEAD, DEPREL) and not node.token:
        raise HbparseError("an empty node has its arcs in DEPS alone")
    if place == HEAD:
        head = None if value == BLANK else ROOT if value == "0" else linked.word(value)[0]
        _set_head(linked, node, head)
    elif place == DEPREL:
        if value == ROOT_LABEL:
            _set_head(linked, node, ROOT)
        linked.attach(node, node.head, value)
    elif place == DEPS:
        _set_deps(linked, node, value)
    elif place == MISC and node.token and not node.is_in_multiword:
        _set_token_notes(node.token, value)
    elif place == MISC and NO_SPACE_AFTER in value:
        raise HbparseError(f"only a token has {NO_SPACE_AFTER}, and {word} is not one")
    else:
        node.row[place] = _sorted_features(value) if place == FEATS else value
    linked.read_names()
    return linked.sentence()


def _set_in_multiword(token: Token, place: int, value: str) -> None:
    if place == MISC:
        _set_token_notes(token, value)
    elif place == FORM and value.split() != [value]:
        raise HbparseError("a multiword token cannot hold a space")
    elif place == FORM or (place == FEATS and value in (TYPO, BLANK)):
        token.row[place] = value
    else:
        raise HbparseError("a multiword token has only FORM, MISC and the feature Typo=Yes")


def _set_token_notes(token: Token, value: str) -> None:
    token.row[MISC] = "|".join(filter(None, map(str.strip, value.split("|")))) or BLANK
    token.gap = gap_after(token.row) and (token.gap or " ")
    if has_note(token.row, NO_SPACE_AFTER):
        remove_notes(token.row, SPACES_AFTER)


def _set_head(linked: Linked, word: Node, head: Node | None) -> None:
    """A tree stays a tree: a head from below takes the word's place, and an old root goes under
    the new one."""
    if head is word:
        raise HbparseError("a word cannot be its own head")
    if head is word.head:
        return
    label = word.row[DEPREL]
    if head and word in head.ancestors():
        linked.attach(head, word.head if word.head is not head else None, label)
    if word.head is ROOT:
        label = UNSPECIFIED
    if head is ROOT:
        label = ROOT_LABEL
        for old in [other for other in linked.words if other.head is ROOT]:
            label = old.row[DEPREL]
            linked.attach(old, word, UNSPECIFIED)
    linked.attach(word, head, label if head else BLANK)


def _set_deps(linked: Linked, node: Node, value: str) -> None:
    by_id, cut_off, node.deps = linked.by_id(), len(linked.unreachable()), []
    for part in () if is_blank(value) else value.split("|"):
        arc = ENHANCED_ARC.fullmatch(part)
        if not arc or by_id.get(arc[1], node) is node:
            raise HbparseError(f"{part!r:.40} is not another node's ID and a label, as in 2:nsubj")
        node.deps.append((by_id[arc[1]], arc[2]))
    if len(linked.unreachable()) > cut_off:
        raise HbparseError(f"no path in DEPS would lead from the root to {node.row[ID]}")
    node.row[DEPS] = value
    linked.has_graph |= bool(node.deps)


def _sorted_features(value: str) -> str:
    """In UD's order. Of two with one name, the later stays."""
    pairs = [part.partition("=") for part in value.split("|") if part]
    if not all(equals for _, equals, _ in pairs):
        return value
    features = {name: sorted({*values.split(",")}, key=str.lower) for name, _, values in pairs}
    written = (f"{name}={','.join(values)}" for name, values in features.items())
    return "|".join(sorted(written, key=str.lower)) or BLANK


def set_comments(sentence: Sentence, lines: Iterable[str]) -> Sentence:
    """A new `# text` may differ only in its spaces, and SpaceAfter then follows it."""
    linked = Linked.of(sentence)
    texts = [line if line in linked.comments else checked_text(line) for line in lines]
    comments = [text if text[0] == "#" else f"# {text}" for text in texts if text]
    edited, counts = Sentence([*comments]), Counter(map(comment_key, comments))
    for key in _KEPT_COMMENTS:
        if counts[key] > 1 or (sentence.comment(key) and not edited.comment(key)):
            raise HbparseError(f"a sentence needs one `# {key} = …` comment")
    if edited.comment(HEADER_KEY) != sentence.comment(HEADER_KEY):
        raise HbparseError(f"`# {HEADER_KEY}` describes the whole file, and cannot be changed")
    name = edited.comment("sent_id")
    if name and name != sentence.comment("sent_id") and name.split() != [name]:
        raise HbparseError("a sent_id cannot hold a space")
    if (text := edited.comment("text")) and text != sentence.comment("text"):
        if not linked.take_gaps(text):
            raise HbparseError("`# text` must spell the tokens; change a FORM, and it will follow")
        for token in linked.tokens[:-1]:
            if bool(token.gap) != bool(gap_after(token.row)):
                record_gap(token.row, token.gap)
        linked.text = linked.spelled()
    linked.comments = comments
    return linked.sentence()
