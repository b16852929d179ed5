"""The settings of the iteration."""

from collections.abc import Mapping
from typing import Any

from ...base._arguments import flag, number
from ...base._call import r_function
from ...base._errors import ArgumentError
from ...base._labels import label
from ...base._storage import result


@result
class GlmControl:
    """What `glm_control` returns."""

    epsilon: float
    maxit: int
    trace: bool

    @property
    def _alias_tolerance(self) -> float:
        return min(1e-7, self.epsilon / 1000)

    def _r_text(self) -> str:
        settings = (f"{name} = {label(value)}" for name, value in vars(self).items())
        return f"glm.control({', '.join(settings)})"

    def __repr__(self) -> str:
        return self._r_text()


@r_function("stats::glm.control")
def glm_control(epsilon: float = 1e-8, maxit: int = 25, trace: bool = False) -> GlmControl:
    """R's ``glm.control``: when Fisher scoring stops.

    Parameters
    ----------
    epsilon : float
        The iteration stops when ``|change in deviance| / (|deviance| + 0.1)`` is below this.
    maxit : int
        The most steps.
    trace : bool
        Whether to print the deviance after each step.

    Returns
    -------
    GlmControl
        For the ``control`` of `glm`.
    """
    return GlmControl(
        number(epsilon, "epsilon", above=0),
        int(number(maxit, "maxit", minimum=1)),
        flag(trace, "trace"),
    )


DEFAULT_CONTROL = glm_control()


def as_control(control: GlmControl | Mapping[str, Any] | None) -> GlmControl:
    if control is None:
        return DEFAULT_CONTROL
    if isinstance(control, GlmControl):
        control = vars(control)  # checked again, because R users edit such lists
    if not isinstance(control, Mapping):
        raise ArgumentError("'control' must come from glm_control() or be a dict of its arguments")
    return glm_control(**control)


def chosen_control(control: GlmControl | Mapping[str, Any] | None, **settings: Any) -> GlmControl:
    """A fit takes ``control`` or its single ``settings``, of which None means not given."""
    given = {name: value for name, value in settings.items() if value is not None}
    if given and control is not None:
        raise ArgumentError(f"give '{next(iter(given))}' within 'control', or leave 'control' out")
    return as_control(given or control)
