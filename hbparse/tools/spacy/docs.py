"""Parsing spaCy's documents, on spaCy's own tokens."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from spacy.parts_of_speech import IDS as SPACY_TAGS
from spacy.tokens import Doc, Token

from hbparse.errors import HbparseError
from hbparse.io.conll.deps import enhanced_arcs
from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.layout import FEATS, LEMMA, UPOS, XPOS
from hbparse.io.conll.normal_form import composed
from hbparse.io.conll.offsets import word_offsets
from hbparse.io.conll.sentence import Sentence, is_blank
from hbparse.io.conll.trees import ancestors
from hbparse.languages.table import OTHER_LANGUAGES
from hbparse.pipeline.batching import chunks
from hbparse.pipeline.documents_to_trees import Pipeline
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.parsed_batch import Result
from hbparse.pipeline.splitting.exceptions import Exceptions
from hbparse.pipeline.splitting.phrases import listed_tokens
from hbparse.pipeline.splitting.pretokenised import Line
from hbparse.pipeline.splitting.text_options import TextOptions
from hbparse.tools.spacy.noun_chunks import is_ours, mark_as_ours

_Arc = tuple[int, str]  # a token's head, and its label


def annotate(pipeline: Pipeline, docs: Sequence[Doc], options: ParseOptions) -> None:
    models = pipeline.models
    if not models.are_several:
        _annotate(pipeline.in_language(options.language), docs, options)
        return
    given, groups = options.language and models.code(options.language), defaultdict(list)
    for doc in docs:
        found = given or models.chooser.of_document(SourceDocument(None, "", doc.text))
        doc._.hbparse_language = found if doc.text.strip() else OTHER_LANGUAGES
        problem = None if given else models.obstacle(found)
        if problem and not options.skip_invalid:
            raise HbparseError(problem)
        if problem or not doc.text.strip():
            _leave_unparsed(doc, problem)
        else:
            groups[found].append(doc)
    for language, own in groups.items():
        (stages := pipeline.in_language(language)).check(options)
        _annotate(stages, own, replace(options, language=language))


def _leave_unparsed(doc: Doc, problem: str | None) -> None:
    words = [token for token in doc if not token.is_space]
    _set_arcs(doc, _flat_tree(words) if words else {})
    mark_as_ours(doc)
    if problem:
        doc._.hbparse_errors = [{"start": 0, "end": len(doc), "error": problem}]


def _annotate(pipeline: ModelStages, docs: Sequence[Doc], options: ParseOptions) -> None:
    """Sentence starts that an earlier component has set are kept; else the splitter finds them."""
    splitting = TextOptions(offsets=True, exceptions=options.exceptions)
    for doc in docs:
        _merge_exceptions(doc, options.exceptions)
    starts = _found_starts(pipeline, [doc for doc in docs if not _has_sentences(doc)], splitting)
    spans = [
        (number, tokens)
        for number, doc in enumerate(docs)
        for tokens in _sentences(doc, None if _has_sentences(doc) else next(starts))
    ]
    for token in (token for doc in docs if is_ours(doc) for token in doc):  # parsed before
        token._.confidence = token._.deps = None
    arcs: dict[int, dict[int, _Arc]] = defaultdict(dict)
    errors: dict[int, list[dict[str, int | str]]] = defaultdict(list)
    for batch in chunks(spans, weigh=lambda span: len(span[1])):
        sentences = _as_sentences(pipeline, [tokens for _, tokens in batch], options.skip_invalid)
        if options.language is None:
            pipeline.warn_of_other_language(sentences)
        for (number, tokens), result in zip(batch, pipeline.run(sentences, options), strict=True):
            if problem := result.parse.problem:
                errors[number].append(
                    {"start": tokens[0].i, "end": tokens[-1].i + 1, "error": problem}
                )
            arcs[number] |= _flat_tree(tokens) if problem else _take(result, tokens)
    for number, doc in enumerate(docs):
        _set_arcs(doc, arcs[number])
        mark_as_ours(doc)
        if errors[number] or doc._.hbparse_errors:
            doc._.hbparse_errors = errors[number]


def _merge_exceptions(doc: Doc, exceptions: Exceptions | None) -> None:
    """The user's words and abbreviations become one token each, where spaCy has cut them."""
    if exceptions and (places := listed_tokens(doc.text, exceptions)):
        with doc.retokenize() as retokenizer:
            for span in (doc.char_span(*place) for place in places):
                if span is not None and len(span) > 1:
                    retokenizer.merge(span)


def _has_sentences(doc: Doc) -> bool:
    return bool(doc.has_annotation("SENT_START", require_complete=True))


def _found_starts(
    pipeline: ModelStages, docs: Sequence[Doc], options: TextOptions
) -> Iterator[list[int]]:
    """For each, the characters at which its sentences start."""
    texts = (SourceDocument(None, "<text>", doc.text) for doc in docs)
    starts = []
    for sentence in pipeline.split.texts(texts, options):
        starts += [place[0] for place in word_offsets(sentence)[:1] if place]
        if sentence.ends_document:
            yield starts
            starts = []


def _sentences(doc: Doc, starts: list[int] | None) -> list[list[Token]]:
    """Without the tokens that are white space."""
    if starts is None:
        spans = [list(sentence) for sentence in doc.sents]
    else:
        tokens = list(doc)
        places = [token.idx for token in tokens]
        found = {bisect_left(places, start) for start in starts}
        found = {i for i in found if i < len(tokens) and tokens[i].is_sent_start is not False}
        found |= {0, len(tokens), *(token.i for token in tokens if token.is_sent_start)}
        spans = [tokens[low:high] for low, high in pairwise(sorted(found))]
    return list(filter(None, ([t for t in span if not t.is_space] for span in spans)))


def _as_sentences(
    pipeline: ModelStages, spans: list[list[Token]], skip_invalid: bool
) -> list[Sentence]:
    lines = []
    for number, tokens in enumerate(spans, 1):
        forms = [" ".join(composed(token.text).split()) for token in tokens]
        lines.append(Line(number, number, forms, [bool(t.whitespace_) for t in tokens]))
    split = pipeline.split
    sentences = list(split.tokens(lines, "<spaCy>", skip_invalid, split.writes_ranges))
    if column := pipeline.model.vocabularies.tag_column:
        place, name = (UPOS, "pos_") if column == "upos" else (XPOS, "tag_")
        for sentence, tokens in zip(sentences, spans, strict=True):
            if sentence.problem:
                continue
            for ours, theirs in zip(sentence.tokens(), tokens, strict=True):
                for word in ours.words:
                    word[place] = getattr(theirs, name)
    return sentences


def _take(result: Result, tokens: list[Token]) -> dict[int, _Arc]:
    """A multiword token takes the analysis of its word nearest to the root."""
    tree = result.parse.trees[0]
    pairs = zip(result.given.tokens(), tokens, strict=True)
    owners = [token for ours, token in pairs for _ in ours.words]
    arcs: dict[int, _Arc] = {}
    order = list(range(len(owners)))
    if len(owners) > len(tokens):
        order.sort(key=lambda word: len(list(ancestors(tree.heads, word + 1))))
    for word in order:
        token, head = owners[word], tree.heads[word]
        if token.i not in arcs:
            arcs[token.i] = (owners[head - 1].i, tree.labels[word]) if head else (token.i, "ROOT")
            _set_columns(token, {place: column[word] for place, column in tree.columns.items()})
            if tree.probabilities:
                token._.confidence = tree.probabilities[word]
    if result.options.enhanced:
        _set_deps(next(result.annotated()), owners)
    return arcs


def _set_deps(parsed: Sentence, owners: list[Token]) -> None:
    """A multiword token has the arcs of all its words, but for those among them."""
    deps: dict[int, set[_Arc]] = {token.i: set() for token in owners}
    for word, token in zip(parsed.words, owners, strict=True):
        for head, label in enhanced_arcs(word):
            if not head:
                deps[token.i].add((token.i, "ROOT"))
            elif owners[head - 1].i != token.i:
                deps[token.i].add((owners[head - 1].i, label))
    for token in owners:
        token._.deps = tuple(sorted(deps[token.i]))


def _flat_tree(tokens: list[Token]) -> dict[int, _Arc]:
    """For a skipped sentence: spaCy tells sentences apart by their roots, so it needs one."""
    first = tokens[0].i
    return {token.i: (first, "dep") for token in tokens} | {first: (first, "ROOT")}


def _set_columns(token: Token, values: dict[int, str]) -> None:
    if values.get(UPOS) in SPACY_TAGS:
        token.pos_ = values[UPOS]
    if tag := next((values[p] for p in (XPOS, UPOS) if not is_blank(values.get(p, ""))), None):
        token.tag_ = tag
    if LEMMA in values and (not is_blank(values[LEMMA]) or is_blank(token.text)):
        token.lemma_ = values[LEMMA]
    if FEATS in values:
        token.set_morph("" if is_blank(values[FEATS]) else values[FEATS])


def _set_arcs(doc: Doc, arcs: dict[int, _Arc]) -> None:
    """White space hangs from the word before it, as in spaCy's own parses."""
    rows, last = [], min(arcs, default=0)
    for token in doc:
        if token.is_space:
            token.pos_, token.tag_, token.lemma_ = "SPACE", "_SP", token.text
        last = token.i if token.i in arcs else last
        head, label = arcs.get(token.i) or (last, "dep" if token.i != last else "ROOT")
        rows.append(((head - token.i) % 2**64, doc.vocab.strings.add(label)))
    if rows:
        doc.from_array(["HEAD", "DEP"], np.array(rows, np.uint64))
