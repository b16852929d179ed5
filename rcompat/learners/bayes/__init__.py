"""The naive Bayes classifier, as in e1071, whose version is by David Meyer."""
