"""What stands for a part of a file that cannot be read."""

from typing import Any, NoReturn

from ..base._errors import ReadError
from ..robject import RObject

_KINDS = {
    **dict.fromkeys(("closure", "builtin", "special"), "a function"),
    "environment": "an environment",
    "language": "a call",
}


class _PlaceholderUsed(ReadError, AttributeError, TypeError):
    """Of Python's own classes too, so that pandas can probe a cell for a length or a dtype."""


class RPlaceholder:
    """An element of a saved list or workspace that rcompat cannot read. Any use is a `ReadError`.

    Attributes
    ----------
    r_type : str
        R's ``typeof``.
    r_class : tuple of str
        Its class attribute, which may be empty.
    reason : str
        Why it was not read.
    """

    __module__ = "rcompat"

    def __init__(self, r_type: str, r_class: tuple[str, ...], reason: str) -> None:
        self.r_type, self.r_class, self.reason = r_type, r_class, reason

    def __repr__(self) -> str:
        return f"<not read: {self.reason}>"

    def _refuse(self, *arguments: Any, **named: Any) -> NoReturn:
        raise _PlaceholderUsed(f"this part of the file was not read: {self.reason}")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        self._refuse()

    __call__ = __getitem__ = __iter__ = __len__ = __bool__ = __float__ = _refuse
    # The generics look for a method, and would report only that there is none.
    predict = summary = coef = fitted = residuals = plot = _refuse


def unknown_class(found: RObject) -> ReadError:
    if found.kind == "ALTREP":
        return ReadError(f"a vector of the ALTREP class '{found.value}' needs R to be read")
    what = f"class '{found.classes[0]}'" if found.classes else f"type '{found.kind}'"
    known_as = f"{_KINDS[found.kind]}, " if found.kind in _KINDS else ""
    return ReadError(f"rcompat cannot read {known_as}an object of {what}")


def placeholder(found: RObject, error: Exception) -> RPlaceholder:
    return RPlaceholder(found.kind, found.classes, str(error))
