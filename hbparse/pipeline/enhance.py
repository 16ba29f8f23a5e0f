"""After parsing: DEPS for each tree, with `--enhanced` or where the given ones are outdated."""

from hbparse import limits
from hbparse.conll.layout import BLANK, DEPREL, DEPS, HEAD
from hbparse.conll.sentence import Sentence, is_blank
from hbparse.conll.treebank import gold_heads
from hbparse.decoding.parse import Parse, Tree
from hbparse.enhanced.basic_tree import READ_COLUMNS
from hbparse.enhanced.graph import TooManyArcsError
from hbparse.languages.table import Language
from hbparse.pipeline.annotate import shown_labels
from hbparse.pipeline.parse_options import ParseOptions


def needs_no_search(sentence: Sentence, options: ParseOptions) -> bool:
    """Its whole tree is given, and is only to be enhanced."""
    if not (options.enhanced and options.keep_heads) or options.scores or options.n_best:
        return False
    return not any(is_blank(word[HEAD]) or is_blank(word[DEPREL]) for word in sentence.words)


def given_parse(sentence: Sentence) -> Parse:
    return Parse([Tree(gold_heads(sentence), sentence.column(DEPREL), None)])


def without_deps(sentence: Sentence) -> Sentence:
    """For a caller that wants only the tree, so that no time goes into renewing them."""
    if not _has_deps(sentence):
        return sentence
    copy = sentence.copy()
    for word in copy.words:
        word[DEPS] = BLANK
    return copy


def _has_deps(sentence: Sentence) -> bool:
    """CoNLL-X's PHEAD, in the same column, has no colon."""
    return ":" in "".join(sentence.column(DEPS))


def _outdates_deps(sentence: Sentence, tree: Tree, options: ParseOptions) -> bool:
    """A predicted tree does, even if it equals the input's: that graph is not our work."""
    if DEPS in sentence.unknown:  # `Parser.correct` knows, and says so of all words or of none
        return 1 in sentence.unknown[DEPS]
    if not options.keep_heads or any(map(is_blank, sentence.column(DEPREL))):
        return True
    return sentence.heads() != tree.heads


def with_deps(sentence: Sentence, parse: Parse, options: ParseOptions, language: Language) -> Parse:
    if not (options.enhanced or _has_deps(sentence)):
        return parse
    from hbparse.enhanced.enhance import enhanced_deps  # most runs need none of its rules

    try:
        for tree in parse.trees:
            if not (options.enhanced or _outdates_deps(sentence, tree, options)):
                continue
            columns = [tree.columns.get(place) or sentence.column(place) for place in READ_COLUMNS]
            labels = shown_labels(sentence, tree, options)
            deps = enhanced_deps(columns, tree.heads, labels, language.enhanced)
            tree.columns = tree.columns | {DEPS: deps}
    except TooManyArcsError:
        cause = f"its conjuncts make over the limit of {limits.ENHANCED_ARCS:,} enhanced arcs"
        return Parse([], problem=str(sentence.error(cause)))
    return parse
