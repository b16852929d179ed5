"""Bootstrap confidence intervals, and R's text for them."""

import math

import numpy as np

from ...base._call import Model, call_text
from ...base._labels import label
from ...base._maths import log10
from ...base._storage import result
from ...base._types import Floats
from ...base.text import format_numbers, r_round

#: Each field's heading, and its name in a remark.
_TITLES = {
    "normal": ("     Normal        ", "Normal"),
    "basic": ("     Basic         ", "Basic"),
    "student": ("   Studentized     ", "Studentized"),
    "percent": ("    Percentile     ", "Percentile"),
    "bca": ("      BCa          ", "BCa"),
}
#: By whether the work and the ends were transformed.
_SCALES = {
    (False, False): "Calculations and Intervals on Original Scale",
    (False, True): "Calculations on Original Scale  but Intervals Transformed",
    (True, False): "Calculations and Intervals on  Transformed Scale",
    (True, True): "Calculations on Transformed Scale;  Intervals on Original Scale",
}


@result
class BootCI(Model):
    """R's class ``bootci``.

    Each kind of interval is None or has a row for each level: the level, the ranks of the two
    replicates that were used, and the two ends. ``normal`` has no ranks. ``R`` counts the finite
    replicates, and ``t0`` is the estimate.
    """

    R: int
    t0: float
    _has_h: bool
    _has_hinv: bool
    normal: Floats | None = None
    basic: Floats | None = None
    student: Floats | None = None
    percent: Floats | None = None
    bca: Floats | None = None

    def __str__(self) -> str:
        names = [name for name in _TITLES if getattr(self, name) is not None]
        first = len(names) if len(names) < 4 else len(names) - 2
        blocks = [self._block(part) for part in (names[:first], names[first:]) if part]
        return "\n".join(
            [
                "BOOTSTRAP CONFIDENCE INTERVAL CALCULATIONS",
                f"Based on {self.R} bootstrap replicates\n",
                f"CALL : \n{call_text(self.call)}\n\nIntervals : ",
                "\n\n".join(blocks),
                _SCALES[self._has_h, self._has_hinv],
                *(remark for name in names if name != "normal" for remark in self._remarks(name)),
            ]
        )

    def _block(self, names: list[str]) -> str:
        whole_digits = math.ceil(log10(abs(self.t0))) if 0 < abs(self.t0) < math.inf else 0
        levels = 100 * getattr(self, names[0])[:, 0]
        # The levels take part in the choice of one format for all cells.
        cells = np.column_stack([levels, *(getattr(self, name)[:, -2:] for name in names)])
        rounded = r_round(cells.ravel(), min(max(4 - whole_digits, 0), 4))
        texts = np.reshape(format_numbers(rounded, 7), cells.shape)
        rows = [
            " ".join([f"{label(level)}%  ", *map("({}, {} )  ".format, own[1::2], own[2::2])])
            for level, own in zip(levels, texts)
        ]
        heading = " ".join(["Level", *(_TITLES[name][0] for name in names)])
        return heading + "\n" + " \n".join(rows)

    def _remarks(self, name: str) -> list[str]:
        ranks, title = getattr(self, name)[:, 1:3], _TITLES[name][1]
        from_end = min(ranks.min(), self.R + 1 - ranks.max())
        unstable = f"Some {title if name == 'bca' else title.lower()} intervals may be unstable"
        extreme = f"Warning : {title} Intervals used Extreme Quantiles"
        return [extreme] * bool(from_end <= 1) + [unstable] * bool(from_end <= 10)
