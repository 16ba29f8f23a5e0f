"""What each model on offer can do, for clients such as the page."""

from hbparse.decoders.scheduling.registry import DECODERS
from hbparse.errors import HbparseError
from hbparse.languages.table import DEFAULT_LANGUAGE, language_named
from hbparse.network.model.model import Model
from hbparse.network.model.ready import BY_LANGUAGE, facts_by_language
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.validation import check_options
from hbparse.tools.server.models import Models
from hbparse.tools.server.served import Served


def decoders_by_model(models: Models) -> dict[str, dict[str, tuple[str, ...]]]:
    """The ready models all suit the same decoders, so the one that is loaded answers for all."""
    return {
        served.name: _decoders_of(
            (served.pipeline.model if served.is_open else None)
            or models.load(BY_LANGUAGE, DEFAULT_LANGUAGE).model
        )
        for served in models.all
    }


def languages_by_model(models: Models) -> dict[str, dict[str, str]]:
    """Their names, by their codes."""
    return {
        served.name: {each.code: each.name for each in map(language_named, _languages_of(served))}
        for served in models.all
    }


def _languages_of(served: Served) -> list[str]:
    if served.name != BY_LANGUAGE:
        return list(served.languages)
    return sorted(code for code in facts_by_language() if not served.pipeline.models.obstacle(code))


def _decoders_of(model: Model) -> dict[str, tuple[str, ...]]:
    suitable = {}
    for name, decoder in DECODERS.items():
        try:
            check_options(model, ParseOptions(name))
        except HbparseError:
            continue
        suitable[name] = decoder.reads
    return suitable
