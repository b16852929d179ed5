"""Drawn data and arguments for kNN, LVQ and maps, against live R."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcompat import (
    SOM,
    batchSOM,
    condense,
    knn,
    knn1,
    knn3,
    knn_cv,
    knnreg,
    lvq1,
    lvq2,
    lvq3,
    lvqinit,
    multiedit,
    olvq1,
    reduce_nn,
    somgrid,
)
from tests.parity.arrivals import ByClass
from tests.parity.strategies import NUMERIC_KINDS, formulas, frames, rarely, seeds
from tests.parity.support import assert_agrees

pytestmark = pytest.mark.live

grids = st.builds(
    somgrid, st.integers(1, 4), st.integers(2, 3), st.sampled_from(["rectangular", "hexagonal"])
)


@st.composite
def labelled_points(draw, min_rows=2):
    """Points with exact ties, near ties and any scale; now and then with NA or an unused class."""
    frame = draw(
        frames(
            draw(st.sampled_from(["binary", "classes"])),
            (*NUMERIC_KINDS, "integer", "logical"),
            missing=draw(rarely(False, True)),
            min_rows=min_rows,
            max_rows=draw(st.sampled_from([30, 60, 300])),
        )
    )
    x, cl = frame.drop(columns="y").astype(float), frame.y
    rng = np.random.default_rng(draw(seeds))
    x *= 1 + rng.choice([0, 0, 1e-15, 4e-5]) * rng.integers(-2, 3, x.shape)
    x = x * rng.choice([1, 1, 1e-7, 1e5], x.shape[1]) + rng.choice([0, 0, 1e6])
    if rng.random() < 0.2:
        cl = cl.cat.set_categories(rng.permutation([*cl.cat.categories, "unused"]))
    return x, cl


@given(
    labelled_points(), st.integers(1, 12), st.integers(0, 4), st.booleans(), st.booleans(), seeds
)
def test_knn(points, k, quorum, use_all, leave_out, seed):
    x, cl = points
    arguments = {"k": k, "l": quorum, "prob": True, "use_all": use_all, "seed": seed}
    if leave_out:
        assert_agrees(knn_cv, x, cl, **arguments)
    else:
        assert_agrees(knn, x[::2], x, cl[::2], **arguments)


@given(labelled_points(), seeds)
def test_knn1(points, seed):
    x, cl = points
    assert_agrees(knn1, x[::2], x, cl[::2], seed=seed)


@given(labelled_points(min_rows=30), st.sampled_from(["category", "str"]), st.integers(1, 3), seeds)
def test_editing(points, kind, k, seed):
    x, cl = (part[points[0].notna().all(axis=1) & points[1].notna()][:60] for part in points)
    cl, rng = cl.astype(kind), np.random.default_rng(seed)
    some = 1 + rng.permutation(len(x))[: len(x) * k // 4]
    assert_agrees(condense, x, cl, some[:k] if k > 1 else None, seed=seed)
    assert_agrees(reduce_nn, x, some, cl, seed=seed)
    assert_agrees(multiedit, x, cl, k, 2, k, seed=seed)


@pytest.mark.r_packages("caret")
@given(labelled_points(), st.integers(1, 9), st.integers(0, 3), st.booleans(), seeds)
def test_knn3(points, k, quorum, use_all, seed):
    x, cl = (part[points[0].notna().all(axis=1) & points[1].notna()] for part in points)
    classes = cl[::2].cat.remove_unused_categories()
    assert_agrees(knn3, x[::2], classes, k, l=quorum, use_all=use_all, newdata=x, seed=seed)


@pytest.mark.r_packages("caret")
@given(st.data(), st.integers(1, 9))
def test_knnreg(data, k):
    frame = data.draw(frames("numeric"))
    assert_agrees(knnreg, data.draw(formulas(frame)), data=frame, k=k)


@given(labelled_points(), st.none() | st.integers(0, 40), st.booleans(), st.integers(1, 7), seeds)
def test_lvqinit(points, size, has_prior, k, seed):
    x, cl = points
    shares = np.random.default_rng(seed).dirichlet(np.ones(len(cl.cat.categories)))
    assert_agrees(lvqinit, x, cl, size, ByClass(shares, cl) if has_prior else None, k, seed=seed)


@given(labelled_points(), st.data(), seeds)
def test_lvq(points, data, seed):
    x, cl = points
    learner = data.draw(st.sampled_from([lvq1, olvq1, lvq2, lvq3]))
    optional = {"niter": st.integers(0, 500), "alpha": st.floats(0, 1)}
    if learner in (lvq2, lvq3):
        optional["win"] = st.floats(0, 1)
    if learner is lvq3:
        optional["epsilon"] = st.floats(0, 1)
    every = data.draw(st.integers(2, 12))
    known = x.notna().all(axis=1) & cl.notna()
    start = {"x": x[known][::every], "cl": cl[known][::every]}
    arguments = data.draw(st.fixed_dictionaries({}, optional=optional))
    assert_agrees(learner, x, cl, start, seed=seed, **arguments)


# R does not look for NA before it trains a map, so these fill them in.
@given(labelled_points(min_rows=12), grids, st.integers(1, 300), seeds)
def test_som(points, grid, rlen, seed):
    assert_agrees(SOM, points[0].fillna(0), grid, rlen, seed=seed)


@given(
    labelled_points(min_rows=12),
    grids,
    st.lists(st.sampled_from([0, 1, 1.5, 2]), min_size=1),
    seeds,
)
def test_batch_som(points, grid, radii, seed):
    # On a binary lattice R's BLAS sums exactly, so that its last bits cannot break ties.
    lattice = (points[0].fillna(0) * 64).round() / 64
    assert_agrees(batchSOM, lattice, grid, radii[:4], seed=seed)
