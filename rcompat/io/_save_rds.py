"""R's ``saveRDS`` and ``save``."""

import os
from collections.abc import Mapping
from typing import Any

from ..base._call import strict_keywords
from ..base._errors import ArgumentError, RCompatError
from ..conversion import to_r
from ..robject import PACKERS, write_file


@strict_keywords
def saveRDS(
    object: Any,
    file: str | os.PathLike[str],
    ascii: bool = False,
    version: int | None = None,
    compress: bool | str = True,
    refhook: None = None,
) -> None:
    """R's ``base::saveRDS``: write a model or data for R's ``readRDS``. It needs no R.

    The file is replaced in one step, so a failure leaves an earlier one as it was.

    Parameters
    ----------
    object
        A fitted model, DataFrame, Series, array, scalar or None, or a dict or list of such.
    file
        The path.
    ascii, version, refhook
        Only the defaults are built: a binary file of version 3, which R 3.5 and later read.
    compress
        "gzip" or True, "bzip2", "xz", or False.

    Returns
    -------
    None
    """
    if refhook is not None:
        raise NotImplementedError("'refhook' is not built")
    packing = _packing(ascii, version, compress)
    write_file(to_r(object), file, packing)


def save(
    list: Mapping[str, Any] | None = None,
    *,
    file: str | os.PathLike[str],
    ascii: bool = False,
    version: int | None = None,
    envir: None = None,
    compress: bool | str = True,
    **objects: Any,
) -> None:
    """R's ``base::save``: write a workspace for R's ``load``, as in ``save(fit=fit, file=path)``.

    Parameters
    ----------
    list
        Objects by name, for names that are not Python's or that are among these parameters.
    file
        The path. The file is replaced in one step.
    ascii, version, envir
        Only the defaults are built.
    compress
        As in `saveRDS`.
    **objects
        Anything that `saveRDS` takes, each under its name in R.

    Returns
    -------
    None
    """
    if envir is not None:
        raise NotImplementedError("'envir' is not built; give the objects by name")
    packing, named = _packing(ascii, version, compress), {} if list is None else list
    if not isinstance(named, Mapping) or not all(isinstance(x, str) and x for x in named):
        raise ArgumentError("each object needs a name: write save(fit=fit, file=...)")
    if repeated := named.keys() & objects.keys():
        raise ArgumentError(f"'{min(repeated)}' is given twice")
    converted = {}
    for name, value in {**named, **objects}.items():
        try:
            converted[name] = to_r(value)
        except RCompatError as error:
            raise ArgumentError(f"cannot save '{name}': {error}") from None
    write_file(converted, file, packing)


def _packing(ascii: bool, version: int | None, compress: bool | str) -> str | None:
    if ascii or version not in (None, 3):
        raise NotImplementedError("only binary files of version 3 are written")
    if compress not in (True, False, *PACKERS):
        raise ArgumentError(f"'compress' must be True, False or one of {', '.join(PACKERS)}")
    return compress if isinstance(compress, str) else "gzip" if compress else None
