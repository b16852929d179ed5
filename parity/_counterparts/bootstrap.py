"""The package boot.

R cannot run a Python function, so one that is passed gives its R code in the attribute ``in_r``.
"""

import re
from typing import Any

from .._compare._probes import Counterpart, Probe, fields, when
from .._compare._tolerances import NUMERICAL
from .._r._conversion import r_call, to_r

# These methods read the call's arguments, so the call cannot be blanked out beforehand.
_CALL = r"(?s)(Call:|CALL : )\n.*?\n\n"


def _function(function: Any) -> Any:
    if function is None or not hasattr(function, "in_r"):
        return to_r(function)
    return r_call(f"function() {function.in_r}")


def text_probe(name: str, r: str, python: Any) -> Probe:
    """What the R expression prints, without the call."""
    code = f"""text <- paste(capture.output(print({r})), collapse = "\\n")
cat(sub("{_CALL}", "", text, perl = TRUE))"""
    return Probe(name, code, lambda fit, _: print(re.sub(_CALL, "", str(python(fit)), count=1)))


_PRINT = text_probe("print", "fit", lambda fit: fit)

COUNTERPARTS = {
    "boot": Counterpart(
        [
            Probe("t0", "as.double(unlist(fit$t0))", lambda fit, _: fit.t0, NUMERICAL),
            *fields("t", NUMERICAL),
            *fields("R sim"),
            _PRINT,
        ],
        dict.fromkeys(["statistic", "ran_gen"], _function),
    ),
    "boot_ci": Counterpart(
        [
            Probe("intervals", "!is.null(fit)", lambda fit, _: fit is not None),
            *when(
                lambda fit, _: fit is not None,
                *fields("R"),
                *fields("t0 normal basic student percent bca", NUMERICAL),
                _PRINT,
                guard="!is.null(fit)",
            ),
        ],
        dict.fromkeys(["h", "hdot", "hinv"], _function),
    ),
    "cv_glm": Counterpart([*fields("K"), *fields("delta", NUMERICAL)], {"cost": _function}),
}
COUNTERPARTS |= {
    "Boot": COUNTERPARTS["boot"],
    "BootCI": COUNTERPARTS["boot_ci"],
    "GlmCrossValidation": COUNTERPARTS["cv_glm"],
}
