"""Whether a training run learns a splitter."""

import logging
from collections import Counter
from collections.abc import Sequence

from hbparse.errors import HbparseError
from hbparse.io.conll.sentence import Sentence
from hbparse.io.conll.treebank import GoldTree
from hbparse.languages.table import OTHER_LANGUAGES, Language, known_languages, language_named
from hbparse.network.model.model import Model
from hbparse.network.model.presets import PRESETS
from hbparse.network.model.ready import splitter_path
from hbparse.network.model.splitter_model import Splitter
from hbparse.training.hyperparameters import default_epochs
from hbparse.training.splitter.fit import fit_splitter
from hbparse.training.splitter.spacing import (
    WrittenSentence,
    as_typed,
    has_spacing,
    with_whole_tokens,
)
from hbparse.training.training_options import TrainingOptions

log = logging.getLogger(__name__)
_LEAST_WORDS = 10_000  # a smaller treebank cannot match a bundled splitter
_NO_SPACING = "the treebank does not record its spacing (by `# text` or SpaceAfter=No)"


def chosen_splitter(
    model: Model, trees: Sequence[GoldTree], options: TrainingOptions
) -> Splitter | None:
    record = model.provenance
    if options.splitter is False:
        return None
    is_resumed = record.has_started
    if model.splitter and (is_resumed or not options.splitter):
        return model.splitter
    if not options.splitter and (is_resumed or not model.architecture.predicts_columns):
        return None
    sentences = [tree.sentence for tree in trees]
    as_written = as_typed(sentences)
    language = language_named(model.language) if model.language else _guessed_language(as_written)
    instead = "use --input tokens"
    if has_bundled := splitter_path(language):
        instead = f"the bundled {language.name} one splits its text"
    if not has_spacing(sentences):
        if options.splitter:
            raise HbparseError(f"cannot train a splitter: {_NO_SPACING}")
        log.warning("no splitter is trained: %s; %s", _NO_SPACING, instead)
        return None
    if has_bundled and record.words < _LEAST_WORDS and not options.splitter:
        log.info("no splitter is trained on so little %s; %s", language.name, instead)
        return None
    if language.code == OTHER_LANGUAGES:  # one language's multiword tokens are not another's
        as_written = list(map(with_whole_tokens, as_written))
    usual = default_epochs(PRESETS[record.preset], model, record.words, record.silver_words)
    effort = min(1.0, record.epochs / usual)  # a short run has a short splitter too
    return fit_splitter(as_written, language, effort, record.seed, options.progress)


def suffices_for_splitter(sentences: Sequence[Sentence]) -> bool:
    words = sum(len(sentence.words) for sentence in sentences)
    return words >= _LEAST_WORDS and has_spacing(sentences)


def _guessed_language(sentences: Sequence[WrittenSentence]) -> Language:
    counts = Counter(token.form.lower() for sentence in sentences for token in sentence.tokens)
    common = dict(counts.most_common(5))
    return next((x for x in known_languages() if x.commonest_word in common), Language())
