"""Limits far above real use, so that a mistaken formula fails at once."""

from ..base._errors import FormulaError

MAX_NESTING = 100
#: Of terms, of a model matrix's columns, and of the levels that a function makes.
MAX_COLUMNS = 100_000
#: Variables written into terms, repeats included, while one formula is expanded.
MAX_EXPANSION_WORK = 5_000_000
#: Of a vector that ``:``, ``seq`` or ``rep`` makes.
MAX_LENGTH = 10_000_000


def check_limit(count: float, limit: int, what: str) -> None:
    if not count <= limit:
        raise FormulaError(f"too many {what}: the limit is {limit:,}")
