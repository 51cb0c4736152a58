"""Every command keeps its flags, and the values that they take by name."""

import json
import re

import pytest

from tests.released.programs import RELEASED, call, gpuqual, released

FLAGS = released("flags.json")
BEFORE = RELEASED / "before.jsonl.gz"
AFTER = RELEASED / "after.jsonl.gz"
CASE = "fft/c2c/f32/8/impl=fftw"


@pytest.mark.parametrize("command", FLAGS)
def test_the_help_of_a_command_lists_its_flags(command):
    text = call(*command.split(), "--help")
    # The options of the C++ programs each start a line. A mention in another option's description does not count.
    if command != "gpuqual-slurm":
        text = " ".join(re.findall(r"^ {1,14}(-[\w-]+(?:, *-[\w-]+)*)", text, re.MULTILINE))
    assert sorted(set(FLAGS[command]) - set(re.findall(r"[\w-]+", text))) == []


@pytest.mark.parametrize("name", ["terminal", "markdown", "json", "junit", "html"])
def test_compare_keeps_its_formats(name):
    assert gpuqual("compare", BEFORE, AFTER, "--format", name, statuses=(0, 1, 3))


@pytest.mark.parametrize(("name", "file"), [("html", "index.html"), ("markdown", "README.md"), ("csv", "results.csv")])
def test_report_keeps_its_formats(tmp_path, name, file):
    gpuqual("report", BEFORE, "--format", name, "-o", tmp_path)
    assert (tmp_path / file).stat().st_size > 0


@pytest.mark.parametrize("name", ["terminal", "ctest", "selector"])
def test_cards_keeps_its_formats(name):
    gpuqual("cards", "--format", name, statuses=(0, 1))


@pytest.mark.parametrize(
    ("program", "flag", "key"),
    [
        ("gpuqual-check", "--describe", "description"),
        ("gpuqual-check", "--machine", "machine"),
        ("gpuqual-check", "--cards", "revision"),
        ("gpuqual-check", "--worker", "check"),
        ("gpuqual-check", "--rehearse", "rehearsal"),
        ("gpuqual-bench", "--worker", "timing"),
    ],
)
def test_a_worker_keeps_the_hidden_flags_with_which_ab_drives_another_build(program, flag, key):
    assert key in json.loads(call(program, flag, stdin=CASE + "\n").splitlines()[-1])
