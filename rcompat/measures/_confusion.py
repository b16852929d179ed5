"""caret's ``confusionMatrix``."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..base._arguments import match_option, number, vector_by_name
from ..base._call import check_keywords, r_function
from ..base._errors import ArgumentError, DataError
from ..base._labels import label
from ..base._types import Floats, Labelled
from ..base.text import as_nan
from ._confusion_matrix import MODES, ConfusionMatrix
from ._scores import agreement
from ._tables import class_position, given_table, is_cross_table, table_of_vectors

_TITLES = ("Prediction", "Reference")
_OVERALL = "Accuracy Kappa AccuracyLower AccuracyUpper AccuracyNull AccuracyPValue McnemarPValue"
_OWN_KEYWORDS = ("data", "reference", "positive", "dnn", "prevalence", "mode")
_TAIL = (1 - 0.95) / 2


@r_function("caret::confusionMatrix")
def confusionMatrix(
    data: Any,
    reference: ArrayLike | None = None,
    positive: str | None = None,
    dnn: Sequence[str] = _TITLES,
    prevalence: Labelled | None = None,
    mode: str = "sens_spec",
    **of_train: Any,
) -> ConfusionMatrix:
    """caret's ``confusionMatrix``: predicted against observed classes, with their statistics.

    Parameters
    ----------
    data
        The predicted classes; or a square table with the predictions in rows, as ``pd.crosstab``
        makes; or the result of `train`.
    reference
        The observed classes, row for row. After a table, the second argument is ``positive``.
    positive
        The class of interest, if there are two. By default it is the first, even if that is "no".
    dnn
        The titles of the rows and the columns.
    prevalence
        The share of the positive class or, if there are more than two, a share for each class.
    mode
        Which statistics are printed: "sens_spec", "prec_recall" or "everything".
    **of_train
        For the result of `train`: ``norm``, which may also come second.

    Returns
    -------
    ConfusionMatrix
        Or, for the result of `train`, the table over its resamples.
    """
    if hasattr(type(data), "_confusion_matrix"):
        given = {} if dnn is _TITLES else {"dnn": dnn}
        norm = {} if reference is None else {"norm": reference}
        return data._confusion_matrix(**norm, **given, **of_train)
    check_keywords("confusionMatrix", of_train, frozenset(_OWN_KEYWORDS))
    mode = match_option(mode, MODES, "mode")
    if is_cross_table(data):
        if reference is not None and (positive is not None or not np.isscalar(reference)):
            raise ArgumentError("'data' is a table, so it takes no 'reference'")
        table, positive = given_table(data), positive if reference is None else label(reference)
    else:
        if isinstance(dnn, str) or not np.iterable(dnn) or len(dnn) != 2:
            raise ArgumentError("'dnn' must hold two titles")
        table = table_of_vectors(data, reference, [*map(label, dnn)])
    classes, counts = list(table.index), table.to_numpy(np.float64)
    if len(classes) < 2:
        raise DataError("there must be at least 2 factor levels in the data")
    if not counts.any():
        raise DataError("there is no row with both a prediction and a reference")
    first = 0 if positive is None else class_position(classes, positive, "positive")
    rates = _by_class(counts, _prevalences(prevalence, classes))
    by_class = pd.DataFrame(rates, [f"Class: {text}" for text in classes])
    is_binary = len(classes) == 2
    return ConfusionMatrix(
        positive=classes[first] if is_binary or positive is not None else None,
        table=table,
        overall=pd.Series(_overall(counts), _OVERALL.split()),
        byClass=by_class.iloc[first].rename(None) if is_binary else by_class,
        mode=mode,
    )


def _prevalences(given: Any, classes: list[str]) -> Floats | None:
    if given is None:
        return None
    if len(classes) == 2:
        only = given[0] if isinstance(given, list | tuple) and len(given) == 1 else given
        return np.full(2, number(only, "prevalence", minimum=0, maximum=1))
    return vector_by_name(given, classes, "prevalence", minimum=0)


def _overall(counts: Floats) -> list[float]:
    accuracy, kappa = agreement(counts)
    return [accuracy, as_nan(kappa), *_binomial_statistics(counts), _mcnemar(counts)]


def _binomial_statistics(counts: Floats) -> list[float]:
    """Clopper and Pearson's (1934) interval; the largest class's share, and a test against it."""
    from scipy.special import betainc, betaincinv

    right, total = counts.trace(), counts.sum()
    if max(abs(right - round(right)), abs(total - round(total))) > 1e-7:
        return [math.nan] * 4
    largest, right, wrong = (counts.sum(axis=0) / total).max(), round(right), round(total - right)
    return [
        betaincinv(right, wrong + 1, _TAIL) if right else 0.0,
        betaincinv(right + 1, wrong, 1 - _TAIL) if wrong else 1.0,
        largest,
        betainc(right, wrong + 1, largest) if right else 1.0,
    ]


@np.errstate(invalid="ignore", divide="ignore")
def _mcnemar(counts: Floats) -> float:
    """McNemar's (1947) test of symmetry, with a correction for continuity if it is 2 by 2."""
    from scipy.special import chdtrc

    upper = np.triu_indices(len(counts), 1)
    gaps = np.abs(counts - counts.T)[upper]
    if len(counts) == 2 and gaps.any():
        gaps = gaps - 1
    return as_nan(chdtrc(len(gaps), np.sum(gaps * gaps / (counts + counts.T)[upper])))


@np.errstate(invalid="ignore", divide="ignore")
def _by_class(counts: Floats, prevalence: Floats | None) -> dict[str, Floats]:
    """Each class against the rest. A rate over no rows is NA; 0 / 0 of rates is NaN, as in R."""
    total, hits = counts.sum(), counts.diagonal()
    predicted, observed = counts.sum(axis=1), counts.sum(axis=0)
    share = observed / total if prevalence is None else prevalence
    found, precision = hits / observed, hits / predicted
    cleared = (total - observed - predicted + hits) / (total - observed)

    def quotient(above: Floats, below: Floats) -> Floats:
        return np.where(np.isnan(below), np.nan, as_nan(above / below))

    rightly, unflagged = found * share, cleared * (1 - share)
    return {
        "Sensitivity": found,
        "Specificity": cleared,
        "Pos Pred Value": quotient(rightly, rightly + (1 - cleared) * (1 - share)),
        "Neg Pred Value": quotient(unflagged, (1 - found) * share + unflagged),
        "Precision": precision,
        "Recall": found,
        "F1": quotient(2 * precision * found, precision + found),
        "Prevalence": share,
        "Detection Rate": hits / total,
        "Detection Prevalence": predicted / total,
        "Balanced Accuracy": (found + cleared) / 2,
    }
