"""The example plugin of the release, compiled unchanged against today's headers, still works."""

import os

from tests.released.programs import RELEASED, digests_in, gpuqual

PLUGIN = "--plugin", os.environ["GPUQUAL_RELEASED_PLUGIN"]


def test_its_suite_gives_the_same_ids():
    sizes = ["16777216", "16777216/impl=cpu", "1", "2", "255", "256", "257", "1048577"]
    assert gpuqual("list", *PLUGIN, "--suite", RELEASED / "blur.txt").split() == [f"acme.blur/{n}" for n in sizes]


def test_its_cpu_cases_pass_with_the_same_output(tmp_path):
    """The weights are powers of two, so the output is the same with and without fused multiply-add."""
    expected = {"acme.blur/1/impl=cpu": "ab73a5c171c656bb", "acme.blur/1000/impl=cpu": "18666e8b655e7bd4"}
    gpuqual("run", *PLUGIN, *expected, "--rounds=1", "-o", tmp_path)
    assert digests_in(tmp_path) == expected
