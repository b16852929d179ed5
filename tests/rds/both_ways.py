"""Models on their way to live R and back, by check_models.R."""

import contextlib
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import rcompat as rc
from rcompat.base._call import r_name
from tests.rds.support import run_r_script

#: Arguments of predict. A model is asked in every way that rcompat takes.
WAYS = [
    {},
    *({"type": kind} for kind in ("response", "class", "prob", "probs", "probabilities", "raw")),
    {"type": "decision"},
    {"probability": True},
]


@contextlib.contextmanager
def quiet(seed):
    with rc.seeded(seed), warnings.catch_warnings(action="ignore", category=rc.RCompatWarning):
        yield


def predictions(fit, new):
    """By position in WAYS, as flat arrays."""
    found = {}
    for position, way in enumerate(WAYS):
        with quiet(2), contextlib.suppress(TypeError, rc.ArgumentError):
            value = rc.predict(fit, new, **way)
            for part in ("posterior", "probabilities", "predicted"):
                if not isinstance(value, pd.DataFrame) and getattr(value, part, None) is not None:
                    value = getattr(value, part)
            found[position] = np.ravel(np.asarray(value, dtype=object), order="F")
    return found


def ask_r(folder, packages, cases):
    """A case is R's code for the fit, its variables, and rcompat's model or None."""
    ways = [{r_name(name): value for name, value in way.items()} for way in WAYS]
    sent = {}
    for name, (code, variables, fit) in cases.items():
        sent[name] = {"code": code, "variables": variables, "ways": ways}
        if fit is not None:
            with quiet(1):
                rc.saveRDS(fit, folder / f"{name}.rds")
    rc.saveRDS(sent, folder / "cases.rds", compress=False)
    (folder / "results.rds").unlink(missing_ok=True)
    said = run_r_script(Path(__file__).with_name("check_models.R"), folder, *packages)
    assert (folder / "results.rds").exists(), "\n".join(said)
    return rc.readRDS(folder / "results.rds")


def assert_predicts_as_r(loaded, new, result):
    ours = predictions(loaded, new)
    answered = [position for position in ours if result.predicted[position] is not None]
    assert answered
    for position in answered:
        expected, way = np.atleast_1d(result.predicted[position]), WAYS[position]
        if expected.dtype.kind in "if":
            # The design's 1e-10, of the largest value, since some are rounding errors about 0.
            scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
            found = ours[position].astype(float)
            np.testing.assert_allclose(found, expected, 0, 1e-10 * scale, err_msg=str(way))
        else:
            assert [None if pd.isna(x) else x for x in ours[position]] == expected.tolist(), way


def assert_prints_as_r(loaded, result):
    with quiet(2):
        assert str(loaded).rstrip("\n") == result.printed.rstrip("\n")
