from hbparse.network.model import inputs
from hbparse.network.model.vocabulary import RESERVED_IDS, UNKNOWN


def test_remembered_spellings_are_those_that_are_found_afresh(monkeypatch):
    monkeypatch.setattr(inputs, "_REMEMBERED_FORMS", 3)
    spellings = inputs.Spellings(["1d", "as"], 8, inner=False)
    for forms in (["dogs", "cat"], ["cats", "dogs", "do", "dogs"], ["cat", "dogs", "a"]):
        ids = spellings.encode(inputs.Types(forms, [], []))
        assert ids[:, 0].tolist() == [RESERVED_IDS if f[0] == "d" else UNKNOWN for f in forms]
        assert ids[:, 3].tolist() == [RESERVED_IDS + 1 if f[-1] == "s" else UNKNOWN for f in forms]
    assert len(spellings._remembered) == 3
