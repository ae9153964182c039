"""An encoder's first download, from a stand-in for the model hub on loopback."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from tests.language.test_encoder import small_model  # noqa: F401
from tests.support import chat, texts
from threadkeep import Threadkeep
from threadkeep.errors import EncoderUnavailable
from threadkeep.language import encoder

NAME, COMMIT = "stand-in/small", "1" * 40


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        files, (spoilt, fault) = self.server.files, self.server.fault
        name = self.path.partition("?")[0].rpartition("/")[2]
        if "/tree/" in self.path:
            listed = [
                {"type": "file", "path": path, "size": len(data), "oid": tag(data)} for path, data in files.items()
            ]
            data = json.dumps(listed).encode()
        else:
            data = files.get(name, json.dumps({"id": NAME, "sha": COMMIT}).encode())
        if fault == "refused" or "Range" in self.headers:
            self.send_error(403)
            return
        self.send_response(200)
        for header, value in {"Content-Length": len(data), "ETag": tag(data), "X-Repo-Commit": COMMIT}.items():
            self.send_header(header, value)
        self.end_headers()
        if name == spoilt:
            data = data[: len(data) // 2] if fault == "cut off" else b"?" * len(data)
        if self.command == "GET":
            self.wfile.write(data)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


def tag(data):
    return hashlib.sha1(data).hexdigest()


@pytest.fixture
def hub(small_model, tmp_path, monkeypatch):  # noqa: F811
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {path.name: path.read_bytes() for path in small_model.iterdir()}
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(encoder, "RETRY_SECONDS", 0)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    "fault",
    [(None, "refused"), ("tokenizer.json", "cut off"), ("model.safetensors", "garbled"), ("tokenizer.json", "garbled")],
    ids=str,
)
def test_a_broken_download_gives_one_message_and_the_next_try_succeeds(hub, fault, sqlite_file, tmp_path):
    hub.fault = fault
    with Threadkeep(sqlite_file, background=False, encoder=NAME, cache=tmp_path / "cache") as keep:
        with pytest.raises(EncoderUnavailable, match=f"Everything is stored.*{NAME} can't be loaded"):
            keep.import_chat(chat("g", "ada: Bees."), "assistant")
        assert texts(keep.recall("bees", user_id="ada")) == ["Bees."]

        hub.fault = (None, None)
        keep.flush()

        assert texts(keep.recall("bees", user_id="ada", strategy="vector")) == ["Bees."]
