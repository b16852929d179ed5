"""Write the samples of the current storage format that tests/stored lacks. None is rewritten.

It also adds the format's field names to tests/base/stored_fields.json, and takes none away.

Needs R: python scripts/store_samples.py
"""

import dataclasses
import json
import pickle
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import parity
from parity._compare._run import live_r
from rcompat import datasets, estimators
from rcompat.base._storage import FORMAT_VERSION, stored_classes
from tests.parity.cases.stored import CASES, iris

FOLDER = Path(__file__).parents[1] / "tests" / "stored" / f"format{FORMAT_VERSION}"
FIELDS = Path(__file__).parents[1] / "tests" / "base" / "stored_fields.json"


def list_fields() -> None:
    formats = json.loads(FIELDS.read_text(encoding="utf-8"))
    listed = formats.setdefault(str(FORMAT_VERSION), {})
    for tag, cls in sorted(stored_classes().items()):
        if tag == cls._storage_tag:
            names = [*listed.get(tag, "").split(), *(f.name for f in dataclasses.fields(cls))]
            listed[tag] = " ".join(dict.fromkeys(names))
    FIELDS.write_text(json.dumps(formats, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    list_fields()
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
