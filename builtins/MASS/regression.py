"""Aids to regression: transformations, residuals, ridge estimates and effective doses."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from minir.formatting.strings import counted
from minir.runtime import Context, Promise, builtin, call, generic, invisible, visible, write
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Array,
    Dots,
    Expression,
    Integer,
    LazyDots,
    Missing,
    RError,
    Symbol,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_int,
    as_strings,
    default,
    field,
    fields,
    get_attr,
    is_atomic,
    is_call,
    length_of,
    make_list,
    make_matrix,
    make_named,
    names_of,
    set_attrs,
    unsupported,
    warn,
)

from ..graphics.forwarding import forward, with_defaults
from ..stats.models.accessors import like, qr_of, weight_array
from ..stats.models.design import build_design
from ..stats.models.frame import model_frame, model_frame_of_fit, model_offset
from ..stats.models.missing_rows import for_all_rows
from ..stats.models.tables import formatted
from ..stats.models.terms import has_intercept
from .fitting import without_intercept


def _log_residual_squares(fit: Value, responses: Iterable[Array]) -> Array:
    """The log of the residual sum of squares of each response, regressed on a fit's predictors."""
    qr = qr_of(fit)
    return np.log([(rest := qr.qty(column)[qr.rank :]) @ rest for column in responses])


@builtin("boxcox", dispatch="generic", visible=None)
def boxcox(
    ctx: Context,
    object: Value,
    lambda_: Value = MISSING,
    plotit: bool = True,
    interp: bool | Missing = MISSING,
    eps: float = 0.02,
    xlab: Value = MISSING,
    ylab: Value = "log-Likelihood",
    dots: LazyDots = NO_DOTS,
) -> Value:
    """The profile log-likelihood of the power to which a model's response is raised."""
    fit = call("lm", object, dots) if is_call(object, "~") else object
    if is_atomic(fit):
        hint = "Give a model or a formula: boxcox(x ~ 1)."
        raise RError("$ operator is invalid for atomic vectors", hint=hint)
    y = as_doubles(model_frame_of_fit(fit).data[0])
    if (y <= 0).any():
        raise RError("response variable must be positive")
    powers = as_doubles(default(lambda_, call("seq", -2.0, 2.0, 0.1)))
    logs = np.log(y) - np.log(y).mean()
    if len(qr_of(fit).qr) != len(y):
        raise RError("'qr' and 'y' must have the same number of rows")

    def transformed(power: float) -> Array:
        t = logs * power
        if abs(power) > eps:
            return np.expm1(t) / power
        return logs * (1 + t / 2 * (1 + t / 3 * (1 + t / 4)))

    heights = -len(y) / 2 * _log_residual_squares(fit, map(transformed, powers.tolist()))
    return power_profile(powers, heights, plotit, interp, xlab, ylab)


def power_profile(
    powers: Array, heights: Array, plotit: bool, interp: bool | Missing, xlab: Value, ylab: Value
) -> Value:
    """The likelihood of each power, drawn with its 95% interval if asked."""
    if default(interp, plotit and len(powers) < 100):
        powers, heights = map(as_doubles, call("spline", powers, heights, n=100).data)
    if not plotit:
        return visible({"x": powers, "y": heights})
    top, cutoff = heights.argmax(), heights.max() - call("qchisq", 0.95, 1) / 2
    forward(
        "plot",
        powers,
        heights,
        xlab=default(xlab, Expression([Symbol("lambda")])),
        ylab=ylab,
        type="l",
        ylim=(min(heights.min(), cutoff), heights.max()),
    )
    _, _, floor, ceiling = as_doubles(call("par", "usr"))
    forward("abline", h=cutoff, lty=3)
    gap = (ceiling - floor) / 10 / as_doubles(call("par", "pin"))[1]
    forward("text", powers[0] + np.ptp(powers) / 55, cutoff + gap, " 95%")
    marks = [powers[top]] if 0 < top < len(powers) - 1 else []
    for at in np.flatnonzero(np.diff(heights > cutoff)):
        marks.append(
            powers[at]
            + (cutoff - heights[at])
            / (heights[at + 1] - heights[at])
            * (powers[at + 1] - powers[at])
        )
    for mark in marks:
        forward("segments", mark, floor, mark, cutoff, lty=3)
    return invisible(make_list({"x": powers, "y": heights}))


@builtin("stdres", "studres")
def scaled_residuals(ctx: Context, object: Value) -> Value:
    """Residuals over their standard errors; `studres` estimates each without its own row."""
    residuals, df = (
        field(object, "residuals"),
        length_of(field(object, "residuals")) - as_int(field(object, "rank")),
    )
    weights = weight_array(object)
    scaled, df = as_doubles(residuals) * np.sqrt(weights), df - (idle := (weights == 0).sum())
    if idle:
        warn(f"{counted(int(idle), 'row')} with zero weights not counted")
    scaled = scaled[weights != 0] / as_float(field(object, "s", math.sqrt(scaled @ scaled / df)))
    scaled /= np.sqrt(1 - as_doubles(call("hat", field(object, "qr"))))
    if ctx.generic == "studres":
        scaled /= np.sqrt((df - scaled**2) / (df - 1))
    return for_all_rows(object, like(scaled, call("[", residuals, weights != 0)))


@builtin("dose.p")
def dose_p(obj: Value, cf: Value = MISSING, p: Value = 0.5) -> Value:
    """The doses at which a binomial regression reaches given probabilities."""
    chosen = default(cf, Integer([1, 2]))
    intercept, slope = as_doubles(call("[", call("coef", obj), chosen))
    doses = (as_doubles(call(field(call("family", obj), "linkfun"), p)) - intercept) / slope
    slopes = np.column_stack((np.ones(len(doses)), doses)) / slope
    errors = np.sqrt(
        (slopes @ as_array(call("[", call("vcov", obj), chosen, chosen)) * slopes).sum(1)
    )
    names = [f"p = {text}:" for text in as_strings(call("format", p))]
    return set_attrs(
        make_named(doses, names),
        {"SE": make_matrix(errors[:, None], names), "p": p, "class": "glm.dose"},
    )


@builtin("print.glm.dose", visible=False)
def print_dose(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print effective doses with their standard errors."""
    call(
        "print",
        make_matrix(
            np.column_stack((as_doubles(x), as_doubles(get_attr(x, "SE")))),
            names_of(x),
            ["Dose", "SE"],
        ),
        dots,
    )
    return x


@builtin("lm.ridge")
def lm_ridge(
    formula: Value,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    lambda_: Value = 0.0,
    model: bool = False,
    x: bool = False,
    y: bool = False,
    contrasts: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Ridge regression on standardised predictors, for each penalty in `lambda`."""
    frame = model_frame(formula, data, subset, na_action)
    terms = get_attr(frame, "terms")
    design, centred = without_intercept(build_design(terms, frame, contrasts)), has_intercept(terms)
    response = as_doubles(frame.data[0]) - as_doubles(default(model_offset(frame), 0.0))
    means, mean, (n, p) = design.x.mean(0) * centred, response.mean() * centred, design.x.shape
    scales, response = np.sqrt(((design.x - means) ** 2).mean(0)), response - mean
    standard = (design.x - means) / scales
    left, roots, right = np.linalg.svd(standard, full_matrices=False)
    effects, shrunk = response @ left, roots[:, None] ** 2 + as_doubles(lambda_)
    beta, labels = right.T @ ((roots * effects)[:, None] / shrunk), call("format", lambda_)
    variance = ((response - left @ effects) ** 2).sum() / (n - p - centred)
    gcv = ((response[:, None] - standard @ beta) ** 2).sum(0) / (
        n - (roots[:, None] ** 2 / shrunk).sum(0)
    ) ** 2
    parts = {
        "coef": call("drop", make_matrix(beta, design.names, as_strings(labels))),
        "scales": make_named(scales, design.names),
        "Inter": int(centred),
        "lambda": lambda_,
        "ym": mean if centred else NA,
        "xm": make_named(means, design.names) if centred else NA,
        "GCV": make_named(gcv, as_strings(labels)),
    }
    return make_list(
        parts
        | {
            "kHKB": (p - 2) * variance / ((effects / roots) ** 2).sum(),
            "kLW": (p - 2) * variance * n / (effects @ effects),
        },
        "ridgelm",
    )


@builtin("coef.ridgelm")
def coef_ridge(object: Value, dots: Dots = NO_DOTS) -> Value:
    """Ridge coefficients on the scale of the data."""
    parts = fields(object)
    names = names_of(parts["scales"]) or []
    beta = as_doubles(parts["coef"]).reshape(-1, len(names)) / as_doubles(parts["scales"])
    if parts["Inter"]:
        beta, names = (
            np.column_stack((parts["ym"] - beta @ as_doubles(parts["xm"]), beta)),
            ["", *names],
        )
    return call("drop", make_matrix(beta, names_of(parts["GCV"]), names))


@builtin("print.ridgelm", visible=False)
def print_ridge(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print ridge coefficients."""
    call("print", coef_ridge(x), dots)
    return x


@builtin("plot.ridgelm", visible=False)
def plot_ridge(x: Value, dots: Dots = NO_DOTS) -> None:
    """Draw the coefficients against the penalty."""
    forward(
        "matplot",
        field(x, "lambda"),
        call("t", field(x, "coef")),
        with_defaults(dots, type="l", xlab="x$lambda", ylab="t(x$coef)"),
    )


@generic("select")
def select(obj: Value) -> Value:
    """Suggest a penalty for a ridge regression."""


@builtin("select.ridgelm", visible=False)
def select_ridge(obj: Value) -> None:
    """Print three estimates of the best penalty."""
    best = as_doubles(field(obj, "lambda"))[as_doubles(field(obj, "GCV")).argmin()]
    write(
        f"modified HKB estimator is {formatted(field(obj, 'kHKB'))} \n"
        f"modified L-W estimator is {formatted(field(obj, 'kLW'))} \n"
    )
    write(f"smallest value of GCV  at {formatted(best)} \n")


@builtin("contr.sdif")
def contr_sdif(n: Value, contrasts: bool = True, sparse: bool = False) -> Value:
    """Contrasts whose coefficients are the differences between successive levels."""
    if sparse:
        raise unsupported("'sparse = TRUE'")
    levels = [str(at + 1) for at in range(as_int(n))] if length_of(n) == 1 else as_strings(n)
    if not contrasts:
        return make_matrix(np.eye(len(levels)), levels, levels)
    rows, columns = np.indices((len(levels), len(levels) - 1)) + 1
    return make_matrix(
        columns / len(levels) - (rows <= columns),
        levels,
        [f"{b}-{a}" for a, b in zip(levels, levels[1:], strict=False)],
    )
