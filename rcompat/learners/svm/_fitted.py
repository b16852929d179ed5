"""What the models of both packages share: their formula, and fitted values on demand."""

from __future__ import annotations

from dataclasses import replace
from typing import Self

from ...base._call import Model
from ...base._storage import record
from ...base._types import Floats, Ints
from ...formula import Rows, Terms
from ._inputs import Columns
from ._machine import Machine
from .kernels._similarity import Points


@record("svm_fitted_rows")
class FittedRows:
    """The training rows' decision values or, until those are wanted, their scaled points."""

    rows: Rows
    points: Points | None
    decisions: Floats | None = None
    #: Class codes or numbers, of a model that R saved without its decision values.
    outcomes: Floats | Ints | None = None


class MachineModel(Model):
    """Base of `SvmModel` and `KsvmModel`, which store these two fields."""

    _columns: Columns
    _fitted: FittedRows | None

    @property
    def terms(self) -> Terms | None:
        design = self._columns.design
        return None if design is None else design.terms

    def _machine(self) -> Machine:
        raise NotImplementedError

    def _decided(self) -> FittedRows | None:
        """Predicting the training rows can cost as much as the fit, so it waits until needed."""
        known = self._fitted
        if known is not None and known.points is not None:
            known = self._fitted = FittedRows(
                known.rows, None, self._machine().decide(known.points)
            )
        return known

    def _for_storage(self) -> Self:
        return replace(self, _fitted=self._decided())  # type: ignore[call-arg]
