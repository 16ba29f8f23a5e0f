"""Dropout masks, from NumPy's generator, which is many times quicker than DyNet's."""

import numpy as np

from hbparse.arrays import Float32s

_LEVELS = 1 << 16  # of one draw
_bits = np.random.SFC64(0)


def seed_dropout(seed: int) -> None:
    _bits.state = np.random.SFC64(seed).state


def draw_mask(mask: Float32s, rate: float) -> Float32s:
    """Fills `mask` with zeros, at that rate, and with what keeps its mean at 1."""
    dropped = min(round(rate * _LEVELS), _LEVELS - 1)
    draws = _bits.random_raw(-(-mask.size // 4)).view(np.uint16)[: mask.size].reshape(mask.shape)
    return np.multiply(draws >= dropped, np.float32(_LEVELS / (_LEVELS - dropped)), out=mask)
