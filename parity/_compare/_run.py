"""`compare` and `assert_parity`: ask Python, ask R, and judge the answers."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

import rcompat
from rcompat.base import Call

from ._arguments import FURTHER, all_arguments
from ._ask_python import ask_python
from ._causes import cause_of
from ._comparison import Comparison
from ._judge import judge
from ._probes import Probe
from ._request import AskR, r_packages, r_request
from ._request import live_r as live_r


def compare(
    function: Callable[..., object],
    /,
    *args: object,
    seed: int = 1,
    newdata: object = None,
    sample_kind: str = "Rejection",
    state: ArrayLike | None = None,
    timeout: float | None = None,
    **kwargs: object,
) -> Comparison:
    """Run an rcompat learner and its R original with the same arguments, and compare them.

    The model matrix, each field, the predictions, the printed text and the stream's position after
    every step are compared. R gets the values as you gave them: text as text, labels as names.
    Your own stream is left alone.

    Parameters
    ----------
    function
        One of rcompat's functions, such as ``rcompat.rpart``.
    *args, **kwargs
        Its arguments. R fits a model among them again from its call or, if that would give
        another model, gets it as `rcompat.saveRDS` writes it.
    seed
        Both sides start from ``set.seed(seed)``.
    newdata
        The rows to predict; by default the training data.
    sample_kind
        R's sampler: "Rejection", or "Rounding" as before R 3.6.0.
    state
        A ``.Random.seed``, as `rcompat.get_random_seed` gives it, to start from instead of
        ``seed`` and ``sample_kind``.
    timeout
        The most seconds that R may take.

    Returns
    -------
    Comparison
        The verdict, and a row for each thing compared.
    """
    options: dict[str, Any] = {"ask_r": live_r(timeout), "sample_kind": sample_kind, "state": state}
    comparison = run_comparison(function, args, kwargs, seed, newdata, **options)
    arguments = all_arguments(function, args, kwargs)
    if comparison.first_divergence is not None and FURTHER not in arguments:

        def agrees(other: Callable[..., Any], arguments: Mapping[str, Any], rows: Any) -> bool:
            return run_comparison(other, (), arguments, seed, rows, **options).ok

        comparison.cause = cause_of(function, arguments, newdata, agrees)
    return comparison


def assert_parity(function: Callable[..., object], /, *args: object, **kwargs: Any) -> Comparison:
    """`compare`, for a test.

    Parameters
    ----------
    function, *args, **kwargs
        As for `compare`, with its ``seed``, ``newdata``, ``state`` and the rest.

    Returns
    -------
    Comparison
        One whose verdict is SAME.

    Raises
    ------
    AssertionError
        With the table, if the verdict is DIFFERENT or UNVERIFIED.
    """
    __tracebackhide__ = True
    comparison = compare(function, *args, **kwargs)
    if not comparison.ok:
        raise AssertionError(repr(comparison))
    return comparison


def run_comparison(
    function: Any,
    args: Sequence[Any],
    kwargs: Mapping[str, Any],
    seed: int,
    newdata: Any,
    *,
    ask_r: AskR,
    sample_kind: str = "Rejection",
    state: ArrayLike | None = None,
    extra_probes: Sequence[Probe] = (),
) -> Comparison:
    with rcompat.seeded(seed, sample_kind, kind="Mersenne-Twister"):
        if state is not None:
            rcompat.set_random_seed(state)
            state = rcompat.get_random_seed()
        run = ask_python(function, args, kwargs, newdata, extra_probes=extra_probes)

    arguments = all_arguments(function, args, kwargs)
    request = r_request(function, arguments, newdata, run)
    request |= {"seed": int(seed), "sample_kind": sample_kind, "state": state}
    theirs = ask_r(r_packages(function, arguments), request)
    start = f"with seed {seed}" if state is None else "from the given random state"
    title = f"{Call(function.__name__, arguments)} {start}".replace("* = *", "...")
    return judge(title, run, theirs, has_newdata=newdata is not None)
