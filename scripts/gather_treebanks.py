"""Put the treebanks of sources/treebanks.tsv into one folder, as `hbparse train` takes them.

Usage: python scripts/gather_treebanks.py OUTPUT SOURCE...

Each SOURCE holds a folder a treebank, with files that are plain or `.xz`. A treebank that is not a
main one, and has no training file, gives all its files for training. The file `order` lists the
folders, each language's main one first.
"""

import lzma
import sys
from pathlib import Path

from source_tables import rows

PARTS = ("train", "dev", "test")


def contents(folder, part):
    paths = sorted([*folder.glob(f"*-{part}*.conllu"), *folder.glob(f"*-{part}*.conllu.xz")])
    return b"".join(
        lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
        for path in paths
    )


def gather(source, target, is_main):
    texts = {part: contents(source, part) for part in PARTS}
    if not is_main:
        texts = {"train": texts["train"] or texts["dev"] + texts["test"]}
    if not texts["train"]:
        sys.exit(f"{source} has no training file")
    target.mkdir(parents=True, exist_ok=True)
    for part in filter(texts.get, texts):
        (target / f"{target.name}-ud-{part}.conllu").write_bytes(texts[part])


if __name__ == "__main__":
    output, *sources = map(Path, sys.argv[1:])
    order = []
    for row in sorted(rows("treebanks"), key=lambda row: row["role"] != "main"):
        found = [source / row["folder"] for source in sources if (source / row["folder"]).is_dir()]
        if found:
            gather(found[0], output / row["folder"], row["role"] == "main")
            order.append(row["folder"])
        elif row["role"] != "older":
            print(f"{row['folder']} is not there, and is left out", file=sys.stderr)
    if not order:
        sys.exit("none of the treebanks is there")
    (output / "order").write_text("\n".join(order) + "\n")
