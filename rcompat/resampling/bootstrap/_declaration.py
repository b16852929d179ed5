"""The package boot."""

from ...declarations import Family, ResultClass

FAMILY = Family(
    "bootstrap",
    __package__,
    other_results=(
        ResultClass("Boot", __package__, ("boot",), reader="read_boot", writer="write_boot"),
        ResultClass("BootCI", __package__, ("bootci",)),
        ResultClass("GlmCrossValidation", __package__),
    ),
)
