"""The constants of `preProcess`. Each step learns from the columns that the one before left."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ...base._errors import DataError, RDefectWarning, warn
from ...base._sums import column_means, r_cumsum, r_mean, r_sum, r_var, standardise
from ...base._types import Floats
from ...formula._numeric_functions import median
from ...measures import pairwise_correlations
from ._columns import Columns, stacked
from ._filters import correlated, variety
from ._plan import Plan
from ._powers import BoxCox, fit_box_cox, fit_yeo_johnson, yeo_johnson
from ._transformation import inverse_sinh, rescaled


class Estimation:
    """``plan`` loses the filters once they have run, and the columns that a method gives up."""

    def __init__(self, columns: Columns, plan: Plan, skips_missing: bool, verbose: bool) -> None:
        self.plan = plan
        self._columns, self._numbers = columns, dict(columns.numbers)
        self._skips_missing, self._verbose = skips_missing, verbose

    def filter(self, limits: tuple[float, float], cutoff: float) -> None:
        if "zv" in self.plan:
            names = self._candidates()
            self._remove("zv", "zero variance", [it for it in names if self._is_constant(it)])
        if "nzv" in self.plan:
            names = self._candidates()
            flagged = variety([self._numbers[name] for name in names], *limits)["nzv"]
            self._remove("nzv", "near-zero variance", [it for it, on in zip(names, flagged) if on])
        if "corr" in self.plan:
            removed = set(self.plan.get("remove", ()))
            names = [name for name in self._candidates() if name not in removed]
            if len(names) < 2:
                raise DataError('the method "corr" needs at least two numeric columns that vary')
            correlations = pairwise_correlations(stacked(self._numbers, names))
            if np.isnan(correlations).any():
                warn("the standard deviation is zero")
            high = [names[at] for at in correlated(correlations, cutoff, False, None)]
            self._remove("corr", "highly correlated", high)
        removed = set(self.plan.get("remove", ()))
        self._numbers = {name: it for name, it in self._numbers.items() if name not in removed}
        for step in self.plan.keys() - {"remove"}:
            self.plan[step] = [name for name in self.plan[step] if name not in removed]

    def _candidates(self) -> list[str]:
        ignored = set(self.plan["ignore"])
        return [name for name in self._numbers if name not in ignored]

    def _is_constant(self, name: str) -> bool:
        return len(np.unique(self._known(name))) <= 1

    def _remove(self, step: str, kind: str, names: list[str]) -> None:
        if names:
            again = set(names)
            earlier = [name for name in self.plan.get("remove", ()) if name not in again]
            self.plan["remove"] = earlier + names
            self._say(f"  {len(names)} {kind} predictors were removed.\n")
        del self.plan[step]

    def powers(self, fudge: float, least_distinct: float) -> dict[str, Any]:
        if "invHyperbolicSine" in self.plan:
            self._say(" applying invHyperbolicSine\n")
            for name in self.plan["invHyperbolicSine"]:
                self._numbers[name] = inverse_sinh(self._numbers[name])
        return {
            "bc": self._box_cox(fudge, least_distinct) if "BoxCox" in self.plan else None,
            "yj": self._yeo_johnson(least_distinct) if "YeoJohnson" in self.plan else None,
        }

    def _box_cox(self, fudge: float, least_distinct: float) -> dict[str, BoxCox]:
        names = self.plan["BoxCox"]
        self._say(f"Estimating Box-Cox transformations for {len(names)} predictors...\n")
        fits = {name: fit_box_cox(self._finite(name), fudge, least_distinct) for name in names}
        if failed := [name for name, fit in fits.items() if fit is None]:
            self._say(f"Box-Cox failed for: {', '.join(failed)}")
        self._say(" applying them to training data\n")
        found = {name: fit for name, fit in fits.items() if fit is not None}
        self._numbers |= {name: fit.predict(self._numbers[name]) for name, fit in found.items()}
        self.plan["BoxCox"] = list(found)
        if failed and not found:
            del self.plan["BoxCox"]
        return found

    def _yeo_johnson(self, least_distinct: float) -> pd.Series | None:
        found = {}
        if self._columns.table is None:
            warn(
                '"YeoJohnson" has no effect on a matrix, such as train makes from a formula, '
                "as in R; give train a data frame as 'x' instead",
                RDefectWarning,
            )
        else:
            for name in self.plan["YeoJohnson"]:
                values = self._numbers[name]
                if (exponent := fit_yeo_johnson(values[~np.isnan(values)], least_distinct)) is None:
                    continue
                found[name], self._numbers[name] = exponent, yeo_johnson(values, exponent)
        if not found:
            self._say(" all of the transformations failed\n")
            return None
        self._say(" applying them to training data\n")
        self.plan["YeoJohnson"] = list(found)
        return pd.Series(found)

    def centres(self) -> pd.Series | None:
        if (names := self.plan.get("center")) is None:
            return None
        self._say(f"Calculating {len(names)} means for centering\n")
        table, original = self._columns.table, self._columns.numbers
        # R makes no second pass over a matrix of integers.
        is_whole = table is not None and all(
            self._numbers[name] is original[name] and table.is_integer(name) for name in names
        )
        average = (lambda values: column_means(values[:, None])[0]) if is_whole else r_mean
        centres = [average(self._known(name)) for name in names]
        self._numbers |= {name: self._numbers[name] - it for name, it in zip(names, centres)}
        return _named(centres, names)

    def divisors(self) -> pd.Series | None:
        if (names := self.plan.get("scale")) is None:
            return None
        self._say(f"Calculating {len(names)} standard deviations for scaling\n")
        spreads = np.array([math.sqrt(r_var(self._known(name))) for name in names])
        _warn_of("Std. deviations could not be computed for:", names, np.isnan(spreads))
        _warn_of("These variables have zero variances:", names, spreads == 0)
        spreads[np.isnan(spreads) | (spreads == 0)] = 1
        self._numbers |= {name: self._numbers[name] / it for name, it in zip(names, spreads)}
        return _named(spreads, names)

    def ranges(self, bounds: tuple[float, float]) -> pd.DataFrame | None:
        if (names := self.plan.get("range")) is None:
            return None
        self._say(f"Calculating {len(names)} statistcs for scaling to a range\n")
        known = {name: self._known(name, complete=True) for name in names}
        ends = {name: (x.min(initial=np.inf), x.max(initial=-np.inf)) for name, x in known.items()}
        _warn_of("No variation for for:", names, [low == high for low, high in ends.values()])
        ends = {name: (low, high) for name, (low, high) in ends.items() if low != high}
        self._numbers |= {name: rescaled(self._numbers[name], *ends[name], bounds) for name in ends}
        self.plan["range"] = list(ends)
        return pd.DataFrame(np.array([*ends.values()]).reshape(-1, 2).T, columns=list(ends))

    def medians(self) -> pd.Series | None:
        if (names := self.plan.get("medianImpute")) is None:
            return None
        self._say(f"Computing medians for {len(names)} predictors... done\n")
        columns = (self._numbers[name] for name in names)
        middles = np.array([median(values[~np.isnan(values)]) for values in columns])
        _warn_of("These variables are never filled:", names, np.isnan(middles))
        return _named(np.where(np.isnan(middles), 0.0, middles), names)

    def from_complete_rows(self, share: float, count: int | None) -> dict[str, Any]:
        rows = self._columns.complete(self._numbers, self.plan.get("remove", ()))
        named = {name for names in self.plan.values() for name in names}
        found: dict[str, Any] = {"dim": (int(rows.sum()), len(named))}
        if (names := self.plan.get("pca")) is not None:
            self._say(f"Computing PCA loadings for {len(names)} predictors\n")
            if not names:
                raise DataError("the filters leave no column for the principal components")
            found["rotation"] = _loadings(stacked(self._numbers, names)[rows], names, share, count)
        if names := self.plan.get("knnImpute"):
            found["data"] = pd.DataFrame(stacked(self._numbers, names)[rows], columns=names)
        return found

    def _known(self, name: str, complete: bool = False) -> Floats:
        """The values that count. With ``complete``, it is an error if some of those are missing."""
        values = self._numbers[name]
        missing = np.isnan(values)
        if not missing.any():
            return values
        if complete and not self._skips_missing:
            raise DataError(f"column '{name}' has missing values, and 'na_remove' is False")
        return values[~missing] if self._skips_missing else values

    def _finite(self, name: str) -> Floats:
        values = self._known(name, complete=True)
        if np.isinf(values).any() and (values > 0).all():
            raise DataError(f"column '{name}' has infinite values")
        return values

    def _say(self, text: str) -> None:
        if self._verbose:
            print(text, end="")


def _named(values: Any, names: list[str]) -> pd.Series:
    return pd.Series(np.array(values, np.float64), pd.Index(names, dtype=object), copy=False)


def _warn_of(text: str, names: list[str], flags: Iterable[Any]) -> None:
    if flagged := [name for name, is_flagged in zip(names, flags) if is_flagged]:
        warn(f"{text} {', '.join(flagged)}")


def _loadings(values: Floats, names: list[str], share: float, count: int | None) -> pd.DataFrame:
    """The complete rows are standardised once more. A share keeps at least two components."""
    if len(values) < 2:
        raise DataError("principal components need at least 2 complete rows")
    standard, _, spreads = standardise(values)
    if not (is_usable := np.isfinite(standard).all(axis=0)).all():
        at = int(np.argmin(is_usable))
        fault = 'is constant; add the method "zv"' if spreads[at] == 0 else "has infinite values"
        raise DataError(f"column '{names[at]}' cannot be rescaled to unit variance: it {fault}")
    _, singular, axes = np.linalg.svd(standard, full_matrices=False)
    if count is None:
        variances = np.square(singular / math.sqrt(len(values) - 1))
        enough = r_cumsum(variances / r_sum(variances)) >= share
        count = max(2, int(np.argmax(enough)) + 1) if enough.any() else len(axes)
    axes = axes[:count]
    return pd.DataFrame(axes.T, names, [f"PC{number + 1}" for number in range(len(axes))])
