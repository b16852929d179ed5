"""Each portable BLAS gives the bits of an R that has it (scripts/record_blas.R)."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rcompat as rc


@pytest.mark.parametrize("blas", ["openblas", "openblas-avx512", "reference"])
def test_polynomials_as_recorded(blas):
    rc.set_blas(blas)
    rc.set_seed(1)
    for kind, size, bits in pd.read_csv(Path(__file__).parent / "blas" / f"{blas}.csv").to_numpy():
        if kind == "levels":
            found = rc.contr_poly(size)
        else:
            found = rc.model_matrix("~ poly(x, 3) - 1", {"x": rc.runif(size)})
        last_entries = np.ravel(np.asarray(found), "F")[-6:].tolist()
        assert last_entries == [float.fromhex(entry) for entry in bits.split()], (kind, size)
