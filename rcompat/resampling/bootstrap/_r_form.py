"""Saved ``boot`` objects. A statistic is code, so it goes neither way."""

import contextlib

import numpy as np

from ...base._errors import ArgumentError, ReadError
from ...conversion import from_r, to_r
from ...conversion._language import call_of
from ...conversion._r_code import call_object
from ...conversion._to_r import named_list
from ...robject import NULL, Fields, RObject, integers, strings, with_attributes
from ._model import Boot
from ._resamples import stratum_sizes


def read_boot(saved: RObject) -> Boot:
    model = Fields.of(saved, "the boot object")
    sim, given = model.choice("sim", ("ordinary", "parametric")), model.get("call")
    maker = saved.labels("boot_type") or ("boot",)
    if maker != ("boot",) or given.get("weights") is not NULL:
        raise ReadError("only a bootstrap that boot() made, without 'weights', can be read")
    t0, strata, stype = model.numbers("t0", None), np.zeros(1, np.int64), "i"
    if sim == "ordinary":
        strata = np.unique(model.numbers("strata", None), return_inverse=True)[1]
        stype = model.choice("stype", "ifw")
        model.check(len(strata), "strata")
    t = model.numbers("t", None, len(t0))
    model.check(t.size, "t")
    seed = np.nan_to_num(model.numbers("seed", None), nan=-(2**31)).astype(np.int32)
    is_stratified, is_simple = (given.get(name) is not NULL for name in ("strata", "simple"))
    fit = Boot(t0, t, seed, sim, stype, strata, is_stratified, is_simple)
    fit.call = call_of(given, "boot", plain=True)
    fit.data = from_r(model.get("data"))
    return fit


def write_boot(fit: Boot) -> RObject:
    data = integers(np.arange(len(fit._strata)) + 1)  # R asks it only for its length
    if fit.data is not None:
        with contextlib.suppress(ArgumentError):
            data = to_r(fit.data)
    seed = np.where(fit.seed == -(2**31), np.nan, fit.seed)
    fields = {"t0": fit.t0, "t": fit.t, "R": fit.R, "data": data, "seed": integers(seed)}
    fields |= {"statistic": NULL, "sim": fit.sim, "call": call_object(fit.call, "boot")}
    if fit.sim == "ordinary":
        weights = 1 / stratum_sizes(fit._strata)
        fields |= {"stype": fit.stype, "strata": fit.strata.astype(np.float64), "weights": weights}
    return with_attributes(named_list(fields, "boot"), {"boot_type": strings("boot")})
