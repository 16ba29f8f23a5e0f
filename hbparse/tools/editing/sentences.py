"""Splitting and joining sentences."""

from collections.abc import Container
from dataclasses import replace
from itertools import count

from hbparse import limits
from hbparse.errors import HbparseError
from hbparse.io.conll.layout import DEPREL
from hbparse.io.conll.offsets import END_TIME, START_TIME
from hbparse.io.conll.reader import too_long
from hbparse.io.conll.sentence import ARC_PROBABILITIES, SCORE, Sentence, comment_key, comment_line
from hbparse.tools.editing.linked import ROOT, ROOT_LABEL, Linked
from hbparse.tools.editing.misc import NEW_PARAGRAPH, add_notes, remove_notes

_OF_THE_WHOLE_TREE = (ARC_PROBABILITIES, SCORE)
_OF_BOTH_PARTS = ("text", START_TIME, END_TIME)
_THE_FIRST_STAYS = ("sent_id", "text", "parallel_id", START_TIME)
_JOINING_LABEL = "parataxis"


def split_sentence(
    sentence: Sentence, number: int | str, taken: Container[str | None] = ()
) -> tuple[Sentence, Sentence]:
    """The word starts the second sentence, whose `sent_id` is new and not among those `taken`."""
    first = Linked.of(sentence)
    word, token = first.word(number)
    if word is first.words[0]:
        raise HbparseError("the first word starts a sentence already")
    if word is not first.words_of(token)[0]:
        raise HbparseError("a sentence cannot start inside a multiword token")
    cut = first.nodes.index(word)
    first.comments = [c for c in first.comments if comment_key(c) not in _OF_THE_WHOLE_TREE]
    comments = ["# newpar"] if remove_notes(token.row, NEW_PARAGRAPH) else []
    if name := sentence.comment("sent_id"):
        names = (f"{name}-{n}" for n in count(2))
        comments.append(comment_line("sent_id", next(n for n in names if n not in taken)))
    comments += [c for c in first.comments if comment_key(c) in _OF_BOTH_PARTS]
    second = replace(first, comments=comments, nodes=first.nodes[cut:])
    first.nodes = first.nodes[:cut]
    depths = {node: len(node.ancestors()) for node in (*first.words, *second.words)}
    root_label = next((w.row[DEPREL] for w in depths if w.head is ROOT), ROOT_LABEL)
    for part in (first, second):
        own = {ROOT, *part.nodes}
        tops = [w for w in part.words if w.head is ROOT or (w.head and w.head not in own)]
        sizes = {top: sum(top in w.ancestors() for w in part.words) for top in tops}
        tops.sort(key=lambda top: (top.head is not ROOT, -sizes[top], depths[top]))
        for top in tops:
            if top is tops[0]:
                part.attach(top, ROOT, root_label)
            elif top.head is not ROOT:
                part.attach(top, tops[0], top.row[DEPREL])
    for part in (first, second):
        own = {ROOT, *part.nodes}
        for node in part.nodes:
            node.deps = [arc for arc in node.deps if arc[0] in own]
    return first.sentence(), second.sentence()


def join_sentences(one: Sentence, following: Sentence) -> Sentence:
    """The second root goes under the first. Comments with one key, such as translations, join."""
    first, second = Linked.of(one), Linked.of(following)
    if following.starts_document:
        raise HbparseError("the next sentence starts a document; remove its `# newdoc` first")
    if one.layout != following.layout:
        raise HbparseError("these sentences have different columns")
    if len(one.words) + len(following.words) > limits.SENTENCE_WORDS:
        raise HbparseError(too_long(limits.SENTENCE_WORDS))
    if following.starts_paragraph:
        add_notes(second.tokens[0].row, [NEW_PARAGRAPH])
    roots = [word for word in first.words if word.head is ROOT]
    first.nodes += second.nodes
    first.has_graph |= second.has_graph
    for node in second.nodes if roots else ():
        if node.head is ROOT:
            first.attach(node, roots[0], _JOINING_LABEL)
        node.deps = [(roots[0], _JOINING_LABEL) if a[0] is ROOT else a for a in node.deps]
    first.comments = _joined_comments(first.comments, second.comments)
    return first.sentence()


def _joined_comments(first: list[str], second: list[str]) -> list[str]:
    joined = list(first)
    for comment in second:
        key, keys = comment_key(comment), list(map(comment_key, joined))
        if comment in joined or Sentence([comment]).starts_paragraph:
            continue
        if key is None or key not in keys:
            joined.append(comment)
        elif key == END_TIME:
            joined[keys.index(key)] = comment
        elif key not in _THE_FIRST_STAYS:
            joined[keys.index(key)] += " " + comment.partition("=")[2].strip()
    return [comment for comment in joined if comment_key(comment) not in _OF_THE_WHOLE_TREE]
