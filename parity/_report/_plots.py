"""Each fold's error, as SVG. No text of the user's enters a plot."""

import base64
import io

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ._sheets import ENGINE_NAMES

_COLOURS = ("#0969da", "#bc4c00")


def fold_errors_image(errors: dict[str, pd.DataFrame], measure: str) -> str:
    """A data URL. ``errors`` holds a table of folds by learners for each engine."""
    learners = list(next(iter(errors.values())).columns)
    figure = Figure(figsize=(6, 0.9 + 0.42 * len(learners)), layout="constrained")
    axes = figure.subplots()
    for side, (engine, table) in enumerate(errors.items()):
        shift = 0.36 * (side - (len(errors) - 1) / 2)
        # Spread by fold, the same way for both engines, so that equal errors make equal patterns.
        spread = 0.2 * ((np.arange(len(table)) * 0.618) % 1 - 0.5)
        heights = np.arange(len(learners)) + shift
        axes.plot(
            table.to_numpy().ravel(),
            (heights + spread[:, None]).ravel(),
            ".",
            color=_COLOURS[side],
            alpha=0.55,
            markersize=5,
            markeredgewidth=0,
            label=ENGINE_NAMES[engine],
        )
        axes.plot(table.mean(), heights, "|", color="black", markersize=9)
    axes.set_yticks(range(len(learners)), learners)
    axes.set_ylim(len(learners) - 0.5, -0.5)
    axes.set_xlabel(f"Each fold's {measure}; a bar marks the mean")
    axes.grid(axis="x", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=2, frameon=False, markerscale=2)
    svg = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "parity"}):  # the same run gives the same file
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
