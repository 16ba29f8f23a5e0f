"""Routes and flags of docs/server.md that the other tests have no reason to use."""

from support import FIXTURES


def test_the_decoders_the_widest_search_and_the_generic_tokeniser(serving):
    with serving(
        "-m", FIXTURES / "v3-paper.model", "-m", "english-fast", "--max-width", 16
    ) as client:
        decoders = client.get("/decoders").json()
        assert ("mst" in decoders["english-fast"], "mst" in decoders["v3-paper"]) == (True, False)
        request = {"text": "Yes.", "model": "english-fast"}
        answers = [client.post("/parse", json=request | {"b": b}) for b in (16, 17)]
        assert [answer.status_code for answer in answers] == [200, 400]
        given = {"data": "We can't.", "input": "generic_tokenizer", "output": "horizontal"}
        answer = client.post("/process", data=given | {"model": "english-fast"})
        assert answer.json()["result"].split() == ["We", "ca", "n't", "."]
