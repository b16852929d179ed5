"""The fitted network."""

from __future__ import annotations

import dataclasses
from functools import cached_property
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from ...base._arguments import check_finite, match_option
from ...base._call import Model, strict_keywords
from ...base._column_order import warn_of_moved_columns
from ...base._columns import Column, Factor, Levels
from ...base._errors import ArgumentError, DataError
from ...base._max_col import largest_columns
from ...base._storage import result
from ...base._table import is_table, numeric_matrix
from ...base._types import Floats, Ints
from ...formula import DesignSpec, Rows, all_rows
from ._text import network_text, weights_text
from ._train import network_outputs
from .kernels._layout import Shape, criterion_of


@result
class Nnet(Model):
    """R's ``nnet`` object: a network with one hidden layer.

    ``n`` holds the numbers of inputs, hidden units and outputs, and ``value`` the fitting criterion
    plus the decay penalty. ``convergence`` is 1 if the iterations ran out, and else 0.
    """

    n: Ints
    wts: Floats
    value: float
    convergence: int
    decay: float | Floats
    entropy: bool
    softmax: bool
    censored: bool
    _linout: bool
    _skip: bool
    _fitted: Floats
    _residuals: Floats
    _rows: Rows
    _output_names: tuple[str, ...] | None = None
    _levels: Levels | None = None
    # The level for each output, or for a single output's low and high values; None if in order.
    _level_codes: Ints | None = None
    _design: DesignSpec | None = None
    _hessian: Floats | None = None
    _input_names: tuple[str, ...] | None = dataclasses.field(default=None, kw_only=True)

    @property
    def _shape(self) -> Shape:
        inputs, hidden, outputs = map(int, self.n)
        criterion = criterion_of(self._linout, self.entropy, self.softmax, self.censored)
        return Shape(inputs, hidden, outputs, bool(self._skip), criterion)

    @property
    def nunits(self) -> int:
        """The number of units, with the bias and the inputs."""
        return 1 + int(sum(self.n))

    @property
    def nsunits(self) -> int:
        """The number of units before the first linear output."""
        return self.nunits - int(self.n[2]) * (self._linout or self.softmax)

    @cached_property
    def nconn(self) -> Ints:
        """Where the weights into each unit begin, from 0, and at last their number."""
        shape = self._shape
        fan_ins = np.repeat([0, 1 + shape.inputs, shape.output_fan_in], self.n)
        return np.concatenate([[0, 0], fan_ins.cumsum()])

    @cached_property
    def conn(self) -> Ints:
        """The unit that each weight comes from; 0 is the bias."""
        inputs, hidden, outputs, skip, _ = self._shape
        into_output = [0, *range(inputs + 1, inputs + hidden + 1), *range(1, 1 + skip * inputs)]
        return np.array([*range(1 + inputs)] * hidden + into_output * outputs)

    @property
    def lev(self) -> list[str] | None:
        return None if self._levels is None else list(self._levels.labels)

    @cached_property
    def fitted_values(self) -> Floats | pd.DataFrame:
        return self._per_case(self._fitted, self._fitted_rows, pad=False)

    @cached_property
    def residuals(self) -> Floats | pd.DataFrame:
        return self._per_case(self._residuals, self._fitted_rows, pad=False)

    @property
    def Hessian(self) -> Floats | pd.DataFrame | None:
        return self._hessian

    @property
    def terms(self) -> str | None:
        """The formula, with any dot written out."""
        return None if self._design is None else self._design.terms.formula

    @property
    def coefnames(self) -> list[str] | None:
        return None if self._design is None else list(self._design.names)

    @property
    def xlevels(self) -> dict[str, list[str]] | None:
        return None if self._design is None else self._design.frame.xlevels

    @property
    def contrasts(self) -> dict[str, Any] | None:
        return None if self._design is None else self._design.contrasts_for_users()

    @property
    def na_action(self) -> pd.Series | None:
        return self._rows.na_action

    @overload
    def predict(
        self, newdata: Any = None, type: Literal["raw"] = "raw"
    ) -> Floats | pd.DataFrame: ...
    @overload
    def predict(self, newdata: Any = None, *, type: Literal["class"]) -> pd.Series: ...
    @overload
    def predict(
        self, newdata: Any = None, type: str = "raw"
    ) -> Floats | pd.DataFrame | pd.Series: ...
    @strict_keywords
    def predict(self, newdata: Any = None, type: str = "raw") -> Floats | pd.DataFrame | pd.Series:
        """R's ``predict.nnet``: a matrix of outputs, or the classes as a categorical Series.

        After a formula, incomplete rows get NA. Among several classes, near ties are broken at
        random, so predicting moves the stream, as in R.

        Parameters
        ----------
        newdata
            The rows to predict; by default those of the fit.
        type
            "raw" or "class".

        Returns
        -------
        numpy.ndarray, pandas.DataFrame or pandas.Series
            A column for each output, as a frame if the outputs have names; or the classes.
        """
        type = match_option(type, ("raw", "class"), "type")
        if type == "class" and self._levels is None:
            raise ArgumentError(
                "type='class' needs a fit to a factor, with 'entropy', or with 'softmax' and "
                "named columns of 'y'"
            )
        outputs, rows = self._outputs_for(newdata)
        return self._per_case(outputs, rows) if type == "raw" else self._classes(outputs, rows)

    def coef(self) -> pd.Series | pd.DataFrame:
        """R's ``coef.nnet``: the weights, named ``source->destination``.

        Returns
        -------
        pandas.Series
        """
        inputs, hidden, outputs = self.n
        units = ["b", *(f"i{k + 1}" for k in range(inputs)), *(f"h{k + 1}" for k in range(hidden))]
        units += [f"o{k + 1}" for k in range(outputs)] if outputs > 1 else ["o"]
        destinations = np.repeat(units, np.diff(self.nconn))
        names = [f"{units[source]}->{to}" for source, to in zip(self.conn, destinations)]
        return pd.Series(self._checked_weights(), names)

    def fitted(self) -> Floats | pd.DataFrame:
        """R's ``fitted``, with NA for the rows that na.exclude dropped.

        Returns
        -------
        numpy.ndarray or pandas.DataFrame
        """
        return self._per_case(self._fitted, self._fitted_rows)

    def _residuals_method(self) -> Floats | pd.DataFrame:
        return self._per_case(self._residuals, self._fitted_rows)

    def summary(self) -> Nnet:
        """R's ``summary.nnet``: the same model, which prints its weights.

        Returns
        -------
        NnetSummary
        """
        return NnetSummary(**self._fields())

    def __str__(self) -> str:
        return network_text(self, with_variables=True)

    def _fields(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    @property
    def _fitted_rows(self) -> Rows:
        return self._rows

    def _checked_weights(self) -> Floats:
        shape, weights = self._shape, np.array(self.wts, dtype=np.float64)
        if min(shape.inputs, shape.outputs) < 1 or shape.hidden < 0:
            raise DataError(f"'n' does not describe a network: {self.n}")
        if weights.shape != (shape.weight_count,):
            raise DataError(f"the network has {shape.weight_count} weights, but 'wts' does not")
        return weights

    def _outputs_for(self, newdata: Any) -> tuple[Floats, Rows]:
        if newdata is None:
            return self._fitted, self._fitted_rows
        shape = self._shape
        x, names, rows = self._inputs_for(newdata)
        check_finite(x, "newdata", names)
        if x.shape[1] != shape.inputs:
            raise DataError(f"'newdata' has {x.shape[1]} columns, but the network {shape.inputs}")
        warn_of_moved_columns(names, self._input_names)
        return network_outputs(shape, self._checked_weights(), x), rows

    def _inputs_for(self, newdata: Any) -> tuple[Floats, Any, Rows]:
        if self._design is not None:
            design = self._design.matrix_for(newdata, "na.exclude")
            return design.values, design.names, design.rows
        matrix = numeric_matrix(newdata, "newdata")
        if self.n[0] > 1 and not is_table(newdata) and np.ndim(newdata) == 1:
            return matrix.values.T, None, all_rows(pd.RangeIndex(1))
        return matrix.values, matrix.names, rows_of(matrix.index, len(matrix.values))

    def _per_case(self, values: Floats, rows: Rows, pad: bool | None = None) -> Any:
        if self._output_names is not None:
            return rows.table(values, self._output_names, pad)
        return np.array(rows.pad(values) if (rows.pads if pad is None else pad) else values)

    def _classes(self, outputs: Floats, rows: Rows) -> pd.Series:
        assert self._levels is not None
        return rows.factor(self._codes(outputs), self._levels)

    def _column(self, newdata: Any, as_classes: bool) -> Column:
        outputs = self._outputs_for(newdata)[0]
        if not as_classes:
            return outputs.ravel()
        assert self._levels is not None
        return Factor(self._codes(outputs).astype(np.int32), self._levels)

    def _codes(self, outputs: Floats) -> Ints:
        assert self._levels is not None
        if outputs.shape[1] > 1:
            codes = largest_columns(outputs)
        else:
            codes = np.where(np.isnan(outputs[:, 0]), -1, outputs[:, 0] > 0.5)
        codes[codes >= len(self._levels)] = -1  # R has only two labels for several entropy outputs
        if self._level_codes is not None:
            codes = np.where(codes < 0, -1, self._level_codes[codes])
        return codes


@result
class NnetSummary(Nnet):
    """R's ``summary.nnet``: a network that prints its weights."""

    def __str__(self) -> str:
        return f"{network_text(self, with_variables=False)}\n{weights_text(self)}"


def rows_of(index: pd.Index | None, count: int) -> Rows:
    return all_rows(pd.RangeIndex(count) if index is None else index)
