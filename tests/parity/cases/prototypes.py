import numpy as np
import pandas as pd

from parity._compare._probes import PRINT
from rcompat import (
    SOM,
    batchSOM,
    condense,
    datasets,
    knn,
    knn1,
    knn3,
    knn_cv,
    knnreg,
    lvq1,
    lvq2,
    lvq3,
    lvqinit,
    lvqtest,
    multiedit,
    olvq1,
    reduce_nn,
    scale,
    somgrid,
)
from tests.parity.support import Case


def split(name, response):
    frame = datasets.load(name).dropna()
    return frame.drop(columns=response).select_dtypes(["number", "bool"]), frame[response]


def codebook(x, cl, every):
    return {"x": x.iloc[::every], "cl": cl.iloc[::every]}


iris, species = split("iris", "Species")
cancer = datasets.load("BreastCancer").dropna()
grades = cancer.iloc[:, 1:10].apply(lambda column: column.astype(int))
vehicles, makes = split("Vehicle", "Class")
DATA = {
    "iris": (iris, species),
    "rounded iris": (iris.round(), species),
    "Glass": split("Glass", "Type"),
    "Zoo": split("Zoo", "type"),
    "crabs": split("crabs", "sp"),
    "Vehicle, scaled": (scale(vehicles), makes),
    "BreastCancer, scaled": (scale(grades), cancer.Class),
}
# Steps along a line that are within R's tolerance of each other, but add up to more.
creeping = pd.DataFrame({"x": 1 + 3e-5 * (np.arange(1200) * 7 % 23)})
three_classes = pd.Series(pd.Categorical.from_codes(np.arange(1200) ** 2 % 7 % 3, list("cab")))
origin = pd.DataFrame({"x": [0.0, 3.0, -1.0]})
tied_early = pd.DataFrame({"x": np.r_[np.full(1100, 9.0), np.arange(100.0) / 100]})
with_unused = species.cat.set_categories(["none", *species.cat.categories, "last"])
book = codebook(iris, species, 10)
cars, air = datasets.load("mtcars"), datasets.load("airquality")
coarse = iris.round().assign(Species=species)

CASES = {
    "condense": Case(condense, iris, species),
    "condense with ties, from a store": Case(condense, iris.round(), species, [3, 77], False),
    "condense with text as classes": Case(condense, iris.round(), species.astype(str), seed=5),
    "reduce.nn": Case(reduce_nn, iris, list(range(1, 151, 2)), species),
    "reduce.nn with ties": Case(reduce_nn, iris.round(), list(range(150, 0, -1)), species),
    "multiedit": Case(multiedit, iris, species, 3),
    "multiedit with its arguments": Case(multiedit, iris.round(), with_unused, 2, 4, 2, False),
    "multiedit runs out of rows": Case(multiedit, vehicles[:60], makes[:60]),
    "knn3": Case(knn3, iris, species, newdata=iris.round()),
    "knn3 with tied votes": Case(knn3, "Species ~ .", data=coarse[::3], k=2, newdata=coarse),
    "knn3 with doubt": Case(knn3, "Species ~ .", data=coarse, k=6, l=5, use_all=False),
    "knn3 with factors": Case(knn3, "factor(gear) ~ wt + factor(cyl)", data=cars, k=4),
    "knn3 with k above the rows": Case(knn3, iris[::30], species[::30], 9),
    "knn3 of numbers": Case(knn3, iris, iris.iloc[:, 0], fails=True),
    "knnreg": Case(knnreg, cars[["wt", "hp"]], cars.mpg, 3),
    "knnreg with ties": Case(knnreg, "mpg ~ factor(cyl) + am", data=cars),
    "knnreg with NA": Case(knnreg, "Ozone ~ Solar.R + Wind", data=air, subset="Month > 5"),
    "knnreg of classes": Case(knnreg, iris, species, fails=True),
    "lvqinit loses a text label": Case(lvqinit, iris, species.astype(str), 9, [0, 0.5, 0.5]),
    "knn on one row as a vector": Case(knn, iris, [5, 3, 4, 1.5], species, 7, prob=True),
    "knn with doubt": Case(knn, iris.round(), iris, species, 5, l=5, prob=True),
    "knn with unused levels": Case(knn, iris, iris.round(), with_unused, 4),
    "knn with ordered classes": Case(knn, iris, iris, species.cat.as_ordered(), 2),
    "knn with numbers as classes": Case(knn, iris, iris, species.cat.codes * 10 + 2, 6),
    "knn with text as classes": Case(knn, iris.to_numpy(), iris.to_numpy(), species.astype(str)),
    "knn with k above the rows": Case(knn, iris[::30], iris, species[::30], 9, prob=True),
    "knn with the largest k": Case(knn, vehicles, vehicles[:9], makes, 499, prob=True),
    "knn with too large a k": Case(knn, vehicles, vehicles[:9], makes, 500, fails=True),
    "knn with too many ties": Case(knn, creeping * 0, origin, three_classes, fails=True),
    "knn with too many ties on the way": Case(knn, tied_early, origin, three_classes, fails=True),
    "knn with missing values": Case(knn, iris.mask(iris > 7), iris, species, fails=True),
    "knn with another width": Case(knn, iris, iris.iloc[:, :3], species, fails=True),
    "knn with k = 0": Case(knn, iris, iris, species, 0, fails=True),
    "knn far from the origin": Case(knn, iris + 1e9, iris + 1e9, species, 3, prob=True),
    "knn with one huge column": Case(knn_cv, iris.round() * [1e12, 1, 1, 1], species, 3, prob=True),
    "knn where distances underflow": Case(knn_cv, iris * 1e-162, species, 3, prob=True),
    "knn1 with creeping ties": Case(knn1, creeping, origin, three_classes),
    "lvqinit with a prior": Case(lvqinit, iris, species, 15, [0.1, 0.3, 0.6], k=3),
    "lvqinit beyond the eligible rows": Case(lvqinit, iris, species, 400),
    "lvqinit rounds half to even": Case(lvqinit, iris, species, 10, [0.25, 0.35, 0.4]),
    "lvqinit with unused levels": Case(lvqinit, iris, with_unused),
    "lvqinit loses a plain label": Case(
        lvqinit, iris.round(), species.cat.codes + 1, 9, [0, 0.5, 0.5]
    ),
    "lvqinit takes a lone row": Case(
        lvqinit, iris[48:60], species[48:60], 0, k=1, unverified=["lvqtest"]
    ),
    "lvqinit with a bad prior": Case(lvqinit, iris, species, 9, [0.5, 0.3, 0.3], fails=True),
    "lvqinit, printed": Case(lvqinit, iris, species, 9, probes=[PRINT]),
    "lvq1, printed": Case(lvq1, iris, species, book | {"x": iris[::10].to_numpy()}, probes=[PRINT]),
    "lvq1 with its arguments": Case(lvq1, iris, species, book, 777, 0.2),
    "lvq1 without steps": Case(lvq1, iris, species, book, 0),
    "lvq1 with the old sampler": Case(lvq1, iris, species, book, sample_kind="Rounding"),
    "olvq1 with its arguments": Case(olvq1, iris, species, book, 500, 0.9),
    "lvq2 with its arguments": Case(lvq2, iris, species, book, 900, 0.1, 0.6),
    "lvq3 with its arguments": Case(lvq3, iris, species, book, 900, 0.1, 0.2, 0.4),
    "lvq3 with one code": Case(lvq3, iris, species, codebook(iris, species, 150)),
    "lvq1 with too few labels": Case(lvq1, iris, species[:9], book, fails=True),
    "lvqtest with tied codes": Case(lvqtest, codebook(iris.round(), species, 3), iris),
    "somgrid": Case(somgrid),
    "somgrid, hexagonal": Case(somgrid, 3, 4, "hex"),
    "SOM": Case(SOM, iris),
    "SOM, hexagonal, printed": Case(SOM, iris, somgrid(4, 3, "hexagonal"), 300, probes=[PRINT]),
    "SOM of a matrix": Case(SOM, iris.to_numpy(), somgrid(3, 3), 1),
    "SOM in phases": Case(
        SOM,
        iris,
        somgrid(5, 3, "hexagonal"),
        alpha=[np.linspace(0.5, 0.1, 90), np.full(40, 0.02)],
        radii=[np.linspace(3, 1, 90), np.ones(40)],
        init=book["x"],
    ),
    "SOM with too few radii": Case(SOM, iris, radii=[1, 2], fails=True),
    "SOM with too few rows": Case(SOM, iris[:9], fails=True),
    "batchSOM": Case(batchSOM, scale(vehicles), somgrid(5, 4), [4, 3, 2, 1, 0]),
    "batchSOM, hexagonal": Case(batchSOM, iris, somgrid(6, 4, "hexagonal"), [2, 1, 1, 1, 0]),
    "batchSOM with ties": Case(batchSOM, iris.round(), somgrid(5, 3), 0, book["x"].round()),
}
for rows in (60, 1200):
    for k, use_all in ((1, True), (4, True), (6, False)):
        CASES[f"knn with near ties in {rows} rows, k = {k}"] = Case(
            knn, creeping[:rows], origin, three_classes[:rows], k, 0, True, use_all
        )
for seed, (name, (x, cl)) in enumerate(DATA.items(), start=1):
    train, test, labels = x.iloc[::2], x.iloc[1::2], cl.iloc[::2]
    CASES |= {
        f"knn1 on {name}": Case(knn1, train, test, labels, seed=seed),
        f"knn on {name}": Case(knn, train, test, labels, seed, prob=True, seed=seed),
        f"knn on {name}, drawing among ties": Case(knn, train, test, labels, 9, 3, True, False),
        f"knn.cv on {name}": Case(knn_cv, x, cl, 4, prob=True, seed=seed),
        f"lvqinit on {name}": Case(lvqinit, x, cl, seed=seed),
    }
    for learner in (lvq1, olvq1, lvq2, lvq3):
        start = codebook(train, labels, len(train) // (5 + 3 * seed))
        CASES[f"{learner.__name__} on {name}"] = Case(
            learner, train, labels, start, seed=seed, newdata=test
        )
