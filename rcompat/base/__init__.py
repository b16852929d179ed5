"""R's values and arithmetic: the random stream, factors, sums, printing, conditions and settings.

``__init__.pyi`` lists what this layer offers to the harness. None of it is public to users.
"""

import lazy_loader as _lazy_loader

__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
