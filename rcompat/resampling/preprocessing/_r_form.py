"""Saved ``preProcess`` and ``dummyVars`` objects."""

from typing import Any

import numpy as np
import pandas as pd

from ...base._errors import ArgumentError, ReadError
from ...conversion._frames import data_frame
from ...conversion._language import call_of, code_of
from ...conversion._r_code import call_object, formula_object
from ...conversion._r_terms import terms_object
from ...conversion._specs import SavedTerms
from ...conversion._to_r import labelled, labelled_like, named_list
from ...formula import canonical_text
from ...robject import (
    NULL,
    Closure,
    Fields,
    RObject,
    call,
    doubles,
    environment,
    integers,
    labels_of,
    list_of,
    logicals,
    pairlist,
    strings,
    symbol,
    with_attributes,
)
from ._dummies import DummyVars
from ._plan import METHODS, NOT_BUILT, Plan
from ._powers import BoxCox
from ._transformation import PreProcess

#: R does not save the body of its own functions, so they are known by namespace and arguments.
_SUMMARIES = {"mean": ("base", ("x", "...")), "median": ("stats", ("x", "na.rm", "..."))}


def read_pre_process(saved: RObject) -> PreProcess:
    model = Fields.of(saved, "the preProcess")
    plan = _plan(model)
    low, high = model.numbers("rangeBounds", 2).tolist() if "rangeBounds" in model else (0.0, 1.0)
    rows, columns = model.integers("dim", 2).tolist()
    return PreProcess(
        method=plan,
        dim=(rows, columns),
        thresh=model.number("thresh"),
        pcaComp=model.integer("pcaComp", 1) if "pcaComp" in model else None,
        k=model.integer("k", 1) if "k" in model else 5,
        knnSummary=_summary_name(model.get("knnSummary")),
        rangeBounds=(low, high),
        bc=_box_cox(model, plan),
        yj=_yeo_johnson(model, plan),
        mean=_constants(model, "mean", plan.get("center")),
        std=_constants(model, "std", plan.get("scale")),
        median=_constants(model, "median", plan.get("medianImpute")),
        **_tables(model, plan),
    )


def _plan(model: Fields) -> Plan:
    saved = model["method"]
    if saved.kind != "list":
        raise ReadError("this preProcess is of a caret older than 6.0-58; save it again from R")
    plan = {step: list(labels_of(it) or ()) for step, it in zip(saved.names or (), saved.value)}
    model.check(plan and plan.keys() <= set(METHODS), "method")
    model.check(all(len(set(names)) == len(names) for names in plan.values()), "method")
    wildcards = model.part("wildcards")
    lacking = [step for step in NOT_BUILT if plan.get(step) and step != "conditionalX"]
    if lacking := lacking + [f"_{it[:2]}_" for it in ("PCA", "ICA") if wildcards.get(it).length]:
        raise ReadError(f"this preProcess uses '{lacking[0]}', which rcompat lacks")
    active = {it for step, names in plan.items() if step != "remove" for it in names}
    model.check(not active & set(plan.get("remove", ())), "method")
    return plan


def _constants(model: Fields, field: str, names: list[str] | None) -> pd.Series | None:
    if names is None:
        return None
    values = model.numbers(field, len(names)) if names else np.empty(0)
    return pd.Series(values, pd.Index(names, dtype=object))


def _box_cox(model: Fields, plan: Plan) -> dict[str, BoxCox] | None:
    if "bc" not in model:
        return None
    saved, found = model.part("bc"), {}
    for name in model["bc"].names or ():
        one = saved.part(name)
        if np.isnan(exponent := one.number("lambda")):
            continue
        model.check(name in plan.get("BoxCox", ()), "bc")
        summary = pd.Series(one.numbers("summary", None), one["summary"].names)
        figures = one.integer("n"), summary, one.number("ratio"), one.number("skewness")
        found[name] = BoxCox(exponent, one.number("fudge"), *figures)
    return found


def _yeo_johnson(model: Fields, plan: Plan) -> pd.Series | None:
    if not model.get("yj").length:
        return None
    names = list(model["yj"].names or ())
    model.check(names and set(names) <= set(plan.get("YeoJohnson", ())), "yj")
    model.check(len(set(names)) == len(names), "yj")
    if model["yj"].kind != "list":
        return pd.Series(model.numbers("yj", len(names)), names).dropna()
    # Older versions kept each column's fit from the package car.
    fits = model.part("yj")
    return pd.Series({name: fits.part(name).number("lambda") for name in names}).dropna()


def _tables(model: Fields, plan: Plan) -> dict[str, Any]:
    found = {}
    if (names := plan.get("range")) is not None:
        ends = model.numbers("ranges", 2, len(names)) if names else np.empty((2, 0))
        found["ranges"] = pd.DataFrame(ends, columns=names)
    if names := plan.get("pca"):
        loadings = model.numbers("rotation", len(names), None)
        model.check(loadings.size, "rotation")
        components = [f"PC{number + 1}" for number in range(loadings.shape[1])]
        found["rotation"] = pd.DataFrame(loadings, names, components)
    if names := plan.get("knnImpute"):
        found["data"] = pd.DataFrame(_donors(model, names), columns=names)
    return found


def _donors(model: Fields, names: list[str]) -> Any:
    saved = model["data"]
    if saved.kind != "list":
        columns = saved.dimnames(1) or ()
        model.check(set(names) <= set(columns), "data")
        return model.numbers("data", None, len(columns))[:, [*map(columns.index, names)]]
    rows, table = len(data_frame(saved)), model.part("data")
    return np.column_stack([table.numbers(name, rows) for name in names])


def _summary_name(saved: RObject) -> str | None:
    """None for a function of the user's own."""
    if saved is NULL:
        return "mean"
    if saved.kind != "closure":
        return None
    home = saved.value.environment.value
    for name, (package, arguments) in _SUMMARIES.items():
        wanted = environment(package).value
        is_at_home = getattr(home, "role", None) == wanted.role and home.name[:1] == wanted.name[:1]
        if is_at_home and tuple(saved.value.formals.tags) == arguments:
            return name
    return None


def _summary_function(summary: Any) -> RObject:
    if not isinstance(summary, str):
        raise ArgumentError('R cannot run this \'knnSummary\'; use "mean" or "median"')
    package, arguments = _SUMMARIES[summary]
    formals = {name: logicals([False]) if name == "na.rm" else symbol("") for name in arguments}
    body = call(summary, *map(symbol, arguments))
    return RObject("closure", Closure(pairlist(formals), body, environment(package)))


def write_pre_process(fit: PreProcess) -> RObject:
    uses_summary = "knnImpute" in fit.method or isinstance(fit.knnSummary, str)
    ranges = fit.ranges
    fields = {
        "dim": integers(fit.dim),
        "bc": None
        if fit.bc is None
        else list_of({name: _box_cox_object(it) for name, it in fit.bc.items()}),
        "yj": labelled_like(fit.yj),
        "et": None,
        "invHyperbolicSine": strings(fit.method.get("invHyperbolicSine", ()))
        if "invHyperbolicSine" in fit.method
        else None,
        "mean": labelled_like(fit.mean),
        "std": labelled_like(fit.std),
        "ranges": None if ranges is None else labelled(ranges, None, ranges.columns),
        "rotation": labelled_like(fit.rotation),
        "method": list_of({step: strings(names) for step, names in fit.method.items()}),
        "thresh": fit.thresh,
        "pcaComp": fit.pcaComp and float(fit.pcaComp),
        "numComp": fit.numComp and float(fit.numComp),
        "ica": None,
        "wildcards": list_of({"PCA": strings([]), "ICA": strings([])}),
        "k": float(fit.k),
        "knnSummary": _summary_function(fit.knnSummary if uses_summary else "mean"),
        "bagImp": None,
        "median": labelled_like(fit.median),
        "data": fit.data,
        "rangeBounds": doubles(fit.rangeBounds),
    }
    return named_list({name: NULL if x is None else x for name, x in fields.items()}, "preProcess")


def _box_cox_object(fit: BoxCox) -> RObject:
    classes = {"class": strings(["summaryDefault", "table"])}
    fields = {
        "lambda": fit.lambda_,
        "fudge": fit.fudge,
        "n": fit.n,
        "summary": with_attributes(labelled_like(fit.summary), classes),
        "ratio": fit.ratio,
        "skewness": fit.skewness,
    }
    return named_list(fields, "BoxCoxTrans")


def read_dummy_vars(saved: RObject) -> DummyVars:
    model = Fields.of(saved, "the dummyVars")
    terms, kept = SavedTerms(model), model.part("lvls")
    levels = {name: list(kept.labels(name)) for name in model.get("lvls").names or ()}
    # The levels of text, and of factors that the formula makes, come from the new rows.
    spec = terms.frame_spec({name: levels.get(terms.r_names[name], ()) for name in terms.factors})
    return DummyVars(
        canonical_text(code_of(model["form"])),
        list(model.labels("vars")),
        levels or None,
        model.labels("sep", 1)[0] if "sep" in model else None,
        model.flag("levelsOnly"),
        model.flag("fullRank"),
        spec,
        call=call_of(model.get("call"), "dummyVars"),
    )


def write_dummy_vars(fit: DummyVars) -> RObject:
    levels = fit.lvls or {}
    fields = {
        "call": call_object(fit.call, "dummyVars"),
        "form": formula_object(fit.form),
        "vars": strings(fit.vars),
        "facVars": strings(levels) if levels else NULL,
        "lvls": list_of({name: strings(it) for name, it in levels.items()}) if levels else NULL,
        "sep": NULL if fit.sep is None else fit.sep,
        "terms": terms_object(fit._spec),
        "levelsOnly": fit.levelsOnly,
        "fullRank": fit.fullRank,
    }
    return named_list(fields, "dummyVars")
