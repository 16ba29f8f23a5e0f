"""From documents to trees. Each paragraph goes through the stages of its language's model."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from hbparse.errors import HbparseError
from hbparse.io.conll.batch import Batch
from hbparse.io.conll.document import Opening, SourceDocument
from hbparse.io.conll.sentence import Sentence
from hbparse.io.files import StrPath
from hbparse.network.model.file import load_model
from hbparse.network.model.model import Model
from hbparse.network.model.ready import is_by_language, model_path
from hbparse.pipeline.batching import Pace, chunks
from hbparse.pipeline.language_models import LanguageModels
from hbparse.pipeline.language_runs import Run, language_runs, tell_languages
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.parsed_batch import ParsedBatch
from hbparse.pipeline.splitting.passages import BYTES_A_WORD, Passage
from hbparse.pipeline.splitting.running import SPLIT_CHARACTERS
from hbparse.pipeline.splitting.text_options import TextOptions

# A document that holds its text, a passage of one that is streamed, or sentences that are split.
Content = SourceDocument | Passage | Batch
_OVERSIZE = 1.5  # times a batch's size, beyond which it is cut


class Pipeline:
    def __init__(self, model: Model | None) -> None:
        """None stands for the ready models."""
        self.model, self.models = model, LanguageModels(model)

    def __reduce__(self) -> tuple[type["Pipeline"], tuple[Model | None]]:
        return Pipeline, (self.model,)  # the stages are rebuilt, not copied

    @property
    def tag_column(self) -> str | None:
        return self.model.vocabularies.tag_column if self.model else None

    def finds_language(self, options: ParseOptions) -> bool:
        return self.models.are_several and options.language is None

    def check(self, options: ParseOptions) -> None:
        """Where the language is still to be found, each model checks them when it is used."""
        if not self.finds_language(options):
            self.in_language(options.language).check(options)

    def in_language(self, name: str | None, opening: Opening | None = None) -> ModelStages:
        """One language's stages. With no name, it is the model's own, or that of the opening."""
        if name is None and self.models.are_several:
            name = self.models.chooser.of_opening(opening)
            if cause := self.models.obstacle(name):
                raise HbparseError(cause)
        return self.models.stages(name and self.models.code(name))

    def batches(
        self,
        contents: Iterable[Content],
        splitting: TextOptions,
        options: ParseOptions,
        pace: Pace,
    ) -> Iterator[Batch]:
        """Sentences, each knowing its language, with their `sent_id`s still open. Text that no
        model suits gives a sentence that has no words, and has the problem."""
        runs = (run for each in contents for run in self._runs(each, splitting, options))
        for group in chunks(runs, *pace, weigh=_words_in):
            batch = self._split(group, splitting)
            is_large = batch.word_count > _OVERSIZE * pace.size
            yield from _in_parts(batch, pace.size) if is_large else [batch]

    def with_languages(
        self, batch: Batch, options: ParseOptions, opening: Opening | None = None
    ) -> Batch:
        """For sentences that were split elsewhere; see `tell_languages`."""
        tell_languages(self.models, batch, options.language, opening)
        return batch

    def run(self, sentences: Sequence[Sentence], options: ParseOptions) -> ParsedBatch:
        """The sentences have been told their languages."""
        batch, groups = Batch.of(sentences), defaultdict(list)
        for index, (header, size) in enumerate(
            zip(batch.headers, batch.lengths.tolist(), strict=True)
        ):
            groups[header.language, bool(size and not header.problem)].append(index)
        parts = []
        for (code, is_sound), indices in groups.items():
            own = batch.take(indices)
            if is_sound:
                (stages := self.models.stages(code)).check(options)
                if code is None:
                    stages.warn_of_other_language(own)
            parsed = stages.run(own, options) if is_sound else ParsedBatch.unparsed(own, options)
            for parse in parsed.parses if self.models.are_several else ():
                parse.language = code
            parts.append((indices, parsed))
        return ParsedBatch.interleaved(parts or [([], ParsedBatch.unparsed([], options))])

    def _runs(
        self, content: Content, splitting: TextOptions, options: ParseOptions
    ) -> Iterable[Run | Batch]:
        if isinstance(content, Batch):
            return [content]
        return language_runs(self.models, content, splitting, options.language)

    def _split(self, runs: list[Run | Batch], options: TextOptions) -> Batch:
        """Each language's passages are split together, and then put back in order."""
        owned, batches, origins = defaultdict(list), [], []
        for index, run in enumerate(runs):
            if isinstance(run, Batch):
                batches.append(run)
                origins += [index] * len(run)
            else:
                owned[run.language].append((index, run.passage))
        if len(owned) == 1 and not batches:
            [(code, own)] = owned.items()
            return self._split_in(code, [passage for _, passage in own], options)
        for code, own in owned.items():
            # As if each were a document, so that it can be told where its sentences end.
            ended = [passage._replace(ends_document=True) for _, passage in own]
            batches.append(batch := self._split_in(code, ended, options))
            pairs = zip(batch.headers, batch.lengths.tolist(), strict=True)
            for index, passage in own:
                for header, size in pairs:
                    origins.append(index if size or passage.ends_document else -1)
                    if header.ends_document:
                        header.ends_document = passage.ends_document
                        break
        kept = (at for at, origin in enumerate(origins) if origin >= 0)
        return Batch.joined(batches).take(sorted(kept, key=origins.__getitem__))

    def _split_in(self, code: str | None, passages: list[Passage], options: TextOptions) -> Batch:
        stage = self.models.stages(code).split
        groups = chunks(passages, SPLIT_CHARACTERS, weigh=lambda passage: len(passage.text) + 10)
        batch = Batch.joined([stage.passages(group, options) for group in groups])
        for header in batch.headers:
            header.language = code
        return batch


def _words_in(run: Run | Batch) -> int:
    return run.word_count if isinstance(run, Batch) else run.passage.size // BYTES_A_WORD


def _in_parts(batch: Batch, words: int) -> Iterator[Batch]:
    sizes = batch.lengths.tolist()
    return map(batch.take, chunks(range(len(batch)), words, weigh=sizes.__getitem__))


def open_model(path: StrPath | None) -> Model | None:
    """By what `-m` takes."""
    return None if is_by_language(path) else load_model(model_path(path))


def open_pipeline(path: StrPath | None) -> Pipeline:
    return Pipeline(open_model(path))
