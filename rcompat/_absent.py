"""What to use in place of well-known R functions that rcompat leaves to other packages."""

import dis
from collections.abc import Iterable
from types import FrameType

#: R's names, as rcompat would spell them, and what serves in Python.
_INSTEAD = {
    "table xtabs ftable": "pandas.crosstab(a, b), or x.value_counts(sort=False) for one factor",
    "prop_table proportions": "pandas.crosstab(a, b, normalize=...)",
    "addmargins margin_table": "pandas.crosstab(a, b, margins=True)",
    "data": "rcompat.datasets.load(name)",
    "library require install_packages": "import: every function is in rcompat itself",
    "c vector": "a list or numpy.array, and a dict for a named vector",
    "data_frame as_data_frame tibble": "pandas.DataFrame",
    "matrix": "numpy.reshape(x, (nrow, ncol), order='F')",
    "as_matrix data_matrix": "d.to_numpy(), or rcompat.model_matrix for factors",
    "as_factor": "rcompat.factor, which sorts levels as R does",
    "as_formula reformulate": "text: a formula is a string, such as 'y ~ x + z'",
    "as_numeric as_integer": "x.astype(float), or x.cat.codes + 1 for a factor",
    "as_character": "x.astype('string')",
    "levels nlevels": "x.cat.categories",
    "relevel": "rcompat.factor(x, levels=[...]), with the baseline first",
    "droplevels": "x.cat.remove_unused_categories()",
    "cut": "cut() inside a formula, which has R's labels, or pandas.cut",
    "poly I offset": "it inside a formula",
    "cbind": "pandas.concat(axis=1) or numpy.column_stack; in a formula, cbind() works",
    "rbind bind_rows": "pandas.concat or numpy.vstack",
    "merge left_join inner_join": "DataFrame.merge",
    "subset filter select": "d.loc[rows, columns]",
    "transform within mutate": "DataFrame.assign",
    "aggregate tapply by split group_by summarise": "DataFrame.groupby",
    "apply lapply sapply vapply mapply replicate": "a comprehension, or DataFrame.apply",
    "head tail": "d.head(6) and d.tail(6)",
    "dim nrow ncol length": "x.shape or len(x)",
    "names colnames rownames": "d.columns and d.index",
    "is_na complete_cases": "pandas.isna, or d.notna().all(axis=1)",
    "ifelse": "numpy.where",
    "which": "numpy.flatnonzero(x) + 1, for R's indices",
    "which_max which_min": "numpy.argmax(x) + 1 or numpy.argmin(x) + 1, for R's indices",
    "order sort arrange": "numpy.argsort(x, kind='stable') or sort_values(kind='stable')",
    "rank": "Series.rank",
    "rev": "x[::-1]",
    "rep": "numpy.tile for times=, and numpy.repeat for each=",
    "seq_along": "rcompat.seq_len(len(x))",
    "unique duplicated": "pandas.unique and Series.duplicated",
    "setdiff intersect union match": "Series.isin or Index.get_indexer, which keep the order",
    "paste paste0 sprintf cat": "an f-string or str.join",
    "sqrt floor ceiling": "numpy.sqrt, numpy.floor or numpy.ceil, which give R's bits",
    "rowSums rowMeans": "rcompat.colSums(x.T) or rcompat.colMeans(x.T), which give R's bits",
    "median quantile": "numpy.median or numpy.quantile, whose default is R's type 7",
    "cov": "rcompat.var(x, y)",
    "cor": "DataFrame.corr",
    "solve eigen svd chol qr": "numpy.linalg",
    "dist hclust cutree": "scipy.spatial.distance and scipy.cluster.hierarchy",
    "optim optimize nls": "scipy.optimize",
    "dnorm pnorm qnorm pt qt pchisq qchisq pf dbinom pbinom": "the distributions of scipy.stats",
    "t_test chisq_test fisher_test wilcox_test shapiro_test cor_test": "the tests of scipy.stats",
    "hist boxplot barplot pairs lines points abline legend par ggplot": "Matplotlib",
    "write_csv write_table": "DataFrame.to_csv",
    "read_excel": "pandas.read_excel",
    "kmeans": "sklearn.cluster.KMeans, which does not give R's results",
    "glmnet cv_glmnet": "the package glum, or scikit-learn; neither gives R's results",
    "xgboost xgb_train": "the package xgboost",
    "lmer glmer lme": "the mixed models of statsmodels, which do not give R's results",
    "gam": "the package pygam, or statsmodels; neither gives R's results",
    "coxph survfit Surv": "the package lifelines",
    "ranger": "rcompat.randomForest, which gives randomForest's results and not ranger's",
}
INSTEAD = {name: advice for names, advice in _INSTEAD.items() for name in names.split()}


def _plain(name: str) -> str:
    return name.replace("_", "").lower()


def absence(name: str, public: Iterable[str], asker: FrameType) -> Exception | None:
    """The error for a name that is missing, if there is advice to give.

    ``from rcompat import name`` would replace an AttributeError's message by Python's own, while
    ``hasattr`` lets nothing else pass. So the kind of error depends on who asks.
    """
    spellings = [known for known in public if _plain(known) == _plain(name)]
    if name in INSTEAD:
        message = f"rcompat has no {name}(); use {INSTEAD[name]}"
    elif spellings:
        message = f"rcompat has no '{name}'; it is spelt {' or '.join(map(repr, spellings))}"
    else:
        return None
    if dis.opname[asker.f_code.co_code[asker.f_lasti]] == "IMPORT_FROM":
        return ImportError(message, name="rcompat")
    return AttributeError(message)
