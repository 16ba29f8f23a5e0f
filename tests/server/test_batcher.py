import json
from itertools import count

import pytest

from hbparse.errors import HbparseError
from hbparse.pipeline.splitting.text_options import TextOptions
from hbparse.tools.server.answers import Answer
from hbparse.tools.server.batcher import Batcher
from hbparse.tools.server.limits import Limits
from hbparse.tools.server.models import Models
from hbparse.tools.server.progress import Progress
from hbparse.tools.server.refusals import BusyError
from hbparse.tools.server.requests import parse_job
from hbparse.tools.server.sources import RawText, split_lazily

from support import FIXTURES

pytestmark = pytest.mark.xdist_group("server")
LONG = "The dog slept. " * 1200


@pytest.fixture(scope="module")
def models():
    return Models([FIXTURES / "v1-default.model"])


@pytest.fixture
def batches(models, monkeypatch):
    """Submits requests, and records each batch as the set of its sentences' texts."""

    class Batches(list):
        limits, during_first = Limits(), staticmethod(lambda: None)

        def submit(self, text):
            body, answer = json.dumps({"text": text}).encode(), Answer(self.limits, set())
            request = Progress(
                lambda: parse_job(models, self.limits, body), len(body), answer, self.limits
            )
            batcher.submit(request)
            futures.append(request.future)
            return request.future

    def watched(sentences, options):
        if not recorded:
            recorded.during_first()
        recorded.append({sentence.comment("text") for sentence in sentences})
        return real(sentences, options)

    pipeline, batcher, recorded = (
        models.all[0].pipeline.in_language(None),
        Batcher(models.load, Limits()),
        Batches(),
    )
    real, futures = pipeline.run, []
    monkeypatch.setattr(pipeline, "run", watched)
    yield recorded
    for future in futures:
        future.cancel()
    recorded.submit("The batcher is idle after this.").result(120)


def test_small_requests_share_a_batch_and_overtake_large_ones(batches):
    small = ["Yes.", "No.", "It sank."]
    batches.during_first = lambda: list(map(batches.submit, [LONG * 2] * 5 + small))
    batches.submit(LONG).result(120)
    assert batches[:2] == [{"The dog slept."}, set(small)]


def test_large_requests_take_turns(batches):
    batches.during_first = lambda: batches.submit(LONG.replace("dog", "cat"))
    batches.submit(LONG).result(120)
    assert any("The cat slept." in batch for batch in batches[:3])


def test_a_cancelled_request_is_parsed_no_further(batches):
    gone = []
    batches.during_first = lambda: gone.append(batches.submit("Never.").cancel())
    batches.submit("Yes.").result(120)
    batches.submit("No.").result(120)
    assert (gone, batches) == ([True], [{"Yes."}, {"No."}])


def test_a_request_that_takes_too_long_is_refused(batches, monkeypatch):
    monkeypatch.setattr("time.thread_time", count().__next__)
    batches.limits = Limits(max_seconds=5)
    batches.submit("Yes.").result(120)
    with pytest.raises(HbparseError, match="limit of 5 seconds"):
        batches.submit(LONG).result(120)


def test_unread_answers_are_bounded_together_and_spare_small_ones():
    unsent, limits = set(), Limits(max_answer=100_000)
    *full, small, late = (Answer(limits, unsent) for _ in range(6))
    for answer in full:
        answer.write(bytes(100_000))
    small.write(b"{}")
    with pytest.raises(BusyError):
        late.write(bytes(70_000))
    for answer in (late, full[0]):
        answer.close()
    Answer(limits, unsent).write(bytes(70_000))


@pytest.mark.parametrize("line_breaks", ["auto", "only"])
def test_text_splits_the_same_in_short_passages(models, line_breaks):
    text = "".join(
        f"Dr. Lee's ship {n} sank.{' ' * (n % 7)}" + "\r\n" * (n % 3) * (n > 600)
        for n in range(1200)
    )
    split, options = (
        models.all[0].pipeline.in_language(None).split,
        TextOptions(offsets=True, line_breaks=line_breaks),
    )
    ours, whole = split_lazily(RawText(text, models.all[0], options)), split.string(text, options)
    assert [(s.lines, s.line_number) for s in ours if s] == [
        (s.lines, s.line_number) for s in whole
    ]


def test_long_runs_without_a_sentence_are_split(models):
    def split(text):
        raw = RawText(text, models.all[0], TextOptions())
        return list(filter(None, split_lazily(raw)))

    assert len(split("One." + "\n" * 300_000 + "Two.")) == 2
    assert len(split("a" + "\u0301" * 300_000)) == 1
