"""The annotations that a model most doubts, and the sentences that it would learn most from.

An annotator's slip changes one thing: a head, a label or a tag. So each word's annotation is
weighed against those that are one slip away, with the rest of its tree held in place. Where the
model would have a whole other structure, the mistake is more often its own.
"""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from hbparse.arrays import Bools, Float32s, Float64s, Int64s
from hbparse.decoders.graph.full_score import attachment_score
from hbparse.decoders.graph.walks import descends
from hbparse.decoders.scheduling.by_graph import arc_scores
from hbparse.decoders.scheduling.confidence import UNCALIBRATED
from hbparse.decoders.scheduling.factors import BatchFactors
from hbparse.errors import HbparseError
from hbparse.io.conll.layout import DEPREL, FORM, HEAD, UPOS
from hbparse.io.conll.sentence import Sentence, base_label, is_blank
from hbparse.io.conll.trees import cycles
from hbparse.network.kernels.activations import sigmoid
from hbparse.pipeline.batching import chunks
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.tagging.stage import Tagging
from hbparse.pipeline.tagging.tags import TagChooser
from hbparse.pipeline.validation import check_sentence

_RIVAL_HEADS = 5
_EVIDENCE = 0.7  # scales log-probabilities, since a network is too sure of itself
_SLIPS = {"head": -5.0, "deprel": -5.5, "upos": -7.0, "both": -9.0}  # log-odds of each, a word
_UNKNOWN = -25.0  # the log-probability of a label or a tag that the model has never seen
_OVERHEAD = 5  # words: what starting on a sentence costs an annotator
_READING = ParseOptions("hill-climb")


class Annotation(NamedTuple):
    head: int | None
    deprel: str | None
    upos: str | None


@dataclass
class Finding:
    sentence: Sentence
    sent_id: str  # or else its number in the file
    word: int  # from 1
    given: Annotation | None  # None in a sentence that is still to be annotated
    suggested: Annotation
    probability: float  # that `given` is wrong; or else the share of wrong arcs to expect


Numbered = tuple[int, Sentence]


def review(parts: Iterable[tuple[ModelStages, Iterable[Numbered]]], top: int) -> list[Finding]:
    """Each part is read by its own model. A file with no head at all is ranked by sentence."""
    doubts, sentences, has_heads = list[Finding](), list[Finding](), False
    for pipeline, part in parts:
        for batch in chunks(part, weigh=lambda pair: len(pair[1].lines)):
            annotated = [pair for pair in batch if pair[1].fills(HEAD)]
            has_heads |= bool(annotated)
            if annotated:
                doubts = _most_probable(chain(doubts, _doubts(pipeline, annotated)), top)
            elif not has_heads:
                found = chain(sentences, _uncertain_sentences(pipeline, batch))
                distinct = {tuple(f.sentence.column(FORM)): f for f in reversed(list(found))}
                sentences = _most_probable(reversed(distinct.values()), top)
    return doubts if has_heads else sentences


def _most_probable(findings: Iterable[Finding], top: int) -> list[Finding]:
    return heapq.nlargest(top, findings, lambda finding: finding.probability)


def _name(number: int, sentence: Sentence) -> str:
    return sentence.comment("sent_id") or str(number)


def share_of_errors(doubts: list[float]) -> float:
    """The errors to expect in a parse, for the work of going through it."""
    return sum(doubts) / (len(doubts) + _OVERHEAD)


def _uncertain_sentences(pipeline: ModelStages, batch: list[Numbered]) -> Iterator[Finding]:
    if not pipeline.gives_confidence(options := ParseOptions(scores=True)):
        raise HbparseError(f"cannot rank sentences by doubt: {UNCALIBRATED}")
    results = pipeline.run([sentence for _, sentence in batch], options)
    for pair, result in zip(batch, results, strict=True):
        parsed, doubts = next(result.annotated()), 1 - np.array(result.parse.trees[0].probabilities)
        word, share = int(doubts.argmax()), share_of_errors(doubts.tolist())
        yield Finding(parsed, _name(*pair), word + 1, None, _annotation(parsed, word), share)


def _annotation(sentence: Sentence, position: int) -> Annotation:
    label, tag = (sentence.words[position][place] for place in (DEPREL, UPOS))
    return Annotation(sentence.head(position), *(None if is_blank(x) else x for x in (label, tag)))


def _doubts(pipeline: ModelStages, batch: list[Numbered]) -> Iterator[Finding]:
    model = pipeline.model
    if not model.architecture.scores_arcs:
        raise HbparseError("reviewing a treebank needs a model of the default or fast preset")
    sentences = [sentence for _, sentence in batch]
    for sentence in sentences:
        check_sentence(pipeline.model, sentence, ParseOptions())
    tagging = pipeline.prepare(sentences, ParseOptions(overwrite=tuple(model.targets.classes)))
    reviewer = _Reviewer(tagging)
    for index, pair in enumerate(batch):
        for word, given, suggested, odds in reviewer.rivals(index):
            yield Finding(pair[1], _name(*pair), word, given, suggested, float(sigmoid(odds)))


class _Reviewer:
    def __init__(self, tagging: Tagging) -> None:
        self._batch, model = tagging.batch, tagging.batch.model
        self._factors = (
            BatchFactors(self._batch, _READING) if model.architecture.sibling_size else None
        )
        self._labels, self._tags = model.inventory.labels, model.targets.classes.get("upos", [])
        self._bases = np.array(list(map(base_label, self._labels)))
        self._tag_scores = np.zeros((self._batch.sentences.word_count, 0), np.float32)
        if self._tags:
            chooser = tagging.choosers["tags"]
            assert isinstance(chooser, TagChooser)
            self._tag_scores = chooser.upos_scores(tagging.vectors, self._batch.tokens.words)

    def rivals(self, index: int) -> Iterator[tuple[int, Annotation, Annotation, Float64s]]:
        """For each word with a head: its annotation, the likeliest other, and an error's odds."""
        sentence, nodes = self._batch.sentences[index], self._batch.arcs.nodes(index)
        given = [_annotation(sentence, position) for position in range(len(sentence.words))]
        heads = np.array([-1, *(-1 if a.head is None else a.head for a in given)])
        scores, is_tree = (
            arc_scores(self._batch, nodes),
            min(heads[1:]) >= 0 and not cycles(heads[1:].tolist()),
        )
        factors = self._factors.of(nodes) if self._factors and is_tree else None
        for word, annotation in enumerate(given, 1):
            if annotation.head is None:
                continue
            likeliest = np.argsort(-scores[:, word])[: min(_RIVAL_HEADS, len(given))].tolist()
            rivals = np.array([*dict.fromkeys([annotation.head, *likeliest])])
            worth = scores[rivals, word].clip(min=2 * _UNKNOWN)
            is_slip = np.array(
                [not is_tree or (h > 0 and not descends(heads, h, word)) for h in rivals]
            )
            if factors and annotation.head:
                worth[is_slip] = [
                    attachment_score(scores, factors, heads, h, word) for h in rivals[is_slip]
                ]
                worth[~is_slip] += worth[0] - scores[annotation.head, word]
            labels = self._batch.arcs.label_log_probabilities(
                nodes[rivals], nodes[[word] * len(rivals)]
            )
            odds = self._arc_odds(
                annotation, rivals, worth[:, None] + labels, is_slip & bool(annotation.head)
            )
            odds |= self._tag_odds(
                annotation, self._tag_scores[self._batch.sentences.bounds[index] + word - 1]
            )
            if odds:
                yield (
                    word,
                    annotation,
                    max(odds, key=odds.__getitem__),
                    np.logaddexp.reduce([*odds.values()]),
                )

    def _arc_odds(
        self, given: Annotation, heads: Int64s, scores: Float64s, is_slip: Bools
    ) -> dict[Annotation, float]:
        """`scores` are by head and label; the given head is first. Subtypes count as their base."""
        same = self._bases == base_label(given.deprel) if given.deprel else self._bases != ""
        with_label = scores[:, same].max(axis=1) if same.any() else scores.max(axis=1) + _UNKNOWN
        odds = {}
        for row, head in enumerate(heads.tolist()):
            if row:
                prior = _SLIPS["head" if is_slip[row] else "both"]
                odds[given._replace(head=head)] = prior + _EVIDENCE * (
                    with_label[row] - with_label[0]
                )
            if not same.all():
                label = int(np.where(same, -np.inf, scores[row]).argmax())
                prior = _SLIPS["both" if row else "deprel"]
                rival = given._replace(head=head, deprel=self._labels[label])
                odds[rival] = prior + _EVIDENCE * (scores[row, label] - with_label[0])
        return odds

    def _tag_odds(self, given: Annotation, scores: Float32s) -> dict[Annotation, float]:
        by_tag = dict(zip(self._tags, scores.tolist(), strict=True))
        own = by_tag.pop(given.upos or "", _UNKNOWN)
        if not (given.upos and by_tag):
            return {}
        best = max(by_tag, key=by_tag.__getitem__)
        return {given._replace(upos=best): _SLIPS["upos"] + _EVIDENCE * (by_tag[best] - own)}
