"""R's ``readRDS`` and ``load``."""

import contextlib
import os
from collections.abc import Iterator
from typing import Any

from ..base._arguments import whole_number
from ..base._call import strict_keywords
from ..base._errors import RCompatError, ReadError
from ..conversion import RList, from_r
from ..robject import MAX_BYTES, SavedFile, read_file


@strict_keywords
def readRDS(
    file: str | os.PathLike[str], refhook: None = None, *, max_bytes: int = MAX_BYTES
) -> Any:
    """R's ``base::readRDS``: the model or data that ``saveRDS`` wrote. It needs no R.

    Nothing in the file is executed. A damaged file, or an object of a class that rcompat lacks,
    raises a `ReadError`; inside a list such an object becomes an `RPlaceholder`.

    Parameters
    ----------
    file
        The path. The file may be binary or ASCII, and packed in any of R's ways.
    refhook
        Not built.
    max_bytes
        The most that the file may unpack to.

    Returns
    -------
    object
        For a model, the class that rcompat's own fit returns. Otherwise a DataFrame, Series,
        ndarray, scalar, `RList`, list or None, or the text of a formula.
    """
    if refhook is not None:
        raise NotImplementedError("'refhook' is not built")
    with _reading(file, max_bytes) as saved:
        if saved.is_workspace:
            raise ReadError("it is a workspace from save(); read it with load()")
        return from_r(saved.objects[""])


@strict_keywords
def load(
    file: str | os.PathLike[str],
    envir: None = None,
    verbose: bool = False,
    *,
    max_bytes: int = MAX_BYTES,
) -> RList:
    """R's ``base::load``: the objects that ``save`` or ``save.image`` wrote. It needs no R.

    Unlike R's, it assigns nothing, and leaves the random stream alone even if the workspace has a
    ``.Random.seed``; give that to `set_random_seed` to continue from it.

    Parameters
    ----------
    file
        The path of an .RData or .rda file.
    envir
        Not built: the objects are returned.
    verbose
        Whether to print the objects' names.
    max_bytes
        The most that the file may unpack to.

    Returns
    -------
    RList
        Each object under its name, as `readRDS` would give it, or else as an `RPlaceholder`.
    """
    if envir is not None:
        raise NotImplementedError("'envir' is not built; load() returns the objects by name")
    with _reading(file, max_bytes) as saved:
        if not saved.is_workspace:
            raise ReadError("it holds one object from saveRDS(); read it with readRDS()")
        if verbose:
            print("Loading objects:", *saved.objects, sep="\n  ")
        return RList((name, from_r(each, strict=False)) for name, each in saved.objects.items())


@contextlib.contextmanager
def _reading(file: str | os.PathLike[str], max_bytes: int) -> Iterator[SavedFile]:
    """Any failure, in the file or in what is made of it, names the file."""
    max_bytes = whole_number(max_bytes, "max_bytes", minimum=1, maximum=2**62)
    try:
        yield read_file(file, max_bytes)
    except RCompatError as error:
        raise ReadError(f"cannot read {os.fspath(file)}: {error}") from None
