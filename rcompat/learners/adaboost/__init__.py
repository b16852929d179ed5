"""AdaBoost.M1 (Freund and Schapire 1997) over classification trees."""
