"""`read_table` and its variants against live R, on named and on drawn files."""

import gzip
import io
import json
import random

import numpy as np
import pandas as pd
import pytest

import rcompat as rc
from rcompat.base._decimals import read_number
from tests.parity.support import r_eval

# Doubles are given as bits, so that no printing or parsing stands between the two sides.
DESCRIBE = """
cells <- function(x) {
  kind <- class(x)[1]
  if (kind == "POSIXct") x <- as.POSIXct(format(x, "%Y-%m-%d %H:%M:%OS3"), "UTC")
  bits <- function(x) vapply(as.double(x), function(v) paste(writeBin(v, raw()), collapse = ""), "")
  text <- switch(kind, numeric = bits(x), complex = paste(bits(Re(x)), bits(Im(x))),
    Date = bits(as.double(x) * 86400), POSIXct = bits(x), as.character(x))
  text[is.na(x)] <- "<NA>"
  c(if (kind %in% c("Date", "POSIXct")) "time" else kind, levels(x), text)
}
vapply(calls, function(call) tryCatch({
  d <- suppressWarnings(eval(str2lang(call)))
  paste(c(names(d), row.names(d), unlist(lapply(d, cells))), collapse = "|")
}, error = function(e) paste("R failed:", conditionMessage(e))), "")
"""


def bits(value):
    return np.float64(value).tobytes().hex()


def cells(column):
    kind, text = {
        "b": ("logical", lambda x: str(x).upper()),
        "i": ("integer", str),
        "f": ("numeric", bits),
        "c": ("complex", lambda x: f"{bits(x.real)} {bits(x.imag)}"),
        "M": ("time", lambda x: bits(x.timestamp())),
    }.get(column.dtype.kind, ("character", str))
    start = ["factor", *column.cat.categories] if column.dtype == "category" else [kind]
    return start + ["<NA>" if pd.isna(x) else text(x) for x in column]


def described(frame):
    rows = frame.index + 1 if isinstance(frame.index, pd.RangeIndex) else frame.index
    columns = [cell for _, column in frame.items() for cell in cells(column)]
    return "|".join([*frame.columns, *map(str, rows), *columns])


def in_r(value):
    if isinstance(value, dict):
        return f"c({', '.join(f'`{key}` = {in_r(item)}' for key, item in value.items())})"
    if isinstance(value, list):
        return f"c({', '.join('NA' if item is None else in_r(item) for item in value)})"
    if value is None or isinstance(value, bool):
        return "NULL" if value is None else str(value).upper()
    return json.dumps(value, ensure_ascii=False)


def assert_read_as_in_r(cases, folder):
    calls, ours = [], []
    for number, (function, content, options) in enumerate(cases):
        path = folder / f"{number}.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        arguments = "".join(f", {k.replace('_', '.')} = {in_r(v)}" for k, v in options.items())
        calls.append(f"{function.replace('_', '.')}({in_r(str(path))}{arguments})")
        ours.append(described(getattr(rc, function)(path, **options)))
    theirs = r_eval(DESCRIBE, calls=calls)
    for case, python, r in zip(cases, ours, theirs["values"], strict=True):
        assert python.split("|") == r.split("|"), case


ODD_CELLS = (
    "1 ; 1;+1;1L;1d3;1.;0x1A;0x1.8p1; NA;NA ;NAN;NaN;-nan;inf;-INFINITY;Infin; TRUE;true;False;T;"
    "-2147483648;2147483647;2147483648;007;1i;i;1+2i;1 -2.5e1i;-;.;-0;1e5; ;\u20031;1\u2003;\u2003;"
    "1\xa0;1e-320;1e400;1.7976931348623158e308;None;N/A;null;#N/A;1_000;1,5;٣;$5;5%"
).split(";")
NAMES = (
    "a b,a.b,a,a,a.1,,,X,NA,_a,.1,...,if,TRUE,é,x²,½,٣,e\u0301,中,€,कि,कु,°C,µg,in,1st, padded ,"
    '" quoted ",Price ($),น้ำ,T'
)
NAMED = [
    *(("read_csv2", f"a;b\n{cell};1\nNA;2\n;3\n", {"dec": "."}) for cell in ODD_CELLS),
    *(
        ("read_csv", f"{NAMES}\n{'1,' * NAMES.count(',')}1\n", {"check_names": check})
        for check in (True, False)
    ),
    ("read_csv", "\ufeffa,b\r\n0.8060667366,x\r\n\r\n2,y", {"fileEncoding": "UTF-8-BOM"}),
    ("read_csv", "é,b\n1,ü\n".encode("latin1"), {"fileEncoding": "latin1"}),
    ("read_csv", "é,b\n1,ü\n".encode("utf-16"), {"fileEncoding": "UTF-16"}),
    ("read_csv", b"a,b\n1,x\0y\n", {"skipNul": True}),
    ("read_csv", "a,b\n", {}),
    ("read_csv", "a,b\n", {"colClasses": ["factor", "numeric"]}),
    ("read_csv", 'a,b\nx"1,2"y,"NA"\n"l1\n\nl2",""""\n', {}),
    ("read_csv", '" a " , b "c" ,"" x \n', {"header": False, "strip_white": True}),
    ("read_csv", "a,b,c\n1\n2,x\n3,y,z\n", {"fill": True}),
    ("read_csv", "1\n2,x\n3,y,z\n", {"fill": True, "header": False}),
    ("read_csv", "a,b\n" + "1,2\n" * 5 + "3,4,5\n", {"flush": True}),
    ("read_csv", "a,b\n1,x\n\n2,y\n", {"blank_lines_skip": False}),
    ("read_csv", 'title\n"x\na,b\n1,2\n3,4\nfoot"er\n', {"skip": 2, "nrows": 2}),
    ("read_csv", '"","a"\n"x",1\n"y",2\n', {}),
    *(("read_csv", "n,a\n1.5,1\n3,2\n", {"row_names": r}) for r in (1, 2, "n", ["p", "q"], None)),
    *(("read_csv", "a,b\n01,1,u\n02,2,v\n", o) for o in ({}, {"row_names": None})),
    *(("read_csv", "a,b,c\nx,y,z\n", {"as_is": a}) for a in (False, [True, False], [1, 3], "b")),
    ("read_csv", "a,b\n-99,?\n1,NA\n", {"na_strings": [-99, "?"]}),
    ("read_csv", "a,b\n1,2\n", {"col_names": ["x y", "z"]}),
    *(
        ("read_csv", "a,b\n9007199254740992,9007199254740991\n", {"numerals": numerals})
        for numerals in ("allow.loss", "warn", "no.loss")
    ),
    (
        "read_csv",
        "a,b,c,d,e,f,g\n007,1,true,10,x, 2 ,1i\nNA,,False,9,y,NA,2\n",
        {"colClasses": ["character", "numeric", "logical", "factor", "NULL", "integer", "complex"]},
    ),
    ("read_csv", "a,b c\n1,2\n", {"colClasses": {"b.c": "factor", "z": "NULL"}}),
    ("read_csv", "a,b\n2020/1/2,2020-01-02 x\nNA,2020-02-30\n", {"colClasses": "Date"}),
    (
        "read_csv",
        "a,b\n2020-01-02 03:04:05.5,2020-01-02 10:30\nNA,2021-01-02\n",
        {"colClasses": "POSIXct"},
    ),
    ("read_table", 'a"b c" d\n"e"f g\n"h""" i\n', {}),
    ("read_table", '"a\\"b" "c\\\\" \'d # e\' # f\n  # g\n1\t2   3', {}),
    ("read_table", '"a" "b"\n"1" 1 "x y"\n"2" 2 ""\n', {}),
    ("read_table", "a b\n1 2\n", {}),
    ("read_table", 'a\\tb \\x41 \\101 "c\\nd"\n', {"allowEscapes": True}),
    ("read_table", "1 a\n#c\n\n3 b\n", {"blank_lines_skip": False}),
    ("read_table", "", {"col_names": ["a", "b"]}),
    ("read_table", "1 2\n3\n", {"col_names": ["a", "b", "c"], "fill": True}),
    ("read_delim2", "a\tb\tc\n1,5\t\t1.5\n", {"strip_white": True}),
]


@pytest.mark.live
@pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning")
def test_named_files(tmp_path):
    assert_read_as_in_r(NAMED, tmp_path)


WORDS = ["None", "N/A", "a b", " a", "b ", "B", "b", "é", "x,y", "x;y", "it's", '5"', "#1", "", "1"]
DIALECTS = {"read_csv": ",.", "read_csv2": ";,", "read_delim": "\t.", "read_table": " ."}


def drawn_number(draw):
    def digits(most):
        return "".join(draw.choices("0123456789", k=draw.randint(1, most)))

    exponent = draw.choice(["", "", f"e{draw.randint(-330, 300)}", f"E+{draw.randint(0, 30)}"])
    return f"{draw.choice(['', '-'])}{digits(4)}.{digits(draw.choice([10, 30]))}{exponent}"


def drawn_file(draw):
    function = draw.choice(list(DIALECTS))
    sep, dec = DIALECTS[function]

    def written(cell):
        risky = sep in cell or '"' in cell or (sep == " " and (not cell or set(cell) & set("'#")))
        if not risky and draw.random() < 0.8:
            return cell
        return '"' + cell.replace('"', '\\"' if sep == " " else '""') + '"'

    kinds = [
        lambda: drawn_number(draw).replace(".", dec),
        lambda: str(draw.randint(-9, 10 ** draw.randint(1, 10))),
        lambda: draw.choice(["T", "F", "TRUE", "FALSE"]),
        lambda: draw.choice(WORDS),
    ]
    columns = draw.choices(kinds, k=draw.randint(2, 5))
    rows = [[draw.choice(WORDS) for _ in columns]]
    has_row_names = draw.random() < 0.2
    for row in range(draw.randint(1, 12)):
        values = [draw.choice(["NA", ""]) if draw.random() < 0.1 else cell() for cell in columns]
        rows.append([f"r{row}"] * has_row_names + values)
    end = draw.choice(["\n", "\r\n", "\n\n"])
    optional = {
        "stringsAsFactors": True,
        "strip_white": True,
        "check_names": False,
        "na_strings": ["NA", "", "N/A"],
        "nrows": draw.randint(1, 8),
    }
    options = {name: value for name, value in optional.items() if draw.random() < 0.3}
    content = "".join(sep.join(map(written, row)) + end for row in rows)
    return function, content, {"header": True, **options}


@pytest.mark.live
@pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning")
def test_drawn_files(tmp_path):
    draw = random.Random(1)
    assert_read_as_in_r([drawn_file(draw) for _ in range(300)], tmp_path)


@pytest.mark.live
def test_drawn_numbers_have_rs_bits(tmp_path):
    draw = random.Random(2)
    texts = [drawn_number(draw) for _ in range(30_000)]
    (path := tmp_path / "numbers.txt").write_text("\n".join(texts) + "\n")
    in_r = r_eval("read.table(path)$V1", path=str(path))["values"]
    assert (in_r != list(map(float, texts))).any()
    np.testing.assert_array_equal(rc.read_table(path)["V1"], in_r)
    assert [read_number(text) for text in texts[:100]] == list(in_r[:100])


ROWS = "".join(f"{n},x\n" for n in range(8))
REFUSED = {
    "line 3 has 1 cell, but the table has 2": "a,b\n1,x\n2\n" + ROWS,
    "line 3 has 3 cells, but the table has 2": "a,b\n1,x\n2,x,y\n" + ROWS,
    "line 13 has 4 cells": 'a,b\n\n1,"x\ny"\n' + ROWS + "1,x,2,y\n",
    "line 2 has 4 cells": "a,b\n1,2,3,4\n",
    "line 10 opens a quote": f'a,b\n{ROWS}1,"x\n{ROWS}',
    "line 2 opens a quote": f'a,b\n1,5" pipe\n{ROWS}2,7" pipe\n',
    "line 3 opens a quote": f'a,b\n1,"x"\n1,"x\n{ROWS}2,"y"\n',
    "line 2 is not UTF-8": "a,b\n1,é\n".encode("cp1252"),
    "line 1 holds a NUL": "a,b\n".encode("utf-16-le"),
    r"duplicate 'row.names' are not allowed \(line 3\)": "a\nx,1\nx,2\n",
    "no lines available in input": "\n",
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_fault_is_named_by_its_line(message):
    content = REFUSED[message]
    with pytest.raises(rc.ReadError, match=message):
        rc.read_csv(io.BytesIO(content) if isinstance(content, bytes) else io.StringIO(content))


def test_filling_never_wraps_a_long_line():
    with pytest.raises(rc.ReadError, match="line 10 has 3 cells"):
        rc.read_csv(text=f"a,b\n{ROWS}1,x,2\n", fill=True)


def test_a_cell_that_is_not_of_its_class_is_named():
    with pytest.raises(rc.ReadError, match=r"'1\.5' in line 4, column a, is not an integer"):
        rc.read_csv(text="title\na\n1\n1.5\n", skip=1, colClasses="integer")


@pytest.mark.parametrize(
    "text, message",
    [
        (f'a,b\n1,"x\n{ROWS}2,y"\n', "lines 2 to 11"),
        ("a,b\n1,2,\n3,4,\n", "ends in a separator"),
        (f"a,b\n{ROWS}n/a,x\n{ROWS}", "'n/a' in line 10, column a, is no number"),
        ('a\n"1,507.61"\n12.5\n', "'1,507.61' in line 2"),
    ],
)
def test_a_misleading_reading_warns(text, message):
    with pytest.warns(rc.RDefectWarning, match=message):
        rc.read_csv(text=text)


def test_packed_files_and_urls(tmp_path):
    (path := tmp_path / "table.csv.gz").write_bytes(gzip.compress(b"a,b\n1,None\n"))
    for file in (path, path.as_uri()):
        assert rc.read_csv(file).to_dict("list") == {"a": [1], "b": ["None"]}
    with pytest.raises(rc.ReadError, match="cannot open"):
        rc.read_csv(tmp_path / "absent.csv")


@pytest.mark.parametrize("sep", [",", " "])
@pytest.mark.parametrize("first", ["a", '"a"'])
def test_quotes_go_from_thousands_of_cells(sep, first, tmp_path):
    labels = [f"n{row}" for row in range(3000)]
    rows = "".join(f'"{label}"{sep}{row}\n' for row, label in enumerate(labels))
    (path := tmp_path / "long.txt").write_text(f"{first}{sep}b\n{rows}", encoding="utf-8")
    table = rc.read_table(path, header=True, sep=sep.strip())
    assert table["a"].tolist() == labels and table["b"].tolist() == list(range(3000))
