"""Bootstrapping a regression."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import Builtin, builtin, call, evaluate, write
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Character,
    Dots,
    Function,
    Integer,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_strings,
    default,
    dimnames_of,
    field,
    fields,
    get_attr,
    inherits,
    keep_attrs,
    length_of,
    make_frame,
    make_list,
    make_matrix,
    make_named,
    row_count,
    set_attr,
    set_attrs,
    set_class,
)

from ..base.printing import shown_digits
from ..graphics.forwarding import forward, only, with_defaults
from ..stats.models.accessors import weight_array, weighted_residuals
from ..stats.models.formula import formula_env, with_arguments
from ..stats.models.frame import model_frame_of_fit, row_labels
from ..stats.models.intervals import chosen_names, percent_labels
from ..stats.models.missing_rows import unpadded
from ..stats.models.terms import to_terms
from .drawing import PALETTE, key_above, panels

_SHOWN_CALL = (
    "boot::boot(data = dd, statistic = boot.f, R = R, .fn = f, parallel = p_type, "
    "ncpus = ncores, cl = cl2)"
)
"""The call that car's result prints."""
_LINE_STYLES = {
    "point": {"col": PALETTE[0], "lty": 2, "lwd": 2},
    "den": {"col": PALETTE[1], "lty": 1, "lwd": 2},
    "nor": {"col": PALETTE[2], "lty": 2, "lwd": 2},
}
"""The defaults of `hist`'s arguments `point.col`, `den.lty` and so on."""


@builtin("Boot", dispatch="generic")
def bootstrap(
    object: Value,
    f: Function | Missing = MISSING,
    labels: Value = MISSING,
    R: int = 999,
    method: Literal["case", "residual"] = "case",
    ncores: int = 1,
    dots: Dots = NO_DOTS,
) -> Value:
    """Refit a model to resampled rows or residuals, and collect its coefficients."""
    measure, model = default(f, "coef"), unpadded(object)
    original, frame = call(measure, object), model_frame_of_fit(object)
    data = call("get_all_vars", call("formula", object), frame_data(object))
    data = call("[", default(frame_data(object), data), row_labels(frame), MISSING, drop=False)
    if method == "residual" and inherits(object, "glm"):
        raise RError("Residual bootstrap is not implemented for glm objects")

    def statistic(rows: Value, indices: Integer) -> Value:
        if method == "case":
            changes = {"data": call("[", data, indices, MISSING, drop=False)}
        else:
            errors = weighted_residuals(model) / np.sqrt(1 - as_doubles(call("hatvalues", model)))
            y = as_doubles(call("fitted", model)) + (errors - errors.mean())[
                indices.data - 1
            ] / np.sqrt(weight_array(model))
            changes = {
                "data": call("cbind", data, _response=y),
                "formula": call("update", call("formula", object), ".response ~ ."),
            }
        fit = evaluate(
            with_arguments(field(object, "call"), changes | {"subset": None}),
            formula_env(to_terms(object)),
        )
        return (
            call(measure, fit)
            if field(fit, "rank") == field(object, "rank")
            else call("*", original, NA_REAL)
        )

    parts = fields(
        call("boot::boot", make_frame({".zero": np.zeros(row_count(frame))}), Builtin(statistic), R)
    )
    names = as_strings(default(labels, call("names", original))) or [
        f"V{at + 1}" for at in range(length_of(original))
    ]
    parts |= {
        "t0": make_named(as_doubles(original), names),
        "t": make_matrix(as_array(parts["t"]), None, names),
        "call": call("str2lang", _SHOWN_CALL),
    }
    return set_attr(make_list(parts, "boot"), "boot_type", "boot")


def frame_data(model: Value) -> Value:
    """The `data` that a model's call names, if any."""
    made_by = field(model, "call")
    return evaluate(
        dict(zip(made_by.names, made_by.args, strict=True)).get("data"),
        formula_env(to_terms(model)),
    )


def _labels(replicates: Value) -> list[str]:
    return dimnames_of(field(replicates, "t"))[1] or [
        str(at + 1) for at in range(length_of(field(replicates, "t0")))
    ]


@builtin("summary.boot")
def summary_boot(
    object: Value,
    parm: Value = MISSING,
    high_moments: bool = False,
    extremes: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """The bias, standard error and median of each bootstrapped statistic."""
    if not call("isNamespaceLoaded", "car"):
        return call("summary.default", object, dots)
    t, original = as_array(field(object, "t")), as_doubles(field(object, "t0"))
    centred, error = t - np.nanmean(t, 0), np.nanstd(t, 0, ddof=1)
    columns = {
        "R": (~np.isnan(t)).sum(0),
        "original": original,
        "bootBias": np.nanmean(t, 0) - original,
        "bootSE": error,
        "bootMed": np.nanmedian(t, 0),
    }
    if high_moments:
        columns |= {
            "bootSkew": np.nanmean(centred**3, 0) / error**3,
            "bootKurtosis": np.nanmean(centred**4, 0) / error**4 - 3,
        }
    if extremes:
        columns |= {
            "bootMin": np.nanmin(t, 0),
            "bootMax": np.nanmax(t, 0),
            "bootRange": np.nanmax(t, 0) - np.nanmin(t, 0),
        }
    return call(
        "[", make_frame(columns, _labels(object), ("summary.boot", "data.frame")), parm, MISSING
    )


@builtin("print.summary.boot", visible=False)
def print_summary_boot(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print the summary of a bootstrap."""
    table, counts = set_class(x, "data.frame"), set(as_strings(field(x, "R")))
    if len(counts) == 1 and row_count(x) > 1:
        write(f"\nNumber of bootstrap replications R = {counts.pop()} \n")
        table = call("[", table, -1)
    call("print", table, digits=shown_digits(digits, 2))
    return x


@builtin("hist.boot", visible=False)
def hist_boot(
    x: Value,
    parm: Value = MISSING,
    layout: Value = None,
    ask: Value = None,
    main: Value = "",
    freq: bool = False,
    dots: Dots = NO_DOTS,
    ci: Literal["bca", "none", "perc", "norm"] = "bca",
    level: float = 0.95,
    legend: Literal["top", "none", "separate"] = "top",
    box: bool = True,
    estPoint: bool = True,
    estDensity: bool | Missing = MISSING,
    estNormal: bool | Missing = MISSING,
) -> None:
    """A histogram of each bootstrapped statistic, with its estimate, density and interval."""
    names, styles = _labels(x), {}
    for part, usual in _LINE_STYLES.items():
        own = {f"{part}.{name}": name for name in usual}
        styles[part] = {name: dots.get(given, usual[name]) for given, name in own.items()}
        dots = dots.without(*own)
    keys = {
        "Normal Density": default(estNormal, not freq) and styles["nor"],
        "Kernel Density": default(estDensity, not freq) and styles["den"],
        f"{ci} {100 * level:g}% CI": ci != "none" and {"col": "black", "lty": 1, "lwd": 4},
        "Obs. Value": estPoint and styles["point"],
    }
    normal, kernel, interval, point = keys.values()
    drawn = {label: style for label, style in keys.items() if style}
    key = {n: call("c", *(style[n] for style in drawn.values())) for n in ("col", "lty", "lwd")}
    chosen = chosen_names(names, parm)
    with panels(len(chosen) + (legend == "separate"), layout, main, 4 if legend == "top" else 1.5):
        for name in chosen:
            t = as_array(field(x, "t"))[:, (at := names.index(name))]
            t = t[np.isfinite(t)]
            bars, curve = call("hist", t, only(dots, "breaks"), plot=False), call("density", t)
            spread = t.std(ddof=1)
            top = call("max", field(bars, "density"), field(curve, "y"), 0.5 / spread)
            given = with_defaults(dots, xlab=name, ylim=None if freq else (0, top))
            forward("hist", t, given, freq=freq, main=main if len(chosen) == 1 else "")
            if kernel:
                forward("lines", curve, **kernel)
            if normal:
                grid = t.mean() + spread * np.linspace(-4, 4, 400)
                forward("lines", grid, call("dnorm", grid, t.mean(), spread), **normal)
            if interval and ci != "none":
                forward("lines", as_doubles(confint_boot(x, name, level, ci)), (0, 0), **interval)
            if point:
                forward("abline", v=as_doubles(field(x, "t0"))[at], **point)
            if box:
                call("box")
            if drawn and legend == "top" and name == chosen[0]:
                key_above(tuple(drawn), horiz=False, cex=0.9, **key)
        if drawn and legend == "separate":
            call("plot.new")
            forward("legend", "center", legend=tuple(drawn), bty="n", **key)


@builtin("vcov.boot")
def vcov_boot(object: Value, use: Value = "complete.obs", dots: Dots = NO_DOTS) -> Value:
    """The covariance of the bootstrapped statistics."""
    return call("cov", field(object, "t"), use=use)


@builtin("confint.boot")
def confint_boot(
    object: Value,
    parm: Value = MISSING,
    level: float = 0.95,
    type: Literal["bca", "norm", "basic", "perc"] = "bca",
    dots: Dots = NO_DOTS,
) -> Value:
    """A bootstrap interval for each statistic."""
    names = _labels(object)
    chosen = chosen_names(names, parm)
    results = [call("boot::boot.ci", object, level, type, names.index(name) + 1) for name in chosen]
    table = make_matrix(
        np.array([as_doubles(result.data[3])[-2:] for result in results]),
        chosen,
        percent_labels(level),
    )
    return set_attrs(
        table,
        {
            "type": list(fields(results[0]))[3],
            "class": Character(["confint.boot", "matrix", "array"]),
        },
    )


@builtin("print.confint.boot", visible=False)
def print_confint_boot(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print bootstrap intervals."""
    write(f"Bootstrap {get_attr(x, 'type')} confidence intervals\n\n")
    call("print", x.with_attrs(keep_attrs(x)), dots)
    return x
