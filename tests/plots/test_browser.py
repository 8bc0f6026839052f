"""The report in a real browser: it sorts, filters, fits a phone and paper, and loads nothing."""

import os
import shutil

import pytest
from pqbench_plots.cli import main

from . import ROOT
from .made_up import HEADLINE, row, with_faster_memory

webdriver = pytest.importorskip("selenium.webdriver")
CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver")

PHONE_PIXELS = 360
#: A4, less the page's margins.
PAPER_PIXELS = 703


@pytest.fixture(scope="module")
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    options.add_argument("--headless")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root otherwise.
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as browser:
        yield browser


@pytest.fixture(scope="module")
def full_report(tmp_path_factory):
    """Of the papers' run, which has the widest tables, beside another."""
    folder = tmp_path_factory.mktemp("report")
    (folder / "b.json").write_text(with_faster_memory(HEADLINE))
    files = [ROOT / "results/h100-papers.json", folder / "b.json"]
    assert main(["report", *map(str, files), "-o", str(folder / "report.html")]) == 0
    return folder / "report.html"


@pytest.fixture
def show(chromium):
    def open_page(path, pixels=1280, media="screen", scripts=True):
        size = {"width": pixels, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        chromium.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": True})
        chromium.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media})
        chromium.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        chromium.get(path.as_uri())
        return chromium

    return open_page


@pytest.fixture
def small_report(pqbench, write, tmp_path):
    rates = {"keygen": 9e5, "encaps": 1.2e6, "decaps": 5e7}
    rows = [row(rate, op=op) for op, rate in rates.items()]
    rows += [
        row(2 * rate, op=op, scheme="saber", limit_ops_per_s=1e9) for op, rate in rates.items()
    ]
    write("r.json", rows, name="</script><script>document.title='run'</script>")
    pqbench("report r.json")
    return tmp_path / "report.html"


def find(browser, selector):
    return browser.find_elements("css selector", selector)


def column(browser, number):
    cells = find(browser, f"#best-configurations td:nth-child({number})")
    return [cell.text for cell in cells if cell.is_displayed()]


def test_a_column_sorts_by_value_and_then_returns_to_the_pages_order(show, small_report):
    browser = show(small_report)
    original = column(browser, 1)
    rate = find(browser, "#best-configurations th button")[3]
    falling = ["100 M/s", "50.0 M/s", "2.40 M/s", "1.80 M/s", "1.20 M/s", "900 k/s"]
    rate.click()
    assert column(browser, 4) == falling
    assert column(browser, 1)[:2] == ["saber decaps", "ml-kem-768 decaps"]
    rate.send_keys(webdriver.Keys.ENTER)
    assert column(browser, 4) == falling[::-1]
    rate.click()
    assert column(browser, 1) == original == ["keygen", "encaps", "decaps"] * 2


def test_cells_without_a_number_sort_last_in_both_directions(show, small_report):
    browser = show(small_report)
    for _ in range(2):
        find(browser, "#best-configurations th button")[5].click()
        assert column(browser, 6)[3:] == ["\N{EN DASH}"] * 3


def test_a_filter_keeps_the_lines_with_all_its_words(show, small_report):
    browser = show(small_report)
    find(browser, "#best-configurations input")[0].send_keys("SABER caps")
    assert column(browser, 4) == ["2.40 M/s", "100 M/s"]
    bands = find(browser, "#best-configurations .band")
    assert [band.text for band in bands if band.is_displayed()] == ["saber"]
    assert find(browser, "#best-configurations output")[0].text.startswith("2 of 6 lines")


def test_without_scripts_all_is_there_and_no_control_is_dead(show, small_report):
    browser = show(small_report, scripts=False)
    assert len(column(browser, 4)) == 6
    assert find(browser, "button, input") == []


def test_nothing_is_loaded_and_a_files_text_does_not_run(show, small_report, full_report):
    assert show(small_report).title.startswith("pqbench: </script>")
    browser = show(full_report)
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.execute_script("return [...document.images].every(i => i.naturalWidth)")
    assert browser.get_log("browser") == []


@pytest.mark.parametrize(("pixels", "media"), [(PHONE_PIXELS, "screen"), (PAPER_PIXELS, "print")])
def test_the_page_is_no_wider_than_a_phone_or_paper(show, full_report, pixels, media):
    browser = show(full_report, pixels, media)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= pixels


def test_paper_has_no_controls_and_hides_no_column(show, full_report):
    browser = show(full_report, PAPER_PIXELS, "print")
    assert not any(control.is_displayed() for control in find(browser, "nav, input"))
    cut = (
        "[...document.querySelectorAll('.scrolls')].filter(e => e.scrollWidth > e.clientWidth + 1)"
    )
    assert browser.execute_script(f"return {cut}.map(e => e.innerText.slice(0, 60))") == []
