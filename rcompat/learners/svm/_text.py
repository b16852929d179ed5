"""What R prints for ``svm`` and ``ksvm``."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...base._labels import label
from ...base.text import as_nan, cat, r_round
from ._machine import C_CLASSES, EPS_REGRESSION, NU_CLASSES, NU_REGRESSION, ONE_CLASS
from .kernels._similarity import POLYNOMIAL, SIGMOID

if TYPE_CHECKING:
    from ._ksvm_model import KsvmModel
    from ._model import SvmModel

#: The names of e1071's codes.
TYPES = (
    "C-classification",
    "nu-classification",
    "one-classification",
    "eps-regression",
    "nu-regression",
)
KERNELS = ("linear", "polynomial", "radial", "sigmoid")


def svm_text(fit: SvmModel) -> str:
    settings = [
        ("SVM-Type", TYPES[fit.type], True),
        ("SVM-Kernel", KERNELS[fit.kernel], True),
        ("cost", fit.cost, fit.type in (C_CLASSES, EPS_REGRESSION, NU_REGRESSION)),
        ("degree", float(fit.degree), fit.kernel == POLYNOMIAL),
        # R goes by the type here, although gamma belongs to the kernel.
        ("gamma", fit.gamma, fit.type in (NU_CLASSES, ONE_CLASS, EPS_REGRESSION)),
        ("coef.0", fit.coef0, fit.kernel in (POLYNOMIAL, SIGMOID)),
        ("nu", fit.nu, fit.type in (NU_CLASSES, ONE_CLASS, NU_REGRESSION)),
    ]
    text = f"\nCall:\n{fit.call}\n\n\nParameters:\n"
    text += "".join(cat(f"{name:>11}: ", value, "\n") for name, value, shown in settings if shown)
    if fit.type == EPS_REGRESSION:
        text += cat("    epsilon: ", fit.epsilon, "\n\n")
        if fit.compprob:
            text += cat("Sigma: ", fit.sigma, "\n\n")
    return f"{text}\nNumber of Support Vectors:  {fit.tot_nSV}\n\n"


def svm_summary_text(fit: SvmModel) -> str:
    text = svm_text(fit)
    if fit.type < ONE_CLASS:
        text += cat(" (", fit.nSV, ")\n\n\nNumber of Classes: ", fit.nclasses, "\n\nLevels: \n")
        text += cat("", fit.levels)
    text += "\n\n"
    if fit.type == ONE_CLASS:
        text += "\nNumber of Classes: 1\n\n\n"
    heading = "{}-fold cross-validation on training data:\n\n"
    if fit.MSE is not None:
        text += heading.format(len(fit.MSE))
        text += cat("Total Mean Squared Error:", as_nan(fit.tot_MSE), "\n")
        text += cat("Squared Correlation Coefficient:", as_nan(fit.scorrcoeff), "\n")
        text += cat("Mean Squared Errors:\n", as_nan(fit.MSE), "\n\n")
    if fit.accuracies is not None:
        text += heading.format(len(fit.accuracies))
        text += cat("Total Accuracy:", fit.tot_accuracy, "\n")
        text += cat("Single Accuracies:\n", fit.accuracies, "\n\n")
    return text + "\n\n"


def ksvm_text(fit: KsvmModel) -> str:
    if fit.type == "C-svc":
        task, settings = "classification", ""
    else:
        task, settings = "regression", f"epsilon = {label(fit.param.epsilon)}  "
    text = (
        'Support Vector Machine object of class "ksvm" \n\n'
        f"SV type: {fit.type}  ({task}) \n"
        f" parameter : {settings}cost C = {label(fit.param.C)} \n\n"
        f"{fit.kernelf}\n\n"
        f"Number of Support Vectors : {fit.nSV} \n\n"
    )
    text += cat("Objective Function Value :", r_round(fit.obj, 4), "\n")
    if fit.error is not None:
        text += f"Training error : {label(r_round(fit.error, 6))} \n"
    if fit.cross != -1:
        text += cat("Cross validation error :", r_round(fit.cross, 6), "\n")
    if fit.prob_model[0] is not None and fit.type == "C-svc":
        text += "Probability model included. \n"
    elif fit.prob_model[0] is not None:
        text += cat("Laplace distr. width :", r_round(fit.prob_model[0], 6), "\n")
    return text
