"""What an ensemble's R form needs of this family: saved trees that share their predictors."""

from collections.abc import Sequence

from ...base._labels import sorted_labels
from ...conversion._specs import SavedTerms
from ...robject import Fields, RObject
from ._model import Rpart
from ._predictors import Predictors
from ._r_form import levels_of_tree, predictors_of, rpart_of

__all__ = ["Predictors", "read_trees"]


def read_trees(saved: Sequence[RObject]) -> tuple[Predictors, tuple[Rpart, ...]]:
    """Of a text column each tree knows only the values in its own sample, so these are joined."""
    terms = SavedTerms(Fields.of(saved[0], "a bagged tree"))
    by_tree = [levels_of_tree(tree, terms) for tree in saved]
    levels = {
        name: sorted_labels({label for known in by_tree for label in known[name]})
        if terms.classes[name] == "character"
        else labels
        for name, labels in by_tree[0].items()
    }
    predictors = predictors_of(terms, levels)
    return predictors, tuple(rpart_of(tree, terms, predictors) for tree in saved)
