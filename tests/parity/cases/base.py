import numpy as np

from rcompat import datasets, max_col, rnorm, runif, sample, scale
from tests.parity.support import Case

measurements = datasets.load("iris").iloc[:, :4]
incomplete = datasets.load("airquality")
near_ties = np.round(np.sin(np.arange(600.0)).reshape(-1, 4)) + np.tile(
    [0, 1e-6, 0, 2e-5], (150, 1)
)
with_gaps = np.where(np.arange(600).reshape(-1, 4) % 37 == 0, np.nan, near_ties)

CASES = {
    "runif over several blocks": Case(runif, 1500),
    "runif with recycled and equal limits": Case(runif, 9, [0, 2, -1], [1, 2, 5], seed=-7),
    "runif with crossed limits": Case(runif, 4, [0, 3], 1),
    "rnorm": Case(rnorm, 2000, seed=42),
    "rnorm with a zero sd": Case(rnorm, 9, [1, 2], [0, 0.5, 3], seed=2**31 - 1),
    "sample of text": Case(sample, ["b", "a", "c", "d"], 3),
    "sample of a factor": Case(sample, datasets.load("iris").Species, 10),
    "sample larger than the population": Case(sample, 3, 4, fails=True),
    "sample with too few positive weights": Case(sample, 3, 3, prob=[1, 0, 1], fails=True),
    "scale": Case(scale, measurements),
    "scale with gaps": Case(scale, incomplete),
    "scale without centring": Case(scale, measurements, center=False),
    "scale by given constants": Case(scale, measurements, [1, 2, 3, 4], [2, 3, 5, 7]),
    "scale of one column": Case(scale, measurements.iloc[:, :1]),
    "max.col with gaps": Case(max_col, with_gaps),
    **{f"max.col, {ties}": Case(max_col, near_ties, ties) for ties in ("random", "first", "last")},
}

SAMPLES = {
    "a permutation": (700,),
    "one item": (1,),
    "none": (5, 0),
    "two digits an index": (40000, 30),
    "with replacement": (100, 50, True),
    "a huge population": (1e9, 10),
    "tied weights": (9, 7, False, [1, 2, 2, 1, 3, 2, 0, 1, 3]),
    "tied weights, with replacement": (9, 60, True, [0.1, 0.2, 0.2, 0.1, 0.3, 0.2, 0, 0.1, 0.3]),
    "just below the alias method": (201, 40, True, np.arange(1, 202)),
    "the alias method": (300, 400, True, np.arange(1, 301)),
    "the alias method, equal weights": (351, 400, True, np.full(351, 1 / 351)),
}
for kind in ("Rejection", "Rounding"):
    for name, arguments in SAMPLES.items():
        CASES[f"sample, {kind}: {name}"] = Case(sample, *arguments, sample_kind=kind, seed=3)
