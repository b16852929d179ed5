import pickle

import matplotlib.pyplot as plt
import numpy as np
import polars as pl
import pytest

import rcompat as rc

cars = rc.datasets.load("mtcars")
first, second = (rc.roc(cars.am, cars[name], quiet=True) for name in ("mpg", "drat"))


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_the_choices_are_reported_unless_quiet(capsys):
    rc.roc(cars.am, cars.wt)
    said = "Setting levels: control = 0, case = 1\nSetting direction: controls > cases\n"
    assert capsys.readouterr() == ("", said)
    rc.roc(cars.am, cars.wt, quiet=True)
    assert capsys.readouterr() == ("", "")


def test_the_text_names_a_series():
    assert "Data: mpg in 19 controls (am 0) < 13 cases (am 1)." in str(first)


def test_other_forms_give_the_same_curve():
    table = pl.from_pandas(cars)
    for curve in (
        rc.roc(cars, "am", "mpg"),
        rc.roc(table, "am", "mpg"),
        rc.roc(table["am"], table["mpg"]),
        rc.roc(cars.am.astype("Int64"), cars[["mpg"]]),
        rc.roc(formula="am ~ mpg", data=table),
    ):
        assert curve.auc == first.auc and (curve.thresholds == first.thresholds).all()


def test_an_area_is_a_number_and_an_interval_unpacks():
    lower, middle, upper = rc.ci_auc(first)
    assert lower < first.auc < upper and f"{first.auc:.2f}" == f"{middle:.2f}"
    assert type(first.auc - second.auc) is float


@pytest.mark.parametrize(
    "value",
    [
        rc.roc(cars.am, cars.mpg, ci=True, quiet=True),
        rc.auc(first, partial_auc=[1, 0.8]),
        rc.ci_auc(first),
        rc.roc_test(first, second),
    ],
    ids=lambda value: type(value).__name__,
)
def test_pickles_print_alike(value):
    assert str(pickle.loads(pickle.dumps(value))) == str(value)


def test_curves_made_in_two_ways_are_unpaired_and_say_so():
    with pytest.warns(rc.RDefectWarning, match="count as unpaired"):
        assert "correlated" not in rc.roc_test(rc.roc("am ~ drat", cars), first).method


def test_a_test_is_a_table_in_notebooks():
    test = rc.roc_test(cars.am, cars.mpg.rename("<i>"), cars.drat)
    assert "<th>p-value</th>" in test._repr_html_() and "<i>" not in test._repr_html_()


def test_the_plot_shows_curves_labels_and_areas():
    ax = rc.plot(first, print_auc=True, print_thres=True, auc_polygon=True, legacy_axes=True)
    assert rc.plot(second, add=True, col="red", print_auc=True, print_auc_y=0.4) is ax
    best = rc.coords(first, "best")
    texts = [text.get_text() for text in ax.texts]
    assert texts[-2:] == [f"AUC: {curve.auc:.3f}" for curve in (first, second)]
    assert texts[0] == "{:.3f} ({:.3f}, {:.3f})".format(*best.iloc[0])
    assert (ax.lines[-1].get_xydata().T == [second.specificities, second.sensitivities]).all()
    assert ax.xaxis_inverted() and ax.get_xlabel() == "1 - Specificity"
    assert ax.xaxis.get_major_formatter()(0.8, 0) == "0.2"


@pytest.mark.parametrize("focus", ["specificity", "sensitivity"])
def test_the_shaded_polygon_has_the_partial_area(focus):
    curve = rc.roc(cars.am, cars.mpg, partial_auc=[0.93, 0.6], partial_auc_focus=focus)
    patches = curve.plot(auc_polygon=True, max_auc_polygon=True, grid=True).patches
    for patch, expected in zip(patches, (0.33, curve.auc), strict=True):
        x, y = patch.get_xy().T
        assert abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 == pytest.approx(expected)


def test_samples_without_a_control_are_left_out():
    with rc.seeded(1), pytest.warns(rc.RCompatWarning, match="ignored"):
        interval = rc.ci_auc(np.arange(30) != 9, range(30), method="b", boot_stratified=False)
    assert np.isfinite(interval).all()


@pytest.mark.parametrize(
    "call",
    [
        lambda: rc.roc(cars.am, cars.mpg, smooth=True),
        lambda: rc.roc(cars.am, cars.mpg, ci=True, of="se"),
        lambda: rc.roc_test(first, second, "venkatraman"),
        lambda: rc.coords(first, as_list=True),
    ],
)
def test_other_parts_of_proc_are_not_built(call):
    with pytest.raises(NotImplementedError):
        call()


@pytest.mark.parametrize(
    "call, hint",
    [
        (lambda: rc.roc(cars.am, cars.mpg, directoin="<"), "direction"),
        (lambda: rc.ci_auc(first, conf=0.9), "conf_level"),
        (lambda: rc.roc_test(first, second, boot=10), "boot_n"),
        (lambda: rc.plot(first, print_AUC=True), "print_auc"),
        (lambda: rc.plot(first, color="red"), "col"),
    ],
)
def test_a_misspelt_argument_is_named(call, hint):
    with pytest.raises(TypeError, match=f"did you mean '{hint}"):
        call()


@pytest.mark.parametrize(
    "call, text",
    [
        (lambda: rc.roc(), "give a formula"),
        (lambda: rc.roc(cars.am), "'predictor' is needed"),
        (lambda: rc.roc(cars.am, cars.mpg[1:]), "32 values"),
        (lambda: rc.roc(cars.am * 0, cars.mpg), "two levels"),
        (lambda: rc.roc(cars.am, cars.mpg, levels=["no", "yes"]), "No control"),
        (lambda: rc.roc(cars.am, cars.mpg, levels=[1, 1]), "two values"),
        (lambda: rc.roc(cars.am, cars[["mpg", "wt"]]), "must be a vector"),
        (lambda: rc.roc(cars.am, cars.mpg / cars.vs), "infinite"),
        (lambda: rc.roc(cars.am, cars.mpg.shift(), na_rm=False), "missing values"),
        (lambda: rc.roc("am ~ mpg:wt", cars), "response ~ predictor"),
        (lambda: rc.auc("am ~ mpg + wt", cars), "one predictor"),
        (lambda: rc.auc(first, partial_auc=[80, 100]), "between 0 and 1"),
        (lambda: rc.auc(first, percent=True), "finished curve"),
        (lambda: rc.ci_auc(first, conf_level=95), "at most 1"),
        (lambda: rc.ci_auc(first, method="b", boot_n=0), "at least 1"),
        (lambda: rc.ci_auc([0, 1, 1], [5, 3, 8], method="b"), "single row"),
        (lambda: rc.roc_test(first), "two curves"),
        (lambda: rc.roc_test(first, second, "sensitivity"), "'sensitivity' must be"),
        (lambda: rc.coords(cars), "result of roc"),
        (lambda: rc.coords(first, 2, "sensitivity"), "not in range"),
        (lambda: rc.coords(first, 0.5, "ppv"), "not monotone"),
        (lambda: rc.coords(first, ret="cutoff"), "'ret' should be one of"),
    ],
)
def test_bad_curves_are_refused(call, text):
    with pytest.raises(rc.RCompatError, match=text):
        call()
