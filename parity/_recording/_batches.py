"""The steps of a batch, each with the fields that a step's record has in format 1."""

from collections.abc import Iterator

import numpy as np

from rcompat.robject import NULL, Fields, RObject, check_nesting, labels_of, list_of

from ._values import Values

_OF_THE_OUTLINE = ("name", "site", "inside", "class")
#: These describe the model frame, and are no arguments.
_DESCRIPTIONS = ("names", "rows", "contrasts")


class Batches:
    """Takes outlines and batches in the order in which results.R and batches.R wrote them."""

    def __init__(self, values: Values) -> None:
        self._values = values
        self._outlines: dict[int, _Outline] = {}

    def add_outline(self, record: Fields) -> None:
        self._outlines[record.integer("number")] = _Outline(record, self._values)

    def steps_in(self, batch: Fields) -> Iterator[Fields]:
        changes = {}
        for group in (Fields.of(it, "a group of steps") for it in batch["changes"].value):
            changes[group.integer("outline")] = zip(*map(_in_turn, group["inputs"].value))
        stream = batch.part("stream")
        each = {name: stream[name].value for name in ("before", "after", "seeding")}
        each |= {"brief": unshortened(batch.part("briefs")), "keys": _numbers(batch["keys"])}
        remarks, fulls = batch["remarks"].value, unshortened(batch.part("fulls"))
        for at, number in enumerate(batch.integers("outlines", None).tolist()):
            fields = {name: column[at] for name, column in each.items()}
            fields |= (*remarks[at].items(), *fulls[at].items())
            fields |= self._outlines[number].fields(next(changes[number], ()))
            if fields.get("error", NULL) is not NULL:
                del fields["subject"]
            yield Fields(fields, "a record")


class _Outline:
    def __init__(self, record: Fields, values: Values) -> None:
        self._fields = {name: record.get(name) for name in (*_OF_THE_OUTLINE, "subject")}
        self._values = values
        self._parts = {name: x for name, x in record["parts"].items() if x is not NULL}
        self._inputs = [NULL] * sum(names.length for names in self._parts.values())

    def fields(self, changes: tuple[RObject, ...]) -> dict[str, RObject]:
        """Of the next step. NULL stands for an input that is as it was."""
        pairs = zip(self._inputs, changes, strict=True)
        self._inputs = [last if new is NULL else new for last, new in pairs]
        inputs = iter(self._inputs)
        parts = {
            part: RObject("list", [next(inputs) for _ in names.value], {"names": names})
            for part, names in self._parts.items()
        }
        if "frame" in parts:
            frame = dict(parts["frame"].items())
            frame |= {name: self._values.undecoded(frame[name]) for name in _DESCRIPTIONS}
            if labels_of(frame["na_option"].get("value")) == ("na.omit",):
                del frame["na_option"]
            frame |= {name: parts.get(name, NULL) for name in ("workspace", "extras")}
            parts["frame"] = list_of(frame)
        return self._fields | parts


def _in_turn(stored: RObject) -> Iterator[RObject]:
    """One input's changes, step by step."""
    if stored.kind == "integer":
        yield from (list_of({"kept": number}) for number in _numbers(stored))
    else:
        yield from stored.value or ()
    while True:
        yield NULL


def _numbers(vector: RObject) -> list[RObject]:
    return [RObject(vector.kind, vector.value[at : at + 1]) for at in range(vector.length)]


def unshortened(level: Fields, depth: int = 0) -> list[RObject]:
    """The list that `shortened` in digests.R took apart, with sums in place of long vectors."""
    check_nesting(depth)
    values = list(level["values"].value)
    if "lists" in level:
        lists = level.part("lists")
        elements = unshortened(lists.part("elements"), depth + 1)
        ends = np.cumsum(lists.integers("counts", None)).tolist()
        places = lists.integers("at", len(ends), low=1).tolist()
        for at, start, end, names in zip(places, [0, *ends], ends, lists["names"].value):
            attributes = {} if names is NULL else {"names": names}
            values[at - 1] = RObject("list", elements[start:end], attributes)
    if "vectors" in level:
        vectors = level.part("vectors")
        places = vectors.integers("at", None, low=1).tolist()
        sums = vectors.cells("sums", 3, len(places))
        described = _numbers(vectors["counts"]), vectors["dims"].value, vectors["levels"].value
        for at, own, count, dims, levels in zip(places, sums, *described, strict=True):
            attributes = {"extent": dims if dims.length > 1 else count}
            attributes |= {} if levels is NULL else {"levels": levels}
            values[at - 1] = RObject("double", own, attributes)
    return values
