"""The bootstrap and cross-validation (Davison and Hinkley 1997)."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call, call_with, evaluate, write, write_lines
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
    as_float,
    as_int,
    as_integers,
    as_str,
    default,
    field,
    fields,
    length_of,
    make_list,
    make_matrix,
    recycle,
    row_count,
    set_attr,
    unsupported,
    warn,
    wrap,
)

from ..graphics.forwarding import forward
from ..stats.models.accessors import like, weight_array
from ..stats.models.formula import with_arguments
from ..stats.models.glm_summary import residual_array
from ..stats.models.missing_rows import unpadded
from ..stats.models.tables import formatted, print_call

Simulation = Literal["ordinary", "parametric", "balanced", "permutation", "antithetic"]
_TITLES = {
    "ordinary": "ORDINARY NONPARAMETRIC BOOTSTRAP",
    "parametric": "PARAMETRIC BOOTSTRAP",
    "balanced": "BALANCED BOOTSTRAP",
    "permutation": "DATA PERMUTATION",
    "model": "MODEL BASED BOOTSTRAP FOR TIME SERIES",
    "fixed": "BLOCK BOOTSTRAP FOR TIME SERIES",
    "geom": "STATIONARY BOOTSTRAP FOR TIME SERIES",
}


def current_seed() -> Value:
    workspace = call("globalenv")
    if workspace.get(".Random.seed") is None:
        call("runif", 1)
    return workspace.get(".Random.seed")


def strata_rows(strata: Value) -> list[Array]:
    codes = as_integers(call("as.factor", strata))
    return [np.flatnonzero(codes == code) for code in np.unique(codes)]


def _draw(rows: Array, size: int, replace: bool) -> Array:
    return rows[as_integers(call("sample.int", len(rows), size, replace)) - 1]


def _resamples(strata: Value, count: int, sim: str) -> Array:
    """One row of positions, from 0, for each replicate."""
    positions = np.empty((count, length_of(strata)), np.int32, order="F")
    for rows in strata_rows(strata):
        if len(rows) == 1:
            positions[:, rows] = rows
        elif sim == "permutation":
            positions[:, rows] = [_draw(rows, len(rows), False) for _ in range(count)]
        elif sim == "balanced":
            positions[:, rows] = _draw(np.tile(rows, count), count * len(rows), False).reshape(
                count, -1
            )
        else:
            positions[:, rows] = _draw(rows, count * len(rows), True).reshape(-1, count).T
    return positions


def stratum_sizes(strata: Value) -> Array:
    """The size of each row's stratum."""
    codes = as_integers(call("as.factor", strata))
    return np.bincount(codes)[codes]


def as_asked(positions: Array, stype: str, sizes: Array) -> Value:
    """A resample as the indices, frequencies or weights that a statistic takes."""
    if stype == "i":
        return Integer(positions + 1)
    counts = np.bincount(positions, minlength=len(sizes))
    return Integer(counts) if stype == "f" else Double(counts / sizes)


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
    if sim == "antithetic" or weights is not None or as_doubles(m).any():
        raise unsupported("antithetic, importance or prediction resampling")
    n, count, seed = row_count(data), as_int(R), current_seed()
    if not n:
        raise RError("no data in call to 'boot'")
    shown = Call(Symbol("statistic"), [Symbol("data"), Symbol("original"), DOTS])

    def measure(*args: Value) -> Value:
        return call_with(
            statistic, [*args, *dots.values], ("",) * len(args) + dots.names, shown=shown
        )

    if sim == "parametric":
        original = measure(data)
        replicates = [
            measure(data if ran_gen is MISSING else call(ran_gen, data, mle)) for _ in range(count)
        ]
        own = {"ran.gen": default(ran_gen, None), "mle": mle}
    else:
        strata = default(strata, Double(np.ones(n)))
        if length_of(strata) != n:
            raise RError("'strata' must have one value for each row of 'data'")
        sizes, one_by_one = stratum_sizes(strata), simple and sim == "ordinary" and stype == "i"
        resamples = (
            (_resamples(strata, 1, sim)[0] for _ in range(count))
            if one_by_one
            else _resamples(strata, count, sim)
        )
        original = measure(data, as_asked(np.arange(n), stype, sizes))
        replicates = [measure(data, as_asked(positions, stype, sizes)) for positions in resamples]
        own = {"stype": stype, "strata": strata} | (
            {} if sim == "permutation" else {"weights": 1 / sizes}
        )
    t, width = np.empty((count, length_of(original))), length_of(original)
    for row, value in zip(t, map(as_doubles, replicates), strict=True):
        if not len(value) or width % len(value):
            raise RError("number of items to replace is not a multiple of replacement length")
        row[:] = recycle(value, width)
    parts = {
        "t0": original,
        "t": t,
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
        positions = _resamples(parts["strata"], as_int(parts["R"]), parts["sim"])
    finally:
        workspace.set(".Random.seed", now)
    return make_matrix(
        positions + 1
        if indices
        else np.array([np.bincount(row, minlength=len(row)) for row in positions])
    )


@builtin("print.boot", visible=False)
def print_boot(
    x: Value, digits: Value = None, index: Value = MISSING, dots: Dots = NO_DOTS
) -> Value:
    """Print each statistic with its bias and standard error."""
    parts, t = fields(x), as_array(field(x, "t"))
    title = _TITLES[parts["sim"]]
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
    titles = ["mean"] if parts["t0"] is None else ["original", " bias  "]
    titles.append("std. error" if parts["t0"] is None else " std. error")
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


@builtin("plot.boot", visible=False)
def plot_boot(
    x: Value,
    index: int = 1,
    t0: Value = None,
    t: Value = None,
    jack: bool = False,
    qdist: Literal["norm", "chisq"] = "norm",
    nclass: int | None = None,
    df: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """A histogram and a quantile plot of the replicates."""
    if jack:
        raise unsupported("the jackknife-after-bootstrap plot")
    if t is None:
        t, t0 = (
            as_array(field(x, "t"))[:, index - 1],
            default(t0, as_doubles(field(x, "t0"))[index - 1]),
        )
    values = np.sort(as_doubles(wrap(t)))
    values = values[np.isfinite(values)]
    if all_equal(values):
        call("print", f"All values of t* are equal to  {as_str(float(values.mean()))}")
        return x
    width = np.ptp(values) / (nclass or min(max(math.ceil(len(values) / 25), 10), 100))
    origin = values[0] if t0 is None else as_float(wrap(t0))
    edges = origin + width * np.arange(
        np.floor((values[0] - origin) / width), np.ceil((values[-1] - origin) / width) + 1
    )
    old, chances = forward("par", mfrow=(1, 2)), np.arange(1, len(values) + 1) / (len(values) + 1)
    forward("hist", values, breaks=edges, probability=True, xlab="t*", main="Histogram of t")
    forward("abline", v=t0, lty=2)
    if qdist == "norm":
        forward(
            "plot",
            call("qnorm", chances),
            values,
            dots,
            xlab="Quantiles of Standard Normal",
            ylab="t*",
        )
        forward("abline", values.mean(), values.std(ddof=1), lty=2)
    else:
        df = default(df, float(values.mean()))
        forward(
            "plot",
            call("qchisq", chances, df),
            values,
            dots,
            xlab=f"Quantiles of Chi-squared({formatted(df, 3)})",
            ylab="t*",
        )
        forward("abline", 0, 1, lty=2)
    call("par", old)
    return x


def all_equal(values: Array) -> bool:
    return bool((abs(values - values.mean()) < min(1e-8, values.mean() / 1e6)).all())


@builtin("cv.glm")
def cv_glm(
    ctx: Context,
    data: Value,
    glmfit: Value,
    cost: Function | Missing = MISSING,
    K: float | Missing = MISSING,
) -> Value:
    """Estimate a model's prediction error by cross-validation.

    data: the data frame that the model was fitted to.
    glmfit: a model from `glm`.
    cost: a function of the responses and predictions; the mean squared error unless given.
    K: the number of folds; by default each row is left out in turn.

    Example:
        boot::cv.glm(mtcars, glm(mpg ~ wt, data = mtcars), K = 4)$delta
    """
    n, seed, y = row_count(data), current_seed(), field(glmfit, "y")
    if not 1 < (asked := default(K, n)) <= n:
        raise RError("'K' outside allowable range")
    # Folds of nearly equal size exist only for some numbers of folds.
    possible = np.round(n / np.arange(1, n // 2 + 1))
    count = int(possible[abs(possible - round(asked)).argmin()])
    if count != asked:
        warn(f"'K' has been set to {count:f}")
    folds = _draw(np.tile(np.arange(count), math.ceil(n / count)), n, False)

    def loss(actual: Value, predicted: Value) -> float:
        return (
            call("mean", call("^", call("-", actual, predicted), 2))
            if cost is MISSING
            else as_float(call(cost, actual, predicted))
        )

    raw, adjustment = 0.0, loss(y, call("fitted", glmfit))
    for fold in np.unique(folds):
        out = folds == fold
        fit = evaluate(
            with_arguments(
                field(glmfit, "call"), {"data": call("[", data, ~out, MISSING, drop=False)}
            ),
            ctx.env,
        )
        predicted = call("predict", fit, data, type="response")
        raw += out.mean() * loss(call("[", y, out), call("[", predicted, out))
        adjustment -= out.mean() * loss(y, predicted)
    return {
        "call": ctx.match_call(),
        "K": float(count),
        "delta": Double([raw, raw + adjustment]),
        "seed": seed,
    }


@builtin("logit", "inv.logit")
def logit(ctx: Context, x: Value = MISSING, p: Value = MISSING) -> Value:
    """The log odds of proportions (`logit`), or the proportions of log odds (`inv.logit`)."""
    return call("qlogis" if ctx.generic == "logit" else "plogis", default(x, p))


@builtin("corr")
def corr(d: Value, w: Value = MISSING) -> Value:
    """The weighted correlation of two columns."""
    covariance = np.cov(
        as_array(call("as.matrix", d)).T, aweights=None if w is MISSING else as_doubles(w), ddof=0
    )
    return covariance[0, 1] / math.sqrt(covariance[0, 0] * covariance[1, 1])


@builtin("glm.diag")
def glm_diag(glmfit: Value) -> Value:
    """A model's jackknife, deviance and Pearson residuals, Cook's distances and leverages."""
    glmfit = unpadded(glmfit)
    hat, used = call("hatvalues", glmfit), weight_array(glmfit, "prior.weights") != 0
    deviance, pearson = (residual_array(glmfit, kind)[used] for kind in ("deviance", "pearson"))
    # boot estimates a dispersion for these two families alone.
    is_free = field(field(glmfit, "family"), "family") in ("gaussian", "Gamma")
    scale = math.sqrt(pearson @ pearson / field(glmfit, "df.residual")) if is_free else 1.0
    deviance, pearson = (e / (scale * np.sqrt(1 - hat.data)) for e in (deviance, pearson))
    jackknife = np.sign(deviance) * np.sqrt(deviance**2 * (1 - hat.data) + hat.data * pearson**2)
    return {
        "res": like(jackknife, hat),
        "rd": like(deviance, hat),
        "rp": like(pearson, hat),
        "cook": like(hat.data * pearson**2 / ((1 - hat.data) * field(glmfit, "rank")), hat),
        "h": hat.data,
        "sd": scale,
    }
