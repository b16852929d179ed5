"""Output made of text and tables: as R prints it, and as HTML for a notebook."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias

from ..base.text import Cells

Parts: TypeAlias = list[str | Cells]

#: Notebooks would set what lies between two dollar signs, as in ``d$x + d$z``, as mathematics.
_NO_MATHEMATICS = "tex2jax_ignore mathjax_ignore"


def as_text(parts: Parts) -> str:
    return "".join(map(str, parts))


def as_html(parts: Parts) -> str:
    body = "".join(_lines(part) if isinstance(part, str) else _table(part) for part in parts)
    return f'<div class="{_NO_MATHEMATICS}">{body}</div>'


def _lines(text: str) -> str:
    text = text.strip("\n")
    return f"<pre>{escape(text)}</pre>" if text else ""


def _table(cells: Cells) -> str:
    head = _row("th", ["", *cells.columns])
    body = "".join(
        f"<tr>{_row('th', [name])}{_row('td', texts)}</tr>"
        for name, texts in zip(cells.rows, cells.texts)
    )
    table = f'<table class="dataframe"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    return table + _lines(cells.legend.removeprefix("---"))


def _row(tag: str, texts: Iterable[object]) -> str:
    return "".join(f"<{tag}>{escape(str(text).strip())}</{tag}>" for text in texts)
