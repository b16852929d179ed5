"""R's classic learners in native Python: same seed, same model, no R installed.

The public names are those of ``__all__``, listed in ``__init__.pyi``. Each is imported on first
use, so a program pays only for the learners that it calls.
"""

import sys as _sys
from typing import Any as _Any

import lazy_loader as _lazy_loader

__version__ = "0.1.0"

_load, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> _Any:
    if name not in __all__ and not name.startswith("_"):
        from ._absent import absence

        if error := absence(name, __all__, _sys._getframe(1)):
            raise error
    return _load(name)
