import io
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal

import rcompat as rc
from rcompat.base import numeric_matrix

iris = rc.datasets.load("iris")
numbers = iris.iloc[:, :4]
holed = iris.assign(**{"Sepal.Width": iris["Sepal.Width"].where(np.arange(150) % 9 > 0)})
EVERYTHING = ["nzv", "BoxCox", "YeoJohnson", "knnImpute", "pca"]


def test_new_rows_keep_their_labels_and_other_columns():
    new = holed[::-7].rename(index=lambda row: row % 5)
    new = new.assign(day=pd.Timestamp("2020-01-01"), count=3).iloc[:, ::-1]
    before, fit = new.copy(), rc.preProcess(holed, "medianImpute")
    expected = new.fillna({"Sepal.Width": holed["Sepal.Width"].median()})
    assert_frame_equal(fit.predict(new), expected)
    assert_frame_equal(new, before)


def test_the_result_shares_no_memory_with_the_input():
    new = iris.assign(other=1.5)
    result = rc.preProcess(iris).predict(new)
    result.loc[0, ["other", "Species"]] = 0.0, "virginica"
    assert_frame_equal(new, iris.assign(other=1.5))


def test_other_forms_of_a_table_give_the_same():
    expected = rc.preProcess(holed, EVERYTHING).predict(holed).iloc[:, 1:]
    from_file = pd.read_csv(io.StringIO(holed.to_csv(index=False)))
    numbered = holed.set_axis(range(5), axis="columns")
    for table in (pl.from_pandas(from_file), from_file.convert_dtypes(), numbered):
        found = rc.preProcess(table, EVERYTHING).predict(table).iloc[:, 1:]
        assert_frame_equal(found, expected, check_column_type=False, check_exact=True)


def test_one_new_row_may_lack_a_value():
    fit = rc.preProcess(holed, "knnImpute")
    row = holed[:1].assign(**{"Sepal.Width": None})
    assert_frame_equal(fit.predict(row), fit.predict(holed)[:1])


def test_a_matrix_gives_the_numbers_of_a_frame():
    matrix, methods = numeric_matrix(holed.iloc[:, :4]), ["BoxCox", "knnImpute", "pca"]
    expected = rc.preProcess(holed, methods).predict(holed).iloc[:, 1:]
    assert (rc.preProcess(matrix, methods).apply(matrix).values == expected.to_numpy()).all()


def test_yeo_johnson_leaves_a_matrix_alone_and_says_so():
    with pytest.warns(rc.RDefectWarning, match="no effect on a matrix"):
        assert rc.preProcess(numeric_matrix(numbers), "YeoJohnson").yj is None


def test_a_function_summarises_the_neighbours():
    filled = [rc.preProcess(holed, "knnImpute", knnSummary=it).predict(holed) for it in (min, max)]
    gaps = (filled[1]["Sepal.Width"] - filled[0]["Sepal.Width"])[holed["Sepal.Width"].isna()]
    assert (gaps >= 0).all() and gaps.any()


@pytest.mark.parametrize("fit", [rc.preProcess(holed, EVERYTHING), rc.dummyVars("~ .", holed)])
def test_pickles_predict_and_print_alike(fit):
    copy = pickle.loads(pickle.dumps(fit))
    assert str(copy) == str(fit)
    assert_frame_equal(copy.predict(holed), fit.predict(holed))


def test_notebooks_get_a_table():
    assert "<td>4</td>" in rc.preProcess(iris)._repr_html_()


def test_text_gets_the_dummies_of_the_new_rows():
    text = iris.astype({"Species": str})
    fit = rc.dummyVars("~ Species", text)
    with pytest.warns(rc.RDefectWarning, match="make it a factor"):
        assert list(fit.predict(text[50:])) == ["Speciesversicolor", "Speciesvirginica"]
    with pytest.raises(rc.DataError, match="make it a factor"):
        fit.predict(text[:1])


def test_dummies_need_no_response():
    fit = rc.dummyVars("Sepal.Length ~ Species", iris)
    row = fit.predict(pd.DataFrame({"Species": ["virginica"]}, ["a"]))
    assert row.loc["a"].to_dict() == {
        "Species.setosa": 0,
        "Species.versicolor": 0,
        "Species.virginica": 1,
    }


@pytest.mark.parametrize("method", ["bagImpute", "ica", "expoTrans", {"spatialSign": "_PC_"}])
def test_other_methods_are_not_built(method):
    with pytest.raises(NotImplementedError):
        rc.preProcess(iris, method)


@pytest.mark.parametrize(
    "call, text",
    [
        (lambda: rc.preProcess(numbers.to_numpy()), "column names"),
        (lambda: rc.preProcess(iris[:0]), "empty"),
        (lambda: rc.preProcess(iris, []), "at least one"),
        (lambda: rc.preProcess(iris, None), "unknown"),
        (lambda: rc.preProcess(iris, {"center": ["x"]}), "not in the data"),
        (lambda: rc.preProcess(iris, "pca", thresh=95), "at most 1"),
        (lambda: rc.preProcess(iris, "range", rangeBounds=[1, 0]), "empty"),
        (lambda: rc.preProcess(iris.assign(k=1), "pca"), "'k'.*constant"),
        (lambda: rc.preProcess(iris.assign(k=np.inf), "BoxCox"), "infinite"),
        (lambda: rc.findCorrelation(numbers.assign(k=1).corr(), exact=False), '"zv"'),
        (lambda: rc.preProcess(pd.concat([iris, iris], axis=1)), "more than one column"),
        (lambda: rc.preProcess(iris).predict(iris.iloc[:, 1:]), "'Sepal.Length'.*missing"),
        (lambda: rc.preProcess(iris).predict(iris.astype(str)), "not numeric"),
        (lambda: rc.preProcess(iris[:4], "knnImpute").predict(holed), "5 complete"),
        (lambda: rc.preProcess(iris, "knnImpute").predict(numbers * np.nan), "all predictors"),
        (lambda: rc.preProcess(iris, "pca").predict(iris.assign(PC1=0)), "'PC1'"),
        (lambda: rc.findCorrelation(numbers), "correlation matrix"),
        (lambda: rc.findCorrelation(np.eye(3), names=True), "column names"),
        (lambda: rc.nearZeroVar(iris[:0]), "empty"),
        (lambda: rc.dummyVars("~ .", iris).predict(iris.assign(Species="new")), "new level"),
        (lambda: rc.dummyVars("~ .", iris.assign(k=iris.Species), levelsOnly=True), "not unique"),
    ],
)
@pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning")
def test_bad_preprocessing_is_refused(call, text):
    with pytest.raises(rc.RCompatError, match=text):
        call()
