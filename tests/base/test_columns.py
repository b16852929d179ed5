"""Every way to hold a table gives the same model, and text sorts as in R."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rcompat as rc
from rcompat.base import label, sorted_labels
from tests.parity.support import r_eval


def births():
    table = rc.datasets.load("birthwt")[["low", "age", "lwt", "race", "smoke"]]
    table["race"] = np.array(["white", "Black", "autre"])[table["race"] - 1]
    table["smoke"] = (table["smoke"] == 1).astype(object).mask(table.index == table.index[3])
    table["lwt"] = table["lwt"].mask(table.index == table.index[7])
    return table.reset_index(drop=True)


def polars_frame(table):
    import polars

    return polars.from_pandas(table)


HOLDERS = {
    "nullable": lambda table: table.convert_dtypes(),
    "arrow-backed": lambda table: table.convert_dtypes(dtype_backend="pyarrow"),
    "arrow dictionary": lambda table: pa.table(
        table.assign(race=rc.factor(table["race"]))
    ).to_pandas(types_mapper=pd.ArrowDtype),
    "objects": lambda table: table.astype(object),
    "arrow": pa.table,
    "polars": polars_frame,
    "dict": lambda table: table.to_dict("list"),
    "duplicated index": lambda table: table.set_axis([5] * len(table)),
    "shuffled index": lambda table: table.set_axis(table.index[::-1]),
}


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("learner", ["glm", "rpart", "bagging", "nnet", "randomForest", "svm"])
def test_the_holder_of_a_table_changes_nothing(learner, holder):
    options = {
        "nnet": {"size": 1, "trace": False},
        "randomForest": {"ntree": 5, "na_action": "na.omit"},
        "bagging": {"nbagg": 3},
    }.get(learner, {})

    def predictions(table):
        with rc.seeded(1):
            fit = getattr(rc, learner)("age ~ .", data=table, **options)
            return np.asarray(fit.predict(table))

    plain = births()
    if holder == "arrow dictionary":  # a factor, which a forest splits otherwise than text
        plain["race"] = rc.factor(plain["race"])
    np.testing.assert_array_equal(predictions(HOLDERS[holder](births())), predictions(plain))


@pytest.mark.parametrize(
    "values, message",
    [(["a", 1.5], "float and str"), (pd.to_datetime(["2020-01-01"]), "convert"), (3, "a vector")],
)
def test_what_r_has_no_vector_for_is_named(values, message):
    with pytest.raises(rc.DataError, match=message):
        rc.factor(values)


def test_predictions_equal_the_users_own_categories():
    table = births().dropna().astype({"low": "category"})
    predicted = rc.rpart("low ~ .", table).predict(table, type="class")
    assert 0.5 < (predicted == table["low"]).mean() < 1


LETTERS = "abesoABESO019 _-.,:()/%+<=éèêÉäÄöüçñøØßæłåÅ€µα"


@pytest.mark.live
@pytest.mark.parametrize("order", ["ICU", "C"])
@given(texts=st.lists(st.text(LETTERS, min_size=1, max_size=3), min_size=40, unique=True))
def test_text_sorts_as_in_r(order, texts):
    code = "harness$use_collation(order); sort(as.character(texts))"
    expected = r_eval(code, order=order, texts=texts)["values"]
    rc.set_collation(order)
    try:
        assert sorted_labels(texts) == expected
    finally:
        rc.set_collation("ICU")


@pytest.mark.live
def test_numbers_are_labelled_as_in_r():
    values = np.array([0.3, 0.1 + 0.2, 1e-4, 1e5, 123456, -1 / 3, 1e-300, 2.5e14, -0.0, np.inf])
    assert list(map(label, values)) == r_eval("as.character(x)", x=values)["values"]


@pytest.mark.live
def test_sums_have_rs_bits():
    boston = rc.datasets.load("BostonHousing").drop(columns="chas")
    ours = [[f(boston[name]) for name in boston] for f in (rc.mean, rc.var, rc.sd)]
    code = "c(sapply(x, mean), sapply(x, var), sapply(x, sd), colSums(x), colMeans(x))"
    np.testing.assert_array_equal(
        np.concatenate([*ours, rc.colSums(boston), rc.colMeans(boston)]),
        r_eval(code, x=boston)["values"],
    )


@pytest.mark.live
def test_new_rows_scale_by_the_training_constants():
    x = rc.datasets.load("iris").iloc[:, :4]
    code = "s <- scale(x[1:99, ]); scale(x, attr(s, 'scaled:center'), attr(s, 'scaled:scale'))"
    ours = rc.scale(x, *rc.scale_constants(x.iloc[:99]))
    np.testing.assert_array_equal(ours.to_numpy().ravel("F"), r_eval(code, x=x)["values"])


def test_categories_that_reuse_an_address_are_read_afresh():
    for number in range(200):
        assert rc.factor(pd.Categorical([f"level {number}"])).tolist() == [f"level {number}"]
