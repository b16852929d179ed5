"""R's family and link objects."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from ...base._arguments import number, numeric_vector
from ...base._call import Printed, r_function
from ...base._errors import ArgumentError
from ...base._labels import label
from ...base._storage import result
from ...base._types import Floats
from .kernels import _pointwise

_LINKS = {
    "identity": _pointwise.IDENTITY,
    "log": _pointwise.LOG,
    "logit": _pointwise.LOGIT,
    "probit": _pointwise.PROBIT,
    "cauchit": _pointwise.CAUCHIT,
    "cloglog": _pointwise.CLOGLOG,
    "sqrt": _pointwise.SQRT,
    "inverse": _pointwise.INVERSE,
    "1/mu^2": _pointwise.INVERSE_SQUARE,
}
_FAMILY_VARIANCES = {
    "gaussian": _pointwise.CONSTANT,
    "binomial": _pointwise.BINOMIAL,
    "quasibinomial": _pointwise.BINOMIAL,
    "poisson": _pointwise.POISSON,
    "quasipoisson": _pointwise.POISSON,
    "Gamma": _pointwise.GAMMA,
    "inverse.gaussian": _pointwise.INVERSE_GAUSSIAN,
}
_QUASI_VARIANCES = {
    "constant": _pointwise.CONSTANT,
    "mu(1-mu)": _pointwise.BINOMIAL,
    "mu": _pointwise.POISSON,
    "mu^2": _pointwise.QUASI_GAMMA,
    "mu^3": _pointwise.QUASI_INVERSE_GAUSSIAN,
}


def _vector(values: Any, name: str) -> Floats:
    return numeric_vector(values, name, finite=False)


class _LinkFunctions:
    """The functions that a link and a family have in common."""

    _exponent: float | None

    @property
    def _link_name(self) -> str:
        raise NotImplementedError

    @property
    def _link_code(self) -> tuple[int, float]:
        if self._exponent is None:
            return _LINKS[self._link_name], 1.0
        return _pointwise.POWER, self._exponent

    def _invert(self, eta: Floats) -> tuple[Floats, Floats, bool]:
        mu, slopes = np.empty(len(eta)), np.empty(len(eta))
        return mu, slopes, _pointwise.invert_link(*self._link_code, eta, mu, slopes)

    def linkfun(self, mu: Any) -> Floats:
        """The linear predictor for each mean."""
        return _pointwise.apply_link(*self._link_code, _vector(mu, "mu"))

    def linkinv(self, eta: Any) -> Floats:
        """The mean for each linear predictor."""
        return self._invert(_vector(eta, "eta"))[0]

    def mu_eta(self, eta: Any) -> Floats:
        """The derivative of the mean with respect to the linear predictor."""
        return self._invert(_vector(eta, "eta"))[1]

    def valideta(self, eta: Any) -> bool:
        """Whether all these linear predictors are in the link's domain."""
        return self._invert(_vector(eta, "eta"))[2]


@result
class GlmLink(_LinkFunctions):
    """R's ``link-glm`` object, from `make_link` or `power`."""

    name: str
    _exponent: float | None = None

    @property
    def _link_name(self) -> str:
        return self.name

    def _r_text(self) -> str:
        if self._exponent is None:
            return f'make.link("{self.name}")'
        return f"power({self._exponent!r})"

    def __repr__(self) -> str:
        return self._r_text()


@result
class GlmFamily(_LinkFunctions, Printed):
    """R's ``family`` object. ``varfun`` names the variance function of a `quasi` family."""

    family: str
    link: str
    varfun: str | None = None
    _exponent: float | None = None
    _theta: float | None = None

    @property
    def dispersion(self) -> float:
        """1 where the family fixes the dispersion; NaN where it is estimated."""
        return 1.0 if self.family in ("binomial", "poisson") else math.nan

    @property
    def _link_name(self) -> str:
        return self.link

    @property
    def _counts_dispersion(self) -> bool:
        """Whether the likelihood has the dispersion as a parameter."""
        return math.isnan(self.dispersion) and self._theta is None

    @property
    def _variance_function(self) -> tuple[int, float]:
        return self._variance_code, self._theta or 0.0

    @property
    def _variance_code(self) -> int:
        if self._theta is not None:
            return _pointwise.NEGATIVE_BINOMIAL
        if self.varfun is None:
            return _FAMILY_VARIANCES[self.family]
        return _QUASI_VARIANCES[self.varfun]

    def _describe(self, y: Any, mu: Any, wt: Any) -> tuple[Floats, Floats, bool]:
        vectors = _vector(y, "y"), _vector(mu, "mu"), _vector(wt, "wt")
        lengths = {len(vector) for vector in vectors} - {1}
        if len(lengths) > 1:
            raise ArgumentError("'y', 'mu' and 'wt' must have the same length, or length 1")
        n = max(lengths, default=1)
        y, mu, wt = (vector if len(vector) == n else np.repeat(vector, n) for vector in vectors)
        variances, deviances = np.empty(n), np.empty(n)
        valid = _pointwise.describe_means(*self._variance_function, y, mu, wt, variances, deviances)
        return variances, deviances, valid

    def variance(self, mu: Any) -> Floats:
        """The variance function at each mean."""
        return self._describe(1.0, mu, 1.0)[0]

    def dev_resids(self, y: Any, mu: Any, wt: Any) -> Floats:
        """Each observation's share of the deviance."""
        return self._describe(y, mu, wt)[1]

    def validmu(self, mu: Any) -> bool:
        """Whether all these means are possible in the family."""
        return self._describe(1.0, mu, 1.0)[2]

    def _r_text(self) -> str:
        link = f'"{self.link}"' if self._exponent is None else GlmLink(self.link, self._exponent)
        if self._theta is not None:
            return f"negative.binomial(theta = {self._theta!r}, link = {link})"
        variance = "" if self.varfun is None else f', variance = "{self.varfun}"'
        return f"{self.family}(link = {link}{variance})"

    def __str__(self) -> str:
        return f"\nFamily: {self.family} \nLink function: {self.link} \n"


FamilyLike: TypeAlias = str | GlmFamily | Callable[[], GlmFamily]


@r_function("stats::make.link")
def make_link(link: str) -> GlmLink:
    """R's ``make.link``: a link by its name.

    Parameters
    ----------
    link : str
        logit, probit, cauchit, cloglog, identity, log, sqrt, 1/mu^2 or inverse.

    Returns
    -------
    GlmLink
        The link, its inverse and its derivative.
    """
    if not isinstance(link, str) or link not in _LINKS:
        raise ArgumentError(f"link {link!r} not recognised; the links are {', '.join(_LINKS)}")
    return GlmLink(link)


@r_function("stats::power")
def power(lambda_: float = 1) -> GlmLink:
    """R's ``power``: the link ``mu ** lambda_``, or the log if ``lambda_`` is not positive.

    Parameters
    ----------
    lambda_ : float
        The exponent.

    Returns
    -------
    GlmLink
        For the ``link`` of a family.
    """
    exponent = number(lambda_, "lambda_")
    if exponent <= 0 or exponent == 1:
        return GlmLink("identity" if exponent == 1 else "log")
    return GlmLink(f"mu^{label(round(exponent, 3))}", exponent)


def _family(name: str, link: str | GlmLink, varfun: str | None = None) -> GlmFamily:
    # As in R, every family takes every link that is named by a string.
    chosen = link if isinstance(link, GlmLink) else make_link(link)
    return GlmFamily(name, chosen.name, varfun, chosen._exponent)


@r_function("stats::binomial")
def binomial(link: str | GlmLink = "logit") -> GlmFamily:
    """R's ``binomial``. Usual links: logit, probit, cloglog, cauchit and log.

    Parameters
    ----------
    link : str or GlmLink
        A link's name, or the result of `make_link` or `power`.

    Returns
    -------
    GlmFamily
        For the ``family`` of `glm`.
    """
    return _family("binomial", link)


@r_function("stats::gaussian")
def gaussian(link: str | GlmLink = "identity") -> GlmFamily:
    """R's ``gaussian``. Usual links: identity, log and inverse.

    Parameters
    ----------
    link : str or GlmLink
        A link's name, or the result of `make_link` or `power`.

    Returns
    -------
    GlmFamily
        For the ``family`` of `glm`.
    """
    return _family("gaussian", link)


@r_function("stats::Gamma")
def Gamma(link: str | GlmLink = "inverse") -> GlmFamily:
    """R's ``Gamma``. Usual links: inverse, identity and log.

    Parameters
    ----------
    link : str or GlmLink
        A link's name, or the result of `make_link` or `power`.

    Returns
    -------
    GlmFamily
        For the ``family`` of `glm`.
    """
    return _family("Gamma", link)


@r_function("stats::inverse.gaussian")
def inverse_gaussian(link: str | GlmLink = "1/mu^2") -> GlmFamily:
    """R's ``inverse.gaussian``. Usual links: 1/mu^2, inverse, identity and log.

    Parameters
    ----------
    link : str or GlmLink
        A link's name, or the result of `make_link` or `power`.

    Returns
    -------
    GlmFamily
        For the ``family`` of `glm`.
    """
    return _family("inverse.gaussian", link)


@r_function("stats::poisson")
def poisson(link: str | GlmLink = "log") -> GlmFamily:
    """R's ``poisson``. Usual links: log, identity and sqrt.

    Parameters
    ----------
    link : str or GlmLink
        A link's name, or the result of `make_link` or `power`.

    Returns
    -------
    GlmFamily
        For the ``family`` of `glm`.
    """
    return _family("poisson", link)


@r_function("stats::quasi")
def quasi(link: str | GlmLink = "identity", variance: str = "constant") -> GlmFamily:
    """R's ``quasi``: any link with the variance constant, mu(1-mu), mu, mu^2 or mu^3.

    Parameters
    ----------
    link : str or GlmLink
        A link's name, or the result of `make_link` or `power`.
    variance : str
        The variance as a function of the mean.

    Returns
    -------
    GlmFamily
        For the ``family`` of `glm`.
    """
    if not isinstance(variance, str):
        raise NotImplementedError("a variance function of your own is not supported")
    name = variance.replace(" ", "")
    if name not in _QUASI_VARIANCES:
        raise ArgumentError(
            f"'variance' {variance!r} is invalid: possible values are {', '.join(_QUASI_VARIANCES)}"
        )
    return _family("quasi", link, name)


@r_function("stats::quasibinomial")
def quasibinomial(link: str | GlmLink = "logit") -> GlmFamily:
    """R's ``quasibinomial``: `binomial` with an estimated dispersion.

    Parameters
    ----------
    link : str or GlmLink
        A link's name, or the result of `make_link` or `power`.

    Returns
    -------
    GlmFamily
        For the ``family`` of `glm`.
    """
    return _family("quasibinomial", link)


@r_function("stats::quasipoisson")
def quasipoisson(link: str | GlmLink = "log") -> GlmFamily:
    """R's ``quasipoisson``: `poisson` with an estimated dispersion.

    Parameters
    ----------
    link : str or GlmLink
        A link's name, or the result of `make_link` or `power`.

    Returns
    -------
    GlmFamily
        For the ``family`` of `glm`.
    """
    return _family("quasipoisson", link)


@r_function("MASS::negative.binomial")
def negative_binomial(theta: float, link: str | GlmLink = "log") -> GlmFamily:
    """MASS's ``negative.binomial``: counts whose variance is ``mu + mu ** 2 / theta``.

    Parameters
    ----------
    theta : float
        The known shape. `glm_nb` estimates it.
    link : str or GlmLink
        Usually log, sqrt or identity.

    Returns
    -------
    GlmFamily
        For the ``family`` of `glm`, whose summary then estimates a dispersion, as in R.
    """
    from ...base.text import format_number, r_round

    shape = number(theta, "theta", above=0)
    family = _family(f"Negative Binomial({format_number(r_round(shape, 4))})", link)
    family._theta = shape
    return family


_CONSTRUCTORS = {
    constructor.__name__: constructor
    for constructor in (
        binomial,
        gaussian,
        Gamma,
        inverse_gaussian,
        poisson,
        quasi,
        quasibinomial,
        quasipoisson,
    )
}


def as_family(family: FamilyLike) -> GlmFamily:
    """A family from its name, its constructor or itself."""
    chosen: Any = _CONSTRUCTORS.get(family.replace(".", "_")) if isinstance(family, str) else family
    if chosen is negative_binomial:
        raise ArgumentError("'theta' must be specified: negative_binomial(2), or use glm_nb")
    if callable(chosen):
        chosen = chosen()
    if not isinstance(chosen, GlmFamily):
        shown = repr(family) if isinstance(family, str) else f"a {type(family).__name__}"
        raise ArgumentError(f"'family' must be one of {', '.join(_CONSTRUCTORS)}, not {shown}")
    return chosen
