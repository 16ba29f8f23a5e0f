"""Names for the array types used throughout."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[Any]
Floats = NDArray[Any]
Records = NDArray[Any]

# For compiled code: Numba would compile a callee again for each constant or narrower integer.
as_int = cast(Callable[[Any], int], np.int64)
