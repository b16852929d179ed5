"""R's answers to the named cases, as they are kept in `recorded`."""

import functools
import hashlib
import json
import lzma
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent


def as_stored(answer):
    """One of R's answers as a dict: "value" (as `r_eval` gives one), "error" and so on."""
    return answer


def questions_digest(request):
    """Ties a recording to the R code that it answers."""
    asked = [request["original"], request["seed"], request["inputs"], request["probes"]]
    asked.append([argument["name"] for argument in request["arguments"]])
    return hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:16]


def recording_path(family):
    return HERE / "recorded" / f"{family}.json.xz"


def write_recording(family, recording):
    text = json.dumps(
        recording, default=lambda doubles: {"bits": doubles.astype("<f8").tobytes().hex()}
    )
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
        return recorded["steps"]

    return ask
