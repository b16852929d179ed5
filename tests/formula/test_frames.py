from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import rcompat
from rcompat import ArgumentError, DataError, FormulaError, model_frame, model_matrix
from rcompat.base._storage import attributes_state, restore_attributes
from rcompat.base._table import as_table
from rcompat.formula import build_frame, design_matrix
from rcompat.formula._functions import FUNCTIONS


@pytest.fixture
def data():
    columns = {
        "y": [1.0, 2, 3, 4, 5],
        "x": [0.5, np.nan, 2, 7, 3],
        "f": pd.Categorical(["b", "a", "c", "a", "b"], ["c", "b", "a"]),
        "l": [True, False, False, True, True],
    }
    return pd.DataFrame(columns, index=["p", "q", "r", "r", "a"])


def spec_for(formula, data, **arguments):
    return design_matrix(build_frame(formula, data, **arguments)).spec


def test_results_carry_a_duplicated_index(data):
    assert model_matrix("y ~ x", data).index.tolist() == ["p", "r", "r", "a"]
    assert model_frame("y ~ x", data, subset=[5, 2, 1, 1]).index.tolist() == ["a", "p", "p"]


def test_na_exclude_pads_every_kind_of_result(data):
    frame = build_frame("f ~ x", data, subset=[4, 2, 1], na_action=rcompat.na_exclude)
    rows, classes = frame.rows, frame.response
    assert rows.kept.tolist() == [3, 0]
    assert rows.na_action.to_dict() == {"q": 2}
    padded = rows.factor(classes.codes, classes.levels)
    pd.testing.assert_series_equal(
        padded, data.f.iloc[[3, 1, 0]].mask([False, True, False]).rename(None)
    )
    np.testing.assert_array_equal(rows.table(np.eye(2), "uv").u, [1, np.nan, 0])
    assert rows.series(np.ones(2), pad=False).index.tolist() == ["r", "p"]


def test_inputs_are_neither_changed_nor_shared(data):
    before = data.copy(deep=True)
    frame = model_frame("y ~ .", data, subset="x > 0 | NA", na_action="na.pass")
    frame.iloc[0, 0] = -1.0
    pd.testing.assert_frame_equal(data, before)


@pytest.mark.parametrize("backend", ["numpy_nullable", "pyarrow"])
def test_nullable_and_arrow_columns(data, backend):
    data = data.assign(s=["u", "v", None, "u", "v"])
    converted = data.convert_dtypes(dtype_backend=backend)
    pd.testing.assert_frame_equal(model_matrix("y ~ .", converted), model_matrix("y ~ .", data))


def test_a_column_that_r_has_no_type_for_matters_only_when_named(data):
    data = data.assign(day=pd.Period("2020-01"))
    assert model_matrix("y ~ x", data).shape == (4, 2)
    with pytest.raises(DataError, match="'day'"):
        model_matrix("y ~ .", data)


def test_many_levels_are_coded_like_few():
    data = pd.DataFrame({"f": pd.Categorical([*range(70), None])})
    frame = build_frame("~ f", data, na_action="na.pass", needs_response=False)
    expected = np.vstack([np.eye(70), np.full(70, np.nan)])
    np.testing.assert_array_equal(design_matrix(frame, intercept=False).values, expected)
    np.testing.assert_array_equal(design_matrix(frame).values[:, 1:], expected[:, 1:])


def test_the_learners_variants_of_a_matrix(data):
    frame = build_frame("y ~ x + f + l", data)
    assert design_matrix(frame, intercept=False).names == ("x", "fc", "fb", "fa", "lTRUE")
    assert design_matrix(frame, intercept_column=False).names == ("x", "fb", "fa", "lTRUE")
    codes = design_matrix(frame, intercept_column=False, factors_as_codes=True, order="F")
    assert codes.values.T.tolist() == [[0.5, 2, 7, 3], [2, 1, 3, 2], [1, 0, 1, 1]]
    assert codes.values.flags.f_contiguous
    assert design_matrix(frame).columns_of([0, 2]).tolist() == [True, False, True, True, False]


def test_the_same_table_gives_the_same_matrix_again(data):
    table = as_table(data)
    design = design_matrix(build_frame("y ~ .", table, subset="y > 1"))
    assert design_matrix(build_frame("y ~ .", table, subset="y > 1")) is design
    assert design.spec.matrix_for(table) is design.spec.matrix_for(table)
    assert len(build_frame("y ~ .", table, subset="y > 3")) == 2
    assert len(build_frame("y ~ .", table, subset="y > 1", na_action="na.pass")) == 4


def test_a_stored_spec_builds_the_same_matrix(data):
    frame = build_frame("y ~ poly(y, 2) + scale(x):l + f + offset(y)", data, offset="2*y")
    spec = design_matrix(frame, contrasts={"f": np.array([[1.0], [2], [4]])}).spec
    stored = SimpleNamespace()
    restore_attributes(stored, attributes_state(SimpleNamespace(spec=spec)))
    again, first = (one.matrix_for(data.iloc[2:]) for one in (stored.spec, spec))
    pd.testing.assert_frame_equal(again.to_pandas(), first.to_pandas(), check_exact=True)
    assert again.offset.tolist() == [9, 12, 15]


def test_new_rows_are_recoded_by_label(data):
    new = spec_for("y ~ f", data).matrix_for({"f": ["a", "c", None]})
    np.testing.assert_array_equal(new.values, [[1, 0, 1], [1, 0, 0], [1, np.nan, np.nan]])


@pytest.mark.parametrize("nothing", [None, np.nan])
def test_a_new_column_of_nothing_but_na_fits_any_type(data, nothing):
    new = spec_for("y ~ .", data).matrix_for(pd.DataFrame(dict.fromkeys("xfl", (nothing,))))
    assert np.isnan(new.values[:, 1:]).all()


def test_no_new_rows(data):
    assert spec_for("y ~ f*poly(y, 2)", data).matrix_for(data.iloc[:0]).values.shape == (0, 9)


@pytest.mark.parametrize(
    "change, message",
    [
        ({"f": "new"}, "factor f has new level new"),
        ({"f": 1.0}, "'f' was fitted with type factor, but type numeric"),
        ({"x": "one"}, "'x' was fitted with type numeric, but type factor"),
        ({"l": 1}, "'l' was fitted with type logical, but type numeric"),
    ],
)
def test_new_rows_that_do_not_fit(data, change, message):
    with pytest.raises(DataError, match=message):
        spec_for("y ~ .", data).matrix_for(data.assign(**change))


def test_a_removed_variable_may_be_left_unchecked(data):
    spec, new = spec_for("y ~ . - f", data), data.assign(f="new")
    assert len(spec.frame.frame_for(new, check_removed=False)) == 5
    with pytest.raises(DataError, match="new level"):
        spec.frame.frame_for(new)


def test_an_integer_response_keeps_its_labels():
    frame = build_frame("y ~ 1", {"y": [100_000, 2]})
    assert frame.response_factor().levels.labels == ("2", "100000")


@pytest.mark.parametrize(
    "formula, arguments, error, message",
    [
        ("y ~ xx", {}, FormulaError, "'xx' not found in the data; did you mean 'x'"),
        ("y ~ log(f)", {}, FormulaError, r"in log\(f\): numbers are needed"),
        ("y ~ I(f + 1)", {}, FormulaError, "numbers are needed"),
        ("y ~ I(f < 'b')", {}, FormulaError, "only ordered factors"),
        ("y ~ cut(x, 2, lables = 1)", {}, FormulaError, "no argument 'lables'"),
        ("y ~ mean(y)", {}, FormulaError, "has 1 values, but the data has 5 rows"),
        ("y + x", {}, FormulaError, "needs a '~'"),
        ("~ x", {}, FormulaError, "no response"),
        (None, {}, FormulaError, "must be text"),
        ("y ~ x", {"na_action": "na.fail"}, DataError, "missing values in 'x'"),
        ("y ~ x", {"na_action": "omit"}, ArgumentError, "'na_action' should be one of"),
        ("y ~ x", {"na_action": pd.DataFrame.dropna}, ArgumentError, "rcompat's function"),
        ("y ~ x", {"subset": [0, 1]}, ArgumentError, "count from 1"),
        ("y ~ x", {"subset": [6]}, ArgumentError, "beyond the last position"),
        ("y ~ x", {"subset": [True, False]}, ArgumentError, "must have length 5"),
        ("y ~ x", {"weights": "f"}, DataError, "'weights' must be a numeric vector"),
        ("y ~ offset(f)", {}, DataError, "must be a numeric vector"),
    ],
)
def test_errors_name_their_cause(data, formula, arguments, error, message):
    with pytest.raises(error, match=message):
        build_frame(formula, data, **arguments)


def test_nan_from_a_call_is_a_missing_value_even_as_a_level(data):
    with pytest.warns(rcompat.RCompatWarning, match="NaNs produced"):
        assert len(model_frame("~ factor(sqrt(y - 3))", data)) == 3


def test_the_na_actions_on_their_own(data):
    pd.testing.assert_frame_equal(rcompat.na_omit(data), data.dropna())
    pd.testing.assert_series_equal(rcompat.na_exclude(data.x), data.x.dropna())
    assert rcompat.na_omit([[1, np.nan], [2, 3]]).tolist() == [[2, 3]]
    assert rcompat.na_pass(data) is data
    assert rcompat.na_fail(complete := data.y) is complete
    with pytest.raises(DataError, match="missing values"):
        rcompat.na_fail(data)


def test_the_docs_list_every_function():
    page = (Path(__file__).parents[2] / "docs" / "formulas.md").read_text(encoding="utf-8")
    assert [name for name in FUNCTIONS if f"`{name.rpartition(':')[2]}`" not in page] == []


def test_the_frame_of_a_model(data):
    fit = rcompat.glm("y ~ log(x)", data=data)
    pd.testing.assert_frame_equal(model_frame(fit), model_frame("y ~ log(x)", data))
    with pytest.raises(ArgumentError, match="kept its frame"):
        model_frame(rcompat.glm("y ~ x", data=data, model=False))


def test_a_matrix_offset_only_where_the_learner_takes_one(data):
    formula = "f ~ offset(cbind(0, y)) + offset(10*y)"
    frame = build_frame(formula, data.iloc[:2], matrix_offset=True)
    assert frame.offset.tolist() == [[10, 11], [20, 22]]
    assert frame.spec.frame_for({"y": [3]}).offset.tolist() == [[30, 33]]
    with pytest.raises(DataError, match="numeric vector, not matrix"):
        build_frame(formula, data)


def test_a_model_of_the_first_format_keeps_the_codes_of_text():
    data = pd.DataFrame({"s": ["30", "10", "20"]})
    state = attributes_state(
        SimpleNamespace(spec=build_frame("~ as.numeric(s)", data, needs_response=False).spec)
    )
    for stored_format, expected in ((1, [3, 1, 2]), (2, [30, 10, 20])):
        stored = SimpleNamespace()
        restore_attributes(stored, state | {"format": stored_format})
        assert stored.spec.frame_for(data).columns["as.numeric(s)"].tolist() == expected


def test_text_may_be_given_another_first_level():
    matrix = model_matrix("~ relevel(s, 'b')", pd.DataFrame({"s": ["a", "b"]}))
    assert matrix.iloc[:, 1].to_dict() == {0: 1.0, 1: 0.0}
