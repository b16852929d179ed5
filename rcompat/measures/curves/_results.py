"""A ROC curve, its area and the area's interval, with their text."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base._call import Model, Printed, call_text
from ...base._labels import label
from ...base._storage import result
from ...base._types import Bools, Floats
from ...base.text import cat, signif
from ._area import Area, measured_area
from ._ranks import ranked
from .kernels._areas import Ranked

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@result
class Roc(Model):
    """What `roc` returns: pROC's ``roc`` object.

    Attributes
    ----------
    sensitivities, specificities, thresholds : ndarray
        The points of the curve, by ascending specificity.
    percent : bool
        Whether rates and areas are percentages.
    direction : str
        "<" if cases have the higher values, ">" if the lower.
    levels : list
        The response's value for a control, and for a case.
    response, predictor, controls, cases
        The rows that were used, and the predictor's values in each class.
    original_response, original_predictor : Series
        All the rows that were given.
    auc : Auc or None
        The area.
    ci : CiAuc or None
        Its confidence interval, if that was asked for.
    response_name, predictor_name : str or None
        The variables of a formula.
    """

    percent: bool
    sensitivities: Floats
    specificities: Floats
    thresholds: Floats
    direction: str
    levels: list[Any]
    predictor: Floats
    original_response: pd.Series
    original_predictor: pd.Series
    _is_used: Bools
    _is_case: Bools
    _area: Area | None = None
    ci: CiAuc | None = None
    response_name: str | None = None
    predictor_name: str | None = None
    _is_from_groups: bool = False

    @property
    def response(self) -> pd.Series:
        return self.original_response[self._is_used]

    @property
    def controls(self) -> Floats:
        return self.predictor[~self._is_case]

    @property
    def cases(self) -> Floats:
        return self.predictor[self._is_case]

    @property
    def auc(self) -> Auc | None:
        return None if self._area is None else Auc(self._area.value, self)

    @property
    def _full(self) -> float:
        return 100.0 if self.percent else 1.0

    def _ranks(self) -> Ranked:
        return ranked(self.predictor, self._is_case, self.direction)[0]

    def _measured(self, **specification: Any) -> Roc:
        """The same curve with another area."""
        area = measured_area(self.sensitivities, self.specificities, self.percent, **specification)
        return replace(self, _area=area)

    def _is_perfect(self) -> bool:
        return bool(abs((self.sensitivities + self.specificities).max() / self._full - 2) < 2**-26)

    def _names(self) -> tuple[str, str]:
        """Of the response and the predictor. Where R shows the caller's code, a Series' name."""

        def name(values: pd.Series, otherwise: str) -> str:
            return values.name if isinstance(values.name, str) else otherwise

        return (
            self.response_name or name(self.original_response, "response"),
            self.predictor_name or name(self.original_predictor, "predictor"),
        )

    def __str__(self) -> str:
        controls, cases = f"{len(self.controls)} controls", f"{len(self.cases)} cases"
        if not self._is_from_groups:
            response, predictor = self._names()
            controls = f"{predictor} in {controls} ({response} {label(self.levels[0])})"
            cases = f"{cases} ({response} {label(self.levels[1])})"
        lines = [
            f"\nCall:\n{call_text(self.call)}\n",
            f"Data: {controls} {self.direction} {cases}.",
            "Area under the curve not computed." if self._area is None else self._area.text(),
        ]
        return "\n".join(lines if self.ci is None else [*lines, str(self.ci)])

    def plot(self, add: bool = False, *, ax: Axes | None = None, **options: Any) -> Axes:
        """pROC's ``plot.roc``: sensitivity against specificity, which falls to the right.

        Parameters
        ----------
        add
            Whether to draw into the current axes, as a further curve.
        ax
            The axes to draw on.
        **options
            pROC's ``legacy_axes``, ``identity``, ``print_auc``, ``print_thres``, ``grid``,
            ``auc_polygon`` and ``max_auc_polygon`` with their settings, such as ``print_auc_y``;
            and R's graphical arguments.

        Returns
        -------
        Axes
        """
        from ._plot import plot_curve

        return plot_curve(self, add, ax, options)

    def lines(self, *, ax: Axes | None = None, **options: Any) -> Axes:
        """pROC's ``lines.roc``: `plot` with ``add=True``.

        Parameters
        ----------
        ax
            The axes to draw on; by default the current ones.
        **options
            Those of `plot`.

        Returns
        -------
        Axes
        """
        return self.plot(True, ax=ax, **options)


class Auc(float):
    """What `auc` returns: a number like any other, which prints as in R.

    Parameters
    ----------
    value : float
        The area.
    roc : Roc
        The curve, which knows what part of the area this is.
    """

    __module__ = "rcompat"
    roc: Roc

    def __new__(cls, value: float = math.nan, roc: Roc | None = None) -> Auc:
        self = super().__new__(cls, value)
        if roc is not None:  # a pickle restores it afterwards
            self.roc = roc
        return self

    @property
    def _area(self) -> Area:
        assert self.roc._area is not None
        return self.roc._area

    @property
    def percent(self) -> bool:
        return self.roc.percent

    @property
    def partial_auc(self) -> tuple[float, float] | bool:
        return self._area.limits or False

    @property
    def partial_auc_focus(self) -> str | None:
        return self._area.focus

    @property
    def partial_auc_correct(self) -> bool | None:
        return self._area.correct

    def __repr__(self) -> str:
        return self._area.text()


@result
class CiAuc(Printed):
    """What `ci_auc` returns. It indexes and unpacks as its three ``values``.

    Attributes
    ----------
    values : ndarray
        The lower limit, the middle and the upper limit.
    conf_level, method, boot_n, boot_stratified
        How they were found.
    auc : Auc
        The area that they are about.
    """

    values: Floats
    conf_level: float
    method: str
    boot_n: int
    boot_stratified: bool
    _curve: Roc

    @property
    def auc(self) -> Auc | None:
        return self._curve.auc

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[float]:
        return iter(self.values.tolist())

    def __getitem__(self, position: Any) -> Any:
        return self.values[position]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.values, dtype)

    def __str__(self) -> str:
        unit = "%" if self._curve.percent else ""
        lower, _, upper = (cat(value) + unit for value in signif(self.values, 4))
        way = "DeLong"
        if self.method != "delong":
            kind = "stratified" if self.boot_stratified else "non-stratified"
            way = f"{cat(float(self.boot_n))} {kind} bootstrap replicates"
        return f"{cat(self.conf_level * 100)}% CI: {lower}-{upper} ({way})"
