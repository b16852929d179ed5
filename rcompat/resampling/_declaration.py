"""Tuning and estimates of error."""

from ..declarations import Family, ResultClass

FAMILY = Family(
    "resampling",
    __package__,
    other_results=(
        ResultClass(
            "Tuning",
            __package__,
            ("tune", "summary.tune"),
            reader="read_tuning",
            writer="write_tuning",
        ),
        ResultClass(
            "ErrorEstimate", __package__, ("cvclass", "cvreg", "bootestclass", "bootestreg")
        ),
    ),
    helpers=("tune_control", "control_errorest"),
)
