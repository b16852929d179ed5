"""Splits R code into tokens."""

import math
import re
from typing import NamedTuple

from ..base._decimals import read_number
from ..base._errors import FormulaError
from ..base._labels import label
from ._syntax import CONSTANTS, ESCAPES, Constant, Name, Node, Number, Text, is_syntactic

_TOKEN = re.compile(
    r"""
      (?P<space>  \s+ )
    | (?P<number> (?: 0[xX][0-9a-fA-F]+ | (?:[0-9]+\.?[0-9]*|\.[0-9]+) (?:[eE][-+]?[0-9]+)? ) L? )
    | (?P<word>   [\w.]+ (?:::[\w.]+)? )
    | (?P<quoted> (?P<quote>["'`]) (?:\\.|(?!(?P=quote))[^\\])* (?P=quote) )
    | (?P<symbol> %[^%\n]*% | \*\* | [=!<>]= | <- | && | \|\| | . )
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(
    r"""\\(?: (?P<octal>[0-7]{1,3})
            | (?P<hex>x[0-9a-fA-F]{1,2} | u[0-9a-fA-F]{1,4} | U[0-9a-fA-F]{1,8}
                      | [uU]\{[0-9a-fA-F]{1,8}\})
            | . )""",
    re.VERBOSE | re.DOTALL,
)
_HINTS = {
    "=": "'==' compares",
    "<-": "for a comparison, write '< -'",
    "&&": "use '&'",
    "||": "use '|'",
    **dict.fromkeys("\"'`", "the quote is never closed"),
}
_SHOWN_AROUND = 30


class Token(NamedTuple):
    """``operand`` is set for a name or a literal; any other token is known by its ``text``."""

    text: str
    start: int
    operand: Node | None = None


def tokenise(code: str) -> list[Token]:
    """The tokens of ``code``, and a last one whose text is empty."""
    tokens = []
    for match in _TOKEN.finditer(code):
        text, start = match[0], match.start()
        if match.lastgroup == "number":
            tokens.append(Token(text, start, _number(text)))
        elif match.lastgroup == "word":
            tokens.append(Token(text, start, _word(text)))
        elif match.lastgroup == "quoted":
            tokens.append(Token(text, start, _quoted(text)))
        elif match.lastgroup == "symbol":
            tokens.append(Token("^" if text == "**" else text, start))
    return [*tokens, Token("", len(code))]


def unexpected(token: Token, code: str) -> FormulaError:
    context = code[max(token.start - _SHOWN_AROUND, 0) : token.start + _SHOWN_AROUND]
    what = repr(token.text[:_SHOWN_AROUND]) if token.text else "end"
    hint = _HINTS.get(token.text)
    if token.text[:1].isalnum() or token.text[:1] == "_":
        hint = "a name that R does not allow goes in backticks"
    return FormulaError(f"unexpected {what} in {context!r}" + (f": {hint}" if hint else ""))


def _word(text: str) -> Node | None:
    if text in CONSTANTS:
        return Constant(text)
    return Name(text) if is_syntactic(text) else None


def _quoted(text: str) -> Node:
    content = _ESCAPE.sub(_unescaped, text[1:-1])
    if "\0" in content:
        raise FormulaError("names and strings cannot hold a NUL character")
    if text == "``":
        raise FormulaError("a variable's name cannot be empty")
    return Name(content) if text[0] == "`" else Text(content)


def _unescaped(match: re.Match[str]) -> str:
    if match["octal"] or match["hex"]:
        code = int(match["octal"], 8) if match["octal"] else int(match["hex"][1:].strip("{}"), 16)
        if code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF:
            return chr(code)
    elif (letter := match[0][1]) in ESCAPES or letter in "\"'`":
        return ESCAPES.get(letter, letter)
    raise FormulaError(f"'{match[0]}' is not an escape that R knows")


def _number(text: str) -> Number:
    digits = text.removesuffix("L")
    value = _read_as_r_does(digits)
    if digits != text and value.is_integer() and value < 2**31:
        return Number(value, f"{int(value)}L", str(int(value)), integer=True)
    short = label(value)
    exact = math.isinf(value) or _read_as_r_does(short) == value
    return Number(value, short if exact else digits, short)


def _read_as_r_does(digits: str) -> float:
    """R gathers the digits and scales them in 80 bits, so it rounds twice; ``float`` does not."""
    if len(digits) > 400:
        raise FormulaError(f"the number {digits[:_SHOWN_AROUND]}... has too many digits")
    return float(digits) if digits.isdigit() and len(digits) <= 15 else read_number(digits)
