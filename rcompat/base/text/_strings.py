"""Text as a console shows it: widths, padding, escapes and filled paragraphs."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any, Literal

import pandas as pd

LINE_WIDTH = 80

Justify = Literal["left", "right", "centre"]

_ESCAPES = {code: f"\\{code:03o}" for code in (*range(32), 127)} | {
    ord(character): "\\" + letter for character, letter in zip("\a\b\f\n\r\t\v\\", "abfnrtv\\")
}
_SENTENCE_END = re.compile(r"""[.?!][)"']?$""")


def display_width(text: str) -> int:
    """The console columns that `text` takes: `nchar(text, "width")`."""
    return len(text) if text.isascii() else sum(map(_character_width, text))


def _character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1


def widest(texts: Iterable[str]) -> int:
    """The largest display width among `texts`, or 0."""
    return max(map(display_width, texts), default=0)


def pad(text: str, width: int, justify: Justify = "left") -> str:
    """Fill `text` with spaces up to a display width."""
    spare = max(width - display_width(text), 0)
    before = {"left": 0, "right": spare, "centre": spare // 2}[justify]
    return " " * before + text + " " * (spare - before)


def format_strings(texts: Iterable[str], width: int = 0, justify: Justify = "left") -> list[str]:
    """R's `format` of a character vector: all padded to one width."""
    texts = list(texts)
    width = max(width, widest(texts))
    return [pad(text, width, justify) for text in texts]


def shown(value: Any, quote: bool = False, na: str | None = None) -> str:
    """A string or label as `print` shows it, with backslashes and control codes escaped."""
    if pd.isna(value):
        return na if na is not None else "NA" if quote else "<NA>"
    text = str(value).translate(_ESCAPES)
    return '"' + text.replace('"', '\\"') + '"' if quote else text


def strwrap(
    text: str, width: int = 72, indent: int = 0, exdent: int = 0, prefix: str = ""
) -> list[str]:
    """R's `strwrap`: lines narrower than `width`, with an empty one between paragraphs."""
    lines: list[str] = []
    for paragraph in re.split(r"\n[ \t\n]*\n", text):
        if lines:
            lines.append("")
        lines += _fill(paragraph, width, indent, exdent)
    return [prefix + line for line in lines]


def _fill(paragraph: str, width: int, indent: int, exdent: int) -> list[str]:
    lines: list[str] = []
    gap = ""
    for word, spaces in re.findall(r"([^ \t\n]+)([ \t\n]*)", paragraph):
        if lines and display_width(lines[-1] + gap + word) < width:
            lines[-1] += gap + word
        else:
            lines.append(" " * (exdent if lines else indent) + word)
        gap = "  " if len(spaces) > 1 and _SENTENCE_END.search(word) else " "
    return lines or [""]
