"""`parity check` on tables as people save them."""

import gzip
import json
import re
import unicodedata

import pandas as pd
import pytest

from parity._files._read import read_table
from rcompat import datasets
from tests.parity.support import r_eval

FORMULA = "espèce ~ ."
QUICK = ["--learners", "rpart", "--repeats", 1, "--folds", 3, "--engine", "python", "--jobs", 1]


def crabs():
    table = datasets.load("crabs")[["sp", "sex", "FL", "RW"]].iloc[::3].reset_index(drop=True)
    table["sp"] = table["sp"].cat.rename_categories(["bleu", "Orangé"])
    table.loc[4, "FL"] = None
    return table.rename(columns={"sp": "espèce", "RW": "rear width"})


CLEAN = crabs().to_csv(index=False)


@pytest.fixture
def check(parity_cli, tmp_path):
    def run(content, *options, name="crabs.csv", formula=FORMULA):
        path = tmp_path / name
        if callable(content):
            content(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        out = tmp_path / f"run{len(list(tmp_path.iterdir()))}"
        finished = parity_cli("check", path, "--formula", formula, *QUICK, *options, "--out", out)
        if finished.status == 0:
            (data,) = json.loads((out / "manifest.json").read_text())["datasets"].values()
            finished.result = data["data_md5"], (out / "predictions.csv").read_text()
        return finished

    return run


@pytest.fixture(autouse=True)
def no_report_page(monkeypatch):
    monkeypatch.setattr("parity._bench._store.write_report", lambda folder, result: None)


SAME_TABLE = {
    "semicolons and decimal commas": crabs().to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": crabs().to_csv(index=False, decimal=","),
    "tabs": crabs().to_csv(index=False, sep="\t"),
    "byte order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,,\n\n", 3),
    "padded cells": CLEAN.replace(",", " , ").replace("\n", "\xa0\n"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "write.csv": crabs().to_csv(na_rep="NA", quoting=2),
    "write.table": crabs().to_csv(index_label=False, sep="\t"),
    "spaces": crabs().to_csv(index=False, sep=" ", na_rep="NA"),
    "a title": "Crabs of Fremantle\n\n" + CLEAN,
    "a padded title": "Crabs of Fremantle,,,\n" + CLEAN,
    "a trailing separator": CLEAN.replace("\n", ",\n"),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_the_same_table_gives_the_same_result(form, check):
    assert check(SAME_TABLE[form]).result == check(CLEAN).result


@pytest.mark.parametrize(
    "name, write, options",
    [
        ("crabs.parquet", crabs().to_parquet, []),
        (
            "crabs.xlsx",
            lambda path: crabs().to_excel(path, index=False, startrow=2, startcol=1),
            [],
        ),
        ("crabs.CSV.gz", gzip.compress(CLEAN.encode()), []),
        ("crabs.csv", CLEAN.encode("cp1252"), ["--encoding", "cp1252"]),
        ("crabs.csv", crabs().to_csv(index=False, na_rep="?"), ["--na", "?"]),
    ],
)
def test_other_formats_give_the_same_result(name, write, options, check):
    assert check(write, *options, name=name).result == check(CLEAN).result


@pytest.mark.live
@pytest.mark.parametrize(
    "name, code",
    [
        ("crabs.rds", "saveRDS(x, path)"),
        ("crabs.rds", "x$FL <- scale(x$FL, FALSE, FALSE); x$sex <- addNA(x$sex); saveRDS(x, path)"),
        ("crabs.RData", "save(x, file=path)"),
        ("crabs.rda", "fit <- lm(FL ~ sex, x); f <- function() 1; save(fit, x, f, file=path)"),
        ("crabs.txt", "x$remark <- 'a 5\" claw, torn'; write.table(x, path)"),
    ],
)
def test_rs_own_files_give_the_same_result(name, code, check):
    formula = "espèce ~ sex + FL + `rear width`"
    saved = check(lambda path: r_eval(code, x=crabs(), path=str(path)), name=name, formula=formula)
    assert saved.result == check(CLEAN).result


@pytest.mark.live
def test_a_workspace_without_a_name_with_dates_and_old_text(check):
    code = """
    x$day <- as.Date("2024-01-01") + seq_len(nrow(x))^2
    levels(x$sex)[2] <- rawToChar(as.raw(c(0x6d, 0xe2, 0x6c, 0x65)))
    save(x, file = path, version = 2)
    """
    text = check(
        lambda path: r_eval(code, x=crabs(), path=str(path)), "--encoding", "latin1", name=".RData"
    ).text
    assert re.search(r"day +numeric", text) and "F, mâle" in text


@pytest.mark.live
def test_numbers_have_the_bits_of_read_csv(tmp_path):
    texts = [f"0.{n**7 % 10**10}" for n in range(100, 20_000)]
    (path := tmp_path / "table.csv").write_text("y,x\n" + "".join(f"1,{x}\n" for x in texts))
    in_r = list(r_eval("read.csv(path)$x", path=str(path))["values"])
    assert read_table(path, "y ~ x").frame["x"].tolist() == in_r != list(map(float, texts))


@pytest.mark.live
@pytest.mark.r_packages("haven")
@pytest.mark.parametrize("suffix", ["dta", "sav", "xpt", "sas7bdat"])
def test_files_of_other_programs(suffix, check):
    table = crabs().set_axis(["sp", "sex", "FL", "RW"], axis="columns")
    code = {
        "dta": "haven::write_dta(x, path)",
        "sav": "x$FL <- haven::labelled_spss(replace(x$FL, 5, 999), c(lost = 999), 999)\n"
        "haven::write_sav(x, path)",
        "xpt": "x[1:2] <- lapply(x[1:2], as.character); haven::write_xpt(x, path)",
        "sas7bdat": "x[1:2] <- lapply(x[1:2], as.character); haven::write_sas(x, path)",
    }[suffix]
    options = {"name": f"crabs.{suffix}", "formula": "sp ~ ."}
    saved = check(lambda path: r_eval(f"{code}; 1", x=table, path=str(path)), **options)
    assert saved.result == check(table.to_csv(index=False), formula="sp ~ .").result


def test_a_column_with_a_few_labels_keeps_its_numbers(tmp_path):
    table = pd.DataFrame({"y": [2, 1, 2], "age": [30, 99, 41]})
    labels = {"y": {1: "well", 2: "ill"}, "age": {99: "refused"}}
    table.to_stata(path := tmp_path / "survey.dta", write_index=False, value_labels=labels)
    read = read_table(path, "y ~ age", na=["99"])
    assert list(read.frame["y"].cat.categories) == ["well", "ill"]
    assert read.frame["age"].fillna(-1).tolist() == [30, -1, 41]
    assert "'refused' for 99" in read.notes[0]


def with_remarks(**remarks):
    lines = CLEAN.splitlines()
    cells = ["remark", *(remarks.get(f"line{n}", "none") for n in range(2, len(lines) + 1))]
    return "".join(f"{line},{cell}\n" for line, cell in zip(lines, cells))


@pytest.mark.parametrize("later", ["none", '"torn, left"', '"again', '12"'])
def test_an_open_quote_is_named(later, check):
    run = check(with_remarks(line41='"big', line60=later), formula="espèce ~ . - remark")
    assert run.status == 2 and "line 41 opens a quote" in run.text


def test_sound_quotes_cost_no_row(check):
    remarks = with_remarks(line9='5" claw', line41='"big,\n\n""very"" big" ', line60='7" claw')
    assert check(remarks, formula="espèce ~ . - remark").result == check(CLEAN).result


def test_it_says_what_it_dropped_and_how_it_typed_the_columns(check):
    text = check(CLEAN).text
    assert "66 rows (1 incomplete rows dropped)" in text
    assert re.search(r"espèce +factor with 2 levels: bleu, Orangé", text)
    assert re.search(r"rear width +numeric", text)


def test_a_column_outside_the_formula_is_harmless(check):
    remarks = crabs().assign(remark=[None, "7", "8", "lost"] * 16 + ["9"] * 3).to_csv(index=False)
    assert check(remarks, formula="espèce ~ . - remark").result == check(CLEAN).result


def test_a_numeric_response_is_regression_unless_made_a_factor(check):
    coded = CLEAN.replace("bleu", "0").replace("Orangé", "1")
    assert "mean RMSE" in check(coded).text
    assert "mean error in percent" in check(coded, "--factor", "espèce").text


def two_sheets(path):
    with pd.ExcelWriter(path) as book:
        crabs().head().to_excel(book, sheet_name="draft", index=False)
        crabs().to_excel(book, sheet_name="final", index=False)


def test_a_workbook_of_several_sheets_needs_one_named(check):
    assert "draft, final" in check(two_sheets, name="crabs.xlsx").text
    assert check(two_sheets, "--sheet", "final", name="crabs.xlsx").result == check(CLEAN).result


REFUSED = {
    "is empty": "",
    "the file is empty": "\n,,\n",
    "header but no rows": CLEAN.splitlines()[0],
    "--encoding cp1252": CLEAN.encode("cp1252"),
    "column FL holds numbers, but line 2 has 'about 8'": CLEAN.replace("8.1", "about 8", 1),
    "line 2 has '1,008.1'": CLEAN.replace("8.1", '"1,008.1"', 1),
    "duplicate column name 'sex'": CLEAN.replace("FL", "sex"),
    "the formula names espèce, but the columns are": CLEAN.replace("espèce", "species"),
    "espèce has no values": crabs().assign(espèce=None).to_csv(index=False),
    "looks like an identifier": crabs()
    .assign(tag=[f"c{i}" for i in range(67)])
    .to_csv(index=False),
    "class 'vert' is too rare": CLEAN.replace("bleu", "vert", 1),
    "has a single value": CLEAN.replace("bleu", "Orangé"),
    "FL has infinite values": CLEAN.replace("8.1", "Inf", 1),
    "line 69 has 1 cells": CLEAN + "Source: Campbell and Mahon\n",
    "repeats the header": CLEAN + CLEAN,
    "if that line is a title": "Crabs,1974,,\n" + CLEAN,
    "--decimal '.'": "espèce;size\na;1.234\nb;2.500\n",
}


@pytest.mark.parametrize("message", REFUSED)
def test_the_message_names_the_cause(message, check):
    run = check(REFUSED[message])
    assert run.status == 2
    assert message in run.text


@pytest.mark.parametrize(
    "suffix", ["xlsx", "parquet", "rds", "RData", "pdf", "dta", "sav", "csv.gz"]
)
def test_a_file_that_is_not_what_its_name_says(suffix, check):
    run = check(CLEAN, name=f"crabs.{suffix}")
    assert run.status == 2
    assert f"crabs.{suffix}" in run.text


@pytest.mark.parametrize("spelling", ["Bleu", "bleu.", "ｂｌｅｕ"])
def test_levels_that_look_like_one_are_pointed_out(spelling, check):
    assert "which are two levels" in check(CLEAN.replace("bleu", spelling, 9)).text


def test_accents_on_an_ascii_terminal(start_parity, tmp_path):
    (tmp_path / "crabs.csv").write_text(CLEAN, encoding="utf-8")
    arguments = ["check", tmp_path / "crabs.csv", "--formula", FORMULA, *QUICK]
    process = start_parity(*arguments, env={"PYTHONIOENCODING": "ascii"})
    assert "Orang\\xe9" in process.communicate()[0]
    assert process.returncode == 0
