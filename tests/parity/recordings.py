"""R's answers to the named cases, as they are kept in `recorded`."""

import functools
import hashlib
import json
import lzma
from pathlib import Path

import numpy as np

from parity._compare._answers import Answer
from rcompat.robject import NA_INTEGER, NULL, RObject

HERE = Path(__file__).parent


def as_stored(answer):
    """One of R's answers as a dict: "value" (as `r_eval` gives one), "error" and so on."""
    return {
        "value": _described(answer.value),
        "error": None if answer.error is None else [answer.error],
        "warnings": list(answer.warnings),
        "output": [answer.output],
        "stream": np.array(
            [np.nan if word == NA_INTEGER else word for word in answer.stream], float
        ),
    }


def _restored(stored):
    return Answer(
        _r_object(stored["value"]),
        stored["error"] and stored["error"][0],
        tuple(stored["warnings"]),
        stored["output"][0],
        tuple(int(word) if word == word else NA_INTEGER for word in stored["stream"]),
    )


def _described(value):
    if value is NULL:
        return None
    if value.kind == "list":
        return {"items": list(map(_described, value.value)), "names": _listed(value.names)}
    is_matrix = len(value.shape) > 1
    return {
        "values": value.value,
        "levels": _listed(value.labels("levels")),
        "dim": np.array(value.shape, float) if is_matrix else None,
        "names": _listed(value.dimnames(0) if is_matrix else value.names),
        "columns": _listed(value.dimnames(1)) if is_matrix else None,
    }


def _listed(labels):
    return None if labels is None else list(labels)


def _r_object(described):
    if described is None:
        return NULL
    if "items" in described:
        value = RObject("list", list(map(_r_object, described["items"])))
    else:
        cells = described["values"]
        value = RObject("character" if isinstance(cells, list) else "double", cells)
    names, columns, levels = (
        NULL if described.get(part) is None else RObject("character", described[part])
        for part in ("names", "columns", "levels")
    )
    attributes = {"names": names, "levels": levels}
    if (sizes := described.get("dim")) is not None:
        sides = [names, columns] + [NULL] * (len(sizes) - 2)
        attributes = {"dim": RObject("double", sizes), "dimnames": RObject("list", sides)}
    value.attributes = {name: part for name, part in attributes.items() if part is not NULL}
    return value


def questions_digest(request):
    """Ties a recording to the R code that it answers."""
    asked = [request["original"], request["seed"], request["inputs"], request["probes"]]
    asked.append([argument["name"] for argument in request["arguments"]])
    return hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:16]


def recording_path(family):
    return HERE / "recorded" / f"{family}.json.xz"


def write_recording(family, recording):
    def stored(value):
        if isinstance(value, Answer):
            return as_stored(value)
        return {"bits": value.astype("<f8").tobytes().hex()}

    text = json.dumps(recording, default=stored)
    recording_path(family).write_bytes(lzma.compress(text.encode(), preset=9))


@functools.cache
def read_recording(family):
    def restore(node):
        return np.frombuffer(bytes.fromhex(node["bits"]), "<f8") if "bits" in node else node

    return json.loads(lzma.decompress(recording_path(family).read_bytes()), object_hook=restore)


def recorded_r(family, name):
    def ask(packages, request):
        recorded = read_recording(family)["cases"].get(name, {})
        assert recorded.get("questions") == questions_digest(request), (
            f"R was not asked this, or Python's fit failed: python scripts/record_cases.py {family}"
        )
        return list(map(_restored, recorded["steps"]))

    return ask
