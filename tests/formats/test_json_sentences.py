import json

import pytest

from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.reader import sentences_of
from hbparse.io.formats.json_lines_output import json_words
from hbparse.io.formats.json_sentences import sentences_json
from hbparse.network.model.file import load_model
from hbparse.network.model.ready import model_path
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.splitting.passages import Passage
from hbparse.pipeline.splitting.text_options import TextOptions

from support import conll

GIVEN = (
    "# sent_id = a\n# start_time = 1.5\n"
    + conll(('"\\', "_", "_", "_", "TokenRange=0:2"), ("_",), ("字\x02",))
    + "not a word\n\n1\tGo\t_\t_\t_\t_\t0\troot\t0:root\t_\n"
)


@pytest.fixture(scope="module")
def pipeline():
    return ModelStages(load_model(model_path("english-fast")))


@pytest.mark.parametrize("options", [{}, {"scores": True, "n_best": 2}, {"enhanced": True}])
def test_columns_give_the_same_objects_as_rows(pipeline, options):
    sentences = list(sentences_of(enumerate(GIVEN.split("\n"), 1), "test", skip_invalid=True))
    sentences += pipeline.split.string("We can't go. Stay!", TextOptions(offsets=True, ranges=True))
    for sentence in sentences:
        sentence.document = SourceDocument(0, "test")
    parsed = pipeline.run(sentences, ParseOptions(skip_invalid=True, **options))
    found = [json.loads(b"[%b]" % piece) for piece in sentences_json(parsed)]
    trees = [tree for own in found for tree in own]
    assert [tree["words"] for tree in trees] == list(map(json_words, parsed.annotated))
    assert (trees[0]["sent_id"], trees[0]["start_time"], trees[-1]["text"]) == ("a", 1.5, "Stay!")
    assert [bool(own[0].get("error")) for own in found] == [False, True, False, False, False]
    assert [word["form"] for word in found[0][0]["words"]] == ['"\\', "_", "字\x02"]


def test_an_open_id_is_counted_once_for_a_list_of_trees(pipeline):
    passage = Passage(SourceDocument(0, "test"), "We saw a man with a hat.")
    batch = pipeline.split.passages([passage], TextOptions())
    [piece] = sentences_json(pipeline.run(batch, ParseOptions(n_best=3)))
    trees = json.loads(b"[%b]" % piece.replace(b"\0=", b"same").replace(b"\0", b"next"))
    assert [tree["sent_id"] for tree in trees] == ["next", "same", "same"]
