"""Generalised linear models (Nelder and Wedderburn 1972), as R's ``stats::glm`` fits them."""
