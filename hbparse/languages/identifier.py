"""py3langid's identifier.

Its tables take a third of a second to unpack, and 70 MB. So they are kept unpacked in the user's
cache folder, and mapped: processes then share the few pages that they read.
"""

from contextlib import suppress
from typing import Any

import numpy as np
import platformdirs
from py3langid import __version__
from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier
from py3langid.modelio import load_model

from hbparse.errors import HbparseError
from hbparse.io.writing import write_whole

_TABLES = ("weights", "priors", "labels", "moves", "rows", "outputs")  # in `load_model`'s order


def open_identifier() -> Any:
    """Our own, since a program may restrict the languages of the library's shared one."""
    folder = platformdirs.user_cache_path("hbparse", False) / f"py3langid-{__version__}"
    paths = [folder / f"{name}.npy" for name in _TABLES]
    try:
        tables = [np.asarray(np.load(path, mmap_mode="r")) for path in paths]
    except (OSError, ValueError, EOFError):
        tables = list(map(np.asarray, load_model(MODEL_DIR / MODEL_FILE)))
        with suppress(OSError, HbparseError):  # then the next run unpacks them again
            folder.mkdir(parents=True, exist_ok=True)
            for path, table in zip(paths, tables, strict=True):
                with write_whole(path) as stream:
                    np.save(stream, table)
    weights, priors, labels, moves, rows, outputs = tables
    return LanguageIdentifier(
        weights, priors, labels.tolist(), moves.data, outputs.data, True, tk_row=rows.data
    )
