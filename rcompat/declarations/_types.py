"""The parts of a declaration. Functions and classes appear by name, and load when they are used."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

BINARY, MULTICLASS, REGRESSION = "two classes", "more than two classes", "regression"
CLASSES = (BINARY, MULTICLASS)
ANY_RESPONSE = (*CLASSES, REGRESSION)

#: Takes a model and new data.
Predictor = Callable[[Any, Any], Any]


def response_kind(classes: int) -> str:
    """The kind of a response with so many classes; numbers have none."""
    return {0: REGRESSION, 2: BINARY}.get(classes, MULTICLASS)


def public(name: str) -> Any:
    return getattr(importlib.import_module("rcompat"), name)


def split_original(original: str) -> tuple[str | None, str]:
    """The package, if R has the function, and the name in ``package::name``."""
    package, _, name = original.rpartition("::")
    return package or None, name


def predicting(part: str | None = None, **arguments: Any) -> Predictor:
    """The model's ``predict`` with these arguments, or one ``part`` of its result."""

    def predict(model: Any, newdata: Any) -> Any:
        predicted = model.predict(newdata, **arguments)
        return predicted if part is None else getattr(predicted, part)

    return predict


def own_column(model: Any, newdata: Any, as_classes: bool) -> Any:
    """The ``predict_column`` of a model that has a method for it."""
    return model._column(newdata, as_classes)


def own_shares(model: Any, newdata: Any) -> Any:
    """The ``predict_shares`` of a model that has a method for it."""
    return model._shares_by_class(newdata)


@dataclass(frozen=True)
class ResultClass:
    """One of rcompat's classes, and what it is in R.

    ``r_classes`` are the first classes that R's object may have, since a subclass such as mgcv's
    ``gam`` behaves in its own way. A list that has no class in R is known by its ``r_fields``.
    ``reader`` and ``writer`` name functions of the module ``r_form`` in ``home``.
    """

    name: str
    home: str
    r_classes: tuple[str, ...] = ()
    r_fields: tuple[str, ...] = ()
    is_s4: bool = False
    reader: str | None = None
    writer: str | None = None
    r_form: str = "_r_form"

    @property
    def type(self) -> type:
        return public(self.name)

    def from_r(self, saved: Any) -> Any:
        """Our object for R's."""
        return self._converter(self.reader, "read from R")(saved)

    def to_r(self, value: Any) -> Any:
        """R's object for ours."""
        return self._converter(self.writer, "written for R")(value)

    def _converter(self, name: str | None, action: str) -> Callable[[Any], Any]:
        if name is None:
            raise NotImplementedError(f"a {self.name} cannot be {action}")
        return getattr(importlib.import_module(f"{self.home}.{self.r_form}"), name)


@dataclass(frozen=True, kw_only=True)
class Learner:
    """How to fit a learner to any response that it takes, and to question the fit.

    Attributes
    ----------
    name
        Its name in the benchmark, and that of its function unless ``function_name`` is given.
    result
        The class of its models; None if it has no model of its own.
    responses
        The kinds of response that it takes.
    takes_formula
        Whether it is fitted by a formula and data; if not, by a matrix and a response.
    takes_missing
        Whether rows with a missing predictor are, by default, both fitted and predicted.
    skips_unusable_columns
        Whether it predicts without a column that is absent or of another type, and only warns.
    takes_weights
        Whether it has case ``weights``.
    needs_scaling
        Whether it depends on the predictors' units and leaves their scaling to the caller.
    needs_numbers
        Whether logicals and a response of two classes must be given as 0 and 1.
    arguments_for
        By kind of response, the arguments without which it would fit another kind of model.
    for_probabilities, for_silence
        The arguments that make a fit able to give probabilities, and keep it from printing.
    only_predicting
        Gives a context whose fits draw the same, but may lack what predictions do not need.
    fitter
        The fit, where that is not one call of the function.
    predict_labels, predict_probabilities, predict_numbers
        Each takes a model and new data. One column of probabilities is the second class's.
    predict_column
        The same as ``predict_labels``, as a Factor, or else as ``predict_numbers``, as an array. It
        is only for new data of finite numbers, and spares a small prediction the cost of pandas.
    predict_shares
        Likewise the probabilities: an array, and the classes of its columns.
    """

    name: str
    function_name: str | None = None
    result: ResultClass | None
    responses: tuple[str, ...]
    takes_formula: bool = True
    takes_missing: bool = False
    skips_unusable_columns: bool = False
    takes_weights: bool = False
    needs_scaling: bool = False
    needs_numbers: bool = False
    arguments_for: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    for_probabilities: Mapping[str, Any] = field(default_factory=dict)
    for_silence: Mapping[str, Any] = field(default_factory=dict)
    only_predicting: Callable[[], AbstractContextManager[Any]] = nullcontext
    fitter: Callable[..., Any] | None = None
    predict_labels: Predictor | None = None
    predict_probabilities: Predictor | None = None
    predict_numbers: Predictor | None = None
    predict_column: Callable[[Any, Any, bool], Any] | None = None
    predict_shares: Predictor | None = None

    @property
    def function(self) -> Callable[..., Any]:
        return public(self.function_name or self.name)

    @property
    def package(self) -> str | None:
        """R's package, as the function's `r_function` states it."""
        return split_original(vars(self.function)["_r_original"])[0]

    def arguments(self, kind: str) -> dict[str, Any]:
        """The arguments of a silent fit to this kind of response."""
        return {**self.for_silence, **self.arguments_for.get(kind, {})}

    def fit(self, x: Any, y: Any, /, **arguments: Any) -> Any:
        """Fit to a formula and its data, or to a matrix and its response."""
        fitter = self.fitter or self.function
        return fitter(x, data=y, **arguments) if isinstance(x, str) else fitter(x, y, **arguments)

    def labels(self, model: Any, newdata: Any, levels: Sequence[str]) -> pd.Series:
        """The predicted classes. ``levels`` are the response's, which not every model keeps.

        A model that gives only probabilities predicts the second class above one half.
        """
        if self.predict_labels is not None:
            return self.predict_labels(model, newdata)
        predicted = self._ask(self.predict_probabilities, "labels")(model, newdata)
        second = np.asarray(predicted, dtype=float)
        codes = np.where(np.isnan(second), -1, second > 0.5)
        classes = pd.Categorical.from_codes(codes, dtype=_categories(tuple(levels)), validate=False)
        return pd.Series(classes, getattr(predicted, "index", None), copy=False)

    def probabilities(self, model: Any, newdata: Any, levels: Sequence[str]) -> pd.DataFrame:
        """A column for each of ``levels``, in their order; 0 for a class that the fit lacks."""
        predicted = self._ask(self.predict_probabilities, "probabilities")(model, newdata)
        labelled = newdata if isinstance(predicted, np.ndarray) else predicted
        index = labelled.index if isinstance(labelled, pd.DataFrame | pd.Series) else None
        return pd.DataFrame(_by_level(predicted, model, levels), index, list(levels))

    def shares(self, model: Any, newdata: Any, levels: Sequence[str]) -> NDArray[np.float64]:
        """`probabilities` as an array, for new data of finite numbers."""
        if self.predict_shares is not None:
            values, found = self.predict_shares(model, newdata)
            return _placed(values, found, levels)
        predicted = self._ask(self.predict_probabilities, "probabilities")(model, newdata)
        return _by_level(predicted, model, levels)

    def numbers(self, model: Any, newdata: Any) -> NDArray[np.float64]:
        """The predicted values, on the scale of the response."""
        predicted = self._ask(self.predict_numbers, "numbers")(model, newdata)
        return np.array(predicted, dtype=float).ravel()

    def _ask(self, predictor: Predictor | None, wanted: str) -> Predictor:
        if predictor is None:
            raise NotImplementedError(f"{self.name} does not predict {wanted}")
        return predictor


@lru_cache(maxsize=16)
def _categories(levels: tuple[str, ...]) -> pd.CategoricalDtype:
    """Making this type would cost as much as a small glm's prediction."""
    return pd.CategoricalDtype(list(levels))


def _by_level(predicted: Any, model: Any, levels: Sequence[str]) -> NDArray[np.float64]:
    values = np.asarray(predicted, dtype=float)
    if values.ndim == 1 or values.shape[1] == 1:
        # multinom drops an empty class, and keeps the two that are left.
        pair = levels if len(levels) == 2 else model.lev
        return _placed(np.column_stack([1 - values, values]), pair, levels)
    found = predicted.columns.tolist() if hasattr(predicted, "columns") else range(values.shape[1])
    return _placed(values, found, levels)


def _placed(values: Any, found: Sequence[Any], levels: Sequence[str]) -> NDArray[np.float64]:
    if unknown := set(found) - set(levels):
        raise ValueError(f"the model has classes that 'levels' lacks: {sorted(unknown)}")
    places = {level: place for place, level in enumerate(levels)}
    table = np.zeros((len(values), len(levels)))
    table[:, [places[name] for name in found]] = values
    return table


@dataclass(frozen=True)
class Family:
    """A folder's declaration. It covers the public functions that are defined in ``home``.

    A function's R name is the one that ``r_function`` gave it; ``unmarked`` holds the R names of
    those that lack this decorator. A function is a step, which a recording of an analysis keeps, or
    a helper, whose effect shows in the data and the stream. A family names its ``helpers`` and has
    steps otherwise, or names its ``steps`` and has helpers otherwise. ``other_results`` are the
    classes of results that are no learner's models.
    """

    name: str
    home: str
    learners: tuple[Learner, ...] = ()
    other_results: tuple[ResultClass, ...] = ()
    helpers: tuple[str, ...] = ()
    steps: tuple[str, ...] | None = None
    unmarked: tuple[str, ...] = ()

    @property
    def results(self) -> tuple[ResultClass, ...]:
        models = (learner.result for learner in self.learners if learner.result)
        return tuple(dict.fromkeys((*models, *self.other_results)))

    def is_step(self, name: str) -> bool:
        return name not in self.helpers if self.steps is None else name in self.steps


@dataclass(frozen=True)
class Function:
    """A public function as the mirror of R's. One that R lacks has no ``package``."""

    name: str
    package: str | None
    r_name: str
    family: Family

    @property
    def original(self) -> str:
        """R's ``package::name``."""
        return f"{self.package}::{self.r_name}" if self.package else self.r_name

    @property
    def is_step(self) -> bool:
        return self.family.is_step(self.name)

    @property
    def function(self) -> Callable[..., Any]:
        return public(self.name)
