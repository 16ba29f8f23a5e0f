"""Imports DyNet without letting it read `sys.argv` or print its banner."""

import os
import sys

import dynet_config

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

Expression = dy.Expression

__all__ = ["Expression", "dy"]
