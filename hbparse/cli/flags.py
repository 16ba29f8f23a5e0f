"""Flags that several commands share."""

from collections.abc import Callable
from typing import Any

import click

from hbparse.decoding.options import BACKENDS, DECODERS, DEFAULT_B, HEURISTICS, Options
from hbparse.files import STANDARD_STREAM

Command = Callable[..., Any]


def _together(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


input_file = click.argument("source", metavar="[INPUT]", default=STANDARD_STREAM)
output_file = click.option(
    "-o",
    "--output",
    default=STANDARD_STREAM,
    show_default="standard output",
    metavar="FILE",
    help="Written whole or not at all.",
)
model = click.option(
    "-m", "--model", metavar="FILE", help="Model file.  [default: the bundled English model]"
)
encoding = click.option("--encoding", default="utf-8", help="Of the input. Output is UTF-8.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
input_kind = click.option(
    "--input",
    "kind",
    type=click.Choice(["conllu", "tokens", "text"]),
    default="conllu",
    help="conllu: CoNLL-U or CoNLL-X. tokens: a sentence a line, spaces between words. "
    "text: English prose.",
)
dev = click.option(
    "--dev", metavar="FILE", help="Held-out trees.  [default: every tenth training sentence]"
)
skip_invalid_trees = click.option(
    "--skip-invalid", is_flag=True, help="Skip and count bad sentences instead of stopping."
)

search = _together(
    click.option("--decoder", type=click.Choice(DECODERS), default=Options.decoder),
    click.option(
        "-b",
        "--beam-size",
        "b",
        type=int,
        help=f"Beam width, or number of tries; more is slower and a little more accurate.  "
        f"[default: {DEFAULT_B}]",
    ),
    click.option("--cutoff", is_flag=True, help="backtrack: stop when the cutoff model accepts."),
    click.option(
        "--heuristic",
        type=click.Choice(HEURISTICS),
        default=Options.heuristic,
        help="backtrack: the H of the authors' program, or of the paper's prose.",
    ),
    click.option(
        "--prune",
        default=Options.prune,
        help="dynamic-beam: drop what is less than this many times as probable as the best.",
    ),
    click.option(
        "--margin",
        default=Options.margin,
        help="selectional: retry only decisions closer than this, in log-probability.",
    ),
    click.option(
        "--guidance",
        type=float,
        help="Weight of the arc scorer's second opinion; 0 turns guidance off.  "
        "[default: chosen on dev]",
    ),
    click.option("--keep-heads", is_flag=True, help="Keep given HEAD and DEPREL values."),
    click.option(
        "--backend",
        type=click.Choice(BACKENDS),
        default=Options.backend,
        help="dynet is the slow reference.",
    ),
)
