"""Platt's sigmoid: the probability 1 / (1 + exp(A d + B)) for a decision value d.

This is a logistic regression on one variable, whose outcomes are moved off 0 and 1 by Laplace's
rule of succession (Platt 2000, "Probabilities for SV machines"). Lin, Lin and Weng (2007, "A note
on Platt's probabilistic outputs for support vector machines") give the limits of the search. R's
result is that of the step at which those limits stop it, and not the exact optimum.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...base import _maths
from ...base._sums import row_sums
from ...base._types import Bools, Floats
from .kernels._probability import likelihood_terms, running_totals

MOST_STEPS = 100
_FLAT_GRADIENT = 1e-5
_SUFFICIENT_DECREASE = 1e-4
#: In units of the loss's last place. Of 5,000 trials, kernlab stalled in none that gained over 4.
_DOUBTFUL_UNITS = 8
#: The parts of a Newton step that are tried: halves, down to the last that is above 1e-10.
_FRACTIONS = tuple(1 / (1 << halvings) for halvings in range(34))

#: Adds up each row of `likelihood_terms`, with a ridge on the curvatures of A and of B.
Summation = Callable[[Floats], Floats]
_GETS_RIDGE = np.array([0.0, 0.0, 0.0, 1.0, 0.0, 1.0])


def e1071_totals(terms: Floats) -> Floats:
    return running_totals(1e-12 * _GETS_RIDGE, terms)


def kernlab_totals(terms: Floats) -> Floats:
    return 1e-3 * _GETS_RIDGE + row_sums(terms)


class Sigmoid(NamedTuple):
    """A candidate for A and B, with the negative log likelihood there and its derivatives."""

    A: float
    B: float
    loss: float
    by_A: float
    by_B: float
    by_AA: float
    by_AB: float
    by_BB: float

    def is_flat(self) -> bool:
        return abs(self.by_A) < _FLAT_GRADIENT and abs(self.by_B) < _FLAT_GRADIENT

    def newton_step(self) -> tuple[float, float]:
        """By Cramer's rule."""
        determinant = self.by_AA * self.by_BB - self.by_AB * self.by_AB
        return (
            (self.by_AB * self.by_B - self.by_BB * self.by_A) / determinant,
            (self.by_AB * self.by_A - self.by_AA * self.by_B) / determinant,
        )

    def is_left_to_rounding(self) -> bool:
        """Whether a search must go on from here, but can gain no more than the loss's error."""
        with np.errstate(all="ignore"):
            along_A, along_B = self.newton_step()
            gain = -(self.by_A * along_A + self.by_B * along_B) / 2
        return not (self.is_flat() or gain > _DOUBTFUL_UNITS * np.spacing(self.loss))


def sigmoid_path(decisions: Floats, positive: Bools, add_up: Summation) -> list[Sigmoid]:
    """Ever better sigmoids for the positive class, from the constant one to the result."""
    positives = int(positive.sum())
    negatives = len(positive) - positives
    targets = np.where(positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))

    def evaluate(slope: float, intercept: float) -> Sigmoid:
        totals = add_up(likelihood_terms(decisions, targets, slope, intercept))
        return Sigmoid(slope, intercept, *totals)

    path = [evaluate(0.0, _maths.log((negatives + 1) / (positives + 1)))]
    with np.errstate(all="ignore"):  # a singular step is not finite, and so no improvement
        while len(path) <= MOST_STEPS and (better := _improved(path[-1], evaluate)):
            path.append(better)
    return path


def _improved(old: Sigmoid, evaluate: Callable[[float, float], Sigmoid]) -> Sigmoid | None:
    """The longest part of Newton's step that meets Armijo's condition, if there is one."""
    if old.is_flat():
        return None
    along_A, along_B = old.newton_step()
    rate = old.by_A * along_A + old.by_B * along_B
    for fraction in _FRACTIONS:
        new = evaluate(old.A + fraction * along_A, old.B + fraction * along_B)
        if new.loss < old.loss + _SUFFICIENT_DECREASE * fraction * rate:
            return new
    return None


def sigmoid(decisions: Floats, slopes: Floats, intercepts: Floats) -> Floats:
    """The probability of the positive class, for a column of decision values for each pair."""
    logits = decisions * slopes + intercepts
    odds = _maths.exp(-np.abs(logits))
    return np.where(logits >= 0, odds, 1.0) / (1.0 + odds)
