"""caret's preprocessing."""

from ...declarations import Family, ResultClass

FAMILY = Family(
    "preprocessing",
    __package__,
    other_results=(
        ResultClass(
            "PreProcess",
            __package__,
            ("preProcess",),
            reader="read_pre_process",
            writer="write_pre_process",
        ),
        ResultClass(
            "DummyVars",
            __package__,
            ("dummyVars",),
            reader="read_dummy_vars",
            writer="write_dummy_vars",
        ),
    ),
)
