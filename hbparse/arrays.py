"""Names for the array types used throughout."""

from typing import Any

from numpy.typing import NDArray

Ints = NDArray[Any]
Floats = NDArray[Any]
Records = NDArray[Any]
