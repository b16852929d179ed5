"""The five kinds of machine as problems for the solver, and one-against-one for many classes."""

from collections.abc import Sequence
from itertools import accumulate, combinations
from typing import NamedTuple

import numpy as np

from ...base._arguments import check_size
from ...base._errors import DataError
from ...base._threads import in_parts, side_by_side
from ...base._types import Floats, Ints
from .kernels._decision import Expansion, decision_values
from .kernels._similarity import Points, Similarity, is_sparse
from .kernels._solver import Effort, Solution, solve

C_CLASSES, NU_CLASSES, ONE_CLASS, EPS_REGRESSION, NU_REGRESSION = range(5)


class Recipe(NamedTuple):
    """All that defines a fit, apart from the data. ``type`` is e1071's code."""

    type: int
    similarity: Similarity
    effort: Effort
    cost: float
    nu: float
    epsilon: float


class Machine(NamedTuple):
    """A trained machine. Without classes, all vectors form the first of two groups."""

    vectors: Points
    expansion: Expansion

    def decide(self, x: Points) -> Floats:
        """Decision values: a row for each point, a column for each pair of classes."""
        _, starts, coefs, rho = self.expansion
        classes = len(starts) - 1
        if (
            x.shape[1] != self.vectors.shape[1]
            or coefs.shape != (self.vectors.shape[0], classes - 1)
            or rho.shape != (classes * (classes - 1) // 2,)
            or starts[-1] != len(coefs)
            or (starts[1:] < starts[:-1]).any()
        ):
            raise DataError("the model's support vectors, coefficients and counts do not match")
        check_size("the decision values", x.shape[0], len(rho))
        vectors, x = _like(x, self.vectors), _like(self.vectors, x)

        def decide(rows: slice) -> Floats:
            whole = rows.stop - rows.start == x.shape[0]
            return decision_values(x if whole else x[rows], vectors, self.expansion)

        effort = x.shape[0] * len(coefs) * _nanoseconds_per_pair(vectors)
        parts = in_parts(decide, x.shape[0], effort)
        return parts[0] if len(parts) == 1 else np.concatenate(parts)


class Training(NamedTuple):
    """A machine, the rows (from 0) that became its vectors, and each pair's objective."""

    machine: Machine
    rows: Ints
    objectives: Floats


def _like(pattern: Points, x: Points) -> Points:
    return type(pattern)(x) if is_sparse(pattern) and not is_sparse(x) else x


def _nanoseconds_per_pair(x: Points) -> float:
    """About how long one value of the kernel takes."""
    return 2 + 0.1 * x.size / max(x.shape[0], 1)


def training_nanoseconds(x: Points, rows: int) -> float:
    """About how long a machine takes to train on so many of these points."""
    return 0.6 * rows**2 * _nanoseconds_per_pair(x)


def starts_of(counts: Sequence[int] | Ints) -> Ints:
    return np.fromiter(accumulate(counts, initial=0), np.int64)


def in_order_met(codes: Ints) -> Ints:
    """e1071 takes classes in the order of their first rows, not in that of their levels."""
    return np.array(list(dict.fromkeys(codes.tolist())))


def members_of(codes: Ints, classes: Ints) -> list[Ints]:
    """The rows of each class."""
    return [(codes == code).nonzero()[0] for code in classes.tolist()]


def train_classes(
    x: Points, codes: Ints, classes: Ints, costs: Floats, recipe: Recipe, earlier_sign: int = 1
) -> Training:
    """Train each pair of ``classes``. ``costs`` has an entry for every code."""
    check_size(f"a machine for {len(classes)} classes", len(codes), len(classes))
    members, signed_costs = members_of(codes, classes), earlier_sign * costs[classes]
    coefs = np.zeros((len(classes) - 1, len(codes)))

    def train_pair(pair: tuple[int, int]) -> tuple[float, float]:
        earlier, later = pair
        rows, split = np.concatenate([members[earlier], members[later]]), len(members[earlier])
        caps = np.empty(len(rows))
        caps[:split], caps[split:] = signed_costs[earlier], -signed_costs[later]
        solution = _separate(x[rows], caps, split, recipe)
        coefs[later - 1][members[earlier]] = solution.weights[:split]
        coefs[earlier][members[later]] = solution.weights[split:]
        return solution.offsets[0], solution.objective

    pairs = list(combinations(range(len(classes)), 2))
    solved = side_by_side(train_pair, pairs, training_nanoseconds(x, len(codes)))
    rho, objectives = [offset for offset, _ in solved], [objective for _, objective in solved]
    supporting = (np.abs(coefs) > 0).any(axis=0)
    groups = [rows[supporting[rows]] for rows in members]
    return _assemble(x, groups, coefs.T, rho, objectives, recipe)


def train_function(x: Points, y: Floats, recipe: Recipe) -> Training:
    """Train for regression, or for one class, where only the length of ``y`` counts."""
    similarity, effort, cost, n = recipe.similarity, recipe.effort, recipe.cost, len(y)
    # Regression has two variables for each row: for the errors above, and for those below.
    caps = np.repeat([cost, -cost], n)
    if recipe.type == ONE_CLASS:
        solution = solve(x, similarity, effort, np.ones(n), 0.0, _filled(recipe.nu * n, 1.0, n))
    elif recipe.type == EPS_REGRESSION:
        pulls = np.concatenate([y - recipe.epsilon, y + recipe.epsilon])
        solution = solve(x, similarity, effort, caps, pulls)
    else:
        start = _filled(cost * recipe.nu * n / 2, cost, n)
        solution = solve(x, similarity, effort, caps, np.tile(y, 2), np.r_[start, -start], groups=2)
    rho = sum(solution.offsets) / len(solution.offsets)
    rows = np.flatnonzero(solution.weights)
    coefs = solution.weights.reshape(-1, 1)
    return _assemble(x, [rows, rows[:0]], coefs, [rho], [solution.objective], recipe)


def _separate(x: Points, caps: Floats, split: int, recipe: Recipe) -> Solution:
    signs = np.sign(caps)
    if recipe.type == C_CLASSES:
        return solve(x, recipe.similarity, recipe.effort, caps, signs)
    mass = recipe.nu * len(caps) / 2
    start = signs * np.r_[_filled(mass, 1.0, split), _filled(mass, 1.0, len(caps) - split)]
    solution = solve(x, recipe.similarity, recipe.effort, signs, 0.0, start, groups=2)
    positive, negative = np.array(solution.offsets)
    # The margin is zero or undefined where the classes cannot be told apart at all.
    with np.errstate(all="ignore"):
        margin = (positive - negative) / 2
        rho = (positive + negative) / 2 / margin
        return Solution(solution.weights * (1 / margin), (rho,), solution.objective / margin**2)


def _filled(mass: float, cap: float, count: int) -> Floats:
    """Share out a mass from the first variable on, each taking all that it can."""
    left = np.subtract.accumulate(np.r_[mass, np.full(count - 1, cap)])
    return left.clip(0.0, cap)


def _assemble(
    x: Points,
    groups: list[Ints],
    coefs: Floats,
    rho: list[float],
    objectives: list[float],
    recipe: Recipe,
) -> Training:
    rows = np.concatenate(groups)
    starts = starts_of([len(group) for group in groups])
    expansion = Expansion(
        recipe.similarity, starts, coefs.take(rows, axis=0), np.array(rho, np.float64)
    )
    return Training(Machine(x[rows], expansion), rows, np.array(objectives))


def count_votes(for_earlier: np.ndarray, for_later: np.ndarray, classes: int) -> Ints:
    """Each class's votes, a row for each point, from a column for each pair's two outcomes."""
    votes = np.zeros((len(for_earlier), classes), np.int64)
    begin = 0
    for earlier in range(classes - 1):
        end = begin + classes - earlier - 1
        votes[:, earlier] += for_earlier[:, begin:end].sum(axis=1)
        votes[:, earlier + 1 :] += for_later[:, begin:end]
        begin = end
    return votes


def winners(decisions: Floats, classes: int) -> Ints:
    """The place of the class with most votes, by e1071's rule; the earliest wins a tie."""
    for_earlier = decisions > 0
    if classes == 2:
        return np.where(for_earlier[:, 0], 0, 1)
    return count_votes(for_earlier, ~for_earlier, classes).argmax(axis=1)
