"""R's layout arguments, and the helpers for single branches."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import rcompat as rc

cars = rc.datasets.load("cu.summary")


@pytest.fixture(scope="module")
def fit():
    with rc.seeded(1):
        return rc.rpart("Price ~ .", cars, minsplit=4, cp=0.002)


def drawn(fit, **arguments):
    return rc.plot(fit, ax=Figure().subplots(), **arguments)


def test_branch_goes_from_a_v_to_square_shoulders(fit):
    for branch in (0, 0.4, 1):
        parent, shoulder, child = drawn(fit, branch=branch).lines[0].get_xdata()
        assert shoulder == pytest.approx(parent + branch * (child - parent))


def test_compress_narrows_the_tree_and_keeps_nodes_apart(fit):
    ax = drawn(fit, compress=True, nspace=0)
    assert np.ptp(ax.get_xlim()) < np.ptp(drawn(fit).get_xlim())
    nodes = np.array([line.get_xydata()[-1] for line in ax.lines])
    for depth in np.unique(nodes[:, 1]):
        assert (np.diff(nodes[nodes[:, 1] == depth, 0]) >= 1).all()


def test_margin_and_graphical_arguments(fit):
    ax = drawn(fit, margin=0.1, main="Prices", branch_lty=2, branch_col=2, cex=0.8)
    assert np.ptp(ax.get_xlim()) == pytest.approx(1.2 * np.ptp(drawn(fit).get_xlim()))
    assert (ax.get_title(), ax.lines[0].get_linestyle()) == ("Prices", "--")
    assert rc.plotcp(fit, ylim=(0, 2), ax=Figure().subplots()).get_ylim() == (0, 2)


def test_rsq_draws_one_less_the_errors(fit):
    left, right = rc.rsq_rpart(fit, ax=Figure().subplots(2))
    np.testing.assert_array_equal(left.lines[0].get_ydata(), 1 - fit.cptable["rel error"])
    np.testing.assert_array_equal(left.lines[1].get_ydata(), 1 - fit.cptable["xerror"])
    np.testing.assert_array_equal(right.lines[0].get_ydata(), fit.cptable["xerror"])


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda fit: drawn(fit, branch=2), "branch"),
        (lambda fit: drawn(fit, margin="wide"), "margin"),
        (lambda fit: rc.plotcp(fit, lty="wavy"), "lty"),
        (lambda fit: rc.rsq_rpart(fit, ax=Figure().subplots()), "two"),
        (lambda fit: rc.snip_rpart(fit, []), "mouse"),
        (lambda fit: rc.path_rpart(cars, 1), "a tree"),
        (lambda fit: fit.print(digits=0), "digits"),
    ],
)
def test_bad_arguments_are_refused(fit, call, message):
    with pytest.raises(rc.ArgumentError, match=message):
        call(fit)


def test_unknown_nodes_warn(fit):
    with pytest.warns(rc.RCompatWarning, match="nodes 9999 are not"):
        assert len(rc.snip_rpart(fit, [1, 9999]).frame) == 1
