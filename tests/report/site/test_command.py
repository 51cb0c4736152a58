"""`gpuqual report` as a command: its arguments, its bytes and what it keeps private."""

import re
import shutil

import pytest

from tests.report.site.records import (
    GOOD,
    H100,
    H200,
    OLD_CUFFT,
    POOR,
    SECRETS,
    excerpt,
    files_in,
    gpuqual,
    on_driver,
    private_run,
    store,
)


def secrets_in(text):
    return {secret for secret in SECRETS if secret.encode() in text}


def test_same_runs_give_the_same_bytes_whatever_their_order_and_place(site, tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    moved = shutil.copytree(H100, tmp_path / "another name")
    gpuqual("report", H200, moved / "results.jsonl.gz", OLD_CUFFT, H200, "-o", tmp_path / "again")
    first, second = files_in(site), files_in(tmp_path / "again")
    assert first.keys() == second.keys()
    assert [name for name in first if first[name] != second[name]] == []


def test_directory_is_searched_for_runs_at_any_depth(tmp_path):
    for name in ("one", "one/inner", "ab/a", "ab/b", "../elsewhere/c"):
        store(excerpt(H100), tmp_path / "runs" / name)
    (tmp_path / "runs" / "linked").symlink_to("../elsewhere")
    (tmp_path / "runs" / "latest").symlink_to("one")
    (tmp_path / "runs" / "ab" / "up").symlink_to("..")
    assert gpuqual("report", tmp_path / "runs", "-o", tmp_path / "report").stdout.count("\n5 runs of 3 cases") == 1


def test_no_file_but_the_record_names_a_host_a_user_a_gpu_or_a_path(tmp_path):
    run = store(private_run(), tmp_path / SECRETS[0])
    before = store(excerpt(H100), tmp_path / SECRETS[2])
    gpuqual("report", run, before, "-o", tmp_path / "report")
    files = files_in(tmp_path / "report") | {f"run/{name}": text for name, text in files_in(run).items()}
    for form in ("html", "markdown", "junit"):
        files[form] = gpuqual("compare", before, run, "--format", form, status=1).stdout.encode()
    assert [name for name, text in files.items() if secrets_in(text)] == ["run/results.jsonl"]
    assert b"USER on HOST cannot load PATH for UUID" in files["results.csv"]


def test_keep_private_shows_hosts_users_gpus_and_paths(tmp_path):
    gpuqual("report", store(private_run(), tmp_path / "run"), "--keep-private", "-o", tmp_path / "report")
    assert secrets_in((tmp_path / "report" / "runs.html").read_bytes()) == set(SECRETS)


@pytest.mark.parametrize(
    ("forms", "suffixes"),
    [("html", {".html", ".js", ".css"}), ("markdown", {".md", ".svg"}), ("CSV,markdown", {".csv", ".md", ".svg"})],
)
def test_format_chooses_the_files(tmp_path, forms, suffixes):
    gpuqual("report", H100, "--format", forms, "-o", tmp_path)
    assert {file.suffix for file in tmp_path.rglob("*")} - {""} == suffixes


def test_new_report_drops_the_stale_files_of_its_own_formats_only(site, tmp_path):
    folder = shutil.copytree(site, tmp_path / "report")
    gpuqual("report", H100, "--format", "markdown", "-o", folder)
    assert not (folder / "upgrades.md").exists()
    assert (folder / "upgrades.html").exists()
    gpuqual("report", H100, "-o", folder)
    assert not (folder / "upgrades.html").exists()


def overview_of(runs, tmp_path):
    gpuqual(
        "report", *(store(lines, tmp_path / str(index)) for index, lines in enumerate(runs)), "-o", tmp_path / "report"
    )
    return (tmp_path / "report" / "README.md").read_text()


def test_neither_a_small_run_nor_a_repeat_hides_a_regression(tmp_path):
    slow = [line for line in on_driver(3) if line.get("id") != POOR]
    slow[1:1] = on_driver(3, (POOR,), slower=3)[1:-1]
    overview = overview_of([on_driver(1), on_driver(2, (GOOD,)), slow, slow], tmp_path)
    assert re.findall(r"\[(\w+ vs [^]]+)]", overview) == ["PASS vs run 1", "FAIL vs run 1", "FAIL vs run 1"]


def test_verdicts_out_of_view_are_counted_above_the_table(tmp_path):
    overview = overview_of([*(on_driver(number) for number in range(9)), on_driver(9, slower=2)], tmp_path)
    assert "**10 runs. FAIL as an upgrade: run 10.**" in overview


def test_time_that_is_missing_or_partial_says_why(tmp_path):
    lines = [
        line for line in excerpt(H100)[:-1] if line.get("type") != "timing" or (line["id"], line["round"]) == (GOOD, 1)
    ]
    overview_of([lines], tmp_path)
    table = (tmp_path / "report" / "fft.md").read_text()
    assert f"| `{POOR}` | not timed: the run ended first |" in table
    assert f"| `{GOOD}` | ?2." in table
    assert "- ? not timed in every round" in table


def test_failed_or_unfinished_run_is_reported_as_such_and_the_command_succeeds(tmp_path):
    runs = [store(private_run(), tmp_path / "failed"), store(excerpt(H200)[:2], tmp_path / "cut")]
    gpuqual("report", *runs, "-o", tmp_path / "report")
    overview = (tmp_path / "report" / "README.md").read_text()
    assert "[FAIL]" in overview
    assert "[NO VERDICT]" in overview
    assert "[PASS]" not in overview


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent", "No such file"), ("empty", "no results.jsonl"), ("cut.gz", "cut short"), ("run/results.csv", "CSV")],
)
def test_input_that_is_not_a_run_is_named_and_nothing_is_written(tmp_path, name, cause):
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.gz").write_bytes((H100 / "results.jsonl.gz").read_bytes()[:200_000])
    run = store(excerpt(H100), tmp_path / "run")
    message = gpuqual("report", run, tmp_path / name, "-o", tmp_path / "report", status=2).stderr
    assert name in message
    assert cause in message
    assert not (tmp_path / "report").exists()


def test_directory_of_a_run_keeps_its_own_files(tmp_path):
    run = store(excerpt(H100), tmp_path / "run")
    before = files_in(run)
    assert "results.csv is not from an earlier report" in gpuqual("report", run, "-o", run, status=2).stderr
    assert files_in(run) == before


def test_compressed_record_is_not_written_to(tmp_path):
    run = shutil.copytree(H100, tmp_path / "run")
    for arguments in (["--resume", run], ["fft/c2c/f32/8/impl=fftw", "-o", run]):
        assert "results.jsonl.gz" in gpuqual("run", *arguments, status=2).stderr
    assert files_in(run) == files_in(H100)
