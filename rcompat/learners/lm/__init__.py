"""Linear models by least squares (Chambers 1992), as R's ``stats::lm`` fits them."""
