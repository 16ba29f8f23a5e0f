import numpy as np

from hbparse.network.backends.dynet import constants
from hbparse.network.backends.dynet.layers import as_rows
from hbparse.network.backends.dynet.runtime import dy


def test_recurring_rows_are_the_rows_given_however_full_the_store(monkeypatch):
    monkeypatch.setattr(constants, "_CAPACITY", 8 * 3)
    random, recurring = np.random.default_rng(0), constants.RecurringRows()
    table = random.normal(size=(20, 3)).astype(np.float16)
    for count in [1, 5, 2, 8, 9, 3, 3, 3, 7, 1]:
        dy.renew_cg()
        rows = table[random.integers(20, size=count)]
        assert (as_rows(recurring(rows)) == rows).all()
