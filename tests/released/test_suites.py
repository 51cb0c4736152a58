"""A built-in suite may gain cases. It never loses one, renames one, or changes whether one is timed."""

import pytest

from tests.released.programs import call, digests_in, gpuqual, released

SUITES = released("suites.json.xz")


@pytest.mark.parametrize("suite", SUITES)
def test_a_suite_keeps_its_cases(suite):
    expected = SUITES[suite]
    listed = set(gpuqual("list", "--suite", suite).split())
    assert sorted({*expected["timed"], *expected["checked"]} - listed) == []

    # gpuqual-bench refuses a selection without a timed case.
    names = call("gpuqual-bench", "--suite", suite, "--benchmark_list_tests", statuses=(0, 2)).split()
    timed = {name.removesuffix("/manual_time") for name in names}
    assert sorted(set(expected["timed"]) - timed) == []
    assert sorted(set(expected["checked"]) & timed) == []


def test_the_default_suite_is_smoke():
    assert gpuqual("list") == gpuqual("list", "--suite", "smoke")


def test_a_case_keeps_its_input(tmp_path):
    """A transform of length 1 copies its input, so the digest of its output is the same on every machine."""
    expected = {
        "fft/c2c/f32/1/batch=7/impl=fftw": "bd2551457126c9da",
        "fft/c2c/f64/1/batch=300/impl=fftw": "e1bb063b9967686d",
    }
    gpuqual("run", *expected, "--check-only", "-o", tmp_path)
    assert digests_in(tmp_path) == expected
