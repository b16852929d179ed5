"""What a model needs for each generic. Through these an editor sees the type of the result."""

from typing import Any, ParamSpec, Protocol, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result", covariant=True)


class Predicts(Protocol[Arguments, Result]):
    def predict(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result: ...


class Summarises(Protocol[Arguments, Result]):
    def summary(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result: ...


class GivesCoef(Protocol[Result]):
    def coef(self, *args: Any, **kwargs: Any) -> Result: ...


class HoldsCoef(Protocol[Result]):
    @property
    def coef(self) -> Result: ...


class ComputesFitted(Protocol[Result]):
    def _fitted_method(self, *args: Any, **kwargs: Any) -> Result: ...


class GivesFitted(Protocol[Result]):
    def fitted(self, *args: Any, **kwargs: Any) -> Result: ...


class HoldsFitted(Protocol[Result]):
    @property
    def fitted(self) -> Result: ...


class ComputesResiduals(Protocol[Result]):
    def _residuals_method(self, *args: Any, **kwargs: Any) -> Result: ...


class GivesResiduals(Protocol[Result]):
    def residuals(self, *args: Any, **kwargs: Any) -> Result: ...


class HoldsResiduals(Protocol[Result]):
    @property
    def residuals(self) -> Result: ...


class PlotsTable(Protocol[Result]):
    def _plot_method(self, *args: Any, **kwargs: Any) -> Result: ...


class Plots(Protocol[Result]):
    def plot(self, *args: Any, **kwargs: Any) -> Result: ...


class Prunes(Protocol[Result]):
    def prune(self, *args: Any, **kwargs: Any) -> Result: ...


class GivesVcov(Protocol[Result]):
    def vcov(self, *args: Any, **kwargs: Any) -> Result: ...


class GivesConfint(Protocol[Result]):
    def confint(self, *args: Any, **kwargs: Any) -> Result: ...


class GivesWaldLimits(Protocol[Result]):
    def confint_default(self, *args: Any, **kwargs: Any) -> Result: ...


class GivesAnova(Protocol[Result]):
    def anova(self, *args: Any, **kwargs: Any) -> Result: ...


class DropsTerms(Protocol[Result]):
    def drop1(self, *args: Any, **kwargs: Any) -> Result: ...


class GivesLogLik(Protocol[Result]):
    def logLik(self, *args: Any, **kwargs: Any) -> Result: ...


class GivesNobs(Protocol[Result]):
    def nobs(self, *args: Any, **kwargs: Any) -> Result: ...


class Tidies(Protocol[Result]):
    def tidy(self, *args: Any, **kwargs: Any) -> Result: ...


class Glances(Protocol[Result]):
    def glance(self, *args: Any, **kwargs: Any) -> Result: ...
