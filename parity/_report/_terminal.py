"""A run as plain text. Users' names are never read as markup."""

from typing import Any

from rich.cells import cell_len

from .._bench._result import Benchmark
from ._sheets import Sheet, agreement_sheet, data_line, error_sheet


def data_text(datasets: dict[str, Any]) -> str:
    """What preparation did. Columns are listed for users' own data."""
    lines = []
    for name, data in datasets.items():
        lines.append(data_line(name, data))
        if "talk" not in data:
            lines += _aligned(
                [[f"  {column}", kind] for column, kind in data["columns"].items()], 2
            )
        lines += [f"  {note}" for note in data["notes"]]
    return "\n".join(lines)


def tables_text(result: Benchmark, statistic: str = "mean") -> str:
    sheets = [error_sheet(result, engine, statistic) for engine in result.engines]
    if result.compares:
        sheets.append(agreement_sheet(result))
    notes = result.manifest["notes"]
    return "\n\n".join([*map(_sheet_text, sheets), *(["\n".join(notes)] if notes else [])])


def as_text(result: Benchmark) -> str:
    return "\n\n".join(
        [data_text(result.manifest["datasets"]), tables_text(result), result.verdict]
    )


def _sheet_text(sheet: Sheet) -> str:
    return "\n".join([sheet.title, *_aligned([sheet.header, *sheet.rows], 1), *sheet.footnotes])


def _aligned(rows: list[list[str]], left_columns: int) -> list[str]:
    widths = [max(map(cell_len, column)) for column in zip(*rows)]

    def padded(place: int, cell: str) -> str:
        padding = " " * (widths[place] - cell_len(cell))
        return cell + padding if place < left_columns else padding + cell

    return ["  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows]
