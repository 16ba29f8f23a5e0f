"""CoNLL-U, written from columns."""

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from hbparse.io.conll.batch import Batch
from hbparse.io.conll.layout import BLANK, CONLL_U, FORM, MISC
from hbparse.io.conll.string_column import Part, StringColumn
from hbparse.network.kernels.strings import written

if TYPE_CHECKING:
    from hbparse.pipeline.parsed_batch import ParsedBatch


def render(parsed: "ParsedBatch") -> bytes:
    return conllu_bytes(parsed.annotated)


def conllu_bytes(batch: Batch) -> bytes:
    """CoNLL-U has no way to write an empty document, so it is left out."""
    if any(header.layout is not CONLL_U for header in batch.headers):
        return "".join(sentence.serialize() for sentence in batch if sentence.lines).encode()
    above, bounds = defaultdict[int, list[str]](list), batch.bounds.tolist()  # lines, by word
    for header, others, start, end in zip(
        batch.headers, batch.other_lines, bounds, bounds[1:], strict=False
    ):
        if (comments := header.opening_comments()) or others or start < end:
            above[start] += comments
            for before, line in others:
                above[start + before].append(line)
            above[end].append("")
    codes = np.zeros(batch.word_count + 1, np.int64)
    codes[[*above]] = np.arange(1, len(above) + 1)
    texts = ["", *("\n".join([*lines, ""]) for lines in above.values())]
    parts: list[Part] = [StringColumn(codes[:-1], texts), batch.ids]
    for index in range(FORM, MISC):
        parts += "\t", batch.columns.get(index, BLANK)
    lines, _ = written([*parts, "\t", *batch.misc_parts(), "\n"], batch.word_count)
    return lines + texts[int(codes[-1])].encode()
