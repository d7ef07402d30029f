"""The bootstrap (Davison and Hinkley 1997)."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import Context, Promise, builtin, call, write, write_lines
from minir.runtime.dispatch import apply
from minir.values import (
    DOTS,
    MISSING,
    NO_DOTS,
    Array,
    Call,
    Dots,
    Double,
    Function,
    Integer,
    Missing,
    RError,
    Symbol,
    Value,
    as_array,
    as_doubles,
    as_integers,
    default,
    field,
    fields,
    is_matrix,
    length_of,
    make_list,
    make_matrix,
    recycle,
    row_count,
    set_attr,
    unsupported,
)

from ..stats.models.lm import Fields
from ..stats.models.tables import formatted, print_call
from .draws import as_asked, current_seed, drawn, importance_weights, resamples, stratum_sizes

Simulation = Literal["ordinary", "parametric", "balanced", "permutation", "antithetic"]
_TITLES = {
    "ordinary": "ORDINARY NONPARAMETRIC BOOTSTRAP",
    "parametric": "PARAMETRIC BOOTSTRAP",
    "balanced": "BALANCED BOOTSTRAP",
    "antithetic": "ANTITHETIC BOOTSTRAP",
    "permutation": "DATA PERMUTATION",
    "model": "MODEL BASED BOOTSTRAP FOR TIME SERIES",
    "fixed": "BLOCK BOOTSTRAP FOR TIME SERIES",
    "geom": "STATIONARY BOOTSTRAP FOR TIME SERIES",
}


def _stacked(replicates: list[Value], width: int) -> Array:
    t = np.empty((len(replicates), width))
    for at, value in enumerate(replicates):
        if type(value) is not float:
            if not len(value := as_doubles(value)) or width % len(value):
                raise RError("number of items to replace is not a multiple of replacement length")
            value = recycle(value, width)
        t[at] = value
    return t


@builtin("boot")
def boot(
    ctx: Context,
    data: Value,
    statistic: Function,
    R: Value,
    sim: Simulation = "ordinary",
    stype: Literal["i", "f", "w"] = "i",
    strata: Value = MISSING,
    L: Value = None,
    m: Value = 0,
    weights: Value = None,
    ran_gen: Function | Missing = MISSING,
    mle: Value = None,
    simple: bool = False,
    dots: Dots = NO_DOTS,
    parallel: Value = None,
    ncpus: Value = None,
    cl: Value = None,
) -> Value:
    """Work out a statistic on many resamples of the data.

    data: a vector, matrix or data frame.
    statistic: a function of the data and the indices of a resample.
    R: how many resamples.
    strata: groups within which to resample.
    ran.gen: with `sim = "parametric"`, a function of the data and `mle` that simulates new data.

    Example:
        boot::boot(rivers, function(x, i) median(x[i]), R = 200)
    """
    n, count, seed = row_count(data), int(as_integers(R).sum()), current_seed()
    extra = int(as_integers(m).sum()) if sim in ("ordinary", "balanced") else 0
    if (strata is not MISSING and (extra or sim == "antithetic")) or (
        sim == "balanced" and (extra or weights is not None)
    ):
        raise unsupported("this combination of resampling schemes")
    if not n:
        raise RError("no data in call to 'boot'")
    shown = Call(Symbol("statistic"), [Symbol("data"), Symbol("original"), DOTS])

    def measure(*args: Value) -> Value:
        return apply(
            statistic, [*args, *dots.values], ("",) * len(args) + dots.names, shown, ctx.env
        )

    if sim == "parametric":
        original = measure(data)
        replicates = [
            measure(data if ran_gen is MISSING else call(ran_gen, data, mle)) for _ in range(count)
        ]
        own: Fields = {"ran.gen": default(ran_gen, None), "mle": mle}
    else:
        strata = default(strata, Double(np.ones(n)))
        if length_of(strata) != n:
            raise RError("'strata' must have one value for each row of 'data'")
        sizes, own = stratum_sizes(strata), {"stype": stype, "strata": strata}
        if sim == "antithetic":
            own["L"] = L or call("boot::empinf", None, data, statistic, dots, stype=stype)
        elif sim != "permutation":
            own["weights"] = (
                Double(1 / sizes)
                if weights is None
                else importance_weights(weights, strata, length_of(R))
            )
        plan = own | {"sim": sim, "R": R}
        if simple and sim == "ordinary" and stype == "i" and not extra and length_of(R) == 1:
            rows = (resamples(plan | {"R": 1})[0] for _ in range(count))
        else:
            rows = resamples(plan)
        first, others = [], [[]] * count
        if extra:
            own["pred.i"] = drawn(np.arange(n) + 1, count * extra, True).reshape(extra, -1).T
            first, others = [Integer([1] * extra)], [[Integer(row)] for row in own["pred.i"]]
        whole = Promise(Symbol("original"), ctx.env, as_asked(np.arange(n), stype, sizes))
        original = measure(data, whole, *first)
        replicates = [
            measure(data, as_asked(positions, stype, sizes), *other)
            for positions, other in zip(rows, others, strict=True)
        ]
    parts = {
        "t0": original,
        "t": _stacked(replicates, length_of(original)),
        "R": R,
        "data": data,
        "seed": seed,
        "statistic": statistic,
        "sim": sim,
        "call": ctx.match_call(),
    }
    return set_attr(make_list(parts | own, "boot"), "boot_type", "boot")


@builtin("boot.array")
def boot_array(boot_out: Value, indices: bool = False) -> Value:
    """How often each row was in each resample, or the resamples' indices."""
    parts, workspace = fields(boot_out), call("globalenv")
    if parts["sim"] == "parametric":
        raise RError("array cannot be found for parametric bootstrap")
    if "n.sim" in parts:
        raise unsupported("the resamples of a time series")
    now = current_seed()
    workspace.set(".Random.seed", parts["seed"])
    try:
        positions = resamples(parts)
    finally:
        workspace.set(".Random.seed", now)
    return make_matrix(
        positions + 1
        if indices
        else np.array([np.bincount(row, minlength=len(row)) for row in positions])
    )


@builtin("imp.weights")
def imp_weights(boot_out: Value, def_: bool = True, q: Value = None) -> Value:
    """How much likelier each resample is under equal chances, or `q`, than it was as drawn."""
    counts, sizes = as_array(boot_array(boot_out)), as_integers(field(boot_out, "R"))
    target = 1 / stratum_sizes(field(boot_out, "strata")) if q is None else as_doubles(q)
    ratios = np.atleast_2d(as_array(field(boot_out, "weights"))) / target
    odds = np.column_stack([(row**counts).prod(1) for row in ratios])
    if def_:
        return Double(sizes.sum() / (odds @ sizes))
    return Double(1 / odds[np.arange(len(odds)), np.repeat(np.arange(len(sizes)), sizes)])


@builtin("imp.moments")
def imp_moments(
    boot_out: Value = None,
    index: int = 1,
    t: Value = None,
    w: Value = None,
    def_: bool = True,
    q: Value = None,
) -> Value:
    """Raw, ratio and regression estimates of a statistic's mean and variance (Hesterberg 1995)."""
    values = as_array(fields(boot_out)["t"])[:, index - 1] if t is None else as_doubles(t)
    weights = as_doubles(imp_weights(boot_out, def_, q) if w is None else w)
    values, weights = values[np.isfinite(values)], weights[np.isfinite(values)]
    correction = (weights - weights.mean()) * (1 - weights.mean()) / (weights.var() or 1)
    schemes = {"raw": weights, "rat": weights / weights.mean(), "reg": weights * (1 + correction)}
    return {
        name: Double([mean := (each * values).mean(), (each * (values - mean) ** 2).mean()])
        for name, each in schemes.items()
    }


@builtin("print.boot", visible=False)
def print_boot(
    x: Value, digits: Value = None, index: Value = MISSING, dots: Dots = NO_DOTS
) -> Value:
    """Print each statistic with its bias and standard error."""
    parts, t = fields(x), as_array(field(x, "t"))
    title = _TITLES[parts["sim"]]
    if is_weighted := is_matrix(parts.get("weights")):
        title, weights = "WEIGHTED BOOTSTRAP", imp_weights(x)
    else:
        weights = None
    if "strata" in parts["call"].names and parts["sim"] != "parametric":
        title = "STRATIFIED " + title.removeprefix("ORDINARY NONPARAMETRIC ")
    blocks = ""
    if "l" in parts:
        kind = "Fixed" if parts["sim"] == "fixed" else "Average"
        blocks = f"{kind} Block Length of {formatted(parts['l'])} \n"
    print_call(x, f"\n{title}\n\n{blocks}\nCall:\n")
    write("\n\nBootstrap Statistics :\n")
    chosen, rows = range(t.shape[1]) if index is MISSING else (as_integers(index) - 1).tolist(), {}
    for at in chosen:
        if not np.isnan(t[:, at]).all():
            mean, error = (call(name, t[:, at], na_rm=True) for name in ("mean", "sd"))
            original = as_doubles(parts["t0"])[at : at + 1]
            rows[f"t{at + 1}*"] = [*original, mean - original.sum(), error]
            if is_weighted:
                centre, variance = imp_moments(x, at + 1, w=weights)["rat"].data
                rows[f"t{at + 1}*"] = [*original, centre - original.sum(), variance**0.5, mean]
    titles = ["mean"] if parts["t0"] is None else ["original", " bias  "]
    titles.append("std. error" if parts["t0"] is None else " std. error")
    titles += [" mean(t*)"] * is_weighted
    if rows:
        call(
            "print",
            make_matrix(np.array(list(rows.values())), list(rows), titles),
            digits=digits,
        )
    write_lines(
        *[f"WARNING: All values of t{at + 1}* are NA" for at in chosen if f"t{at + 1}*" not in rows]
    )
    return x


def all_equal(values: Array) -> bool:
    return bool((abs(values - values.mean()) < min(1e-8, values.mean() / 1e6)).all())
