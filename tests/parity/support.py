"""Cases, and the two ways to check one: against live R, or against what R once answered."""

import functools
import importlib
import pkgutil
import re
from collections import ChainMap
from pathlib import Path

from parity._compare._run import live_r, run_comparison
from parity._r._conversion import to_r
from parity._r._session import r_session
from rcompat.base import collation
from tests.parity.arrivals import rearranged
from tests.parity.draws import is_drawing, note_refusal
from tests.parity.recordings import recorded_r as recorded_r
from tests.r_packages import r_is_at_least as r_is_at_least
from tests.r_packages import require_r_packages

HERE = Path(__file__).parent
R_SECONDS = 120


class Case:
    """A call as `parity.compare` takes it.

    `probes` are asked after the counterpart's own. `fails` says that both sides refuse the call.
    `needs_r` is the first R version, such as "4.5", whose packages behave as the reference does.
    `older_r` then says all that differs before it: a dict from a pattern for the names of fields to
    text in their differences.
    `unverified` names what the comparison must list as not compared.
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
        state=None,
        probes=(),
        fails=False,
        unverified=(),
        needs_r=None,
        older_r=None,
        r_packages=(),
        **kwargs,
    ):
        self.fails, self.needs_r, self.r_packages = fails, needs_r, r_packages
        self.older_r, self.unverified = older_r or {}, tuple(unverified)
        self.run = functools.partial(
            run_comparison,
            function,
            args,
            kwargs,
            seed,
            newdata,
            sample_kind=sample_kind,
            state=state,
            extra_probes=probes,
        )

    def check(self, ask_r):
        comparison = self.run(ask_r=ask_r)
        assert comparison.first_divergence is None, repr(comparison)
        assert (comparison.error is not None) == self.fails, repr(comparison)
        assert self.fails or comparison.unverified == self.unverified, repr(comparison)
        return comparison

    def check_known_difference(self, ask_r):
        comparison = self.run(ask_r=ask_r)
        shown = set()
        for field, detail in comparison.table.query("not ok")[["field", "detail"]].to_numpy():
            known = {
                p for p, text in self.older_r.items() if re.fullmatch(p, field) and text in detail
            }
            assert known, f"`older_r` does not list this difference in {field}: {detail}"
            shown |= known
        assert shown and shown == set(self.older_r), f"a listed difference is gone: {comparison!r}"


def assert_agrees(function, /, *args, excused=None, **kwargs):
    """The same result as live R. Takes what `Case` takes.

    In a drawn test both sides may refuse the call, if few do: see `draws`. `excused` is asked about
    a comparison that differs, and sets the draw aside if R's own rounding decides the difference.
    A drawn call that agrees is made once more, with its values in another form: see `arrivals`.
    """
    __tracebackhide__ = True
    answers = []

    def ask(packages, request):
        answers.append(ask_live_r(packages, request))
        return answers[-1]

    comparison = Case(function, *args, **kwargs).run(ask_r=ask)
    if comparison.first_divergence is not None:
        assert excused is not None and excused(comparison), repr(comparison)
        note_refusal(f"R's rounding decides {comparison.first_divergence}")
    elif not comparison.ok:
        note_refusal(comparison.error or repr(comparison).splitlines()[1])
    elif is_drawing():
        args, kwargs, form = rearranged(args, kwargs)
        again = Case(function, *args, **kwargs).run(ask_r=lambda *_: answers[0])
        assert again.ok, f"with {form}: {again!r}"
    return comparison


def r_eval(code, packages=(), **variables):
    """The value of R code, as `describe` in values.R gives it: "values", "names" and so on."""
    require_r_packages(*packages)
    nodes = {name: to_r(value) for name, value in variables.items()}
    code = f"harness$use_collation('{collation()}')\n{code}"  # the worker outlives each test
    return r_session().call("evaluate", R_SECONDS, text=code, packages=packages, variables=nodes)


def ask_live_r(packages, request):
    require_r_packages(*packages)
    return live_r(R_SECONDS)(packages, request)


def families():
    return sorted(module.name for module in pkgutil.iter_modules([str(HERE / "cases")]))


def cases_of(family):
    """A family's `CASES`: a dict from name to `Case`."""
    return importlib.import_module(f"tests.parity.cases.{family}").CASES


def older_formals():
    """Where an R before the reference has other arguments: function -> argument -> reason.

    A family that has such a function lists it in `OLDER_FORMALS`, beside its `CASES`.
    """
    modules = (importlib.import_module(f"tests.parity.cases.{family}") for family in families())
    return ChainMap(*(getattr(module, "OLDER_FORMALS", {}) for module in modules))
