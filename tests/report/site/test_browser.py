"""The pages in real Chromium. Every test also fails on a message in the console or a request beyond the report."""

import functools
import http.server
import shutil
import threading

import pytest
from selenium.webdriver import ActionChains, Keys

from tests.report.site.chromium import start_chromium
from tests.report.site.reader import Reader
from tests.report.site.records import AWKWARD, GOOD, H100, H200, OLD_CUFFT, OTHER, POOR, ending, excerpt, gpuqual, store


@pytest.fixture(scope="module")
def driver():
    with start_chromium() as started:
        yield started


@pytest.fixture
def reader(driver):
    one = Reader(driver)
    driver.get("about:blank")
    one.screen()
    one.console()
    one.requests()
    yield one
    assert one.console() == []
    requests = one.requests()
    assert requests
    assert [address for address in requests if not address.startswith(("data:", *one.roots))] == []


def bottom_of(element):
    return element.rect["y"] + element.rect["height"]


def test_first_screen_has_each_recommendation_the_upgrade_and_the_silent_bugs(reader, site):
    reader.open(site / "index.html")
    assert reader.texts("h2")[:4] == [
        "H200",
        "H100 80GB HBM3",
        "H200: the upgrade",
        "What is wrong with CUDA 13.0 on H200",
    ]
    assert bottom_of(reader.one(".summary")) <= 768
    assert bottom_of(reader.all("h2 + .rows")[0]) <= 768
    reader.screen(390, 740)
    answers = reader.all("h2 + p + .rows")
    assert len(answers) == 2
    assert bottom_of(answers[-1]) <= 740


def test_pages_of_runs_and_upgrades_open_with_a_summary(reader, site):
    for page, opening in (("runs", "PASS Run 1 · CUDA 13.0 on"), ("upgrades", "FAIL CUDA 12.0 -> 13.0")):
        reader.open(site / f"{page}.html")
        assert reader.text().startswith(opening)


def test_no_text_of_a_plot_overlaps_other_text_or_the_edge(reader, site):
    clashes = """[...document.querySelectorAll("svg.plot")].filter((svg) => svg.checkVisibility()).flatMap((svg) => {
      const frame = svg.getBoundingClientRect();
      const texts = [...svg.querySelectorAll("text")];
      const boxes = texts.map((one) => one.getBoundingClientRect());
      const meet = (a, b) => a.left < b.right && b.left < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
      return texts.filter((_, at) => boxes[at].left < frame.left || boxes[at].right > frame.right
                                     || boxes.slice(0, at).some((other) => meet(other, boxes[at])));
    }).map((one) => one.textContent)"""
    for page in ("index", "fft", "rbf", "windows", "upgrades"):
        reader.open(site / f"{page}.html")
        assert reader.all("svg.plot")
        assert reader.evaluate(clashes) == [], page


def test_heading_sorts_by_number_and_then_the_other_way(reader, site):
    reader.open(site / "fft.html")
    reader.choose("[name=subset]", "timed cases")
    for direction in ("ascending", "descending"):
        reader.click("th button", "time, ms")
        times = [float(row[1]) for row in reader.rows()]
        assert times == sorted(times, reverse=direction == "descending")
        assert max(times) > 10 > 1 > min(times)
        assert reader.texts(f"th[aria-sort={direction}]") == ["time, ms"]


def test_cases_without_the_value_stay_last(reader, site):
    reader.open(site / "fft.html")
    for _ in range(2):
        reader.click("th button", "time, ms")
        assert float(reader.rows()[0][1]) > 0
        assert reader.rows()[-1][1] == "passed, not timed"


def test_filter_takes_words_stars_and_exclusions(reader, site):
    reader.open(site / "fft.html")
    reader.filter("C2C/f32 51*x51*x51 -513 -inverse -inplace")
    assert [row[0] for row in reader.rows()] == [POOR, GOOD]
    reader.filter("(no such")
    assert reader.rows() == []
    assert reader.texts("[role=status]")[0].startswith("None of the")


def test_long_table_turns_its_pages(reader, site):
    reader.open(site / "fft.html")
    first = reader.rows()
    reader.click("button", "Next")
    assert reader.texts("[role=status]")[0].startswith("Rows 101 to 200 of")
    assert reader.rows()[0] not in first
    reader.click("button", "Previous")
    assert reader.rows() == first


def test_memory_is_shown_as_reported_and_as_measured(reader, site):
    reader.open(site / "fft.html")
    reader.filter("fft/c2c/f32/134217729")
    reader.choose("[name=view]", "memory")
    assert reader.texts("th button")[1:4] == ["data, MiB", "reported, MiB", "peak, MiB"]
    assert reader.rows()[0][4:7] == ["2048", "4101", "16402"]


def test_link_leads_to_a_case_and_back_to_the_table_as_it_was(reader, site):
    reader.open(site / "index.html")
    reader.click("nav a", "fft")
    reader.filter("513x513x513")
    rows = reader.rows()
    reader.click("td a", OTHER)
    assert reader.texts("h1") == [OTHER]
    assert {"l2", "max", "guard_bytes"} <= set(reader.texts("td"))
    assert f"gpuqual run {OTHER}" in reader.texts("pre")
    assert any(text.startswith("▼") for text in reader.texts("svg text"))
    reader.driver.back()
    reader.settle()
    assert reader.rows() == rows


def test_address_of_a_case_opens_it_from_any_page(reader, site):
    for page, case in (("index", POOR), ("runs", "windows/extract/f64/2353x1430/impl=loop"), ("fft", "machine/copy")):
        reader.open(site / f"{page}.html", f"#case={case}")
        assert f"gpuqual run {case}" in reader.texts("pre")
    reader.open(site / "index.html", "#case=no/such")
    assert "No run in this report has such a case." in reader.text()


def test_cliff_leads_to_its_good_size_and_a_point_to_its_case(reader, site):
    reader.open(site / "cliffs.html")
    reader.filter(POOR)
    reader.click("td a", GOOD)
    assert reader.texts("h1") == [GOOD]
    reader.open(site / "index.html")
    reader.click(".plot .case", "fft/c2c/f32/134217729")
    assert reader.texts("h1") == ["fft/c2c/f32/134217729"]


def test_keyboard_alone_filters_sorts_and_opens_a_case(reader, site):
    def tab_to(selector):
        for _ in range(40):
            ActionChains(reader.driver).send_keys(Keys.TAB).perform()
            if reader.evaluate("document.activeElement.matches(arguments[0])", selector):
                return reader.driver.switch_to.active_element
        pytest.fail(f"Tab does not reach {selector}")

    reader.open(site / "fft.html")
    tab_to("[name=filter]").send_keys("c2c/f32/51*x51*x51 -in")
    tab_to("th button").send_keys(Keys.ENTER, Keys.ENTER)
    tab_to("td a").send_keys(Keys.ENTER)
    reader.settle()
    assert reader.driver.switch_to.active_element.text == OTHER


def test_cell_without_values_says_why(reader, tmp_path):
    lines = ending(excerpt(H100), POOR, outcome="failed", reason="l2 is too large")
    lines = ending(lines, OTHER, outcome="skipped", cause="too_large", reason="it needs 9 GiB")
    unfinished = [line for line in excerpt(H200, (GOOD, POOR))[:-1] if line.get("id") != GOOD and "round" not in line]
    gpuqual("report", store(lines, tmp_path / "a"), store(unfinished, tmp_path / "b"), "-o", tmp_path / "report")
    reader.open(tmp_path / "report" / "fft.html")
    rows = {row[0]: row[1:] for row in reader.rows()}
    assert rows[POOR] == ["failed: l2 is too large", "not timed: the run ended first"]
    assert rows[OTHER] == ["skipped: it needs 9 GiB", "not in this run"]
    assert rows[GOOD][-1] == "not run: the run ended before it"


def test_no_page_is_wider_than_a_phone(reader, site):
    reader.screen(360, 740)
    for page, fragment in [(file, "") for file in site.glob("*.html")] + [(site / "index.html", f"#case={POOR}")]:
        reader.open(page, fragment)
        assert reader.evaluate("document.documentElement.scrollWidth") <= 360, page.name


def test_page_and_plots_follow_the_dark_setting(reader, site):
    reader.open(site / "index.html")
    colours = (
        "[getComputedStyle(document.body).backgroundColor, getComputedStyle(document.querySelector('.title')).fill]"
    )
    assert reader.evaluate(colours) == ["rgb(255, 255, 255)", "rgb(31, 35, 40)"]
    reader.screen(scheme="dark")
    assert reader.evaluate(colours) == ["rgb(13, 17, 23)", "rgb(230, 237, 243)"]


def test_site_works_from_a_directory_on_a_server(reader, site):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        reader.open(f"http://127.0.0.1:{server.server_port}/{site.as_uri().rpartition('/')[2]}/")
        reader.click("nav a", "rbf")
        reader.click(".grid td a")
        assert reader.texts("pre")[0].startswith("gpuqual run rbf/")
        server.shutdown()


def test_site_without_its_data_says_so_and_shows_the_timed_cases(reader, site, tmp_path):
    reader.open(shutil.copytree(site, tmp_path / "part", ignore=shutil.ignore_patterns("data")) / "fft.html")
    assert "Was the whole directory copied?" in reader.text()
    assert POOR in reader.texts("td")
    assert "ERR_FILE_NOT_FOUND" in reader.console()[0]


def test_report_of_a_run_is_one_file(reader, tmp_path):
    file = (store(excerpt(H100), tmp_path / "run") / "report.html").rename(tmp_path / "alone.html")
    reader.open(file)
    assert reader.text().startswith("PASS CUDA 13.0 on NVIDIA H100")
    reader.click("nav a", "fft")
    reader.click("th button", "time, ms")
    assert [row[0] for row in reader.rows()] == [GOOD, OTHER, POOR]
    reader.click("td a", POOR)
    assert reader.texts("pre") == [f"gpuqual run {POOR}"]


def test_comparison_is_one_file_that_opens_with_its_verdict(reader, tmp_path):
    before, after = (store(excerpt(run), tmp_path / run.name) for run in (H200, OLD_CUFFT))
    (tmp_path / "alone.html").write_text(gpuqual("compare", before, after, "--format", "html", status=1).stdout)
    reader.open(tmp_path / "alone.html")
    assert reader.text().startswith("FAIL CUDA 13.0 -> 12.0")
    assert "after / before" in reader.texts("svg text")
    reader.click("dd a", OTHER)
    assert any(text.startswith("▲") for text in reader.texts("svg text"))


def test_text_stays_text(reader, awkward):
    compared = gpuqual("compare", awkward / "a", awkward / "b", "--format", "html", status=1)
    (awkward / "comparison.html").write_text(compared.stdout)
    for file in (awkward / "report" / "index.html", awkward / "a" / "report.html", awkward / "comparison.html"):
        reader.open(file)
        for index in reversed(range(len(reader.all("nav a")))):
            reader.click(f"nav a:nth-of-type({index + 1})")
            if AWKWARD in reader.texts(".grid td a"):
                reader.click(".grid td a", AWKWARD)
                assert reader.texts("h1") == [AWKWARD]
                reader.click(".back a")
                reader.click(".grid td a", POOR)
                assert AWKWARD in reader.texts("td")
            assert reader.evaluate("document.images.length") == 0
        assert AWKWARD in reader.driver.find_element("tag name", "main").get_attribute("textContent")
