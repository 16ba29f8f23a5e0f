"""`--add`: a text's sentences, parsed, at the end of the file."""

import logging
import re
import zlib
from dataclasses import replace
from itertools import count
from pathlib import Path

from hbparse.errors import HbparseError
from hbparse.io.conll.document import Opening
from hbparse.io.conll.layout import DEPS, FORM
from hbparse.io.conll.sentence import NO_SPACE_AFTER, Sentence, comment_key, comment_line
from hbparse.io.formats.corpus import read_corpus
from hbparse.io.formats.format_choice import with_format
from hbparse.io.formats.input_file import InputFile, Reading
from hbparse.pipeline.batching import chunks
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.pipeline import Pipeline
from hbparse.pipeline.splitting.text_options import TextOptions
from hbparse.tools.editing.linked import Linked
from hbparse.tools.editing.misc import remove_notes
from hbparse.tools.editor.assistant import Assistant
from hbparse.tools.editor.progress import Progress
from hbparse.tools.editor.treebank_file import TreebankFile

log = logging.getLogger(__name__)
_DOCUMENT = "newdoc id"


def language_of(file: TreebankFile, text: InputFile | None, pipeline: Pipeline) -> str | None:
    """Where it is to be chosen: that of the treebank, or else of the text that starts it."""
    if not pipeline.models.are_several:
        return None
    opening = Opening.of(sentence.text for sentence in file.sentences)
    if text and not opening.text:
        sentences = read_corpus([text], Reading(pipeline, TextOptions(), ParseOptions()))
        opening = Opening.of(sentence.text for sentence in sentences)
    code = pipeline.models.chooser.of_opening(opening)
    if cause := pipeline.models.obstacle(code):
        raise HbparseError(f"{file.path}: {cause}")
    return code


def add_text(file: TreebankFile, assistant: Assistant, text: InputFile) -> None:
    """Its document's name has a checksum, so the same command can be run again to carry on."""
    if with_format(text).kind == "conllu":
        raise HbparseError(f"--add takes text, and {text.source} is a treebank; open it as FILE")
    reading = Reading(Pipeline(assistant.pipeline.model), TextOptions(ranges=True), ParseOptions())
    if not (sentences := list(read_corpus([text], reading))):
        raise HbparseError(f"{text.source} has no words to add")
    checksum, old = _checksum(sentences), file.sentences
    if any(checksum in (sentence.comment(_DOCUMENT) or "") for sentence in old):
        log.info("%s is in %s already", text.source, file.path)
        return
    stem = re.sub(r"[^\w.]+", "-", Path(text.source).stem).strip("-") or "text"
    taken = {sentence.comment("sent_id") for sentence in old}
    names = (name for n in count(1) if (name := f"{stem}-{n}") not in taken)
    sentences = [_with_comment(sentence, "sent_id", next(names)) for sentence in sentences]
    sentences[0] = _with_comment(sentences[0], _DOCUMENT, f"{stem}-{checksum}")
    sentences[-1] = _with_space_after(sentences[-1])
    log.info("parsing %s", text.source)
    added, has_graphs = [], bool(old) and old[0].fills(DEPS)
    for batch in chunks(sentences):
        pairs = [(sentence, Progress.of(sentence)) for sentence in batch]
        for parsed, (_, progress) in zip(assistant.reparsed(pairs), pairs, strict=True):
            added.append(progress.written_into(_with_graph(parsed) if has_graphs else parsed))
    file.save(file.appending(added))


def _checksum(sentences: list[Sentence]) -> str:
    """Of the characters alone, which every model's splitter leaves the same."""
    forms = "".join(token.row[FORM] for sentence in sentences for token in sentence.tokens())
    return f"{zlib.crc32(''.join(forms.split()).encode()):08x}"


def _with_comment(sentence: Sentence, key: str, value: str) -> Sentence:
    lines = list(sentence.lines)
    keys = [comment_key(line) if isinstance(line, str) else None for line in lines]
    place = keys.index(key) if key in keys else 0
    lines[place : place + (key in keys)] = [comment_line(key, value)]
    return replace(sentence, lines=lines)


def _with_space_after(sentence: Sentence) -> Sentence:
    """Or no document could follow it."""
    linked = Linked.of(sentence)
    remove_notes(linked.tokens[-1].row, NO_SPACE_AFTER)
    return linked.sentence()


def _with_graph(sentence: Sentence) -> Sentence:
    """A copy of the basic tree in DEPS, since a file fills that in every sentence or in none."""
    return replace(Linked.of(sentence), has_graph=True).sentence()
