"""The data sets and figures of Kurt Hornik's talk "Neurale Netze und Biostatistik"."""

from pathlib import Path

import pandas as pd

from rcompat import datasets, factor

from .._errors import InputError, RUnavailableError
from .._files._read import read_table
from .._r._session import r_session
from ._learners import TALK_LEARNERS

PIMA = "PimaIndiansDiabetes"
FORMULAS = {
    "BreastCancer": "Class ~ .",
    "Heart": "disease ~ .",
    PIMA: "diabetes ~ .",
    "Ionosphere": "Class ~ .",
}
NOTES = {"Heart": ["The talk's Heart file is not identified; the Cleveland data stands in."]}

_MEAN_ERRORS = {
    "BreastCancer": (4.49, 4.89, 3.14, 3.21, 2.28, 3.56, 5.32, 5.51),
    "Heart": (14.50, 20.62, 15.87, 14.93, 14.15, 13.67, 14.66, 18.52),
    PIMA: (23.73, 28.33, 23.53, 24.09, 23.60, 22.60, 22.37, 25.38),
    "Ionosphere": (12.13, 14.38, 5.93, 8.32, 7.32, 12.99, 11.91, 12.80),
}
_WHY_NO_PIMA = (
    f"{PIMA} is left out: it was withdrawn from mlbench at the request of the NIDDK, so it is not "
    "bundled, and no mlbench here has it. If you hold a copy, pass it with --pima."
)


class PimaMissingError(InputError):
    pass


def talk_figures(name: str) -> dict[str, float]:
    """The talk's mean error, in percent, for each learner."""
    return dict(zip(TALK_LEARNERS, _MEAN_ERRORS[name]))


def load(name: str, pima_file: str | Path | None) -> pd.DataFrame:
    if name != PIMA:
        return datasets.load(name)
    if pima_file is not None:
        return read_table(Path(pima_file), FORMULAS[PIMA], factors=["diabetes"]).frame
    try:
        columns = r_session().call("installed_pima")
    except RUnavailableError:
        columns = None
    if columns is None:
        raise PimaMissingError(_WHY_NO_PIMA)
    return pd.DataFrame(columns | {"diabetes": factor(columns["diabetes"])})
