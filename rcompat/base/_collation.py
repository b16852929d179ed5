"""How R sorts text: by ICU's root order, or by code points."""

import functools
from collections.abc import Callable, Iterable

from ._settings import change_setting, collation


def set_collation(order: str) -> None:
    """Choose how text is sorted into factor levels, as R's ``LC_COLLATE`` does.

    Parameters
    ----------
    order
        ``"ICU"``, the default, is R's order in English and most other locales: ``a, A, b, B``.
        ``"C"`` is the order of code points: ``A, B, a, b``. It lasts, and reaches workers.
    """
    change_setting("collation", order, "order")


def sorted_labels(labels: Iterable[str]) -> list[str]:
    """R's ``sort`` of text. Labels that collate alike (two encodings of é) keep their order."""
    if collation() == "C":
        return sorted(labels)
    return sorted(sorted(labels) if isinstance(labels, set) else labels, key=_sort_key())


@functools.cache
def _sort_key() -> Callable[[str], bytes]:
    import icu

    return icu.Collator.createInstance(icu.Locale.getRoot()).getSortKey
