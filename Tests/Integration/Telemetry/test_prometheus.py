"""The Prometheus text, read by Prometheus's own checker."""

import re
import subprocess
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import pytest
from harness import PASSWORD, Receiver, run_probe

Find = Callable[[str], Path]


@pytest.fixture(scope="module")
def text(built: Find) -> str:
    with Receiver() as receiver:
        return run_probe(built("telemetry-probe"), receiver.url).text


def check(promtool: Path, text: str) -> tuple[int, str]:
    result = subprocess.run(
        [promtool, "check", "metrics"],
        input=text,
        capture_output=True,
        text=True,
        timeout=30,
        check=False,
    )
    return result.returncode, result.stdout + result.stderr


def test_promtool_finds_nothing_wrong(installed: Find, text: str) -> None:
    assert 'sluice_messages_handled_total{kind="event",type="ShopEvent"} 3' in text
    assert check(installed("promtool"), text) == (0, "")


def test_promtool_would_notice_a_fault(installed: Find, text: str) -> None:
    status, _ = check(installed("promtool"), text.replace("_total", ""))
    assert status != 0


def test_every_histogram_rises_to_an_infinite_bucket_equal_to_its_count(
    text: str,
) -> None:
    """promtool does not check this."""
    buckets: dict[tuple[str, str], list[tuple[float, int]]] = defaultdict(list)
    for name, labels, bound, total in re.findall(
        r'(?m)^(\w+)_bucket\{(.*?),?le="(.+)"\} (\d+)$', text
    ):
        buckets[name, labels].append((float(bound), int(total)))
    counts = re.findall(r"(?m)^(\w+)_count(?:\{(.*)\})? (\d+)$", text)

    assert len({name for name, _, _ in counts}) == text.count(" histogram\n") == 4
    for name, labels, count in counts:
        bounds, totals = zip(*buckets[name, labels], strict=True)
        assert list(bounds) == sorted(set(bounds))
        assert list(totals) == sorted(totals)
        assert (bounds[-1], totals[-1]) == (float("inf"), int(count))


def test_the_text_holds_no_payload(text: str) -> None:
    assert PASSWORD not in text
