import pytest
from playwright.sync_api import expect

from named import NAMES, TEXT, names_written
from support import FIXTURES

pytestmark = pytest.mark.xdist_group("server")


def test_requests_and_the_page_get_names_by_asking(serving, names_model, browser):
    with serving("-m", names_model, "-m", FIXTURES / "v2-text.model") as server:
        body = {"text": TEXT, "entities": True, "include": ["conllu"]}
        trees = server.post("/parse", json=body).json()["sentences"]
        found = [name for tree in trees for name in tree["entities"]]
        assert [(TEXT[name["start"] : name["end"]], name["type"]) for name in found] == NAMES
        assert names_written("".join(tree["conllu"] for tree in trees)) == NAMES
        assert "entities" not in server.post("/parse", json={"text": TEXT}).text
        refusal = server.post("/parse", json=body | {"model": "v2-text"})
        assert (refusal.status_code, "knows no names" in refusal.text) == (400, True)

        with browser.new_page() as page:
            page.goto(str(server.base_url))
            page.get_by_role("textbox", name="Text").fill("Nora works for IBM.")
            page.get_by_role("checkbox", name="Names").check()
            page.get_by_role("button", name="Parse").click()
            expect(page.locator("g.name")).to_have_text(["PER", "ORG"], timeout=60_000)
