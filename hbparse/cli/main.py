"""The `hbparse` command: its subcommands, and how it reports and ends."""

import atexit
import gc
import io
import logging
import os
import sys
from typing import NoReturn

import click

from hbparse import __version__
from hbparse.cli.annotate import annotate
from hbparse.cli.compare import compare
from hbparse.cli.compile import compile_kernels
from hbparse.cli.evaluate import evaluate
from hbparse.cli.find import find
from hbparse.cli.info import info
from hbparse.cli.models import models
from hbparse.cli.parse import parse
from hbparse.cli.review import review
from hbparse.cli.search_tree import search_tree
from hbparse.cli.serve import serve
from hbparse.cli.show import show
from hbparse.cli.signals import end_on_signals
from hbparse.cli.train import train
from hbparse.cli.train_cutoff import train_cutoff
from hbparse.errors import HbparseError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__, prog_name="hbparse")
def cli() -> None:
    """Train dependency parsers, and parse CoNLL files or raw text.

    \b
    echo "The last train leaves at six." | hbparse parse --input text | hbparse show
    """


for _command in (
    train,
    train_cutoff,
    parse,
    find,
    evaluate,
    compare,
    review,
    annotate,
    show,
    search_tree,
    info,
    models,
    serve,
    compile_kernels,
):
    cli.add_command(_command)
cli.add_command(evaluate, "eval")


def main() -> NoReturn:
    # Parsing calls no BLAS, so NumPy's idle threads would only compete with --jobs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # a transformer, too, gets one core a job
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    atexit.register(gc.freeze)  # collecting Numba's objects on the way out only delays the exit
    logging.basicConfig(format="%(message)s")
    logging.getLogger("hbparse").setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    end_on_signals()
    try:
        sys.exit(cli.main(prog_name="hbparse", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except (HbparseError, OSError) as error:
        _fail(str(error))
    except MemoryError:
        _fail("out of memory; try a smaller -b, --batch-size or --jobs")


def _fail(message: str, status: int = 1) -> NoReturn:
    click.echo(f"hbparse: error: {' '.join(message.splitlines())}", err=True)
    sys.exit(status)
