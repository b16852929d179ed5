"""rcompat's learners as scikit-learn estimators, with R's parameter names and defaults."""

from ._learners import (
    BaggingClassifier,
    BaggingRegressor,
    GlmClassifier,
    GlmRegressor,
    LdaClassifier,
    LvqClassifier,
    NnetClassifier,
    NnetRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
    RpartClassifier,
    RpartRegressor,
    SvmClassifier,
    SvmRegressor,
)
from ._splitter import BenchmarkFolds

__all__ = [
    "BaggingClassifier",
    "BaggingRegressor",
    "BenchmarkFolds",
    "GlmClassifier",
    "GlmRegressor",
    "LdaClassifier",
    "LvqClassifier",
    "NnetClassifier",
    "NnetRegressor",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "RpartClassifier",
    "RpartRegressor",
    "SvmClassifier",
    "SvmRegressor",
]

for _name in __all__:
    globals()[_name].__module__ = __name__  # pickles must name the public home
