"""Every type of object in every form of file: see scripts/save_r_objects.R."""

import contextlib
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rcompat as rc
from rcompat.robject import is_na_real, read_file
from tests.rds.support import SAVED, unpacked

FOLDER = SAVED / "objects"
WORKSPACES = [f"{form}.RData" for form in ("binary", "version2", "ascii")]
every_form = pytest.mark.parametrize(
    "name", [*WORKSPACES, "hexadecimal.rds", "zstd.rds", "native.rds"]
)


def objects_in(name):
    objects, is_workspace = read_file(FOLDER / name)
    return objects if is_workspace else dict(objects[""].items())


def values_in(name):
    return (rc.load if name in WORKSPACES else rc.readRDS)(FOLDER / name)


@every_form
def test_every_type(name):
    types = dict(objects_in(name)["types"].items())
    assert [part.kind for part in types.values()] == list(types) and len(types) == 20
    assert types["character"].value == ['a b\n"\\', "", "é", None]
    assert_array_equal(types["double"].value, [0.1, np.nan, np.nan, -np.inf])
    assert is_na_real(types["double"].value).tolist() == [False, True, False, False]
    assert (types["complex"].value[0], types["raw"].value.tolist()) == (1 + 2j, [0, 255])
    assert types["environment"].value.variables["itself"] is types["environment"]
    assert types["S4"].attribute("x").value.tolist() == [1]


@every_form
def test_every_environment(name):
    for role, found in objects_in(name)["environments"].items():
        assert found.value.role == role
    assert found.value.variables["lazy"].kind == "promise"


@every_form
def test_every_compact_vector(name):
    found = {key: np.ravel(value).tolist() for key, value in values_in(name).compact.items()}
    assert list(found.values()) == [
        *([3, 2, 1], [1, 2, 3], ["1", "2"], ["1e+05", "0.5"]),
        *([2, 1], [0.5], [True, False], ["b", "a"], [1j], [0, 0], [1]),
    ]


def test_object_that_a_hook_kept_elsewhere():
    kept, after = rc.readRDS(FOLDER / "persistent.rds")
    assert (kept.r_type, after) == ("environment", 1)


@every_form
def test_unreadable_part_spoils_no_other(name):
    values = values_in(name)
    mixed = pickle.loads(pickle.dumps(values.mixed))
    assert (mixed.first, mixed.tree.r_class, values.formula) == (1, ("hclust",), "y ~ log(x)")
    assert objects_in(name)["mixed"].get("last").value == "x"  # a reference into the byte code
    with pytest.raises(rc.ReadError, match="a function"):
        mixed.compiled(1)
    with pytest.raises(rc.ReadError, match="class 'hclust'"):
        rc.predict(mixed.tree)


def test_what_hangs_on_columns_is_kept():
    table = values_in("binary.RData").columns
    assert table.attrs["contrasts"]["f"]["values"] == ((1, 0), (0, 1), (-1, -1))
    assert table.attrs["contrasts"]["g"] == "contr.helmert"
    assert table.attrs["units"] == {"day": "days", "span": "hours"}
    assert table.attrs["matrices"] == {"m": ("m.u", "m.v")}
    assert table.attrs["labels"]["labelled"] == {"no": 1, "yes": 2}
    assert table["gaps"].tolist() == ["a", "NA", "a"]
    assert table["big"].dropna().tolist() == [4990, 9007199254740993]
    assert table["scaled"].tolist() == [-1, 0, 1]
    assert_array_equal(table["coded"], [1, np.nan, np.nan])
    assert_array_equal(rc.model_matrix("~ f", table)["f1"], [1, 0, -1])


@pytest.mark.parametrize("name", ["fit", "odd", "local_fit"])
def test_models_with_unusual_formulas(name):
    predicted = rc.predict(rc.readRDS(FOLDER / "models.rds")[name], pd.DataFrame({"x": [3, 4]}))
    assert_allclose(predicted, values_in("binary.RData").expected[name], rtol=1e-10)


def test_load_leaves_the_stream_alone():
    with rc.seeded(5):
        before = rc.get_random_seed()
        assert ".Random.seed" in values_in("binary.RData")
        assert_array_equal(rc.get_random_seed(), before)


def test_each_reader_names_the_other():
    with pytest.raises(rc.ReadError, match=r"with readRDS\(\)"):
        rc.load(FOLDER / "zstd.rds")
    with pytest.raises(rc.ReadError, match=r"with load\(\)"):
        rc.readRDS(FOLDER / "ascii.RData")


@pytest.mark.parametrize("name", WORKSPACES)
def test_size_limit_holds_for_workspaces(name):
    with pytest.raises(rc.ReadError, match="max_bytes"):
        rc.load(FOLDER / name, max_bytes=2000)


@pytest.mark.filterwarnings("ignore")
@every_form
def test_fuzzed_and_truncated(name, tmp_path):
    original, random = unpacked(FOLDER / name), np.random.default_rng(1)
    read, path = rc.load if name in WORKSPACES else rc.readRDS, tmp_path / "file"
    for position in random.integers(len(original), size=60):
        data = bytearray(original)
        data[position] = random.choice([0, 1, 2, 10, 16, 19, 45, 57, 92, 238, 247, 254, 255])
        path.write_bytes(data)
        with contextlib.suppress(rc.ReadError):
            read(path)
    for length in range(1, len(original), len(original) // 9):
        path.write_bytes(original[:length])
        with pytest.raises(rc.ReadError):
            read(path)
