"""Regressions that resist many outliers: least trimmed or quantile squares, and S-estimates."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import Context, Promise, builtin, call, call_with, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Call,
    Dots,
    Double,
    Integer,
    LazyDots,
    Missing,
    RError,
    Symbol,
    Value,
    as_array,
    as_bool,
    as_doubles,
    as_int,
    as_strings,
    default,
    dimnames_of,
    field,
    fields,
    get_attr,
    make_list,
    make_named,
    warn,
)

from ..base.householder import decompose
from ..base.printing import shown_digits
from ..stats.models.design import build_design
from ..stats.models.formula import with_arguments
from ..stats.models.frame import model_frame, model_offset
from ..stats.models.lm import Fields
from ..stats.models.predict import new_design
from ..stats.models.tables import print_call, print_numbers
from ..stats.models.terms import has_intercept
from .fitting import in_frame_order, without_intercept, without_nulls
from .subsets import Subsets

Method = Literal["lts", "lqs", "lms", "S"]
_STEPS = 30


def _trial_fits(x: Array, y: Array, rows: Array) -> tuple[Array, Array]:
    """The subsets that determine a fit, and the coefficients of each."""
    p = x.shape[1]
    r = np.asarray(np.linalg.qr(np.column_stack((x, y))[rows], "r"))[:, :p]
    pivots = np.abs(np.diagonal(r, axis1=1, axis2=2))
    usable = (pivots > 1e-7 * np.linalg.norm(r[..., :p], axis=1)).all(1)
    return rows[usable], np.linalg.solve(r[usable, :, :p], r[usable, :, p:])[..., 0]


def _best_shifts(residuals: Array, kept: int, trimmed: bool) -> tuple[Array, Array]:
    """For each row, the centre of the tightest run of `kept` residuals, and its criterion."""
    ordered = np.sort(residuals)
    if trimmed:
        # Running sums lose digits to outliers unless they start from the middle.
        middle = ordered[:, [ordered.shape[1] // 2]]
        sums, squares = (_window_sums((ordered - middle) ** power, kept) for power in (1, 2))
        centres, spreads = middle + sums / kept, squares - sums**2 / kept
    else:
        low, high = ordered[:, : ordered.shape[1] - kept + 1], ordered[:, kept - 1 :]
        centres, spreads = (low + high) / 2, ((high - low) / 2) ** 2
    best = np.arange(len(ordered)), spreads.argmin(1)
    return centres[best], spreads[best]


def _window_sums(values: Array, width: int) -> Array:
    half = values.shape[1] // 2
    left = -np.cumsum(values[:, :half][:, ::-1], axis=1)[:, ::-1]
    totals = np.hstack((left, np.zeros((len(values), 1)), np.cumsum(values[:, half:], axis=1)))
    return totals[:, width:] - totals[:, :-width]


def _biweight_excess(residuals: Array, reach: float, p: int) -> Array:
    """Tukey's loss as a multiple of what it should be; 1 at the S-estimate of scale."""
    u = np.minimum((residuals / reach) ** 2, 1)
    return (u * (3 + u * (u - 3))).sum(-1) / ((residuals.shape[-1] - p) / 2)


def _smaller_scales(residuals: Array, best: float, k0: float, p: int) -> Array:
    """The scale of each row that improves on those before it; infinity for the others."""
    scales = np.full(len(residuals), math.inf)
    hopeful = np.arange(len(residuals))
    while len(hopeful := hopeful[_biweight_excess(residuals[hopeful], k0 * best, p) <= 1]):
        at, hopeful = hopeful[0], hopeful[1:]
        row, scale = residuals[at], best
        if best == math.inf:
            scale = np.sort(np.abs(row))[len(row) // 2] / 0.6745
        for _ in range(_STEPS if scale else 0):
            excess = float(_biweight_excess(row, k0 * scale, p))
            scale *= math.sqrt(excess)
            if abs(excess - 1) < 1e-4:
                break
        scales[at], best = scale, min(best, scale)
    return scales


def _refined(x: Array, y: Array, beta: Array, scale: float, k0: float) -> tuple[Array, float]:
    """An S-estimate improved by reweighted least squares."""
    for _ in range(_STEPS if scale else 0):
        roots = 1 - np.minimum(((y - x @ beta) / (k0 * scale)) ** 2, 1)
        beta = decompose(x, row_scales=roots).coef(y * roots, 0)
        change = math.sqrt(_biweight_excess(y - x @ beta, k0 * scale, x.shape[1]))
        if abs(change - 1) < 1e-5:
            break
        scale *= change
    return beta, scale


def _normal_scales(residuals: Array, criterion: float, kept: int, p: int, trimmed: bool) -> Value:
    """The criterion's estimate of a normal spread, and that of the residuals which it accepts."""
    n = len(residuals)
    z = call("qnorm", (n + kept) / (2 * n))
    if trimmed:
        first = math.sqrt(max(criterion, 0) / (kept - 2 * n * z * call("dnorm", z)))
    else:
        first = math.sqrt(criterion) / z
    inside = residuals[np.abs(residuals) <= 2.5 * first]
    return Double([first, np.sqrt(inside @ inside / (len(inside) - p))])


@builtin("lqs", dispatch="generic")
def lqs(
    ctx: Context,
    x: Value,
    y: Value,
    intercept: bool = True,
    method: Method = "lts",
    quantile: int | Missing = MISSING,
    control: Value = None,
    k0: float = 1.548,
    seed: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Fit a regression to the best-fitting half of the data, searching small subsets of it."""
    matrix, response = call("as.matrix", x), as_doubles(y)
    (rows, names), data = dimnames_of(matrix), as_array(matrix)
    if len(data) != len(response):
        raise RError("'x' and 'y' must have the same number of rows")
    if np.isnan(data).any() or np.isnan(response).any():
        raise RError("missing values are not allowed")
    width = data.shape[1]
    names = names or ([f"X{at + 1}" for at in range(width)] if width != 1 else [ctx.label("x")])
    if intercept:
        data, names = np.column_stack((np.ones(len(data)), data)), ["(Intercept)", *names]
    (n, p), options = data.shape, dots.named() if control is None else fields(control)
    usual = {"lts": n // 2 + (p + 1) // 2, "lms": (n + 1) // 2}.get(method, (n + p + 1) // 2)
    kept = usual if method == "lms" else default(quantile, usual)
    if kept >= n:
        raise RError(f"'quantile' must be at most {n - 1}")
    if (size := as_int(options.get("psamp", p))) < p:
        warn("'ps' must be at least 'p'")
    subsets = Subsets(n, max(size, p), options.get("nsamp", "best"), seed)
    least, beta, chosen = math.inf, np.empty(0), np.empty(0, int)
    for batch in subsets.batches(n):
        usable, trials = _trial_fits(data, response, batch)
        subsets.singular += len(batch) - len(usable)
        residuals = response - trials @ data.T
        if method == "S":
            criteria = _smaller_scales(residuals, least, k0, p)
        elif intercept and as_bool(options.get("adjust", True)):
            shifts, criteria = _best_shifts(residuals, kept, method == "lts")
            trials[:, 0] += shifts
        else:
            squares = np.partition(residuals**2, kept - 1)[:, :kept]
            criteria = squares.sum(1) if method == "lts" else squares[:, -1]
        if len(usable) and criteria[at := criteria.argmin()] < least:
            least, beta, chosen = float(criteria[at]), trials[at], usable[at]
    if not len(beta):
        raise RError("'lqs' failed: all the samples were singular", None)
    # Solved again by R's own steps, since a slope of zero is printed as its rounding error.
    beta[intercept:] = decompose(data[chosen]).coef(response[chosen])[intercept:]
    parts: Fields = {
        "crit": least,
        "sing": subsets.report(),
        "coefficients": make_named(beta, names),
        "bestone": Integer(np.sort(chosen) + 1),
    }
    if method == "S":
        beta, scale = _refined(data, response, beta, least, k0)
        # MASS leaves the subset's coefficients in place and misspells the name of the final ones.
        final = make_named(beta, [""] * intercept + names[intercept:])
        own = {"scale": scale, "coefficents": final}
    else:
        own = {"scale": _normal_scales(response - data @ beta, least, kept, p, method == "lts")}
    parts["fitted.values"] = make_named(data @ beta, rows)
    parts["residuals"] = make_named(response - data @ beta, rows)
    return make_list(parts | own, "lqs")


@builtin("lqs.formula")
def lqs_formula(
    ctx: Context,
    formula: Value,
    data: Value = MISSING,
    dots: Dots = NO_DOTS,
    method: Method = "lts",
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    model: bool = True,
    x_ret: bool = False,
    y_ret: bool = False,
    contrasts: Value = None,
) -> Value:
    """A resistant regression from a formula."""
    frame = model_frame(formula, data, subset, na_action)
    terms, offset = get_attr(frame, "terms"), default(model_offset(frame), 0)
    design = build_design(terms, frame, contrasts)
    x, y = without_intercept(design).as_matrix(), call("-", frame.data[0], offset)
    parts = fields(call("MASS::lqs", x, y, dots, intercept=has_intercept(terms), method=method))
    parts["fitted.values"] = call("+", parts["fitted.values"], offset)
    parts |= {"terms": terms, "call": ctx.match_call(), "contrasts": design.contrasts}
    parts |= in_frame_order(frame) | {"model": frame if model else None}
    return without_nulls(parts | {"x": x if x_ret else None, "y": y if y_ret else None}, "lqs")


@builtin("lmsreg", "ltsreg")
def named_method(ctx: Context, dots: LazyDots = NO_DOTS) -> Value:
    """Least median of squares (`lmsreg`) or least trimmed squares (`ltsreg`); see `lqs`."""
    shown = with_arguments(Call(Symbol("lqs"), dots.exprs, dots.names), {"method": ctx.generic[:3]})
    return call_with("MASS::lqs", [*dots.values, ctx.generic[:3]], shown.names, ctx.env, shown)


@builtin("print.lqs", visible=False)
def print_lqs(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print a resistant regression."""
    if field(x, "call") is not None:
        print_call(x)
        write("\n")
    write("Coefficients:\n")
    print_numbers(field(x, "coefficients"), shown_digits(digits))
    scales = as_strings(call("format", field(x, "scale"), digits=shown_digits(digits)))
    write(f"\nScale estimates {' '.join(scales)} \n\n")
    return x


@builtin("predict.lqs")
def predict_lqs(
    object: Value, newdata: Value = None, na_action: Value = "na.pass", dots: Dots = NO_DOTS
) -> Value:
    """Predictions from a resistant regression."""
    if newdata is None:
        return call("fitted", object)
    design, offset = new_design(object, newdata, na_action)
    values = design.x @ as_doubles(field(object, "coefficients")) + as_doubles(default(offset, 0))
    return make_named(values, design.rows)
