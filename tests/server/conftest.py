import re
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from support import COMMAND, FIXTURES


@contextmanager
def _serving(*flags):
    command = [*COMMAND, "serve", "--port", "0", *map(str, flags)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(
                filter(None, (re.search(r"http://127\.0\.0\.1:\d+", x) for x in process.stderr))
            )[0]
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                client.process = process
                yield client
        finally:
            process.kill()


@pytest.fixture(scope="session")
def serving():
    return _serving


@pytest.fixture(scope="session")
def server():
    others = ["-m", FIXTURES / "v2-text.model", "-m", FIXTURES / "v1-paper.model"]
    with _serving("-m", "english", *others, "--max-body", 300_000) as client:
        yield client
