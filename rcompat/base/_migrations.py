"""How the fields that an earlier format stored become those of today's class.

A class lists its changes, oldest first, in an attribute without an annotation::

    _migrations = (renamed("_text", "_as_printed", since=2),)

``since`` is the first format that has the change. Subclasses inherit the list and may add their
own. A new field that has a default needs no migration, and neither does a move to another module.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

Fields = dict[str, Any]


class Migration(NamedTuple):
    """``convert`` gets all the old fields, and returns a value for each name in ``added``."""

    since: int
    removed: tuple[str, ...]
    added: tuple[str, ...]
    convert: Callable[[Mapping[str, Any]], tuple[Any, ...]]


def renamed(old: str, new: str, *, since: int) -> Migration:
    return Migration(since, (old,), (new,), lambda fields: (fields[old],))


def dropped(*names: str, since: int) -> Migration:
    return Migration(since, names, (), lambda fields: ())


def derived(name: str, make: Callable[[Mapping[str, Any]], Any], *, since: int) -> Migration:
    """A field that is new, or has a new meaning, and is worked out from the old ones."""
    return Migration(since, (), (name,), lambda fields: (make(fields),))


def _steps(cls: type, stored_format: int) -> list[Migration]:
    declared = (step for kind in cls.__mro__[::-1] for step in vars(kind).get("_migrations", ()))
    return sorted((step for step in declared if step.since > stored_format), key=lambda s: s.since)


def migrated(cls: type, fields: Fields, stored_format: int) -> Fields:
    for step in _steps(cls, stored_format):
        # A file may be older than a field that was added with a default, and renamed later.
        if not step.removed or any(name in fields for name in step.removed):
            kept = {name: value for name, value in fields.items() if name not in step.removed}
            fields = kept | dict(zip(step.added, step.convert(fields), strict=True))
    return fields


def migrated_names(cls: type, names: Iterable[str], stored_format: int) -> set[str]:
    """The names that `migrated` would leave."""
    result = set(names)
    for step in _steps(cls, stored_format):
        if not step.removed or result.intersection(step.removed):
            result = result.difference(step.removed).union(step.added)
    return result
