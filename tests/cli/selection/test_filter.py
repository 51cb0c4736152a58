"""`gpuqual compare BEFORE AFTER CASE...` judges the selected cases, and never passes for lack of one."""

import json
import os
import subprocess

import pytest

MINE, OTHER, THIRD, ABSENT = (f"fft/c2c/f32/{size}" for size in (8, 16, 32, 64))
COPY = "machine/copy"
WRONG = {"outcome": "failed", "checks": [{"metric": "l2", "value": 2, "limit": 1}]}
TOO_LARGE = {"outcome": "skipped", "cause": "too_large"}
BUSY = {"outcome": "skipped", "cause": "busy"}


def write_run(directory, checks, *, times_ms=None, more=({"type": "end"},), gpu="GPU-1", **settings):
    """Writes a run whose cases pass, apart from what `checks` says of each. Only those in `times_ms` are timed."""
    times_ms = times_ms or {}
    cases = [
        {"id": case, "family": case.split("/")[0], "libraries": ["cufft"], "timed": case in times_ms} for case in checks
    ]
    machine = {"gpu": {"state": "ready", "name": "Model T", "uuid": gpu, "driver": directory.name}}
    settings |= {"rounds": 5, "kept_cache": False}
    lines = [{"format": 1, "run_id": str(directory), "settings": settings, "machine": machine, "cases": cases}]
    lines += [{"type": "check", "id": case, "outcome": "passed"} | check for case, check in checks.items()]
    lines += [
        {"type": "timing", "id": case, "outcome": "passed", "round": number, "samples_ms": [ms]}
        for case, ms in times_ms.items()
        for number in range(1, 6)
    ]
    directory.mkdir(parents=True)
    (directory / "results.jsonl").write_text("".join(json.dumps(line) + "\n" for line in [*lines, *more]))
    return directory


def compare(*arguments, status):
    command = [os.environ["GPUQUAL"], "compare", *map(str, arguments)]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    assert ended.returncode == status, ended.stdout + ended.stderr
    return ended


def verdict(*arguments, status):
    return json.loads(compare(*arguments, "--format", "json", status=status).stdout)


@pytest.fixture
def runs(tmp_path):
    def write(before, after, **of_after):
        return write_run(tmp_path / "before", before), write_run(tmp_path / "after", after, **of_after)

    return write


def test_only_the_selected_cases_decide_and_the_verdict_says_so(runs):
    pair = runs({MINE: {}, OTHER: {}, THIRD: {}}, {MINE: {}, OTHER: WRONG, THIRD: {}})
    compare(*pair, status=1)
    compare(*pair, OTHER, status=1)
    line = verdict(*pair, MINE, status=0)["line"]
    assert "1 of 1 cases compared" in line
    assert "2 more cases not requested" in line
    for form in ("terminal", "markdown", "html"):
        assert "2 cases that you did not select" in compare(*pair, MINE, "--format", form, status=0).stdout


def test_any_spelling_selects_the_canonical_id(runs, tmp_path):
    six = {f"fft/{kind}/{precision}/8": {} for kind in ("c2c", "r2c", "c2r") for precision in ("f32", "f64")}
    pair = runs(six | {OTHER: {}}, six | {OTHER: WRONG})
    (tmp_path / "sizes.csv").write_text("nx,batch\n8,1\n")
    assert verdict(*pair, "8", status=0)["compared"] == 6
    assert verdict(*pair, "--suite", tmp_path / "sizes.csv", status=0)["compared"] == 6
    assert verdict(*pair, "FFT/c2c/f32/2^3/batch=1", status=0)["compared"] == 1


def test_a_plugins_case_needs_no_plugin(runs):
    pair = runs({"acme.blur/8": {}, "acme.blur/9": {}}, {"acme.blur/8": {}, "acme.blur/9": WRONG})
    compare(*pair, "acme.blur/2^3", status=0)
    compare(*pair, "acme.blur/{8,9}", status=1)


def test_a_selection_that_matches_nothing_is_bad_usage(runs):
    pair = runs({MINE: {}}, {MINE: {}})
    assert ABSENT in compare(*pair, ABSENT, "--allow-skips", status=2).stderr
    assert "no such family" in compare(*pair, MINE, "ftt/8", status=2).stderr


def test_a_named_case_that_neither_run_has_prevents_a_pass(runs):
    pair = runs({MINE: {}}, {MINE: {}})
    assert ABSENT in verdict(*pair, MINE, ABSENT, status=3)["line"]
    allowed = compare(*pair, MINE, ABSENT, "--allow-skips", status=0)
    assert "1 of 2 cases compared" in allowed.stdout
    assert ABSENT in allowed.stderr


def test_a_named_case_that_one_run_lacks_prevents_a_pass(runs):
    many = {f"fft/c2c/f64/{size}": {} for size in range(1, 21)}
    shorter, longer = runs(many, many | {MINE: {}})
    selection = ("fft/c2c/f64/{1..20}", MINE)
    assert MINE in verdict(shorter, longer, *selection, status=3)["line"]
    assert [one["kind"] for one in verdict(longer, shorter, *selection, status=1)["findings"]] == ["vanished"]


@pytest.mark.parametrize("allowed_in_the_run", [False, True])
def test_a_named_case_that_was_skipped_prevents_a_pass(runs, allowed_in_the_run):
    checks = {MINE: {}, OTHER: TOO_LARGE}
    pair = runs(checks, checks, allow_skips=allowed_in_the_run)
    assert OTHER in verdict(*pair, MINE, OTHER, status=3)["line"]
    compare(*pair, MINE, OTHER, "--allow-skips", status=0)


def test_the_cases_of_a_built_in_suite_that_no_run_has_are_counted(runs):
    ids = subprocess.check_output([os.environ["GPUQUAL"], "list", "--suite", "contract"], text=True).split()
    pair = runs({ids[0]: {}}, {ids[0]: {}})
    assert "selected cases did not run" in verdict(*pair, "--suite", "contract", status=3)["line"]
    ended = compare(*pair, "--suite", "contract", "--allow-skips", status=0)
    assert f"1 of {len(ids)} cases compared" in ended.stdout
    assert f"no run has {len(ids) - 1} of the {len(ids)} selected cases: {ids[1]}" in ended.stderr


def test_a_gap_counts_only_in_a_selected_case(runs):
    pair = runs({MINE: {}, OTHER: {}, THIRD: {}}, {MINE: {}, OTHER: BUSY, THIRD: BUSY})
    compare(*pair, MINE, status=0)
    assert "1 case left out because the GPU was busy" in verdict(*pair, MINE, OTHER, status=3)["line"]


@pytest.mark.parametrize(
    ("more", "status"), [([], 3), ([{"type": "incident", "reason": "the GPU fell off the bus"}, {"type": "end"}], 1)]
)
def test_a_problem_of_the_whole_run_stays(runs, more, status):
    checks = {MINE: {}, OTHER: {}}
    compare(*runs(checks, checks, more=more), MINE, status=status)


def test_the_bandwidth_case_stays_to_explain_a_slowdown(tmp_path):
    checks = {COPY: {}, MINE: {}, OTHER: {}}
    before = write_run(tmp_path / "before", checks, times_ms={COPY: 1, MINE: 1, OTHER: 1})
    after = write_run(tmp_path / "after", checks, times_ms={COPY: 1, MINE: 2, OTHER: 2})
    result = verdict(before, after, MINE, status=1)
    assert [one["id"] for one in result["findings"]] == [MINE]
    assert any("have not dropped" in note for note in result["notes"])


def test_fleets_are_judged_by_the_selected_cases(tmp_path):
    for gpu in ("GPU-1", "GPU-2"):
        write_run(tmp_path / "before" / gpu, {MINE: {}, OTHER: {}}, gpu=gpu)
        write_run(tmp_path / "after" / gpu, {MINE: {}, OTHER: WRONG}, gpu=gpu)
    pair = tmp_path / "before", tmp_path / "after"
    compare(*pair, status=1)
    compare(*pair, OTHER, status=1)
    compare(*pair, MINE, ABSENT, status=3)
    compare(*pair, ABSENT, status=2)
    output = compare(*pair, MINE, status=0).stdout
    assert "1 case that you did not select" in output
    assert "only the selected cases were compared" in output.splitlines()[-1]


def allocating_once(mebibytes):
    return {"memory": {"method": "traced", "process_bytes": mebibytes << 20}}


def test_a_one_time_allocation_that_grew_counts_whichever_case_made_it(runs):
    pair = runs(*({OTHER: allocating_once(size), MINE: allocating_once(0)} for size in (100, 900)))
    assert [one["id"] for one in verdict(*pair, MINE, status=1)["findings"]] == ["*"]


def test_a_one_time_allocation_that_moved_to_a_selected_case_is_no_regression(runs):
    first, second = allocating_once(100), allocating_once(0)
    compare(*runs({OTHER: first, MINE: second}, {MINE: first, OTHER: second}), MINE, status=0)


@pytest.mark.parametrize(("order", "status"), [((THIRD, OTHER, MINE), 1), ((THIRD, MINE, OTHER), 0)])
def test_first_plans_are_compared_only_if_the_whole_runs_had_the_same_order(runs, order, status):
    before = {case: {"first_plan_ms": 100} for case in (THIRD, OTHER, MINE)}
    after = {case: {"first_plan_ms": 5000 if case == MINE else 100} for case in order}
    compare(*runs(before, after), MINE, status=status)
