"""What each family says of its R functions, for code that works with any of them.

A family is a folder whose ``_declaration.py`` defines ``FAMILY``. There is no central list, and a
declaration imports nothing of its family, so a lookup costs no learner's import.
"""

from ._finding import (
    class_named_in_r,
    class_of,
    classes,
    families,
    function_of,
    functions,
    learner_named,
    learner_of,
    learner_of_model,
    learners,
)
from ._types import (
    ANY_RESPONSE,
    BINARY,
    CLASSES,
    MULTICLASS,
    REGRESSION,
    Family,
    Function,
    Learner,
    Predictor,
    ResultClass,
    own_column,
    own_shares,
    predicting,
    public,
    response_kind,
)

__all__ = [
    "ANY_RESPONSE",
    "BINARY",
    "CLASSES",
    "MULTICLASS",
    "REGRESSION",
    "Family",
    "Function",
    "Learner",
    "Predictor",
    "ResultClass",
    "class_named_in_r",
    "class_of",
    "classes",
    "families",
    "function_of",
    "functions",
    "learner_named",
    "learner_of",
    "learner_of_model",
    "learners",
    "own_column",
    "own_shares",
    "predicting",
    "public",
    "response_kind",
]
