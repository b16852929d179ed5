"""Where R's collation or BLAS is not the port's, and a step's data would show it."""

from collections.abc import Mapping

from rcompat.base import Factor, sorted_labels, using_settings

from .._recording._model import Step
from ._columns import level_text
from ._mismatch import Mismatch, listed
from ._tables import cells_in


def setting_mismatches(step: Step, r: Mapping[str, str], port: Mapping[str, str]) -> list[Mismatch]:
    """None is certain, since the port may have ordered the levels itself."""
    unlike = {name: value for name, value in r.items() if port.get(name, value) != value}
    if not unlike:
        return []
    tables = (cells_in(x, name, step.variables or None) for name, x in step.arguments.items())
    columns = (column for table in tables if table for column in table.columns.items())
    factors = {name: column.levels for name, column in columns if isinstance(column, Factor)}
    found = []
    for name, levels in factors.items() if "collation" in unlike else ():
        theirs, ours = (_sorted(levels.labels, side["collation"]) for side in (r, port))
        if theirs != ours and (levels.from_text or list(levels.labels) == theirs):
            orders = [listed(map(level_text, labels)) for labels in (theirs, ours)]
            detail = f"that R sorts the levels of {name} as {orders[0]}, the port as {orders[1]}"
            remedy = f"call rcompat.set_collation({unlike['collation']!r}) before the data is read"
            found.append(Mismatch("levels", detail, remedy, certain=False))
    has_polynomials = "poly(" in step.code or any(levels.ordered for levels in factors.values())
    if "blas" in unlike and has_polynomials:
        detail = "that R's BLAS gives polynomials and ordered factors' contrasts other last bits"
        remedy = f"call rcompat.set_blas({unlike['blas']!r}) first"
        found.append(Mismatch("last bits", detail, remedy, certain=False))
    return found


def _sorted(labels: tuple[str, ...], collation: str) -> list[str]:
    with using_settings({"collation": collation}):
        return list(sorted_labels(labels))
