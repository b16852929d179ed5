import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcompat import FormulaError
from rcompat.formula import canonical_text, quote_name
from rcompat.formula._functions import FUNCTIONS
from rcompat.formula._parser import parse_expression
from rcompat.formula._syntax import Name


@pytest.mark.parametrize(
    "text, canonical",
    [
        ("y~a+b*c/d:e", "y ~ a + b * c/d:e"),
        ("  ~\n(a + b) ** 2 ", "~(a + b)^2"),
        ("`y`~`a b`%in%a.b", "y ~ `a b` %in% a.b"),
        ("x%%2L==1&!f%in%c('a',\"b\")", 'x%%2L == 1 & !f %in% c("a", "b")'),
        ("poly(x,'degree'=2.0)+1e5+.50+0xff", "poly(x, degree = 2) + 1e+05 + 0.5 + 255"),
        (r"f == 'it\'s \u00e9\t\"'", r'''f == "it's é\t\""'''),
        ("x > 0.12345678901234568", "x > 0.12345678901234568"),
        ("f == '~'", 'f == "~"'),
        ("x< -1", "x < -1"),
    ],
)
def test_canonical_text(text, canonical):
    assert canonical_text(text) == canonical
    assert canonical_text(canonical) == canonical


@pytest.mark.parametrize(
    "text, message",
    [
        ("y ~", "unexpected end"),
        ("y ~ (x", "unexpected end"),
        ("y ~ x z", "backticks"),
        ("y ~ _x", "backticks"),
        ("y ~ x ~ z", "unexpected '~'"),
        ("y ~ `x", "never closed"),
        ("y ~ ``", "cannot be empty"),
        ("d$y ~ d$1", "unexpected"),
        ("y ~ x[1", "end"),
        ("f = 'a'", "'==' compares"),
        ("x<-1", "write '< -'"),
        ("a && b", "use '&'"),
        ("0 < x < 1", "unexpected '<'"),
        ("y ~ log(x,)", "unexpected ')'"),
        ("y ~ lgo(x) + sqr(x)", "no function lgo()"),
        ("y ~ sqr(x)", "did you mean sqrt()?"),
        (r"f == '\q'", "not an escape"),
        (r"f == '\0'", "NUL"),
        ("x > " + "1" * 500, "too many digits"),
    ],
)
def test_errors_say_what_is_wrong(text, message):
    with pytest.raises(FormulaError, match=re.escape(message)):
        canonical_text(text)


@pytest.mark.parametrize(
    "text",
    [
        "y ~ print(x)",
        "y ~ I(print(x))",
        "y ~ base::print(x)",
        "y ~ base::pi",
        "y ~ `print`(x)",
        "y ~ 'print'(x)",
        "y ~ (print)(x)",
        "y ~ I(print)(x)",
        "y ~ x %o% z",
        "y ~ x |> print()",
        "y ~ x; print(x)",
        "y ~ {x}",
        "y ~ I(x -> z)",
        "y ~ I(function(x) x)",
        "y ~ r'(x)'",
        "y ~ x # note",
    ],
)
def test_no_other_call_gets_through(text):
    with pytest.raises(FormulaError):
        canonical_text(text)


@given(st.text("aT1._ `'\"\\\n\x01\x7f(#é²٣", min_size=1))
def test_any_name_can_be_quoted(name):
    assert parse_expression(quote_name(name)) == Name(name)


PIECES = [*"()`'\"\\,=~+-*/^:!<>&| .1L", "x", "%in%", "log(", "print(", "'a'", "`a b`", "TRUE"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=7).map("".join), min_size=20))
def test_any_text_is_refused_or_reprinted_with_listed_calls_only(texts):
    for text in texts:
        try:
            canonical = canonical_text(text)
        except FormulaError:
            continue
        assert canonical_text(canonical) == canonical
        unquoted = re.sub(r"""(["`])(\\.|(?!\1).)*\1""", "quoted", canonical)
        assert set(re.findall(r"([\w.]+)\s*\(", unquoted)) <= set(FUNCTIONS)
