"""Colour, the progress bar and --quiet."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.cli.usage.programs import PLUGIN, Terminal, gpuqual, on_terminal

CASE = "fft/c2c/f32/8/impl=fftw"
CHECK = (CASE, "--check-only")
RED, GREEN, YELLOW = "\033[1;31m", "\033[1;32m", "\033[1;33m"
ERASE = "\r\033[K"


def without_colour(text):
    return re.sub("\033\\[[\\d;]*m", "", text)


def screen(output):
    """Returns the lines that remain on a terminal."""
    return [line.rpartition(ERASE)[2] for line in without_colour(output).split("\n")]


def bars(output):
    return re.findall(re.escape(ERASE) + "([^\r\n]+)(?=\r)", without_colour(output))


@pytest.mark.parametrize(
    ("line", "status", "coloured"),
    [
        ("doctor", 0, YELLOW + "NO GPU"),
        ("fit fft/c2c/f32/2^34 --memory 1G --no-alternatives", 1, RED + "DOES NOT FIT"),
        ("merge shard", 3, YELLOW + "NO VERDICT"),
        (f"run --device all {CASE} --check-only", 0, GREEN + "PASS"),
        ("nosuch", 2, RED + "gpuqual:"),
    ],
)
def test_the_last_line_has_colour_only_on_a_terminal_that_wants_it(line, status, coloured):
    gpuqual("run", *CHECK, "fft/c2c/f32/9/impl=fftw", "--shard", "1/2", "-o", "shard")
    assert on_terminal(*line.split()).split("\n")[-2].startswith(coloured + "\033[0m")
    assert "\033" not in on_terminal(*line.split(), NO_COLOR="1").replace(ERASE, "")
    assert "\033" not in on_terminal(*line.split(), TERM="dumb")
    piped = gpuqual(*line.split(), status=status)
    assert "\033" not in piped.stdout + piped.stderr


def test_each_stream_has_colour_by_itself():
    assert YELLOW + "gpuqual:" in Terminal("sh", "-c", '"$@" >out', "-", "gpuqual", "run", *CHECK, *PLUGIN).finish()
    assert "\033" not in Path("out").read_text()
    assert GREEN + "PASS" in Terminal("sh", "-c", '"$@" 2>err', "-", "gpuqual", "run", *CHECK, *PLUGIN).finish()
    assert "\033" not in Path("err").read_text()


def test_json_has_no_colour_on_a_terminal():
    assert json.loads(on_terminal("doctor", "--format", "json"))["state"] == "no_gpu"


@pytest.mark.parametrize("columns", [20, 60, 120])
def test_the_bar_fits_the_terminal_and_leaves_nothing_behind(columns):
    output = on_terminal("run", CASE, "--rounds", 2, "-o", "out", columns=columns)
    assert bars(output)
    assert all(re.match(r"(\[[#.]+\] )?[ \d]\d%", bar) and len(bar) < columns for bar in bars(output))
    assert screen(output)[0] == "Run directory: out"


def test_the_bar_covers_checking_and_all_rounds_and_an_interruption_erases_it():
    Path("hold").touch()
    run = Terminal("gpuqual", "run", *PLUGIN, "test.misbehave/stall/timed", "--rounds", 3, "-o", "out")
    run.read_until(r"25%.*timing, round 1 of 3: 1/1")
    run.type("\x03")
    lines = screen(run.finish())
    assert lines[0].startswith("gpuqual: stopped: ")
    assert lines[-2].startswith("NO VERDICT")
    assert not any("25%" in line for line in lines)


def test_a_log_gets_a_plain_line_for_each_phase():
    lines = gpuqual("run", CASE, "--rounds", 2).stderr.splitlines()
    phases = [line for line in lines if line.endswith("1 case")]
    assert phases == ["checking: 1 case", "timing, round 1 of 2: 1 case", "timing, round 2 of 2: 1 case"]


def only_line(ended):
    assert ended.stderr == ""
    (line,) = ended.stdout.splitlines()
    return line


def test_quiet_prints_only_the_verdict_of_a_run_a_comparison_and_a_merge():
    assert only_line(gpuqual("run", *CHECK, "-o", "before", "-q")).startswith("PASS")
    assert only_line(gpuqual("run", "--against", "before", "--check-only", "-q")).startswith("PASS")
    gpuqual("run", *CHECK, "--against", "before", "--shard", "1/1", "-o", "shard")
    assert only_line(gpuqual("merge", "shard", "-q")).startswith("PASS")
    assert len(on_terminal("run", *CHECK, "-q").splitlines()) == 1


def test_quiet_prints_only_the_verdict_of_ab():
    shutil.copy(PLUGIN[1], "copy.so")
    ended = gpuqual("ab", PLUGIN[1], "copy.so", "test.misbehave/right", "--check-only", "--quiet")
    assert only_line(ended).startswith("PASS")


def test_quiet_prints_a_line_for_each_gpu_and_then_the_verdict():
    ended = gpuqual("run", "--device", "all", *PLUGIN, "test.misbehave/wrong", "--quiet", status=1)
    assert [line[:10] for line in ended.stdout.splitlines()] == ["host: FAIL", "FAIL: the "]
    assert ended.stderr == ""


def test_quiet_keeps_warnings_and_errors():
    assert "--plugin tests nothing" in gpuqual("run", *CHECK, *PLUGIN, "--quiet").stderr
    gpuqual("run", *CHECK, "fft/c2c/f32/9/impl=fftw", "--shard", "1/2", "-o", "shard")
    assert gpuqual("merge", "shard", "--quiet", status=3).stderr == gpuqual("merge", "shard", status=3).stderr != ""


@pytest.mark.parametrize("name", ["json", "junit", "markdown", "html"])
def test_verbosity_changes_no_format_but_the_terminals(name):
    gpuqual("run", *CHECK, "-o", "before")
    quiet = gpuqual("run", "--against", "before", "--check-only", "-o", "after", "--format", name, "--quiet")
    assert quiet.stderr == ""
    assert len(quiet.stdout) > 200
    texts = {gpuqual("compare", "before", "after", "--format", name, *flag).stdout for flag in ([], ["-q"], ["-v"])}
    assert len(texts) == 1


def test_a_merged_run_keeps_the_label_of_its_shards_unless_it_is_given_one():
    gpuqual("run", *CHECK, "--shard", "1/1", "--label", "new driver", "-o", "shard")
    assert "new driver" in gpuqual("merge", "shard").stdout
    assert "renamed" in gpuqual("merge", "shard", "--label", "renamed").stdout
