"""What stands in for glibc's `tan` and inverse circular functions on other systems."""

import numpy as np
import pytest

import rcompat as rc
from rcompat.base._maths import elementwise
from rcompat.jit import _nearest_angles
from tests.parity.support import r_eval


@pytest.mark.live
@pytest.mark.parametrize("name, limit", [("tan", 100), ("asin", 1), ("acos", 1), ("atan", 20)])
def test_the_nearest_double_is_nearly_always_rs(name, limit):
    edges = [0.0, 1e-300, 1.0, -1.0, 1 - 2.0**-53, 2.0**-53 - 1]
    x = np.append(rc.runif(20000, -limit, limit), edges)
    of_r = r_eval(f"{name}(x)", x=x)["values"]
    found = elementwise(getattr(_nearest_angles, name))(x)
    assert np.mean(found != of_r) <= 0.003
    assert (abs(found - of_r) <= np.spacing(abs(of_r))).all()
