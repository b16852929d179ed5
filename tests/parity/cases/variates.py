"""Each distribution in every branch of its algorithm, and L'Ecuyer's generator."""

import numpy as np
import pandas as pd

import rcompat as rc
from tests.parity.support import Case

NA, INF = np.nan, np.inf
ODD = [NA, -INF, -1, 0, 0.5, 2, INF]
# Every pair of odd values.
FIRST, SECOND = np.repeat(ODD, len(ODD)), np.tile(ODD, len(ODD))
with rc.seeded(7, "Rejection", kind="L'Ecuyer-CMRG"):
    LECUYER = rc.get_random_seed()
ROUNDING = [407, *LECUYER[1:]]

CASES = {
    "rexp": Case(rc.rexp, 400, [3, 0.1]),
    "rlnorm": Case(rc.rlnorm, 50, 1, [2, 0.1]),
    "rweibull": Case(rc.rweibull, 50, [0.5, 2, 1], [3, 0.2]),
    "rgamma below 1": Case(rc.rgamma, 200, [0.01, 0.5, 0.99], 3),
    "rgamma from 1": Case(rc.rgamma, 1500, [1, 1.3, 3.686, 5, 13.1, 1e4], scale=0.7),
    "rgamma, rate and scale": Case(rc.rgamma, 3, 2, 4, 0.25),
    "rgamma, rate against scale": Case(rc.rgamma, 3, 2, 4, 4, fails=True),
    "rchisq": Case(rc.rchisq, 60, [0, 1, 4]),
    "rchisq, non-central": Case(rc.rchisq, 60, [0, 1, 4], [0, 3, 50, 0.1]),
    "rt": Case(rc.rt, 60, [0.5, 3, 30]),
    "rt, non-central": Case(rc.rt, 60, [3, 4], [0, 1, 2]),
    "rbeta": Case(rc.rbeta, 700, [0.001, 0.5, 1, 2, 30, 1e4, 0.2], [0.3, 1, 2.5, 0.002, 1e3]),
    "rbeta, non-central": Case(rc.rbeta, 30, 2, [3, 0.5], 1),
    "rbinom by inversion": Case(rc.rbinom, 300, [1, 7, 29], [0.5, 0.3, 0.01, 0.97]),
    "rbinom under the hat": Case(rc.rbinom, 6000, [100, 400, 1000, 1e6], [0.4103, 0.5, 0.69]),
    "rbinom of a huge size": Case(rc.rbinom, 500, 2e9, 0.4),
    "rpois by inversion": Case(rc.rpois, 300, [0.1, 1, 5, 9.99]),
    "rpois from 10": Case(rc.rpois, 6000, [10, 12.5, 40, 1e4]),
    "rpois beyond integers": Case(rc.rpois, 5, 3e9),
    "rnbinom by prob": Case(rc.rnbinom, 60, [0.5, 3], [0.2, 1, 0.9]),
    "rnbinom by mean": Case(rc.rnbinom, 60, [0.5, 3, INF], mu=[0, 20]),
    "rmultinom": Case(rc.rmultinom, 20, 500, [0.1, 0, 0.3, 0.25, 0]),
    "rmultinom in 80 bits": Case(rc.rmultinom, 25, 683, np.ones(683)),
    "rmultinom with names": Case(rc.rmultinom, 3, 9, pd.Series({"b": 1.0, "a": 2.0})),
    "rmultinom of nothing": Case(rc.rmultinom, 2, 0, [1, 2]),
    "rmultinom without weight": Case(rc.rmultinom, 2, 5, [0, 0], fails=True),
    "n as a vector": Case(rc.rexp, [5, 5, 5]),
    "n as a vector of one": Case(rc.rnorm, [5]),
    "n with a fraction": Case(rc.runif, 7.5),
    "parameters in a matrix": Case(rc.rpois, 6, np.array([[1.0, 20], [300, 4000], [5, 60]])),
    "sample.int": Case(rc.sample_int, 30, 12),
    "sample.int of one": Case(rc.sample_int, 1),
    "sample.int with weights": Case(rc.sample_int, 4, 20, True, [1, 2, 3, 1]),
    "sample.int, hashed": Case(rc.sample_int, 30, 15, useHash=True),
    "sample.int, not hashed": Case(rc.sample_int, 10_000_001, 3, useHash=False),
    "nextRNGStream": Case(rc.nextRNGStream, LECUYER),
    "nextRNGSubStream": Case(rc.nextRNGSubStream, LECUYER),
    "L'Ecuyer, runif": Case(rc.runif, 700, state=LECUYER),
    "L'Ecuyer, rnorm": Case(rc.rnorm, 100, state=LECUYER),
    "L'Ecuyer, sample": Case(rc.sample, 40000, 30, state=LECUYER),
    "L'Ecuyer, old sampler": Case(rc.sample, 50, state=ROUNDING),
}
for draw in (rc.rexp, rc.rchisq, rc.rt, rc.rpois):
    CASES[f"{draw.__name__}, odd parameters"] = Case(draw, len(ODD), ODD)
for draw in "runif rnorm rlnorm rweibull rgamma rchisq rbeta rbinom rnbinom".split():
    CASES[f"{draw}, odd pairs"] = Case(getattr(rc, draw), len(FIRST), FIRST, SECOND)

glass = rc.datasets.load("Glass")
boosted = {"distribution": "gaussian", "n_trees": 5, "cv_folds": 2}
for name, (learner, formula, arguments) in {
    "classification forest": (rc.randomForest, "Type ~ .", {"ntree": 5, "importance": True}),
    "regression forest": (rc.randomForest, "RI ~ .", {"ntree": 5, "importance": True}),
    "svm": (rc.svm, "Type ~ Na + Mg", {"probability": True, "cross": 3}),
    "gbm, folds in this process": (rc.gbm, "Na ~ Mg + Al", boosted | {"n_cores": 1}),
    "gbm, folds in workers": (rc.gbm, "Na ~ Mg + Al", boosted | {"n_cores": 2}),
}.items():
    CASES[f"L'Ecuyer, {name}"] = Case(learner, formula, data=glass, state=LECUYER, **arguments)
