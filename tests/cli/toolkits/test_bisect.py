"""gpuqual bisect, with stand-in toolkits and a plugin whose behaviour depends on the toolkit."""

import json
import re
import shlex
import shutil

import pytest

from tests.cli.toolkits.machine import PLUGIN

CUFFT = {"12.4.1": "11.2.1.3", "12.6.3": "11.3.0.4", "12.9.1": "11.4.1.4", "13.4.1": "12.4.0.1"}
CASE = "test.release/n=2"
OTHER = "test.release/n=3"


@pytest.fixture(autouse=True)
def releases(machine):
    machine.add_gpu()
    for release, version in CUFFT.items():
        (machine.store / release / "lib").mkdir(parents=True)
        # Any shared library will do for cuFFT.
        shutil.copy(PLUGIN, machine.store / release / f"lib/libcufft.so.{version}")


def behave(machine, behaviours, file="2.txt"):
    """`behaviours` has a word for each release, or "-" to leave it as it is."""
    for release, word in zip(CUFFT, behaviours.split(), strict=True):
        if word != "-":
            (machine.store / release / file).write_text(word)


def bisect(machine, *arguments, status):
    return machine.gpuqual("bisect", "--plugin", PLUGIN, "-o", "out", *arguments, status=status)


def verdict(machine, *arguments, status):
    return bisect(machine, CASE, "--check-only", *arguments, status=status).stdout.splitlines()[-1]


def test_a_case_that_never_changes_passes(machine):
    assert verdict(machine, status=0) == "PASS: no failure or regression from 12.4.1 to 13.4.1"


def test_a_fault_that_comes_and_goes_has_evidence_and_a_command_that_repeats_it(machine):
    behave(machine, "- wrong wrong -")
    out = bisect(machine, CASE, "--check-only", status=1).stdout
    assert out.endswith("FAIL: newly failing in 12.6.3; fixed in 13.4.1\n")
    assert re.search(r"^12\.9\.1 +11\.4\.1\.4 +failed", out, re.MULTILINE)
    assert re.search(rf"12.6.3: newly failing: {CASE}\n  12.4.1 passed: .*\n  12.6.3 failed: error is 1 against", out)
    assert re.search(rf"13.4.1: fixed: {CASE}\n  12.9.1 failed: .*\n  13.4.1 passed", out)
    repeat = shlex.split(re.search(r"repeat: (.*)", out)[1])
    assert "FAIL: 1 regression (1 wrong)" in machine.gpuqual(*repeat[1:], status=1).stdout


@pytest.mark.parametrize(
    ("behaviours", "line"),
    [
        ("wrong wrong wrong wrong", "FAIL: already failing in 12.4.1"),
        (
            "wrong - wrong -",
            "FAIL: already failing in 12.4.1; fixed in 12.6.3; newly failing in 12.9.1; fixed in 13.4.1",
        ),
        ("- unsupported wrong wrong", "FAIL: skipped in 12.6.3; newly failing in 12.9.1"),
        ("- unsupported unsupported -", "FAIL: skipped in 12.6.3; newly supported in 13.4.1"),
    ],
)
def test_every_change_of_outcome_is_named_once(machine, behaviours, line):
    behave(machine, behaviours)
    assert verdict(machine, status=1) == line


def test_an_error_is_a_failure_and_leaves_nothing_open(machine):
    machine.describe({"state": "absent", "problem": "there is none"})
    behave(machine, "error - error error")
    out = bisect(machine, CASE, "--check-only", status=1).stdout
    assert out.endswith("FAIL: already failing in 12.4.1; fixed in 12.6.3; newly failing in 12.9.1\n")
    assert "may have been missed" not in out


def test_a_known_issue_counts_as_failing(machine):
    behave(machine, "- - wrong -")
    issue = (
        f"cases: {CASE}\nlibrary: cufft\nversions: 11.4\nchecks: error\ndescription: It is off by one.\nsource: A test."
    )
    (machine.work / "issues.txt").write_text(f"[issue]\n{issue}\n")
    out = bisect(machine, CASE, "--check-only", "--known-issues", "issues.txt", status=1).stdout
    assert "12.9.1 known: " in out
    assert out.endswith("FAIL: newly failing in 12.9.1; fixed in 13.4.1\n")


def test_more_memory_is_found_even_across_a_release_that_fails(machine):
    behave(machine, "- wrong - -")
    behave(machine, f"- - {2**26} {2**26}", file="peak.txt")
    out = bisect(machine, CASE, "--check-only", status=1).stdout
    assert re.search(r"12.9.1: more memory: .*\n  compared with 12.4.1: .* -> 64.0 MiB", out)
    assert out.endswith("FAIL: newly failing in 12.6.3; fixed and more memory in 12.9.1\n")


def test_growth_that_no_single_release_shows_is_a_regression(machine):
    behave(machine, " ".join(str(mib * 2**20) for mib in [100, 102, 104, 106]), file="peak.txt")
    out = bisect(machine, CASE, "--check-only", status=1).stdout
    assert out.endswith("FAIL: more memory (in total since 12.4.1) in 13.4.1\n")
    assert re.search(r"repeat: .* ab \S*12.4.1 \S*13.4.1 ", out)


def test_a_slowdown_is_what_the_comparison_of_the_neighbours_finds(machine):
    machine.describe({"state": "absent", "problem": "there is none"})
    behave(machine, "- - slow slow")
    # A launch of 20 ms takes over 10,000 times as long as the others, and no noise reaches these thresholds.
    thresholds = ["--threshold", "*:300x", "--threshold", "planning:1000000000x"]
    out = bisect(machine, CASE, *thresholds, status=1).stdout
    assert re.findall(r"^(.*): slower: .*\n  compared with (.*?):", out, re.MULTILINE) == [("12.9.1", "12.6.3")]
    machine.gpuqual("compare", "out/12.6.3", "out/12.9.1", *thresholds, status=1)


def test_only_the_releases_either_side_of_a_slowdown_get_extra_rounds(machine):
    machine.describe({"state": "absent", "problem": "there is none"})
    behave(machine, "- slow - -")
    thresholds = ["--threshold", "*:300x", "--threshold", "planning:1000000000x"]
    bisect(machine, CASE, "--rounds", "5", "--max-rounds", "6", *thresholds, status=1)
    records = [(machine.work / "out" / release / "results.jsonl").read_text() for release in CUFFT]
    assert [record.count('"type":"timing"') for record in records] == [6, 6, 5, 5]


def test_cases_that_no_toolkit_served_have_no_verdict(machine):
    machine.describe({"state": "absent", "problem": "there is none"})
    assert verdict(machine, status=3) == "NO VERDICT: one of the toolkits supplied no library that a case used"


def test_a_suite_gets_the_best_release_and_report_agrees(machine):
    behave(machine, "wrong - - -")
    behave(machine, "- - - wrong", file="3.txt")
    (machine.work / "suite.txt").write_text(f"{CASE}\n{OTHER}\n")
    out = bisect(machine, "--suite", "suite.txt", "--check-only", status=1).stdout
    assert "Stay on 12.9.1" in out
    assert out.endswith("FAIL: 1 already failing in 12.4.1; 1 fixed in 12.6.3; 1 newly failing in 13.4.1\n")
    report = machine.gpuqual("report", "out").stdout
    assert "Stay on 12.9.1" in report
    assert "4 runs of 2 cases" in report


def test_the_last_line_for_a_suite_has_outcomes_first_and_leaves_out_other_gains(machine):
    behave(machine, f"{2**26} {2**27} {2**26} {2**26}", file="peak.txt")
    behave(machine, "- wrong - -", file="3.txt")
    out = bisect(machine, CASE, OTHER, "--check-only", status=1).stdout
    assert f"12.9.1: less memory: {CASE}" in out
    assert out.endswith("FAIL: 1 newly failing and 1 more memory in 12.6.3; 1 fixed in 12.9.1\n")


def test_releases_that_cannot_be_tested_are_named_and_not_blamed(machine):
    machine.add_gpu(driver_cuda="12.4")
    behave(machine, "- - - wrong")
    (machine.store / "12.5.1").mkdir()
    (machine.store / "12.5.1/libcublas.so.12.5.3.2").touch()
    ended = bisect(machine, CASE, "--check-only", status=0)
    assert "12.5.1 is not tested: it has no cuFFT" in ended.stderr
    assert "13.4.1 is not tested: it needs a driver for CUDA 13" in ended.stderr
    assert ended.stdout.endswith("from 12.4.1 to 12.9.1; not tested: 12.5.1 and 13.4.1\n")


def test_a_damaged_release_is_refused_and_not_left_out(machine):
    broken = {"gpu": {"state": "ready"}, "problems": ["cuFFT cannot be loaded: it is cut short"]}
    (machine.store / "12.6.3/machine.json").write_text(json.dumps({"machine": broken}) + "\n")
    assert "12.6.3 cannot be tested: cuFFT cannot be loaded" in bisect(machine, CASE, status=2).stderr


def test_versions_are_put_in_order(machine):
    behave(machine, "- - - wrong")
    assert verdict(machine, "--toolkit", "13.4", "--toolkit", "12.4", status=1) == "FAIL: newly failing in 13.4.1"


def test_a_named_release_that_cannot_be_tested_is_refused(machine):
    machine.add_gpu(driver_cuda="12.4")
    named = ["--toolkit", "12.4", "--toolkit", "12.9", "--toolkit", "13.4"]
    assert "13.4.1 cannot be tested: it needs a driver for CUDA 13" in bisect(machine, CASE, *named, status=2).stderr
    assert not (machine.work / "out").exists()


def test_toolkits_can_be_chosen_by_version_or_directory(machine):
    behave(machine, "wrong - wrong -")
    shutil.move(machine.store / "12.9.1", machine.work / "mine")
    assert verdict(machine, "--toolkit", "12.6", "--toolkit", "mine/", status=1) == "FAIL: newly failing in mine"


def test_ab_takes_versions(machine):
    behave(machine, "- - - wrong")
    out = machine.gpuqual("ab", "12.9", "13.4", CASE, "--plugin", PLUGIN, "--check-only", status=1).stdout
    assert "CUDA 12.9 -> 13.4" in out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "name the case"),
        (f"{CASE} --toolkit 12.6", "needs two releases or more, and has 1"),
        (f"{CASE} --toolkit 12.6 --toolkit 12.6.3", "two toolkits are named 12.6.3"),
        (f"{CASE} --toolkit 12.6 --toolkit 13.0", "gpuqual toolkit add 13.0"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(machine, arguments, words):
    assert words in bisect(machine, *arguments.split(), status=2).stderr
    assert not (machine.work / "out").exists()
