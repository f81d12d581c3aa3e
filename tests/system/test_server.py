"""The HTTP API: its description, its agreement with the command line, and what it refuses."""

import contextlib
import gzip
import http.client
import io
import json
import signal
import socket
import ssl
import subprocess
import threading
import wave
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from conftest import Earmark, serve
from openapi_spec_validator import validate
from support import PEOPLE, RATE, ffmpeg, sound, voice, write
from training_support import pieces

from bench.server_speed import Load
from bench.serving import form

pytestmark = pytest.mark.sanitized

TOKEN = "0123456789abcdef0123"


class Described:
    """A client that holds each response to the OpenAPI file."""

    def __init__(self, server):
        self.server, self.used = server, set()
        self.description = server.send("GET", "/openapi.json").json

    def __call__(self, path, body=b"", status=200, **query):
        ((method, operation),) = self.description["paths"][path].items()
        reply = self.server.send(method.upper(), path, body, **query)
        assert reply.status == status, reply.body
        content = (
            operation["responses"]["200"] if status == 200 else self.description["components"]["responses"]["Refusal"]
        )["content"]
        kind = reply.headers.get_content_type()
        self.used |= {path} if status == 200 else set()
        if "schema" not in content[kind]:
            return reply.body
        jsonschema.validate(reply.json, content[kind]["schema"] | {"components": self.description["components"]})
        return reply.json


def files(*paths, field="file"):
    return [(field, path) for path in paths]


def pcm(samples):
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


def seconds_of(wav):
    with wave.open(io.BytesIO(wav)) as file:
        return file.getnframes() / file.getframerate()


def exchange(server, request):
    with socket.create_connection(("127.0.0.1", server.port), 30) as connection:
        connection.sendall(request)
        return connection.makefile("rb").read().decode()


def test_every_operation_answers_as_described(server):
    ask, folder = Described(server), server.earmark.folder
    validate(ask.description)
    assert ask("/health")["status"] == "ok"
    assert ask("/openapi.json")["info"]["title"] == "Earmark"
    assert (ask("/speakers")["total"], ask("/log")["entries"], ask("/watch")["plan"]) == (0, [], None)
    assert "nobody is enrolled" in ask("/identify", files(voice("June")), status=400)["error"]
    for person in ("Allison", "June", "Carlo"):
        assert len(ask("/enroll", files(voice(person, 0), voice(person, 1)), name=person, date="1999")["added"]) == 2
    assert (
        ask("/compare", [("a", voice("June")), ("b", voice("June", 2))], date_a="1990", date_b="2000")["gap_years"]
        == 10
    )
    assert ask("/verify", files(voice("June", 2)), name="June", renew="true", explain="")["decision"] == "match"
    talk = write(folder / "talk.wav", np.concatenate([sound("Carlo", 2), sound("June", 2)]))
    assert [turn["speaker"] for turn in ask("/identify", talk.read_bytes(), timeline="true")["timeline"]] == [
        "Carlo",
        "June",
    ]

    assert [one["speaker"] for one in ask("/speakers", search="O", offset=1, limit=5)["speakers"]] == ["Carlo"]
    first = ask("/speakers/show", name="June")["recordings"][0]
    assert first["file"] == voice("June").name
    assert seconds_of(ask("/speakers/audio", name="June", recording=first["id"])) == pytest.approx(
        first["seconds"], 0.2
    )
    ask("/speakers/audio", name="Carlo", recording=first["id"], status=400)
    assert len(ask("/speakers/difficulty", name="June")["speakers"][0]["nearest"]) == 2
    assert len(ask("/speakers/due")["speakers"]) >= 2
    assert "1961" in ask("/speakers/edit", name="June", born=1961)["summary"]
    ask("/speakers/undo", name="June")

    session = ask("/live/open", rate=RATE)["id"]
    assert ask("/live/feed", pcm(sound("Allison", 2)[: 5 * RATE]), session=session)["speaker"] == "Allison"
    assert ask("/live/close", session=session)["seconds"] == 5
    ask("/live/feed", b"00", session=session, status=404)
    assert [entry["way"] for entry in ask("/log")["entries"]] == ["listen", "identify", "identify", "verify"]
    assert ask("/log", days="true", name="June")["days"][0]["times"] == 2
    assert ask("/log", format="csv").decode("utf-8-sig").startswith("time,speaker,")

    calls = [
        write(folder / f"{speed}-{n}.wav", piece)
        for speed in (17, 18, 20, 22, 23)
        for n, piece in enumerate(pieces("Russian", speed))
    ]
    assert ask("/watch/set", files(*calls), budget=5, calls=500)["plan"]["sample_calls"] == 50
    (alert,) = [one for one in ask("/watch/screen", files(talk))["alerts"] if one["speaker"] == "June"]
    assert alert["start"] == pytest.approx(len(sound("Carlo", 2)) / RATE, abs=1)
    assert all(seconds_of(ask("/review/audio", id=alert["id"], side=side)) > 2 for side in ("call", "enrolled"))
    ask("/review/verdict", id=alert["id"], verdict="same")
    assert ask("/review", done="true")["alerts"][0]["verdict"] == "same"
    assert ask("/review/export").decode().endswith("\ttarget\n")

    assert ask("/audit/enrolled")["detection"]["eer_interpolated"] == 0
    server.earmark("score", "--enrolled", "--out", "scores.tsv")
    assert b"<title>Audit of scores.tsv" in ask("/audit", files(folder / "scores.tsv", field="scores"), format="html")
    ask("/speakers/rename", name="Carlo", to="../a b&c=<ü>")
    assert "different voices" in ask("/speakers/merge", name="../a b&c=<ü>", into="June", status=400)["error"]
    ask("/speakers/merge", name="../a b&c=<ü>", into="June", force="true")
    ask("/speakers/forget", name="June")
    assert "1 row" in ask("/log/clear")["summary"]
    assert b"June" not in server.earmark.store.read_bytes()
    assert ask.used == set(ask.description["paths"])


def test_the_command_line_and_the_server_give_the_same_numbers(campplus_server, tmp_path):
    ask = Described(campplus_server)
    earmark = Earmark(tmp_path / "apart").add_campplus()
    names = {}
    for person in PEOPLE:
        for prompt in range(3):
            names[person, prompt] = write(earmark.folder / f"{person}{prompt}.wav", sound(person, prompt)).name

    def both(command, *samples, fields=("file",), **query):
        uploads = [(fields[n % len(fields)], earmark.folder / names[sample]) for n, sample in enumerate(samples)]
        options = [query["name"]] if "name" in query else []
        options += [f"--{key.replace('_', '-')}={value}" for key, value in query.items() if key != "name"]
        local = earmark.run(command, *options, *(names[sample] for sample in samples), "--json").json
        remote = ask(f"/{command}", uploads, **query)
        assert local | {"store": None} == remote | {"store": None}
        return remote

    # The server keeps voiceprints between requests, so each step follows a change.
    for person in ("Allison", "June", "Carlo"):
        both("enroll", (person, 0), name=person, date="2001")
        assert both("identify", (person, 2), ("Russian", 2), false_accept=0.01)["results"][0]["speaker"] == person
    both("enroll", ("June", 1), name="June")
    assert both("verify", ("June", 2), name="June", date="2020")["decision"] == "match"
    assert both("compare", ("June", 2), ("Carlo", 2), fields=("a", "b"))["decision"] == "no_match"
    for side in (earmark, campplus_server.earmark):
        side("speakers", "forget", "June")
    assert both("identify", ("June", 2))["results"][0]["speaker"] is None


def test_other_sites_are_turned_away(server):
    own = f"127.0.0.1:{server.port}"
    assert (
        server.send("GET", "/speakers", headers={"Origin": f"http://{own}", "Sec-Fetch-Site": "same-origin"}).status
        == 200
    )
    assert server.send("GET", "/", headers={"Host": "localhost:1", "Sec-Fetch-Site": "cross-site"}).status == 200
    for headers in (
        {"Host": "other.test"},
        {"Host": "127.0.0.1.other.test", "Origin": "http://127.0.0.1.other.test"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert server.send("POST", "/log/clear", headers=headers).status == 403, headers
    assert "default-src 'self'" in server.send("GET", "/").headers["Content-Security-Policy"]


def test_any_other_address_takes_a_token_and_tls(earmark):
    assert "takes a token" in earmark.error("serve", "--host", "0.0.0.0")
    assert "takes TLS" in earmark.error("serve", "--host", "0.0.0.0", EARMARK_TOKEN=TOKEN)
    assert "takes a token" in earmark.error("serve", "--proxy", "https://voice.test")
    assert "https address" in earmark.error("serve", "--proxy", "http://voice.test", EARMARK_TOKEN=TOKEN)
    assert "16 ASCII characters" in earmark.error("serve", EARMARK_TOKEN="short")
    assert "certificate and its key" in earmark.error("serve", "--cert", voice("June"), "--key", voice("June"))
    bearer = {"Authorization": f"Bearer {TOKEN}"}
    with serve(earmark, "--proxy", "https://voice.test", EARMARK_TOKEN=TOKEN) as server:
        proxied = {"Host": "voice.test", "Origin": "https://voice.test"}
        assert server.send("GET", "/speakers", headers=proxied | bearer).status == 200
        assert server.send("GET", "/speakers", headers={"Host": "other.test"} | bearer).status == 403
        assert "cannot listen" in earmark.error("serve", "--port", server.port)

    certificate, key, token = (earmark.folder / name for name in ("cert.pem", "key.pem", "token"))
    token.write_text(f"\ufeff{TOKEN}\r\n")
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=earmark -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    with serve(earmark, "--cert", certificate, "--key", key, "--token-file", token) as server:
        server.tls = ssl.create_default_context(cafile=certificate)
        assert server.url.startswith("https://")
        assert server.send("GET", "/health").json["token_required"]
        for headers in ({}, {"Authorization": f"Bearer {TOKEN}0"}, {"Authorization": "Bearer"}):
            assert server.send("POST", "/enroll", files(voice("June")), headers, name="June").status == 401
        assert server.send("POST", "/enroll", files(voice("June")), bearer, name="June").status == 200


def test_a_key_of_another_type_than_the_certificate_is_refused(earmark):
    for command in (
        "req -x509 -newkey ed25519 -nodes -subj /CN=earmark -keyout key.pem -out cert.pem",
        "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out other.pem",
    ):
        subprocess.run(["openssl", *command.split()], cwd=earmark.folder, check=True, capture_output=True)
    options = ("--port", 0, "--cert", "cert.pem", "--key", "other.pem")
    assert "other.pem is not the key of cert.pem" in earmark.error("serve", *options, under=["timeout", 30])


def test_continue_is_sent_only_while_the_body_is_awaited(server):
    head = b"POST /identify HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.port), 30) as connection, connection.makefile("rb") as replies:

        def status_after(request):
            connection.sendall(request)
            status = int(replies.readline().split()[1])
            replies.read(int(http.client.parse_headers(replies).get("Content-Length", 0)))
            return status

        health = b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"
        assert [status_after(request) for request in (head + b"12", health, head, b"12")] == [400, 200, 100, 400]


def test_bad_requests_are_named_and_no_path_is_followed(server):
    def error(status, *arguments, **query):
        reply = server.send(*arguments, **query)
        assert reply.status == status, reply.body
        assert "/earmark-" not in reply.json["error"]
        return reply.json["error"]

    cut = {"Content-Type": "multipart/form-data; boundary=b0undary-of-the-f0rm"}
    server.earmark("enroll", "June", voice("June"))
    assert "lists the operations" in error(404, "GET", "/../../etc/passwd")
    assert "takes POST" in error(405, "GET", "/speakers/forget", name="June")
    assert "needs 'name'" in error(400, "POST", "/enroll", files(voice("June")))
    assert "no option 'file'" in error(400, "POST", "/identify", file=voice("June"))
    assert "has to be a number" in error(400, "POST", "/identify", files(voice("June")), false_accept="often")
    assert "date is empty" in error(400, "POST", "/log/clear", before="")
    assert "takes no body" in error(400, "POST", "/speakers/forget", b"recording=1", name="June")
    typed = form(files(voice("June"))).replace(b"; filename=", b"; other=")
    assert "=@FILE" in error(400, "POST", "/enroll", typed, cut, name="Eve")
    assert "body is empty" in error(400, "POST", "/identify")
    assert "not JSON" in error(
        400, "POST", "/identify", json.dumps(str(voice("June"))).encode(), {"Content-Type": "application/json"}
    )
    playlist = f"ffconcat version 1.0\nfile '{voice('June')}'\n".encode()
    assert error(400, "POST", "/identify", playlist, filename="../../x.mp3").startswith("x.mp3: this is not an audio")
    assert "cut short" in error(400, "POST", "/identify", form(files(voice("June")))[:-30], cut)
    assert "field 'other'" in error(400, "POST", "/identify", files(voice("June"), field="other"))
    assert "no speech" in error(
        400, "POST", "/enroll", write(server.earmark.folder / "s.wav", np.zeros(RATE)).read_bytes(), name="S"
    )
    assert "not a request" in exchange(server, b"hello\r\n\r\n")


def test_limits_are_kept(server):
    head = b"POST /identify HTTP/1.1\r\nHost: localhost\r\n"
    slow = socket.create_connection(("127.0.0.1", server.port), 30)
    slow.sendall(head + b"Content-Length: 100\r\n\r\n12")
    assert "128 MB at most" in exchange(server, head + b"Content-Length: 999999999999\r\n\r\n")
    chunk = b"100000\r\n" + bytes(1 << 20) + b"\r\n"
    assert exchange(server, head + b"Transfer-Encoding: chunked\r\n\r\n" + chunk * 129).startswith("HTTP/1.1 413")
    assert exchange(server, head + b"Long: " + b"x" * 20000 + b"\r\n\r\n").startswith("HTTP/1.1 431")
    server.earmark("enroll", "June", voice("June"))
    ffmpeg(
        "-f",
        "lavfi",
        "-i",
        "anullsrc=r=4000:cl=mono:n=32000",
        "-t",
        7300,
        "-sample_fmt",
        "s16",
        server.earmark.folder / "long.flac",
    )
    assert (
        "longer than 120 minutes"
        in server.send("POST", "/identify", files(server.earmark.folder / "long.flac")).json["error"]
    )
    assert server.send("POST", "/audit", gzip.compress(b"\n" * (1 << 24)) * 66).status == 413
    assert [server.send("POST", "/live/open", rate=RATE, identify="false").status for _ in range(33)] == [200] * 32 + [
        503
    ]

    idle = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(400)]
    assert server.send("GET", "/health").status == 200
    idle += [socket.create_connection(("127.0.0.1", server.port)) for _ in range(120)]
    assert server.send("GET", "/health").headers["Retry-After"]
    for connection in idle:
        connection.close()
    with slow:
        assert b"too slowly" in slow.makefile("rb").read()


def test_a_full_queue_is_busy_and_a_signal_lets_started_work_finish(earmark):
    earmark("enroll", "June", voice("June"))
    body, statuses = write(earmark.folder / "call.wav", sound("June", 5)).read_bytes(), []
    request = b"POST /identify HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % len(body) + body
    with serve(earmark, "--threads", 1) as server:
        connections = [socket.create_connection(("127.0.0.1", server.port), 60) for _ in range(90)]
        for connection in connections:
            connection.sendall(request[:-1])
        for connection in connections:
            connection.sendall(request[-1:])
        full = threading.Event()

        def read(connection):
            # One that was still being read when the signal came is cut off.
            with connection, contextlib.suppress(ConnectionResetError):
                statuses.append(status := connection.recv(4096))
                if b"requests are waiting" in status:
                    full.set()

        readers = [threading.Thread(target=read, args=(connection,)) for connection in connections]
        for reader in readers:
            reader.start()
        assert full.wait(60)
        server.process.send_signal(signal.SIGINT)
        for reader in readers:
            reader.join()
        assert server.process.wait(60) == 0
    answered = sum(status.startswith(b"HTTP/1.1 200") for status in statuses)
    assert answered == earmark("log")["total"] >= 4
    assert any(b"the server is stopping" in status for status in statuses)


def test_many_clients_and_a_kill_lose_nothing(campplus_server, small_corpus):
    rows = [{"path": str(path)} for path in sorted(Path(small_corpus).glob("*20-*.wav"))]
    campplus_server.earmark("enroll", "Stays", voice("June"))
    load = Load(campplus_server, rows, rows, calls_each_round=2)
    load.run(8, 4, kill=True)
    assert set(load.statuses) == {200}
    assert load.forgotten > 0
    assert load.acknowledged <= {one["speaker"] for one in campplus_server.earmark("speakers")["speakers"]}
