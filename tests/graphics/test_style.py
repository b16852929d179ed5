"""R's graphical arguments, as Matplotlib draws them."""

import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from rcompat import ArgumentError
from rcompat.graphics._style import Style, colour, colours


def drawn(**graphics):
    style, ax = Style("plot", graphics), Figure().add_subplot()
    for series in range(2):
        ax.plot([1, 2], [3, 4], **style.marks(series, type="b"))
    style.finish(ax, xlab="across", ylab="up").figure.draw_without_rendering()
    return ax


# rgb(t(col2rgb(value)), maxColorValue = 255) in R
@pytest.mark.parametrize(
    ("value", "in_r"),
    [(2, "#df536b"), (9, "#000000"), ("4", "#2297e6"), ("gray40", "#666666"), ("red3", "#cd0000")],
)
def test_colours_are_those_of_r(value, in_r):
    assert to_hex(colour(value)) == in_r


def test_a_palette_is_a_vector_a_factor_a_function_or_a_colour_map():
    assert colours(["red", 4], 3) == [colour("red"), colour(4), colour("red")]
    assert colours(pd.Series(["b", "a"], dtype="category"), 2) == [colour(2), colour(1)]
    assert colours(lambda count: ["blue"] * count, 2) == [colour("blue")] * 2
    assert len(set(colours("viridis", 4))) == 4


def test_titles_limits_and_scales():
    ax = drawn(main="$5 or $6", sub="s", xlab="x", ylim=(1, 10), log="y", las=2, mgp=(2, 1, 0))
    assert (ax.get_title(), ax.get_xlabel(), ax.get_ylabel()) == (r"\$5 or \$6", "x", "up")
    assert (ax.get_ylim(), ax.get_xscale(), ax.get_yscale()) == ((1, 10), "linear", "log")


def test_vectors_are_recycled_over_the_series():
    first, second = drawn(col=[2, "blue"], lty=range(1, 3), pch=[1, 17], lwd=3).lines
    assert (first.get_color(), second.get_color()) == (colour(2), colour("blue"))
    assert (first.get_linestyle(), second.get_linestyle()) == ("-", "--")
    assert (first.get_marker(), second.get_marker(), second.get_linewidth()) == ("o", "^", 3)
    assert first.get_markerfacecolor() == "none"


def test_every_symbol_is_drawn():
    style, ax = Style("plot", {"pch": [*range(128), "$", "é", ""]}), Figure().add_subplot()
    for series in range(131):
        ax.plot(series, 0, **style.marks(series))
    ax.figure.draw_without_rendering()
    assert sum(line.get_marker() == "none" for line in ax.lines) == 9


@pytest.mark.parametrize(
    "graphics",
    [{"col": "reddish"}, {"col": []}, {"pch": -1}, {"lty": "wavy"}, {"log": True}, {"ylim": 3}],
)
def test_a_bad_value_is_refused_by_name(graphics):
    with pytest.raises(ArgumentError, match=next(iter(graphics))):
        Style("plot", graphics)


def test_an_unknown_keyword_is_refused():
    with pytest.raises(TypeError, match="did you mean 'ylim'"):
        Style("plot", {"ylimm": (0, 1)})
