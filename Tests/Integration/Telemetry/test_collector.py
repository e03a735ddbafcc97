"""Traces sent through a real collector.

rotel answers 200 even when it loses fields, so the checks read what it forwards.
"""

import gzip
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import pytest
from harness import Receiver, Run, run_probe
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTraceServiceRequest,
)
from opentelemetry.proto.trace.v1.trace_pb2 import ResourceSpans, Span, Status

Forwarded = tuple[Run, ResourceSpans]


def free_port() -> int:
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        return int(reserved.getsockname()[1])


def wait_until_listening(process: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + 20
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    pytest.fail("rotel did not start.")


@contextmanager
def rotel(forwarding_to: str) -> Iterator[str]:
    port = free_port()
    command = [
        str(files("rotel") / "rotel-agent"),
        "start",
        f"--otlp-http-endpoint=127.0.0.1:{port}",
        "--otlp-grpc-endpoint=127.0.0.1:0",
        f"--otlp-exporter-endpoint={forwarding_to}",
        "--otlp-exporter-protocol=http",
        "--otlp-exporter-compression=gzip",
    ]
    with subprocess.Popen(command, env={}) as process:
        try:
            wait_until_listening(process, port)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture(scope="module")
def forwarded(built: Callable[[str], Path]) -> Forwarded:
    with Receiver() as receiver, rotel(receiver.url) as endpoint:
        run = run_probe(
            built("telemetry-probe"),
            endpoint,
            OTEL_SERVICE_NAME="shop",
            OTEL_METRICS_EXPORTER="none",
        )
        assert (run.note("flushed"), run.errors) == ("true", "")
        assert receiver.arrived.wait(20)
    (body,) = receiver.bodies("/v1/traces")
    return run, ExportTraceServiceRequest.FromString(
        gzip.decompress(body)
    ).resource_spans[0]


@pytest.fixture
def spans(forwarded: Forwarded) -> dict[str, Span]:
    return {span.name: span for span in forwarded[1].scope_spans[0].spans}


def test_each_event_is_a_trace_with_its_effects_and_actions_below_it(
    spans: dict[str, Span],
) -> None:
    names = {(span.trace_id, span.span_id): name for name, span in spans.items()}
    parents = {
        name: names.get((span.trace_id, span.parent_span_id))
        for name, span in spans.items()
    }
    assert parents == {
        "ShopEvent.look": None,
        "ShopEvent.signIn": None,
        "effect ShopEvent.signIn": "ShopEvent.signIn",
        "ShopAction.signedIn": "effect ShopEvent.signIn",
        "ShopEvent.pay": None,
        "effect ShopEvent.pay": "ShopEvent.pay",
        "SideEffectError": "effect ShopEvent.pay",
    }
    assert len({span.trace_id for span in spans.values()}) == 3


def test_the_traceparent_that_an_effect_read_names_its_span(
    forwarded: Forwarded, spans: dict[str, Span]
) -> None:
    effect = spans["effect ShopEvent.signIn"]
    assert (
        forwarded[0].note("traceparent")
        == f"00-{effect.trace_id.hex()}-{effect.span_id.hex()}-01"
    )


def test_times_and_kinds_arrive(spans: dict[str, Span]) -> None:
    for span in spans.values():
        assert abs(span.start_time_unix_nano - time.time_ns()) < 120e9
        assert span.end_time_unix_nano > span.start_time_unix_nano
        assert span.kind == Span.SPAN_KIND_INTERNAL


def test_an_error_arrives_as_a_status(spans: dict[str, Span]) -> None:
    status = spans["effect ShopEvent.pay"].status
    assert (status.code, status.message) == (Status.STATUS_CODE_ERROR, "Declined")


def test_attributes_arrive(forwarded: Forwarded, spans: dict[str, Span]) -> None:
    resource = {item.key: item.value for item in forwarded[1].resource.attributes}
    attributes = {item.key: item.value for item in spans["ShopEvent.pay"].attributes}
    assert resource["service.name"].string_value == "shop"
    assert attributes["code.file.path"].string_value.endswith("main.swift")
    assert attributes["code.line.number"].int_value > 0
