"""Which model a user gets, against a mock of the hub on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support import WEIGHTS, require, voice

PAIR = (voice("June", 0), voice("June", 1))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append(self.path)
        if self.path != "/moved":
            self.send_response(302)
            self.send_header("Location", "/moved")
            self.end_headers()
            return
        body = {"wrong bytes": hub.weights[:-1] + b"?", "error page": b"<html>Busy</html>"}.get(hub.fault, hub.weights)
        self.send_response(404 if hub.fault == "not found" else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write({"cut": body[: len(body) // 2], "not found": b""}.get(hub.fault, body))

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(earmark):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.weights, server.fault, server.requests = require(WEIGHTS).read_bytes(), None, []
        earmark.environment |= {"EARMARK_HUB": f"http://127.0.0.1:{server.server_port}", "EARMARK_OFFLINE": None}
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_the_default_is_downloaded_once(earmark, hub):
    assert [earmark("compare", *PAIR)["model"] for _ in range(2)] == ["campplus"] * 2
    assert hub.requests == [
        "/api/v1/models/iic/speech_campplus_sv_zh_en_16k-common_advanced/repo"
        "?Revision=v1.0.0&FilePath=campplus_cn_en_common.pt",
        "/moved",
    ]
    assert all(model["downloaded"] for model in earmark("models")["models"])


@pytest.mark.parametrize("fault", ["cut", "wrong bytes", "error page", "not found"])
def test_a_failed_download_falls_back_and_is_not_tried_again(earmark, hub, fault):
    hub.fault = fault
    for _ in range(2):
        outcome = earmark.run("compare", *PAIR, "--json")
        assert outcome.json["model"] == "builtin"
        (notice,) = outcome.err.splitlines()
        assert "earmark models get campplus" in notice
    assert len(hub.requests) == 2
    assert [file.name for file in (earmark.folder / "models").iterdir()] == ["campplus.download-failed"]
    assert "missing" in earmark.error("compare", *PAIR, "--model", "campplus")
    hub.fault = None
    earmark("models", "get", "campplus")
    assert earmark("compare", *PAIR)["model"] == "campplus"


def test_offline_means_no_request(earmark, hub):
    assert earmark("compare", *PAIR, EARMARK_OFFLINE="1")["model"] == "builtin"
    assert "EARMARK_OFFLINE" in earmark.error("models", "get", "campplus", EARMARK_OFFLINE="1")
    assert hub.requests == []


@pytest.mark.parametrize("damage", [lambda data: data[:-999], lambda data: data[:9999999] + b"??" + data[10000001:]])
def test_damaged_weights_are_refused_and_can_be_replaced(earmark, hub, damage):
    (earmark.folder / "models").mkdir()
    (earmark.folder / "models" / WEIGHTS.name).write_bytes(damage(hub.weights))
    assert "checksum" in earmark.error("compare", *PAIR)
    earmark("models", "get", "campplus")
    assert earmark("compare", *PAIR)["model"] == "campplus"


def test_the_list_gives_licenses_and_what_is_here(earmark):
    listed = [(model["name"], model["license"], model["downloaded"]) for model in earmark("models")["models"]]
    built_in = [(name, "Apache-2.0", True) for name in ("builtin", "prose", "spectrum", "vq", "spectrum+vq")]
    assert listed == [("campplus", "Apache-2.0", False), *built_in]
