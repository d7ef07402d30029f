"""Structural models: a level, slope and season that each drift (Harvey, 1989)."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call, generic, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Missing,
    RError,
    Value,
    as_doubles,
    as_float,
    field,
    get_attr,
    is_numeric,
    make_list,
    make_named,
    recycle,
    warn,
)

from ...base.printing import shown_digits
from ..optimisation.optim import control_settings, minimise
from .arima_methods import write_call
from .kalman import StateSpace, forecast, likelihood_terms, run_filter, smoothed, state_space
from .times import as_ts, column_count, following, like, timing

_COMPONENTS = {"level": ["level"], "trend": ["level", "slope"], "BSM": ["level", "slope", "seas"]}


def _model(variances: Array, period: int, first: float, prior: float) -> StateSpace:
    """The model for the variances of each component and, last, of the observations."""
    count = len(variances) - 1
    size = count if count < 3 else period + 1
    seen, state, drift, move = np.zeros(size), np.zeros(size), np.zeros(size), np.eye(size, k=-1)
    seen[0:3:2], state[0], drift[:count] = 1, first, variances[:-1]
    move[:2, :2] = np.triu(np.ones((2, 2)))[:size, :size]
    move[2:3, :2], move[2:3, 2:] = 0, -1
    return StateSpace(
        seen,
        state,
        np.full((size, size), prior),
        move,
        np.diag(drift),
        variances[-1],
        np.zeros((size, size)),
    )


def _components(x: Value, states: Array) -> Value:
    return like(x, states[:, :3], ["level", "slope", "sea"][: states.shape[1]])


@builtin("StructTS")
def structural_model(
    ctx: Context,
    x: Value,
    type: Literal["level", "trend", "BSM"] | Missing = MISSING,
    init: Double | None = None,
    fixed: Double | None = None,
    optim_control: Value = None,
) -> Value:
    """Fit a local level, local trend or basic structural model by maximum likelihood."""
    if column_count(x) > 1:
        raise RError("only implemented for univariate time series")
    x = as_ts(x)
    if not is_numeric(x):
        raise RError("'x' must be numeric")
    y, period = as_doubles(x), int(timing(x)[2])
    if np.isnan(y[0]):
        raise RError("the first value of the time series must not be missing")
    kind = ("BSM" if period > 1 else "trend") if type is MISSING else type
    if kind == "BSM" and period < 2:
        raise RError("frequency must be a positive integer >= 2 for BSM")
    names, unit = [*_COMPONENTS[kind], "epsilon"], as_float(call("var", y, na_rm=True)) / 100
    scaled = (
        np.full(len(names), np.nan) if fixed is None else recycle(fixed.data, len(names)) / unit
    )
    free = np.isnan(scaled)
    if not free.any():
        raise RError("all parameters were fixed")

    def criterion(values: Array) -> float:
        scaled[free] = values
        if not scaled.any():
            return 1000.0
        run = run_filter(y, _model(scaled * unit, period, y[0], 1e6 * unit), -1)
        return 0.5 * sum(likelihood_terms(run))

    start = np.ones(len(names)) if init is None else recycle(init.data, len(names)) / unit
    settings = control_settings(optim_control, int(free.sum()))
    found = minimise(criterion, start[free], None, "L-BFGS-B", 0.0, **settings)
    if found.convergence:
        warn(
            f"possible convergence problem: 'optim' gave code = {found.convergence} "
            f"and message ‘{found.message}’"
        )
    scaled[free] = found.par
    model = _model(scaled * unit, period, y[0], 1e6 * unit)
    run, constant = run_filter(y, model, -1, states=True), math.log(2 * math.pi)
    parts = {
        "coef": make_named(scaled * unit, names),
        "loglik": -len(y) * found.value - 0.5 * (~np.isnan(y)).sum() * constant,
        "loglik0": -len(y) * found.value + len(y) * constant,
        "data": x,
        "residuals": like(x, run.residuals()),
        "fitted": _components(x, run.states),
        "call": ctx.match_call(),
        "series": ctx.label("x"),
        "code": found.convergence,
        "model": run.last._asdict(),
        "model0": model._asdict(),
        "xtsp": get_attr(x, "tsp"),
    }
    return make_list(parts, "StructTS")


@builtin("print.StructTS", visible=False)
def print_structural(x: Value, digits: int | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print the variances of a structural model."""
    write_call(x, folded=True)
    write("Variances:\n")
    call("print.default", field(x, "coef"), dots, print_gap=2, digits=shown_digits(digits))
    return x


@builtin("predict.StructTS")
def predict_structural(
    object: Value, n_ahead: int = 1, se_fit: bool = True, dots: Dots = NO_DOTS
) -> Value:
    """Forecast from a structural model, with standard errors."""
    means, variances, _ = forecast(state_space(field(object, "model")), n_ahead)
    pred, errors = (following(field(object, "data"), part) for part in (means, np.sqrt(variances)))
    return {"pred": pred, "se": errors} if se_fit else pred


@generic("tsSmooth")
def smooth_states(object: Value, dots: Dots = NO_DOTS) -> Value:
    """A model's components, each estimated from the whole series."""


@builtin("tsSmooth.StructTS")
def smooth_structural(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The components of a structural model, each estimated from the whole series."""
    x = field(object, "data")
    return _components(x, smoothed(as_doubles(x), state_space(field(object, "model0")), -1)[0])
