"""What `gpuqual report` recommends, and the flags with which a reviewed decision is published."""

import re

import pytest

from tests.report.site.records import GOOD, H100, OTHER, POOR, ending, excerpt, gpuqual, on_driver, store

SLOWER = "fft/c2c/f32/* slower 50% Agreed with the users\n"


class Report:
    def __init__(self, folder, runs, *flags):
        paths = [store(lines, folder / f"run{index}") for index, lines in enumerate(runs)]
        self.folder = folder / "report"
        ended = gpuqual("report", *paths, "-o", self.folder, *flags)
        self.printed, self.warnings = ended.stdout, ended.stderr

    def page(self, name="README"):
        return (self.folder / f"{name}.md").read_text().replace("\\", "")


def with_settings(lines, **settings):
    lines[0]["settings"] |= settings
    return lines


def test_published_runs_get_the_conditional_advice_of_compare_and_their_silent_bugs_first(site):
    page = (site / "README.md").read_text()
    answer, evidence = page.split("**FAIL: CUDA 12.0 ")
    assert "**Use CUDA 13.0 on driver 580.178.04, if your jobs tolerate its regressions.**" in answer
    assert "Keep CUDA 13.0 with the cuFFT of CUDA 12.0" in answer
    assert "## H100 80GB HBM3\n\n**Use CUDA 13.0 on driver 580.178.04, and avoid its known bugs.**" in answer
    assert "dense (linear algebra), fft (Fourier transforms)" in answer
    faults = evidence.split("## What is wrong with CUDA 13.0 on H200")[1].split("###")[0]
    assert re.findall(r"- \*\*(.+?):", faults) == ["Wrong numbers"] * 5 + ["Error", "Invalid input"]


def test_stack_that_fails_is_to_be_avoided(tmp_path):
    report = Report(tmp_path, [on_driver(1), ending(on_driver(2), POOR, outcome="failed", reason="l2")])
    for text in (report.page(), report.printed):
        assert "Stay on CUDA 13.0 on driver 1.1." in text
        assert re.search(r"Avoid\W+CUDA 13.0 on driver 2.1. 1 case fails \(it gives wrong numbers\)", text)


def test_no_page_says_go_ahead_with_a_stack_that_is_not_recommended(tmp_path):
    report = Report(tmp_path, [on_driver(1), on_driver(2, (GOOD,))])
    assert "has not run 2 of the earlier runs' cases" in report.printed
    for name in ("README", "upgrades"):
        assert "You can " not in report.page(name)
        assert "The later version is not recommended" in report.page(name)


def test_repeat_that_disagrees_with_its_own_stack_is_pointed_out(tmp_path):
    repeat = on_driver(1, slower=2)
    repeat[0]["started"] = "2027-01-01T00:00:00Z"
    assert "Run 2 has regressions from run 1" in Report(tmp_path, [on_driver(1), repeat]).page()


def test_selected_case_that_a_run_lacks_prevents_a_recommendation(tmp_path):
    report = Report(tmp_path, [on_driver(1)], GOOD, "fft/c2c/f32/7")
    assert "is not yet qualified" in report.printed
    assert "fft/c2c/f32/7" in report.warnings


def test_run_without_a_gpu_recommends_nothing(tmp_path):
    gpuqual("run", "fft/c2c/f32/8/impl=fftw", "--check-only", "-o", tmp_path / "run")
    printed = gpuqual("report", tmp_path / "run", "-o", tmp_path / "report").stdout
    assert "no GPU was tested" in printed
    assert "Use " not in printed


def test_label_names_a_run_on_every_page(tmp_path):
    runs = [with_settings(on_driver(1), label="today"), with_settings(on_driver(2, slower=1.2), label="autumn image")]
    report = Report(tmp_path, runs)
    assert "Use autumn image (CUDA 13.0 on driver 2.1)" in report.page()
    assert "FAIL vs run 1 (today)" in report.page()
    for name in ("fft", "upgrades", "runs"):
        assert "autumn image" in report.page(name), name
    assert "2 · autumn image" in next((report.folder / "plots").glob("history-*")).read_text()


def test_accepted_changes_are_published_with_their_reason_under_the_title(tmp_path):
    (tmp_path / "accepted.txt").write_text(SLOWER)
    flags = ("--accept", tmp_path / "accepted.txt", "--title", "Autumn <b>upgrade")
    report = Report(tmp_path, [on_driver(1), on_driver(2, slower=1.2)], *flags)
    assert "# Autumn <b>upgrade\n" in report.page()
    assert "<h1>Autumn &lt;b&gt;upgrade</h1>" in (report.folder / "index.html").read_text()
    assert "**Use CUDA 13.0 on driver 2.1.**" in report.page()
    for name in ("README", "upgrades"):
        assert "3 slower: Agreed with the users" in report.page(name)


def test_accept_entry_is_unused_only_if_no_upgrade_uses_it(tmp_path):
    (tmp_path / "accepted.txt").write_text(SLOWER + "rbf/* slower 5% Never seen\n")
    runs = [on_driver(1), on_driver(2, slower=1.2), on_driver(3, slower=1.2)]
    report = Report(tmp_path, runs, "--accept", tmp_path / "accepted.txt")
    assert re.findall(r"accepted.txt:(\d): this entry", report.warnings) == ["2"]
    assert report.page("upgrades").count("matches no finding") == 1
    assert str(tmp_path) not in report.page("upgrades")


def test_pages_state_the_thresholds_that_decided(tmp_path):
    runs = [on_driver(1), on_driver(2, slower=1.1)]
    assert "**Thresholds:** the defaults: 3%" in Report(tmp_path / "default", runs).page()
    report = Report(tmp_path / "wide", runs, "--threshold", "20%")
    assert "**Use CUDA 13.0 on driver 2.1.**" in report.page()
    assert "**Thresholds:** 20%;" in report.page("upgrades")


def test_run_keeps_its_own_threshold_unless_the_report_has_one(tmp_path):
    runs = [on_driver(1), with_settings(on_driver(2, slower=1.1), thresholds=["20%"])]
    page = Report(tmp_path / "own", runs).page()
    assert "PASS vs run 1" in page
    assert "20%, as in the later run" in page
    assert "FAIL vs run 1" in Report(tmp_path / "given", runs, "--threshold", "5%").page()


def test_run_keeps_its_own_accept_file_and_a_lost_one_is_reported(tmp_path):
    file = tmp_path / "accepted.txt"
    runs = [on_driver(1), with_settings(on_driver(2, slower=1.2), accept_files=[str(file)])]
    lost = Report(tmp_path / "lost", runs)
    assert "FAIL vs run 1" in lost.page()
    assert "could not be read" in lost.page()
    assert str(file) in lost.warnings
    file.write_text(SLOWER)
    assert "Agreed with the users" in Report(tmp_path / "found", runs).page()


@pytest.mark.parametrize("flags", [("--threshold", "much"), ("--accept", "absent.txt"), ("--suite", "absent.txt")])
def test_bad_flag_is_refused_even_without_an_upgrade(tmp_path, flags):
    assert flags[1] in gpuqual("report", H100, "-o", tmp_path / "report", *flags, status=2).stderr
    assert not (tmp_path / "report").exists()


@pytest.mark.parametrize(
    "flags", [("512x512x512", "--allow-skips"), (GOOD,), ("--case", GOOD), ("--suite", "mine.txt")]
)
def test_selection_decides_on_its_cases_alone_and_every_page_says_so(tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.txt").write_text(GOOD + "\n")
    report = Report(tmp_path, [on_driver(1), ending(on_driver(2), POOR, outcome="failed", reason="l2")], *flags)
    assert "**Use CUDA 13.0 on driver 2.1.**" in report.page()
    assert OTHER not in (report.folder / "results.csv").read_text()
    for page in [*report.folder.glob("*.html"), *report.folder.glob("*.md")]:
        assert "only a selection of the cases" in page.read_text(), page.name


@pytest.mark.parametrize("typo", ["runs/h20", "results.old/run1", "2026-12-30", "2026", "fft/old"])
def test_mistyped_path_is_not_taken_for_a_case(tmp_path, typo):
    message = gpuqual("report", H100, typo, "-o", tmp_path / "report", status=2).stderr
    assert typo in message
    assert "path" in message
    assert not (tmp_path / "report").exists()


def test_each_family_is_described_on_the_first_page_and_on_its_own(site, tmp_path):
    first = (site / "README.md").read_text()
    rows = re.findall(r"^\| \[(\w+)]\(\1\.md\) \| (.+?) \|", first, re.MULTILINE)
    assert len({description for _, description in rows}) == 7
    for family, description in rows:
        assert "A workload" not in description
        assert description in (site / f"{family}.md").read_text()
    lines = excerpt(H100)
    for case in lines[0]["cases"]:
        case["family"] = "acme.blur"
    assert re.search(r"from a plugin, .* on the GPU and calls cuFFT\.", Report(tmp_path, [lines]).page("acme-blur"))


@pytest.mark.parametrize(("spread", "shown"), [(0, "123"), (0.1, "≈120"), (0.5, "≈100")])
def test_speed_up_has_only_the_digits_that_the_cpu_time_supports(tmp_path, spread, shown):
    gpu, cpu = "fft/c2c/f32/1024/batch=4096", "fft/c2c/f32/1024/batch=4096/impl=fftw"
    lines = excerpt(H100, (gpu, cpu))
    for line in lines:
        if "samples_ms" in line:
            line["samples_ms"] = [1 if line["id"] == gpu else 123 * (1 + spread * (line["round"] == 1))]
    page = Report(tmp_path, [lines]).page("fft")
    assert f"| `{gpu}` | {shown}\N{MULTIPLICATION SIGN} |" in page
    assert ("≈ rough" in page) == (spread > 0)
    assert f" {shown} |" in (tmp_path / "run0" / "summary.md").read_text()


def test_no_sentence_of_the_published_report_is_cut_off(site):
    for file in [*site.glob("*.md"), *site.glob("plots/*")]:
        # The folded list of all findings quotes the workers' messages, which have no bound.
        assert "..." not in file.read_text().split("<summary>All findings")[0], file.name
