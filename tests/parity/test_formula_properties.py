"""Drawn formulas, expressions and data against live R."""

import numpy as np
import pytest
from hypothesis import given

from parity._compare._probes import Probe
from parity._compare._tolerances import NUMERICAL
from rcompat import contr_poly, datasets, model_frame, model_matrix
from rcompat.formula import build_frame, canonical_text, design_matrix, update_formula
from rcompat.formula._parser import parse_expression
from tests.parity.cases.formula import gaps, small
from tests.parity.strategies import frames, seeds
from tests.parity.support import assert_agrees, r_eval

pytestmark = pytest.mark.live

TERM_FORMS = (
    *("{} + {}", "{} + {}", "{} + {}", "{} - {}", "{}:{}", "{}:{}", "{} * {}", "{}/{}"),
    *("{} %in% {}", "({})", "({} + {})", "({})^2", "({} + {} + {})^3", "{} - 1", "0 + {}"),
)
# What each type of expression can be made of: n is numeric, b logical and f a factor.
EXPRESSION_FORMS = {
    "n": """{n} + {n}; {n} - {n}; {n}*{n}; {n}/{n}; ({n})^2; ({n})^{n}; -{n}; ({n}); ({b})*{n}
        x %% 0.7; z %/% k; log({n}); sqrt({n}); exp({n}); abs({n}); round({n}, 1); floor({n})
        tanh({n}); pmin({n}, {n}); pmax({n}, 0.5, na.rm = TRUE); ifelse({b}, {n}, {n}) + 0
        as.numeric({f}); as.integer({n}); z - mean({n}, na.rm = TRUE); z/sd({n}, na.rm = TRUE)
        z*median({n}); as.numeric(scale({n})); 2.75*{n}; 1e-3 + {n}""",
    "b": """{n} > {n}; {n} <= 1; {n} == {n}; {b} & {b}; {b} | {b}; !{b}; ({b}); is.na({n})
        {f} == "a"; {f} %in% c("b", 1, TRUE); is.finite({n}); xor({b}, {b}); as.logical({n})""",
    "f": """factor({b}); factor(k); ordered({f}); interaction({f}, {f}); cut({n}, c(-1, 0, 2, 9))
        cut(z*y, 3, right = FALSE); factor(ifelse({b}, "a", "B")); factor(as.character({f}))
        droplevels({f}); factor({f}, levels = c("a", "1", "TRUE"))
        interaction({f}, {b}, drop = TRUE)""",
}
NA_ACTIONS = {"na.omit": 0.45, "na.pass": 0.25, "na.exclude": 0.25, "na.fail": 0.05}
LEAVES = {"n": ("x", "y", "z", "k"), "b": ("l", "x > 0"), "f": ("f", "g", "o", "s")}


def right_side(rng, variables, depth):
    if depth == 0 or rng.random() < 0.15:
        return str(rng.choice(variables))
    form = rng.choice(TERM_FORMS)
    return form.format(*(right_side(rng, variables, depth - 1) for _ in range(form.count("{}"))))


def expression(rng, kind, depth):
    if depth == 0:
        return str(rng.choice(LEAVES[kind]))
    first, *slots = rng.choice(EXPRESSION_FORMS[kind].replace("\n", ";").split(";")).split("{")
    filled = (expression(rng, slot[0], rng.integers(depth)) + slot[2:] for slot in slots)
    return first.strip() + "".join(filled)


@given(seeds)
def test_terms_and_coding(seed):
    rng = np.random.default_rng(seed)
    variables = ["x", "z", "f", "g", "l", "o", "f", "g", "x", "cbind(x, k)", "offset(z)", "y", "1"]
    assert_agrees(model_matrix, f"y ~ {right_side(rng, variables, 3)}", small)


@given(seeds)
def test_update(seed):
    rng = np.random.default_rng(seed)
    old = f"y ~ {right_side(rng, ['a', 'b', 'log(c)', 'offset(w)'], 2)}"
    new = f"{rng.choice(['', '.', 'log(.)', 'z'])} ~ {right_side(rng, ['.', '.', 'a', 'd'], 2)}"
    in_r = r_eval(f"update({canonical_text(old)}, {canonical_text(new)})")
    assert update_formula(old, new) == in_r["values"][0]


@given(seeds)
def test_expressions(seed):
    rng = np.random.default_rng(seed)
    formula = f"~ I({expression(rng, rng.choice(list('nnbf')), 4)})"
    assert_agrees(model_frame, formula, gaps, na_action="na.pass")


@given(seeds)
def test_numbers_are_read_and_printed_as_in_r(seed):
    rng = np.random.default_rng(seed)
    values = rng.lognormal(0, 12, 20)
    texts = [f"{value:.{rng.integers(1, 20)}{rng.choice(list('efg'))}}" for value in values]
    expected = r_eval(f"c({', '.join(texts)})")["values"].tolist()
    assert [parse_expression(text).value for text in texts] == expected
    assert r_eval(canonical_text(f"c({', '.join(texts)})"))["values"].tolist() == expected


@given(frames("numeric", max_rows=30), seeds)
def test_awkward_frames(frame, seed):
    rng = np.random.default_rng(seed)
    names = [name for name in frame.columns if name != "y"]
    formula = f"y ~ {right_side(rng, ['.', *names, *names], 1)}"
    arguments = {
        "subset": [None, "y > 0", rng.integers(1, len(frame) + 1, 9), [-1]][rng.integers(4)],
        "na_action": str(rng.choice(list(NA_ACTIONS), p=list(NA_ACTIONS.values()))),
        "drop_unused_levels": bool(rng.integers(2)),
    }

    def design():
        return design_matrix(build_frame(formula, frame, **arguments))

    probes = [
        Probe(
            "matrix", "model.matrix(terms(fit), fit)", lambda *_: design().to_pandas(), NUMERICAL
        ),
        Probe(
            "new rows",
            """model.matrix(terms(fit), fit)
            terms <- delete.response(terms(fit))
            model.matrix(terms, model.frame(terms, newdata, xlev = .getXlevels(terms, fit)))""",
            lambda _, new: design().spec.matrix_for(new, "na.omit").to_pandas(),
            NUMERICAL,
        ),
    ]
    assert_agrees(model_frame, formula, frame, probes=probes, **arguments)


@pytest.mark.parametrize("levels", [2, 6, 10, 22, 23, 40, 95])
def test_polynomial_contrasts_have_rs_bits(levels):
    expected = r_eval("contr.poly(n)", n=levels)["values"]
    np.testing.assert_array_equal(contr_poly(levels).to_numpy().ravel("F"), expected)


@pytest.mark.parametrize("call", ["poly(lstat, 5)", "poly(rad, 8)", "poly(rm, age, degree = 3)"])
def test_poly_has_rs_bits(call):
    housing = datasets.load("BostonHousing")
    spec = design_matrix(build_frame(f"medv ~ 0 + {call}", housing)).spec
    fitted = r_eval(f"with(data, {call})", data=housing)["values"]
    again = r_eval(f"model.matrix(terms(model.frame(~ 0 + {call}, data)), data)", data=housing)[
        "values"
    ]
    np.testing.assert_array_equal(model_matrix(f"~ 0 + {call}", housing).values.ravel("F"), fitted)
    np.testing.assert_array_equal(spec.matrix_for(housing).values.ravel("F"), again)


@pytest.mark.parametrize("action", ["rpart::na.rpart", "randomForest::na.roughfix"])
@pytest.mark.parametrize("formula", ["y ~ x + f", "z ~ x", "~ x + f", "cbind(y, z) ~ f + log(y)"])
def test_learners_na_actions(action, formula):
    frame = model_frame(formula, gaps, na_action=action.partition("::")[2])
    code = f"data.matrix(do.call(data.frame, model.frame({formula}, data, na.action = {action})))"
    numbers = [
        c.cat.codes.replace(-1, np.nan) + 1 if c.dtype == "category" else c
        for _, c in frame.items()
    ]
    np.testing.assert_array_equal(np.concatenate(numbers), r_eval(code, data=gaps)["values"])
