import numpy as np
import pytest

from hbparse.decoders.scheduling.by_transitions import run_searches
from hbparse.decoders.scheduling.registry import DECODERS
from hbparse.decoders.search.scorer import Descend, Expand, Judge
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions

from support import random_model

# Under a random full score the solver would reach its time limit.
QUICK = {"ilp": {"grandparent_weight": 0, "arity_weight": 0}}
CASES = [("default", name) for name in DECODERS]
CASES += [("paper", name) for name in DECODERS if DECODERS[name].family == "transition"]


def parses(model, sentences, options):
    return [result.parse for result in ModelStages(model).run(sentences, options)]


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_log_probabilities_and_verdicts_equal_dynets(preset):
    model, trees = random_model(preset)

    def task(tree):
        first = yield Descend(tree.origin)
        verdicts = [(yield Judge(first.node))]
        second = yield Descend(tree.side_branches(tree.origin, first)[2])
        verdicts.append((yield Judge(second.node)))
        return tree.forest.scores[tree.path(second.node)[:-1]], verdicts

    for gold in trees[:5]:
        results = []
        for backend in ("fast", "dynet"):
            options = ParseOptions("backtrack", cutoff=True, backend=backend)
            results += run_searches(
                ModelStages(model).encode([gold.sentence], options), options, task
            )
        for fast, reference in zip(*results, strict=True):
            np.testing.assert_allclose(fast, reference, atol=2e-3)


@pytest.mark.parametrize(("preset", "name"), CASES)
def test_every_decoder_gives_the_same_on_both_backends(preset, name):
    model, trees = random_model(preset)
    sentences = [tree.sentence for tree in trees[28:33]]
    settings = {"scores": True, "overwrite": tuple(model.targets.classes), **QUICK.get(name, {})}
    fast, reference = (
        parses(model, sentences, ParseOptions(name, backend=backend, **settings))
        for backend in ("fast", "dynet")
    )
    for ours, theirs in zip(fast, reference, strict=True):
        [a], [b] = ours.trees, theirs.trees
        assert (a.heads, a.labels, a.columns) == (b.heads, b.labels, b.columns)
        assert a.score == pytest.approx(b.score, abs=5e-3)
        assert np.asarray(a.evidence) == pytest.approx(np.asarray(b.evidence), abs=2e-2)


@pytest.mark.parametrize(("preset", "name"), CASES)
def test_batch_mates_change_not_one_bit(preset, name):
    model, trees = random_model(preset)
    options = ParseOptions(name, scores=True, **QUICK.get(name, {}))
    together = parses(model, [tree.sentence for tree in trees], options)
    for tree, parse in list(zip(trees, together, strict=True))[::10]:
        [alone] = parses(model, [tree.sentence], options)[0].trees
        assert (alone.heads, alone.score) == (parse.trees[0].heads, parse.trees[0].score)


def test_guidance_adds_up_to_its_definition_and_is_never_positive():
    model, trees = random_model("default")
    sentences = [tree.sentence for tree in trees[:20]]
    batch = ModelStages(model).encode(sentences, ParseOptions())

    def task(tree):
        leaf = yield Descend(tree.origin)
        path, (heads, labels) = tree.path(leaf.node), tree.arcs(leaf.node)
        assert (tree.forest.scores[path[:-1]] <= 0).all()
        nodes, words = batch.arcs.nodes(tree.sentence), np.arange(len(heads))
        arcs = batch.arcs.matrix(nodes)[:, 1:]
        of_labels = batch.arcs.label_log_probabilities(nodes[heads], nodes[1:])
        penalty = 0.7 * (arcs[heads, words] - arcs.max(axis=0)).sum()
        penalty += 0.4 * (of_labels[words, labels] - of_labels.max(axis=1)).sum()
        return tree.forest.states["action"][path[1:]].tolist(), leaf.score - penalty

    guided = run_searches(batch, ParseOptions(), task)

    def replay(tree):
        [tip] = yield Expand([tree.origin])
        for action in guided[tree.sentence][0]:
            [tip] = yield Expand([tree.origin._replace(node=tip.node, action=action)])
        return tip.score

    unguided = run_searches(
        ModelStages(model).encode(sentences, ParseOptions()), ParseOptions(guidance=0), replay
    )
    assert unguided == pytest.approx([score for _, score in guided], abs=2e-3)
