"""The compiled part of bagging. Its trees are grown by the kernels of rpart."""
