"""R's rules for quotes, comments and escapes, which no library's CSV reader has.

A quote may open in the middle of a cell, there may be two kinds, and blanks may separate. So the
text is first made plain: quotes and comments go, and each character that quotes protected becomes
a byte that UTF-8 never uses. Arrow can then cut at every separator and line feed that is left.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from ..base._errors import ArgumentError

#: Stands where a quote opens that is never closed, or only by a quote that was not meant to.
OPEN_QUOTE = b"\xc1"
#: Keeps the place of ``""`` where blanks separate.
EMPTY_CELL = b"\xc0"
_STAND_INS = bytes(range(0xF5, 0x100))
QUOTED_LINE_FEED = _STAND_INS[:1]

_ESCAPE = re.compile(rb"\\([0-7]{1,3}|x[0-9A-Fa-f]{1,2}|.)", re.DOTALL)
_CONTROL_CODES = dict(zip(b"abfnrtv", b"\a\b\f\n\r\t\v"))


@dataclass(frozen=True)
class Dialect:
    """An empty ``sep`` means any run of blanks."""

    sep: bytes
    quotes: bytes
    comment: bytes
    escapes: bool

    def __post_init__(self) -> None:
        if len(self._protected) > len(_STAND_INS):
            raise ArgumentError("'quote' holds too many characters")
        if len(set(roles := self.sep + self.quotes + self.comment)) < len(roles):
            raise ArgumentError("'sep', 'quote' and 'comment_char' must not share a character")

    def plain(self, text: bytes) -> bytes:
        """The text without quotes and comments. Its line feeds are those that end rows."""
        if self.escapes:
            text = _ESCAPE.sub(self._unescaped, text)
        if not any(mark in text for mark in self.quotes + self.comment):
            return text
        return self._tokens.sub(self._rewritten, text).translate(None, self.quotes)

    def restored(self, plain: bytes) -> bytes:
        """With the characters that quotes protected."""
        return plain.translate(bytes.maketrans(_STAND_INS[: len(self._protected)], self._protected))

    @cached_property
    def _protected(self) -> bytes:
        return bytes(dict.fromkeys(b"\n \t" + self.sep + self.quotes + self.comment))

    @cached_property
    def _protecting(self) -> bytes:
        return bytes.maketrans(self._protected, _STAND_INS[: len(self._protected)])

    @cached_property
    def _quoted(self) -> bytes:
        """Between separators a quote is doubled to stand for itself; between blanks, escaped."""
        inside = rb"[^Q]++|QQ" if self.sep else rb"[^Q\\]++|\\."
        return self._for_each_quote(rb"Q(?>(?:%b)*)Q" % inside)

    def _for_each_quote(self, pattern: bytes) -> bytes:
        each = [pattern.replace(b"Q", rb"\x%02x" % quote) for quote in self.quotes]
        return b"|".join(each) or b"(?!)"

    @cached_property
    def _tokens(self) -> re.Pattern[bytes]:
        """A stretch of text that only has to lose its quotes; then one thing that needs more.

        Groups repeat inside atomic ones, because Python before 3.11.5 mismatches a possessive
        group. That costs memory for each repeat, so a stretch is bounded.
        """
        marks = re.escape(self.quotes + self.comment)
        if self.sep:
            harmless = rb"Q(?![ \t])[^\n%b]*+(?<![ \t])Q(?!Q)" % _in_hex(self.sep + self.quotes)
            quoted = self._quoted
        else:
            harmless = rb"(?<!\S)Q[^\s\\%b]++Q(?!\S)" % _in_hex(self.quotes)
            quoted = rb"(?<!\S)(?>(?:%b)+)" % self._quoted
        return re.compile(
            rb"(?P<easy>(?>(?:[^%b]++|%b){0,999}))(?:(?P<quoted>%b)|(?P<lone>%b)|[%b][^\n]*|)"
            % (marks, self._for_each_quote(harmless), quoted, self._for_each_quote(b"Q"), marks),
            re.DOTALL,
        )

    def _rewritten(self, token: re.Match[bytes]) -> bytes:
        easy, quoted, lone = token.groups()
        if lone:
            start = token.start("lone")
            is_inside_a_word = not self.sep and token.string[start - 1 : start].strip()
            return easy + (lone.translate(self._protecting) if is_inside_a_word else OPEN_QUOTE)
        if not quoted:
            return easy
        if b"\n" in quoted and not self._is_whole_cell(token):
            return easy + OPEN_QUOTE + quoted
        if self.sep:
            quote = quoted[:1]
            return easy + quoted[1:-1].replace(2 * quote, quote).translate(self._protecting)
        for cell in re.findall(self._quoted, quoted, re.DOTALL):
            inside = cell[1:-1].replace(b"\\" + cell[:1], cell[:1])
            easy += (inside.translate(self._protecting) or EMPTY_CELL) + b" "
        return easy

    def _is_whole_cell(self, token: re.Match[bytes]) -> bool:
        """Else two stray quotes, as in 5" and 7", have met and swallowed the rows between them."""
        text, (start, end) = token.string, token.span("quoted")
        if not self.sep:
            return text[end] in b" \t\n" + self.comment
        blanks = b" \t".replace(self.sep, b"")
        while start and text[start - 1] in blanks:
            start -= 1
        while text[end] in blanks:
            end += 1
        ends = b"\n" + self.sep
        return text[start - 1] in ends and text[end] in ends + self.comment

    def _unescaped(self, escape: re.Match[bytes]) -> bytes:
        code = escape[1]
        if code[0] in b"01234567" or len(code) > 1:
            return chr(int(code[1:], 16) if code[:1] == b"x" else int(code, 8)).encode()
        if code in self.quotes:
            return escape[0]
        if code == self.comment:
            return code.translate(self._protecting)
        return bytes([_CONTROL_CODES.get(code[0], code[0])])


def _in_hex(characters: bytes) -> bytes:
    return b"".join(rb"\x%02x" % character for character in characters)
