"""Principal components. They predict no response, so they are not among the learners."""

from ...declarations import Family, ResultClass

FAMILY = Family(
    "components",
    __package__,
    other_results=(
        ResultClass(
            "Prcomp", __package__, ("prcomp",), reader="read_prcomp", writer="write_prcomp"
        ),
    ),
    helpers=("biplot", "screeplot"),
)
