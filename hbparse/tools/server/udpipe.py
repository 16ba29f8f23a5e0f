"""UDPipe's `/process`: from its parameters to a job."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl

import msgspec

from hbparse.errors import HbparseError
from hbparse.io.conll.normal_form import with_whole_characters
from hbparse.io.conll.sentence import LANGUAGE, Sentence, comment_line
from hbparse.io.files import BYTE_ORDER_MARK
from hbparse.io.formats.format_choice import starts_like_conll
from hbparse.io.formats.registry import AUTO
from hbparse.network.model.columns import COLUMN_INDICES
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.splitting.text_options import TextOptions
from hbparse.tools.server.jobs import Job, Result, Task, check_ahead
from hbparse.tools.server.limits import MOST_ITEMS, Limits
from hbparse.tools.server.models import Models
from hbparse.tools.server.served import Served
from hbparse.tools.server.sources import RawText
from hbparse.tools.server.udpipe_input import (
    numbered,
    read_conllu,
    read_horizontal,
    read_vertical,
    record_spaces,
)
from hbparse.tools.server.udpipe_output import WRITERS, Writer

PARAMETERS = ("data", "model", "language", "tokenizer", "input", "tagger", "parser", "output")
_ACKNOWLEDGEMENTS = ["https://aclanthology.org/D16-1254/", "https://universaldependencies.org/"]


@dataclass(frozen=True)
class _ProcessTask(Task):
    def options_for(self, stages: ModelStages) -> ParseOptions:
        """UDPipe's tagger replaces what is there."""
        predicted = tuple(stages.model.targets.classes)
        return replace(self.options, overwrite=predicted) if self.tags else self.options

    def _rendered(self, stages: ModelStages, result: Result) -> Sentence | None:
        given, parse = result.parsed.given[result.number], result.parsed.parses[result.number]
        if not given.words:
            return None
        [sentence] = result.trees()
        for index in () if self.tags else COLUMN_INDICES:
            for word, old in zip(sentence.words, given.words, strict=True):
                word[index] = old[index]
        if parse.language and not self.parses:  # or it has that comment already
            comment = comment_line(LANGUAGE, parse.language)
            sentence.lines.insert(len(sentence.opening_comments()), comment)
        return sentence


@dataclass
class _ResultString:
    """UDPipe's answer, whose last member is the whole output as one JSON string."""

    writer: Writer
    text: str | None  # if it is split here
    splitting: Mapping[str, str]

    def opening(self, choice: dict[str, str]) -> bytes:
        members = {**choice, "acknowledgements": _ACKNOWLEDGEMENTS}
        return msgspec.json.encode(members | {"result": self.writer.opening}).removesuffix(b'"}')

    def piece(self, rendered: Sentence | None) -> bytes:
        if rendered is None:
            return b""
        if self.text is not None:
            keep_spaces = "normalized_spaces" not in self.splitting
            record_spaces(rendered, self.text, keep_spaces, "ranges" in self.splitting)
        return msgspec.json.encode(with_whole_characters(self.writer(rendered)))[1:-1]

    def closing(self) -> bytes:
        return msgspec.json.encode(self.writer.closing)[1:] + b"}"


def process_job(
    models: Models, limits: Limits, forms: list[bytes], parts: Mapping[str, str | bytes]
) -> Job:
    """`forms` are URL-encoded, and `parts` come from multipart."""
    given = _parameters(forms, parts)
    served, language = models.chosen(given.get("model"), given.get("language"))
    if "data" not in given:
        raise HbparseError("the required parameter 'data' is missing")
    for part in ("tokenizer", "tagger"):
        if part in given and part not in served.parts:
            raise HbparseError(f"the model {served.name} has no {part}")
    name, _, settings = (given.get("output") or "conllu").partition("=")
    if name not in WRITERS:
        raise HbparseError(f"there is no output format {name!r:.40}; use {', '.join(WRITERS)}")
    writer = WRITERS[name](set(_options(settings)))
    source, splitting = _source(served, given, language)
    text = source.text if isinstance(source, RawText) else None
    parses, tags, chooses = "parser" in given, "tagger" in given, served.pipeline.models.are_several
    only_converts = not (parses or tags) and splitting is None
    if only_converts and chooses:  # any language will do
        language = served.pipeline.models.chooser.of_opening(None)
    limits.admit_options(options := ParseOptions(b=_width(given), language=language))
    task = _ProcessTask(served.name, options, parses, tags, chooses and not only_converts)
    check_ahead(served, task)
    return Job(served, source, task, _ResultString(writer, text, splitting or {}))


def _parameters(forms: list[bytes], parts: Mapping[str, str | bytes]) -> dict[str, str]:
    """As in UDPipe, a step that is `none` is left out, and unknown parameters do nothing."""
    given: dict[str, str] = {}
    try:
        for form in forms:  # Starlette would replace bytes that are not UTF-8, and say nothing
            given |= parse_qsl(form.decode(), True, errors="strict", max_num_fields=MOST_ITEMS)
        for name, part in parts.items():
            given[name] = with_whole_characters(part) if isinstance(part, str) else part.decode()
    except UnicodeError:
        raise HbparseError("the parameters must be UTF-8 text") from None
    except ValueError:
        cause = f"there are over {MOST_ITEMS:,} parameters"
        raise HbparseError(f"{cause}; write an & in the data as %26") from None
    for step in ("tagger", "parser"):
        if given.get(step) == "none":
            del given[step]
    return given


def _width(given: Mapping[str, str]) -> int | None:
    """The size of UDPipe's beam is our b."""
    width = _options(given.get("parser", "")).get("beam_search")
    if width is not None and not (width.isascii() and width.isdecimal() and len(width) < 9):
        raise HbparseError(f"beam_search must be a number, not {width!r:.40}")
    return None if width is None else max(1, int(width))


def _source(
    served: Served, given: Mapping[str, str], language: str | None
) -> tuple[RawText | Iterable[Sentence], dict[str, str] | None]:
    """Also the tokenizer's options, if the request lets it run."""
    data = given["data"].removeprefix(BYTE_ORDER_MARK)
    name, _, settings = (given.get("input") or "conllu").partition("=")
    if "tokenizer" in given or name in ("generic_tokenizer", AUTO):
        splitting = _options(given.get("tokenizer", settings))
        if "joint_with_parsing" in splitting:  # the one option of UDPipe's that we lack
            raise HbparseError("the tokenizer has no option 'joint_with_parsing' in hbparse")
        if name == AUTO and starts_like_conll(data):
            return read_conllu(data), splitting
        options = TextOptions(offsets=True)
        if "presegmented" in splitting:
            options = replace(options, line_breaks="only")
        if splitting.keys() & {"presegmented", "no_dehyphenate"}:  # no word spans two sentences
            options = replace(options, dehyphenate=False)
        return RawText(data, served, options, language, is_generic=True), splitting
    if name == "conllu":
        return read_conllu(data), None
    if name not in ("horizontal", "vertical"):
        known = f"conllu, horizontal, vertical, generic_tokenizer or {AUTO}"
        raise HbparseError(f"there is no input format {name!r:.40}; use {known}")
    return numbered((read_horizontal if name == "horizontal" else read_vertical)(data)), None


def _options(text: str) -> dict[str, str]:
    """UDPipe ignores those that it does not know, so clients send `tokenizer=1` and the like."""
    return dict(option.partition("=")[::2] for option in text.split(";", MOST_ITEMS))
