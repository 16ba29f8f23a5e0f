"""`hbparse serve` under load: single sentences from one client and from many, and its memory.

Usage: python benchmarks/server.py TEST.conllu [-m MODEL]    (Linux, for the memory)
"""

import asyncio
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlencode

import click

from hbparse.cli.tables import table
from hbparse.conll.reader import read_conll


async def client(port: int, bodies: Iterator[bytes], times: list[float]) -> None:
    """Bare HTTP, so that the clients leave the server its share of a small machine."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for body in bodies:
        start = time.perf_counter()
        writer.write(
            b"POST /process HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
        )
        head = await reader.readuntil(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 200"):
            raise click.ClickException(head.decode())
        await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        times.append(time.perf_counter() - start)
    writer.close()


async def load(port: int, bodies: Iterator[bytes], clients: int) -> list[float]:
    times, start = [], time.perf_counter()
    await asyncio.gather(*(client(port, bodies, times) for _ in range(clients)))
    cuts = statistics.quantiles(times, n=100)
    return [len(times) / (time.perf_counter() - start), 1000 * cuts[49], 1000 * cuts[98]]


@click.command()
@click.argument("test")
@click.option("-m", "--model", default="english")
@click.option("--requests", default=50_000, help="In all, from the many clients.")
def main(test: str, model: str, requests: int) -> None:
    steps = {"tokenizer": "", "tagger": "", "parser": ""}
    bodies = [urlencode(steps | {"data": s.comment("text")}).encode() for s in read_conll(test)]
    command = [sys.executable, "-m", "hbparse", "serve", "-m", model, "--port", "0"]
    rows: list[list[object]] = [["clients", "requests", "a second", "median ms", "99% ms", "MB"]]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.search(r":(\d+)/", server.stderr.readline())[1])
            for clients, count in [(1, len(bodies)), *[(32, requests // 5)] * 5]:
                figures = asyncio.run(load(port, islice(cycle(bodies), count), clients))
                status = Path(f"/proc/{server.pid}/status").read_text()
                rows.append(
                    [clients, count, *figures, int(re.search(r"VmRSS:\s*(\d+)", status)[1]) // 1024]
                )
        finally:
            server.terminate()
    click.echo(table(rows))


if __name__ == "__main__":
    main()
