"""Random forests (Breiman 2001), as in R's randomForest by Liaw and Wiener."""
