"""What scripts read keeps its names. An output may gain keys, and the CSV may gain columns at its end."""

import json

import pytest

from tests.released.outputs import OUTPUTS, check_of, keys_in, rounds_of, scale_times, set_outcome, stored_run
from tests.released.programs import RELEASED, gpuqual, released, write_record

CASE = "fft/c2c/f32/1024x1024"


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_json_output_keeps_its_keys(tmp_path, name):
    assert sorted(set(released("keys.json")[name]) - keys_in(OUTPUTS[name](tmp_path))) == []


def test_a_run_keeps_its_files_and_the_order_of_its_columns(tmp_path):
    gpuqual("run", "fft/c2c/f32/8/impl=fftw", "--check-only", "-o", tmp_path)
    for name in ("results.jsonl", "summary.md", "report.html", "junit.xml", "benchmark.json", "workers.log"):
        assert (tmp_path / name).exists()
    expected, written = ((one / "results.csv").read_text().splitlines()[0].split(",") for one in (RELEASED, tmp_path))
    assert written[: len(expected)] == expected


def vanish(lines):
    lines[0]["cases"] = [case for case in lines[0]["cases"] if case["id"] != CASE]
    lines[:] = [line for line in lines if line.get("id") != CASE]


def plan_slowly(lines):
    for timing in rounds_of(lines, CASE):
        timing["plan_ms"] *= 50


def grow_error(lines):
    for check in check_of(lines, CASE)["checks"]:
        check["value"] = 0.95 * check["limit"]


WRONG = [{"metric": "l2", "value": 1, "limit": 0.5, "execution": 1}]
# For each kind of finding, a change that causes it and a bound that accepts it.
CHANGES = {
    "wrong": (lambda lines: set_outcome(lines, CASE, outcome="failed", checks=WRONG), "any"),
    "crashed": (lambda lines: set_outcome(lines, CASE, outcome="error", cause="crash"), "any"),
    "hung": (lambda lines: set_outcome(lines, CASE, outcome="error", cause="timeout"), "any"),
    "skipped": (lambda lines: set_outcome(lines, CASE, outcome="skipped", cause="unsupported"), "any"),
    "vanished": (vanish, "any"),
    "slower": (lambda lines: scale_times(lines, CASE, 2), "150%"),
    "slower_planning": (plan_slowly, "100x"),
    "memory": (lambda lines: check_of(lines, CASE)["memory"].update(peak_bytes=1 << 29), "512 MiB"),
    "leak": (lambda lines: check_of(lines, CASE)["memory"].update(leaked_bytes=1 << 20), "2MiB"),
    "error_growth": (grow_error, "any"),
}


def compare(directory, after, entry, status):
    (directory / "accept.txt").write_text(entry)
    before = write_record(stored_run(1), directory / "before")
    arguments = before, write_record(after, directory / "after"), "--accept", directory / "accept.txt"
    return json.loads(gpuqual("compare", *arguments, "--format=json", statuses=status))


@pytest.mark.parametrize("kind", CHANGES)
def test_a_kind_of_finding_keeps_its_name_in_accept_files_and_json(tmp_path, kind):
    change, bound = CHANGES[kind]
    after = stored_run(2, driver="590.1")
    change(after)
    comparison = compare(tmp_path, after, f"{CASE} {kind} {bound} Reviewed.\n", (0, 3))
    assert [(one["id"], one["kind"]) for one in comparison["accepted"]] == [(CASE, kind)]


@pytest.mark.parametrize("entry", ["still_failing any", "known any", "slower_first_plan 2x"])
def test_an_accept_file_may_name_the_other_kinds(tmp_path, entry):
    assert compare(tmp_path, stored_run(2, driver="590.1"), f"{CASE} {entry} Reviewed.\n", (0,))["accepted"] == []
