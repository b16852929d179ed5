"""The package class (neighbours, vector quantisation, maps), and caret's nearest neighbours."""

from typing import Any

from ...declarations import (
    CLASSES,
    REGRESSION,
    Family,
    Learner,
    ResultClass,
    own_column,
    own_shares,
    predicting,
    public,
)


def _fit_codebook(
    x: Any, cl: Any, niter: int | None = None, alpha: float = 0.03, **start: Any
) -> Any:
    return public("lvq1")(x, cl, public("lvqinit")(x, cl, **start), niter, alpha)


def _keep_arguments(train: Any, cl: Any, **given: Any) -> dict[str, Any]:
    """knn has no model, so its fit is the arguments of its call."""
    return {"train": train, "cl": cl, "k": 1, "l": 0} | given


LVQ = Learner(
    name="lvq",
    function_name="lvq1",
    result=ResultClass(
        "Codebook",
        __package__,
        r_fields=("x", "cl"),
        reader="read_codebook",
        writer="write_codebook",
    ),
    responses=CLASSES,
    takes_formula=False,
    needs_scaling=True,
    fitter=_fit_codebook,
    predict_labels=predicting(),
)
KNN = Learner(
    name="knn",
    result=None,
    responses=CLASSES,
    takes_formula=False,
    needs_scaling=True,
    fitter=_keep_arguments,
    predict_labels=lambda arguments, test: public("knn")(test=test, **arguments),
)
KNN3 = Learner(
    name="knn3",
    result=ResultClass(
        "Knn3", __package__, ("knn3",), reader="read_knn3", writer="write_neighbours"
    ),
    responses=CLASSES,
    needs_scaling=True,
    predict_labels=predicting(type="class"),
    predict_probabilities=predicting(type="prob"),
    predict_shares=own_shares,
    predict_column=own_column,
)
KNNREG = Learner(
    name="knnreg",
    result=ResultClass(
        "Knnreg", __package__, ("knnreg",), reader="read_knnreg", writer="write_neighbours"
    ),
    responses=(REGRESSION,),
    needs_scaling=True,
    predict_numbers=predicting(),
    predict_column=own_column,
)

FAMILY = Family(
    "prototypes",
    __package__,
    learners=(LVQ, KNN, KNN3, KNNREG),
    other_results=(
        ResultClass("SOMModel", __package__, ("SOM",), reader="read_map", writer="write_map"),
        ResultClass("SOMGrid", __package__, ("somgrid",), reader="read_grid", writer="write_grid"),
    ),
    helpers=("somgrid",),
)
