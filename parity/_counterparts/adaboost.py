"""AdaBoost, against the loop in adaboost.R."""

from .._compare._probes import Counterpart, Probe, fields
from .._compare._tolerances import BITS
from .tree import R_TREE_PARTS, tree_parts


def _prediction_probe(type: str) -> Probe:
    r = f'harness$predict_adaboost(fit, newdata, "{type}")'
    return Probe(f"predict {type}", r, lambda fit, newdata: fit.predict(newdata, type), BITS)


_PROBES = [
    Probe(
        "trees",
        f"lapply(fit$trees, {R_TREE_PARTS})",
        lambda fit, _: [tree_parts(tree) for tree in fit.trees],
        BITS,
    ),
    *fields("errors votes weights", BITS),
    *map(_prediction_probe, ("class", "prob")),
]

NEEDS_MATHS = True
COUNTERPARTS = {"adaboost": Counterpart(_PROBES, packages=("rpart",))}
