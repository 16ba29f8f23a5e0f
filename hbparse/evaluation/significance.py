"""The paired bootstrap (Koehn 2004), resampling whole sentences."""

import numpy as np

from hbparse.arrays import Ints

_SAMPLES = 1_000


def paired_interval(right: Ints, baseline: Ints, lengths: Ints) -> tuple[float, float]:
    """The 95% interval of a difference in accuracy, in points, from each word's marks."""
    gains = np.add.reduceat(right.astype(int) - baseline, np.cumsum(lengths) - lengths)
    random = np.random.default_rng(0)
    samples = (random.integers(len(lengths), size=len(lengths)) for _ in range(_SAMPLES))
    differences = [100 * gains[sample].sum() / lengths[sample].sum() for sample in samples]
    low, high = np.percentile(differences, [2.5, 97.5])
    return float(low), float(high)
