"""The recogniser's fast network against DyNet's, and its search against enumeration."""

import re
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest

from hbparse.network.backends.dynet.recogniser_network import RecogniserNetwork as DynetNetwork
from hbparse.network.backends.dynet.runtime import dy
from hbparse.network.backends.fast.recogniser_network import RecogniserNetwork
from hbparse.network.kernels.linear import Linear
from hbparse.network.model.recogniser import NamesRecord, Recogniser, RecogniserSettings
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.tagging.names import best_names, recogniser_inputs

from support import random_model


@pytest.fixture(params=["default", "paper"])
def stages_and_sentences(request):
    model, trees = random_model(request.param)
    record, random = NamesRecord([], 0, 0, 0, 0, 0, 0, 1), np.random.default_rng(0)
    vocabularies = ["X", "Y"], ["the", "boat"], ["1t", "as", "sxx"]
    own = Recogniser(
        RecogniserSettings(*vocabularies, 3, 5, *model.sizes_for_names, 7, 9, 2, record)
    )
    own.weights = {x: random.normal(0, 0.5, size).astype("f") for x, size in own.shapes().items()}
    return ModelStages(replace(model, recogniser=own)), [tree.sentence for tree in trees[:60]]


def test_the_fast_network_gives_dynets_logits(stages_and_sentences):
    stages, sentences = stages_and_sentences
    recogniser, found = stages.model.recogniser, []
    for backend, network in [
        ("fast", RecogniserNetwork(recogniser, Linear)),
        ("dynet", DynetNetwork(recogniser)),
    ]:
        batch = stages.encode(sentences, ParseOptions(backend=backend, precision="float32"))
        found.append(network.word_logits(recogniser_inputs(recogniser, batch)))
    assert found[0].shape == (sum(len(sentence.words) for sentence in sentences), 9)
    np.testing.assert_allclose(*found, atol=2e-3)


def test_every_weight_gets_a_gradient(stages_and_sentences):
    stages, sentences = stages_and_sentences
    recogniser = stages.model.recogniser
    network, batch = DynetNetwork(recogniser), stages.encode(sentences, ParseOptions())
    dy.renew_cg()
    logits = network.logits(recogniser_inputs(recogniser, batch))
    dy.sum_batches(dy.pickneglogsoftmax_batch(logits, [1] * logits.dim()[1])).backward()
    assert [x for x, weight in network.parameters.items() if not weight.grad_as_array().any()] == []


@pytest.mark.parametrize("seed", range(10))
def test_the_best_legal_tags_are_found(seed):
    tags, bounds = "obiesBIES", [0, 1, 5, 8]  # two types, each with begin, inside, end and single
    logits, expected = np.random.default_rng(seed).normal(size=(8, 9)).astype("f"), []
    name = "bi*e|s|BI*E|S"
    for low, high in pairwise(bounds):
        every = map("".join, product(tags, repeat=high - low))
        best = max(
            filter(re.compile(f"(o|{name})*").fullmatch, every),
            key=lambda chosen: sum(logits[at, tags.index(x)] for at, x in enumerate(chosen, low)),
        )
        for found in re.finditer(name, best):
            expected.append((low + found.start(), low + found.end(), "xy"[found[0].isupper()]))
    starts, ends, types = best_names(logits, np.array(bounds), ["x", "y"])
    assert [*zip(starts, ends, types.tolist(), strict=True)] == expected
