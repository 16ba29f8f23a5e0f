"""The first stage for several languages: it tells each document's, and splits it by that."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import TypeVar

from hbparse.batching import chunks
from hbparse.conll.batch import Batch
from hbparse.conll.document import SourceDocument
from hbparse.conll.sentence import LANGUAGE, Sentence, comment_key, comment_line, placeholder
from hbparse.errors import HbparseError, error_at
from hbparse.languages.detection import SAMPLE_CHARACTERS
from hbparse.languages.table import OTHER_LANGUAGES, exact_language
from hbparse.model.columns import COLUMN_INDICES
from hbparse.pipeline.language_models import Detector, LanguageModels
from hbparse.pipeline.split import SplitStage
from hbparse.text.pretokenised import Line, token_batch
from hbparse.text.running import SPLIT_CHARACTERS
from hbparse.text.text_options import TextOptions

Item = TypeVar("Item")
_TOGETHER = 4 * SPLIT_CHARACTERS  # so that each language still has a good batch


class RoutedSplitStage:
    """As `SplitStage`. A document that no model suits gives one sentence, with the problem."""

    columns_to_scan = COLUMN_INDICES

    def __init__(self, models: LanguageModels, language: str | None) -> None:
        self._models, self._language = models, language

    def require_splitter(self) -> None:
        if self._language:
            self._stage(self._language)

    def document(self, document: SourceDocument, options: TextOptions) -> Iterator[Sentence]:
        return (s for s in self.texts([document], options) if s.words or s.problem)

    def texts(
        self,
        documents: Iterable[SourceDocument],
        options: TextOptions,
        ramp: bool = False,
        sent_ids: Iterator[int] | None = None,
    ) -> Iterator[Sentence]:
        detector = self.detector()
        for batch in chunks(documents, _TOGETHER, ramp, lambda d: len(d.text) + 10):
            stages = [
                self._stage_for(d, detector.language_of(d.prose.text if d.prose else d.text or ""))
                for d in batch
            ]
            groups = defaultdict(list)
            for document, stage in zip(batch, stages, strict=True):
                groups[stage].append(document)
            split = {stage: stage.texts(own, options) for stage, own in groups.items() if stage}
            for document, stage in zip(batch, stages, strict=True):
                for sentence in split[stage] if stage else [placeholder(document)]:
                    sentence.language = document.language
                    if sent_ids and sentence.words:
                        _renumber(sentence, next(sent_ids))
                    yield sentence
                    if sentence.ends_document:
                        break

    def stream(
        self,
        pieces: Iterable[str],
        document: SourceDocument,
        options: TextOptions,
        ramp: bool,
        sent_ids: Iterator[int],
    ) -> Iterator[Sentence]:
        start, pieces = self._opening(pieces, str, SAMPLE_CHARACTERS if ramp else _TOGETHER)
        stage = self._stage_for(document, self.detector().language_of(start))
        found = [placeholder(document)] if document.problem else []
        for sentence in stage.stream(pieces, document, options, ramp, sent_ids) if stage else found:
            sentence.language = document.language
            yield sentence

    def tokens(self, lines: Sequence[Line], source: str, skip_invalid: bool, ranges: bool) -> Batch:
        start, _ = self._opening(lines, lambda line: " ".join(line.forms))
        stage = ranges and self._stage_for(
            SourceDocument(None, ""), self.detector().language_of(start)
        )
        return token_batch(lines, source, skip_invalid, stage.splitter if stage else None)

    def with_languages(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """For those that were split elsewhere. Each `# newdoc` starts another document."""
        documents, detector = 0, self.detector()

        def place_of(sentence: Sentence) -> tuple[bool, SourceDocument | None, int]:
            nonlocal documents
            documents += sentence.starts_document
            return bool(sentence.language), sentence.document, documents

        for (is_told, *_), group in groupby(sentences, place_of):
            yield from group if is_told else self._told(group, detector)  # noqa: B031

    def _told(self, sentences: Iterable[Sentence], detector: Detector) -> Iterator[Sentence]:
        start, sentences = self._opening(sentences, lambda sentence: sentence.text)
        language = detector.language_of(start)
        for sentence in sentences:
            sentence.language = self.recorded_language(sentence) or language
            if sentence.document and not sentence.document.language:
                sentence.document.language = sentence.language
            yield sentence

    def recorded_language(self, sentence: Sentence) -> str | None:
        """The one that is asked for, or else the one that an earlier run wrote."""
        known = exact_language(sentence.comment(LANGUAGE) or "")
        return self._language or (known.code if known else None)

    def detector(self) -> Detector:
        return Detector(self._models, self._language)

    def _opening(
        self, items: Iterable[Item], text_of: Callable[[Item], str], size: int = SAMPLE_CHARACTERS
    ) -> tuple[str, Iterator[Item]]:
        """Enough text to tell the language by, and all the items again."""
        items, held, texts = iter(items), list[Item](), list[str]()
        while size > 0 and not self._language and (item := next(items, None)) is not None:
            held.append(item)
            texts.append(text := text_of(item))
            size -= len(text.strip())
        return " ".join(texts), chain(held, items)

    def _stage_for(self, document: SourceDocument, language: str) -> SplitStage | None:
        """Also records the language. None if there is nothing to split, or nothing to do it."""
        document.language = language
        if document.problem or document.language == OTHER_LANGUAGES != self._language:
            return None
        try:
            return self._stage(document.language)
        except HbparseError as error:
            document.problem = str(error_at(document.source, document.line, str(error)))
            return None

    def _stage(self, code: str) -> SplitStage:
        stage = self._models.pipeline(code).split
        stage.require_splitter()
        return stage


def _renumber(sentence: Sentence, number: int) -> None:
    for index, line in enumerate(sentence.lines):
        if isinstance(line, str) and comment_key(line) == "sent_id":
            sentence.lines[index] = comment_line("sent_id", number)
            return
