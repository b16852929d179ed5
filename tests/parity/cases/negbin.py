import numpy as np

from parity._compare._probes import Probe, printed
from rcompat import anova, datasets, glm, glm_nb, negative_binomial, step, stepAIC, theta_ml, update
from tests.parity.cases.glm import (
    CRITERIA,
    INFERENCE,
    PROFILE,
    VCOV,
    anovas,
    breaks,
    cars,
    deletions,
    insurance,
)
from tests.parity.cases.lm import ALL, INFLUENCE, additions, broom, refitting
from tests.parity.support import Case

claims = insurance.assign(Claims=insurance.Claims * np.resize([1, 3, 0, 2], len(insurance)))
births = datasets.load("birthwt")
full = glm_nb("ftv ~ age + lwt + smoke + ht", births)
smaller = "update(fit, . ~ wool)"
RATIOS = Probe(
    "likelihood ratios",
    f"print(anova(fit, {smaller}, update(fit, . ~ . - wool:tension))); NULL",
    lambda fit, _: print(anova(fit, update(fit, ". ~ wool"), update(fit, ". ~ . - wool:tension"))),
)
means = glm("breaks ~ wool", "poisson", breaks).fitted_values

CASES = {
    "plain": Case(
        glm_nb,
        "breaks ~ wool * tension",
        breaks,
        probes=[
            *INFERENCE,
            *INFLUENCE,
            *refitting("anova(fit)", lambda fit, _: anova(fit)),
            *deletions("Chisq"),
            RATIOS,
        ],
    ),
    "offset and weights": Case(
        glm_nb,
        "Claims ~ Age + offset(log(Holders))",
        claims,
        weights="as.numeric(District)",
        probes=[*CRITERIA, PROFILE, *additions("~ . + Group", "Chisq")],
    ),
    "aliased": Case(
        glm_nb,
        "hp ~ wt + I(2 * wt) + am",
        cars,
        r_packages=["broom"],
        probes=[VCOV, *broom(), broom(**ALL)[0]],
    ),
    "sqrt link": Case(glm_nb, "breaks ~ tension", breaks, link="sqrt", init_theta=3),
    "no intercept": Case(glm_nb, "hp ~ 0 + wt + qsec", cars, subset="cyl > 4"),
    "limits reached": Case(glm_nb, "ftv ~ age", births, maxit=3),
    "no overdispersion": Case(glm_nb, "gear ~ wt", cars),
    "negative counts": Case(glm_nb, "I(-hp) ~ wt", cars, fails=True),
    "family": Case(negative_binomial, 1 / 3, "sqrt"),
    "known theta": Case(
        glm,
        "breaks ~ wool + tension",
        negative_binomial(2.5),
        breaks,
        probes=[
            *INFERENCE,
            *INFLUENCE,
            *anovas("Chisq", "F"),
            printed("anova", "print(anova(fit))", lambda fit, _: anova(fit)),
        ],
    ),
    "theta.ml": Case(theta_ml, breaks.breaks, means),
    "theta.ml, weights": Case(theta_ml, breaks.breaks, means, 40, np.resize([1, 2], 54), limit=3),
    "step": Case(step, full),
    "stepAIC": Case(stepAIC, full, "~ . + ui + ptl", test="Chisq"),
}
