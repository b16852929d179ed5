"""Labels win over positions."""

from collections import Counter, namedtuple

import numpy as np
import pandas as pd
import pytest

from rcompat import ArgumentError
from rcompat.base._arguments import matrix_by_name, vector_by_name

RACES = ("white", "black", "other")
TEXT = pd.Series(["other"] * 3 + ["black"] * 2 + ["white"], name="race")
FRAME = TEXT.to_frame()


@pytest.mark.parametrize(
    "counts",
    [
        Counter(TEXT),
        TEXT.value_counts(),
        TEXT.astype(pd.CategoricalDtype([*RACES, "unused"])).value_counts(),
        TEXT.value_counts().to_frame(),
        TEXT.value_counts().to_frame().T,
        TEXT.value_counts().reset_index(),
        FRAME.value_counts(),
        FRAME.groupby("race").size(),
        namedtuple("Counts", "black white other")(2, 1, 3),
        pd.Series([1, 2, 3]),
        [1, 2, 3],
    ],
)
def test_counts_arrive_in_the_order_of_the_classes(counts):
    assert vector_by_name(counts, RACES, "prior").tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("index", "classes", "expected"),
    [
        ([True, False], ("FALSE", "TRUE"), [2, 1]),
        ([True, False], ("False", "True"), [2, 1]),
        ([1.0, 0.0], ("0", "1"), [2, 1]),
        ([100000, 5], ("5", "1e+05"), [2, 1]),
        ([1e5, 5.0], ("5", "100000"), [2, 1]),
        (None, ("1", "0"), [2, 1]),
        (None, ("1", "2"), [1, 2]),
    ],
)
def test_classes_that_are_not_text(index, classes, expected):
    assert vector_by_name(pd.Series([1, 2], index), classes, "prior").tolist() == expected


@pytest.mark.parametrize(
    "labels",
    [["white", "black", "Other"], ["white", "black"], [*RACES, "white"], [*RACES, None], [2, 0, 1]],
)
def test_labels_that_do_not_fit_are_refused(labels):
    with pytest.raises(ArgumentError, match="the names of 'prior' must be"):
        vector_by_name(pd.Series(1.0, labels), RACES, "prior")


def test_a_matrix_is_matched_on_both_sides():
    loss = pd.DataFrame(np.arange(9.0).reshape(3, 3), RACES, RACES)
    shuffled = loss.iloc[[2, 0, 1], [1, 0, 2]]
    columns_only = loss.iloc[[2, 0, 1], [2, 0, 1]].reset_index(drop=True)
    for given in (shuffled, shuffled.to_dict(), columns_only, pd.DataFrame(loss.to_numpy())):
        assert matrix_by_name(given, RACES, "loss").tolist() == loss.to_numpy().tolist()
    with pytest.raises(ArgumentError, match="the names of 'loss' must be"):
        matrix_by_name(loss.rename(index=str.upper), RACES, "loss")
