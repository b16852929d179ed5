"""Support vector machines. A parameter that is None has R's default."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils.metaestimators import available_if

from ..base._types import Floats
from ._base import ProbabilisticClassifier, Regressor, Seeded


@dataclass(eq=False, repr=False, kw_only=True)
class _Svm(Seeded):
    _learner_name = "svm"

    scale: Any = True
    type: str | None = None
    kernel: str = "radial"
    degree: int = 3
    gamma: float | None = None
    coef0: float = 0
    cost: float = 1
    nu: float = 0.5
    cachesize: float = 40
    tolerance: float = 0.001
    shrinking: bool = True


@dataclass(eq=False, repr=False, kw_only=True)
class SvmClassifier(ProbabilisticClassifier, _Svm):
    """R's ``e1071::svm`` for classes.

    Parameters
    ----------
    scale, type, kernel, degree, gamma, coef0, cost, nu, cachesize, tolerance, shrinking
        As for `rcompat.svm`.
    class_weights
        The factors on ``cost``, by class label.
    probability
        Whether there is a ``predict_proba``. As in R, labels go by votes all the same.
    random_state
        R's seed; None draws from the shared stream.
    """

    class_weights: Any = None
    probability: bool = False

    predict_proba = available_if(lambda self: self.probability)(
        ProbabilisticClassifier.predict_proba
    )

    def decision_function(self, X: Any) -> Floats:
        """R's decision values.

        Parameters
        ----------
        X
            The rows to predict.

        Returns
        -------
        numpy.ndarray
            For two classes the value, signed for ``classes_[1]``; for more, each class's votes.
        """
        with self._predicting(X) as data:
            values = np.asarray(self.model_.predict(data, decision_values=True).decision_values)
        classes = self._class_of_level[np.asarray(self.model_.labels) - 1]  # by first appearance
        if len(classes) == 2:
            return values[:, 0] * (1 if classes[0] == 1 else -1)
        earlier, later = (classes[side] for side in np.triu_indices(len(classes), 1))
        winners = np.where(values > 0, earlier, later)
        votes = (winners[:, :, None] == np.arange(len(classes))).sum(axis=1)
        return votes - np.argsort(classes) / len(classes) / 2  # a tie goes to the earliest class


@dataclass(eq=False, repr=False, kw_only=True)
class SvmRegressor(Regressor, _Svm):
    """R's ``e1071::svm`` for numbers.

    Parameters
    ----------
    scale, type, kernel, degree, gamma, coef0, cost, nu, cachesize, tolerance, shrinking, epsilon
        As for `rcompat.svm`.
    random_state
        R's seed; None draws from the shared stream.
    """

    epsilon: float = 0.1
