"""Write the samples of the current storage format that tests/stored lacks. None is rewritten.

Needs R: python scripts/store_samples.py
"""

import pickle
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import parity
from parity._compare._run import live_r
from rcompat import datasets, estimators
from rcompat.base._storage import FORMAT_VERSION
from tests.parity.cases.stored import CASES, iris

FOLDER = Path(__file__).parents[1] / "tests" / "stored" / f"format{FORMAT_VERSION}"

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    models = {name: case.check(live_r(None)).fit for name, case in CASES.items()}
    forest = estimators.RandomForestClassifier(ntree=5, importance=True, random_state=1)
    models["estimator"] = forest.fit(iris.iloc[:, :4], iris["Species"])
    for name, model in models.items():
        if not (path := FOLDER / f"{name}.pickle").exists():
            path.write_bytes(pickle.dumps(model, protocol=5))
    if not (FOLDER / "run").exists():
        data = {"iris": (iris, "Species ~ ."), "cars": (datasets.load("mtcars"), "mpg ~ wt + hp")}
        parity.benchmark(data, "rpart,svm", repeats=1, folds=2, jobs=1, out=FOLDER / "run")
        (FOLDER / "run" / "report.html").unlink()  # `parity report` makes it from the rest
        (FOLDER / "run" / ".lock").unlink(missing_ok=True)
