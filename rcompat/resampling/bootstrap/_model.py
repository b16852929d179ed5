"""The replicates of a bootstrap."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ...base._arguments import whole_number
from ...base._call import Model, call_text
from ...base._errors import DataError
from ...base._storage import result
from ...base._sums import r_mean, r_var
from ...base._types import Floats, Ints
from ...base.text import print_matrix
from ...graphics._style import Style, axes_for

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@result
class Boot(Model):
    """R's class ``boot``.

    ``t0`` is the statistic of the data, and ``t`` has a row for each replicate. ``seed`` is the
    stream's state before they were drawn. A stored object has no ``data`` and no ``statistic``.
    """

    t0: Floats
    t: Floats
    seed: NDArray[np.int32]
    sim: str
    stype: str
    _strata: Ints
    _is_stratified: bool
    _is_simple: bool

    data = None  # type: Any
    statistic = None  # type: Any

    @property
    def R(self) -> int:
        """The number of replicates."""
        return len(self.t)

    @property
    def strata(self) -> Ints:
        """Each row's stratum, numbered from 1."""
        return self._strata + 1

    def __str__(self) -> str:
        scheme = "STRATIFIED" if self._is_stratified else "ORDINARY NONPARAMETRIC"
        figures, notes = {}, ""
        for place, (estimate, column) in enumerate(zip(self.t0, self.t.T), start=1):
            if len(known := column[~np.isnan(column)]):
                figures[f"t{place}*"] = estimate, r_mean(known) - estimate, np.sqrt(r_var(known))
            else:
                notes += f"WARNING: All values of t{place}* are NA\n"
        headings = ["original", " bias  ", " std. error"]
        table = print_matrix(np.array([*figures.values()]), figures, headings) if figures else ""
        return (
            f"\n{'PARAMETRIC' if self.sim == 'parametric' else scheme} BOOTSTRAP\n\n\n"
            f"Call:\n{call_text(self.call)}\n\n\nBootstrap Statistics :\n{table}{notes}"
        ).removesuffix("\n")

    def plot(
        self, index: int = 1, nclass: int | None = None, *, ax: Axes | None = None, **graphics: Any
    ) -> Axes:
        """R's ``plot.boot``: a histogram of the replicates, and their normal quantile plot.

        Parameters
        ----------
        index
            Which of the statistic's values, counted from 1.
        nclass
            The number of bars.
        ax
            The axes whose space the two panels share.
        **graphics
            R's graphical arguments.

        Returns
        -------
        Axes
        """
        from scipy.special import ndtri

        place = whole_number(index, "index", minimum=1, maximum=len(self.t0)) - 1
        t = np.sort(self.t[np.isfinite(self.t[:, place]), place])
        if not len(t) or t[0] == t[-1]:
            raise DataError("all values of t* are equal")
        usual = min(max(-(-len(t) // 25), 10), 100)
        bars = (
            usual if nclass is None else whole_number(nclass, "nclass", minimum=1, maximum=10_000)
        )
        style, ax = Style("plot", graphics), axes_for(ax)
        ax.set_axis_off()
        left, right = ax.inset_axes((0, 0, 0.42, 1)), ax.inset_axes((0.58, 0, 0.42, 1))
        left.hist(t, bars, density=True, color="0.83", edgecolor="black")
        left.axvline(self.t0[place], color="black", linestyle="--")
        left.set(xlabel="t*", ylabel="Density")
        normal = ndtri(np.arange(1, len(t) + 1) / (len(t) + 1))
        right.plot(normal, t, **style.marks(col="black"))
        right.axline((0, r_mean(t)), slope=np.sqrt(r_var(t)), color="black", linestyle="--")
        right.set(xlabel="Quantiles of Standard Normal", ylabel="t*")
        return style.finish(ax)
