"""What all estimators share: scikit-learn's inputs as a table, the stream, and class labels."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..base._arguments import LARGEST_COUNT, check_finite, numeric_vector
from ..base._columns import Column, Factor, as_factor, is_na
from ..base._errors import DataError
from ..base._random import get_random_seed, seeded, set_random_seed
from ..base._storage import attributes_state, restore_attributes
from ..base._table import as_table, is_table
from ..base._types import Floats
from ..declarations import MULTICLASS, Learner, learner_named
from ..formula import build_frame, design_matrix

Columns = dict[str, Column]


class Estimator(BaseEstimator):
    """Fits ``y ~ .`` through a learner's declaration, and keeps rcompat's model as ``model_``."""

    _learner_name: ClassVar[str]

    @property
    def _learner(self) -> Learner:
        return learner_named(self._learner_name)

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the learner.

        Parameters
        ----------
        X
            A table, whose categoricals and text are factors, or a matrix.
        y
            The response.

        Returns
        -------
        self
        """
        return self._fit_with(X, y)

    def _fit_model(self, formula: str, data: Columns, **arguments: Any) -> Any:
        if self._learner.takes_formula:
            return self._learner.fit(formula, data, **arguments)
        frame = build_frame(formula, data)
        design = design_matrix(frame, intercept_column=False)
        self._design = design.spec
        return self._learner.fit(design.values, frame.response, **arguments)

    def _response(self, y: Any) -> Column:
        raise NotImplementedError

    def _fit_with(self, X: Any, y: Any, **extra: Any) -> Self:
        if y is None:
            raise DataError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        data = self._columns(X, reset=True)
        response = self._response(y)
        check_consistent_length(range(len(response)), range(len(next(iter(data.values())))))
        if len(response) < 2:
            raise DataError("a fit needs more than 1 sample")
        name = "y" + "_" * (max(map(len, data)) if "y" in data else 0)
        arguments = self.get_params(deep=False)
        seed = arguments.pop("random_state")
        if isinstance(seed, np.random.RandomState):
            seed = seed.randint(LARGEST_COUNT)
        given = {key: value for key, value in (arguments | extra).items() if value is not None}
        with contextlib.nullcontext() if seed is None else seeded(seed):
            self.model_ = self._fit_model(f"{name} ~ .", data | {name: response}, **given)
            self._stream_after_fit = get_random_seed()
        return self

    @contextlib.contextmanager
    def _predicting(self, X: Any) -> Iterator[Any]:
        """Every prediction breaks its ties as R's first one after the fit does."""
        check_is_fitted(self, "model_")
        data = self._columns(X, reset=False)
        with seeded(0):
            set_random_seed(self._stream_after_fit)
            yield data if self._learner.takes_formula else self._design.matrix_for(data).values

    def _columns(self, X: Any, reset: bool) -> Columns:
        if is_table(X):
            validate_data(self, X, reset=reset, skip_check_array=True)
            table = as_table(X, "X")
            if not (len(table) and table.names):
                raise DataError("X is empty")
        else:
            finite = "allow-nan" if self._learner.takes_missing else True
            table = as_table(validate_data(self, X, reset=reset, ensure_all_finite=finite))
        if reset:
            self._column_names = table.names
        columns = dict(zip(self._column_names, map(table.column, table.names)))
        for name, column in columns.items():
            # R would drop such rows, but scikit-learn expects a prediction for each.
            if is_na(column).any() and not self._learner.takes_missing:
                raise DataError(f"column '{name}' of X has missing values (NaN)")
            if not isinstance(column, Factor):
                check_finite(column[~np.isnan(column)], name)
        return columns

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._learner.takes_missing
        return tags

    def __getstate__(self) -> dict[str, Any]:
        return attributes_state(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        restore_attributes(self, state)


@dataclass(eq=False, repr=False, kw_only=True)
class Seeded(Estimator):
    random_state: Any = None


class Weighted(Estimator):
    """For the learners that have R's ``weights``."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the learner.

        Parameters
        ----------
        X
            A table, whose categoricals and text are factors, or a matrix.
        y
            The response.
        sample_weight
            R's ``weights``.

        Returns
        -------
        self
        """
        if sample_weight is not None:
            sample_weight = numeric_vector(np.asarray(sample_weight), "sample_weight", minimum=0)
            if not sample_weight.any():
                raise DataError("sample_weight must not be all zero")
        return self._fit_with(X, y, weights=sample_weight)


class Classifier(ClassifierMixin, Estimator):
    """``classes_`` is sorted as scikit-learn expects; the model has R's order of levels."""

    def predict(self, X: Any) -> np.ndarray:
        """Predict classes. Ties break as in R's first prediction after the fit.

        Parameters
        ----------
        X
            The rows to predict.

        Returns
        -------
        numpy.ndarray
            One of ``classes_`` for each row.
        """
        with self._predicting(X) as data:
            labels = self._learner.labels(self.model_, data, self._levels.labels)
        codes = as_factor(labels, "prediction").recode(self._levels).codes
        if codes.min() < 0:
            raise DataError(f"the model predicts no class for the row at position {codes.argmin()}")
        return self.classes_[self._class_of_level[codes]]

    def _response(self, y: Any) -> Factor:
        values = check_array(
            column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y"
        )
        check_classification_targets(values)
        response = as_factor(y if hasattr(y, "dtype") else values, "y").drop_unused()
        if len(response.levels) < 2:
            raise DataError("y has only one class")
        if len(response.levels) > 2 and MULTICLASS not in self._learner.responses:
            raise DataError(
                "Only binary classification is supported. For more classes see multinom"
            )
        self.classes_, classes = np.unique(values, return_inverse=True)
        self._levels = response.levels
        self._class_of_level = classes[np.unique(response.codes, return_index=True)[1]]
        return response

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = MULTICLASS in self._learner.responses
        return tags


class ProbabilisticClassifier(Classifier):
    def predict_proba(self, X: Any) -> Floats:
        """Predict each class's probability.

        Parameters
        ----------
        X
            The rows to predict.

        Returns
        -------
        numpy.ndarray
            A column for each of ``classes_``.
        """
        with self._predicting(X) as data:
            by_level = self._learner.probabilities(self.model_, data, self._levels.labels)
        return by_level.to_numpy(float)[:, np.argsort(self._class_of_level)]


class Regressor(RegressorMixin, Estimator):
    def predict(self, X: Any) -> Floats:
        """Predict on the scale of the response.

        Parameters
        ----------
        X
            The rows to predict.

        Returns
        -------
        numpy.ndarray
        """
        with self._predicting(X) as data:
            return self._learner.numbers(self.model_, data)

    def _response(self, y: Any) -> Floats:
        return check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=float, input_name="y")
