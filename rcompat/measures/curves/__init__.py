"""ROC curves, as in pROC by Xavier Robin and others (BMC Bioinformatics 12:77, 2011)."""
