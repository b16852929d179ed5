"""Stored models: plain data with a format version, under names that outlive our modules.

A pickle refers to one public class. Its state is made of Python's built-in types only, so it does
not depend on the pickle formats of NumPy or pandas either. Tags and field names are therefore part
of the format: a new field needs a default, and any other change needs a migration, which
`_migrations` explains. tests/base/stored_fields.json lists the names of each format.
"""

import dataclasses
import sys
from collections.abc import Callable, Collection
from contextvars import ContextVar
from typing import Any, Literal, TypeVar, dataclass_transform

import numpy as np
import pandas as pd

from ._errors import ReadError
from ._migrations import Fields, migrated

FORMAT_VERSION = 2

_Class = TypeVar("_Class", bound=type)
_PLAIN = (type(None), bool, int, float, str, bytes)
_classes_by_tag: dict[str, type] = {}
_format_being_read: ContextVar[int] = ContextVar("rcompat_stored_format")


@dataclass_transform(eq_default=False, frozen_default=True)
def record(tag: str, formerly: Collection[str] = ()) -> Callable[[_Class], _Class]:
    """Make a frozen dataclass that models may hold. ``tag`` names it in stored files.

    ``formerly`` are the tags that it had in earlier formats.
    """

    def decorate(cls: _Class) -> _Class:
        made = _register(tag, dataclasses.dataclass(frozen=True, eq=False)(cls))
        _classes_by_tag.update(dict.fromkeys(formerly, made))
        return made

    return decorate


@dataclass_transform(eq_default=False, field_specifiers=(dataclasses.field,))
def result(cls: _Class) -> _Class:
    """Make a public dataclass that pickles as plain data. rcompat must export it by its name."""
    made: Any = dataclasses.dataclass(eq=False, repr=False)(cls)
    made.__module__ = "rcompat"
    made.__getstate__, made.__setstate__ = _get_state, _set_state
    return _register(cls.__name__, made)


def _register(tag: str, cls: Any) -> Any:
    cls._storage_tag = tag
    _classes_by_tag[tag] = cls
    return cls


def _get_state(self: Any) -> dict[str, Any]:
    return {"format": FORMAT_VERSION, "fields": _encode_fields(self)}


def _set_state(self: Any, state: dict[str, Any]) -> None:
    _restore_fields(self, _read_state(type(self), state))


def attributes_state(value: Any) -> dict[str, Any]:
    """The stored form of an object whose attributes are not fixed, such as an estimator."""
    return {"format": FORMAT_VERSION, "fields": {k: _encode(v) for k, v in vars(value).items()}}


def restore_attributes(target: Any, state: dict[str, Any]) -> None:
    vars(target).update(_read_state(type(target), state))


def stored_classes() -> dict[str, type]:
    """Every class that a file can name, by its tags. This imports the whole library."""
    library = sys.modules["rcompat"]
    for name in library.__all__:
        getattr(library, name)
    return dict(_classes_by_tag)


def misfits(cls: Any, names: Collection[str]) -> tuple[list[str], list[str]]:
    """Stored names that the class lacks, and fields without a default that were not stored."""
    fields = {field.name: field for field in dataclasses.fields(cls)}
    return sorted(name for name in names if name not in fields), [
        name
        for name, field in fields.items()
        if name not in names and field.default is field.default_factory is dataclasses.MISSING
    ]


def _read_state(cls: type, state: dict[str, Any]) -> Fields:
    if state["format"] > FORMAT_VERSION:
        raise ReadError(
            f"this model was stored in format {state['format']}, but this rcompat reads formats "
            f"up to {FORMAT_VERSION}; upgrade rcompat"
        )
    token = _format_being_read.set(state["format"])
    try:
        return _read_fields(cls, state["fields"])
    finally:
        _format_being_read.reset(token)


def _read_fields(cls: type, stored: Fields) -> Fields:
    fields = {name: _decode(value) for name, value in stored.items()}
    stored_format = _format_being_read.get()
    return fields if stored_format == FORMAT_VERSION else migrated(cls, fields, stored_format)


def _encode_fields(value: Any) -> dict[str, Any]:
    # A class can keep bulky or unstorable parts out of files by giving a slimmer copy of itself.
    value = value._for_storage() if hasattr(value, "_for_storage") else value
    return {field.name: _encode(getattr(value, field.name)) for field in dataclasses.fields(value)}


def _restore_fields(target: Any, fields: dict[str, Any]) -> Any:
    """A model opens whole or not at all: one that lost a field might predict something else."""
    unknown, missing = misfits(target, fields)
    if unknown:
        raise ReadError(
            f"the stored {type(target).__name__} has parts that this rcompat does not know "
            f"({', '.join(unknown)}); upgrade rcompat"
        )
    if missing:
        raise ReadError(f"the stored {type(target).__name__} lacks {', '.join(missing)}")
    for field in dataclasses.fields(target):
        if field.name in fields:
            object.__setattr__(target, field.name, fields[field.name])
        elif field.default_factory is not dataclasses.MISSING:
            object.__setattr__(target, field.name, field.default_factory())
    return target


def _encode(value: Any) -> Any:
    if type(value) in _PLAIN:
        return value
    if isinstance(value, np.generic):
        return value.item()
    if hasattr(type(value), "_storage_tag"):
        return ("record", value._storage_tag, _encode_fields(value))
    if type(value) in (tuple, list, frozenset):
        return (type(value).__name__, [_encode(item) for item in value])
    if isinstance(value, dict):
        return ("dict", [(_encode(key), _encode(item)) for key, item in value.items()])
    if isinstance(value, np.ndarray):
        if value.dtype == object:
            return ("objects", value.shape, [_encode(item) for item in value.ravel()])
        order: Literal["C", "F"] = "F" if np.isfortran(value) else "C"
        dtype = value.dtype.descr if value.dtype.names else value.dtype.str
        return ("array", dtype, value.shape, order, value.tobytes(order))
    if hasattr(value, "tocsr"):
        rows = value.tocsr()
        return ("csr", _encode((rows.data, rows.indices, rows.indptr)), rows.shape)
    return _encode_pandas(value)


def _encode_pandas(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        columns = [column.array for _, column in value.items()]
        return ("frame", *map(_encode, (columns, value.columns, value.index)))
    if isinstance(value, pd.Series):
        return ("series", *map(_encode, (value.array, value.index, value.name)))
    if isinstance(value, pd.RangeIndex):
        return ("range", value.start, value.stop, value.step, _encode(value.name))
    if isinstance(value, pd.MultiIndex):
        parts = [value.get_level_values(level) for level in range(value.nlevels)]
        return ("multiindex", _encode(parts))
    if isinstance(value, pd.Index):
        return ("index", _encode(value.array), _encode(value.name))
    if isinstance(value, pd.Categorical):
        return ("categorical", _encode(value.codes), _encode(value.categories), bool(value.ordered))
    if isinstance(value, pd.api.extensions.ExtensionArray):
        if getattr(value, "tz", None) is not None:
            return ("zoned", _encode(np.asarray(value.tz_convert(None))), str(value.tz))
        if isinstance(value, pd.arrays.PeriodArray):
            return ("periods", _encode(value.asi8), value.freqstr)
        return _encode(np.asarray(value))
    if value is pd.NA or value is pd.NaT:
        return None
    # A user's own object, such as a row label or a function, is left to pickle itself.
    return ("foreign", value)


def _decode(stored: Any) -> Any:
    return _DECODERS[stored[0]](*stored[1:]) if isinstance(stored, tuple) else stored


def _decode_record(tag: str, fields: dict[str, Any]) -> Any:
    # A public class is imported when it is first named, and mostly brings its records along.
    cls = _classes_by_tag.get(tag) or getattr(sys.modules["rcompat"], tag, None)
    if not hasattr(cls, "_storage_tag"):
        cls = stored_classes().get(tag)
    if cls is None:
        raise ReadError(f"this rcompat does not know the stored '{tag}'; upgrade rcompat")
    return _restore_fields(object.__new__(cls), _read_fields(cls, fields))


def _decode_objects(shape: tuple[int, ...], items: list[Any]) -> Any:
    return np.fromiter(map(_decode, items), dtype=object, count=len(items)).reshape(shape)


def _decode_frame(columns: Any, names: Any, index: Any) -> pd.DataFrame:
    frame = pd.DataFrame(dict(enumerate(_decode(columns))), index=_decode(index))
    return frame.set_axis(_decode(names), axis="columns")


def _decode_sparse(parts: Any, shape: tuple[int, int]) -> Any:
    from scipy.sparse import csr_matrix

    return csr_matrix(_decode(parts), shape=shape)


_DECODERS: dict[str, Callable[..., Any]] = {
    "record": _decode_record,
    "tuple": lambda items: tuple(map(_decode, items)),
    "list": lambda items: list(map(_decode, items)),
    "frozenset": lambda items: frozenset(map(_decode, items)),
    "dict": lambda pairs: {_decode(key): _decode(item) for key, item in pairs},
    "objects": _decode_objects,
    "array": lambda dtype, shape, order, data: (
        np.frombuffer(data, dtype).reshape(shape, order=order).copy(order)
    ),
    "csr": _decode_sparse,
    "frame": _decode_frame,
    "series": lambda values, index, name: pd.Series(
        _decode(values), index=_decode(index), name=_decode(name)
    ),
    "range": lambda start, stop, step, name: pd.RangeIndex(start, stop, step, name=_decode(name)),
    "multiindex": lambda parts: pd.MultiIndex.from_arrays(_decode(parts)),
    "index": lambda values, name: pd.Index(
        _decode(values), name=_decode(name), tupleize_cols=False
    ),
    "categorical": lambda codes, categories, ordered: pd.Categorical.from_codes(
        _decode(codes), _decode(categories), ordered
    ),
    "zoned": lambda moments, zone: pd.DatetimeIndex(_decode(moments), tz="UTC").tz_convert(zone),
    "periods": lambda ordinals, freq: pd.PeriodIndex.from_ordinals(_decode(ordinals), freq=freq),
    "foreign": lambda value: value,
}
