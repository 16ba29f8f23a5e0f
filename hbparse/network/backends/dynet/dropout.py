"""Dropout masks, from NumPy's generator, which is many times quicker than DyNet's."""

import numpy as np
from numpy.typing import NDArray

from hbparse.arrays import Float32s
from hbparse.network.kernels.jit import inner_loop

_LEVELS = 1 << 16  # of one draw
_bits = np.random.SFC64(0)


def seed_dropout(seed: int) -> None:
    _bits.state = np.random.SFC64(seed).state


def draw_mask(mask: Float32s, rate: float) -> Float32s:
    """Fills `mask` with zeros, at that rate, and with what keeps its mean at 1."""
    dropped = min(round(rate * _LEVELS), _LEVELS - 1)
    _fill(mask.reshape(-1), _bits.random_raw(-(-mask.size // 4)).view(np.uint16), dropped)
    return mask


@inner_loop
def _fill(mask: Float32s, draws: NDArray[np.uint16], dropped: int) -> None:
    kept, least = np.float32(_LEVELS / (_LEVELS - dropped)), np.uint16(dropped)
    for index in range(len(mask)):
        mask[index] = kept if draws[index] >= least else np.float32(0)
