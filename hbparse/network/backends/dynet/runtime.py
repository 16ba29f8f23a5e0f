"""Imports DyNet without letting it read `sys.argv`, print its banner or crash the process."""

import os
import platform
import sys
from importlib.util import find_spec

import numpy as np
from llvmlite.binding import get_host_cpu_features

from hbparse.errors import HbparseError

_ONLY_TRAINING = "Parsing does not need it, so train elsewhere and copy the model here"

if find_spec("dynet_config") is None:
    raise HbparseError(
        "training and --backend dynet need DyNet, which is not installed: the dynet38 package has "
        f"wheels for only some systems (see docs/training.md). {_ONLY_TRAINING}"
    )
if platform.machine() == "x86_64" and sys.platform == "linux":
    if not get_host_cpu_features().get("fma"):
        raise HbparseError(
            "training and --backend dynet need DyNet, which needs a processor with AVX and FMA; "
            f"this one, or its virtual machine, lacks them. {_ONLY_TRAINING}"
        )

import dynet_config  # noqa: E402

dynet_config.set(mem=256, random_seed=1)  # the pools grow on demand

sys.stderr.flush()
_stderr = os.dup(2)
with open(os.devnull, "wb") as _nowhere:
    os.dup2(_nowhere.fileno(), 2)
    try:
        import dynet as dy
    finally:
        os.dup2(_stderr, 2)
        os.close(_stderr)

# glibc keeps freed blocks up to the largest size that it has seen freed. Otherwise every update's
# temporary arrays would be fresh pages.
np.empty(30 << 20, np.uint8)

Expression = dy.Expression

__all__ = ["Expression", "dy"]
