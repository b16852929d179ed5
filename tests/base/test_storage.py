"""The stored form changes only by a migration."""

import dataclasses
import json
import pickle
from pathlib import Path

import pytest

import rcompat as rc
from rcompat.base import _storage
from rcompat.base._migrations import derived, dropped, migrated, migrated_names, renamed
from rcompat.base._storage import FORMAT_VERSION, misfits, record, stored_classes

LISTED = json.loads(Path(__file__).with_name("stored_fields.json").read_text(encoding="utf-8"))
SAMPLES = Path(__file__).parents[1] / "stored" / "format1"


def faults(classes):
    for number, listed in LISTED.items():
        for tag, names in listed.items():
            if tag not in classes:
                yield f"{tag} is gone: give its successor formerly=[{tag!r}]"
                continue
            cls = classes[tag]
            unknown, missing = misfits(cls, migrated_names(cls, names.split(), int(number)))
            yield from (f"{tag}.{name} is gone: declare a migration" for name in unknown)
            yield from (f"{tag}.{name} is new: it needs a default or migration" for name in missing)


def test_the_fields_of_every_format_reach_todays_classes():
    assert list(faults(stored_classes())) == []


def test_a_renaming_without_its_migration_is_found(monkeypatch):
    monkeypatch.setattr(rc.Call, "_migrations", ())
    assert "Call._text is gone: declare a migration" in faults(stored_classes())
    with pytest.raises(rc.ReadError, match="_text"):
        pickle.loads((SAMPLES / "Glm.pickle").read_bytes())


def test_every_migration_belongs_to_a_format():
    steps = [step for cls in stored_classes().values() for step in getattr(cls, "_migrations", ())]
    assert steps and all(1 < step.since <= FORMAT_VERSION for step in steps)


def test_a_renamed_field_keeps_its_value():
    call = pickle.loads((SAMPLES / "Glm.pickle").read_bytes()).call
    assert "data = data" in str(call) and "data" not in call.arguments


def test_migrations_follow_each_other_from_the_stored_format_on():
    class Parent:
        _migrations = (renamed("a", "b", since=2), renamed("b", "c", since=4))

    class Child(Parent):
        _migrations = (
            derived("d", lambda old: old["b"] * old["x"], since=3),
            dropped("x", since=3),
        )

    assert migrated(Child, {"a": 2, "x": 5}, 1) == {"c": 2, "d": 10}
    assert migrated(Child, {"b": 2, "d": 7}, 3) == {"c": 2, "d": 7}
    assert migrated_names(Child, ["a", "x"], 1) == {"c", "d"}


def opened(*stored):
    call = object.__new__(rc.Call)
    call.__setstate__({"format": 1, "fields": {"function": "f", "arguments": stored}})
    return call.arguments


def test_a_record_is_found_under_its_former_tag(monkeypatch):
    monkeypatch.setattr(_storage, "_classes_by_tag", stored_classes())

    @record("new tag", formerly=["old tag"])
    class Part:
        size: int
        notes: list = dataclasses.field(default_factory=list)
        _migrations = (renamed("length", "size", since=2),)

    assert vars(opened("record", "old tag", {"length": 3})) == {"size": 3, "notes": []}


@pytest.mark.parametrize(
    ("tag", "fields", "message"),
    [
        ("levels", {}, "lacks labels"),
        ("levels", {"labels": None, "later": 1}, "later.*upgrade"),
        ("no such record", {}, "upgrade"),
        ("set_seed", {}, "upgrade"),
    ],
)
def test_a_model_opens_whole_or_not_at_all(tag, fields, message):
    with pytest.raises(rc.ReadError, match=message):
        opened("record", tag, fields)
