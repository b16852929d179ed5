"""The warning of the models that, as in R, read the columns of new data by position."""

from collections.abc import Sequence

from ._errors import RDefectWarning, warn


def warn_of_moved_columns(given: Sequence[str] | None, fitted: Sequence[str] | None) -> None:
    """Warn if a column of ``newdata`` has a name that stood elsewhere in the fit."""
    if given is None or fitted is None or given == fitted:
        return
    known = set(fitted)
    if moved := [name for name, wanted in zip(given, fitted) if name != wanted and name in known]:
        warn(
            f"variable names in 'newdata' do not match those in 'object': {moved[0]!r} is in "
            "another place. As in R, columns are paired by position; use the order of the fit",
            RDefectWarning,
        )
