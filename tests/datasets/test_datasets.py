from pathlib import Path

import numpy as np
import pytest

from rcompat import ArgumentError, datasets
from tests.parity.support import r_eval

FILES = Path(datasets.__file__).parent / "data"


def test_every_file_has_a_name_and_a_credit():
    stems = {path.name.removesuffix(".json.gz").removesuffix(".csv") for path in FILES.iterdir()}
    assert stems == set(datasets.names())
    assert all(datasets.credit(name) for name in stems)


def test_breast_cancer_has_mlbenchs_types():
    cancer = datasets.load("BreastCancer")
    assert (len(cancer), len(cancer.dropna())) == (699, 683)
    assert cancer.Id[0] == "1000025"
    assert cancer["Cl.thickness"].cat.ordered
    assert not cancer.Mitoses.cat.ordered
    assert cancer.Mitoses.cat.categories[-2:].tolist() == ["8", "10"]


def test_heart():
    heart = datasets.load("Heart")
    assert (heart.shape, len(heart.dropna())) == ((303, 14), 297)
    assert heart.sex.cat.categories.tolist() == ["female", "male"]


def test_each_load_is_a_new_frame():
    first = datasets.load("iris")
    first.iloc[0, 0] = np.nan
    assert datasets.load("iris").notna().all(axis=None)


@pytest.mark.parametrize(
    "name, message",
    [("PimaIndiansDiabetes", "withdrawn"), ("Iris", "did you mean 'iris'"), (None, "no data set")],
)
def test_names_that_are_not_bundled(name, message):
    with pytest.raises(ArgumentError, match=message):
        datasets.load(name)


@pytest.mark.live
@pytest.mark.parametrize("name", datasets.names())
def test_data_is_rs(name):
    """Integers with NA are doubles here, and the harness makes a factor of text."""
    same = r_eval(
        """
        if (name == "Heart") {
          Heart <- read.csv(heart, stringsAsFactors = TRUE, na.strings = c("", "NA"))
        } else {
          packages <- c("datasets", "MASS", "mlbench", "rpart")
          data(list = name, package = packages, envir = environment())
        }
        plain <- function(x) {
          if (is.character(x)) x <- factor(x)
          list(levels(x), is.ordered(x), is.logical(x), as.double(x))
        }
        identical(lapply(get(name), plain), lapply(ours, plain))
        """,
        name=name,
        heart=str(FILES / "Heart.csv"),
        ours=datasets.load(name),
    )
    assert same["values"][0]
