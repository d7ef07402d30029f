"""M-estimates of regressions (Huber 1981)."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import Builtin, Context, Promise, builtin, call, write
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Function,
    Integer,
    List,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_str,
    default,
    dimnames_of,
    field,
    fields,
    get_attr,
    is_character,
    length_of,
    make_list,
    make_matrix,
    make_named,
    names_of,
    recycle,
    set_names,
    warn,
    wrap,
)

from ..base.printing import shown_digits
from ..graphics.forwarding import only
from ..stats.models.accessors import like, weight_array
from ..stats.models.design import Design, build_design
from ..stats.models.frame import model_frame, model_offset
from ..stats.models.lm import checked_decomposition, frame_weights, least_squares
from ..stats.models.tables import formatted, print_call, rounded_text
from .fitting import (
    generic_call,
    in_frame_order,
    print_lower_triangle,
    print_missing,
    without_nulls,
)

_BREAKDOWN_REACH = 1.548
"""The biweight's constant at which half of the data may be outliers."""


@builtin("psi.huber")
def psi_huber(u: Double, k: float = 1.345, deriv: int = 0) -> Value:
    """Huber's weights for scaled residuals, or the slope of his psi function."""
    return abs(u.data) <= k if deriv else np.minimum(1, k / abs(u.data))


@builtin("psi.bisquare")
def psi_bisquare(u: Double, c: float = 4.685, deriv: int = 0) -> Value:
    """Tukey's weights for scaled residuals, or the slope of his psi function."""
    t = np.minimum(1, abs(u.data / c)) ** 2
    return like((1 - t) * (1 - 5 * t) if deriv else (1 - t) ** 2, u)


@builtin("psi.hampel")
def psi_hampel(u: Double, a: float = 2.0, b: float = 4.0, c: float = 8.0, deriv: int = 0) -> Value:
    """Hampel's weights for scaled residuals, or the slope of his psi function."""
    size = abs(u.data) + 1e-50
    if deriv:
        return like(np.select([size <= a, size <= b, size <= c], [1, 0, -a / (c - b)], 0.0), u)
    return like(np.interp(size, [0, a, b, c], [0, a, a, 0]) / size, u)


def clipped_variance(k: float) -> float:
    """The variance of a standard normal variable that is clipped at k."""
    inside = math.erf(k / math.sqrt(2))
    return inside + k * k * (1 - inside) - 2 * k * call("dnorm", k)


def _weighted_median(values: Array, weights: Array) -> float:
    if (weights == 1).all():
        middle = [(len(values) - 1) // 2, len(values) // 2]
        return float(np.partition(values, middle)[middle].sum()) / 2
    order = np.argsort(values)
    shares = np.cumsum(weights[order]) / weights.sum()
    at = (shares < 0.5).sum()
    return float(values[order[at : at + 1 + (shares[at] == 0.5)]].mean())


def _weighted_coefficients(x: Array, y: Array, weights: Array) -> Array:
    roots = np.sqrt(weights)
    return checked_decomposition(x, y, 1e-7, roots).coef(y * roots, 0)


@builtin("rlm", dispatch="generic")
def rlm(
    ctx: Context,
    x: Value,
    y: Value,
    weights: Value = None,
    dots: Dots = NO_DOTS,
    init: Value = "ls",
    psi: Value = "psi.huber",
    scale_est: Literal["MAD", "Huber", "proposal 2"] = "MAD",
    k2: float = 1.345,
    method: Literal["M", "MM"] = "M",
    wt_method: Literal["inv.var", "case"] = "inv.var",
    maxit: int = 20,
    acc: float = 1e-4,
    test_vec: Literal["resid", "coef", "w"] = "resid",
    w: Value = 1.0,
    lqs_control: Value = None,
) -> Value:
    """Fit a linear model that resists outliers, by iterated weighted least squares."""
    x = call("as.matrix", x)
    design, response = Design.of(x), as_doubles(y)
    n, p = design.x.shape
    if dimnames_of(x)[1] is None:
        design = design._replace(names=[name.upper() for name in design.names])
    if field(call("qr", x), "rank") < p:
        raise RError("'x' is singular: singular fits are not implemented in 'rlm'")
    if method == "MM":
        psi, dots = "psi.bisquare", only(dots, "c")
        if as_float(dots.get("c", math.inf)) <= _BREAKDOWN_REACH:
            warn(f"'c' must be at least {_BREAKDOWN_REACH} and has been ignored")
            dots = dots.without("c")
    chosen = psi if isinstance(psi, Function) else f"MASS::{as_str(psi)}"

    def weigh(u: Value, deriv: int = 0) -> Value:
        return call(chosen, u, dots, deriv=deriv)

    prior = np.ones(n) if weights is None else as_doubles(weights)
    roots, cases = (np.sqrt(prior), np.ones(n)) if wt_method == "inv.var" else (np.ones(n), prior)
    scaled = design._replace(x=design.x * roots[:, None])
    w = recycle(as_doubles(w), n) * cases
    target, scale = response * roots, 0.0
    if method == "MM" or init == "lts":
        options = {"method": "S"} if method == "MM" else {"nsamp": 200}
        options |= {} if lqs_control is None else {"control": lqs_control}
        init = call("MASS::lqs", scaled.x, target, intercept=False, **options)
        init, scale = field(init, "coefficents", field(init, "coefficients")), field(init, "scale")
    elif is_character(init) and init != "ls":
        raise RError("'init' method is unknown")
    elif isinstance(init, List):
        init = call("$", init, "coef")
    beta = _weighted_coefficients(scaled.x, target, w) if init == "ls" else as_doubles(init)
    residuals, changes = target - scaled.x @ beta, list[float]()
    if method != "MM":
        scale = 1.4826 * _weighted_median(abs(residuals), cases)
    while len(changes) < maxit and (not changes or changes[-1] > acc):
        before = {"resid": residuals, "coef": beta, "w": w}[test_vec]
        if method == "M" and scale_est == "MAD":
            scale = _weighted_median(abs(residuals), cases) / 0.6745
        elif method == "M":
            scale = math.sqrt(
                cases
                @ np.minimum(residuals**2, (k2 * scale) ** 2)
                / (cases.sum() - p)
                / clipped_variance(k2)
            )
        if scale == 0:
            break
        w = as_doubles(weigh(residuals / scale)) * cases
        beta = _weighted_coefficients(scaled.x, target, w)
        residuals = target - scaled.x @ beta
        after = {"resid": residuals, "coef": beta, "w": w}[test_vec]
        changes.append(math.sqrt(((before - after) ** 2).sum() / max(1e-20, before @ before)))
    if not (converged := scale == 0 or changes[-1] <= acc):
        warn(f"'rlm' failed to converge in {maxit} steps")
    parts = least_squares(scaled, target, wrap(w))
    fitted, residuals = design.x @ beta, as_doubles(parts["residuals"])
    result = {
        "coefficients": parts["coefficients"],
        "residuals": make_named(response - fitted, design.rows),
        "wresid": make_named(residuals, design.rows),
        "effects": parts["effects"],
        "rank": parts["rank"],
        "fitted.values": make_named(fitted, design.rows),
        "assign": parts.get("assign"),
        "qr": parts["qr"],
        "df.residual": NA,
    }
    result |= {
        "w": w,
        "s": scale,
        "psi": Builtin(weigh),
        "k2": k2,
        "weights": weights,
        "conv": Double(changes),
        "converged": converged,
        "x": scaled.as_matrix(),
        "call": generic_call(ctx),
    }
    return make_list(result, "rlm", "lm")


@builtin("rlm.formula")
def rlm_formula(
    ctx: Context,
    formula: Value,
    data: Value = MISSING,
    weights: Promise | Missing = MISSING,
    dots: Dots = NO_DOTS,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    method: Literal["M", "MM", "model.frame"] = "M",
    wt_method: Value = MISSING,
    model: bool = True,
    x_ret: bool = True,
    y_ret: bool = False,
    contrasts: Value = None,
) -> Value:
    """A robust regression from a formula."""
    frame = model_frame(formula, data, subset, na_action, weights=weights)
    if method == "model.frame":
        return frame
    terms, offset = get_attr(frame, "terms"), model_offset(frame)
    design = build_design(terms, frame, contrasts)
    prior = default(frame_weights(frame), wrap(np.ones(len(design.x))))
    x, y = design.as_matrix(), call("-", frame.data[0], default(offset, 0))
    parts = fields(call("MASS::rlm", x, y, prior, dots, method=method, wt_method=wt_method))
    parts["fitted.values"] = call("+", parts["fitted.values"], default(offset, 0))
    parts |= {
        "call": generic_call(ctx),
        "terms": terms,
        "contrasts": design.contrasts,
    } | in_frame_order(frame)
    parts |= {"model": frame if model else None, "x": parts["x"] if x_ret else None}
    return without_nulls(parts | {"y": y if y_ret else None, "offset": offset}, "rlm", "lm")


@builtin("print.rlm", visible=False)
def print_rlm(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a robust regression."""
    print_call(x)
    steps, n = length_of(field(x, "conv")), length_of(field(x, "residuals"))
    write(
        f"Converged in {steps} iterations\n"
        if field(x, "converged")
        else f"Ran {steps} iterations without convergence\n"
    )
    write("\nCoefficients:\n")
    call("print", field(x, "coefficients"), dots)
    write(f"\nDegrees of freedom: {n} total; {n - field(x, 'rank')} residual\n")
    print_missing(x, "  ")
    write(f"Scale estimate: {rounded_text(field(x, 's'), 3)} \n")
    return x


@builtin("summary.rlm")
def summary_rlm(
    object: Value,
    method: Literal["XtX", "XtWX"] = "XtX",
    correlation: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """The coefficients of a robust regression with Huber's standard errors."""
    parts, made_by = fields(object), field(object, "call")
    x, residuals, scale = as_array(parts["x"]), as_doubles(parts["wresid"]), parts["s"]
    are_cases = dict(zip(made_by.names, made_by.args, strict=True)).get("wt.method") == "case"
    cases = weight_array(object) if are_cases else np.ones(len(x))
    w, slopes = (as_doubles(call(parts["psi"], residuals / scale, deriv=order)) for order in (0, 1))
    n, p = cases.sum(), x.shape[1]
    mean = cases @ slopes / n
    correction = 1 + p * (cases @ (slopes - mean) ** 2 / (n - 1)) / (n * mean**2)
    spread = math.sqrt(cases @ (residuals * w) ** 2 / (n - p)) * correction / mean
    inverse = np.linalg.inv(
        np.linalg.qr(
            x * np.sqrt(cases * (w / (cases @ w / n) if method == "XtWX" else 1))[:, None], "r"
        )
    )
    names, beta = names_of(parts["coefficients"]), as_doubles(parts["coefficients"])
    unscaled, errors = (
        make_matrix(inverse @ inverse.T, names, names),
        np.linalg.norm(inverse, axis=1) * spread,
    )
    table = make_matrix(
        np.column_stack((beta, errors, beta / errors)), names, ["Value", "Std. Error", "t value"]
    )
    result = {
        "call": made_by,
        "na.action": parts.get("na.action"),
        "residuals": parts["wresid"],
        "coefficients": table,
        "sigma": scale,
        "stddev": spread,
        "df": (Double if are_cases else Integer)([p, n - p, p]),
        "r.squared": NA,
        "cov.unscaled": unscaled,
        "correlation": call("cov2cor", unscaled) if correlation else None,
        "terms": NA,
    }
    return without_nulls(result, "summary.rlm")


@builtin("print.summary.rlm", visible=False)
def print_summary_rlm(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print the summary of a robust regression."""
    digits, df, residuals = (
        shown_digits(digits),
        as_doubles(field(x, "df"))[1],
        field(x, "residuals"),
    )
    print_call(x, "\nCall: ")
    write("Residuals:\n")
    call(
        "print",
        set_names(call("quantile", residuals), ["Min", "1Q", "Median", "3Q", "Max"])
        if df > 5
        else residuals,
        digits=digits,
    )
    write("\nCoefficients:\n")
    call("print", call("format", call("round", field(x, "coefficients"), digits)), quote=False)
    write(
        f"\nResidual standard error: {rounded_text(field(x, 'sigma'), digits)} "
        f"on {formatted(df)} degrees of freedom\n"
    )
    print_missing(x, "  ")
    print_lower_triangle(field(x, "correlation"), digits)
    return x


@builtin("plot.rlm", visible=False)
def plot_rlm(x: Value, dots: Dots = NO_DOTS) -> None:
    """The plots of a linear model, with residuals standardised by the robust scale."""
    # These degrees of freedom make the usual estimate of sigma equal to that scale.
    df = call("deviance", x) / field(x, "s") ** 2
    call("plot.lm", call("[[<-", x, "df.residual", value=df), dots)


@builtin("vcov.rlm")
def vcov_rlm(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The covariance of a robust regression's coefficients."""
    summary = summary_rlm(object)
    return call("*", field(summary, "cov.unscaled"), field(summary, "stddev") ** 2)


@builtin("predict.rlm")
def predict_rlm(
    object: Value, newdata: Value = None, scale: Value = None, dots: Dots = NO_DOTS
) -> Value:
    """Predictions from a robust regression."""
    parts = fields(object) | {"qr": call("qr", field(object, "x"))}
    # With weights, the stored matrix is a scaled one.
    plain = make_list(parts | ({"x": None} if "terms" in parts else {}), "lm")
    return call(
        "predict.lm", plain, dots, newdata=default(newdata, MISSING), scale=field(object, "s")
    )
