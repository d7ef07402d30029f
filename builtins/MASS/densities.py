"""Fitting and estimating densities."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_integers,
    as_str,
    current,
    default,
    field,
    fields,
    is_character,
    is_numeric,
    length_of,
    make_list,
    make_matrix,
    make_named,
    names_of,
    recycle,
    wrap,
)

from ..graphics.forwarding import only, with_defaults
from .fitting import likelihood, numeric_function

_POINTS_AT_ONCE = 2000
_DENSITIES = {
    "beta": "dbeta",
    "cauchy": "dcauchy",
    "chi-squared": "dchisq",
    "f": "df",
    "gamma": "dgamma",
    "logistic": "dlogis",
    "negative binomial": "dnbinom",
    "t": "dt",
    "weibull": "dweibull",
}


_TITLES = {"normal": "Normal", "lognormal": "log-Normal", "log-normal": "log-Normal"}
_TITLES |= {"poisson": "Poisson", "exponential": "exponential", "geometric": "geometric"}


def _exact_fit(name: str, x: Array) -> tuple[dict[str, float], list[float], str] | None:
    """The estimates, their variances for one value, and the density, where a formula exists."""
    mean = x.mean()
    if name in ("lognormal", "log-normal"):
        if (x <= 0).any():
            raise RError("need positive values to fit a log-Normal")
        logs = np.log(x)
        return {"meanlog": logs.mean(), "sdlog": logs.std()}, [logs.var(), logs.var() / 2], "dlnorm"
    if name == "exponential" and (x < 0).any():
        raise RError("Exponential values must be >= 0")
    p = 1 / (1 + mean)
    return {
        "normal": ({"mean": mean, "sd": x.std()}, [x.var(), x.var() / 2], "dnorm"),
        "poisson": ({"lambda": mean}, [mean], "dpois"),
        "exponential": ({"rate": 1 / mean}, [mean**-2], "dexp"),
        "geometric": ({"prob": p}, [p * p * (1 - p)], "dgeom"),
    }.get(name)


def _first_guess(name: str, x: Array) -> dict[str, float]:
    mean, variance, median, spread = (
        x.mean(),
        x.var(ddof=1),
        float(np.median(x)),
        call("IQR", x) / 2,
    )
    if name == "weibull":
        if (x <= 0).any():
            raise RError("Weibull values must be > 0")
        shape = 1.2 / np.log(x).std(ddof=1)
        return {"shape": shape, "scale": math.exp(np.log(x).mean() + 0.572 / shape)}
    if name == "gamma" and (x < 0).any():
        raise RError("gamma values must be >= 0")
    located = {"location": median, "scale": spread}
    return {
        "gamma": {"shape": mean**2 / variance, "rate": mean / variance},
        "negative binomial": {
            "size": mean**2 / (variance - mean) if variance > mean else 100.0,
            "mu": mean,
        },
        "cauchy": located,
        "logistic": located,
        "t": {"m": median, "s": spread, "df": 10.0},
    }.get(name, {})


@builtin("fitdistr")
def fitdistr(x: Value, densfun: Value, start: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Fit a distribution, named or given by its density, by maximum likelihood."""
    if not is_numeric(x) or not length_of(x):
        raise RError("'x' must be a non-empty numeric vector")
    if not np.isfinite(values := as_doubles(x)).all():
        raise RError("'x' contains missing or infinite values")
    name, n = as_str(densfun).lower() if is_character(densfun) else "", len(values)
    if exact := _exact_fit(name, values):
        if start is not None:
            raise RError(f"supplying pars for the {_TITLES[name]} distribution is not supported")
        estimates, variances, density = exact
        covariance, height = (
            np.diag(variances) / n,
            as_doubles(call(density, x, *estimates.values(), log=True)).sum(),
        )
        names, best = list(estimates), np.array(list(estimates.values()))
    else:
        if name and name not in _DENSITIES:
            raise RError("unsupported distribution")
        options = only(dots, "lower", "upper", "method", "control")
        fixed = dots.without(*options.names)
        guess = fields(start) or {
            key: value
            for key, value in _first_guess(name, values).items()
            if key not in fixed.names
        }
        if not guess:
            raise RError("'start' must be a named list")
        names, density = list(guess), current().builtin(_DENSITIES[name]) if name else densfun

        def misfit(point: Array) -> float:
            given = dict(zip(names, point.tolist(), strict=True)) | fixed.named()
            if name == "t":
                logs = call("dt", (values - given["m"]) / given["s"], given["df"], log=True)
                return -call("sum", as_doubles(logs) - call("log", given["s"]))
            if name or "log" in density.formals():
                return -call("sum", call(density, x, log=True, **given))
            return -call("sum", call("log", call(density, x, **given)))

        first = np.array([as_float(wrap(value)) for value in guess.values()])
        method = (
            "L-BFGS-B"
            if {"lower", "upper"} & set(dots.names)
            else "BFGS"
            if len(names) > 1
            else "Nelder-Mead"
        )
        if name == "gamma" and start is None and len(names) == 2:
            options = with_defaults(options, control=make_list({"parscale": Double([1, first[1]])}))
        report = fields(
            call(
                "optim",
                first,
                numeric_function(misfit),
                with_defaults(options, method=method),
                hessian=True,
            )
        )
        if report["convergence"]:
            raise RError("optimization failed")
        best, covariance, height = (
            as_doubles(report["par"]),
            as_array(call("solve", report["hessian"])),
            -report["value"],
        )
    parts = {
        "estimate": make_named(best, names),
        "sd": make_named(np.sqrt(covariance.diagonal()), names),
        "vcov": make_matrix(covariance, names, names),
    }
    return make_list(
        parts | ({"n": n, "loglik": height} if exact else {"loglik": height, "n": n}), "fitdistr"
    )


@builtin("print.fitdistr", visible=False)
def print_fitdistr(x: Value, digits: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Print estimates above their standard errors."""
    texts = as_array(
        call("format", call("rbind", field(x, "estimate"), field(x, "sd")), digits=digits),
        Character,
    )
    width = len(texts[0, 0]) + 2
    names = [
        name + " " * ((width - len(name) - 1) // 2) for name in names_of(field(x, "estimate")) or []
    ]
    call(
        "print",
        make_matrix(
            np.array([" " + texts[0], "(" + texts[1] + ")"]),
            ["", ""],
            [name.rjust(width) for name in names],
        ),
        quote=False,
    )
    return x


@builtin("coef.fitdistr", "vcov.fitdistr", "logLik.fitdistr")
def fitdistr_part(ctx: Context, object: Value, dots: Dots = NO_DOTS) -> Value:
    """The estimates of a fitted distribution, their covariance, or its log-likelihood."""
    if ctx.generic.startswith("logLik"):
        return likelihood(
            field(object, "loglik"), length_of(field(object, "estimate")), field(object, "n")
        )
    return field(object, "vcov" if ctx.generic.startswith("vcov") else "estimate")


@builtin("bandwidth.nrd")
def bandwidth_nrd(x: Value) -> float:
    """The normal reference width of a kernel: four times `bw.nrd`."""
    return 4 * call("bw.nrd", x)


@builtin("width.SJ")
def width_sj(
    x: Value,
    nb: int = 1000,
    lower: Value = MISSING,
    upper: Value = MISSING,
    method: Literal["ste", "dpi"] = "ste",
) -> float:
    """Sheather and Jones's width of a kernel: four times `bw.SJ`."""
    return 4 * call("bw.SJ", x, nb, lower=lower, upper=upper, method=method)


@builtin("kde2d")
def kde2d(x: Double, y: Double, h: Value = MISSING, n: Value = 25, lims: Value = MISSING) -> Value:
    """A normal kernel estimate of a density in two dimensions, on a grid."""
    if len(x) != len(y):
        raise RError("data vectors must be the same length")
    if not np.isfinite(x.data + y.data).all():
        raise RError("missing or infinite values in the data are not allowed")
    ends = as_doubles(
        default(lims, Double([x.data.min(), x.data.max(), y.data.min(), y.data.max()]))
    )
    if not np.isfinite(ends).all():
        raise RError("only finite values are allowed in 'lims'")
    widths = (
        np.array([bandwidth_nrd(x), bandwidth_nrd(y)])
        if h is MISSING
        else recycle(as_doubles(h), 2)
    ) / 4
    if (widths <= 0).any():
        raise RError("bandwidths must be strictly positive")
    grids = [
        np.linspace(ends[2 * at], ends[2 * at + 1], count)
        for at, count in enumerate(recycle(as_integers(n), 2))
    ]
    z = np.zeros((len(grids[0]), len(grids[1])))
    for first in range(0, len(x), _POINTS_AT_ONCE):
        across, up = (
            np.exp(-(((grid[:, None] - data.data[first:][:_POINTS_AT_ONCE]) / width) ** 2) / 2)
            for grid, data, width in zip(grids, (x, y), widths, strict=True)
        )
        z += across @ up.T
    return {"x": grids[0], "y": grids[1], "z": z / (2 * math.pi * len(x) * widths.prod())}
