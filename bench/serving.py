"""`earmark serve` on a free port of the loopback, and a client for it."""

import http.client
import json
import signal
import ssl
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlencode, urlsplit

from bench.corpora import EARMARK

BOUNDARY = "b0undary-of-the-f0rm"


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self) -> Any:  # noqa: ANN401
        return json.loads(self.body)


def form(files: Sequence[tuple[str, Path]]) -> bytes:
    """Each file follows the name of its field."""
    head = '--{}\r\nContent-Disposition: form-data; name="{}"; filename="{}"\r\n\r\n'
    parts = [head.format(BOUNDARY, field, path.name).encode() + path.read_bytes() + b"\r\n" for field, path in files]
    return b"".join(parts) + f"--{BOUNDARY}--\r\n".encode()


class Server:
    def __init__(self, *options: object, environment: Mapping[str, str] | None = None) -> None:
        command = [str(EARMARK), "serve", "--port", "0", *map(str, options)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment)
        assert self.process.stdout
        self.url = self.process.stdout.readline().decode().strip()
        self.process.stdout.close()
        self.port = urlsplit(self.url).port or 0
        self.tls: ssl.SSLContext | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.send_signal(signal.SIGTERM)
        self.process.wait(60)

    def connect(self) -> http.client.HTTPConnection:
        if self.tls:
            return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=120, context=self.tls)
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def send(
        self,
        method: str,
        path: str,
        body: bytes | Sequence[tuple[str, Path]] = b"",
        headers: Mapping[str, str] | None = None,
        **query: object,
    ) -> Reply:
        """On a connection of its own."""
        all_headers = dict(headers or {})
        if not isinstance(body, bytes):
            body, all_headers["Content-Type"] = form(body), f"multipart/form-data; boundary={BOUNDARY}"
        connection = self.connect()
        try:
            connection.request(method, path + "?" * bool(query) + urlencode(query), body or None, all_headers)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def megabytes(self, field: str = "VmRSS") -> float:
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024
