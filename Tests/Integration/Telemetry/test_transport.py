"""The exporter's own HTTP client, against servers that behave badly."""

import socket
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pytest
from harness import Answer, Receiver, Run, run_probe

Probe = Callable[..., Run]


@pytest.fixture
def probe(built: Callable[[str], Path]) -> Probe:
    return partial(run_probe, built("telemetry-probe"), OTEL_METRICS_EXPORTER="none")


def test_the_headers_on_the_wire_are_exact(probe: Probe) -> None:
    with Receiver() as receiver:
        probe(
            receiver.url + "/otlp/",
            OTEL_EXPORTER_OTLP_HEADERS="Authorization=Bearer%20abc",
        )
    (request,) = receiver.requests
    assert request.path == "/otlp/v1/traces"
    assert request.headers.get_all("Content-Type") == ["application/json"]
    assert request.headers.get_all("Authorization") == ["Bearer abc"]


def test_retry_after_is_waited_out(probe: Probe) -> None:
    with Receiver(Answer(429, {"retry-after": "2"})) as receiver:
        assert probe(receiver.url).note("flushed") == "true"
    first, second = receiver.requests
    assert second.body == first.body
    assert second.time - first.time >= 2


@pytest.mark.parametrize(
    "answer", [Answer(status=None), Answer(hangs=True)], ids=["closed", "hung"]
)
def test_a_request_with_no_answer_is_sent_again(probe: Probe, answer: Answer) -> None:
    with Receiver(answer) as receiver:
        run = probe(receiver.url, OTEL_EXPORTER_OTLP_TIMEOUT="1500")
    assert run.note("flushed") == "true"
    assert len(receiver.requests) == 2


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_a_failure_and_is_not_followed(probe: Probe, status: int) -> None:
    with (
        Receiver() as other,
        Receiver(Answer(status, {"Location": other.url})) as receiver,
    ):
        run = probe(receiver.url)
    assert other.requests == []
    assert run.note("flushed") == "false"
    assert f"answered {status}" in run.errors


def test_a_refused_key_is_told_and_not_sent_again(probe: Probe) -> None:
    with Receiver(Answer(401, {"WWW-Authenticate": 'Basic realm="otlp"'})) as receiver:
        run = probe(receiver.url)
    assert len(receiver.requests) == 1
    assert "answered 401" in run.errors


def test_a_dead_collector_is_told_once(probe: Probe) -> None:
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        run = probe(url, OTEL_BSP_EXPORT_TIMEOUT="1200")
    assert run.note("flushed") == "false"
    assert run.errors.splitlines() == [
        f"SluiceOTLP: Sending spans to {url}/v1/traces: the connection failed (nothing is listening there)."
    ]
