"""Small compressed records that expand to gigabytes are rejected at a size limit, using little memory."""

import copy
import gzip
import json
import os
import subprocess

import pytest

MIB = 1 << 20
MOST_MEMORY_BYTES = 400 * MIB
MARK = "MARK"
ID = "fft/c2c/f32/8"
CASE = {"id": ID, "family": "fft", "timed": True}
HEADER = {"format": 1, "settings": {"rounds": 5}, "cases": [CASE]}
CHECK = {"type": "check", "id": ID, "outcome": "passed"}
TIMING = {"type": "timing", "id": ID, "outcome": "passed", "round": 1}
FAILED = {"outcome": "failed"}
BUSY = {"outcome": "skipped", "cause": "busy"}
RESUME = {"type": "resume"}


def line(value):
    return json.dumps(value) + "\n"


def packed(text):
    return gzip.compress(text.encode(), compresslevel=1)


def repeated(text, mebibytes):
    """A gzip file may consist of many members, so one mebibyte is compressed once."""
    member = text * max(1, MIB // len(text))
    return gzip.compress(member.encode()) * (mebibytes * MIB // len(member))


def around(value, path):
    """The text of a record before and after the member of `value` at `path`."""
    value = parent = copy.deepcopy(value)
    *parents, name = path.split(".")
    for key in parents:
        parent = parent[0] if key == "0" else parent.setdefault(key, {})
    parent[name] = MARK
    return (("" if "format" in value else line(HEADER)) + line(value)).split(json.dumps(MARK))


@pytest.fixture
def expect_refusal(tmp_path):
    def expect(*members):
        record = tmp_path / "results.jsonl.gz"
        record.write_bytes(b"".join(members))
        command = [os.environ["GPUQUAL"], "report", record, "-o", tmp_path / "report"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        assert os.waitstatus_to_exitcode(status) == 2, output
        assert "the limit of" in output
        # This includes the peak of the process that started it, so no test here may take much memory itself.
        assert usage.ru_maxrss * 1024 < MOST_MEMORY_BYTES

    return expect


@pytest.mark.parametrize(
    ("value", "path", "item"),
    [
        (HEADER, "cases", "{}"),
        (HEADER, "cases", '{"id":"a"}'),
        (HEADER, "cases.0.shape", "0"),
        (HEADER, "known_issues", "{}"),
        (HEADER, "settings.plugins", '""'),
        (HEADER, "unknown", "{}"),
        (CHECK, "checks", "{}"),
        (TIMING, "checks", "{}"),
        (TIMING, "samples_ms", "{}"),
        (TIMING, "samples_ms", "0"),
        (RESUME, "machine.libraries", "{}"),
        ({"type": "unknown"}, "items", "{}"),
    ],
)
def test_an_array_of_480_mib_is_refused(expect_refusal, value, path, item):
    before, after = around(value, path)
    expect_refusal(packed(before + "["), repeated(item + ",", 480), packed(item + "]" + after))


@pytest.mark.parametrize(
    ("value", "path", "item"),
    [
        (HEADER, "cases", "{}"),
        (HEADER, "cases.0.libraries", '""'),
        (HEADER, "known_issues", "{}"),
        (HEADER, "machine.libraries", "{}"),
        (CHECK, "checks", "{}"),
        (CHECK, "conditions.throttles", '""'),
        (TIMING | FAILED, "checks", "{}"),
        (RESUME, "machine.plugins", "{}"),
        ({"type": "libraries"}, "libraries", "{}"),
    ],
)
def test_a_short_array_that_decodes_to_much_memory_is_refused(expect_refusal, value, path, item):
    before, after = around(value, path)
    expect_refusal(packed(before + "["), repeated(item + ",", 6), packed(item + "]" + after))


@pytest.mark.parametrize(
    ("value", "path"),
    [(HEADER, "cases.0.traits"), (CHECK | FAILED, "observations"), (RESUME, "machine.host.environment")],
)
def test_a_map_that_decodes_to_much_memory_is_refused(expect_refusal, value, path):
    before, after = around(value, path)
    members = ",".join(f'"{key:x}":""' for key in range(700_000))
    expect_refusal(packed(before + "{" + members + "}" + after))


@pytest.mark.parametrize(("value", "path"), [(HEADER, "started"), (CHECK, "reason")])
def test_a_string_of_8_gib_is_refused(expect_refusal, value, path):
    before, after = around(value, path)
    expect_refusal(packed(before + '"'), repeated("a", 8192), packed('"' + after))


LINES = {
    "empty": "\n",
    "spaces": " \r\n",
    "long and blank": " " * MIB + "\n",
    "unknown type": line({"type": "unknown"}),
    "unknown type and empty": line({"type": ""}) + "\n",
    "check": line(CHECK),
    "busy check": line(CHECK | BUSY),
    "round": line(TIMING),
    "disturbed round": line(TIMING | {"disturbed": True}),
    "failed round": line(TIMING | FAILED),
    "round with many samples": line(TIMING | FAILED | {"samples_ms": [0] * 300_000}),
    "long incident": line({"type": "incident", "reason": "a" * MIB}),
    "libraries": line({"type": "libraries", "libraries": [{}] * 1000}),
    "resume": line(RESUME),
    "resume and check": line(RESUME) + line(CHECK) * 100,
    "resume and long busy check": line(RESUME) + line(CHECK | BUSY | {"reason": "a" * MIB}),
    "end": line({"type": "end"}),
}


@pytest.mark.parametrize("name", LINES)
def test_8_gib_of_repeated_lines_are_refused(expect_refusal, name):
    expect_refusal(packed(line(HEADER)), repeated(LINES[name], 8192))


def test_more_rounds_than_a_run_can_have_are_refused(expect_refusal):
    expect_refusal(packed(line(HEADER) + "".join(line(TIMING | {"round": number}) for number in range(2000))))
    expect_refusal(packed(line(HEADER | {"settings": {"rounds": 2_000_000_000}}) + line(CHECK)))


def test_more_libraries_than_a_run_can_map_are_refused(expect_refusal):
    expect_refusal(packed(line(HEADER | {"machine": {"libraries": [{"name": str(n)} for n in range(40_000)]}})))
