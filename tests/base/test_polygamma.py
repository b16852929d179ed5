import numpy as np
import pytest

from rcompat.base._polygamma import digamma_and_trigamma
from tests.parity.support import r_eval


@pytest.mark.live
def test_digamma_and_trigamma_are_rs():
    x = np.concatenate([np.geomspace(1e-8, 1e9, 300), np.linspace(0.5, 14, 109)])
    digammas, trigammas = digamma_and_trigamma(x)
    np.testing.assert_allclose(
        digammas, r_eval("digamma(x)", x=x)["values"], rtol=1e-14, atol=2e-15
    )
    np.testing.assert_allclose(trigammas, r_eval("trigamma(x)", x=x)["values"], rtol=1e-14)
