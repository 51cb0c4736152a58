"""doctor says the same in text and in JSON."""

import json
import re

import pytest

from tests.cli.usage.programs import gpuqual

CUFFT = {"name": "cufft", "version": "12.0.0.61", "path": "/cuda/libcufft.so.12", "source": "library_path"}
CUBLAS = {"name": "cublas", "version": "99.1.2"}


def doctor(status):
    return json.loads(gpuqual("doctor", "--format", "json", status=status).stdout)


@pytest.mark.parametrize(
    ("gpu", "problems", "state", "status"),
    [
        ("absent", [], "no_gpu", 0),
        ("busy", [], "busy", 3),
        ("broken", [], "broken", 1),
        ("busy", ["cufft cannot be loaded"], "broken", 1),
    ],
)
def test_json_has_the_status_and_the_last_line_of_the_text(pretend, gpu, problems, state, status):
    pretend(gpu={"state": gpu, "problem": 'a "quoted" cause'}, problems=problems)
    answer = doctor(status)
    assert list(answer) == ["state", "exit_status", "line", "gpu", "libraries", "host", "build", "problems", "notes"]
    assert (answer["state"], answer["exit_status"], answer["problems"]) == (state, status, problems)
    assert answer["line"] == gpuqual("doctor", status=status).stdout.splitlines()[-1]
    assert (answer["gpu"]["problem"], answer["libraries"], answer["notes"]) == ('a "quoted" cause', [], [])


def test_a_gpu_that_passes_the_health_check_is_ready(pretend, tmp_path):
    pretend(gpu={"state": "ready", "name": "Model T", "driver": "580.1"})
    worker = tmp_path / "bin/gpuqual-check"
    passing = """if [ "$1" = --worker ]; then read -r id; printf '{"check":{"id":"%s","outcome":"passed"}}\\n' "$id"; exec cat; fi"""  # noqa: E501
    worker.write_text(worker.read_text().replace("\n", f"\n{passing}\n", 1))
    answer = doctor(0)
    assert (answer["state"], answer["gpu"]["driver"]) == ("ready", "580.1")
    assert answer["line"].startswith("READY: ")


def test_a_library_has_its_cuda_release_only_if_that_is_known(pretend):
    pretend(gpu={"state": "busy"}, libraries=[CUFFT, CUBLAS])
    releases = [(one["name"], one["version"], one["cuda_release"]) for one in doctor(3)["libraries"]]
    assert releases == [("cufft", "12.0.0.61", "13.0"), ("cublas", "99.1.2", None)]
    text = gpuqual("doctor", status=3).stdout
    assert re.search(r"^ *cufft +12.0.0.61 \(CUDA 13.0\) /cuda/libcufft.so.12$", text, re.MULTILINE)
    assert re.search(r"^ *cublas +99.1.2$", text, re.MULTILINE)


def test_the_notes_are_the_same_in_both_forms(pretend):
    host = {"name": "node7", "environment": {"CUDA_HOME": "/opt/cuda"}}
    pretend(gpu={"state": "busy"}, libraries=[CUFFT, CUBLAS], host=host, build={"cuda_compiler": "13.0"})
    answer = doctor(3)
    assert (answer["host"]["name"], answer["build"]["cuda_compiler"]) == ("node7", "13.0")
    assert [note.split(",")[0] for note in answer["notes"]] == [
        "cufft comes from LD_LIBRARY_PATH",
        "cusolver cannot be loaded",
    ]
    assert gpuqual("doctor", status=3).stdout.splitlines()[-3:-1] == answer["notes"]
