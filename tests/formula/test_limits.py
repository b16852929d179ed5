import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcompat import FormulaError, RCompatError, model_frame, model_matrix
from rcompat.formula._functions import FUNCTIONS
from rcompat.formula._syntax import PRECEDENCE

wide = pd.DataFrame(np.arange(15_000.0).reshape(3, -1)).add_prefix("x")
narrow = wide.iloc[:, :30]
mixed = pd.DataFrame(
    {
        "x": [0.5, np.nan, -2, np.inf],
        "k": [1, 2, 2, 7],
        "f": pd.Categorical(["a", None, "b", "a"]),
        "o": pd.Categorical(["a", "b", "b", "c"], ordered=True),
        "l": [True, False, True, True],
    }
)


def test_thousands_of_terms():
    matrix = model_matrix(f"~ 0 + {' + '.join(wide.columns)}", wide)
    assert matrix.columns.tolist() == wide.columns.tolist()
    np.testing.assert_array_equal(matrix.to_numpy(), wide.to_numpy())


def test_thousands_of_operands_in_one_variable():
    total = model_frame(f"~ I({' + '.join(wide.columns)})", wide).iloc[:, 0]
    assert total.tolist() == wide.sum(axis=1).tolist()


def test_nesting_up_to_the_limit():
    frame = model_frame("~ " + "abs(" * 100 + "x1" + ")" * 100, narrow)
    assert frame.iloc[:, 0].tolist() == narrow.x1.tolist()


@pytest.mark.parametrize(
    "right, what",
    [
        ("abs(" * 101 + "x1" + ")" * 101, "nesting"),
        ("(" * 50_000, "nesting"),
        ("-" * 5000 + "x1", "nesting"),
        ("^".join(["x1"] * 5000), "nesting"),
        ("I(" * 30 + "x1" + ":2 %% 3 * 4 + 5 > 6 & 7 | 8)" * 30, "nesting"),
        (".^30", "terms"),
        ("*".join(narrow.columns), "terms"),
        ("cut(x1, 400):cut(x2, 400)", "columns"),
        ("cut(x1, 1e9)", "intervals"),
        ("interaction(cut(x1, 400), cut(x2, 400))", "levels"),
        (f"poly({', '.join(narrow.columns)}, degree = 9, raw = TRUE)", "columns"),
        ("I(1:1e12)", "values"),
        ("factor(1:1e6)", "values"),
        ("rep(x1, 1e12)", "values"),
        ("seq(0, 1, 1e-12)", "values"),
    ],
    ids=lambda text: text[:24],
)
def test_absurd_formulas_are_refused(right, what):
    with pytest.raises(FormulaError, match=f"too many .*{what}.*: the limit is"):
        model_matrix(f"~ {right}", narrow)


OPERANDS = st.sampled_from(
    [
        *mixed.columns,
        *("0", "2", "-1", "2.5", "1e300", "Inf", "NA", "NULL", "TRUE", "'a'", "NA_character_"),
        *("1:3", "c(2, NA)", "rep(1, 0)", "rep('a', 0)", "cbind(x, k)", "factor(x > NA)", "1/0*k"),
    ]
)
CALLS = st.builds(
    lambda name, arguments: f"{name}({', '.join(arguments)})",
    st.sampled_from(sorted(FUNCTIONS)),
    st.lists(OPERANDS, max_size=4),
) | st.builds("I(({}) {} ({}))".format, OPERANDS, st.sampled_from(sorted(PRECEDENCE)), OPERANDS)


@pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning", "error::RuntimeWarning")
@given(st.lists(CALLS, min_size=20))
def test_any_call_gives_a_matrix_or_our_own_error(calls):
    for call in calls:
        try:
            matrix = model_matrix(f"~ {call}", mixed)
        except RCompatError:
            continue
        assert matrix.shape[1] == len(matrix.attrs["assign"])
        assert not matrix.isna().any(axis=None)
