"""The report on a table with hostile names, in Chromium."""

import os
import shutil

import numpy as np
import pandas as pd
import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

import sievelab

NAMES = [
    "<script>document.title='taken'</script>",
    '"><img src=x onerror=alert(1)>',
    "$\\frac{a$",
    "=A1",
    "{{ 7*7 }}",
    "x" * 200,
]
CLASSES = ["</table><b>ill", "_control & co"]


@pytest.fixture(scope="module")
def folder(sample, tmp_path_factory):
    X, y = sample(40, 30, informative=6, shift=1.2)
    frame = pd.DataFrame(X, [f"<i>s{row}" for row in range(40)], [*NAMES, *(f"g{column}" for column in range(24))])
    found = sievelab.evaluate(frame, np.where(y > 0, *CLASSES), methods=["pc"], splits=4, size=6, progress=False)
    folder = tmp_path_factory.mktemp("report")
    found.save(folder)
    return folder


@pytest.fixture(scope="module")
def browser(folder):
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    quiet = [
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]
    for flag in ["--headless", "--disable-gpu", *quiet, *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        driver.get((folder / "report.html").as_uri())
        yield driver


def shown(table):
    return [cell.text for cell in table.find_elements(By.CSS_SELECTOR, "tbody tr:not([hidden]) td:first-child")]


def test_names_stay_text(browser):
    assert browser.title == "Evaluation of data"
    assert set(shown(browser.find_element(By.CSS_SELECTOR, "table.sortable"))) >= set(NAMES)
    assert browser.execute_script("return [document.scripts.length, document.querySelectorAll('b').length]") == [1, 0]
    assert browser.execute_script("return [...document.images].map(image => image.naturalWidth > 0)") == [True] * 10
    assert browser.get_log("browser") == []


def test_the_features_can_be_sorted_and_searched(browser, folder):
    table = browser.find_element(By.CSS_SELECTOR, "table.sortable")
    table.find_element(By.XPATH, ".//button[text()='Effect']").click()
    assert (
        shown(table)[:3]
        == pd.read_csv(folder / "tables/features.csv").nsmallest(3, "effect_size")["feature"].str.lstrip("'").tolist()
    )
    browser.find_element(By.CSS_SELECTOR, "input").send_keys("SCRIPT")
    assert shown(table) == NAMES[:1]


@pytest.mark.parametrize("width", [1100, 360])
def test_the_page_and_every_table_fit_the_screen(browser, width):
    screen = {"width": width, "height": 740, "deviceScaleFactor": 2, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.execute_script("document.querySelectorAll('details').forEach(own => { own.open = true; })")
    assert browser.execute_script("return document.documentElement.scrollWidth") == width
    hidden = "return [...document.querySelectorAll('.scroll')].map(own => own.scrollWidth - own.clientWidth)"
    assert set(browser.execute_script(hidden)) == {0}


def test_each_figure_is_a_pdf_with_its_numbers(folder):
    images = list(folder.glob("figures/*.png"))
    assert len(images) == 10
    for image in images:
        assert image.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
        assert len(pd.read_csv(image.with_suffix(".csv"))) > 1
