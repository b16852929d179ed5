import numpy as np
import pandas as pd

from parity._compare._probes import Probe
from parity._compare._tolerances import NUMERICAL
from rcompat import (
    bs,
    contr_helmert,
    contr_poly,
    contr_SAS,
    contr_sum,
    contr_treatment,
    datasets,
    model_frame,
    model_matrix,
    na_exclude,
    na_fail,
    ns,
)
from rcompat.formula import build_frame, canonical_text, design_matrix, expand_terms, update_formula
from tests.parity.support import Case

ROW = np.arange(18)
small = pd.DataFrame(
    {
        "y": (ROW * 37 % 19) / 4,
        "x": (ROW * 11 % 18) / 3 - 2.1,
        "z": (ROW * 7 % 13) * 1.3 + 0.2,
        "k": ROW % 4,
        "f": pd.Categorical.from_codes(ROW % 3, ["b", "c", "a"]),
        "g": pd.Categorical.from_codes(ROW // 9, ["u", "v"]),
        "o": pd.Categorical.from_codes(ROW * 5 % 4, ["lo", "mid", "hi", "top"], ordered=True),
        "l": ROW % 5 < 2,
        "s": np.resize(["b", "A", "été", "a", "Z"], 18),
    }
)
gaps = small.assign(
    y=small.y.mask(ROW == 3),
    x=small.x.mask(ROW % 7 == 1),
    f=small.f.mask(ROW % 8 == 1),
    l=small.l.astype("boolean").mask(ROW == 5),
)
odd_names = small[["y", "x", "f", "g", "k"]].set_axis(["a b", "x.1", "1st", "if", "größe"], axis=1)
unused = small.assign(f=small.f.cat.add_categories("never"))
single = small.assign(one=pd.Categorical(["only"] * 18), yes=True)
large = small.assign(whole=small.k * 100_000, real=small.k * 1e5)
dated = small[["y", "f"]].assign(
    visit=pd.to_datetime(18_000 + ROW * 53 % 400, unit="D"),
    moment=pd.to_datetime(1_600_000_000 + ROW * 98_765, unit="s", utc=True),
    stay=pd.to_timedelta(ROW * 7 % 50 + 2, unit="h"),
)

TERMS = """
y ~ 1;  y ~ 0;  ~ x + f;  y ~ .;  y ~ . - x - s;  log(z) ~ .;  y ~ x:z + z + x;  y ~ f*g*x
y ~ f:g;  y ~ f:g - 1;  y ~ x:f + x:g - 1;  y ~ x:z + x:f;  y ~ 0 + x + o + f;  y ~ 0 + l
y ~ f/x;  y ~ f/g/x;  y ~ (f + g)/(x + z);  y ~ z %in% f;  y ~ f + (x + z) %in% (f + g)
y ~ (x + f + g)^2;  y ~ (x + f + g + l)**3 - x:f;  y ~ x^2;  y ~ (x + z)^99;  y ~ x - x + z + x
y ~ -1 + x + 1;  y ~ x - 0;  y ~ x - (z - 1);  y ~ -(0) + f;  y ~ 1*x;  y ~ x*1;  y ~ x:1 + z
y ~ x + TRUE + NULL;  y ~ x + offset(z);  y ~ f*offset(z) + offset(x);  y ~ y + x;  y ~ y:f
f ~ f:x;  y ~ o*s;  y ~ x > 1;  y ~ (x > 1):f;  y ~ !l;  y ~ k %% 2 %in% f;  y ~ +x + +z
y ~ poly(x, 2)*f;  y ~ cbind(x, z):g;  y ~ I(x + 2L) + I(1.50*x) + I(1e5*x) + I(0x10*x)
y ~ poly(x, z, degree = 2);  y ~ cbind(x, z^2, w = 1, f) + cbind(x^2, z^2) + poly(z, 1)
"""
# Each is a frame of its own, in which all but poly() must have R's bits.
VALUES = """
I(x^2) + I(z^0.3) + I(x^3) + I(2^-x) + I(-x^2) + I(x^0.5) + I(z^-1) + I(x/k) + I(x*z - y + 0.1)
I(z %% 0.3) + I(x %/% 0.1) + I(x %% -0.7) + I(k %% 2L) + I(x %% k) + I(x %/% k) + I(z %% Inf)
log(z) + log(z, 2) + log(z, base = 10) + log(z, 3) + log2(z) + log10(z) + log1p(z) + log(k)
log(x) + sqrt(x) + exp(x) + expm1(x) + exp(100*z) + abs(x) + sign(x) + sin(z) + cos(z) + tan(z)
asin(x/4) + acos(x/4) + atan(x) + sinh(x) + cosh(x) + tanh(x) + sin(2*pi*z/12)
floor(x) + ceiling(x) + trunc(x) + round(y) + round(y, 1) + round(z, digits = -1) + signif(z, 2)
pmin(x, z) + pmax(x, 0) + pmax(x, y, k) + pmin(x, y, na.rm = TRUE)
I(z - mean(z)) + I(z/sd(z)) + I(z/var(z)) + I(x - median(x, na.rm = T)) + I(z - mean(x))
I(z/sum(z)) + I(z - min(z)) + I(z/max(x, k, na.rm = TRUE)) + I(z/length(z))
I(z - mean(l, na.rm = TRUE))
I(x > 0 & l) + I(x > 0 | l) + I(!l) + xor(l, x <= 1) + is.na(x) + is.finite(1/k) + I(l + l)
I(f == "a") + I(s != 'A') + I(o >= "mid") + I(o < "hi") + I(k == "1") + I(f == as.character(s))
I(f %in% c("a", "b")) + I(k %in% 1:2) + I(x %in% c(NA, 0)) + I(factor(k) %in% c(0, 3))
I(l %in% TRUE)
ifelse(l, x, z) + ifelse(x > 0, "up", "down") + ifelse(l, f, 0) + ifelse(k, NA, TRUE)
ifelse(l, x, "a")
as.numeric(f) + as.numeric(l) + as.numeric(factor(s)) + as.integer(x)
as.logical(k) + as.character(y)
as.numeric(as.character(factor(k + 0.5))) + as.numeric(as.character(f)) + as.double(k)
factor(k) + as.factor(y) + factor(l) + factor(o) + ordered(k) + as.ordered(f)
factor(o, ordered = F)
factor(k, levels = 3:1) + factor(k, labels = c("a", "b", "a", "c")) + factor(k, labels = "L")
factor(f, c("a", "b"), c("A", "B")) + factor(f, exclude = c("b", NA))
ordered(s, levels = c("b", "a", "Z"))
relevel(f, "a") + relevel(factor(k), ref = 3) + relevel(factor(s), ref = "Z")
droplevels(factor(k, 0:9))
interaction(f, g) + interaction(k, l, o, drop = TRUE)
interaction(f, g, sep = "_", lex.order = TRUE)
cut(x, 3) + cut(z, c(0, 5, 10)) + cut(k, 0:3, include.lowest = TRUE)
cut(k, br = 0:3, right = FALSE)
cut(x, c(-Inf, 0, Inf)) + cut(x, c(Inf, 0, -Inf), right = F, include.lowest = T) + cut(z*1000, 4)
cut(z, 2, c("low", "high"), ordered_result = TRUE) + cut(z, 3, FALSE) + cut(z, 3, dig.lab = 6)
cut(z, quantile(z), include.lowest = TRUE) + cut(z, seq(0, 18, by = 4.5)) + cut(0*z + 7, 2)
cut(z, c(1, 1.0001, 20)) + cut(z, seq(0, 20, length.out = 4)) + cut(z, quantile(x, 1:2/3, TRUE))
rep(1:2, 9) + rep(c("a", "b"), each = 9) + rep(c(1.5, 2), c(4, 14)) + rep(1:4, length.out = 18)
I(z*1:4)
scale(x) + scale(z, scale = FALSE) + scale(z, FALSE) + scale(z, 1, 2) + scale(cbind(x, z))
I(scale(z)^2)
poly(z, 3) + poly(k, degree = 2) + poly(cbind(z, k), 2)
poly(x, 3, raw = TRUE) + poly(x, z, degree = 2, raw = TRUE)
Surv(z, l) + Surv(z) + survival::Surv(z, event = k %% 2 + 1) + Surv(x, z, l) + Surv(z, k)
I(z*0.1234567890123456789) + I(z*8.98846567431158e-5) + I(z + 123456.7) + I(z*1e-300)
"""
REFUSED = """
y ~ 2;  y ~ x^1;  y ~ x^z;  y ~ x + "z";  y ~ absent;  y ~ log(f);  y ~ mean(x);  y ~ poly(k, 4)
y ~ cut(f, 2);  y ~ cut(x, c(1, 1));  y ~ relevel(o, "hi");  y ~ relevel(f, "q");  y ~ I(f == g)
y ~ factor(k, labels = c("a", "b"));  y ~ log(x, 2, 3);  y ~ ifelse(l, x);  y ~ poly(x, 0)
"""
UPDATES = [
    ("y ~ x", ". ~ . + z"),
    ("y ~ a*b*c", "~ . - a:b:c"),
    ("y ~ a + b", "log(.) ~ .^2 + offset(w) - 1"),
    ("y + z ~ a + b", "./2 ~ .:w"),
    ("y ~ x", "~ . - x"),
    ("y ~ x - 1", "~ . - x"),
    ("~ x", "y ~ `a b` + ."),
    ("y ~ x + offset(w)", ". ~ I(2*(.)) + ."),
]
NEW_ROWS = [
    "y ~ poly(z, 3) + scale(x) + f*o",
    "y ~ poly(z, k, degree = 2) + scale(cbind(x, z), FALSE) + s + l",
    "y ~ I(z - mean(z)) + I(scale(z)) + factor(k) + cut(z, c(0, 5, 20))",
]


def split(table):
    return [text.strip() for line in table.strip().splitlines() for text in line.split(";")]


def frame_case(formula, data=gaps, **arguments):
    """Also asks which rows are dropped."""

    def rows():
        return build_frame(formula, data, **arguments).rows

    omitted = 'attr(fit, "na.action")'
    probes = [
        Probe("na.action", f"unname(c({omitted}))", lambda *_: rows().na_action),
        Probe("naprint", f"naprint({omitted})", lambda *_: rows().naprint()),
        Probe(
            "padding",
            f"unname(naresid({omitted}, fit[[1]]))",
            lambda fit, _: rows().series(fit.iloc[:, 0].to_numpy()),
        ),
    ]
    return Case(model_frame, formula, data, probes=probes, **arguments)


def terms_case(formula):
    def terms():
        return expand_terms(formula, tuple(small.columns))

    in_r = f"terms({canonical_text(formula)}, data = data)"
    probes = [
        Probe("formula", f"formula({in_r})", lambda *_: terms().formula),
        Probe("labels", f"toString(labels({in_r}))", lambda *_: ", ".join(terms().labels)),
        Probe(
            "drop.scope",
            f"toString(drop.scope({in_r}))",
            lambda *_: ", ".join(terms().labels[i] for i in terms().droppable()),
        ),
    ]
    return Case(model_matrix, formula, small, probes=probes)


def prediction_case(formula):
    new = gaps.iloc[[16, 1, 4, 5, 7]].drop(columns="y")
    new = new.assign(f=new.f.cat.reorder_categories(["a", "b", "c"]), z=new.z + 0.25)
    probe = Probe(
        "new rows",
        """terms <- delete.response(terms(fit))
        new <- model.frame(terms, newdata, na.action = na.pass, xlev = .getXlevels(terms, fit))
        model.matrix(terms, new)""",
        lambda _, new: design_matrix(build_frame(formula, small)).spec.matrix_for(new).to_pandas(),
        NUMERICAL,
    )
    return Case(model_frame, formula, small, newdata=new, probes=[probe])


def contrasts_case(contrast, **arguments):
    return Case(model_matrix, "y ~ f*o + l", small, {"f": contrast, "o": contrast}, **arguments)


OLDER_FORMALS = {"bs": {"warn_outside": "Added in R 4.3."}}

CASES = {
    **{formula: terms_case(formula) for formula in split(TERMS)},
    **{
        right: Case(model_frame, f"~ {right}", gaps, na_action="na.pass") for right in split(VALUES)
    },
    **{formula: Case(model_matrix, formula, small, fails=True) for formula in split(REFUSED)},
    **{f"new rows, {formula}": prediction_case(formula) for formula in NEW_ROWS},
    "update": Case(
        model_frame,
        "y ~ x",
        small,
        probes=[
            Probe(new, f"update({old}, {new})", lambda *_, pair=(old, new): update_formula(*pair))
            for old, new in UPDATES
        ],
    ),
    "names that need backticks": Case(model_matrix, "`a b` ~ .^2 + log(größe + 1)", odd_names),
    "a frame with such names": Case(model_frame, "`a b` ~ . + I(`1st` == 'a\\\"\\n')", odd_names),
    "an unused level stays": Case(model_matrix, "y ~ f", unused),
    "unused levels dropped": frame_case(
        "y ~ f + s", unused, subset="k < 1", drop_unused_levels=True
    ),
    "a constant logical": Case(model_matrix, "y ~ yes", single),
    "a one-level factor": Case(model_matrix, "y ~ x + one", single, fails=True),
    "a removed one-level factor": Case(model_matrix, "y ~ . - one", single, fails=True),
    "large levels": Case(model_matrix, "y ~ factor(whole) + factor(real) + factor(-whole)", large),
    "integer overflow": Case(model_matrix, "y ~ I(whole*whole) + I(whole*real)", large),
    "made text loses its unused levels": Case(model_matrix, "~ x + as.character(z)", gaps),
    "poly of NA": Case(model_matrix, "y ~ poly(x, 2)", gaps, fails=True),
    "NA in a column that is never named": frame_case("z ~ k"),
    "NA in a removed column": frame_case("z ~ . - x"),
    "one NA": frame_case("y ~ z"),
    "NaN from a call": frame_case("z ~ log(y - 1)"),
    "na.exclude": frame_case("y ~ x + f", na_action=na_exclude),
    "na.pass": frame_case("y ~ x + f", na_action="na.pass"),
    "na.fail": Case(model_frame, "y ~ x", gaps, na_action=na_fail, fails=True),
    "na.fail after subset": frame_case("y ~ z", subset=[-4], na_action="na.fail"),
    "subset by an expression with NA": frame_case("z ~ k", subset="x > -1"),
    "subset by positions": frame_case("y ~ x", subset=[5, 2, 2, 18, 4, 5], na_action="na.exclude"),
    "subset by a range": frame_case("z ~ scale(k)", subset="-(1:10)"),
    "subset by a mask": frame_case("z ~ f", subset=ROW % 2 == 1),
    "subset by a short mask": frame_case("z ~ f", subset="c(TRUE, FALSE)"),
    "weights and offset": frame_case(
        "z ~ offset(k)", weights="1/y", offset=ROW / 7, subset="k > 0"
    ),
    "weights of another length": Case(model_frame, "y ~ x", small, weights=[1, 2], fails=True),
    "xlev": Case(model_matrix, "y ~ f + g", small, xlev={"f": ["a", "b", "z", "c"]}),
    "xlev without a level": Case(model_frame, "y ~ f", small, xlev={"f": ["a", "b"]}, fails=True),
    **{
        f"contrasts by {name}": contrasts_case(name)
        for name in ("contr.treatment", "contr.sum", "contr.helmert", "contr.poly", "contr.SAS")
    },
    "contrasts by a function": contrasts_case(contr_helmert),
    # R 4.2 gives the function only the number of levels, so that it names the columns by number.
    "contrasts by a named function": contrasts_case(
        contr_treatment, needs_r="4.5", older_r={"values": "f2"}
    ),
    "contrasts by matrices": Case(
        model_matrix,
        "y ~ f + o + l",
        small,
        {"f": contr_treatment(3, base=2), "o": np.array([[1.0], [2], [4], [8]]), "l": "contr.sum"},
    ),
    "contrasts of the wrong size": contrasts_case(contr_sum(3), fails=True),
    "contrasts of an absent variable": Case(model_matrix, "y ~ g", small, {"f": "contr.sum"}),
    "contrasts of a number": Case(model_matrix, "y ~ x", small, {"x": "contr.sum"}, fails=True),
    **{
        f"{function.__name__} of {n}, {contrasts}": Case(function, n, contrasts=contrasts)
        for function in (contr_treatment, contr_SAS, contr_sum, contr_helmert, contr_poly)
        for n, contrasts in ((2, True), (6, True), (["b", "a", "c"], True), (3, False))
    },
    "contr.treatment with a base": Case(contr_treatment, 4, base=3),
    "contr.poly with scores": Case(contr_poly, 4, [1, 2, 5, 10.5]),
    "contr.poly of 96 levels": Case(contr_poly, 96, fails=True),
    "contr.sum of one level": Case(contr_sum, 1, fails=True),
    "NA as a level": Case(
        model_matrix,
        "z ~ factor(f, exclude = NULL) + addNA(l) + addNA(g, TRUE)"
        " + factor(f, c(NA, 'a'), exclude = 'b')",
        gaps,
    ),
    "dates and times": Case(model_matrix, "y ~ . + I(visit - min(visit)) + stay:f", dated),
    "a removed date": Case(model_matrix, "y ~ . - visit", dated),
    "parts of a frame": Case(model_matrix, 'd$y ~ d$x + d[["f"]] + d[, 3]', {"d": small}),
    "a matrix": Case(model_matrix, "y ~ M + log(M[, 2])", {"y": small.y, "M": small[["x", "z"]]}),
    "splines": Case(model_matrix, "y ~ splines::ns(x, 3) + splines::bs(z, 5):g", gaps),
    "text within expressions": Case(
        model_frame,
        "y ~ as.numeric(digits) + as.integer(digits) + I(s < 'b') + ifelse(l, s, 'no') + factor(s)",
        small.assign(digits=np.resize(["10", "9.5", "-2"], 18)),
    ),
    "ns": Case(ns, gaps.x, 4),
    "ns with knots": Case(ns, small.x, knots=[0, 1], intercept=True, Boundary_knots=[-1, 3]),
    "bs": Case(bs, small.z, 5, degree=2),
    "an infinite break": Case(model_matrix, "y ~ cut(z, c(0, 5, Inf))", small),
    "BreastCancer": Case(model_matrix, "Class ~ .", datasets.load("BreastCancer").iloc[:40, 1:]),
    "esoph": Case(
        model_matrix, "cbind(ncases, ncontrols) ~ agegp + tobgp*alcgp", datasets.load("esoph")
    ),
}
