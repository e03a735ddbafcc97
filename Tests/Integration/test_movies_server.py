"""Movies against its own server, and against a collector, over real sockets."""

import json
import os
import pty
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from movies_support import STRATEGIES, Movies

SERVER = Path(__file__).parents[2] / "Examples" / "Movies" / "Server" / "server.py"


@pytest.fixture
def movies(built: Callable[[str], Path], tmp_path: Path) -> Movies:
    return Movies(built("movies"), tmp_path)


@contextmanager
def server(folder: Path, *options: str | Path) -> Iterator[str]:
    """Runs the server on a free port, and gives its URL."""
    with subprocess.Popen(
        [sys.executable, SERVER, "--port", "0", *options],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()


@contextmanager
def serving(handler: type[BaseHTTPRequestHandler]) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as listener:
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{listener.server_port}"
        finally:
            listener.shutdown()


def spoiling(url: str, faults: list[str]) -> type[BaseHTTPRequestHandler]:
    """A proxy for the server at `url`. Each save reaches it, and has its reply spoilt by the next fault."""

    class Proxy(BaseHTTPRequestHandler):
        def relay(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            connection = HTTPConnection(url.removeprefix("http://"))
            connection.request(self.command, self.path, body or None)
            reply = connection.getresponse().read()
            fault = faults.pop(0) if body and faults else None
            if fault != "dropped":
                self.send_response(200)
                self.end_headers()
                self.wfile.write(reply[:-2] if fault == "broken" else reply)

        do_GET = do_PATCH = relay

    return Proxy


def test_a_dropped_connection_is_retried(movies: Movies) -> None:
    faults = ["dropped", "dropped"]
    with server(movies.home) as url, serving(spoiling(url, faults)) as proxy:
        assert movies.watched("toggle 1", "--server", proxy) == ["12 Angry Men (1957)"]
    assert faults == []


def test_broken_json_is_reported_and_a_refresh_finds_the_truth(movies: Movies) -> None:
    with server(movies.home) as url, serving(spoiling(url, ["broken"])) as proxy:
        result = movies.run(
            "search jaws; toggle 1; list; refresh; list", "--server", proxy
        )
    assert "not the JSON that was expected" in result.stderr
    assert result.stdout == "1. [ ] Jaws (1975)\n1. [x] Jaws (1975)\n"


def test_a_thousand_rapid_searches_end_on_the_last(movies: Movies) -> None:
    keyboard, terminal = pty.openpty()
    drawn = threading.Event()

    def watch_the_screen() -> None:
        with suppress(OSError):
            while screen := os.read(keyboard, 1 << 16):
                if b"Angry" in screen:
                    drawn.set()

    with server(movies.home, "--latency", "10") as url:
        command = [str(movies.program), "--server", url, "--log-file", "log"]
        with subprocess.Popen(
            command,
            stdin=terminal,
            stdout=terminal,
            cwd=movies.home,
            env=movies.environment,
        ) as process:
            try:
                os.close(terminal)
                threading.Thread(target=watch_the_screen, daemon=True).start()
                assert drawn.wait(30)
                for number in range(999):
                    os.write(keyboard, b"/\x7f%c\r" % b"aeiou"[number % 5])
                    time.sleep(number % 8 / 1000)
                os.write(keyboard, b"/\x7fjaws\r")
                log = movies.home / "log"
                deadline = time.monotonic() + 60
                while 'showMatches(["Jaws (1975)"])' not in log.read_text():
                    assert process.poll() is None and time.monotonic() < deadline
                    time.sleep(0.1)
                os.write(keyboard, b" q")
                assert process.wait(30) == 0
            finally:
                process.kill()
        assert movies.watched("", "--server", url) == ["Jaws (1975)"]
    assert log.read_text().count("SearchEvent.didSubmit") == 1000
    assert "SearchAction.fail" not in log.read_text()


def test_marks_outlive_the_server_and_undo_reaches_it(movies: Movies) -> None:
    with server(movies.home) as url:
        movies.output("search jaws; toggle 1; search; watch-all; undo", "--server", url)
    with server(movies.home) as url:
        assert movies.watched("", "--server", url) == ["Jaws (1975)"]
    assert not movies.library.exists()


def test_the_server_and_the_embedded_service_agree(movies: Movies) -> None:
    titles: list[object] = [f"Film {number}" for number in range(1200)]
    titles += ["Romeo + Juliet", "50% & _more", "Straße", "Smørbrød", "Ame\u0301", 1917]
    rows = [{"title": title, "year": "2000", "cast": ["Ann"]} for title in titles]
    rows += [{"title": "Twin", "year": 2000, "cast": [name]} for name in "ABB"]
    films = movies.home / "films.json"
    films.write_text(json.dumps(rows), encoding="utf-8-sig")
    searches = ["+", "% &", "_", "STRASSE", "smorbrod", "AMÉ", "1917", "twin"]
    commands = "; ".join(f"search {text}; watch-all; details 1" for text in searches)
    commands += "; download 1; search; list"
    libraries = movies.home / "local.json", movies.home / "remote.json"
    local = movies.output(commands, "--catalog", films, "--library", libraries[0])
    with server(movies.home, "--catalog", films) as url:
        remote = movies.output(commands, "--server", url, "--library", libraries[1])
    assert remote[-1] == "1209. [x] Twin (2000)"
    assert [row.replace("é", "e\u0301") for row in remote] == local
    assert movies.watched("", "--catalog", films, "--library", libraries[1]) == (
        movies.watched("", "--catalog", films, "--library", libraries[0])
    )


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_slow_500_leaves_the_film_unwatched(movies: Movies, strategy: str) -> None:
    with server(movies.home, "--fail-rate", "1", "--latency", "20") as url:
        options = ("--server", url, "--strategy", strategy)
        result = movies.run("search jaws; toggle 1; list", *options)
    assert result.stdout == "1. [ ] Jaws (1975)\n"
    assert "status 500" in result.stderr


def test_a_server_that_is_down_is_reported(movies: Movies) -> None:
    with server(movies.home) as url:
        pass
    result = movies.run("list", "--server", url)
    assert (result.returncode, result.stdout) == (1, "")
    assert "Could not load the films" in result.stderr


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("GET", "/movies?offset=-1", None, 400),
        ("GET", "/credits?id=none", None, 404),
        ("PATCH", "/marks", "{", 400),
        ("PATCH", "/marks", '{"Jaws (1975)": 1}', 400),
        ("PATCH", "/marks", '{"Jaws (1975)": true, "none": true}', 404),
    ],
)
def test_a_bad_request_changes_nothing(
    tmp_path: Path, method: str, path: str, body: str | None, status: int
) -> None:
    with server(tmp_path) as url:
        connection = HTTPConnection(url.removeprefix("http://"))
        connection.request(method, path, body)
        reply = connection.getresponse()
        assert (reply.status, list(json.load(reply))) == (status, ["error"])
        connection.request("GET", "/marks")
        assert json.load(connection.getresponse()) == {}


@pytest.mark.parametrize("path", ["", "/v1/traces", "/v1/metrics/"])
def test_traces_and_metrics_reach_a_collector_by_exit(
    movies: Movies, path: str
) -> None:
    received: dict[str, bytes] = {}

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            received[self.path] = received.get(self.path, b"") + body
            self.send_response(200)
            self.end_headers()

    with serving(Collector) as url:
        movies.output("toggle 1", "--otlp", url + path)
    assert b"didTapWatchToggle" in received["/v1/traces"]
    assert b"MovieListEvent" in received["/v1/metrics"]


def test_a_collector_that_hangs_is_reported(movies: Movies) -> None:
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        result = movies.run("toggle 1", "--otlp", url)
    assert result.returncode == 0
    assert "waiting for the collector" in result.stderr
    assert "did not reach the collector" in result.stderr
