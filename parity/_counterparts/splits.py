"""caret's and caTools' splits of the rows."""

from .._compare._probes import Counterpart, value_probe

COUNTERPARTS = dict.fromkeys(
    (
        "createDataPartition",
        "createFolds",
        "createMultiFolds",
        "createResample",
        "upSample",
        "downSample",
        "sample_split",
    ),
    Counterpart(value_probe()),
)
