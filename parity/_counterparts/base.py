"""R's own functions."""

from typing import Any

from .._compare._probes import Counterpart, value_probe
from .._r._nodes import Node, r_call, r_matrix, to_r


def _population(items: Any) -> Node:
    node = to_r(items)
    return r_call("as.character", node) if node["kind"] == "text" else node


COUNTERPARTS = {
    "runif": Counterpart(value_probe()),
    "rnorm": Counterpart(value_probe()),
    "sample": Counterpart(value_probe(), {"x": _population}),
    "scale": Counterpart(value_probe(), {"x": r_matrix}),
    "max_col": Counterpart(value_probe(), {"m": r_matrix}),
}
