"""Reading files, whose effect shows in the data."""

from ..declarations import Family

FAMILY = Family(
    "io",
    __package__,
    steps=(),
    unmarked=("base::readRDS", "base::load", "base::saveRDS", "base::save"),
)
