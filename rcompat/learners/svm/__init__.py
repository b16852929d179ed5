"""Support vector machines: e1071's ``svm`` and kernlab's ``ksvm``, on one solver."""
