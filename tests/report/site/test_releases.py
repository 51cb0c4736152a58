"""The page Releases, for stored runs and for generated runs of nine releases."""

import copy
import re
import shutil
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

from tests.report.site.records import (
    AWKWARD,
    GOOD,
    H100,
    H200,
    OLD_CUFFT,
    POOR,
    ending,
    excerpt,
    gpuqual,
    lines_of,
    store,
)

PROJECT = Path(__file__).resolve().parents[3]
RELEASES = {
    "12.0.1": ("11.0.1.95", "12.0.2.224", "11.4.3.1"),
    "12.4.1": ("11.2.1.3", "12.4.5.8", "11.6.1.9"),
    "12.6.1": ("11.2.6.59", "12.6.1.4", "11.6.4.69"),
    "12.6.2": ("11.3.0.4", "12.6.3.3", "11.7.1.2"),
    "12.9.1": ("11.4.1.4", "12.9.1.4", "11.7.5.82"),
    "13.0.2": ("12.0.0.61", "13.1.0.3", "12.0.4.66"),
    "13.4.2": ("12.4.0.43", "13.8.0.4", "12.3.4.7"),
    "13.5.1": ("12.5.0.65", "13.11.0.59", "12.4.2.4"),
    "13.10.0": ("12.10.0.1", "13.30.0.1", "12.20.0.1"),  # newer than gpuqual's table
}
PIVOT = "dense/getrf/f64/2/data=subnormal_example"
OTHER_PIVOT = "dense/getrf/f32/2/data=subnormal_example"
PIVOTS = "subnormal pivots in LU"
PASSED = {"outcome": "passed", "reason": "", "checks": []}
UNSUPPORTED = {"outcome": "skipped", "cause": "unsupported", "reason": "no such routine", "checks": []}
TOO_LARGE = UNSUPPORTED | {"cause": "too_large"}
CRASHED = {"outcome": "error", "cause": "crash", "reason": "signal 11", "checks": []}
MARKERS = {"m6": "present", "m0": "absent", "m2": "unclear", "m3": "other failure", "m7": "unsupported"}


@pytest.fixture(scope="module")
def base():
    return excerpt(H200, (POOR, GOOD, PIVOT, OTHER_PIVOT))


def release(base, name, endings=(), slower=1, without=(), elsewhere=()):
    """Makes a run with a release, in which both pivot cases show their known issue unless `endings` says otherwise."""
    header, *lines = copy.deepcopy(base)
    header["settings"]["toolkit"] = f"/toolkits/{name}"
    header["cases"] = [case for case in header["cases"] if case["id"] not in without]
    header["machine"]["libraries"] = [
        {"name": library, "version": version, "path": f"/lib{library}.so", "from_toolkit": library not in elsewhere}
        for library, version in zip(("cufft", "cublas", "cusolver"), RELEASES[name], strict=True)
    ]
    lines = [line for line in lines if line.get("id") not in without and line["type"] != "libraries"]
    for line in lines:
        if "samples_ms" in line:
            line["samples_ms"] = [ms * slower for ms in line["samples_ms"]]
    for case, status in dict(endings).items():
        lines = ending(lines, case, **status)
    return [header, *lines]


def both(status):
    return {PIVOT: status, OTHER_PIVOT: status}


def report(folder, *runs):
    stored = [store(run, folder / f"run{index}") for index, run in enumerate(runs)]
    gpuqual("report", *stored, "-o", folder / "report")
    return folder / "report"


def row(site, start):
    """Returns the other cells of the page's first table row that starts with the given cells."""
    lines = (site / "releases.md").read_text().splitlines()
    line = next(line for line in lines if line.startswith(f"| {start} |"))
    return [cell.strip() for cell in line.removeprefix(f"| {start} |").split("|")[:-1]]


def picture_row(site, label):
    """Reads the first row with that label from the picture, by where its markers are."""
    svg = ET.parse(site / "plots" / "faults-by-release.svg").getroot()
    texts = svg.findall("{*}text")
    columns = sorted({int(re.findall(r"\d+", one.get("transform"))[0]) - 4 for one in texts if one.get("transform")})
    top = next(int(one.get("y")) for one in texts if one.text and label.startswith(one.text)) - 15
    paths = {one.get("class"): re.findall(r"M(\d+) (\d+)", one.get("d")) for one in svg.findall("{*}path")}
    bottom = min(int(y) for _, y in paths.pop("rule") if int(y) > top + 2)
    cells = {int(x): MARKERS[style] for style, points in paths.items() for x, y in points if top < int(y) < bottom}
    return [cells.get(x, "not run") for x in columns]


@pytest.fixture(scope="module")
def nine(base, tmp_path_factory):
    changes = {
        "12.0.1": {"endings": both(UNSUPPORTED)},
        "12.4.1": {"without": (PIVOT, OTHER_PIVOT)},
        "12.6.1": {"endings": both(PASSED)},
        "13.0.2": {"endings": {POOR: CRASHED}, "slower": 2},
        "13.4.2": {"endings": both(PASSED), "elsewhere": ("cublas",)},
        "13.5.1": {"endings": both(PASSED), "slower": 0.5},
        "13.10.0": {"endings": both(PASSED), "slower": 0.5},
    }
    runs = [release(base, name, **changes.get(name, {})) for name in reversed(RELEASES)]
    return report(tmp_path_factory.mktemp("nine"), *runs)


def test_the_picture_tells_present_absent_unsupported_and_not_run_apart(nine):
    expected = ["unsupported", "not run", "absent", "present", "present", "present", "not run", "absent", "absent"]
    assert picture_row(nine, PIVOTS) == expected


def test_both_pages_share_one_file_of_the_picture(nine):
    assert [plot.name for plot in (nine / "plots").glob("faults*")] == ["faults-by-release.svg"]
    for page in ("README.md", "releases.md"):
        assert "(plots/faults-by-release.svg)" in (nine / page).read_text()


def test_a_fault_has_the_range_that_was_measured(nine):
    assert row(nine, f"cuBLAS | {PIVOTS}")[:4] == ["12.6.1", "12.6.2", "13.0.2", "13.5.1 or earlier"]
    assert row(nine, f"cuFFT | unlisted: {POOR} crashes")[:4] == ["12.9.1", "13.0.2", "13.0.2", "13.4.2"]


def test_speed_covers_only_the_cases_that_every_release_timed(nine):
    assert row(nine, "fft") == ["1", *["1.00"] * 5, "2.00", "1.00", "0.50", "0.50"]


def test_memory_is_the_sum_over_the_shared_cases(base, tmp_path):
    later = release(base, "12.9.1")
    for line in later:
        if line.get("type") == "check" and line["id"] in (POOR, GOOD):
            line["memory"]["peak_bytes"] += 100 << 20
    page = (report(tmp_path, release(base, "12.6.2"), later) / "releases.md").read_text()
    cases, before, after = re.findall(r"\| fft \| (\S+) \| (\S+) \| (\S+) \|", page)[1]
    assert cases == "2"
    assert float(after.replace(",", "")) - float(before.replace(",", "")) == pytest.approx(200, abs=1)


def test_a_handle_has_a_row_of_its_own_and_is_no_part_of_a_familys_memory(base, tmp_path):
    runs = [release(base, name, both(PASSED)) for name in ("12.0.1", "12.4.1")]
    for run, handle in zip(runs, (256 << 20, 64 << 20), strict=True):
        for line in run:
            if line.get("type") == "check" and line["id"] in (PIVOT, OTHER_PIVOT):
                held = line["memory"]["data_bytes"] + handle
                line["memory"] |= {"held_bytes": held, "peak_bytes": held + (8 << 20)}
    site = report(tmp_path, *runs)
    assert [float(cell) for cell in row(site, "dense")] == [2, 16, 16]
    assert [float(cell) for cell in row(site, "one cuBLAS handle")[1:]] == [256, 64]


def test_a_handle_that_a_query_makes_and_releases_is_no_part_of_a_familys_memory(base, tmp_path):
    runs = [release(base, name, both(PASSED)) for name in ("12.0.1", "12.4.1")]
    for run, handle in zip(runs, (256 << 20, 64 << 20), strict=True):
        memory = {line["id"]: line.get("memory") for line in run if line.get("type") == "check"}
        held = memory[PIVOT]["data_bytes"] + handle
        memory[PIVOT] |= {"held_bytes": held, "peak_bytes": held + (8 << 20)}
        memory[OTHER_PIVOT] |= {"data_bytes": 0, "held_bytes": 0, "peak_bytes": handle}
    assert [float(cell) for cell in row(report(tmp_path, *runs), "dense")] == [2, 8, 8]


def test_a_range_names_the_releases_within_it_that_lack_the_fault(base, tmp_path):
    site = report(tmp_path, release(base, "12.6.2"), release(base, "12.9.1", both(PASSED)), release(base, "13.0.2"))
    assert row(site, f"cuBLAS | {PIVOTS}")[1:4] == ["12.6.2", "13.0.2, but absent from 12.9.1", "not fixed"]


def test_each_step_says_what_it_gained_and_lost(nine):
    verdict, gained, lost, *_ = row(nine, "12.6.1 to 12.6.2")
    assert "FAIL" in verdict
    assert not gained
    assert f"new faults: {PIVOTS}" in lost
    assert "newly failing (known library bug): 2 cases" in lost
    assert "slower: 1 case (+100%)" in row(nine, "12.9.1 to 13.0.2")[2]
    gained = row(nine, "13.0.2 to 13.4.2")[1]
    assert f"fixed faults: unlisted: {POOR} crashes" in gained
    assert PIVOTS not in gained
    assert "; now passing: 1 case;" in gained
    assert "cuBLAS did not come from both releases" in row(nine, "13.0.2 to 13.4.2")[4]


@pytest.mark.parametrize(("skip", "gained"), [(UNSUPPORTED, "newly supported: 2 cases"), (TOO_LARGE, "")])
def test_a_case_that_was_skipped_is_not_called_fixed_and_the_step_says_why_it_has_no_verdict(
    base, tmp_path, skip, gained
):
    site = report(tmp_path, release(base, "12.6.2", both(skip)), release(base, "12.9.1", both(PASSED)))
    *cells, remarks = row(site, "12.6.2 to 12.9.1")
    assert "NO VERDICT" in cells[0]
    assert cells[1:] == [gained, "", "2"]
    assert "skipped" in remarks


def test_a_step_names_the_library_of_a_fault_whose_title_another_library_shares(tmp_path):
    solver = "dense/xgetrf/f64/2/data=subnormal_example"
    lines = excerpt(H200, (GOOD, PIVOT, solver))
    site = report(tmp_path, release(lines, "13.0.2"), release(lines, "13.4.2", {solver: PASSED}))
    assert f"fixed faults: {PIVOTS} (cuSOLVER);" in row(site, "13.0.2 to 13.4.2")[1]


def test_a_step_says_briefly_that_a_run_is_incomplete(base, tmp_path):
    unfinished = [line for line in release(base, "12.9.1") if line.get("type") != "end"]
    verdict, *_, remarks = row(report(tmp_path, release(base, "12.6.2"), unfinished), "12.6.2 to 12.9.1")
    assert (verdict, remarks) == ("**NO VERDICT**", "a run is incomplete")


def test_a_step_that_fails_for_an_old_failure_names_it(base, tmp_path):
    site = report(tmp_path, *(release(base, name, {POOR: CRASHED}) for name in ("12.6.2", "12.9.1")))
    assert row(site, "12.6.2 to 12.9.1")[:3] == ["**FAIL**", "", "still failing: 1 case"]


def test_a_fault_whose_cases_now_fail_in_another_way_is_not_called_fixed(base, tmp_path):
    site = report(tmp_path, release(base, "12.6.2"), release(base, "12.9.1", both(CRASHED)))
    assert picture_row(site, PIVOTS) == ["present", "other failure"]
    assert row(site, f"cuBLAS | {PIVOTS}")[3] == "replaced by another failure in 12.9.1"


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ({"endings": both(PASSED)}, "absent"),
        ({"endings": {PIVOT: PASSED}}, "present"),
        ({"endings": both(TOO_LARGE)}, "not run"),
        ({"endings": {PIVOT: PASSED, OTHER_PIVOT: UNSUPPORTED}}, "unclear"),
        ({"endings": {PIVOT: PASSED, OTHER_PIVOT: TOO_LARGE}}, "unclear"),
        ({"endings": {PIVOT: PASSED, OTHER_PIVOT: CRASHED}}, "unclear"),
        ({"endings": both(PASSED), "elsewhere": ("cublas",)}, "not run"),
        ({"elsewhere": ("cublas",)}, "not run"),
    ],
)
def test_a_fault_is_absent_only_if_its_cases_pass_with_the_library_of_the_release(base, tmp_path, later, expected):
    site = report(tmp_path, release(base, "12.6.2"), release(base, "12.9.1", **later))
    assert picture_row(site, PIVOTS) == ["present", expected]


def test_a_case_that_has_missed_a_fault_before_does_not_rule_it_out(base, tmp_path):
    only_other = release(base, "12.9.1", {PIVOT: PASSED})
    untested = release(base, "13.0.2", {PIVOT: PASSED}, without=(OTHER_PIVOT,))
    site = report(tmp_path, release(base, "12.6.2"), only_other, untested)
    assert picture_row(site, PIVOTS) == ["present", "present", "unclear"]
    assert row(site, f"cuBLAS | {PIVOTS}")[3] == "not known"


def test_two_runs_of_one_release_share_a_column(base, tmp_path):
    parts = [release(base, "12.9.1", without=(PIVOT, OTHER_PIVOT)), release(base, "12.9.1", both(PASSED), 1, (POOR,))]
    assert picture_row(report(tmp_path, release(base, "12.6.2"), *parts), PIVOTS) == ["present", "absent"]


def test_a_later_run_of_fewer_cases_does_not_supply_the_figures_of_its_release(base, tmp_path):
    runs = [release(base, "12.6.2"), release(base, "12.9.1"), release(base, "12.9.1", without=(PIVOT, OTHER_PIVOT))]
    runs[2][0]["started"] = "2031-01-01T00:00:00Z"
    assert row(report(tmp_path, *runs), "12.9.1")[0] == "[2](runs.md)"


def test_stored_runs_with_another_cufft_differ_only_in_its_faults(tmp_path):
    gpuqual("report", OLD_CUFFT, H200, "--format", "markdown", "-o", tmp_path / "site")
    assert picture_row(tmp_path / "site", "an invalid last axis") == ["absent", "present"]
    assert picture_row(tmp_path / "site", "real 16-bit batches in place") == ["present", "present"]
    assert picture_row(tmp_path / "site", "zero pivots in LU") == ["not run", "present"]


def test_a_release_with_only_cublas_has_a_column_and_the_step_from_it_fails(tmp_path):
    runs = PROJECT / "reports" / "bisections" / "dropped-terms"
    gpuqual("report", runs / "12.6.2", runs / "12.6.1", "--format", "markdown", "-o", tmp_path)
    assert picture_row(tmp_path, "split-K drops terms") == ["absent", "present"]
    assert r"**FAIL: 12.6.1 -\> 12.6.2:" in (tmp_path / "README.md").read_text()


def test_the_recommendation_counts_each_regression_once_if_a_release_has_several_runs(base, tmp_path):
    runs = [
        release(base, name, slower=slower, without=without)
        for name, slower in (("12.6.2", 1), ("12.9.1", 2))
        for without in ((POOR,), (GOOD,), (GOOD,))
    ]
    for index, run in enumerate(runs):
        run[0] |= {"run_id": f"{index:016x}", "started": f"2027-01-0{index + 1}T00:00:00Z"}
    assert "has 2 regressions, of which" in (report(tmp_path, *runs) / "README.md").read_text()


def test_a_baseline_that_lacks_cases_is_named_as_the_reason_to_wait(base, tmp_path):
    runs = release(base, "12.6.2", without=(POOR,)), release(base, "12.9.1", slower=2)
    assert "was not fully compared: the earlier run lacks 1 of" in (report(tmp_path, *runs) / "README.md").read_text()


def test_the_recommendation_names_growth_of_the_process_that_it_could_not_judge(tmp_path):
    stored = PROJECT / "reports" / "releases"
    header, *lines = lines_of(stored / "h200-cuda-13.0.2")
    ids = [case["id"] for case in header["cases"]]
    for index, half in enumerate((set(ids[::2]), set(ids[1::2]))):
        own = header | {"run_id": f"{index:016x}", "cases": [case for case in header["cases"] if case["id"] in half]}
        store(
            [own, *(line for line in lines if "id" not in line or line["id"] in half)], tmp_path / "runs" / str(index)
        )
    gpuqual("report", tmp_path / "runs", stored / "h200-cuda-13.4.2", "--format", "markdown", "-o", tmp_path / "site")
    overview = (tmp_path / "site" / "README.md").read_text()
    assert "has no regression. Not compared: the process's host memory, which grew by" in overview
    assert "PASS: Runs 1, 2 to run 3" in overview
    assert "NO VERDICT" not in overview


def test_releases_on_different_gpu_models_get_no_page(tmp_path):
    assert not (report(tmp_path, excerpt(H100), excerpt(OLD_CUFFT)) / "releases.md").exists()


def test_a_users_text_stays_text_in_the_picture(base, tmp_path):
    runs = [release(base, "12.6.2"), release(base, "12.9.1")]
    for run in runs:
        run[0]["machine"]["gpu"]["name"] = AWKWARD
    site = report(tmp_path, *runs)
    assert picture_row(site, PIVOTS) == ["present", "present"]
    assert "<img src=x" not in (site / "releases.html").read_text()


def test_publish_adds_runs_and_shows_their_picture_in_the_readme(base, tmp_path):
    (tmp_path / "tools").mkdir()
    shutil.copy(PROJECT / "README.md", tmp_path)
    script = shutil.copy(PROJECT / "tools" / "publish", tmp_path / "tools")

    def publish(*arguments):
        return subprocess.run([script, *arguments], capture_output=True, text=True, check=False)

    runs = [store(release(base, name), tmp_path / name) for name in ("12.6.2", "12.9.1")]
    assert "is not a run" in publish("--add", "h200", runs[0], tmp_path).stderr
    twin = shutil.copytree(runs[0], tmp_path / "other" / runs[0].name)
    assert "both be stored as h200-12.6.2" in publish("--add", "h200", runs[0], twin).stderr
    (twin / "results.jsonl").write_text("not a record\n")
    assert "no run was added" in publish("--add", "h200", runs[1], twin).stderr
    assert not (tmp_path / "reports").exists()
    shutil.copytree(runs[0], tmp_path / "reports" / "runs" / "standard")
    assert publish("--add", "h200", *runs).returncode == 0
    assert sorted(run.name for run in (tmp_path / "reports" / "releases").iterdir()) == ["h200-12.6.2", "h200-12.9.1"]
    assert picture_row(tmp_path / "reports" / "tables" / "releases", PIVOTS) == ["present", "present"]
    readme = (tmp_path / "README.md").read_text()
    for part in ("(reports/tables/releases/plots/faults-by-release.svg)", "### Time, ", "\n| 12.6.2 to 12.9.1 |"):
        assert part in readme
    (tmp_path / "reports" / "large").write_bytes(bytes(15_000_000))
    assert "must stay under 15 MB" in publish("--check").stderr
