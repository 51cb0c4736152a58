import pytest

from tests.report.site.records import PUBLISHED, awkward_run, gpuqual, store


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The report of the published runs."""
    folder = tmp_path_factory.mktemp("site") / "a report #1"
    gpuqual("report", PUBLISHED, "-o", folder)
    return folder


@pytest.fixture
def awkward(tmp_path):
    """A directory with two runs that contain markup-like text, `a` and `b`, and their `report`."""
    later = awkward_run()
    later[0]["started"] = "2027-01-01T00:00:00Z"
    runs = [store(awkward_run(), tmp_path / "a"), store(later, tmp_path / "b")]
    gpuqual("report", *runs, "-o", tmp_path / "report")
    return tmp_path
