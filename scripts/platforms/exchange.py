"""Models from one platform on another.

``exchange.py write FILE [LEARNER...]`` pickles a fit of each learner with its predictions.
``exchange.py check FILE`` requires the same predictions of the pickled model and of a new fit.
"""

import pickle
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from rcompat import declarations
from tests.shared.trials import Trial

# LAPACK, whose builds differ, shapes these fits; their labels must still be identical.
TOLERANCES = {"lda": 1e-10, "qda": 1e-10}


def write(path: Path, names: list[str]) -> None:
    fits = []
    for learner in map(declarations.learner_named, names) if names else declarations.learners():
        for kind in learner.responses:
            trial = Trial(learner, kind)
            table, model = trial.table(), trial.fit()
            fits.append((learner.name, kind, table, model, trial.answers(model, trial.new())))
    path.write_bytes(pickle.dumps(fits))


def check(path: Path) -> None:
    fits = pickle.loads(path.read_bytes())
    for name, kind, table, foreign, expected in fits:
        trial = Trial(declarations.learner_named(name), kind)
        for origin, model in (("pickled", foreign), ("refitted", trial.fit(table))):
            found = trial.answers(model, table.drop(columns="y"))
            for column in expected:
                _require_same(found[column], expected[column], name, f"{name}, {kind}, {origin}")
    print(f"{len(fits)} models from {path.stem} predict the same here")


def _require_same(found: pd.Series, expected: pd.Series, name: str, what: str) -> None:
    if expected.dtype.kind == "f":
        np.testing.assert_allclose(found, expected, rtol=TOLERANCES.get(name, 0), err_msg=what)
    else:
        np.testing.assert_array_equal(found, expected, err_msg=what)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if sys.argv[1] == "write":
        write(Path(sys.argv[2]), sys.argv[3:])
    else:
        check(Path(sys.argv[2]))
