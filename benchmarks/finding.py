"""`hbparse find` against Udapi, and what `--min-confidence` trades.

python benchmarks/finding.py speed en_ewt-ud-train.conllu
python benchmarks/finding.py confidence en_ewt-ud-test.conllu
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import hbparse

# Each as a request, and as the body of a loop over Udapi's nodes that adds to `count`.
QUERIES = {
    "pattern { V [upos=VERB]; V -[nsubj]-> S; V -[obj|iobj]-> O; S << V }": """
        if node.upos == "VERB":
            children = node.children
            subjects = sum(c.deprel == "nsubj" and c.ord < node.ord for c in children)
            count += subjects and subjects * sum(c.deprel in ("obj", "iobj") for c in children)
    """,
    "pattern { N [Number=Plur]; N -[amod]-> A } without { N -[det]-> D }": """
        if node.deprel == "amod" and node.parent.feats["Number"] == "Plur":
            count += not any(c.deprel == "det" for c in node.parent.children)
    """,
}
UDAPI = """
import gc, sys
from udapi.block.read.conllu import Conllu
gc.disable()  # as Udapi's own command does
count = 0
for document in Conllu(files=sys.argv[1]).read_documents():
    for node in document.nodes:
{}
print(count)
"""
EVERYDAY = {
    "subject, verb and object": "pattern { V -[nsubj]-> S; V -[obj]-> O }",
    "a passive with its agent": "pattern { V -[nsubj:pass]-> S; V -[obl:agent]-> A }",
    "an adjective and its noun": "pattern { N -[amod]-> A }",
    "a verb's prepositional phrase": "pattern { V [upos=VERB]; V -[1=obl]-> N; N -[case]-> P }",
    "a relative clause": "pattern { N -[acl:relcl]-> V }",
}
THRESHOLDS = (0, 0.5, 0.8, 0.9, 0.95)


def measured(command):
    """(what it printed, seconds, peak megabytes)"""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE)
    output, (_, status, usage) = process.stdout.read(), os.wait4(process.pid, 0)
    assert status == 0, command
    return output, time.perf_counter() - start, usage.ru_maxrss // 1024


@click.group()
def main():
    pass


@main.command()
@click.argument("treebank", type=Path)
@click.option("--words", default=2_000_000)
@click.option("--rounds", default=3)
def speed(treebank, words, rounds):
    copies = -(-words // sum(len(document.words) for document in hbparse.read(treebank)))
    with TemporaryDirectory() as folder:
        with (path := Path(folder, "large.conllu")).open("wb") as large:
            large.writelines(treebank.read_bytes() for _ in range(copies))
        for pattern, loop in QUERIES.items():
            find = [sys.executable, "-m", "hbparse", "find", pattern, "--count"]
            commands = {
                "Udapi": [sys.executable, "-c", UDAPI.format(loop), path],
                "hbparse": [*find, path, "--jobs", "1"],
                "hbparse --jobs 2": [*find, path, "--jobs", "2"],
            }
            runs = [{name: measured(c) for name, c in commands.items()} for _ in range(rounds)]
            [count] = {run[name][0] for run in runs for name in commands}
            print(f"{pattern}: {int(count):,} matches in {copies} copies")
            for name in commands:
                seconds = statistics.median(run[name][1] for run in runs)
                ratio = statistics.median(run["Udapi"][1] / run[name][1] for run in runs)
                print(
                    f"  {name:17} {seconds:5.1f} s  {ratio:.2f} times Udapi  {runs[0][name][2]} MB"
                )
        print(f"hbparse on one copy: {measured([*find, treebank, '--jobs', '1'])[2]} MB")


@main.command()
@click.argument("treebank")
@click.option("-m", "--model")
def confidence(treebank, model):
    """From gold words. A match is right if the gold trees have the same words under its names."""
    gold = list(hbparse.read(treebank))
    everything = ["upos", "xpos", "feats", "lemma"]
    parsed = list(hbparse.load(model).parse_documents(gold, scores=True, overwrite=everything))

    def matches(pattern, documents, least=None):
        found = hbparse.find(pattern, documents, min_confidence=least)
        return {(match.sentence.sent_id, *(word.id for word in match.values())) for match in found}

    print("| pattern | gold matches |", " | ".join(map(str, THRESHOLDS)), "|")
    for name, pattern in EVERYDAY.items():
        right, cells = matches(pattern, gold), []
        for found in (matches(pattern, parsed, least) for least in THRESHOLDS):
            both = 100 * len(found & right)
            cells.append(f"{both / len(found):.1f} / {both / len(right):.1f}")
        print(f"| {name} | {len(right):,} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
