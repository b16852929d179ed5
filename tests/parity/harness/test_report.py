"""The stored run and its page."""

import csv
import html
import os
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import parity
from parity._report._ranking import ranking
from rcompat import datasets
from tests.parity.support import r_eval

SCRIPT = "<script>document.title='ran'</script>"
CLASSES = ["=1+1", SCRIPT, '\'); stop("ran") #']

pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    iris = datasets.load("iris").rename(columns={"Petal.Width": "<img src=x>`q()`"})
    iris["Species"] = iris["Species"].cat.rename_categories(CLASSES)
    data = {"@<b>iris</b>": (iris, "Species ~ ."), "cars": (datasets.load("mtcars"), "mpg ~ .")}
    result = parity.benchmark(data, "rpart,svm", repeats=2, folds=3, jobs=1, out=folder)
    assert result.ok, result.verdict
    return folder, result


def test_a_stored_run_opens_as_it_was(stored):
    folder, result = stored
    again = parity.read_run(folder)
    for table in ("predictions", "tasks", "summary"):
        pd.testing.assert_frame_equal(
            getattr(again, table), getattr(result, table), check_dtype=False, check_exact=True
        )
    assert set(CLASSES) < set(again.predictions["prediction"])


def test_no_cell_can_run_in_a_spreadsheet(stored):
    cells = set()
    for path in stored[0].glob("*.csv"):
        with path.open(newline="", encoding="utf-8") as file:
            cells.update(cell for row in csv.reader(file) for cell in row)
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "@", "+"))]


def test_report_writes_the_same_page_again(stored, parity_cli, tmp_path):
    shutil.copytree(stored[0], tmp_path, dirs_exist_ok=True)
    (tmp_path / "report.html").unlink()
    assert parity_cli("report", tmp_path, "--median").status == 0
    assert (tmp_path / "report.html").read_text() == (stored[0] / "report.html").read_text()


def test_report_judges_the_files_as_they_are(stored, parity_cli, tmp_path):
    shutil.copytree(stored[0], tmp_path, dirs_exist_ok=True)
    table = pd.read_csv(tmp_path / "predictions.csv", dtype=str)
    table.loc[3, "prediction"] = "other"
    table.to_csv(tmp_path / "predictions.csv", index=False)
    run = parity_cli("report", tmp_path)
    assert run.status == 1
    assert f"row {table.loc[3, 'row']} " in run.text
    assert 'id="mismatches"' in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("column", ["prediction", "truth", "row"])
def test_an_edit_of_both_sides_is_unverified(column, stored, tmp_path):
    shutil.copytree(stored[0], tmp_path, dirs_exist_ok=True)
    table = pd.read_csv(tmp_path / "predictions.csv", dtype=str)
    right = table[table["truth"] == table["prediction"]]
    table.loc[right.index[right["row"] == right["row"].iloc[0]], column] = "999"
    table.to_csv(tmp_path / "predictions.csv", index=False)
    result = parity.read_run(tmp_path)
    assert result.verdict.startswith("UNVERIFIED") and "changed after the run" in result.verdict


@pytest.mark.parametrize("name", ["manifest.json", "tasks.csv"])
def test_a_damaged_folder_gets_a_message(name, stored, parity_cli, tmp_path):
    shutil.copytree(stored[0], tmp_path, dirs_exist_ok=True)
    os.truncate(tmp_path / name, 300)
    run = parity_cli("report", tmp_path)
    assert run.status == 2 and name in run.text


def test_the_page_in_a_browser(stored, tmp_path):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if browser is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync"
    flags += " --disable-background-networking --disable-component-update --dump-dom"
    flags += " --no-sandbox" * (os.geteuid() == 0)
    page = subprocess.run(
        [browser, *flags.split(), f"--user-data-dir={tmp_path}", stored[0] / "report.html"],
        capture_output=True,
        text=True,
        timeout=120,
    ).stdout
    assert page.index('<p id="verdict" class="good">SAME') < page.index("<table")
    assert html.escape(SCRIPT, quote=False) in page
    assert "<script" not in page and "<b>" not in re.sub(r'alt="[^"]*"', "", page)
    sources = re.findall(r'<[a-z]+ [^<>]*?(?:src|href)="(.{5})', page)
    assert sources == ["data:"] * 2


def test_intervals_are_nadeau_and_bengios():
    errors = pd.DataFrame(
        np.sin(np.arange(60.0) ** 2).reshape(30, 2) + np.array([9, 8]), columns=["a", "b"]
    )
    expected = r_eval(
        "d <- a - b; mean(d) + c(-1, 1) * qt(0.975, 29) * sqrt((1 / 30 + 10 / 90) * var(d))",
        **errors,
    )
    ranked = ranking(errors, folds=10)
    assert list(ranked["learner"]) == ["b", "a"]
    np.testing.assert_allclose(ranked.loc[1, ["low", "high"]].astype(float), expected["values"])
