import math

import rcompat as rc
from rcompat import add1, datasets, glm, lm, multinom, step, stepAIC
from tests.parity.cases.glm import air, breaks, cars, insurance, value
from tests.parity.support import Case

births = datasets.load("birthwt").drop(columns="bwt")
full, mean = lm("mpg ~ .", cars), lm("mpg ~ 1", cars)
logistic = glm("low ~ . - race + factor(race)", "binomial", births)
claims = glm("Claims ~ District + offset(log(Holders))", "poisson", insurance)
gears = multinom("factor(gear) ~ mpg + qsec + vs", cars, trace=False)

SEARCHES = {
    "backward": (full, {}),
    "both, without a scope": (full, {"direction": "both", "k": math.log(32)}),
    "forward": (mean, {"scope": "~ wt * hp + qsec + factor(cyl)", "direction": "forward"}),
    "models as limits": (mean, {"scope": {"lower": mean, "upper": full}}),
    "interactions": (
        lm("mpg ~ wt + hp + am", cars),
        {"scope": {"lower": "~ am", "upper": "~ .^2"}},
    ),
    "only a lower limit": (full, {"scope": {"lower": "~ vs + carb"}, "steps": 3}),
    "nothing to do": (mean, {}),
    "Cp": (full, {"scale": 6.5}),
    "F tests": (lm("mpg ~ wt + drat", cars), {"scope": "~ . + hp + qsec", "test": "F"}),
    "aliased terms": (lm("mpg ~ wt + I(2 * wt) + hp + I(hp + wt) + drat", cars), {}),
    "weights and a subset": (
        lm("mpg ~ wt + drat + vs", cars, subset="carb < 6", weights="1 / disp"),
        {"scope": "~ . + hp + qsec"},
    ),
    "no intercept": (lm("mpg ~ 0 + qsec + drat + vs", cars), {"scope": "~ . + wt"}),
    "logistic": (logistic, {}),
    "logistic, both ways": (logistic, {"scope": "~ . + age:ftv + smoke:ui", "test": "Chisq"}),
    "offset": (claims, {"scope": "~ District + Group + Age"}),
    "gaussian glm": (glm("mpg ~ wt + drat + vs + hp", "gaussian", cars), {"direction": "both"}),
    "Gamma": (glm("breaks ~ wool * tension", "Gamma", breaks), {"k": 5}),
    "multinom": (gears, {"trace": 0}),
    "multinom, both ways": (
        multinom("tension ~ wool", breaks, trace=False),
        {"scope": "~ .+breaks"},
    ),
}
REFUSED = {
    "quasi": (glm("carb ~ wt", "quasipoisson", cars), {}),
    "saturated": (lm("mpg ~ wt + hp", cars.iloc[2:5]), {}),
    "lower limit above the model": (full, {"scope": {"lower": "~ wt:hp"}}),
    "upper limit below the model": (full, {"scope": "~ wt + hp"}),
    "rows change": (lm("Temp ~ Ozone + Day + Solar.R", air), {"k": 50}),
}

CASES = {
    **{
        f"{search.__name__}, {name}": Case(search, fit, fails=name in REFUSED, **arguments)
        for search in (step, stepAIC)
        for name, (fit, arguments) in (SEARCHES | REFUSED).items()
    },
    "add1": Case(add1, mean, "~ wt + hp", test="F"),
    "add1, labels": Case(add1, logistic, ["smoke:age", "I(age^2)"], test="Chisq"),
    "add1, multinom": Case(
        multinom,
        "tension ~ wool",
        breaks,
        trace=False,
        # R's method looks for `trace` in its caller.
        probes=[
            value(
                "trace <- FALSE; add1(fit, ~ . + I(wool == 'A') + breaks, sorted = TRUE)",
                lambda fit, _: add1(fit, "~ . + I(wool == 'A') + breaks", sorted=True),
            )
        ],
    ),
    "add1, nothing to add": Case(add1, full, "~ .", fails=True),
    "drop1, formula": Case(rc.drop1, lm("mpg ~ wt * hp", cars), "~ .", test="F"),
    "extractAIC": Case(rc.extractAIC, gears, k=3),
    "hatvalues": Case(rc.hatvalues, full),
    "rstandard": Case(rc.rstandard, logistic, type="pearson"),
    "rstudent": Case(rc.rstudent, claims),
    "cooks.distance": Case(rc.cooks_distance, full),
}
