"""`hbparse serve`."""

import gc
import logging
import multiprocessing
import signal
import socket
import sys
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from typing import Any

import click

from hbparse.cli import flags
from hbparse.errors import HbparseError, missing_extra
from hbparse.tools.server.limits import HEAD_BYTES, Limits

log = logging.getLogger(__name__)
_OBJECTS_A_COLLECTION = 20_000
# During parsing, the thread of the sockets waits this long after each system call.
_SWITCH_SECONDS = 0.0002


@click.command()
@click.option(
    "-m",
    "--model",
    "paths",
    multiple=True,
    metavar="MODEL",
    help="A file, or a name from `hbparse models`. May be repeated.  [default: auto, and all]",
)
@click.option("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in.")
@click.option("--port", type=click.IntRange(0, 65535), default=8001, help="0 takes a free one.")
@flags.declared(Limits)
def serve(paths: tuple[str, ...], host: str, port: int, **settings: Any) -> None:
    """Serve UDPipe's REST protocol, a JSON route and a page."""
    limits = Limits(**settings)
    if not all(map(find_spec, ("fastapi", "uvicorn", "python_multipart", "psutil"))):
        raise missing_extra("serve", "fastapi uvicorn python-multipart psutil", "server")
    import uvicorn

    from hbparse.tools.server.app import make_app
    from hbparse.tools.server.batcher import Batcher
    from hbparse.tools.server.connection import Connection
    from hbparse.tools.server.models import Models

    multiprocessing.set_start_method("spawn", force=True)  # see SentenceWorker
    models = Models(paths)
    batcher = Batcher(models.load, limits)
    config = uvicorn.Config(
        make_app(models, limits, batcher),
        http=partial(Connection, limits),  # type: ignore[arg-type]
        ws="none",
        log_level="warning",
        h11_max_incomplete_event_size=HEAD_BYTES,
        timeout_graceful_shutdown=limits.shutdown_timeout,
    )
    server, listener = uvicorn.Server(config), listening_socket(host, port)
    gc.freeze()
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    sys.setswitchinterval(_SWITCH_SECONDS)
    for number in (signal.SIGINT, signal.SIGTERM):  # uvicorn finishes first, then passes them on
        signal.signal(number, lambda *_: setattr(server, "should_exit", True))
    shown = f"[{host}]" if ":" in host else host
    log.info("serving on http://%s:%d/", shown, listener.getsockname()[1])
    with closing(batcher):
        server.run([listener])


def listening_socket(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise HbparseError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or replies wait 40 ms
    return listener
