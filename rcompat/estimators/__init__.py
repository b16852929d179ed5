"""rcompat's learners as scikit-learn estimators, with R's parameter names and defaults."""

from ._classical import (
    GlmClassifier,
    GlmRegressor,
    LdaClassifier,
    NaiveBayesClassifier,
    QdaClassifier,
)
from ._machines import SvmClassifier, SvmRegressor
from ._networks import LvqClassifier, NnetClassifier, NnetRegressor
from ._splitter import BenchmarkFolds
from ._trees import (
    BaggingClassifier,
    BaggingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
    RpartClassifier,
    RpartRegressor,
)

__all__ = [
    "BaggingClassifier",
    "BaggingRegressor",
    "BenchmarkFolds",
    "GlmClassifier",
    "GlmRegressor",
    "LdaClassifier",
    "LvqClassifier",
    "NaiveBayesClassifier",
    "NnetClassifier",
    "NnetRegressor",
    "QdaClassifier",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "RpartClassifier",
    "RpartRegressor",
    "SvmClassifier",
    "SvmRegressor",
]

for _name in __all__:
    globals()[_name].__module__ = __name__  # pickles must name the public home
