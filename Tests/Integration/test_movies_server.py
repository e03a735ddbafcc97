"""Movies against its own server, and against a collector, over real sockets."""

import json
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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


def test_traces_and_metrics_reach_a_collector_by_exit(movies: Movies) -> None:
    received: dict[str, bytes] = {}

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            received[self.path] = received.get(self.path, b"") + body
            self.send_response(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Collector) as collector:
        threading.Thread(target=collector.serve_forever, daemon=True).start()
        movies.output("toggle 1", "--otlp", f"http://127.0.0.1:{collector.server_port}")
        collector.shutdown()
    assert b"didTapWatchToggle" in received["/v1/traces"]
    assert b"MovieListEvent" in received["/v1/metrics"]
