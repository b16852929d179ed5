"""Principal components, as in R's stats, with the biplot of Gabriel (1971)."""
