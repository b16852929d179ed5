import numpy as np
import pandas as pd

from parity._compare._probes import Probe
from rcompat import datasets, naiveBayes
from tests.parity.support import Case

iris, votes = datasets.load("iris"), datasets.load("HouseVotes84").iloc[::4, :8]
air = datasets.load("airquality").iloc[::2]
cars = datasets.load("Cars93")[["Type", "Origin", "AirBags", "Price", "Luggage.room", "Weight"]]
text = cars.assign(AirBags=cars.AirBags.astype(str), Origin=cars.Origin.astype(str))
few = iris.iloc[::5]
floors = Probe(
    "predict with floors",
    'predict(fit, newdata, "raw", threshold = 0.2, eps = 0.15)',
    lambda fit, new: fit.predict(new, "raw", threshold=0.2, eps=0.15),
)

CASES = {
    "numbers": Case(naiveBayes, "Species ~ .", iris, probes=[floors]),
    "x and y": Case(naiveBayes, few.iloc[:, :4], few.Species),
    "a matrix": Case(naiveBayes, few.iloc[:, :4].to_numpy(), few.Species),
    "factors with gaps": Case(naiveBayes, "Class ~ .", votes, probes=[floors]),
    "laplace": Case(naiveBayes, "Class ~ .", votes, laplace=3),
    "complete rows": Case(naiveBayes, "Class ~ .", votes, na_action="na.omit"),
    "classes as numbers, and integers with gaps": Case(naiveBayes, "Month ~ . - Day", air),
    "a class without values of a predictor": Case(naiveBayes, "Type ~ .", cars),
    "text, with laplace": Case(naiveBayes, "Origin ~ AirBags + Price", text, laplace=1),
    "logicals": Case(
        naiveBayes, "dear ~ big", pd.DataFrame({"dear": cars.Price > 20, "big": cars.Weight > 3e3})
    ),
    "an empty class": Case(naiveBayes, "Species ~ .", few, subset="Species != 'setosa'"),
    "a class of one row": Case(naiveBayes, "Species ~ .", few.iloc[9:]),
    "a constant": Case(
        naiveBayes, "Species ~ .", few.assign(one=1.0), newdata=few.assign(one=1.01)
    ),
    "far rows": Case(naiveBayes, "Species ~ .", iris, newdata=few.iloc[:, :4] * [1, 3, 9, np.inf]),
    "fewer columns": Case(naiveBayes, "Species ~ .", iris, newdata=few.iloc[:, [2, 0]]),
    "an expression": Case(naiveBayes, "Species ~ log(Petal.Width) + Sepal.Width", few),
    "an unknown level": Case(
        naiveBayes, "Origin ~ AirBags + Price", text, newdata=text.assign(AirBags="many")
    ),
    "numbers for a factor": Case(
        naiveBayes, "Origin ~ AirBags + Price", cars, newdata=cars.assign(AirBags=0.3)
    ),
    "text for numbers": Case(
        naiveBayes, "Origin ~ AirBags + Price", cars, newdata=cars.assign(Price="high")
    ),
    "an interaction": Case(naiveBayes, "Species ~ Sepal.Width * Petal.Width", few, fails=True),
}
