import numpy as np

import rcompat as rc
from parity._compare._probes import Probe
from parity._compare._tolerances import NUMERICAL
from parity._counterparts.bootstrap import text_probe
from tests.parity.support import Case

cars = rc.datasets.load("mtcars")
mpg = cars.mpg.to_numpy()


def both(python, r):
    python.in_r = r
    return python


def intervals(r="", **arguments):
    """Probes of ``boot.ci`` on the result, which in R then has its own statistic."""
    call = f"boot.ci(fit, {r})" if r else "boot.ci(fit)"
    names = ["R", "t0", "normal", "basic", "student", "percent", "bca"]
    code = f"ci <- unclass({call}); ci[names(ci) != 'call']"

    def found(fit, _):
        ci = rc.boot_ci(fit, **arguments)
        return {name: getattr(ci, name) for name in names if getattr(ci, name) is not None}

    return [
        Probe(call, code, found, NUMERICAL),
        text_probe(f"print({call})", call, lambda fit: rc.boot_ci(fit, **arguments)),
    ]


mean = both(lambda d, i: rc.mean(d[i - 1]), "function(d, i) mean(d[i])")
moments = both(
    lambda d, i: [rc.mean(x := np.asarray(d)[i - 1]), rc.var(x) / len(i)],
    "function(d, i) c(mean(d[i]), var(d[i]) / length(i))",
)
ratio = both(
    lambda d, w: (d.mpg * w).sum() / (d.wt * w).sum(),
    "function(d, w) sum(d$mpg * w) / sum(d$wt * w)",
)
slopes = both(
    lambda d, i: rc.coef(rc.glm("mpg ~ wt", data=d, subset=i)),
    "function(d, i) coef(glm(mpg ~ wt, data = d[i, ]))",
)
noisy = both(
    lambda d, i, k: rc.mean(d[i - 1]) * k + rc.rnorm(1),
    "function(d, i, k) mean(d[i]) * k + rnorm(1)",
)
gappy = both(
    lambda d, i: [np.nan if i[0] > 28 else rc.sd(d[i - 1]) / 1e3, np.nan],
    "function(d, i) c(if (i[1] > 28) NA else sd(d[i]) / 1e3, NA)",
)
on_log_scale = {"h": np.log, "hdot": lambda t: 1 / t}
all_kinds = [
    *intervals(),
    *intervals(
        "c(0.8, 0.975), c('norm', 'perc', 'bca')", conf=[0.8, 0.975], type=["norm", "perc", "bca"]
    ),
    *intervals("h = log, hdot = function(t) 1 / t", **on_log_scale),
    *intervals("h = log, hdot = function(t) 1 / t, hinv = exp", hinv=np.exp, **on_log_scale),
    *intervals("type = 'basic', hinv = function(t) 500 * t", type="basic", hinv=lambda t: 500 * t),
    *intervals("type = 'norm', var.t0 = 2", type="norm", var_t0=2),
    *intervals("index = 2", index=2),
    *intervals("type = 'bca', L = data - 20", type="bca", L=mpg - 20),
]

with rc.seeded(4, "Rejection", kind="default"):
    replicates = rc.boot(mpg, moments, 99, strata=cars.am)
linear, logistic = rc.glm("mpg ~ poly(wt, 2)", data=cars), rc.glm("am ~ mpg", "binomial", cars)
errors = both(lambda y, p: np.mean(abs(y - p) > 0.5), "function(r, pi) mean(abs(r - pi) > 0.5)")

CASES = {
    "mean and variance": Case(rc.boot, mpg, moments, 199, probes=all_kinds),
    "fewer replicates than rows": Case(rc.boot, mpg, mean, 25, probes=intervals()),
    "strata": Case(rc.boot, mpg, moments, 120, strata=cars.carb, probes=intervals()),
    "strata, by jackknife": Case(rc.boot, mpg, mean, 20, strata=cars.cyl, probes=intervals()),
    "frequencies": Case(rc.boot, cars, ratio, 30, stype="f", probes=intervals()),
    "weights": Case(rc.boot, cars, ratio, 60, stype="w", probes=intervals()),
    "weights in strata": Case(
        rc.boot, cars, ratio, 50, stype="w", strata=cars.am, probes=intervals()
    ),
    "coefficients": Case(rc.boot, cars, slopes, 40, probes=intervals("index = 2", index=2)),
    "a statistic that draws": Case(rc.boot, mpg, noisy, 20, k=3),
    "simple": Case(rc.boot, mpg, noisy, 20, k=3, simple=True, strata=cars.am),
    "missing replicates": Case(rc.boot, mpg, gappy, 90, probes=intervals("index = 1", index=1)),
    "parametric": Case(
        rc.boot,
        mpg,
        both(lambda d: rc.mean(d), "mean"),
        50,
        sim="parametric",
        ran_gen=both(
            lambda d, mle: rc.rexp(len(d), 1 / mle), "function(d, m) rexp(length(d), 1 / m)"
        ),
        mle=20,
        probes=intervals("type = 'perc'", type="perc"),
    ),
    "boot.ci of a written object": Case(rc.boot_ci, replicates, 0.9),
    "boot.ci of given replicates": Case(
        rc.boot_ci,
        replicates,
        type=["basic", "bca"],
        t0=replicates.t0[0] ** 2,
        t=replicates.t[:, 0] ** 2,
    ),
    "boot.ci of equal replicates": Case(rc.boot_ci, replicates, t0=5, t=np.full(99, 5.0)),
    "boot.ci beside the replicates": Case(
        rc.boot_ci, replicates, t0=0, t=np.arange(99.0), type="bca", fails=True
    ),
    "cv.glm, each row": Case(rc.cv_glm, cars, linear),
    "cv.glm with a cost": Case(rc.cv_glm, cars, logistic, errors, 5),
    "cv.glm, K moved": Case(rc.cv_glm, cars, linear, K=13),
    "cv.glm, K too large": Case(rc.cv_glm, cars, linear, K=33, fails=True),
}
