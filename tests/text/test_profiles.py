"""A language's lists alone drive the rule for full stops."""

import msgspec

from hbparse.languages.word_lists import WordLists, Words
from hbparse.network.model.file import load_model
from hbparse.pipeline.splitting.text_splitter import TextSplitter

from support import FIXTURES, split


def test_a_made_up_language_needs_only_lists():
    splitter = TextSplitter(load_model(FIXTURES / "v2-text.model").splitter)
    text = "Lo šen. Zumi dumat lo bako. Reno dumat nul. 7 bako. Lo reno dumat."

    def sentences():
        return [sentence.comment("text") for sentence in split(splitter, text)]

    assert sentences()[0] == "Lo šen."
    listed = {"titles": "šen", "abbreviations": "bako", "before_numbers": "nul", "starters": "Lo"}
    lists = WordLists(**{key: Words([word]) for key, word in listed.items()})
    splitter.language = msgspec.structs.replace(splitter.language, lists=lists)
    assert sentences() == ["Lo šen. Zumi dumat lo bako. Reno dumat nul. 7 bako.", "Lo reno dumat."]
