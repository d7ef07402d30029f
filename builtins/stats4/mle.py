"""`mle` and the methods of its fits."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import (
    Builtin,
    Context,
    builtin,
    call,
    call_with,
    catching_errors,
    evaluate,
    write,
)
from minir.values import (
    MISSING,
    NA_INT,
    NA_REAL,
    NO_DOTS,
    Array,
    Call,
    Dots,
    Double,
    Function,
    RError,
    S4Object,
    Value,
    as_array,
    as_doubles,
    as_float,
    field,
    fields,
    get_attr,
    length_of,
    make_list,
    make_matrix,
    make_named,
    names_of,
    set_attr,
)

from ..stats.models.intervals import chosen_names, confint_profile


def _instance(name: str, slots: dict[str, Value]) -> Value:
    return S4Object(slots | {"class": set_attr(name, "package", "stats4")})


def _spread(given: Value, template: dict[str, Value], fill: float) -> Array:
    """A value for every parameter, from a list of some of them or a vector of all."""
    if length_of(given) and names_of(given) is None:
        return np.resize(as_doubles(call("unlist", given)), len(_spread(None, template, fill)))
    parts = fields(given)
    if not set(parts) <= set(template):
        raise RError("some named values are not arguments to the supplied log-likelihood function")
    return np.concatenate(
        [
            np.resize(as_doubles(parts.get(name, fill)), length_of(template[name]))
            for name in template
        ]
    )


@builtin("mle")
def mle(
    ctx: Context,
    minuslogl: Function,
    start: Value = None,
    optim: Function | None = None,
    method: str | None = None,
    fixed: Value = None,
    nobs: Value = NA_INT,
    lower: Value = None,
    upper: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Estimate the arguments of a function that gives a negative log-likelihood."""
    template = {
        name: NA_REAL if default is MISSING else evaluate(default, ctx.env)
        for name, default in minuslogl.formals().items()
    }
    template |= {name: value for name, value in fields(start).items() if name in template}
    defaults, given = call("unlist", template), _spread(start, template, NA_REAL)
    held, labels = _spread(fixed, template, NA_REAL), names_of(defaults) or []
    full = np.where(np.isnan(given), as_doubles(defaults), given)
    full, free = np.where(np.isnan(held), full, held), np.isnan(held)
    if np.isnan(full).any():
        raise RError("non-finite value supplied by optim")
    ends = np.cumsum([length_of(value) for value in template.values()])[:-1]
    low, high = _spread(lower, template, -math.inf)[free], _spread(upper, template, math.inf)[free]
    method = method or ("L-BFGS-B" if np.isfinite([low, high]).any() else "BFGS")

    def objective(par: Double) -> Value:
        full[free] = par.data
        parts = [Double(part) for part in np.split(full.copy(), ends)]
        return call_with(minuslogl, parts, list(template), ctx.env)

    names = [label for label, is_free in zip(labels, free, strict=True) if is_free]
    first, limits = make_named(full[free], names), {"lower": low, "upper": high}
    found = call(
        optim or "optim", first, Builtin(objective), dots, method=method, hessian=True, **limits
    )
    full[free] = as_doubles(field(found, "par"))
    slots = {
        "call": ctx.match_call(),
        "coef": make_named(full[free], names),
        "fullcoef": make_named(full, labels),
        "fixed": make_named(held, labels),
        "vcov": call("solve", field(found, "hessian")) if names else make_matrix(np.zeros((0, 0))),
        "min": field(found, "value"),
        "details": found,
        "minuslogl": minuslogl,
        "nobs": nobs,
        "method": method,
    }
    return _instance("mle", slots)


@builtin("show.mle", "show.summary.mle", visible=False)
def show_mle(object: Value) -> None:
    """Print a fit's call and estimates."""
    deviance = get_attr(object, "m2logL")
    write("\nCall:\n" if deviance is None else "Maximum likelihood estimation\n\nCall:\n")
    call("print", get_attr(object, "call"))
    write("\nCoefficients:\n")
    call("print", coef_mle(object))
    if deviance is not None:
        call("cat", "\n-2 log L:", deviance, "\n")


@builtin("coef.mle", "coef.summary.mle")
def coef_mle(object: Value, exclude_fixed: bool = False, dots: Dots = NO_DOTS) -> Value:
    """The estimates, with the parameters that were held fixed."""
    full = get_attr(object, "fullcoef")
    return get_attr(object, "coef") if exclude_fixed or full is None else full


@builtin("vcov.mle")
def vcov_mle(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The inverse of the observed information."""
    return get_attr(object, "vcov")


@builtin("nobs.mle")
def nobs_mle(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The number of observations, as it was given."""
    return get_attr(object, "nobs")


@builtin("getCall.mle")
def call_of_mle(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The call that made a fit."""
    return get_attr(x, "call")


@builtin("logLik.mle")
def log_lik_mle(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The largest log-likelihood."""
    count = MISSING if call("is.na", nobs_mle(object)) else nobs_mle(object)
    value, df = -as_float(get_attr(object, "min")), length_of(get_attr(object, "coef"))
    return call("structure", value, nobs=count, df=df, class_="logLik")


def _errors(fit: Value) -> Array:
    return np.sqrt(as_array(vcov_mle(fit)).diagonal())


@builtin("summary.mle")
def summary_mle(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The estimates with their standard errors."""
    estimates = get_attr(object, "coef")
    table = np.array([as_doubles(estimates), _errors(object)]).T
    slots = {
        "call": get_attr(object, "call"),
        "coef": make_matrix(table, names_of(estimates), ["Estimate", "Std. Error"]),
        "m2logL": 2 * as_float(get_attr(object, "min")),
    }
    return _instance("summary.mle", slots)


@builtin("confint.mle")
def confint_mle(
    ctx: Context, object: Value, parm: Value = MISSING, level: float = 0.95, dots: Dots = NO_DOTS
) -> Value:
    """Intervals from the profile likelihood."""
    write("Profiling...\n")
    estimates, made_by = get_attr(object, "coef"), get_attr(object, "call")
    names, held = names_of(estimates) or [], as_doubles(get_attr(object, "fixed"))
    places, limit = np.flatnonzero(np.isnan(held)), call("qnorm", 0.995)
    given = dict(zip(made_by.names, made_by.args, strict=True))
    given["minuslogl"] = get_attr(object, "minuslogl")

    def trail(at: int, sign: int) -> list[tuple[float, Array]]:
        points, z = [], 0.0
        while len(points) < 99 and abs(z) < limit:
            fixed, move = held.copy(), sign * (len(points) + 1) * limit / 5 * _errors(object)[at]
            fixed[places[at]] = as_doubles(estimates)[at] + move
            changed = given | {"fixed": Double(fixed)}
            try:
                with catching_errors():
                    refit = evaluate(
                        Call(made_by.function, list(changed.values()), list(changed)), ctx.env
                    )
            except RError:
                break
            rise = 2 * (as_float(get_attr(refit, "min")) - as_float(get_attr(object, "min")))
            if rise < -1e-3:
                raise RError(
                    "profiling has found a better solution, so original fit had not converged"
                )
            if not math.isfinite(z := sign * math.sqrt(max(rise, 0))):
                break
            points.append((z, as_doubles(coef_mle(refit))[places]))
        return points

    profiles = {}
    for name in chosen_names(names, parm):
        at = names.index(name)
        points = [*trail(at, -1)[::-1], (0.0, as_doubles(estimates)), *trail(at, 1)]
        profiles[name] = [np.array(column) for column in zip(*points, strict=True)]
    fit = make_list({"coefficients": estimates})
    return confint_profile(set_attr(make_list(profiles), "original.fit", fit), parm, level)
