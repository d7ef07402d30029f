"""Printing and comparing loess fits."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Dots,
    RError,
    Value,
    as_float,
    as_int,
    as_str,
    field,
    fields,
    inherits,
    make_frame,
    set_attrs,
)

from ...base.printing import shown_digits
from ..models.tables import after_na, f_tail, formatted, print_call


@builtin("print.loess", visible=False)
def print_loess(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print the size and the residual error of a loess fit."""
    print_call(x)
    is_gaussian = as_str(field(field(x, "pars"), "family")) == "gaussian"
    write(
        f"\nNumber of Observations: {as_int(field(x, 'n'))} \n"
        f"Equivalent Number of Parameters: {formatted(call('round', field(x, 'enp'), 2))} \n"
        f"Residual {'Standard Error' if is_gaussian else 'Scale Estimate'}: "
        f"{formatted(call('signif', field(x, 's'), shown_digits(digits)))} \n"
    )
    return x


@builtin("summary.loess")
def summary_loess(object: Value, dots: Dots = NO_DOTS) -> Value:
    """A loess fit, to be printed with its settings."""
    return set_attrs(object, {"class": "summary.loess"})


@builtin("print.summary.loess", visible=False)
def print_summary_loess(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print a loess fit with its settings."""
    print_loess(x, digits)
    pars, trace = fields(field(x, "pars")), formatted(call("round", field(x, "trace.hat"), 2))
    write(
        f"Trace of smoother matrix: {trace}  ({as_str(pars['trace.hat'])})\n\nControl settings:\n"
    )
    call("cat", "  span     : ", pars["span"], "\n  degree   : ", pars["degree"], "\n")
    call("cat", "  family   : ", pars["family"])
    if as_str(pars["family"]) != "gaussian":
        call("cat", "\t    iterations =", pars["iterations"])
    call("cat", "\n  surface  : ", pars["surface"])
    if as_str(pars["surface"]) == "interpolate":
        call("cat", "\t  cell =", pars["cell"])
    for name in ("normalize", "parametric", "drop.square"):
        call("cat", f"\n{name:>11}: ", pars[name])
    write(" \n")
    return x


@builtin("anova.loess")
def anova_loess(object: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare loess fits by approximate F tests."""
    models = [model for model in (object, *dots.values) if inherits(model, "loess")]
    if len(models) < 2:
        raise RError("no models to compare")
    one, two, s, enp = (
        np.array([as_float(field(model, name)) for model in models])
        for name in ("one.delta", "two.delta", "s", "enp")
    )
    rss, largest, gained = s**2 * one, enp.argmax(), np.abs(np.diff(one))
    df = one[largest] ** 2 / two[largest]
    statistic = np.abs(np.diff(rss)) / gained / s[largest] ** 2
    tail = f_tail(statistic, gained**2 / np.abs(np.diff(two)), df)
    columns = {
        "ENP": enp.round(2),
        "RSS": rss,
        "F-value": after_na(statistic),
        "Pr(>F)": after_na(tail),
    }
    lines = (
        f"Model {at}: {call('deparse1', field(fit, 'call'))}" for at, fit in enumerate(models, 1)
    )
    title = f"\nAnalysis of Variance:   denominator df {formatted(round(float(df), 2))}\n"
    table = make_frame(columns, None, ("anova", "data.frame"))
    return set_attrs(table, {"heading": "\n".join([*lines, title])})
