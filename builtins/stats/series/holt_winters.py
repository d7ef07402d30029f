"""Exponential smoothing of level, trend and season."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np

from minir.runtime import Context, builtin, call, write
from minir.values import (
    EPSILON,
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    RError,
    Value,
    as_doubles,
    as_float,
    as_str,
    field,
    fields,
    make_list,
    make_named,
    recycle,
    unbox,
    warn,
)

from ...base.hot_loops import HotLoop, Input, Output
from ..optimisation.direct_search import brent
from ..optimisation.optim import control_settings, minimise
from .arima_methods import write_call
from .decomposition import Seasonality, classical_parts
from .times import as_ts, following, starting, timing

_PARAMETERS = ("alpha", "beta", "gamma")


@HotLoop
def _smooth(
    x: Input, rates: Input, additive: bool, levels: Output, slopes: Output, seasons: Output
) -> float:
    """The sum of squared one-step errors. Each component's history follows its starting values."""
    alpha, beta, gamma, period = rates[0], rates[1], rates[2], len(seasons) - len(x)
    level, slope, total = levels[0], slopes[0], 0.0
    for at, value in enumerate(x):
        before, ahead, season = level, level + slope, seasons[at]
        error = value - (ahead + season if additive else ahead * season)
        level = alpha * (value - season if additive else value / season) + (1 - alpha) * ahead
        slope = beta * (level - before) + (1 - beta) * slope
        effect = value - level if additive else value / level
        seasons[at + period] = gamma * effect + (1 - gamma) * season
        levels[at + 1], slopes[at + 1] = level, slope
        total += error * error
    return total


def _is_off(parameter: Value) -> bool:
    return unbox(parameter) is False


def _estimated(
    error: Callable[[Array], float], free: list[str], start: Value, control: Value
) -> list[Value]:
    if len(free) == 1:
        return [brent(lambda rate: error(np.array([rate])), 0.0, 1.0, EPSILON**0.25)]
    guesses = {"alpha": 0.3, "beta": 0.1, "gamma": 0.1} if start is MISSING else fields(start)
    first = np.array([as_float(guesses.get(name), "optim.start") for name in free])
    found = minimise(
        error, first, None, "L-BFGS-B", 0.0, 1.0, **control_settings(control, len(free))
    )
    if found.convergence > 50:
        warn(f"optimization difficulties: {found.message}")
    elif found.convergence:
        raise RError("optimization failure")
    return [make_named([rate], [name]) for name, rate in zip(free, found.par, strict=True)]


@builtin("HoltWinters")
def holt_winters(
    ctx: Context,
    x: Value,
    alpha: Value = None,
    beta: Value = None,
    gamma: Value = None,
    seasonal: Seasonality = "additive",
    start_periods: int = 2,
    l_start: float | None = None,
    b_start: float | None = None,
    s_start: Double | None = None,
    optim_start: Value = MISSING,
    optim_control: Value = None,
) -> Value:
    """Smooth a series exponentially, choosing the rates that predict it best.

    alpha: how fast the level adapts; estimated unless given.
    beta: the same for the trend; FALSE for no trend.
    gamma: the same for the season; FALSE for no season.

    Example:
        HoltWinters(Nile, beta = FALSE, gamma = FALSE)
    """
    x, additive = as_ts(x), seasonal == "additive"
    y, (first, _, rate) = as_doubles(x), timing(x)
    chosen = dict(zip(_PARAMETERS, (alpha, beta, gamma), strict=True))
    if alpha is not None and as_float(alpha) == 0:
        raise RError("cannot fit models without level ('alpha' must not be 0 or FALSE)")
    if not all(0 <= as_float(value) <= 1 for value in chosen.values() if value is not None):
        raise RError("'alpha', 'beta' and 'gamma' must be within the unit interval")
    trended, periodic = not _is_off(beta), not _is_off(gamma)
    if periodic:
        if not additive and (y == 0).any():
            raise RError("data must be non-zero for multiplicative Holt-Winters")
        if start_periods < 2:
            raise RError("need at least 2 periods to compute seasonal start values")
        trend, figure = classical_parts(y[: int(start_periods * rate)], rate, seasonal)
        trend, skipped = trend[~np.isnan(trend)], int(rate)
        line = call(
            ".lm.fit", np.column_stack([np.ones(len(trend)), np.arange(len(trend)) + 1]), trend
        )
        level, slope = as_doubles(field(line, "coefficients")).tolist()
        seasons = (figure if s_start is None else recycle(s_start.data, skipped)).tolist()
    else:
        skipped, seasons, additive = 1 + trended, [0.0], True
        if len(y) <= skipped:
            raise RError("'ts' object must have one or more observations")
        level, slope = y.item(skipped - 1), y.item(1) - y.item(0)
    if np.isnan(y).any():
        raise RError("NA/NaN/Inf in foreign function call (arg 1)")
    slope = (slope if b_start is None else b_start) if trended else 0.0
    n, free = len(y) - skipped, [name for name in chosen if chosen[name] is None]
    starts = [level if l_start is None else l_start], [slope], seasons
    history = [np.append(start, np.zeros(n)) for start in starts]

    def squares(values: Iterable[Value]) -> float:
        rates = chosen | dict(zip(free, values, strict=True))
        rates = np.array([min(max(as_float(rate), 0.0), 1.0) for rate in rates.values()])
        return _smooth(10 * n, y[skipped:], rates, additive, *history)

    best = (
        _estimated(lambda x: squares(x.tolist()), free, optim_start, optim_control) if free else []
    )
    total = squares(best)
    levels, slopes, effects = (part[:n] for part in history)
    columns = {
        "xhat": levels + slopes + effects if additive else (levels + slopes) * effects,
        "level": levels,
    }
    coef = {"a": history[0][-1]}
    if trended:
        columns["trend"], coef["b"] = slopes, history[1][-1]
    if periodic:
        columns["season"] = effects
        coef |= {f"s{at}": effect for at, effect in enumerate(history[2][n:], 1)}
    fitted = starting(
        np.column_stack([*columns.values()]), first + skipped / rate, rate, [*columns]
    )
    parts = {
        "fitted": fitted,
        "x": x,
        **(chosen | dict(zip(free, best, strict=True))),
        "coefficients": make_named([*coef.values()], [*coef]),
        "seasonal": seasonal,
        "SSE": total,
        "call": ctx.match_call(),
    }
    return make_list(parts, "HoltWinters")


@builtin("residuals.HoltWinters")
def residuals_holt_winters(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The one-step errors of exponential smoothing."""
    return call("-", field(object, "x"), call("[", field(object, "fitted"), MISSING, 1))


@builtin("predict.HoltWinters")
def predict_holt_winters(
    object: Value,
    n_ahead: int = 1,
    prediction_interval: bool = False,
    level: float = 0.95,
    dots: Dots = NO_DOTS,
) -> Value:
    """Forecast by exponential smoothing, with prediction intervals if asked."""
    coef, x, steps = (
        as_doubles(field(object, "coefficients")),
        field(object, "x"),
        np.arange(n_ahead),
    )
    trended, additive = not _is_off(field(object, "beta")), field(object, "seasonal") == "additive"
    fit, effects = coef[0] + (steps + 1) * (coef[1] if trended else 0.0), coef[1 + trended :]
    if len(effects):
        fit = fit + recycle(effects, n_ahead) if additive else fit * recycle(effects, n_ahead)
    if not prediction_interval:
        return following(x, fit[:, None], ["fit"])
    alpha, beta, gamma = (as_float(field(object, name)) for name in _PARAMETERS)
    period = int(timing(x)[2])
    psi = alpha * (1 + steps * beta) + (steps % period == 0) * gamma * (1 - alpha)
    if additive or not len(effects):
        growth = np.cumsum(np.append(1.0, psi[1:]) ** 2)
    else:
        growth = np.empty(n_ahead)
        for step in range(n_ahead):
            place = 1 + step % period
            ratios = coef[1 + place] / coef[1 + (place - steps[: step + 1]) % period]
            growth[step] = ((psi[: step + 1] * ratios) ** 2).sum()
    variance = as_float(call("var", residuals_holt_winters(object)))
    margin = as_float(call("qnorm", (1 + level) / 2)) * np.sqrt(variance * growth)
    return following(x, np.column_stack([fit, fit + margin, fit - margin]), ["fit", "upr", "lwr"])


@builtin("print.HoltWinters", visible=False)
def print_holt_winters(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print the rates and the final components of exponential smoothing."""
    trend = "without" if _is_off(field(x, "beta")) else "with"
    season = "without" if _is_off(field(x, "gamma")) else as_str(field(x, "seasonal"))
    if trend == "without" and season != "without":
        season = f"with {season}"
    write(f"Holt-Winters exponential smoothing {trend} trend and {season} seasonal component.\n")
    write_call(x)
    write("Smoothing parameters:\n")
    for name in _PARAMETERS:
        call("cat", f" {name:5}: ", field(x, name), "\n", sep="")
    write("\nCoefficients:\n")
    call("print", call("as.matrix", field(x, "coefficients")))
    return x
