"""Tables that a recording stores as parts of earlier ones; see tables.R."""

from typing import Any

import numpy as np

from rcompat.robject import NULL, Fields, RObject


def with_changed_columns(record: Fields, like: RObject) -> RObject:
    rest = record["rest"]
    sources = record.numbers("from", rest.length)
    record.check(not ((sources < 1) | (sources > like.length)).any(), "from")
    columns = [own if at != at else like.value[int(at) - 1] for at, own in zip(sources, rest.value)]
    return RObject("list", columns, rest.attributes | {"class": record["class"]})


class Pool:
    """The rows of a loop's tables, each once. ``form`` has all else that those have in common."""

    def __init__(self, form: RObject) -> None:
        self._attributes = dict(form.value[0].items())
        self._of_columns, self._dimnames = form.value[1], form.value[3]
        self._columns: list[RObject] = []
        self._labels = NULL

    def tables(self, record: Fields) -> list[RObject]:
        if "added" in record:
            self._add(record.part("added"))
        ends = np.cumsum(record.integers("counts", None))
        at = record.integers("at", ends[-1], low=1, high=self._columns[0].length) - 1
        counted = record.get("counted").value or [NULL] * len(ends)
        return list(map(self._table, np.split(at, ends[:-1]), counted))

    def _table(self, at: Any, counted: RObject) -> RObject:
        columns = [_taken(column, at) for column in self._columns]
        labels = counted if self._labels is NULL else _taken(self._labels, at)
        if self._of_columns is not NULL:
            return _frame(columns, self._of_columns, self._attributes | {"row.names": labels})
        shape = {"dim": RObject("integer", np.array([len(at), len(columns)], np.int32))}
        if self._dimnames.length == 2:
            sides = [labels, self._dimnames.value[1]]
            shape["dimnames"] = RObject("list", sides, self._dimnames.attributes)
        return _matrix(columns, self._attributes | shape)

    def _add(self, added: Fields) -> None:
        cells = added["cells"]
        columns = cells.value if cells.kind == "list" else _columns_of(cells)
        self._columns = list(map(_joined, self._columns, columns)) if self._columns else columns
        if "labels" in added:
            is_first = self._labels is NULL
            self._labels = added["labels"] if is_first else _joined(self._labels, added["labels"])


def pooled_in_format_1(record: Fields, form: Fields, pools: dict[str, list[RObject]]) -> RObject:
    """There each table has its own form and row names, and a pool is known by a name."""
    name = record.labels("pool", 1)[0]
    if "added" in record:
        known, added = pools.get(name), record["added"].value
        pools[name] = added if known is None else list(map(_joined, known, added))
    record.check(name in pools, "pool")
    at = record.integers("at", None, low=1, high=pools[name][0].length) - 1
    columns = [_taken(column, at) for column in pools[name]]
    attributes = dict(form.get("table").items())
    if "columns" not in form:
        return _matrix(columns, attributes)
    return _frame(columns, form["columns"], attributes | {"row.names": record.get("row_names")})


def _frame(columns: list[RObject], of_columns: RObject, attributes: dict[str, RObject]) -> RObject:
    for column, own in zip(columns, of_columns.value):
        column.attributes = dict(own.items())
    return RObject("list", columns, attributes)


def _matrix(columns: list[RObject], attributes: dict[str, RObject]) -> RObject:
    return RObject(columns[0].kind, _joined(*columns).value, attributes)


def _columns_of(matrix: RObject) -> list[RObject]:
    rows, count = matrix.shape
    return [RObject(matrix.kind, matrix.value[i * rows : (i + 1) * rows]) for i in range(count)]


def _joined(*vectors: RObject) -> RObject:
    if isinstance(vectors[0].value, list):
        return RObject(vectors[0].kind, [cell for vector in vectors for cell in vector.value])
    return RObject(vectors[0].kind, np.concatenate([vector.value for vector in vectors]))


def _taken(column: RObject, at: Any) -> RObject:
    if isinstance(column.value, list):
        return RObject(column.kind, list(map(column.value.__getitem__, at.tolist())))
    return RObject(column.kind, column.value[at])
