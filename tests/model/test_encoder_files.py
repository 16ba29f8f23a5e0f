"""Against a mock of the hub. Its client reads its address once, so each case is a process."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hbparse.network.model.encoder_files import is_downloaded
from hbparse.network.model.file import load_model
from hbparse.network.model.ready import bundled_models, ready_facts
from hbparse.network.model.transformer import Checkpoint

COMMIT = "c" * 40
PRELUDE = f"""
import sys
from hbparse.network.model.encoder_files import download, is_downloaded, pinned
from hbparse.network.model.transformer import Checkpoint
checkpoint = Checkpoint("some/encoder", "{COMMIT}")
"""


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        files, name = self.server.files, self.path.partition("?")[0].rpartition("/")[2]
        self.server.requests.append((self.command, self.path))
        listed = [{"type": "file", "path": n, "size": len(files[n]), "oid": "0"} for n in files]
        body = json.dumps(listed).encode() if "/tree/" in self.path else files.get(name)
        is_served = body is not None and name not in self.server.refused
        self.send_response(200 if is_served else 403)
        body = body if is_served else b""
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", f'"{hashlib.sha1(body).hexdigest()}"')
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body * (self.command == "GET"))

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    pytest.importorskip("huggingface_hub")

    def run(program):
        """What it prints, and what it logs."""
        server.requests.clear()
        settings = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "NO_PROXY": "*"}
        settings |= {"HF_HOME": str(tmp_path / "home"), "no_proxy": "*"}
        inherited = {name: value for name, value in os.environ.items() if "HF_" not in name}
        line = [sys.executable, "-c", PRELUDE + program]
        done = subprocess.run(line, env=inherited | settings, capture_output=True, text=True)
        return done.stdout.split(), done.stderr

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.requests, server.refused, server.run = {}, [], set(), run
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def fetched(hub):
    paths = (path for method, path in hub.requests if method == "GET" and "/resolve/" in path)
    return {path.rpartition("/")[2] for path in paths}


SHARDS = [f"model-0000{number}-of-00002.safetensors" for number in (1, 2)]


@pytest.mark.parametrize(
    ("weights", "others"),
    [
        (["model.safetensors"], ["pytorch_model.bin", "model.onnx", "tf_model.h5"]),
        (["pytorch_model.bin"], ["flax_model.msgpack"]),
        (["model.safetensors.index.json", *SHARDS], ["pytorch_model.bin"]),
    ],
)
def test_only_what_is_needed_is_fetched_and_a_broken_download_is_finished(hub, weights, others):
    needed = ["config.json", "tokenizer_config.json", "vocab.txt", *weights]
    hub.files = {name: name.encode() for name in [*needed, *others, "README.md", "own.py"]}
    index = json.dumps({"weight_map": dict(zip("ab", SHARDS, strict=True))}).encode()
    hub.files |= {name: index for name in weights if name.endswith(".json")}
    hub.refused = {weights[-1]}
    printed, logged = hub.run("print(is_downloaded(checkpoint)); download(checkpoint)")
    assert printed == ["False"]
    assert logged.index("downloading the transformer some/encoder") < logged.index("cannot fetch")
    assert fetched(hub) == set(needed[:-1])
    hub.refused = set()
    state = "print(is_downloaded(checkpoint), 'torch' in sys.modules)\n"
    printed, _ = hub.run(f"{state}download(checkpoint)\n{state}")
    assert (printed, fetched(hub)) == (["False", "False", "True", "False"], {weights[-1]})


@pytest.mark.xdist_group("transformer")
def test_an_encoder_is_fetched_when_it_is_opened_and_then_needs_no_network(hub, tmp_path):
    pytest.importorskip("transformers")
    folder = pytest.importorskip("encoders").save_bert(tmp_path / "encoder")
    hub.files = {path.name: path.read_bytes() for path in folder.iterdir()}
    opening = """
from hbparse.network.backends.transformer import find_checkpoint, open_encoder
print(open_encoder(checkpoint, "int8").embed([("the", "dog")])[0].size)
print(find_checkpoint("some/encoder") == checkpoint)
"""
    printed, logged = hub.run(opening)
    assert (printed, logged.count("downloading")) == (["16", "True"], 1)
    assert (hub.run(opening), hub.requests) == ((["16", "True"], ""), [])


def test_a_folder_is_there_once_it_has_weights_and_a_vocabulary(tmp_path):
    checkpoint = Checkpoint(str(tmp_path), "")
    for name in ("config.json", "model.safetensors", "tokenizer.json"):
        assert not is_downloaded(checkpoint)
        (tmp_path / name).touch()
    assert is_downloaded(checkpoint)


def test_a_ready_models_facts_name_its_encoder():
    [facts] = [facts for facts in ready_facts() if facts.encoder or facts.extra]
    assert facts.encoder == load_model(bundled_models()[facts.name]).transformer.checkpoint
