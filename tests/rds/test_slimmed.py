"""Models without the parts that R's predictions for new rows do not use."""

import pickle
import re

import numpy as np
import pytest

import rcompat as rc
from rcompat.conversion import from_r
from rcompat.robject import doubles, list_of, read_file, strings, with_attributes
from tests.rds.support import SAVED, answers_in, ask

FOLDER = SAVED / "4.5"
GLM = (
    "y model residuals fitted.values effects qr$qr linear.predictors weights prior.weights data R "
    "family$variance family$dev.resids family$aic family$validmu"
)
FOREST = "predicted y votes oob.times err.rate confusion mse rsq"
DISPENSABLE = {
    "glm_binomial": f"{GLM} call control deviance aic",
    "glm_power": GLM,
    "forest_classes": FOREST,
    "forest_numbers": FOREST,
    "rpart_classes": "where y call cptable functions control$xval variable.importance",
    "rpart_poisson": "where y",
    "nnet_classes": "fitted.values residuals call",
    "nnet_xy": "fitted.values residuals",
    "multinom": "fitted.values residuals weights Hessian",
    "svm_classes": "fitted decision.values call",
    "bagging_classes": "X",
    "lda": "call",
}


def without(holder, path, emptied=False):
    name, _, rest = path.partition("$")
    parts = dict(holder.items())
    if rest:
        parts[name] = without(parts[name], rest, emptied)
    elif emptied and name in parts:
        parts[name] = doubles([])
    else:
        parts.pop(name, None)
    return with_attributes(list_of(parts), {**holder.attributes, "names": strings(parts)})


def slimmed(case, paths, emptied=False):
    saved = read_file(FOLDER / f"{case}.rds").objects[""]
    for path in paths:
        saved = without(saved, path, emptied)
    return saved


def answer(fit, case, question):
    return np.asarray(ask(fit, FOLDER, case, question))


@pytest.mark.parametrize("case", DISPENSABLE)
def test_slimmed_model_predicts_and_else_answers_rightly_or_names_the_part(case):
    whole, paths = rc.readRDS(FOLDER / f"{case}.rds"), DISPENSABLE[case].split()
    needed = {"predict", "response", "prob", "probs", "class", "posterior"}
    for removed in (paths, *([path] for path in paths if path != "call")):
        fit = pickle.loads(pickle.dumps(from_r(slimmed(case, removed))))
        assert repr(fit)
        for question in answers_in(FOLDER)[case].keys() - {"rows"}:
            try:
                found = answer(fit, case, question)
            except rc.RCompatError as error:
                assert question not in needed, (removed, question)
                assert re.search("without|lacks|Hessian|keepX", str(error)), (removed, question)
                continue
            expected = answer(whole, case, question)
            if (case, question) == ("glm_binomial", "residuals") and "y" in removed:
                # As in R, a rebuilt response may be rounded past 0 or 1, which gives NaN.
                assert np.isnan(found).mean() < 0.5
                expected = np.where(np.isnan(found), np.nan, expected)
            if found.dtype.kind == "f":
                np.testing.assert_allclose(found, expected, atol=1e-10, err_msg=question)
            elif question in needed:
                np.testing.assert_array_equal(found, expected, question)


def test_missing_part_is_named():
    fit = from_r(slimmed("glm_binomial", GLM.split()))
    assert str(fit) == str(rc.readRDS(FOLDER / "glm_binomial.rds"))
    with pytest.raises(rc.ReadError, match=r"the glm was saved without its 'fitted\.values'"):
        rc.fitted(fit)


def test_butchered_model_with_emptied_fields():
    saved = slimmed("glm_binomial", ["y", "fitted.values"], emptied=True)
    fit = from_r(with_attributes(saved, {"class": strings(["butchered_glm", "glm", "lm"])}))
    whole = rc.readRDS(FOLDER / "glm_binomial.rds")
    np.testing.assert_array_equal(*(answer(x, "glm_binomial", "predict") for x in (fit, whole)))


def test_tree_of_rpart_3_has_no_node_probabilities():
    saved = slimmed("rpart_classes", [])
    frame, whole = saved.get("frame"), from_r(saved)
    responses = frame.get("yval2")
    shorter = responses.value.reshape(responses.shape, order="F")[:, :-1]
    frame.value[frame.names.index("yval2")] = doubles(shorter)
    np.testing.assert_allclose(from_r(saved).frame["yval2.nodeprob"], whole.frame["yval2.nodeprob"])


def test_model_taken_out_of_caret_s_train_warns():
    saved = slimmed("lda", [])
    marks = {"problemType": strings("Classification"), "tuneValue": list_of({})}
    with pytest.warns(rc.RCompatWarning, match="finalModel"):
        from_r(list_of(dict(saved.items()) | marks, ["lda"]))
