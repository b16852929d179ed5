"""Models from which users have removed the parts that predicting new rows does not need."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from ..base._errors import ReadError
from ..base._storage import result
from ..robject import Fields


@result
class MissingPart:
    """Stands for a field that was removed before R saved a model. Any use is a `ReadError`.

    Attributes
    ----------
    reason : str
        Which field of which model it is.
    """

    reason: str

    def __repr__(self) -> str:
        return f"<{self.reason}>"

    def _refuse(self, *arguments: Any, **named: Any) -> NoReturn:
        raise ReadError(f"{self.reason}, which this needs")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name in ("reason", "tocsr"):  # storage probes for these
            raise AttributeError(name)
        self._refuse()

    __array__ = __array_ufunc__ = __array_function__ = __getitem__ = __iter__ = __len__ = _refuse
    __bool__ = __float__ = __int__ = __index__ = __round__ = __format__ = __neg__ = _refuse
    __add__ = __sub__ = __mul__ = __truediv__ = __pow__ = __matmul__ = __abs__ = _refuse
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rmatmul__ = _refuse
    __lt__ = __le__ = __gt__ = __ge__ = __eq__ = __ne__ = _refuse
    __hash__ = object.__hash__


class Dispensable:
    """A model's fields as `Fields` gives them, or a `MissingPart` for one that is gone or empty."""

    def __init__(self, model: Fields) -> None:
        self._model = model

    def __contains__(self, name: str) -> bool:
        return self._model.get(name).length > 0

    def missing(self, name: str) -> Any:
        return MissingPart(f"{self._model.owner} was saved without its '{name}'")

    def read(self, name: str, reader: Callable[[], Any]) -> Any:
        return reader() if name in self else self.missing(name)

    def numbers(self, name: str, *shape: int | None) -> Any:
        return self.read(name, lambda: self._model.numbers(name, *shape))

    def number(self, name: str) -> Any:
        return self.read(name, lambda: self._model.number(name))

    def integer(self, name: str) -> Any:
        return self.read(name, lambda: self._model.integer(name))

    def flag(self, name: str) -> Any:
        return self.read(name, lambda: self._model.flag(name))

    def rows(self, *names: str) -> tuple[Sequence[str] | None, int | None]:
        """The rows' names and number, by the first of these per-row fields that is there."""
        found = next((self._model[name] for name in names if name in self), None)
        if found is None:
            return None, None
        return found.dimnames(0) or (found.names if len(found.shape) == 1 else None), found.shape[0]


def first_missing(*parts: Any) -> Any:
    """What a value that is computed from these parts must be if one of them is missing."""
    return next((part for part in parts if isinstance(part, MissingPart)), None)
