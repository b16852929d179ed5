"""Run R's originals beside rcompat, and check the two against each other.

The public names are those of ``__all__``, listed in ``__init__.pyi``.
"""

import lazy_loader as _lazy_loader

__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
