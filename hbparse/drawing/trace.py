"""Recording everything that one sentence's search explores."""

from collections.abc import Generator
from typing import Any

import numpy as np

from hbparse.conll.sentence import FORM, Sentence
from hbparse.decoding.by_transitions import (
    SEARCHES,
    TOO_MANY_STATES,
    run_searches,
    search_settings,
)
from hbparse.decoding.forest import SearchTree
from hbparse.decoding.options import Options
from hbparse.drawing.search_tree import SearchNode, draw_search_tree
from hbparse.errors import HbparseError
from hbparse.pipeline.pipeline import Decoder
from hbparse.search.scorer import Request


def search_picture(decoder: Decoder, sentence: Sentence, options: Options) -> str:
    """The search tree as SVG."""
    if options.decoder not in SEARCHES:
        raise HbparseError(
            f"{options.decoder} has no search tree; use one of {', '.join(SEARCHES)}"
        )
    decoder.check(options)
    search, model = SEARCHES[options.decoder][0], decoder.model
    kept = decoder.admit(sentence, options)
    batch = decoder.batch([sentence], [kept] if kept else [], options)

    def task(tree: SearchTree) -> Generator[Request, Any, str]:
        leaves, proven = yield from search(tree, search_settings(model, options))
        rows = np.array(tree.explored())
        index = {row: number for number, row in enumerate(rows.tolist())}
        nodes = [
            SearchNode(
                index.get(state["parent"]),
                int(state["depth"]),
                model.inventory.name(state["action"]),
                tip.score,
                tip.is_leaf,
            )
            for state, tip in zip(tree.forest.states[rows], tree.forest.tips(rows), strict=True)
        ]
        width = "" if options.decoder == "greedy" else f", b = {options.width}"
        title = f"{options.decoder}{width}: {tree.predictions} predictions"
        title += ", proven optimal" * (proven and batch.is_fully_searchable(0))
        return draw_search_tree(
            nodes, index[leaves[0].node], title, " ".join(sentence.column(FORM))
        )

    [picture] = run_searches(batch, options, task)
    if picture is None:
        raise sentence.error(TOO_MANY_STATES)
    return picture
