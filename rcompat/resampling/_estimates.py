"""The results of `errorest`, and their text."""

from dataclasses import replace
from typing import Any

from ..base._call import Model
from ..base._storage import result
from ..base.text import cat, r_round


@result
class ErrorEstimate(Model):
    """What `errorest` returns: the misclassification rate or root mean squared ``error``.

    Cross-validation sets ``k``, and the bootstrap ``nboot``; the bootstrap of classes also sets
    ``bc632plus`` and, without that correction, ``sd``. ``predictions`` and ``models`` are kept on
    request. The other fields are None.
    """

    error: float
    _of_classes: bool
    k: int | None = None
    nboot: int | None = None
    sd: float | None = None
    bc632plus: bool | None = None
    predictions: Any = None
    models: list[Any] | None = None

    @property
    def measure(self) -> str:
        """What ``error`` is: "misclassification error" or "root mean squared error"."""
        return "misclassification error" if self._of_classes else "root mean squared error"

    def __str__(self) -> str:
        measure = self.measure
        if self.k is not None:
            end = " " if self._of_classes else ""
            heading = f"\t {self.k}-fold cross-validation estimator of {measure}{end}\n"
        else:
            kind = ".632+ Bootstrap" if self.bc632plus else "Bootstrap"
            heading = (
                f"\t {kind} estimator of {measure} \n\t with {self.nboot} bootstrap replications\n"
            )
        call = "" if self.call is None else f"Call:\n{self.call}\n\n"
        spread = "" if self.sd is None else f"Standard deviation: {cat(r_round(self.sd, 4))} \n"
        error = f"{measure.capitalize()}:  {cat(r_round(self.error, 4))} \n"
        return f"\n{call}{heading}\n{error}{spread}\n"


@result
class BootstrapEstimates(Model):
    """Both bootstrap estimates from the same samples: ``["boot"]`` and ``["632plus"]``."""

    boot: ErrorEstimate
    _corrected: ErrorEstimate

    def __getitem__(self, estimator: str) -> ErrorEstimate:
        return {"boot": self.boot, "632plus": self._corrected}[estimator]

    def __str__(self) -> str:
        return "".join(str(replace(x, call=self.call)) for x in (self.boot, self._corrected))
