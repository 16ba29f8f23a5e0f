"""Parsing spaCy's documents, on spaCy's own tokens."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc

from hbparse.arrays import Int64s
from hbparse.errors import HbparseError
from hbparse.io.conll.batch import Batch, entries_of
from hbparse.io.conll.deps import arcs_in
from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.layout import DEPREL, DEPS, HEAD
from hbparse.io.conll.normal_form import composed
from hbparse.io.conll.sentence import TAG_COLUMNS
from hbparse.io.conll.string_column import StringColumn
from hbparse.languages.table import OTHER_LANGUAGES
from hbparse.pipeline.batching import Pace, chunks, collector_paused
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.parsed_batch import ParsedBatch
from hbparse.pipeline.pipeline import Pipeline
from hbparse.pipeline.splitting.exceptions import Exceptions
from hbparse.pipeline.splitting.phrases import listed_tokens
from hbparse.pipeline.splitting.pretokenised import Line
from hbparse.pipeline.splitting.text_options import TextOptions
from hbparse.tools.spacy.entities import Entities
from hbparse.tools.spacy.extensions import Arc
from hbparse.tools.spacy.noun_chunks import is_ours, mark_as_ours
from hbparse.tools.spacy.token_arrays import TokenArrays


def annotate(pipeline: Pipeline, docs: Sequence[Doc], options: ParseOptions) -> None:
    models, groups = pipeline.models, defaultdict(list)
    given = options.language and models.code(options.language)
    for doc in docs:
        found = given
        if models.are_several:
            text = doc.text
            found = given or models.chooser.of_document(SourceDocument(None, "", text))
            doc._.hbparse_language = found if text.strip() else OTHER_LANGUAGES
            problem = None if given else models.obstacle(found)
            if problem and not options.skip_invalid:
                raise HbparseError(problem)
            if problem or not text.strip():
                _leave_unparsed(doc, problem)
                continue
        groups[found, id(doc.vocab)].append(doc)
    for (language, _), own in groups.items():
        _annotate(
            pipeline, own, options if language == given else replace(options, language=language)
        )


def _leave_unparsed(doc: Doc, problem: str | None) -> None:
    tokens = TokenArrays([doc])
    tokens.set_arcs(tokens.words, tokens.words[:1].repeat(len(tokens.words)))
    tokens.write()
    mark_as_ours(doc)
    if problem:
        doc._.hbparse_errors = [{"start": 0, "end": len(doc), "error": problem}]


@collector_paused()
def _annotate(pipeline: Pipeline, docs: Sequence[Doc], options: ParseOptions) -> None:
    stages, errors = pipeline.in_language(options.language), defaultdict(list)
    stages.check(options)
    for doc in docs:
        _merge_exceptions(doc, options.exceptions)
    for token in (token for doc in docs if is_ours(doc) for token in doc):  # parsed before
        token._.confidence = token._.deps = None
    tokens = TokenArrays(docs)
    bounds = _sentence_bounds(pipeline, tokens, options)
    # A skipped sentence stays flat: spaCy tells sentences apart by their roots, so it needs one.
    tokens.set_arcs(tokens.words, tokens.words[bounds[:-1]].repeat(bounds[1:] - bounds[:-1]))
    entities = Entities(tokens) if options.entities else None
    for batch, owners in _batches(stages, tokens, bounds.tolist(), options.skip_invalid):
        parsed = pipeline.run(pipeline.with_languages(batch, options), options)
        _take(parsed, owners, tokens)
        if entities:
            entities.add(parsed, owners)
        for index, parse in enumerate(parsed.parses):
            if parse.problem:
                own = owners[batch.bounds[index] : batch.bounds[index + 1]]
                start, end = tokens.token(own.item(0)).i, tokens.token(own.item(-1)).i + 1
                error = {"start": start, "end": end, "error": parse.problem}
                errors[tokens.owners.item(own.item(0))].append(error)
    tokens.write()
    if entities:
        entities.write()
    for number, doc in enumerate(docs):
        mark_as_ours(doc)
        if number in errors or doc._.hbparse_errors:
            doc._.hbparse_errors = errors[number]


def _merge_exceptions(doc: Doc, exceptions: Exceptions | None) -> None:
    """The user's words and abbreviations become one token each, where spaCy has cut them."""
    if exceptions and (places := listed_tokens(doc.text, exceptions)):
        with doc.retokenize() as retokenizer:
            for span in (doc.char_span(*place) for place in places):
                if span is not None and len(span) > 1:
                    retokenizer.merge(span)


def _sentence_bounds(pipeline: Pipeline, tokens: TokenArrays, options: ParseOptions) -> Int64s:
    """In `tokens.words`. Starts that an earlier component has set are kept; else the splitter
    finds them."""
    unsplit, firsts = [], tokens.bounds.tolist()
    given = [low for low, high in pairwise(firsts) if low < high]
    for number, (doc, text) in enumerate(zip(tokens.docs, tokens.document_texts(), strict=True)):
        if doc.has_annotation("SENT_START", require_complete=True):
            given += [firsts[number] + sentence.start for sentence in doc.sents]
        else:
            unsplit.append(SourceDocument(number, "<text>", text))
    places, splitting = [], TextOptions(offsets=True, exceptions=options.exceptions)
    for batch in pipeline.batches(unsplit, splitting, options, Pace()):
        places += [
            (header.document.id, batch.spans.item(low, 0))
            for header, (low, high) in zip(
                batch.headers, pairwise(batch.bounds.tolist()), strict=True
            )
            if low < high and header.document and batch.spans is not None
        ]
    is_start = tokens.sentence_starts(*np.array(places, np.int64).reshape(-1, 2).T)
    is_start[given] = True
    return np.unique([*tokens.words.searchsorted(np.flatnonzero(is_start)), len(tokens.words)])


def _batches(
    stages: ModelStages, tokens: TokenArrays, bounds: list[int], skip_invalid: bool
) -> Iterator[tuple[Batch, Int64s]]:
    """Each comes with the token of each of its words."""
    forms = tokens.texts.map(lambda text: " ".join(composed(text).split())).at(tokens.words)
    spaces, split = tokens.has_space[tokens.words].tolist(), stages.split
    tags = stages.tag_column and tokens.strings("POS" if stages.tag_column == "upos" else "TAG")
    for group in chunks(pairwise(bounds), weigh=lambda pair: pair[1] - pair[0]):
        lines = [Line(n, n, forms[a:b], spaces[a:b]) for n, (a, b) in enumerate(group, 1)]
        batch = split.tokens(lines, "<spaCy>", skip_invalid, split.writes_ranges)
        owners = tokens.words[group[0][0] + (batch.token_sizes() > 0).cumsum() - 1]
        if stages.tag_column and tags:
            batch.columns[TAG_COLUMNS[stages.tag_column]] = tags.take(owners)
        yield batch, owners


def _take(parsed: ParsedBatch, owners: Int64s, tokens: TokenArrays) -> None:
    """Each sentence's best tree."""
    batch, sound = parsed.given, [i for i, parse in enumerate(parsed.parses) if parse.trees]
    words, bounds = entries_of(parsed.entries.bounds, parsed.first_entries[sound])
    owners = owners[entries_of(batch.bounds, sound)[0]]
    befores = bounds[:-1].repeat(bounds[1:] - bounds[:-1]) - 1  # an ID plus this is in `words`
    ids = parsed.column(HEAD).take(words).evaluate(int, np.int64)
    heads = np.where(ids, befores + ids, np.arange(len(words)))
    chosen = _nearest_the_root(owners, heads)
    own, at = owners[chosen], words[chosen]
    tokens.set_arcs(own, owners[heads[chosen]], parsed.column(DEPREL).take(at))
    tokens.set_columns(own, {index: column.take(at) for index, column in parsed.columns.items()})
    if parsed.probabilities is not None:
        for token, probability in zip(own.tolist(), parsed.probabilities[at].tolist(), strict=True):
            tokens.token(token)._.confidence = probability
    if parsed.options.enhanced:
        _set_deps(parsed.column(DEPS).take(words), befores.tolist(), owners.tolist(), tokens)


def _nearest_the_root(owners: Int64s, heads: Int64s) -> Int64s:
    """A word for each token: a multiword token takes that one's analysis. A root heads itself."""
    depths, above = (heads != np.arange(len(heads))).astype(np.int64), heads
    while (steps := depths[above]).any():
        depths, above = depths + steps, above[above]
    order: Int64s = np.lexsort([depths, owners])
    return order[np.unique(owners, return_index=True)[1]]


def _set_deps(
    deps: StringColumn, befores: list[int], owners: list[int], tokens: TokenArrays
) -> None:
    """A multiword token has the arcs of all its words, but for those among them."""
    arcs: dict[int, set[Arc]] = {owner: set() for owner in owners}
    for value, before, owner in zip(deps.tolist(), befores, owners, strict=True):
        for head, label in arcs_in(value):
            if not head or owners[before + head] != owner:
                arcs[owner].add((owners[before + head], label) if head else (owner, "ROOT"))
    for owner, own in arcs.items():
        token = tokens.token(owner)
        token._.deps = tuple((head - owner + token.i, label) for head, label in sorted(own))
