"""The fitted tree: R's fields, predictions, residuals and pruning."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd

from ...base import _maths
from ...base._arguments import flag, match_option, number, whole_number
from ...base._call import Model, Printed, r_function
from ...base._columns import Factor, Levels
from ...base._errors import ArgumentError, DataError, RDefectWarning, warn
from ...base._storage import result
from ...base._types import Bools, Floats, Ints
from ...formula import NaAction, Rows, all_rows
from ...graphics._style import Graphics, Style
from . import _tables, _text
from ._control import RpartControl
from ._predictors import Predictors
from ._tree import Tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CP_COLUMNS = ("CP", "nsplit", "rel error", "xerror", "xstd")
_MOST_DIGITS = 22


@result
class Rpart(Model):
    """A tree from `rpart`, with the fields of R's ``rpart.object``."""

    method: str
    control: RpartControl
    _parms: Any
    _tree: Tree
    _cptable: Floats
    _predictors: Predictors
    _rows: Rows
    _classes: Levels | None
    # The training data serves `residuals` and `xpred_rpart`. Only what was asked for is stored.
    _y: Factor | Floats | None = None
    _x: Floats | None = None
    _weight: Floats | None = None
    _cost: Floats | None = None
    _model: pd.DataFrame | None = None
    _kept: tuple[str, ...] = ("y",)
    #: Set by pruning, which keeps the width of ``csplit`` but reorders its rows.
    _csplit_width: int | None = None
    #: Set by snipping, which unlike pruning keeps the importances of the whole tree.
    _kept_importance: pd.Series | None = None

    def __str__(self) -> str:
        return _text.tree_text(self)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """A row for each node. R's matrix ``yval2`` is spread over columns, named as it prints."""
        return _tables.frame_table(self._tree, self._predictors, self._classes is not None)

    @cached_property
    def where(self) -> pd.Series:
        """The position in `frame`, from 1, of each training row's node."""
        return self._rows.series(self._tree.where + 1, pad=False)

    @cached_property
    def cptable(self) -> pd.DataFrame:
        """The nested subtrees, with their cross-validated errors unless ``xval`` was 0."""
        steps, width = self._cptable.shape
        index = pd.RangeIndex(1, steps + 1)
        return pd.DataFrame(self._cptable, index, list(_CP_COLUMNS[:width]), copy=True)

    @cached_property
    def splits(self) -> pd.DataFrame | None:
        """Each inner node's primary split, competitors and surrogates."""
        return _tables.split_table(self._tree, self._predictors, self._csplit_width is not None)

    @cached_property
    def csplit(self) -> Ints | None:
        """For splits on factors, each level's side: 1 left, 3 right, 2 not met."""
        return _tables.csplit_matrix(self._tree, self._predictors, self._csplit_width)

    @cached_property
    def variable_importance(self) -> pd.Series | None:
        """What each variable's primary and surrogate splits gain, largest first."""
        if self._kept_importance is not None:
            return self._kept_importance.copy()
        return _tables.importance(self._tree, self._predictors, self.method == "anova")

    @property
    def parms(self) -> Any:
        return pd.Series(self._parms) if isinstance(self._parms, dict) else deepcopy(self._parms)

    @property
    def numresp(self) -> int:
        if self._classes is not None:
            return len(self._parms.prior) + 2
        return 1 if self.method == "anova" else 2

    @property
    def y(self) -> Ints | pd.Series | Floats | None:
        """The response as fitted: class codes from 1, numbers, or times and events."""
        if "y" not in self._kept or self._y is None:
            return None
        if isinstance(self._y, Factor):
            return self._y.codes + 1
        return self._rows.series(self._y, pad=False) if self._y.ndim == 1 else self._y.copy()

    @property
    def x(self) -> pd.DataFrame | None:
        if "x" not in self._kept or self._x is None:
            return None
        return self._rows.table(self._x.T, self._predictors.names, pad=False)

    @property
    def wt(self) -> Floats | None:
        return np.array(self._weight) if "x" in self._kept else None

    @property
    def model(self) -> pd.DataFrame | None:
        return self._model

    @property
    def ordered(self) -> pd.Series:
        return pd.Series(self._predictors.ordered, list(self._predictors.names), copy=True)

    @property
    def na_action(self) -> pd.Series | None:
        return self._rows.na_action

    @property
    def terms(self) -> str:
        """The formula, with ``.`` written out."""
        return self._predictors.spec.terms.formula

    @property
    def xlevels(self) -> dict[str, list[str]]:
        return self._predictors.spec.frame.xlevels

    @property
    def ylevels(self) -> list[str] | None:
        return None if self._classes is None else list(self._classes.labels)

    def predict(
        self, newdata: Any = None, type: str | None = None, na_action: NaAction = "na.pass"
    ) -> pd.Series | pd.DataFrame | Floats:
        """R's ``predict.rpart``. ``type`` is "vector", "prob", "class" or "matrix".

        Parameters
        ----------
        newdata
            The rows to predict; by default those of training.
        type
            The default is "prob" for a classification tree, else "vector".
        na_action
            By default, incomplete rows follow surrogate splits.

        Returns
        -------
        Series, DataFrame or ndarray
        """
        if type is None:
            type = "vector" if self._classes is None else "prob"
        type = match_option(type, ("vector", "prob", "class", "matrix"), "type")
        if type in ("prob", "class") and self._classes is None:
            raise ArgumentError(f"type '{type}' needs a classification tree")
        tree = self._tree
        if newdata is None:
            reached, rows, pad = tree.where, self._rows, self._rows.pads
        elif na_action == "na.pass" and (columns := self._predictors.plain_columns(newdata)):
            reached = tree.route_columns(columns, self.control.usesurrogate)
            rows, pad = all_rows(newdata.index), False
        else:
            x, rows = self._predictors.of_newdata(newdata, na_action)
            reached, pad = tree.route(x, self.control.usesurrogate), False
        if self._classes is not None and type == "class":
            return rows.factor(tree.codes()[reached], unordered(self._classes), pad)
        if self._classes is not None and type == "prob":
            return rows.table(self._probabilities[reached], self._classes.labels, pad)
        if type == "vector" or self.method == "anova":
            return rows.series(tree.nodes["value"][reached], pad)
        responses = np.column_stack([tree.nodes["value"], tree.details])[reached]
        return rows.pad(responses) if pad else responses

    def _column(self, newdata: Any, as_classes: bool) -> Factor | Floats:
        tree, reached = self._tree, self._reached(newdata)
        if not as_classes:
            return tree.nodes["value"][reached]
        if self._classes is None:
            raise ArgumentError("type 'class' needs a classification tree")
        return Factor(tree.codes()[reached].astype(np.int32), self._classes)

    def _shares_by_class(self, newdata: Any) -> tuple[Floats, tuple[str, ...]]:
        if self._classes is None:
            raise ArgumentError("type 'prob' needs a classification tree")
        return self._probabilities[self._reached(newdata)], self._classes.labels

    def _reached(self, newdata: Any) -> Ints:
        return self._tree.route(self._predictors.of_newdata(newdata)[0], self.control.usesurrogate)

    def residuals(self, type: str = "usual") -> pd.Series:
        """R's ``residuals.rpart``.

        Parameters
        ----------
        type
            "usual", "pearson" or "deviance".

        Returns
        -------
        Series
        """
        type = match_option(type, ("usual", "pearson", "deviance"), "type")
        y, where = self._y, self._tree.where
        if y is None:
            raise DataError("this stored tree lacks its response; fit it with y=True")
        with np.errstate(divide="ignore", invalid="ignore"):
            if not isinstance(y, Factor):
                fitted = self._tree.nodes["value"][where]
                values = y - fitted if y.ndim == 1 else _rate_residuals(y, fitted, type)
            elif type == "usual":
                values = self._parms.loss[y.codes, self._tree.codes()[where]]
            else:
                p = self._probabilities[where, y.codes]
                values = (1 - p) / p if type == "pearson" else -2 * _maths.log(p)
        return self._rows.series(values)

    def prune(self, cp: float) -> Rpart:
        """R's ``prune.rpart``: the subtree without the splits of complexity ``cp`` or less.

        Parameters
        ----------
        cp
            The complexity, as in the ``cptable``.

        Returns
        -------
        Rpart
        """
        cp = number(cp, "cp", finite=False)
        cut = (self._tree.nodes["complexity"] <= cp) & self._tree.is_inner
        if not cut.any():
            return replace(self)
        steps = np.maximum(self._cptable[:, 0], cp)
        table = self._cptable[np.append(True, steps[1:] != steps[:-1])]
        table[-1, 0] = cp
        return replace(self._snipped(cut), _cptable=table, _kept_importance=None)

    def _predicting_as_pruned(self, cp: float) -> Rpart:
        """Predicts new rows as ``prune(cp)`` does, for less work. It is fit for nothing else."""
        nodes = self._tree.nodes.copy()
        nodes["right"][nodes["complexity"] <= number(cp, "cp", finite=False)] = 0
        count = len(nodes) if nodes["right"][0] else 1  # `route` needs a leaf root to be alone
        tree = replace(self._tree, nodes=nodes[:count], details=self._tree.details[:count])
        return replace(self, _tree=tree)

    def print(
        self,
        minlength: int = 0,
        spaces: int = 2,
        cp: float | None = None,
        digits: int = 7,
        nsmall: int | None = None,
    ) -> None:
        """R's ``print.rpart`` with its options; ``print(fit)`` takes the defaults.

        Parameters
        ----------
        minlength
            0 writes levels out, 1 gives each a letter, and more abbreviates them to that length.
        spaces
            The indent for each level of depth.
        cp
            Show the tree pruned at this complexity.
        digits, nsmall
            The significant digits, and the least decimals of probabilities: by default as many.
        """
        digits = checked_digits(digits)
        text = _text.tree_text(
            self if cp is None else self.prune(cp),
            whole_number(minlength, "minlength", maximum=10**6),
            whole_number(spaces, "spaces", maximum=1000),
            digits,
            min(digits, 20) if nsmall is None else whole_number(nsmall, "nsmall", maximum=20),
        )
        print(text)

    def summary(self, cp: float = 0, digits: int = 7) -> RpartSummary:
        """R's ``summary.rpart``: every node and split, down to a complexity of ``cp``.

        Parameters
        ----------
        cp
            Nodes of less complexity are left out.
        digits
            The significant digits.

        Returns
        -------
        RpartSummary
        """
        return RpartSummary(self, number(cp, "cp"), checked_digits(digits))

    def plot(
        self,
        uniform: bool = True,
        branch: float = 1,
        compress: bool = False,
        nspace: float | None = None,
        margin: float = 0,
        minbranch: float = 0.3,
        branch_col: Any = "0.5",
        branch_lty: Any = 1,
        branch_lwd: float = 1,
        *,
        use_n: bool = True,
        digits: int = 3,
        ax: Axes | None = None,
        **graphics: Unpack[Graphics],
    ) -> Axes:
        """A labelled drawing of the tree, in place of R's ``plot`` and ``text``.

        Parameters
        ----------
        uniform, minbranch
            Without ``uniform``, a branch is longer the more its split gains, and the least length
            is in proportion to ``minbranch``.
        branch
            From 0 for branches in a V to 1 for square shoulders.
        compress, nspace
            Let subtrees share columns where their depths allow. A node then keeps the share
            ``nspace`` of its shoulders free, by default ``branch``.
        margin
            Blank space around the tree, as a share of its size.
        branch_col, branch_lty, branch_lwd
            The look of the branches.
        use_n, digits
            Whether nodes show their counts, and the digits of their values.
        ax, **graphics
            Where to draw, and R's graphical arguments; ``cex`` and ``col`` are for the text.

        Returns
        -------
        Axes
        """
        from ._plot import Shape, draw_tree

        branch = number(branch, "branch", minimum=0, maximum=1)
        shape = Shape(
            flag(uniform, "uniform"),
            branch,
            flag(compress, "compress"),
            branch if nspace is None else number(nspace, "nspace", minimum=0),
            number(margin, "margin", minimum=0),
            number(minbranch, "minbranch", minimum=0),
        )
        lines = Style("plot", {}, col=branch_col, lty=branch_lty, lwd=branch_lwd).marks(type="l")
        style = Style("plot", graphics)
        return draw_tree(
            self, shape, flag(use_n, "use_n"), checked_digits(digits), lines, style, ax
        )

    def _snipped(self, cut: Bools) -> Rpart:
        width = self._csplit_width or _tables.csplit_width(self._tree, self._predictors)
        return replace(self, _tree=self._tree.snip(cut), _csplit_width=width)

    def _predicted_codes(self, x: Floats) -> Ints:
        return self._tree.codes()[self._tree.route(x, self.control.usesurrogate)]

    @cached_property
    def _probabilities(self) -> Floats:
        """Each node's probability of every level, also of those after the last that occurs."""
        met = len(self._parms.prior)
        probabilities = np.zeros((len(self._tree.nodes), len(self._classes or ())))
        probabilities[:, :met] = self._tree.details[:, met : 2 * met]
        return probabilities

    def _for_storage(self) -> Rpart:
        if "x" in self._kept or "model" in self._kept:
            return self
        return replace(self, _x=None, _weight=None, _y=self._y if "y" in self._kept else None)


@result
class RpartSummary(Printed):
    """What `summary` gives for a tree. Its ``str`` is R's text."""

    _fit: Rpart
    _cp: float
    _digits: int

    def __str__(self) -> str:
        return _text.summary_text(self._fit, self._cp, self._digits)


@r_function("rpart::printcp")
def printcp(x: Rpart, digits: int = 5) -> pd.DataFrame:
    """R's ``printcp``: prints the table of subtrees, and returns it.

    Parameters
    ----------
    x
        A tree.
    digits
        The significant digits.

    Returns
    -------
    DataFrame
    """
    print(_text.cp_text(as_rpart(x), checked_digits(digits)))
    return x.cptable


def as_rpart(fit: Any) -> Rpart:
    if not isinstance(fit, Rpart):
        raise ArgumentError(f"a tree from rpart() is needed, not {type(fit).__name__}")
    return fit


def unordered(classes: Levels) -> Levels:
    """The levels of predictions, which R does not order."""
    return replace(classes, ordered=False) if classes.ordered else classes


def checked_digits(digits: Any) -> int:
    return whole_number(digits, "digits", minimum=1, maximum=_MOST_DIGITS)


def _rate_residuals(y: Floats, rates: Floats, type: str) -> Floats:
    events, expected = y[:, 1], rates * y[:, 0]
    excess = events - expected
    if type == "usual":
        return excess
    warn(
        f"as in R, {type} residuals of rates are divided by 0 rather than by the expected events, "
        "which are predict(fit) * fit.y[:, 0]",
        RDefectWarning,
    )
    divisor = np.where(expected == 0, 0.0001, 0.0)
    if type == "pearson":
        return excess / np.sqrt(divisor)
    return np.sign(excess) * np.sqrt(2 * (events * _maths.log(events / divisor) - excess))
