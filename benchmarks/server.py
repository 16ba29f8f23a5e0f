"""`hbparse serve` under load, on the loopback address.

Usage: python benchmarks/server.py TEST.conllu [-m MODEL] [--only throughput|worst]

`throughput` sends single sentences from one client and from many. `worst` starts a server for each
of the worst requests that the limits admit, and fails unless a sentence sent beside it is answered
within 2 s, the server and its workers stay under 1.5 GB, and SIGTERM ends them within 10 s.
"""

import asyncio
import json
import random
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from typing import Any, NamedTuple
from urllib.parse import urlencode

import click
import psutil

from hbparse.cli.tables import table
from hbparse.io.conll.reader import read_conll

STEPS = {"tokenizer": "", "tagger": "", "parser": ""}
MOST_WAIT, MOST_MEGABYTES, MOST_SHUTDOWN = 2, 1_500, 10
FULL = 1_990_000  # bytes, which is nearly the limit of a body
QUEUE = 120  # requests, which leaves room for the one that is timed
OTHER_LANGUAGES = [
    "Wir sollten nicht länger warten.",
    "Nous ne sommes pas encore arrivés.",
    "No tenemos mucho tiempo ahora.",
    "Мы не знаем, что делать.",
    "私たちはもう待てません。",
    "我们不能再等了。",
]


class Load(NamedTuple):
    requests: list[bytes]  # sent at once, on a connection each
    reads: bool = True  # whether their clients read the answers


@contextmanager
def serving(model: str) -> Iterator[tuple[psutil.Popen, int]]:
    command = [sys.executable, "-m", "hbparse", "serve", "-m", model, "--port", "0"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server, int(re.search(r":(\d+)/", server.stderr.readline())[1])
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in (*server.children(), server):
                    process.kill()


def megabytes(server: psutil.Process) -> int:
    """Resident, so pages that the server and its workers share count for each."""
    total = 0
    for process in (server, *server.children()):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total // 10**6


def post(route: str, body: bytes, kind: str = "application/x-www-form-urlencoded") -> bytes:
    """Bare HTTP, so that the clients leave the server its share of a small machine."""
    head = f"POST {route} HTTP/1.1\r\nHost: a\r\nContent-Type: {kind}\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


def process(data: str, **parameters: str) -> bytes:
    return post("/process", urlencode(STEPS | parameters | {"data": data}).encode())


def parse(route: str = "/parse", **body: Any) -> bytes:
    encoded = json.dumps(body, separators=(",", ":"), ensure_ascii=False).encode()
    return post(route, encoded, "application/json")


async def status_of_answer(reader: asyncio.StreamReader) -> int:
    head = await reader.readuntil(b"\r\n\r\n")
    left = int(re.search(rb"content-length: (\d+)", head)[1])
    while left:
        left -= len(await reader.readexactly(min(left, 1 << 20)))
    return int(head.split()[1])


async def client(port: int, requests: Iterator[bytes], times: list[float]) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for request in requests:
        start = time.perf_counter()
        writer.write(request)
        if (status := await status_of_answer(reader)) != 200:
            raise click.ClickException(f"a single sentence got status {status}")
        times.append(time.perf_counter() - start)
    writer.close()


async def rate(port: int, requests: Iterator[bytes], clients: int) -> list[float]:
    times, start = [], time.perf_counter()
    await asyncio.gather(*(client(port, requests, times) for _ in range(clients)))
    cuts = statistics.quantiles(times, n=100)
    return [len(times) / (time.perf_counter() - start), 1000 * cuts[49], 1000 * cuts[98]]


def throughput(model: str, texts: list[str], total: int) -> None:
    requests = list(map(process, texts))
    rows: list[list[object]] = [["clients", "requests", "a second", "median ms", "99% ms", "MB"]]
    with serving(model) as (server, port):
        for clients, count in [(1, min(len(requests), total)), *[(32, total // 5)] * 5]:
            figures = asyncio.run(rate(port, islice(cycle(requests), count), clients))
            rows.append([clients, count, *figures, megabytes(server)])
    click.echo(table(rows))


def worst_loads(texts: list[str]) -> dict[str, Load]:
    text = (" ".join(texts) * (1 + FULL // sum(map(len, texts))))[: FULL * 4 // 5]
    words = random.Random(1).sample(text.split(), 500)  # in no order, so that searches run long
    blank = "\t_" * 4
    crossing_arcs = "".join(
        f"{n}\t{word}{blank}\t{n - 70 if n > 70 else n - 1}\t_\t_\t_\n"
        for n, word in enumerate(words[:140], 1)
    )
    anneal = parse(sentences=[words], decoder="anneal", sweeps=1000, min_marginal=0)
    wide = {"b": 64, "n_best": 64, "scores": True, "include": ["svg", "conllu"]}
    heaviest = {
        "anneal, 500 words": anneal,
        "64 best as SVG, 500 words": parse(sentences=[words] * 10, decoder="beam", **wide),
        "64 best as SVG, 25 kB": parse(text=text[:25_000], decoder="beam", **wide),
        "search tree": parse("/search-tree", sentences=[words], decoder="beam", b=64),
        "crossing arcs kept": parse(conllu=crossing_arcs, keep_heads=True, b=64, grammar=True),
        "ilp": parse(
            sentences=[words] * 50, decoder="ilp", at_most_one=["punct", "dep"], min_marginal=0
        ),
        "a full body of text": parse(text=text, include=["conllu"]),
        "a full body of one-word sentences": parse(sentences=[["a"]] * (FULL // 6)),
        "a full body of full stops": process("." * FULL),
        "a full body of tiny paragraphs": parse(text="a\n\n" * (FULL // 5)),
        "a language a paragraph": parse(text="\n\n".join(OTHER_LANGUAGES * (FULL // 300))),
        "one huge word": parse(sentences=[["ab" * (FULL // 2)]], include=["svg", "conllu"]),
        "one letter, endless marks": parse(text="a" + "\u0301" * (FULL // 2)),
    }
    quick = parse(sentences=[words[:100]] * 30, decoder="beam", b=64)
    return {name: Load([request]) for name, request in heaviest.items()} | {
        "all of those, ten times": Load([*heaviest.values()] * 10),
        "a queue of anneal": Load([anneal] * QUEUE),
        "a queue of wide beams": Load([quick] * QUEUE),
        "a queue of full bodies": Load([heaviest["a full body of one-word sentences"]] * QUEUE),
        "a queue of full stops": Load([process("." * 31_000)] * QUEUE),
        "clients that do not read": Load([parse(text=text[:2_000], **wide)] * QUEUE, reads=False),
        "uploads that stall": Load([process(text)[:-1]] * 600),
    }


async def beside(load: Load, server: psutil.Process, port: int, seconds: float) -> list[Any]:
    """A row of the table. The server's processor time during a wait tells what that wait would
    have been on an idle machine."""
    statuses, peak, times, work = Counter[int](), 0, [], 0.0

    async def send(request: bytes) -> None:
        with suppress(OSError, EOFError):
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(request)
            statuses.update([await (status_of_answer(reader) if load.reads else asyncio.Future())])
            writer.close()

    async def watch_memory() -> None:
        nonlocal peak
        with suppress(psutil.NoSuchProcess):
            while True:
                peak = max(peak, megabytes(server))
                await asyncio.sleep(0.05)

    tasks = [asyncio.create_task(job) for job in (*map(send, load.requests), watch_memory())]
    end = time.perf_counter() + seconds
    while time.perf_counter() < end and (not times or statuses.total() < len(load.requests)):
        await asyncio.sleep(0.1)
        before = sum(server.cpu_times()[:2])
        await client(port, iter([process("The last train leaves at six.")]), times)
        work = max(work, sum(server.cpu_times()[:2]) - before)
    workers, start = server.children(), time.perf_counter()
    server.terminate()
    await asyncio.to_thread(server.wait, 60)
    while any(map(is_alive, workers)) and time.perf_counter() < start + 60:
        await asyncio.sleep(0.05)
    shutdown = time.perf_counter() - start
    for task in tasks:
        task.cancel()
    answers = " ".join(f"{count}x{status}" for status, count in sorted(statuses.items()))
    return [max(times), peak, shutdown, work, answers]


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def worst(model: str, texts: list[str], seconds: float, pattern: str) -> None:
    header = ["beside", "longest wait s", "peak MB", "SIGTERM s", "wait, processor s", "statuses"]
    rows: list[list[Any]] = [header]
    for name, load in worst_loads(texts).items():
        if re.search(pattern, name):
            with serving(model) as (server, port):
                rows.append([name, *asyncio.run(beside(load, server, port, seconds))])
    click.echo(table(rows))
    bounds = MOST_WAIT, MOST_MEGABYTES, MOST_SHUTDOWN
    if over := [row[0] for row in rows[1:] if any(map(lambda a, b: a > b, row[1:], bounds))]:
        raise click.ClickException(f"out of bounds: {'; '.join(over)}")


@click.command()
@click.argument("test")
@click.option("-m", "--model", default="auto")
@click.option("--only", type=click.Choice(["throughput", "worst"]))
@click.option("--requests", default=50_000, help="In all, from the many clients.")
@click.option("--seconds", default=15.0, help="For which each of the worst loads runs.")
@click.option("--loads", default="", help="A pattern for the names of those to run.")
def main(test: str, model: str, only: str, requests: int, seconds: float, loads: str) -> None:
    texts = [sentence.comment("text") for sentence in read_conll(test)]
    if only != "worst":
        throughput(model, texts, requests)
    if only != "throughput":
        worst(model, texts, seconds, loads)


if __name__ == "__main__":
    main()
