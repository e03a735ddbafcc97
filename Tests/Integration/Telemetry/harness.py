"""A small store to run as a program, and a server on loopback for it to export to."""

import subprocess
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Self

PASSWORD = "hunter2"


@dataclass
class Run:
    """What the probe printed: Prometheus text, with its other findings as comments."""

    text: str
    errors: str

    def note(self, name: str) -> str:
        prefix = f"# {name} "
        (line,) = (line for line in self.text.splitlines() if line.startswith(prefix))
        return line.removeprefix(prefix)


def run_probe(probe: Path, endpoint: str, **variables: str) -> Run:
    """Runs the probe with no environment but `variables`."""
    result = subprocess.run(
        [probe, endpoint],
        env=variables,
        capture_output=True,
        text=True,
        timeout=60,
        check=True,
    )
    return Run(result.stdout, result.stderr)


@dataclass
class Request:
    path: str
    headers: Message
    body: bytes
    time: float = field(default_factory=time.monotonic)


@dataclass
class Answer:
    """A status of `None` closes the connection without a word."""

    status: int | None = 200
    headers: dict[str, str] = field(default_factory=dict)
    hangs: bool = False


class Receiver(ThreadingHTTPServer):
    """Keeps every request. It gives its answers in order, and 200 from then on."""

    def __init__(self, *answers: Answer) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers = list(answers)
        self.requests: list[Request] = []
        self.arrived = threading.Event()
        self.closing = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.02,)).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()

    def bodies(self, path: str) -> list[bytes]:
        return [request.body for request in self.requests if request.path == path]


class Handler(BaseHTTPRequestHandler):
    server: Receiver

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(Request(self.path, self.headers, body))
        self.server.arrived.set()
        answer = self.server.answers.pop(0) if self.server.answers else Answer()
        if answer.hangs:
            self.server.closing.wait()
        elif answer.status is not None:
            self.send_response(answer.status)
            for name, value in {"Content-Length": "0", **answer.headers}.items():
                self.send_header(name, value)
            self.end_headers()

    do_GET = do_POST

    def log_message(self, format: str, *args: object) -> None:
        pass
