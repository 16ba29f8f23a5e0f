"""The recipes in the docs and the Makefile, run as written."""

import re
import shutil
import subprocess

from dask.distributed import Client, LocalCluster

import hbparse

from support import DEV, ROOT, TEST, TRAIN, read_token_lists


def test_the_dask_recipe_on_two_local_workers(fast_model, tmp_path):
    recipe = {}
    exec(re.search("```python\n(.*?)```", (ROOT / "docs/scaling.md").read_text(), re.S)[1], recipe)
    (shards := tmp_path / "shards").mkdir()
    for path in (TRAIN, DEV, TEST):
        shutil.copy(path, shards)
    parser = hbparse.load(fast_model)
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        Client(cluster) as client,
    ):
        recipe["parse_folder"](client, parser, shards, tmp_path / "parsed")
    for path in (TRAIN, DEV, TEST):
        expected = "".join(s.serialize() for s in parser.parse(read_token_lists(path)))
        assert (tmp_path / "parsed" / path.name).read_text() == expected


def test_make_treebanks_clones_from_a_git_url(tmp_path):
    (remote := tmp_path / "remote" / "UD_Sample").mkdir(parents=True)
    shutil.copy(TRAIN, remote)
    git = ["git", "-C", remote, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], ["commit", "-m", "data"], ["tag", "r1"]):
        subprocess.run([*git, *step], check=True, capture_output=True)
    settings = [f"UD_URL={remote.parent.as_uri()}", "UD=xx_sample:UD_Sample:r1"]
    for _ in range(2):
        make = ["make", "-C", ROOT, "treebanks", *settings, f"TREEBANKS={tmp_path / 'local'}"]
        subprocess.run(make, check=True, capture_output=True)
    assert (tmp_path / "local" / "xx_sample" / TRAIN.name).read_bytes() == TRAIN.read_bytes()
