"""The functions around a fit: R's bits, under the labels that came in."""

import numpy as np
import pandas as pd
import pytest

import rcompat as rc
from rcompat.base import r_name, r_text, sorted_labels
from tests.parity.support import r_eval
from tests.r_packages import REFERENCE_R, r_is_at_least

cars = rc.datasets.load("mtcars")


def r_values(code, **variables):
    return np.array(r_eval(f"as.double({code})", **variables)["values"], dtype=float)


def test_turkish_provinces_sort_as_in_r():
    names = ["Kilis", "Kırşehir", "Konya"]
    assert list(rc.factor(names[::-1]).cat.categories) == names


@pytest.mark.live
def test_drawn_text_sorts_as_in_r():
    rng = np.random.default_rng(1)
    blocks = [(32, 127), (65, 123), (0xA1, 0x250), (0x300, 0x330), (0x386, 0x3CF), (0x400, 0x460)]
    blocks += [(0x5D0, 0x5EB), (0x621, 0x64B), (0x905, 0x94E), (0xE01, 0xE3A), (0xE40, 0xE4C)]
    blocks += [(0x1EA0, 0x1EFA), (0x2010, 0x2018), (0x3041, 0x30F7)]
    blocks += [(0xAC00, 0xD7A4), (0xFF01, 0xFF5F), (0x1F600, 0x1F640)]
    if r_is_at_least(REFERENCE_R):  # ICU 72 has another order of curly quotes and of some Han
        blocks += [(0x2018, 0x2028), (0x4E00, 0x9FA6)]
    texts = []
    for _ in range(6000):
        chosen = rng.choice(blocks, 2)[rng.integers(2, size=rng.integers(1, 4))]
        stem = rng.choice(["", "", "a", "A", "é"])
        texts.append(stem + "".join(chr(rng.integers(*block)) for block in chosen))
    points = np.array([point for text in texts for point in (*map(ord, text), 0)], dtype=float)
    order = r_values(
        "order(vapply(split(p[p > 0], cumsum(p == 0)[p > 0]), intToUtf8, ''))", p=points
    )
    assert sorted_labels(texts) == [texts[int(place) - 1] for place in order]


@pytest.mark.live
@pytest.mark.filterwarnings("ignore:NaNs produced")
@pytest.mark.parametrize(
    "code", ["log(x)", "log2(x)", "log10(x)", "exp(x)", "log(x, 2)", "log(x, 10)", "log(x, 3)"]
)
def test_logarithms_and_exp(code):
    rng = np.random.default_rng(2)
    x = np.r_[rng.lognormal(0, 3, 5000), 0, -1, -800, np.inf, -np.inf, np.nan, 5e-324, 1000]
    ours = eval(
        code, {name: getattr(rc, name) for name in ("log", "log2", "log10", "exp")}, {"x": x}
    )
    np.testing.assert_array_equal(ours, r_values(f"suppressWarnings({code})", x=x))


@pytest.mark.live
def test_seq():
    rng = np.random.default_rng(3)
    calls = [{}, {"from_": 0}, {"from_": 4.5}, {"from_": [5, 6]}, {"to": 3}, {"along_with": [7, 7]}]
    calls += [{"from_": 2, "to": 2, "by": 0}, {"from_": 0, "to": 0.3, "by": 0.1}]
    calls += [{"from_": "abc"}, {"along_with": 7}, {"from_": [3]}]
    calls += [{"from_": -1e308, "to": 1e308} | rest for rest in ({"by": 3e307}, {"length_out": 8})]
    for _ in range(40):
        start, end = rng.normal(0, 5, 2).round(rng.integers(3)).tolist()
        step = float(np.copysign(rng.choice([0.1, 0.01, 0.3, 0.25, 2]), end - start))
        given = {"from_": start, "to": end, "by": step, "length_out": int(rng.integers(12))}
        for left_out in ("from_", "to", "by", "length_out"):
            calls.append({name: value for name, value in given.items() if name != left_out})
            calls.append({name: value for name, value in calls[-1].items() if name != "by"})
    shown = (", ".join(f"{r_name(k)} = {r_text(v)}" for k, v in call.items()) for call in calls)
    reference = r_values(f"c({', '.join(f'seq({text}), NA' for text in shown)})")
    ours = np.concatenate([np.append(rc.seq(**call), np.nan) for call in calls])
    np.testing.assert_array_equal(ours, reference)


@pytest.mark.parametrize(
    "call", [(1, 5, -1), (1, 5, 0), (0, 1, 1e-300), (1, np.inf), (1, 5, 1, 3), (1, "5"), (cars,)]
)
def test_seq_refuses(call):
    with pytest.raises(rc.ArgumentError):
        rc.seq(*call)


def test_whole_sequences_can_index():
    assert rc.seq(1, 10, 3).dtype == rc.seq(5).dtype == rc.seq_len(0).dtype == np.int64


@pytest.mark.live
def test_moments_of_tables_and_matrices():
    air = rc.datasets.load("airquality")
    matrix = cars.to_numpy(float)
    for ours, code in [
        (rc.var(cars), "var(mtcars)"),
        (rc.var(air), "var(airquality)"),
        (rc.var(air, na_rm=True), "var(airquality, na.rm = TRUE)"),
        (rc.var(cars.mpg, cars.wt), "var(mtcars$mpg, mtcars$wt)"),
        (rc.var(matrix[:, :2], cars), "var(mtcars[1:2], mtcars)"),
        (rc.mean(matrix), "mean(as.matrix(mtcars))"),
        (rc.mean(air.Wind > 9), "mean(airquality$Wind > 9)"),
        (rc.sd(matrix), "sd(as.matrix(mtcars))"),
    ]:
        np.testing.assert_array_equal(np.ravel(ours, "F"), r_values(code), err_msg=code)
    assert rc.var(cars).loc["wt", "wt"] == rc.var(cars.wt)


@pytest.mark.parametrize("replace", [False, True])
def test_a_sample_of_a_column_can_be_assigned_back(replace):
    frame = cars[cars.cyl > 4].copy()
    rc.set_seed(1)
    expected = frame.wt.to_numpy()[rc.sample(len(frame), replace=replace) - 1]
    rc.set_seed(1)
    frame["wt"] = rc.sample(frame["wt"], replace=replace)
    assert frame.wt.tolist() == expected.tolist()


def test_weights_follow_their_labels():
    shares = pd.Series({"b": 1.0, "a": 0.0})
    assert set(rc.sample(["a", "b"], 9, True, shares)) == {"b"}
    assert set(rc.sample(pd.Series({"a": 1, "b": 2}), 9, True, shares)) == {2}
    assert set(rc.sample(2, 9, True, pd.Series([1.0, 0.0], index=[2, 1]))) == {1}


def test_results_keep_a_frames_own_labels():
    frame = pd.DataFrame(cars.to_numpy(float)[:, :3], index=range(64, 0, -2))
    for result in (rc.scale(frame), rc.log(frame), rc.exp(frame), frame - rc.colMeans(frame)):
        assert result.index.equals(frame.index) and result.columns.equals(frame.columns)
    assert rc.log10(cars.hp).index.equals(cars.index) and rc.log2(8) == 3
    reordered = rc.scale(cars.iloc[:, ::-1], *rc.scale_constants(cars))
    pd.testing.assert_frame_equal(reordered[cars.columns], rc.scale(cars))


@pytest.mark.parametrize(
    ("keyword", "suggestion"),
    [("ntrees", "ntree"), ("n_tree", "ntree"), ("imp", "importance"), ("mtyr", "mtry")]
    + [(keyword, None) for keyword in ("n_estimators", "seed", "colour", "verbose", "type")],
)
def test_only_a_close_keyword_is_suggested(keyword, suggestion):
    ending = f"did you mean '{suggestion}'\\?$" if suggestion else f"no argument '{keyword}'$"
    with pytest.raises(TypeError, match=ending):
        rc.randomForest("mpg ~ wt", cars, **{keyword: 1})
