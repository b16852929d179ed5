"""Cases, and the two ways to check one: against live R, or against what R once answered."""

import functools
import hashlib
import importlib
import json
import lzma
import pkgutil
from pathlib import Path

import numpy as np

from parity._compare._run import live_r, run_comparison
from parity._r._nodes import to_r
from parity._r._session import r_session
from tests.parity.draws import note_refusal
from tests.r_packages import r_is_at_least as r_is_at_least
from tests.r_packages import require_r_packages

HERE = Path(__file__).parent
R_SECONDS = 120


class Case:
    """A call as `parity.compare` takes it.

    `probes` are asked after the counterpart's own. `fails` says that both sides refuse the call.
    `needs_r` is the first R version, such as "4.5", whose packages behave as the reference does.
    `r_packages` gives lowest versions, or packages that only a probe uses: ``["pROC>=1.18"]``.
    """

    def __init__(
        self,
        function,
        /,
        *args,
        seed=1,
        newdata=None,
        sample_kind="Rejection",
        probes=(),
        fails=False,
        needs_r=None,
        r_packages=(),
        **kwargs,
    ):
        self.fails, self.needs_r, self.r_packages = fails, needs_r, r_packages
        self.run = functools.partial(
            run_comparison,
            function,
            args,
            kwargs,
            seed,
            newdata,
            sample_kind=sample_kind,
            extra_probes=probes,
        )

    def check(self, ask_r):
        comparison = self.run(ask_r=ask_r)
        assert comparison.first_divergence is None, repr(comparison)
        assert (comparison.error is not None) == self.fails, repr(comparison)
        return comparison


def assert_agrees(function, /, *args, excused=None, **kwargs):
    """The same result as live R. Takes what `Case` takes.

    In a drawn test both sides may refuse the call, if few do: see `draws`. `excused` is asked about
    a comparison that differs, and sets the draw aside if R's own rounding decides the difference.
    """
    __tracebackhide__ = True
    comparison = Case(function, *args, **kwargs).run(ask_r=ask_live_r)
    if comparison.first_divergence is not None:
        assert excused is not None and excused(comparison), repr(comparison)
        note_refusal(f"R's rounding decides {comparison.first_divergence}")
    elif not comparison.ok:
        note_refusal(comparison.error or repr(comparison).splitlines()[1])
    return comparison


def r_eval(code, packages=(), **variables):
    """The value of R code, as `describe` in values.R gives it: "values", "names" and so on."""
    require_r_packages(*packages)
    nodes = {name: to_r(value) for name, value in variables.items()}
    return r_session().call("evaluate", R_SECONDS, text=code, packages=packages, variables=nodes)


def ask_live_r(packages, request):
    require_r_packages(*packages)
    return live_r(R_SECONDS)(packages, request)


def families():
    return sorted(module.name for module in pkgutil.iter_modules([str(HERE / "cases")]))


def cases_of(family):
    """A family's `CASES`: a dict from name to `Case`."""
    return importlib.import_module(f"tests.parity.cases.{family}").CASES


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
