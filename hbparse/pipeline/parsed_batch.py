"""A batch with its trees: what parsing gives, and the writers take."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, overload

import numpy as np

from hbparse.arrays import Float64s, Int64s
from hbparse.decoders.scheduling.parse import Parse, Parses, Tree
from hbparse.io.conll.batch import Batch, Columns, bounds_of, entries_of, joined_arrays
from hbparse.io.conll.layout import DEPREL, DEPS, HEAD
from hbparse.io.conll.sentence import Sentence, numeral
from hbparse.io.conll.string_column import StringColumn
from hbparse.pipeline.annotate import annotated
from hbparse.pipeline.parse_options import ParseOptions


class Result(NamedTuple):
    """One sentence of a parsed batch, as rows and lists. It does not keep the batch alive."""

    given: Sentence
    parse: Parse
    options: ParseOptions
    outputs: list[Sentence]  # one for each tree, or one if it has none

    def annotated(self) -> Iterator[Sentence]:
        """Copies of `outputs`, which may be edited."""
        return map(Sentence.copy, self.outputs)


@dataclass(eq=False)
class ParsedBatch(Sequence[Result]):
    """It has an *entry* for each tree of each sentence, and one for a sentence without any. So
    only n-best lists make the entries differ from the sentences.

    `annotated` is what most callers want. As a sequence it gives `Result`s, which is slower.
    """

    given: Batch
    options: ParseOptions
    # For each sentence. A tree may lack its lists until `parsed[i]` adds them.
    parses: list[Parse]
    # What the stages have filled, for the words of the entries. It means nothing without a tree.
    columns: Columns
    probabilities: Float64s | None = None  # for the same words, or NaN

    @staticmethod
    def unparsed(
        sentences: Sequence[Sentence], options: ParseOptions, problems: Iterable[str | None] = ()
    ) -> "ParsedBatch":
        """By default, the problems are those that the sentences came with."""
        batch = Batch.of(sentences)
        found = [*problems] or [header.problem for header in batch.headers]
        return ParsedBatch(batch, options, [Parse([], problem=each) for each in found], {})

    @staticmethod
    def decoded(batch: Batch, options: ParseOptions, found: Parses) -> "ParsedBatch":
        facts = zip(
            found.scores.tolist(), found.predictions.tolist(), found.proven.tolist(), strict=True
        )
        parses = [Parse([Tree([], [], score)], count, proven) for score, count, proven in facts]
        for sentence, parse in found.objects.items():
            parses[sentence] = parse
        if found.objects and (options.scores or options.n_best):
            return ParsedBatch.of(batch, options, [*found])
        labels = StringColumn(found.labels, found.label_names)
        return ParsedBatch(batch, options, parses, {HEAD: _numerals(found.heads), DEPREL: labels})

    @staticmethod
    def of(batch: Batch, options: ParseOptions, parses: list[Parse]) -> "ParsedBatch":
        """From trees that have their lists."""
        trees = [
            tree
            for parse, size in zip(parses, batch.lengths.tolist(), strict=True)
            for tree in parse.trees or [Tree([0] * size, [""] * size, None)]
        ]
        heads = np.fromiter(chain.from_iterable(tree.heads for tree in trees), np.int64)
        labels = StringColumn.of([*chain.from_iterable(tree.labels for tree in trees)])
        parsed = ParsedBatch(batch, options, parses, {HEAD: _numerals(heads), DEPREL: labels})
        if any(tree.probabilities for tree in trees):
            lists = (tree.probabilities or [np.nan] * len(tree.heads) for tree in trees)
            parsed.probabilities = np.fromiter(chain.from_iterable(lists), np.float64)
        return parsed

    @staticmethod
    def joined(parts: Sequence["ParsedBatch"]) -> "ParsedBatch":
        """There is at least one."""
        if len(parts) == 1:
            return parts[0]
        sizes = [part.entries.word_count for part in parts]
        return ParsedBatch(
            Batch.joined([part.given for part in parts]),
            parts[0].options,
            [parse for part in parts for parse in part.parses],
            {
                index: StringColumn.joined([part.column(index) for part in parts])
                for index in set().union(*(part.columns for part in parts))
            },
            joined_arrays([part.probabilities for part in parts], sizes, np.nan),
        )

    @staticmethod
    def interleaved(parts: Sequence[tuple[Sequence[int], "ParsedBatch"]]) -> "ParsedBatch":
        """Each part comes with the indices that its sentences have in the whole."""
        if len(parts) == 1:
            return parts[0][1]
        order = np.argsort([index for indices, _ in parts for index in indices])
        return ParsedBatch.joined([part for _, part in parts]).take(order.tolist())

    def take(self, sentences: Sequence[int]) -> "ParsedBatch":
        if (given := self.given.take(sentences)) is self.given:
            return self
        words, _ = entries_of(self.entries.bounds[self.first_entries], sentences)
        return ParsedBatch(
            given,
            self.options,
            list(map(self.parses.__getitem__, sentences)),
            {index: column.take(words) for index, column in self.columns.items()},
            None if self.probabilities is None else self.probabilities[words],
        )

    def __len__(self) -> int:
        return len(self.parses)

    @overload
    def __getitem__(self, index: int) -> Result: ...

    @overload
    def __getitem__(self, index: slice) -> "ParsedBatch": ...

    def __getitem__(self, index: int | slice) -> "Result | ParsedBatch":
        if isinstance(index, slice):
            return self.take(range(len(self))[index])
        parse, entry = self.parses[index], self.first_entries.item(index % len(self))
        outputs = [self.annotated[entry + rank] for rank in range(len(parse.trees) or 1)]
        for at, tree in enumerate(parse.trees, entry):
            words = slice(*self.entries.bounds[at : at + 2].tolist())
            lists = {column: values[words] for column, values in self._lists.items()}
            tree.heads, tree.labels = list(map(int, lists.pop(HEAD))), lists.pop(DEPREL)
            tree.columns |= lists
        return Result(self.given[index], parse, self.options, outputs)

    def __iter__(self) -> Iterator[Result]:
        return map(self.__getitem__, range(len(self)))

    @cached_property
    def first_entries(self) -> Int64s:
        """(sentences + 1,): the first of each, and then their number."""
        return bounds_of([len(parse.trees) or 1 for parse in self.parses])

    @cached_property
    def owners(self) -> Int64s:
        """(entries,): the sentence of each."""
        return np.arange(len(self)).repeat(self.first_entries[1:] - self.first_entries[:-1])

    @cached_property
    def entries(self) -> Batch:
        """As they were given."""
        return self.given.take(self.owners) if self.options.n_best else self.given

    @cached_property
    def given_words(self) -> Int64s:
        """For each word of the entries, its index in `given`."""
        if self.entries is self.given:
            return np.arange(self.given.word_count)
        return entries_of(self.given.bounds, self.owners)[0]

    def column(self, index: int) -> StringColumn:
        """Of the entries: as filled, or else as given."""
        return self.columns[index] if index in self.columns else self.entries.column(index)

    def heads(self) -> Int64s:
        """Of the entries, as in a CoNLL file."""
        return self.column(HEAD).evaluate(int, np.int64)

    def ranked_trees(self) -> Iterator[tuple[Parse, int, Tree | None]]:
        """For each entry. Ranks count from 1."""
        for parse in self.parses:
            for rank, tree in enumerate(parse.trees or [None], 1):
                yield parse, rank, tree

    @cached_property
    def annotated(self) -> Batch:
        """The entries as they are written. This last stage is run when it is asked for."""
        return annotated(self)

    @cached_property
    def _lists(self) -> dict[int, list[str]]:
        """A tree has its own DEPS, if they were made anew."""
        return {index: column.tolist() for index, column in self.columns.items() if index != DEPS}


def _numerals(numbers: Int64s) -> StringColumn:
    return StringColumn(numbers, list(map(numeral, range(numbers.max(initial=0) + 1))))
