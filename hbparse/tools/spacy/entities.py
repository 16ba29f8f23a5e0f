"""Names as `doc.ents`."""

from collections import defaultdict

from spacy.tokens import Span

from hbparse.arrays import Int64s
from hbparse.io.conll.batch import Batch, entries_of
from hbparse.io.conll.layout import MISC
from hbparse.io.conll.name_columns import names_in
from hbparse.pipeline.parsed_batch import ParsedBatch
from hbparse.tools.spacy.token_arrays import TokenArrays


class Entities:
    """Those of some documents, gathered a batch at a time."""

    def __init__(self, tokens: TokenArrays) -> None:
        self._tokens, self._spans = tokens, defaultdict[int, list[Span]](list)

    def add(self, parsed: ParsedBatch, owners: Int64s) -> None:
        """`owners` has the token of each given word."""
        words, bounds = entries_of(parsed.entries.bounds, parsed.first_entries[:-1])
        starts, ends, types = names_in(
            Batch([], bounds, {MISC: parsed.column(MISC).take(words)}, [])
        )
        for first, last, kind in zip(owners[starts], owners[ends - 1], types.tolist(), strict=True):
            number = self._tokens.owners.item(first)
            start, end = (int(at - self._tokens.bounds[number]) for at in (first, last + 1))
            self._spans[number].append(Span(self._tokens.docs[number], start, end, kind))

    def write(self) -> None:
        """A name gives way to an entity that is set already, as in spaCy's own recogniser, and to
        one before it in the same multiword token."""
        for number, doc in enumerate(self._tokens.docs):
            kept = list(doc.ents)
            taken = {at for span in kept for at in range(span.start, span.end)}
            for span in self._spans[number]:
                if taken.isdisjoint(own := range(span.start, span.end)):
                    kept.append(span)
                    taken.update(own)
            doc.set_ents(kept)
