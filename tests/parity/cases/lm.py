import pandas as pd

from parity._compare._probes import Probe, fields, printed
from parity._compare._tolerances import NUMERICAL
from rcompat import (
    add1,
    anova,
    confint,
    cooks_distance,
    datasets,
    deviance,
    drop1,
    extractAIC,
    fitted,
    glance,
    glm,
    hatvalues,
    lm,
    logLik,
    model_matrix,
    multinom,
    predict,
    residuals,
    rstandard,
    rstudent,
    summary,
    tidy,
    update,
)
from tests.parity.cases.glm import (
    CRITERIA,
    MENARCHE,
    P_VALUES,
    VCOV,
    WALD,
    against,
    air,
    births,
    breaks,
    cars,
    deletions,
    insurance,
    iris,
    menarche,
    some_zero,
    table,
    value,
    years,
)
from tests.parity.support import Case

few = pd.DataFrame({"x": [1.0, 2, 3, 5, 8, 13], "y": [2.31, 2.93, 4.17, 7.71, 8.13, 14.9]})
all_births = datasets.load("birthwt")


def predicted(r, **arguments):
    """``r`` is the arguments in R, beginning with the rows."""

    def python(fit, newdata):
        found = predict(fit, newdata if r.startswith("newdata") else None, **arguments)
        if not hasattr(found, "se_fit"):
            return getattr(found, "predicted", found)
        limits = [] if found.lwr is None else [found.lwr, found.upr]
        centre = getattr(found.fit, "predicted", found.fit)
        return [centre, found.se_fit, *limits, found.df, found.residual_scale]

    return value(f"(function(x) if (is.list(x)) unname(x) else x)(predict(fit, {r}))", python)


def refitting(r, python):
    """A table for which R needs the fit's call, which `table` hides."""
    return [
        value(r, python),
        Probe(f"print {r}", f"print({r}); NULL", lambda *a: print(python(*a))),
    ]


def additions(scope, *tests):
    return [
        probe
        for test in tests
        for probe in refitting(
            f'add1(fit, {scope}, test = "{test}")',
            lambda fit, _, test=test: add1(fit, scope, test=test),
        )
    ]


def broom(**arguments):
    shown = "".join(f", {k.replace('_', '.')} = {str(v).upper()}" for k, v in arguments.items())
    return [
        value(f"as.list(broom::tidy(fit{shown}))", lambda f, _: _columns(tidy(f, **arguments))),
        value("lapply(broom::glance(fit), as.vector)", lambda fit, _: _columns(glance(fit))),
    ]


def _columns(frame):
    return {name: column.to_numpy() for name, column in frame.items()}


ANOVA = table("anova(fit)", lambda fit, _: anova(fit))
INFLUENCE = [
    value(f"{function._r_original}(fit)", lambda fit, _, function=function: function(fit))
    for function in (hatvalues, rstandard, rstudent, cooks_distance)
]
PEARSON = value('rstandard(fit, type = "pearson")', lambda fit, _: rstandard(fit, type="pearson"))
INFERENCE = [
    *CRITERIA,
    *ANOVA,
    *INFLUENCE,
    VCOV,
    WALD,
    P_VALUES,
    value("confint(fit, level = 0.9)", lambda fit, _: confint(fit, level=0.9)),
    value("c(deviance(fit), logLik(fit, TRUE))", lambda f, _: [deviance(f), logLik(f, True)]),
    value("extractAIC(fit, k = 3)", lambda fit, _: extractAIC(fit, k=3)),
    value("fitted(fit)", lambda fit, _: fitted(fit)),
    value('rstandard(fit, type = "pred")', lambda fit, _: rstandard(fit, type="pred")),
    *(
        value(f'residuals(fit, "{kind}")', lambda fit, _, kind=kind: residuals(fit, kind))
        for kind in ("working", "pearson", "partial")
    ),
    predicted("newdata, se.fit = TRUE", se_fit=True),
    predicted(', se.fit = TRUE, interval = "conf"', se_fit=True, interval="conf"),
    predicted('newdata, interval = "pred", level = 0.8', interval="pred", level=0.8),
    predicted(', interval = "pred"', interval="pred"),
    predicted('newdata, type = "terms", interval = "conf"', type="terms", interval="conf"),
]
DECOMPOSITION = fields("effects qr$qr qr$qraux qr$tol qr$rank", NUMERICAL)


def summarised(r, **arguments):
    return printed(r, f"print(summary(fit, {r}))", lambda fit, _: summary(fit, **arguments))


# R 4.2 counts an offset as explained variation.
OFFSET_IN_R_SQUARED = {"needs_r": "4.5", "older_r": {"unexplained": "", "summary": "R-squared"}}

FITS = {
    "plain": Case(
        lm,
        "mpg ~ wt + hp * factor(am)",
        cars,
        probes=[
            *INFERENCE,
            *DECOMPOSITION,
            *deletions("none", "F", "Chisq"),
            *additions("~ .^2 + qsec", "none", "F", "Chisq"),
            *(p for test in ("F", "Chisq", "Cp") for p in against(". ~ wt", test)),
            summarised("correlation = TRUE", correlation=True),
            summarised("TRUE, TRUE", correlation=True, symbolic_cor=True),
        ],
    ),
    "weights": Case(
        lm,
        "mpg ~ wt + qsec",
        cars,
        weights="1 / disp",
        probes=[
            *INFERENCE,
            *DECOMPOSITION,
            *deletions("F"),
            *additions("~ . + hp + am", "F"),
            predicted(
                'newdata, interval = "p", weights = ~ 1/disp', interval="p", weights="~1/disp"
            ),
            predicted('newdata, interval = "p", pred.var = 3', interval="p", pred_var=3),
            predicted('newdata, TRUE, 2, 7, "conf"', se_fit=True, scale=2, df=7, interval="conf"),
            predicted('newdata, scale = 2, interval = "conf"', scale=2, interval="conf"),
        ],
    ),
    "zero weights": Case(
        lm, "mpg ~ wt + qsec", cars, weights=some_zero, probes=[*INFERENCE, *deletions("F")]
    ),
    "offsets": Case(
        lm,
        "mpg ~ wt + offset(qsec / 2)",
        cars,
        offset="-drat",
        **OFFSET_IN_R_SQUARED,
        probes=[*INFERENCE, *deletions("F"), *additions("~ . + hp", "F")],
    ),
    "offset as a vector": Case(lm, "mpg ~ wt", cars, offset=cars.drat, **OFFSET_IN_R_SQUARED),
    "aliased": Case(
        lm,
        "mpg ~ wt + I(2 * wt) + factor(cyl) * factor(gear) + hp",
        cars,
        probes=[
            *CRITERIA,
            *ANOVA,
            *INFLUENCE,
            VCOV,
            *deletions("F"),
            *table("drop1(fit, all.cols = FALSE)", lambda fit, _: drop1(fit, all_cols=False)),
            value("confint(fit)", lambda fit, _: confint(fit)),
            predicted("newdata, se.fit = TRUE", se_fit=True),
        ],
    ),
    "na.exclude": Case(
        lm, "Ozone ~ Solar.R + poly(Wind, 2)", air, na_action="na.exclude", probes=INFERENCE
    ),
    "na.omit, and fewer rows for additions": Case(
        lm, "Ozone ~ Wind", air, probes=[*INFLUENCE, *additions("~ . + Solar.R + Temp", "F")]
    ),
    "subset": Case(lm, "log(breaks) ~ wool * tension", breaks, subset="breaks > 12", probes=ANOVA),
    "no intercept": Case(lm, "mpg ~ 0 + wt + factor(cyl)", cars, probes=INFERENCE),
    "intercept only": Case(
        lm, "mpg ~ 1", cars.head(13), probes=[*ANOVA, *INFLUENCE, *additions("~ wt + hp", "F")]
    ),
    "empty": Case(lm, "mpg ~ 0", cars.head(13), probes=[*ANOVA, *CRITERIA]),
    "few residuals": Case(lm, "y ~ x", few, probes=INFERENCE),
    "saturated": Case(lm, "y ~ x + I(x^2)", few.head(3), probes=[VCOV, *ANOVA]),
    "more columns than rows": Case(lm, "mpg ~ .", cars.iloc[3:9]),
    "exact": Case(lm, "I(2 * x + 1) ~ x", few),
    "logical response": Case(lm, "I(am == 1) ~ wt", cars),
    "cubic in the year": Case(lm, "y ~ t + I(t^2) + I(t^3)", years),
    "contrasts": Case(
        lm, "Claims ~ Age + District", insurance, contrasts={"District": "contr.sum"}
    ),
    "splines": Case(lm, "bwt ~ splines::ns(age, 3) + smoke", all_births, probes=ANOVA),
    "tol": Case(lm, "mpg ~ wt + I(wt + qsec / 1000) + hp", cars, tol=0.01),
    "kept parts": Case(
        lm,
        "mpg ~ wt",
        cars,
        x=True,
        y=True,
        model=False,
        probes=[*fields("y model"), value("fit$x", lambda fit, _: model_matrix(fit))],
    ),
    "known variance": Case(
        lm,
        "mpg ~ wt + hp",
        cars,
        probes=[
            *table(
                "drop1(fit, ~ hp, 4, test = 'Chisq')", lambda f, _: drop1(f, "~hp", 4, test="Chisq")
            ),
            *refitting("add1(fit, 'am', 4, k = 3)", lambda f, _: add1(f, "am", 4, k=3)),
            value("extractAIC(fit, 4)", lambda fit, _: extractAIC(fit, 4)),
            value(
                "anova(update(fit, ~ wt), fit, scale = 4)",
                lambda fit, _: anova(update(fit, "~ wt"), fit, scale=4),
            ),
        ],
    ),
    "rows that are not estimable": Case(
        lm,
        "mpg ~ factor(cyl) * factor(gear)",
        cars,
        newdata=pd.DataFrame({"cyl": [4, 8, 8], "gear": [4, 4, 5]}),
        needs_r="4.5",
        older_r={".*rankdeficient.*": "nan in Python"},
        probes=[predicted('newdata, rankdeficient = "NA"', rankdeficient="NA")],
    ),
}

LOW = "low ~ age + lwt + factor(race)"
GLM_TERMS = {
    "glm, binomial": Case(
        glm,
        LOW,
        "binomial",
        births,
        probes=[
            *INFLUENCE,
            PEARSON,
            *additions("~ . + smoke + age:lwt", "none", "LRT", "Rao", "F"),
            value("extractAIC(fit, k = 3)", lambda fit, _: extractAIC(fit, k=3)),
        ],
    ),
    "glm, counts": Case(
        glm,
        MENARCHE,
        "binomial",
        menarche,
        probes=[*INFLUENCE, *additions("~ . + I(Age^2)", "LRT")],
    ),
    "glm, offset": Case(
        glm,
        "Claims ~ Age + offset(log(Holders))",
        "quasipoisson",
        insurance,
        probes=[*INFLUENCE, *additions("~ . + District + Group", "F", "Rao", "Chisq")],
    ),
    "glm, zero weights": Case(
        glm, "mpg ~ wt", "Gamma", cars, weights=some_zero, probes=[*INFLUENCE, PEARSON]
    ),
    "glm, na.exclude": Case(
        glm,
        "Ozone ~ Wind",
        "gaussian",
        air,
        na_action="na.exclude",
        probes=[*INFLUENCE, *additions("~ . + Solar.R + Temp", "Chisq")],
    ),
}

ALL = {"conf_int": True, "conf_level": 0.9, "exponentiate": True}
BROOM = {
    f"broom, {name}": Case(
        *args, **kwargs, r_packages=["broom"], probes=[*broom(), broom(**ALL)[0]]
    )
    for name, (args, kwargs) in {
        "lm": ((lm, "log(mpg) ~ wt + I(2 * wt) + factor(am)", cars), {"weights": "gear"}),
        "lm of the mean": ((lm, "log(mpg) ~ 1", cars), {}),
        "glm": ((glm, LOW, "binomial", births), {}),
        "glm, aliased": ((glm, "carb ~ wt + I(2 * wt) + hp", "quasipoisson", cars), {}),
        "multinom": ((multinom, "tension ~ breaks + wool", breaks), {"trace": False}),
        "multinom of two": ((multinom, "wool ~ breaks", breaks), {"trace": False}),
    }.items()
}

REFUSED = {
    name: Case(lm, *args, fails=True, **kwargs)
    for name, (args, kwargs) in {
        "singular_ok": (("mpg ~ wt + I(2 * wt)", cars), {"singular_ok": False}),
        "text response": (("as.character(Species) ~ .", iris), {}),
        "negative weights": (("mpg ~ wt", cars), {"weights": "am - 1"}),
        "infinite predictor": (("mpg ~ log(am)", cars), {}),
        "infinite response": (("log(am) ~ wt", cars), {}),
        "no rows": (("mpg ~ wt", cars), {"subset": "wt < 0"}),
        "na.pass": (("Ozone ~ Wind", air), {"na_action": "na.pass"}),
    }.items()
}

CASES = FITS | GLM_TERMS | BROOM | REFUSED
