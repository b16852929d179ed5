import numpy as np
import pandas as pd

from parity._compare._probes import Probe, fields, printed
from parity._compare._tolerances import NUMERICAL
from rcompat import (
    AIC,
    BIC,
    Gamma,
    anova,
    binomial,
    confint,
    confint_default,
    datasets,
    drop1,
    gaussian,
    glm,
    glm_control,
    glm_fit,
    inverse_gaussian,
    logLik,
    make_link,
    nobs,
    poisson,
    power,
    predict,
    quasi,
    quasibinomial,
    quasipoisson,
    residuals,
    summary,
    update,
    vcov,
)
from tests.parity.support import Case

cars = datasets.load("mtcars")
births = datasets.load("birthwt").iloc[::3]
breaks = datasets.load("warpbreaks")
menarche = datasets.load("menarche")
esoph = datasets.load("esoph").iloc[::2]
insurance = datasets.load("Insurance").iloc[::2].iloc[:29]
air = datasets.load("airquality").head(45)
kyphosis = datasets.load("kyphosis")
iris = datasets.load("iris").iloc[::3]
cancer = datasets.load("BreastCancer").drop(columns="Id").dropna()
ionosphere = datasets.load("Ionosphere")
some_zero = np.resize([1, 2, 0, 1, 3], len(cars)).astype(float)
line = pd.DataFrame({"x": np.arange(1.0, 11), "y": [0, 0, 0, 0, 0, 1, 1, 1, 1, 1]})
decay = pd.DataFrame({"x": np.arange(10.0), "y": [21, 14, 9, 3, 2, 1, 0, 1, 0, 0]})
years = pd.DataFrame({"t": np.arange(1960, 2020), "y": np.arange(60) * 7 % 11 + np.arange(60) // 6})
MENARCHE = "cbind(Menarche, Total - Menarche) ~ Age"


def value(r, python):
    return Probe(r, r, python, NUMERICAL)


def table(r, python):
    """A table's numbers and its text."""
    return [value(r, python), printed(f"print {r}", f"print({r})", python)]


def anovas(*tests):
    return [
        probe
        for test in tests
        for probe in table(
            f'anova(fit, test = "{test}")', lambda fit, _, test=test: anova(fit, test=test)
        )
    ]


def deletions(*tests):
    return [
        probe
        for test in tests
        for probe in table(
            f'drop1(fit, test = "{test}")', lambda fit, _, test=test: drop1(fit, test=test)
        )
    ]


def against(formula, test):
    """The fit between a smaller model and that model again, so that both directions occur."""

    def compared(fit, _):
        smaller = update(fit, formula)
        return anova(smaller, fit, smaller, test=test)

    smaller = f"update(fit, {formula})"
    text = f'anova({smaller}, fit, {smaller}, test = "{test}")'
    return [
        value(text, compared),
        Probe(f"print {text}", f"print({text}); NULL", lambda *a: print(compared(*a))),
    ]


def with_errors(kind, rows="newdata"):
    def predicted(fit, newdata):
        result = predict(fit, newdata if rows else None, type=kind, se_fit=True)
        return [getattr(result.fit, "predicted", result.fit), result.se_fit, result.residual_scale]

    return value(f'unname(predict(fit, {rows}, type = "{kind}", se.fit = TRUE))', predicted)


RESIDUALS = [
    value(f'residuals(fit, "{kind}")', lambda fit, _, kind=kind: residuals(fit, kind))
    for kind in ("deviance", "pearson", "working", "response", "partial")
]
CRITERIA = [
    value(
        "list(logLik(fit), AIC(fit), AIC(fit, k = 3), BIC(fit), nobs(fit))",
        lambda fit, _: [logLik(fit), AIC(fit), AIC(fit, k=3), BIC(fit), nobs(fit)],
    ),
    printed("logLik", "print(logLik(fit))", lambda fit, _: logLik(fit)),
]
PROFILE = value("confint(fit)", lambda fit, _: confint(fit))
WALD = value("confint.default(fit)", lambda fit, _: confint_default(fit))
VCOV = value("vcov(fit)", lambda fit, _: vcov(fit))
P_VALUES = value(
    "log(coef(summary(fit))[, 4])", lambda fit, _: np.log(summary(fit).coefficients.iloc[:, 3])
)
CONSTANT = value(
    'attr(predict(fit, newdata, "terms"), "constant")',
    lambda fit, newdata: predict(fit, newdata, "terms").constant,
)
DECOMPOSITION = fields("R effects qr$qr qr$qraux qr$tol qr$rank", NUMERICAL)
ERRORS = [with_errors("link"), with_errors("response", ""), with_errors("terms"), CONSTANT]
INFERENCE = [*RESIDUALS, *CRITERIA, *ERRORS, PROFILE, WALD, VCOV, P_VALUES]

FAMILIES = {
    **{
        f"{family.__name__} {link}": Case(
            glm, formula, family(link), data, probes=[*CRITERIA[:1], PROFILE]
        )
        for family, links, formula, data in [
            (binomial, "logit probit cloglog cauchit", MENARCHE, menarche),
            (quasibinomial, "logit probit", MENARCHE, menarche),
            (gaussian, "identity log inverse", "mpg ~ wt", cars.head(16)),
            (Gamma, "inverse log identity", "mpg ~ wt", cars.head(16)),
            (inverse_gaussian, "1/mu^2 inverse log identity", "mpg ~ wt", cars.head(16)),
            (poisson, "log identity sqrt", "carb ~ wt", cars.head(16)),
            (quasipoisson, "log sqrt", "carb ~ wt", cars.head(16)),
        ]
        for link in links.split()
    },
    "binomial log": Case(glm, "low ~ smoke + ui", binomial("log"), births),
    "quasi constant": Case(glm, "mpg ~ wt", quasi(power(1 / 3)), cars),
    "quasi mu(1-mu)": Case(glm, "I(carb/8) ~ wt", quasi("logit", "mu(1 - mu)"), cars),
    "quasi mu": Case(glm, "y ~ x", quasi("log", "mu"), decay),
    "quasi mu^2": Case(glm, "I(carb - 1) ~ wt", quasi("log", "mu^2"), cars),
    "quasi mu^3": Case(glm, "mpg ~ wt", quasi("1/mu^2", "mu^3"), cars),
    "family by name": Case(glm, "mpg ~ wt", "inverse.gaussian", cars),
    "link object": Case(glm, "carb ~ wt", poisson(make_link("inverse")), cars),
    **{
        f"the family {family.__name__}": Case(family)
        for family in (binomial, gaussian, Gamma, inverse_gaussian, poisson, quasipoisson)
    },
    **{
        f"the family quasi {variance}": Case(quasi, "sqrt", variance)
        for variance in ("constant", "mu(1-mu)", "mu", "mu^2", "mu^3")
    },
    **{f"the link {link}": Case(make_link, link) for link in ("probit", "cauchit", "cloglog")},
    **{f"the power {exponent}": Case(power, exponent) for exponent in (0, 0.25, 1, 2)},
    "the control": Case(glm_control, 1e-6, 50, True),
}

RESPONSES = {
    "factor": Case(glm, "Kyphosis ~ .", binomial, kyphosis, newdata=kyphosis.head()),
    "three classes": Case(glm, "Species ~ Sepal.Width", binomial, iris),
    "factor of text": Case(
        glm, "factor(y) ~ wt", binomial, cars.assign(y=np.where(cars.am, "a", "B"))
    ),
    "boolean": Case(glm, "y ~ wt", binomial, cars.assign(y=cars.am == 0)),
    "boolean, gaussian": Case(glm, "am == 1 ~ wt", data=cars),
    "first level unused": Case(
        glm, "Species ~ Sepal.Length", binomial, iris, subset='Species != "setosa"'
    ),
    "proportions": Case(glm, "Menarche/Total ~ Age", binomial, menarche, weights="Total"),
    "counts and weights": Case(
        glm,
        MENARCHE,
        binomial,
        menarche,
        weights="1 + (Age > 13)",
        probes=[PROFILE, *anovas("LRT")],
    ),
    "no trials in a row": Case(glm, "cbind(carb - 1, am) ~ wt", binomial, cars, probes=CRITERIA),
    "fractional successes": Case(glm, "I(carb/9) ~ wt", binomial, cars),
    "fractional counts": Case(glm, "cbind(drat, wt) ~ hp", binomial, cars),
    "fractional poisson": Case(glm, "mpg ~ wt", poisson, cars),
    "large counts": Case(glm, "round(1e6 * drat) ~ wt", poisson, cars.head(8)),
}

ARGUMENTS = {
    "zero weights": Case(
        glm,
        "mpg ~ wt + hp",
        Gamma("log"),
        cars,
        weights=some_zero,
        probes=[*INFERENCE, *DECOMPOSITION, *anovas("F", "Cp"), *deletions("F", "Rao")],
    ),
    "zero weights, gaussian": Case(glm, "mpg ~ wt", data=cars, weights=some_zero, probes=CRITERIA),
    "weights, inverse gaussian": Case(glm, "mpg ~ wt", inverse_gaussian, cars, weights="gear"),
    "offset term": Case(
        glm,
        "Claims ~ Age + District + offset(log(Holders))",
        poisson,
        insurance,
        probes=[*INFERENCE, *anovas("Chisq", "Rao"), *deletions("LRT")],
    ),
    "offset expression": Case(
        glm, "Claims ~ Age", poisson, insurance, offset="log(Holders)", newdata=insurance.tail()
    ),
    "offset vector": Case(glm, "carb ~ wt - 1", poisson, cars, offset=cars.am / 2),
    "subset": Case(glm, "mpg ~ wt", data=cars, subset=[3, 1, 1, 9, 20, 12]),
    "start": Case(glm, "am ~ wt", binomial, cars, start=[5, -2], trace=True),
    "etastart": Case(glm, "am ~ wt", binomial, cars, etastart="3 - wt", start=[5, -2], trace=True),
    "mustart": Case(glm, "y ~ x", gaussian("log"), decay, mustart=decay.y + 1, trace=True),
    "control": Case(glm, "am ~ wt", binomial, cars, control=glm_control(1e-3, trace=True)),
    "control as a dict": Case(glm, "am ~ wt", binomial, cars, control={"maxit": 2}),
    "traced null model": Case(glm, "carb ~ wt", poisson, cars, offset="am", maxit=2, trace=True),
    "contrasts": Case(
        glm,
        "breaks ~ wool * tension",
        poisson,
        breaks,
        contrasts={"wool": "contr.sum", "tension": "contr.helmert"},
        probes=fields("contrasts xlevels"),
    ),
    "kept parts": Case(
        glm, "mpg ~ log(wt)", data=cars, x=True, y=False, probes=fields("x model", NUMERICAL)
    ),
    "na.omit": Case(glm, "Ozone ~ Solar.R + Wind", Gamma("log"), air, probes=RESIDUALS),
    "na.exclude": Case(
        glm,
        "Ozone ~ Solar.R + Wind",
        poisson,
        air,
        na_action="na.exclude",
        probes=[*INFERENCE, value("fitted(fit)", lambda fit, _: fit.fitted())],
    ),
    "NA outside the formula": Case(glm, "Temp ~ Wind", data=air, na_action="na.fail"),
    "shuffled, repeated index": Case(glm, "mpg ~ wt", data=cars.iloc[[5, 2, 2, 30, 7, 5, 11]]),
    "matrix": Case(glm_fit, cars[["wt", "hp"]].assign(one=1.0), cars.am, family=binomial),
    "matrix, every argument": Case(
        glm_fit,
        cars[["wt", "drat"]].to_numpy(),
        cars[["carb", "gear"]],
        weights=some_zero,
        start=[0, 0],
        offset=cars.am / 3,
        family=binomial("probit"),
        control={"trace": True},
        intercept=False,
    ),
}

TABLES = {
    "logistic inference": Case(
        glm,
        "low ~ lwt + factor(race) + smoke",
        binomial,
        births,
        newdata=births.head(),
        probes=[
            *INFERENCE,
            *DECOMPOSITION,
            *anovas("Chisq", "Rao", "F", "Cp"),
            *deletions("none", "Chisq", "Rao", "F"),
            *against(". ~ . - smoke", "Chisq"),
            *against(". ~ lwt", "Rao"),
            value('confint(fit, "lwt", 0.9)', lambda fit, _: confint(fit, "lwt", 0.9)),
            value("confint(fit, 2:3, 0.999)", lambda fit, _: confint(fit, [2, 3], 0.999)),
            value(
                "confint.default(fit, -1, 0.999)", lambda fit, _: confint_default(fit, -1, 0.999)
            ),
        ],
    ),
    "gaussian inference": Case(
        glm,
        "mpg ~ wt * factor(cyl) + poly(hp, 2)",
        data=cars,
        probes=[
            *INFERENCE,
            *anovas("F", "Chisq", "Cp"),
            *deletions("F", "LRT", "Rao"),
            *against(". ~ wt", "F"),
            *table(
                'drop1(fit, ~wt, scale = 5, test = "Chisq", k = 3)',
                lambda fit, _: drop1(fit, "~ wt", scale=5, test="Chisq", k=3),
            ),
            *table(
                'drop1(fit, c("factor(cyl)", "wt"))',
                lambda fit, _: drop1(fit, ["factor(cyl)", "wt"]),
            ),
            value(
                "as.list(cbind(AIC(fit, update(fit, . ~ wt)), BIC(fit, update(fit, . ~ wt))[2]))",
                lambda fit, _: AIC(fit, small := update(fit, ". ~ wt")).join(BIC(fit, small).BIC),
            ),
            value(
                "coef(summary(fit, dispersion = 2))",
                lambda fit, _: summary(fit, dispersion=2).coefficients,
            ),
            value(
                'predict(fit, newdata, "terms", terms = "wt")',
                lambda fit, newdata: predict(fit, newdata, "terms", terms="wt").predicted,
            ),
        ],
    ),
    "ordered factors, quasi": Case(
        glm,
        "cbind(ncases, ncontrols) ~ as.numeric(agegp) + alcgp",
        quasibinomial,
        esoph,
        probes=[*anovas("F"), *deletions("F", "Chisq")],
    ),
    "long formulas in headings": Case(
        glm,
        "mpg ~ . - vs + wt:hp + log(disp) * poly(qsec, 2, raw = TRUE) + "
        "I(wt^2 + disp * hp + qsec * drat - 3 + "
        "pmin(carb, gear, cyl, wt, drat, qsec, disp, hp, 4))",
        data=cars,
        probes=table('drop1(fit, "cyl")', lambda fit, _: drop1(fit, "cyl"))[1:],
    ),
    "defaults of R 4.5": Case(
        glm,
        "breaks ~ wool + tension",
        quasipoisson,
        breaks,
        needs_r="4.5",
        older_r={
            "logLik": "(df=4)",
            r"(print )?anova\(fit(, dispersion = 2)?\)": " in R",
            r"(print )?anova\(fit, test = FALSE\)": "only R fails",
            r'confint\(fit, test = "Rao"\)': "3.50374",
            "correlation|symbols": "Deviance Residuals",
        },
        probes=[
            *CRITERIA,
            *table("anova(fit)", lambda fit, _: anova(fit)),
            *table("anova(fit, test = FALSE)", lambda fit, _: anova(fit, test=False)),
            *table("anova(fit, dispersion = 2)", lambda fit, _: anova(fit, dispersion=2)),
            value('confint(fit, test = "Rao")', lambda fit, _: confint(fit, test="Rao")),
            printed(
                "correlation",
                "print(summary(fit, correlation = TRUE))",
                lambda fit, _: summary(fit, correlation=True),
            ),
            printed(
                "symbols",
                "print(summary(fit, correlation = TRUE, symbolic.cor = TRUE))",
                lambda fit, _: summary(fit, correlation=True, symbolic_cor=True),
            ),
        ],
    ),
    "intercept alone": Case(
        glm, "am ~ 1", binomial, cars, probes=[PROFILE, *anovas("Rao"), *deletions("LRT")]
    ),
    "no intercept": Case(
        glm, "carb ~ 0 + wt + factor(am)", poisson, cars, probes=[*ERRORS, *anovas("Rao")]
    ),
    "no coefficients": Case(glm, "carb ~ 0 + offset(log(wt))", poisson, cars, probes=CRITERIA),
}

HARD_FITS = {
    "aliased": Case(
        glm,
        "am ~ wt + I(2 * wt) + hp + I(wt - hp) + I(0 * hp) + I(hp > 0)",
        binomial,
        cars,
        probes=[*INFERENCE, *anovas("Chisq"), *deletions("F")],
    ),
    "aliased, new rows not estimable": Case(
        glm, "mpg ~ wt + copy", data=cars.assign(copy=cars.wt), newdata=cars.assign(copy=1.0)
    ),
    "aliased from a start": Case(glm, "am ~ wt + I(2 * wt)", binomial, cars, start=[6, -1, -0.5]),
    "nearly aliased": Case(glm, "mpg ~ wt + I(wt + 1e-13 * drat) + hp", data=cars),
    "cubic in the year": Case(glm, "y ~ t + I(t^2) + I(t^3)", poisson, years),
    "rising deviance": Case(glm, "Class ~ .", binomial, ionosphere.drop(columns="V2").iloc[30:140]),
    "empty cell": Case(glm, "mpg ~ factor(cyl) * factor(gear)", Gamma, cars, probes=anovas("F")),
    "more columns than rows": Case(
        glm, "mpg ~ .", data=cars.iloc[2:7], probes=fields("R qr$rank", NUMERICAL)
    ),
    "saturated": Case(glm, "y ~ factor(x)", poisson, decay.head(5), probes=[WALD, RESIDUALS[0]]),
    "badly scaled": Case(glm, "mpg ~ I(1e140 * wt) + I(1e-140 * hp)", data=cars),
    "separated": Case(glm, "y ~ x", binomial, line),
    "separated, probit": Case(glm, "y ~ x", binomial("probit"), line),
    "one class": Case(glm, "y ~ x", binomial, line.assign(y=0)),
    "rates of zero": Case(glm, "y ~ I(x > 7)", poisson, decay),
    "BreastCancer": Case(
        glm, "Class ~ .", binomial, cancer.iloc[:450], newdata=cancer.iloc[450:520]
    ),
    "Ionosphere, constant column": Case(
        glm,
        "Class ~ .",
        binomial,
        ionosphere.assign(V2=0.0),
        newdata=ionosphere.assign(V2=0.0).head(),
    ),
    "steps halved": Case(
        glm, "y ~ x", poisson("identity"), decay, start=[10, -1], trace=True, maxit=8
    ),
    "steps halved, log-binomial": Case(
        glm, "am ~ wt", binomial("log"), cars, start=[-0.5, -0.1], trace=True, maxit=6
    ),
}

REFUSED = {
    name: Case(glm, *args, fails=True, **kwargs)
    for name, (args, kwargs) in {
        "singular_ok": (("mpg ~ wt + I(2 * wt)", gaussian, cars), {"singular_ok": False}),
        "one-level factor": (("Class ~ .", binomial, ionosphere), {}),
        "response above 1": (("carb ~ wt", binomial, cars), {}),
        "factor response, gaussian": (("Species ~ .", gaussian, iris), {}),
        "negative count": (("I(-carb) ~ wt", poisson, cars), {}),
        "zero for Gamma": (("am ~ wt", Gamma, cars), {}),
        "zero under a log link": (("y ~ x", gaussian("log"), decay), {}),
        "no valid coefficients": (("y ~ x", poisson("identity"), decay), {}),
        "negative weights": (("mpg ~ wt", gaussian, cars), {"weights": "am - 1"}),
        "all weights zero": (("mpg ~ wt", gaussian, cars), {"weights": "0 * am"}),
        "start too short": (("mpg ~ wt", gaussian, cars), {"start": [1]}),
        "infinite predictor": (("mpg ~ log(am)", gaussian, cars), {}),
        "na.fail": (("Ozone ~ Wind", gaussian, air), {"na_action": "na.fail"}),
        "na.pass": (("Ozone ~ Wind", gaussian, air), {"na_action": "na.pass"}),
    }.items()
}

CASES = FAMILIES | RESPONSES | ARGUMENTS | TABLES | HARD_FITS | REFUSED
