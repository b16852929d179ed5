"""Tuning and estimates of error."""

from ..declarations import Family, ResultClass

FAMILY = Family(
    "resampling",
    __package__,
    other_results=(
        ResultClass("Tuning", __package__, ("tune",)),
        ResultClass(
            "ErrorEstimate", __package__, ("cvclass", "cvreg", "bootestclass", "bootestreg")
        ),
    ),
    helpers=("tune_control", "control_errorest"),
)
