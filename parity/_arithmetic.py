"""Whether an R rounds as the reference does, by the answers of `_r/arithmetic.R`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

import rcompat
from rcompat.base import using_settings

from ._compare._finding import needs_maths
from ._r._session import r_session

_X87_DIGITS = 64
_GLIBC_CHECKSUM = 11896864960  # of R on x86-64 Linux with fused multiply-add, 4.2 and 4.5 alike
_PORTABLE_BLAS = ("openblas", "openblas-avx512", "reference")
_PROBED_LEVELS = 22

WAYS_OUT = (
    "Save the model in that R and load it with rcompat.readRDS, which predicts as it does; or run "
    "the script in the reference, R on x86-64 Linux."
)


@dataclass(frozen=True)
class Arithmetic:
    """The probe's answers: an R's digits in sums, its fusing, and checksums of two libraries."""

    sum_digits: int
    fused: bool
    maths: float
    blas: float

    @classmethod
    def from_probe(cls, answers: Mapping[str, Any]) -> "Arithmetic":
        digits, fused, maths, blas = (
            float(np.ravel(answers[name])[0]) for name in ("sum_digits", "fused", "maths", "blas")
        )
        return cls(int(digits), bool(fused), maths, blas)

    def departures(self, family: str | None = None) -> list[str]:
        """How this R differs from the reference, as far as that can reach a declared family."""
        found = []
        if self.sum_digits != _X87_DIGITS:
            found.append(f"its long double has {self._digits} binary digits, not {_X87_DIGITS}")
        if self.fused:
            found.append("its compiled code fuses multiplications with additions")
        if self.maths != _GLIBC_CHECKSUM and (family is None or needs_maths(family)):
            found.append("its exp, log and powers have other last bits")
        return found

    def cause(self, family: str | None = None) -> str | None:
        """Why this family's results may differ though the inputs are equal; None if they cannot."""
        if not (found := self.departures(family)):
            return None
        return (
            f"That R does not round as the reference does: {'; '.join(found)}. A fit can magnify "
            f"this, and rcompat gives the reference's result on every platform. {WAYS_OUT}"
        )

    def blas_kind(self) -> str | None:
        """The choice of ``set_blas`` that gives this R's polynomial contrasts, if one does."""
        return next((kind for kind in _PORTABLE_BLAS if _blas_checksum(kind) == self.blas), None)

    def described(self) -> dict[str, str]:
        kind = self.blas_kind()
        return {
            "long double": f"{self._digits} binary digits",
            "multiply-add": "fused" if self.fused else "not fused",
            "maths library": "the reference's" if self.maths == _GLIBC_CHECKSUM else "another",
            "BLAS": f"as set_blas({kind!r})" if kind else "none that set_blas offers",
        }

    @property
    def _digits(self) -> str:
        return f"over {_X87_DIGITS}" if self.sum_digits > _X87_DIGITS else str(self.sum_digits)


def arithmetic_of_live_r() -> Arithmetic:
    return Arithmetic.from_probe(r_session().call("arithmetic_probe"))


def _blas_checksum(kind: str) -> float:
    with using_settings({"blas": kind}):
        contrasts = np.asarray(rcompat.contr_poly(_PROBED_LEVELS), dtype="<f8")
    octets = np.frombuffer(contrasts.tobytes("F"), np.uint8).astype(np.int64)
    return float(octets @ (np.arange(1, len(octets) + 1, dtype=np.int64) % 251 + 1))
