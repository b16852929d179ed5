"""Data that rcompat writes."""

import datetime

import numpy as np
import pandas as pd
import pytest

import rcompat as rc
from rcompat.robject import read_file, serialize, unserialize
from tests.rds.support import SAVED, run_r_script

#: Each value, and R's code for what it must become.
VALUES = [
    (None, "NULL"),
    (True, "TRUE"),
    (2, "2L"),
    (0.1, "0.1"),
    (1j, "1i"),
    ('é"); q("', r"""'\u00e9"); q("'"""),
    (b"\0\1", "as.raw(0:1)"),
    (np.array([1.5, np.nan, -np.inf]), "c(1.5, NA, -Inf)"),
    (np.array([2**31, 1]), "c(2^31, 1)"),
    (np.empty(0), "numeric()"),
    (np.empty(0, int), "integer()"),
    (np.array(["a", "b"]), 'c("a", "b")'),
    (np.arange(6).reshape(2, 3), "matrix(0:5, 2, byrow = TRUE)"),
    (np.arange(8.0).reshape(2, 2, 2).T, "array(0:7 + 0, c(2, 2, 2))"),
    (pd.Series({"a": 1.0, "b": None}), "c(a = 1, b = NA)"),
    (pd.Series([True, None]), "c(TRUE, NA)"),
    (pd.Series(["NA", None]), 'c("NA", NA)'),
    (pd.Series([1, None], dtype="Int64"), "c(1L, NA)"),
    (pd.Categorical(["a", None], ["b", "a"], True), 'ordered(c("a", NA), c("b", "a"))'),
    (datetime.date(2020, 2, 29), 'as.Date("2020-02-29")'),
    (
        pd.Timestamp("2020-06-01 12:00", tz="Europe/Vienna"),
        'as.POSIXct("2020-06-01 12:00", "Europe/Vienna")',
    ),
    (pd.Timedelta(minutes=2), 'as.difftime(2, units = "mins")'),
    ([1.0, "a", {"b": None}], 'list(1, "a", list(b = NULL))'),
    (rc.RList({"a": 1.0, 2: 2.0}), "list(a = 1, 2)"),
    (pd.DataFrame(), "data.frame()"),
    (
        pd.DataFrame({"x": [1, 2], "a b": ["u", None]}),
        'data.frame(x = 1:2, `a b` = c("u", NA), check.names = FALSE)',
    ),
    (
        pd.DataFrame({"x": [0.5, 1, 2]}, ["r", "r", "r.1"]),
        'data.frame(x = c(0.5, 1, 2), row.names = make.unique(c("r", "r", "r.1")))',
    ),
]


@pytest.mark.live
@pytest.mark.parametrize("compress", [True, "bzip2", "xz", False])
def test_r_reads_identical_values(compress, tmp_path):
    rc.save({"a.b": 1.0}, values=[x for x, _ in VALUES], file=tmp_path / "w", compress=compress)
    lines = [f"print(identical(values[[{k + 1}]], {code}))" for k, (_, code) in enumerate(VALUES)]
    code = "\n".join(["load(commandArgs(TRUE))", "stopifnot(a.b == 1)", *lines])
    (script := tmp_path / "check.R").write_text(code, encoding="utf-8")
    found = run_r_script(script, tmp_path / "w")
    assert dict(zip(lines, found)) == dict.fromkeys(lines, "[1] TRUE")


def test_frames_keep_what_hangs_on_their_columns(tmp_path):
    for table in (
        rc.load(SAVED / "objects" / "binary.RData").columns,
        rc.readRDS(SAVED / "4.5" / "values.rds").frame,
    ):
        rc.saveRDS(table, tmp_path / "table.rds")
        back = rc.readRDS(tmp_path / "table.rds")
        pd.testing.assert_frame_equal(back, table)
        assert back.attrs == table.attrs


def test_objects_survive_serialisation():
    data = serialize(read_file(SAVED / "4.5" / "lda.rds").objects[""])
    assert serialize(unserialize(data)) == data


@pytest.mark.parametrize(
    "value, cause",
    [
        ([1, "a\0"], "null character"),
        ({"f": len}, "cannot be saved"),
        (2**70, "exactly"),
        (pd.DataFrame({"a": [1], "b": [1], "c": [1]}).set_index(["a", "b"]), "MultiIndex"),
        (rc.RPlaceholder("closure", (), "a function"), "not read"),
    ],
)
def test_failure_leaves_the_earlier_file(value, cause, tmp_path):
    rc.saveRDS("earlier", path := tmp_path / "file.rds")
    with pytest.raises(rc.ArgumentError, match=cause):
        rc.saveRDS(value, path)
    assert rc.readRDS(path) == "earlier" and list(tmp_path.iterdir()) == [path]


def test_absent_folder_names_the_file(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"fit\.rds"):
        rc.saveRDS(1, tmp_path / "absent" / "fit.rds")


def test_objects_of_a_workspace_need_names(tmp_path):
    with pytest.raises(rc.ArgumentError, match="needs a name"):
        rc.save(pd.DataFrame({"a": [1]}), file=tmp_path / "w")


@pytest.mark.parametrize("library", ["polars", "pyarrow"])
def test_other_libraries_tables_are_written_as_pandas_are(library, tmp_path):
    table = pd.DataFrame(
        {
            "number": [1.5, None, 3],
            "count": pd.array([1, None, 3], "Int64"),
            "flag": pd.array([True, None, False], "boolean"),
            "text": ["b", None, "ü"],
            "class": pd.Categorical(["z", "a", None], ["z", "a", "unused"], ordered=True),
            "day": pd.to_datetime(["2020-01-02", None, "1969-05-06"]),
        }
    )
    other = pytest.importorskip(library)
    if library == "polars":
        levels = other.Enum(["z", "a", "unused"])
        given = other.from_pandas(table).cast(
            {"class": levels, "day": other.Date, "text": other.Categorical}
        )
    else:
        given = other.Table.from_pandas(table).replace_schema_metadata()
    rc.saveRDS(table, tmp_path / "pandas.rds")
    rc.saveRDS(given, tmp_path / "other.rds")
    pd.testing.assert_frame_equal(*(rc.readRDS(tmp_path / f"{x}.rds") for x in ("other", "pandas")))
