"""`gpuqual report` as a command: its arguments, its bytes and what it keeps private."""

import shutil

import pytest

from correctness.site.records import (
    H100,
    H200,
    OLD_CUFFT,
    SECRETS,
    excerpt,
    files_in,
    gpuqual,
    private_run,
    store,
)


def secrets_in(*texts):
    return {secret for secret in SECRETS for text in texts if secret.encode() in text}


def test_same_runs_give_the_same_bytes_whatever_their_order_and_place(site, tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    moved = shutil.copytree(H100, tmp_path / "another name")
    gpuqual("report", H200, moved / "results.jsonl.gz", OLD_CUFFT, H200, "-o", tmp_path / "again")
    first, second = files_in(site), files_in(tmp_path / "again")
    assert first.keys() == second.keys()
    assert [name for name in first if first[name] != second[name]] == []


def test_folder_stands_for_the_runs_at_any_depth_in_it(tmp_path):
    for name in ("one", "ab/a", "ab/b"):
        store(excerpt(H100), tmp_path / "runs" / name)
    (tmp_path / "runs" / "latest").symlink_to("one")
    (tmp_path / "runs" / "ab" / "up").symlink_to("..")
    assert gpuqual("report", tmp_path / "runs", "-o", tmp_path / "report").stdout.startswith("3 runs of 3 cases")


def test_no_file_but_the_record_names_a_host_a_user_a_card_or_a_path(tmp_path):
    run = store(private_run(), tmp_path / SECRETS[0])
    before = store(excerpt(H100), tmp_path / SECRETS[2])
    gpuqual("report", run, before, "-o", tmp_path / "report")
    files = files_in(tmp_path / "report") | {f"run/{name}": text for name, text in files_in(run).items()}
    for form in ("html", "markdown", "junit"):
        files[form] = gpuqual("compare", before, run, "--format", form, status=1).stdout.encode()
    assert [name for name, text in files.items() if secrets_in(text)] == ["run/results.jsonl"]
    assert b"USER on HOST cannot load PATH for UUID" in files["results.csv"]


def test_they_are_named_if_asked_for(tmp_path):
    gpuqual("report", store(private_run(), tmp_path / "run"), "--keep-private", "-o", tmp_path / "report")
    assert secrets_in((tmp_path / "report" / "runs.html").read_bytes()) == set(SECRETS)


@pytest.mark.parametrize(
    ("forms", "suffixes"),
    [("html", {".html", ".js", ".css"}), ("markdown", {".md", ".svg"}), ("CSV,markdown", {".csv", ".md", ".svg"})],
)
def test_format_chooses_the_files_and_drops_those_of_the_last_report(site, tmp_path, forms, suffixes):
    folder = shutil.copytree(site, tmp_path / "report")
    gpuqual("report", H100, "--format", forms, "-o", folder)
    assert {file.suffix for file in folder.rglob("*")} - {""} == suffixes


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
def test_what_is_no_run_is_named_and_nothing_is_written(tmp_path, name, cause):
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.gz").write_bytes((H100 / "results.jsonl.gz").read_bytes()[:200_000])
    run = store(excerpt(H100), tmp_path / "run")
    message = gpuqual("report", run, tmp_path / name, "-o", tmp_path / "report", status=2).stderr
    assert name in message
    assert cause in message
    assert not (tmp_path / "report").exists()


def test_folder_of_a_run_keeps_its_own_files(tmp_path):
    run = store(excerpt(H100), tmp_path / "run")
    before = files_in(run)
    assert "results.csv is not from an earlier report" in gpuqual("report", run, "-o", run, status=2).stderr
    assert files_in(run) == before


def test_compressed_record_is_not_written_to(tmp_path):
    run = shutil.copytree(H100, tmp_path / "run")
    for arguments in (["--resume", run], ["fft/c2c/f32/8/impl=fftw", "-o", run]):
        assert "results.jsonl.gz" in gpuqual("run", *arguments, status=2).stderr
    assert files_in(run) == files_in(H100)
