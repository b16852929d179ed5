"""R's classic learners in native Python: same seed, same model, no R installed.

The public names are those of ``__all__``, listed in ``__init__.pyi``. Each is imported on first
use, so a program pays only for the learners that it calls.
"""

import lazy_loader as _lazy_loader

__version__ = "0.1.0"

__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
