"""Linear discriminant analysis as in MASS, by Venables and Ripley (2002, section 12.1)."""
