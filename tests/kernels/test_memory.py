import numpy as np

from hbparse.network.kernels.tables import empty_table

LARGE = 3000, 100


def test_a_large_table_is_reused_but_never_while_a_view_of_it_lives():
    table = empty_table(*LARGE)
    table[:] = 7
    view, address = table[5:].reshape(-1)[::2], table.ctypes.data
    del table
    others = [empty_table(*LARGE) for _ in range(3)]
    assert not any(np.shares_memory(view, other) for other in others)
    del view
    again = empty_table(*LARGE)
    assert again.ctypes.data == address
    assert (again == 7).all()  # the system's own pages would be zeros
