"""R's own functions."""

from .._compare._probes import Counterpart, value_probe
from .._r._conversion import r_matrix

COUNTERPARTS = {
    "runif": Counterpart(value_probe()),
    "rnorm": Counterpart(value_probe()),
    "sample": Counterpart(value_probe()),
    "scale": Counterpart(value_probe(), {"x": r_matrix}),
    "max_col": Counterpart(value_probe(), {"m": r_matrix}),
}
