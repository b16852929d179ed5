"""Hypothesis strategies for awkward data frames and formulas on them."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import strategies as st

seeds = st.integers(1, 10**6)

NUMERIC_KINDS = ("normal", "normal", "skewed", "tied", "integer", "constant", "duplicate")
CATEGORICAL_KINDS = ("factor", "rare", "unused", "many", "ordered", "text", "logical")
ALL_KINDS = NUMERIC_KINDS + CATEGORICAL_KINDS


def _column(kind, n, rng, earlier):
    def levels(count, weights=None, declared=None, ordered=False):
        codes = rng.choice(count, n, p=weights)
        names = rng.permutation(list("abcdefghijklm"))[: declared or count]
        return pd.Categorical.from_codes(codes, names, ordered=ordered)

    return {
        "normal": lambda: rng.normal(size=n),
        "skewed": lambda: rng.lognormal(2, 1, n),
        "tied": lambda: rng.normal(size=n).round(1),
        "integer": lambda: rng.integers(0, 5, n),
        "constant": lambda: np.full(n, 2.5),
        "duplicate": lambda: earlier[-1].copy() if earlier else rng.normal(size=n),
        "factor": lambda: levels(rng.integers(2, 5)),
        "rare": lambda: levels(3, [0.6, 0.37, 0.03]),
        "unused": lambda: levels(2, declared=3),
        "many": lambda: levels(12),
        "ordered": lambda: levels(rng.integers(2, 5), ordered=True),
        "text": lambda: rng.choice(["b", "A", "a", "Été"], n).astype(object),
        "logical": lambda: rng.random(n) < 0.5,
    }[kind]()


def _response(kind, signal, rng):
    noisy = signal + rng.normal(size=len(signal))
    if kind == "numeric":
        return noisy.round(rng.choice([1, 8]))
    if kind == "positive":
        return np.exp(noisy / 3)
    if kind == "count":
        return rng.poisson(np.exp(signal / 3 + 1))
    classes = 2 if kind == "binary" else rng.integers(3, 6)
    codes = noisy.argsort().argsort() * classes // len(noisy)
    return pd.Categorical.from_codes(codes, rng.permutation(list("PQRST"))[:classes])


@st.composite
def frames(
    draw, response="binary", kinds=ALL_KINDS, missing=True, min_rows=2, max_rows=60, as_text=True
):
    """Predictors x1, x2, ... and a response y: binary, classes, numeric, positive or count.

    With `as_text`, the factors among one frame in three's predictors are text, half from a file.
    """
    rng = np.random.default_rng(draw(seeds))
    n = int(rng.integers(min_rows, min(min_rows + 6, max_rows) + 1))
    if rng.random() < 0.85:
        n = int(rng.integers(n, max_rows + 1))
    columns = []
    for kind in draw(st.lists(st.sampled_from(kinds), min_size=1, max_size=5)):
        columns.append(_column(kind, n, rng, columns))
    frame = pd.DataFrame({f"x{number}": column for number, column in enumerate(columns, start=1)})
    ranks = pd.factorize(frame["x1"], sort=True)[0]
    frame["y"] = _response(response, (ranks - ranks.mean()) / (ranks.std() or 1), rng)
    if missing and draw(st.booleans()):
        for name in frame.columns[rng.random(frame.shape[1]) < 0.5]:
            gaps = rng.random(n) < 0.12
            gaps[0] = False
            column = frame[name].astype("boolean") if frame[name].dtype == bool else frame[name]
            frame[name] = column.mask(gaps)
    arrival = rng.choice(["as made", "as text", "from a file"], p=[4 / 6, 1 / 6, 1 / 6])
    predictors = frame.drop(columns="y")
    if as_text and arrival == "as text":
        return frame.astype(dict.fromkeys(predictors.select_dtypes("category"), object))
    if as_text and arrival == "from a file":
        return _through_csv(predictors).assign(y=frame["y"])
    return frame


def _through_csv(frame):
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder, "drawn.csv"), index=False, na_rep="NA")
        return pd.read_csv(path)


def rarely(usual, rare):
    """For values that both sides refuse. Hypothesis itself favours the ends of a range."""
    return seeds.map(lambda seed: rare if np.random.default_rng(seed).random() < 0.04 else usual)


@st.composite
def formulas(draw, frame, interactions=True):
    """A formula for y on the predictors of one of `frames`."""
    names = [name for name in frame.columns if name.startswith("x")]
    chosen = draw(st.lists(st.sampled_from(names), min_size=1, max_size=3, unique=True))
    sides = [".", ".", " + ".join(chosen)]
    numeric = [name for name in names if frame[name].dtype.kind in "fi"]
    if numeric:
        sides.append(f". + I({numeric[0]}^2)")
    if interactions:
        sides += [" * ".join(chosen[:2]), " + ".join([*chosen, ":".join(chosen[-2:])])]
    return f"y ~ {draw(st.sampled_from(sides))}"
