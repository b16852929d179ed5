"""naiveBayes and prcomp, from R and to R."""

import numpy as np
import pytest

import rcompat as rc
from tests.parity.support import r_eval

pytestmark = [pytest.mark.live, pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning")]

air = rc.datasets.load("airquality").iloc[::3].reset_index(drop=True)
d = air.assign(Month=rc.factor(air.Month), hot=air.Temp > 80, half=np.where(air.Day > 15, "b", "a"))
x = rc.datasets.load("mtcars")
FITS = {
    "naiveBayes(Month ~ ., d, laplace = 1)": lambda: rc.naiveBayes("Month ~ .", d, laplace=1),
    "{ y <- d$hot; naiveBayes(d[1:5], y) }": lambda: rc.naiveBayes(d.iloc[:, :5], d.hot),
    "prcomp(x, scale. = TRUE, rank. = 3)": lambda: rc.prcomp(x, scale_=True, rank_=3),
    "prcomp(x, center = FALSE, retx = FALSE)": lambda: rc.prcomp(x, retx=False, center=False),
    "prcomp(~ Ozone + Wind, d)": lambda: rc.prcomp("~ Ozone + Wind", d),
    "prcomp(~ Ozone + Wind, d, na.action = na.exclude)": lambda: rc.prcomp(
        "~ Ozone + Wind", d, na_action="na.exclude"
    ),
}
CHECK = """
data <- readRDS(file.path(folder, "data.rds")); d <- data$d; x <- data$x
own <- eval(str2lang(fitting)); saveRDS(own, file.path(folder, "own.rds"))
written <- readRDS(file.path(folder, "written.rds"))
stopifnot(identical(names(own), names(written)))
written$call <- own$call
if (inherits(own, "prcomp")) {
  signs <- sign(colSums(own$rotation * written$rotation))
  written$rotation <- sweep(written$rotation, 2, signs, "*")
  if (!is.null(written$x)) written$x <- sweep(written$x, 2, signs, "*")
  grDevices::pdf(NULL); plot(written); if (!is.null(written$x)) biplot(written); dev.off()
}
ask <- function(fit) {
  if (inherits(fit, "prcomp")) predict(fit, if (is.null(fit$call)) x else d)
  else predict(fit, d, "raw")
}
saveRDS(list(ask(own), capture.output(print(own))), file.path(folder, "answers.rds"))
as.character(all.equal(list(own, ask(own)), list(written, ask(written)), tolerance = 1e-10))
"""


@pytest.mark.parametrize("code", FITS)
def test_both_ways(code, tmp_path):
    fit = FITS[code]()
    rc.saveRDS({"d": d, "x": x}, tmp_path / "data.rds")
    rc.saveRDS(fit, tmp_path / "written.rds")
    verdict = r_eval(CHECK, ["e1071"], folder=str(tmp_path), fitting=code)["values"]
    assert list(verdict) == ["TRUE"]

    def ask(model):
        return (
            model.predict(d, "raw") if "Bayes" in code else model.predict(x if "(x" in code else d)
        )

    own = rc.readRDS(tmp_path / "own.rds")
    predicted, text = rc.readRDS(tmp_path / "answers.rds")
    np.testing.assert_allclose(ask(own), predicted, rtol=1e-10, atol=1e-10)
    without_call = [line for line in str(own).split("\n") if not line.startswith("naiveBayes")]
    assert [*filter(None, without_call)] == [
        line for line in text if line and not line.startswith("naiveBayes")
    ]
    back = rc.readRDS(tmp_path / "written.rds")
    np.testing.assert_array_equal(ask(back), ask(fit))
    if getattr(fit, "x", None) is not None:
        np.testing.assert_array_equal(back.x, fit.x)
        np.testing.assert_allclose(abs(own.x), abs(fit.x), atol=1e-9)
