import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from rcompat import (
    SOM,
    ArgumentError,
    DataError,
    RDefectWarning,
    batchSOM,
    datasets,
    plot,
    runif,
    seeded,
    somgrid,
)

x = datasets.load("iris").iloc[:, :4]


def test_by_default_only_units_near_the_first_move_and_a_warning_says_so():
    with pytest.warns(RDefectWarning, match="winner='nearest'"):
        fit = SOM(x, init=x[:48])
    moved = (fit.codes != x[:48]).any(axis=1)
    assert moved.tolist() == (np.hypot(*(fit.grid.pts.to_numpy() - 1).T) <= 4).tolist()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("winner, ordered", [("nearest", True), ("first", False)])
def test_only_the_nearest_winner_orders_a_chain_of_units(winner, ordered):
    with seeded(1):
        steps = np.diff(SOM(runif(500), somgrid(12, 1), winner=winner).codes.ravel())
    assert ((steps > 0).all() or (steps < 0).all()) == ordered


def test_the_nearest_winner_follows_kohonens_rule():
    grid, rows = somgrid(5, 4, "hexagonal"), x.to_numpy()
    alpha, radii, places = np.linspace(0.5, 0, 200), np.linspace(3, 0, 200), grid.pts.to_numpy()
    expected = rows[:140:7].copy()
    with seeded(3):
        for row, rate, radius in zip(rows[(runif(200) * 150).astype(int)], alpha, radii):
            winner = ((row - expected) ** 2).sum(axis=1).argmin()
            near = np.sqrt(((places - places[winner]) ** 2).sum(axis=1)) <= radius
            expected[near] += rate * (row - expected[near])
    with seeded(3):
        fit = SOM(rows, grid, alpha=alpha, radii=radii, init=rows[:140:7], winner="nearest")
    np.testing.assert_array_equal(fit.codes, expected)


def test_a_list_of_one_phase_is_that_phase():
    with seeded(1):
        listed = SOM(x, alpha=[[0.5, 0.2]], radii=[[2, 1]], winner="first")
    with seeded(1):
        plain = SOM(x, alpha=[0.5, 0.2], radii=[2, 1], winner="first")
    pd.testing.assert_frame_equal(listed.codes, plain.codes)


def test_a_map_pickles_and_leaves_its_start_alone():
    start = x[:6].copy()
    fit = batchSOM(x, somgrid(3, 2), [1, 0], start)
    assert str(pickle.loads(pickle.dumps(fit))) == str(fit)
    pd.testing.assert_frame_equal(start, x[:6])


def test_plots_draw_each_unit():
    grid = somgrid(4, 3, "hexagonal")
    figure, (left, right) = plt.subplots(1, 2)
    assert plot(batchSOM(x.assign(constant=1.0), grid, [2, 1]), ax=left) is left
    stars, rays = left.collections
    assert (len(stars.get_paths()), len(rays.get_segments())) == (12, 60)
    np.testing.assert_array_equal(plot(grid, ax=right).collections[0].get_offsets(), grid.pts)
    plt.close(figure)


@pytest.mark.parametrize(
    "changes, error, message",
    [
        ({"data": x.mask(x > 7)}, DataError, "missing"),
        ({"data": x[:5]}, DataError, "too few to start 48 units"),
        ({"init": x[:5]}, DataError, "5 rows, but the grid has 48"),
        ({"init": x.iloc[:48, :2]}, DataError, "2 columns"),
        ({"grid": (3, 3)}, ArgumentError, "somgrid"),
        ({"rlen": 2e9}, ArgumentError, "GiB"),
        ({"alpha": [0.1, 0.2]}, ArgumentError, "same lengths, not 2 and 10000"),
        ({"winner": "last"}, ArgumentError, "'winner'"),
    ],
)
def test_bad_input(changes, error, message):
    with pytest.raises(error, match=message):
        SOM(**{"data": x} | changes)


def test_bad_grids_and_missing_radii():
    with pytest.raises(ArgumentError, match="'xdim'"):
        somgrid(0)
    with pytest.raises(ArgumentError, match="GiB"):
        somgrid(10**6, 10**6)
    with pytest.raises(ArgumentError, match="'radii' is required"):
        batchSOM(x)
