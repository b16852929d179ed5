"""Forests on many rows, beside R's randomForest, ranger and scikit-learn."""

from collections.abc import Callable, Sequence
from functools import partial

from ._clocks import RSide, best_of, seconds_per_run
from ._data import RESPONSES, Split, synthetic
from ._peers import python_peers
from ._tables import milliseconds, print_header, print_row
from ._workloads import WORKLOADS, Inputs

_COLUMNS, _TEST_ROWS, _WARMING_ROWS = 20, 100, 200
#: Few trees keep the run short. They also give more weight to the sorting that precedes them.
_TREES, _TREES_ON_MOST_ROWS = 10, 2
_OTHERS = ("R", "ranger", "scikit-learn")


def report_forests(learners: Sequence[str], rows: int, repeats: int) -> None:
    r_side = RSide()
    r_side.session.require("randomForest")
    print_header(
        "Large forests",
        *("Response", "Rows", "Trees", "rcompat, ms", *(f"Times {side}" for side in _OTHERS)),
    )
    # On the most rows, R takes so long that each side has one turn.
    for size, most_trees, turns in ((rows // 10, _TREES, repeats), (rows, _TREES_ON_MOST_ROWS, 1)):
        for response, classes in RESPONSES.items():
            name = "randomForest" if classes else "randomForest-regression"
            if name not in learners:
                continue
            # R's regression trees take time that grows with the square of the rows.
            trees = 1 if size == rows and not classes else most_trees
            warming = synthetic(_WARMING_ROWS, _TEST_ROWS, _COLUMNS, classes)
            best_of(_clocks(name, warming, trees, r_side), 1)
            split = synthetic(size, _TEST_ROWS, _COLUMNS, classes)
            seconds = best_of(_clocks(name, split, trees, r_side), turns)
            ours = seconds["rcompat"]
            ratios = (f"{seconds[side] / ours:.1f}" if side in seconds else "" for side in _OTHERS)
            print_row(response, f"{size:,}", str(trees), milliseconds(ours), *ratios)
    r_side.session.close()


def _clocks(name: str, split: Split, trees: int, r_side: RSide) -> dict[str, Callable[[], float]]:
    r_side.hold(split)
    data = Inputs.of(split)
    runs: dict[str, Callable[[], object]] = {
        "rcompat": partial(WORKLOADS[name].run, data, trees),
        **python_peers(name, data, trees),
    }
    clocks: dict[str, Callable[[], float]] = {
        side: partial(seconds_per_run, run) for side, run in runs.items()
    }
    clocks["R"] = partial(r_side.seconds_per_run, name, trees)
    if r_side.has("ranger"):
        clocks["ranger"] = partial(r_side.seconds_per_run, "ranger", trees)
    return clocks
