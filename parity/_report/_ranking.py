"""Learners ranked by mean error, with intervals on their paired differences from the best.

Training sets of different folds overlap, so the plain standard error is too small. Nadeau and
Bengio (2003, Machine Learning 52) replace its factor 1/J, for J folds in all, by
1/J + n_test/n_train.
"""

import math

import pandas as pd

CONFIDENCE = 0.95


def ranking(errors: pd.DataFrame, folds: int) -> pd.DataFrame:
    """``errors`` has a row for each fold of each repeat, and a column for each learner."""
    from scipy.special import stdtrit

    means = errors.mean().dropna().sort_values(kind="stable")
    rows = []
    for learner, mean in means.items():
        differences = (errors[learner] - errors[means.index[0]]).dropna()
        count, centre = len(differences), differences.mean()
        margin = math.nan
        if count > 1:
            variance = (1 / count + 1 / (folds - 1)) * differences.var()
            margin = stdtrit(count - 1, (1 + CONFIDENCE) / 2) * math.sqrt(variance)
        rows.append((learner, mean, centre, centre - margin, centre + margin))
    return pd.DataFrame(rows, columns=["learner", "mean_error", "difference", "low", "high"])
