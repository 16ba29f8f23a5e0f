"""`hbparse annotate`."""

import gc
import logging
import os
import signal
import threading
import webbrowser
from importlib.util import find_spec

import click

from hbparse.cli import flags
from hbparse.cli.serve import listening_socket
from hbparse.errors import HbparseError, missing_extra

log = logging.getLogger(__name__)
_NEEDED = ("starlette", "uvicorn", "filelock")


@click.command()
@click.argument("path", metavar="FILE")
@flags.model
@flags.language
@click.option(
    "--add",
    "text",
    metavar="TEXT_FILE",
    help="Parse this text and append it to FILE, unless that has been done before.",
)
@click.option("--encoding", default="utf-8", help="Of TEXT_FILE. FILE is UTF-8.")
@click.option("--port", type=click.IntRange(0, 65535), default=8002, help="0 takes a free one.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def annotate(
    path: str,
    model: str | None,
    language: str | None,
    text: str | None,
    encoding: str,
    port: int,
    no_browser: bool,
) -> None:
    """Edit a CoNLL-U file in a local page that parses around each correction."""
    if not all(map(find_spec, _NEEDED)):
        raise missing_extra("annotate", " ".join(_NEEDED), "server")
    if not (text or os.path.exists(path)):
        raise HbparseError(f"there is no file {path}; to start one from text, use --add TEXT_FILE")
    gc.disable()  # all that is loaded here stays, and looking through it takes long
    import uvicorn

    from hbparse.io.formats.input_file import InputFile
    from hbparse.languages.table import language_named
    from hbparse.pipeline.pipeline import open_pipeline
    from hbparse.tools.editor.adding import add_text, language_of
    from hbparse.tools.editor.app import make_app
    from hbparse.tools.editor.assistant import Assistant
    from hbparse.tools.editor.guard import LOOPBACK
    from hbparse.tools.editor.session import Session
    from hbparse.tools.editor.treebank_file import TreebankFile, only_editor_of

    with only_editor_of(path), listening_socket(LOOPBACK, port) as listener:
        file, pipeline = TreebankFile(path), open_pipeline(model)
        added = InputFile(text, encoding) if text else None
        language = language or language_of(file, added, pipeline)
        assistant = Assistant(pipeline.in_language(language))
        if pipeline.models.are_several:
            log.info("the model for %s is helping", language_named(language).name)
        gc.freeze()
        gc.enable()
        if added:
            add_text(file, assistant, added)
            gc.freeze()
        app = make_app(Session(file, assistant))
        server = uvicorn.Server(uvicorn.Config(app, ws="none", lifespan="off", log_level="warning"))
        for number in (signal.SIGINT, signal.SIGTERM):  # uvicorn finishes, then passes them on
            signal.signal(number, lambda *_: setattr(server, "should_exit", True))
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        log.info("editing %s on %s (each edit is saved at once; Ctrl-C stops)", path, address)
        if not no_browser:  # a browser in the terminal returns only when it is closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run([listener])
