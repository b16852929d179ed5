"""e1071's naiveBayes."""

from .._compare._probes import PRINT, Counterpart, Probe, fields
from .._compare._tolerances import BITS

COUNTERPARTS = {
    "naiveBayes": Counterpart(
        [
            *fields("apriori levels isnumeric"),
            *fields("tables", BITS),
            Probe("predict", "predict(fit, newdata)", lambda fit, new: fit.predict(new)),
            Probe(
                "predict, raw",
                'predict(fit, newdata, "raw")',
                lambda fit, new: fit.predict(new, "raw"),
                BITS,
            ),
            PRINT,
        ],
        formals=("e1071:::naiveBayes.default", "e1071:::naiveBayes.formula"),
    )
}
