"""R's ``readRDS``."""

import importlib
import os
from typing import Any

import numpy as np

from ..base._arguments import whole_number
from ..base._call import strict_keywords
from ..base._errors import RCompatError, ReadError
from ..conversion._values import atomic_value, data_frame, list_value, unknown_class
from ..robject._objects import NULL, NUMERIC_KINDS, RObject, check_nesting
from ..robject._reader import read_object
from ..robject._source import opened

#: By R's first class, since a subclass such as mgcv's ``gam`` predicts in its own way. A module is
#: imported when it is needed, as it brings its learner along.
_MODEL_READERS = {
    **dict.fromkeys(("nnet", "nnet.formula"), ("_networks", "read_nnet")),
    **dict.fromkeys(("svm", "svm.formula"), ("_svm", "read_svm")),
    **dict.fromkeys(("classbagg", "regbagg"), ("_trees", "read_bagging")),
    **dict.fromkeys(("randomForest", "randomForest.formula"), ("_forest", "read_forest")),
    "multinom": ("_networks", "read_multinom"),
    "lda": ("_discriminant", "read_lda"),
    "glm": ("_glm", "read_glm"),
    "rpart": ("_trees", "read_rpart"),
}
_CODEBOOK_READER = ("_prototypes", "read_codebook")


@strict_keywords
def readRDS(file: str | os.PathLike[str], refhook: None = None, *, max_bytes: int = 2**30) -> Any:
    """R's ``base::readRDS``: the model or data that ``saveRDS`` wrote. It needs no R.

    A model from nnet, multinom, lvq, svm, bagging, randomForest, lda, glm or rpart becomes the
    class that rcompat's own fit returns. Data frames, factors, matrices, vectors and lists load
    too. Anything else, a damaged file, or one that unpacks to more than ``max_bytes`` raises a
    `ReadError`. Nothing in the file is executed.
    """
    if refhook is not None:
        raise NotImplementedError("'refhook' is not built")
    max_bytes = whole_number(max_bytes, "max_bytes", minimum=1, maximum=2**62)
    try:
        with opened(file, max_bytes) as source:
            saved = read_object(source)
        with np.errstate(all="ignore"):
            return _converted(saved, 1)
    except RCompatError as error:
        raise ReadError(f"cannot read {os.fspath(file)}: {error}") from None


def _converted(saved: RObject, depth: int) -> Any:
    check_nesting(depth)
    if saved is NULL:
        return None
    if saved.kind != "list":
        return atomic_value(saved)
    classes = saved.classes or ("list",)
    if reader := _CODEBOOK_READER if _is_codebook(saved) else _MODEL_READERS.get(classes[0]):
        module, function = reader
        return getattr(importlib.import_module(f".{module}", __package__), function)(saved)
    if "data.frame" in classes:
        return data_frame(saved, lambda part: _converted(part, depth + 1))
    if not set(classes) <= {"list", "AsIs"}:
        raise unknown_class(saved)
    return list_value(saved.names, [_converted(part, depth + 1) for part in saved.value])


def _is_codebook(saved: RObject) -> bool:
    """R gives a codebook no class."""
    if saved.classes or sorted(saved.names or ()) != ["cl", "x"]:
        return False
    parts = dict(zip(saved.names or (), saved.value))
    vectors, classes = parts["x"], parts["cl"]
    is_matrix = vectors.kind in NUMERIC_KINDS and len(vectors.shape) == 2
    return is_matrix and "factor" in classes.classes and vectors.shape[0] == classes.length
