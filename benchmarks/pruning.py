"""What coarse-to-fine pruning gains in speed and loses in gold arcs.

Usage: python benchmarks/pruning.py GOLD.conllu [-m MODEL]
"""

import click
import numpy as np

from hbparse.cli.tables import table
from hbparse.decoders.graph.eisner import eisner
from hbparse.decoders.graph.pruning import pruned
from hbparse.decoders.scheduling.by_graph import arc_scores
from hbparse.evaluation.trials import gold_batches, run_trial
from hbparse.io.conll.treebank import read_treebank
from hbparse.network.model.file import load_model
from hbparse.network.model.ready import model_path
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions


@click.command()
@click.argument("gold")
@click.option("-m", "--model", help="[default: the bundled model]")
def main(gold: str, model: str | None) -> None:
    pipeline, trees = ModelStages(load_model(model_path(model))), read_treebank(gold)
    kept = possible = lost = words = 0
    for batch_trees, batch in gold_batches(pipeline, trees, ParseOptions()):
        for index, tree in enumerate(batch_trees):
            scores = arc_scores(batch, batch.arcs.nodes(index))
            allowed = np.isfinite(pruned(scores, ParseOptions.min_marginal, eisner(scores)))
            kept, possible = kept + allowed.sum(), possible + np.isfinite(scores).sum()
            lost += (~allowed[tree.heads, np.arange(1, len(scores))]).sum()
            words += len(tree.heads)
    click.echo(f"arcs kept: {kept / possible:.1%}; gold arcs lost: {lost / words:.2%}\n")
    rows: list[list[object]] = [["decoder", "--min-marginal", "words/s", "LAS"]]
    for name in ("eisner2", "hill-climb", "anneal", "gap1"):
        for threshold in (0.0, ParseOptions.min_marginal):
            options = ParseOptions(name, min_marginal=threshold)
            run_trial(pipeline, trees[:20], options)
            trial = run_trial(pipeline, trees, options)
            rows.append([name, f"{threshold:g}", f"{words / trial.seconds:,.0f}", trial.las])
    click.echo(table(rows))


if __name__ == "__main__":
    main()
