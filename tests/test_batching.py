import gc

import pytest

from hbparse.pipeline.batching import collector_paused


@pytest.mark.parametrize("was_enabled", [True, False])
def test_the_collector_is_left_as_it_was_found_even_after_an_error(was_enabled):
    (gc.enable if was_enabled else gc.disable)()
    try:
        assert not collector_paused()(gc.isenabled)()
        with pytest.raises(KeyError), collector_paused():
            raise KeyError
        assert gc.isenabled() == was_enabled
    finally:
        gc.enable()
