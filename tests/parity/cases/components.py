from rcompat import datasets, prcomp
from tests.parity.support import Case

iris, air = datasets.load("iris").iloc[::4], datasets.load("airquality").iloc[:40, :4]
cars, x = datasets.load("mtcars"), iris.iloc[:, :4]

CASES = {
    "centred": Case(prcomp, x),
    "scaled": Case(prcomp, cars, scale_=True, newdata=cars.iloc[:5, ::-1]),
    "abbreviated": Case(prcomp, cars, scale=True, rank=3),
    "a matrix, not centred": Case(prcomp, x.to_numpy(), center=False, scale_=True),
    "given constants": Case(prcomp, x, center=[5, 3, 4, 1], scale_=[1, 2, 3, 4]),
    "tol": Case(prcomp, cars, scale_=True, tol=0.25),
    "no scores": Case(prcomp, x, retx=False),
    "one column": Case(prcomp, x.iloc[:, :1]),
    "more columns than rows": Case(prcomp, cars.iloc[:6]),
    "a column twice": Case(prcomp, x.assign(again=x.iloc[:, 0]), scale_=True),
    "a formula": Case(prcomp, "~ . - Species", iris, scale_=True, subset="Petal.Width > 0.2"),
    "incomplete rows": Case(prcomp, "~ .", air),
    "padded scores": Case(prcomp, "~ Ozone + Wind", air, na_action="na.exclude"),
    "missing values": Case(prcomp, air, fails=True),
    "a factor": Case(prcomp, "~ .", iris, fails=True),
    "a response": Case(prcomp, "mpg ~ .", cars, fails=True),
    "a constant column": Case(prcomp, x.assign(one=1.0), scale_=True, fails=True),
}
