"""Who collected each bundled data set, and where our copy comes from."""

_MLBENCH = "From the UCI Machine Learning Repository, as in mlbench (Leisch and Dimitriadou)."
_MASS = "As in MASS (Venables and Ripley)."
_RPART = "As in rpart (Therneau and Atkinson)."
_R = "As in R's datasets package."

CREDITS = {
    "airquality": (
        f"New York State Department of Conservation and the National Weather Service. {_R}"
    ),
    "birthwt": f"Hosmer and Lemeshow (1989), Applied Logistic Regression. {_MASS}",
    "BostonHousing": f"Harrison and Rubinfeld (1978). {_MLBENCH}",
    "BreastCancer": (
        f"W. H. Wolberg, University of Wisconsin Hospital; given by O. Mangasarian. {_MLBENCH}"
    ),
    "Cars93": f"Lock (1993), 1993 New Car Data. {_MASS}",
    "crabs": f"Campbell and Mahon (1974), Australian Journal of Zoology 22. {_MASS}",
    "cu.summary": f"Consumer Reports, April 1990, quoted by Chambers and Hastie (1992). {_RPART}",
    "esoph": f"Breslow and Day (1980), Statistical Methods in Cancer Research 1. {_R}",
    "Glass": f"B. German, Home Office Forensic Science Service; given by V. Spiehler. {_MLBENCH}",
    "Heart": (
        "R. Detrano, V.A. Medical Center Long Beach and Cleveland Clinic Foundation; published "
        "with A. Janosi, W. Steinbrunn and M. Pfisterer as 'Heart Disease' in the UCI Machine "
        "Learning Repository. The Cleveland data, with the values of Orange3 3.40's copy."
    ),
    "HouseVotes84": f"Congressional Quarterly Almanac (1985); given by J. Schlimmer. {_MLBENCH}",
    "Insurance": f"Baxter, Coutts and Ross (1980). {_MASS}",
    "Ionosphere": (
        f"Space Physics Group, Johns Hopkins University; given by V. Sigillito. {_MLBENCH}"
    ),
    "iris": f"E. Anderson; published by Fisher (1936), Annals of Eugenics 7. {_R}",
    "kyphosis": f"Chambers and Hastie (1992), Statistical Models in S. {_RPART}",
    "menarche": f"Milicer and Szczotka (1966), Human Biology 38. {_MASS}",
    "mtcars": f"Henderson and Velleman (1981), Biometrics 37. {_R}",
    "Servo": f"K. Ulrich, MIT; given by R. Quinlan. {_MLBENCH}",
    "Sonar": f"R. P. Gorman and T. Sejnowski. {_MLBENCH}",
    "Soybean": f"Michalski and Chilausky (1980); given by M. Tan and J. Schlimmer. {_MLBENCH}",
    "stagec": f"A flow cytometry study of stage C prostate cancer. {_RPART}",
    "Vehicle": f"P. Mowforth and B. Shepherd, Turing Institute, Glasgow. {_MLBENCH}",
    "warpbreaks": f"Tippett (1950), Technological Applications of Statistics. {_R}",
    "Zoo": f"R. S. Forsyth. {_MLBENCH}",
}
