"""Recording everything that one sentence's search explores."""

from collections.abc import Generator
from typing import Any

import numpy as np

from hbparse.decoders.scheduling.by_transitions import (
    TOO_MANY_STATES,
    run_searches,
    search_settings,
)
from hbparse.decoders.scheduling.forest import SearchTree
from hbparse.decoders.scheduling.registry import DECODERS
from hbparse.decoders.search.scorer import Request
from hbparse.decoders.transitions.states import is_final
from hbparse.errors import HbparseError
from hbparse.io.conll.layout import FORM
from hbparse.io.conll.sentence import Sentence
from hbparse.languages.table import language_named
from hbparse.pipeline.constrain import decode_within_rules
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.validation import check_sentence
from hbparse.tools.drawing.search_tree import SearchNode, draw_search_tree


def search_picture(
    pipeline: ModelStages, sentence: Sentence, options: ParseOptions, language: str | None = None
) -> str:
    """The search tree as SVG. Its title names the `language`, if one was chosen."""
    searches = [name for name, method in DECODERS.items() if method.family == "transition"]
    if options.name not in searches:
        advice = f"use one of {', '.join(searches)}"
        raise HbparseError(f"{options.decoder} has no search tree; {advice}")
    pipeline.check(options)
    kept = check_sentence(pipeline.model, sentence, options)
    tagging = pipeline.prepare([sentence], options, [kept] if kept else [])
    batch, model = tagging.batch, pipeline.model
    options = decode_within_rules(tagging, options)[1].with_search(model.tuning.search)
    search = options.method.function

    def task(tree: SearchTree) -> Generator[Request, Any, str]:
        leaves, proven = yield from search(tree, search_settings(model, options))
        rows = np.array(tree.explored())
        index = {row: number for number, row in enumerate(rows.tolist())}
        nodes = [
            SearchNode(
                index.get(state["parent"]),
                int(state["depth"]),
                model.inventory.name(state["action"]),
                float(tree.forest.nodes["score"][row]),
                is_final(tree.forest.states, row),
            )
            for state, row in zip(tree.forest.states[rows], index, strict=True)
        ]
        width = "" if options.decoder == "greedy" else f", b = {options.width}"
        title = f"{options.title}{width}: {tree.predictions} predictions"
        title += ", proven optimal" * (proven and batch.is_fully_searchable(0))
        title += f" ({language_named(language).name})" if language else ""
        return draw_search_tree(
            nodes, index[leaves[0].node], title, " ".join(sentence.column(FORM))
        )

    [picture] = run_searches(batch, options, task)
    if picture is None:
        raise sentence.error(TOO_MANY_STATES)
    return picture
