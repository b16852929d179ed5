"""Makes NumPy's ``longdouble`` a plain double, as on Windows and Apple's processors."""

import numpy as np

np.longdouble = np.float128 = np.float64
