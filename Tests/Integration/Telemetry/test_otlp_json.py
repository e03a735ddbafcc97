"""Requests, read and written again by OpenTelemetry's own JSON classes.

They drop a field that they do not know and respell a value of the wrong type, so a
request that comes back unchanged follows the schema.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from harness import PASSWORD, Receiver, run_probe
from opentelemetry.proto_json.collector.metrics.v1.metrics_service import (
    ExportMetricsServiceRequest,
)
from opentelemetry.proto_json.collector.trace.v1.trace_service import (
    ExportTraceServiceRequest,
)


@pytest.fixture(scope="module")
def receiver(built: Callable[[str], Path]) -> Receiver:
    with Receiver() as receiver:
        run_probe(built("telemetry-probe"), receiver.url)
    return receiver


def without_empty_lists(value: Any) -> Any:
    """Protobuf does not tell an empty list from an absent one."""
    if isinstance(value, dict):
        return {
            key: without_empty_lists(item) for key, item in value.items() if item != []
        }
    if isinstance(value, list):
        return [without_empty_lists(item) for item in value]
    return value


def test_metrics_survive_a_round_trip(receiver: Receiver) -> None:
    body = receiver.bodies("/v1/metrics")[0]
    again = ExportMetricsServiceRequest.from_json(body).to_dict()
    assert again == without_empty_lists(json.loads(body))


def test_spans_survive_a_round_trip(receiver: Receiver) -> None:
    (body,) = receiver.bodies("/v1/traces")
    again = ExportTraceServiceRequest.from_json(body).to_dict()
    assert again == without_empty_lists(json.loads(body))


def test_histograms_are_consistent_and_hold_what_happened(receiver: Receiver) -> None:
    request = ExportMetricsServiceRequest.from_json(receiver.bodies("/v1/metrics")[0])
    totals = {}
    for metric in request.resource_metrics[0].scope_metrics[0].metrics:
        if metric.histogram is None:
            continue
        for point in metric.histogram.data_points:
            assert len(point.bucket_counts) == len(point.explicit_bounds) + 1
            assert sum(point.bucket_counts) == point.count
            assert 0 < (point.start_time_unix_nano or 0) <= (point.time_unix_nano or 0)
        totals[metric.name] = sum(
            sum(point.bucket_counts) for point in metric.histogram.data_points
        )
    assert totals == {
        "sluice.message.duration": 5,
        "sluice.reduce.duration": 2,
        "sluice.queue.depth": 5,
        "sluice.effect.duration": 2,
    }


def test_no_request_holds_a_payload(receiver: Receiver) -> None:
    assert receiver.requests
    assert all(PASSWORD.encode() not in request.body for request in receiver.requests)
