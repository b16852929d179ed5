"""Functions that apply to a model of any family."""

from .._compare._probes import Counterpart, value_probe
from .._compare._request import formula_code

COUNTERPARTS = {
    "update": Counterpart(
        value_probe(),
        {"object": formula_code, "formula_": formula_code},
        renamed={"formula_": "formula."},
        formals=("stats::update.default",),
        exceptions={"evaluate": "A call is not an object that Python could evaluate later."},
    ),
}
