"""Checks an installed rcompat: a forest that R saved must predict what R predicted."""

import gzip
import json
import sys
from pathlib import Path

import rcompat

folder = Path(__file__).parents[1] / "tests" / "rds" / "saved" / "4.5"
answers = json.loads(gzip.decompress((folder / "answers.json.gz").read_bytes()))
expected = answers["forest_classes"]["predict"]["text"]

forest = rcompat.readRDS(folder / "forest_classes.rds")
rcompat.set_seed(1)  # tied votes are drawn
predicted = rcompat.predict(forest, rcompat.readRDS(folder / "data.rds").new).tolist()
if predicted != expected:
    sys.exit(f"rcompat predicts {predicted}, but R predicted {expected}")
print(f"The saved forest predicts {len(expected)} rows as R did.")
