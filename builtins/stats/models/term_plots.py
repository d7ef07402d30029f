"""Plots of a model's terms and of its profile likelihoods."""

from __future__ import annotations

import itertools
import math
from functools import partial, reduce

import numpy as np

from minir.runtime import builtin, call, invisible, visible
from minir.values import (
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Logical,
    Value,
    as_array,
    as_doubles,
    dimnames_of,
    field,
    fields,
    get_attr,
    inherits,
    is_call,
    is_factor,
    levels_of,
    make_frame,
    make_list,
    set_attr,
    unsupported,
    warn,
)

from .expansion import symbols_in
from .formula import formula_env
from .frame import as_factor, data_scope, model_frame_of_fit, row_labels
from .terms import to_terms


def _carrier(model: Value, label: str, data: Value) -> Value:
    """The variable that a term is drawn against."""
    frame, expr = model_frame_of_fit(model), call("str2lang", label)
    column = field(frame, label.strip("`"))
    if is_call(expr, ":"):
        parts = [_carrier(model, part, data) for part in label.split(":")]
        return reduce(partial(call, ":"), parts) if all(map(is_factor, parts)) else parts[0]
    if type(column) is Character or is_factor(column):
        return as_factor(column)
    name = symbols_in(expr)[0]
    if field(frame, name) is not None:
        return field(frame, name)
    made_by, env = field(model, "call"), formula_env(to_terms(model))
    if data is None and "data" in made_by.names:
        data = call("eval", made_by.args[made_by.names.index("data")], env)
    values = data_scope(data, env).find(name)
    rows = call("row.names", data) if inherits(data, "data.frame") else call("seq_along", values)
    return call("[", values, call("match", row_labels(frame), rows))


def _draw_band(x: Array, y: Array, is_level: bool, **style: Value) -> None:
    if is_level:
        call("segments", x - 0.4, y, x + 0.4, y, **style)
    else:
        call("lines", x, y, **style)


@builtin("termplot", visible=None)
def termplot(
    model: Value,
    data: Value = None,
    envir: Value = None,
    partial_resid: bool = False,
    rug: bool = False,
    terms: Value = None,
    se: bool = False,
    xlabs: Character | None = None,
    ylabs: Character | None = None,
    main: Value = None,
    dots: Dots = NO_DOTS,
    col_term: Value = 2.0,
    lwd_term: Value = 1.5,
    col_se: Value = "orange",
    lty_se: Value = 2.0,
    lwd_se: Value = 1.0,
    col_res: Value = "gray",
    cex: Value = 1.0,
    pch: Value = 1.0,
    col_smth: Value = "darkred",
    lty_smth: Value = 2.0,
    span_smth: Value = 2 / 3,
    ask: Value = False,
    smooth: Value = None,
    ylim: Value = "common",
    plot: bool = True,
    transform_x: Logical | None = None,
) -> Value:
    """Draw what each term of a model contributes against its predictor."""
    if inherits(model, "mlm"):
        raise unsupported("termplot() for several responses")
    predicted = call("predict", model, type="terms", se_fit=True, terms=terms)
    labels = dimnames_of(field(predicted, "fit"))[1] or []
    if any(":" in label.replace("::", "") for label in labels):
        warn("'model' appears to involve interactions: see the help page", None)
    residuals = as_doubles(call("residuals", model, type="working"))
    used = ~np.isnan(residuals)
    fits, errors = (as_array(field(predicted, name))[used] for name in ("fit", "se.fit"))
    partials = fits + residuals[used, None]
    extent = np.stack(
        [fits - 2.1 * se * errors, fits + 2.1 * se * errors] + [partials] * partial_resid
    )
    curves = {}
    for at, label in enumerate(labels):
        carrier = _carrier(model, label, data)
        x, is_level, name = (
            as_doubles(carrier),
            is_factor(carrier),
            symbols_in(call("str2lang", label))[0],
        )
        if not is_level and transform_x and transform_x.data[at % len(transform_x)]:
            x, name = as_doubles(field(model_frame_of_fit(model), label))[: len(x)], label
        places, first = np.unique(x, return_index=True)
        y, error = fits[first, at], errors[first, at]
        curve = {"x": call("[", carrier, first + 1), "y": y} | ({"se": error} if se else {})
        if ":" not in label.replace("::", ""):
            curves[name] = make_frame(curve)
        if not plot:
            continue
        limits = call(
            "range", extent if ylim == "common" else extent[..., at] if ylim == "free" else ylim
        )
        titles = {
            "xlab": (label if is_level else name) if xlabs is None else xlabs.data[at % len(xlabs)],
            "ylab": f"Partial for {label}" if ylabs is None else ylabs.data[at % len(ylabs)],
            "main": main,
        }
        ends = places[[0, -1]] + np.array([-0.5, 0.5]) * is_level
        call("plot", ends, limits, dots, type="n", xaxt="n" if is_level else "s", **titles)
        if is_level:
            call("axis", 1, at=places, labels=Character(levels_of(carrier)))
        _draw_band(places, y, is_level, col=col_term, lwd=lwd_term)
        for sign in (-2, 2) if se else ():
            _draw_band(places, y + sign * error, is_level, col=col_se, lty=lty_se, lwd=lwd_se)
        if partial_resid and smooth is not None and not is_level:
            style = {"lty": lty_smth, "col_smooth": col_smth, "span": span_smth}
            call(smooth, x, partials[:, at], cex=cex, pch=pch, col=col_res, **style)
        elif partial_resid:
            call("points", x, partials[:, at], cex=cex, pch=pch, col=col_res)
        if rug:
            call("rug", x)
    if plot:
        return invisible(len(labels))
    return visible(
        set_attr(make_list(curves), "constant", get_attr(field(predicted, "fit"), "constant"))
    )


def _traces(profile: Value) -> dict[str, tuple[Value, dict[str, Array]]]:
    """For each profiled coefficient, the statistic and every coefficient's values."""
    traces = {}
    for name, points in fields(profile).items():
        if points is not None:
            names, values = dimnames_of(points.data[1])[1] or [], as_array(points.data[1]).T
            traces[name] = points.data[0], dict(zip(names, values, strict=True))
    return traces


@builtin("plot.profile", visible=False)
def plot_profile(x: Value, dots: Dots = NO_DOTS) -> None:
    """Draw each profile's statistic against its coefficient."""
    traces = _traces(x)
    rows = math.ceil(math.sqrt(len(traces)))
    before = call("par", mfrow=Double([rows, rows]))
    for name, (statistic, values) in traces.items():
        call("plot", values[name], statistic, xlab=name, ylab="tau", type="n")
        call("points", values[name][as_doubles(statistic) == 0], 0, pch=3)
        call("lines", call("spline", values[name], statistic))
    call("par", before)


@builtin("pairs.profile", visible=False)
def pairs_profile(x: Value, colours: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Draw how each coefficient moves while another is profiled."""
    traces = {name: values for name, (_, values) in _traces(x).items()}
    before = call("par", mfrow=Double([len(traces)] * 2), mar=Double([2, 2, 0.5, 0.5]))
    for down, across in itertools.product(traces, repeat=2):
        pair = traces[across], traces[down]
        ends = [call("range", *(trace[name] for trace in pair)) for name in (across, down)]
        call("plot", *ends, type="n", xlab="", ylab="")
        if down == across:
            call("text", *(call("mean", end) for end in ends), labels=down)
            continue
        for at, trace in enumerate(pair, 1):
            colour = at + 1 if colours is None else call("[", colours, at)
            call("lines", trace[across], trace[down], col=colour)
    call("par", before)
    return x
