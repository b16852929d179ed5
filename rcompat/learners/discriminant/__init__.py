"""Linear and quadratic discriminant analysis as in MASS (Venables and Ripley 2002, ch. 12)."""
