"""The cubic smoothing spline, on a B-spline basis (O'Sullivan, 1985)."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from minir.runtime import Context, builtin, call, write
from minir.values import (
    MISSING,
    NA_INTEGER,
    NA_REAL,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Function,
    Integer,
    Missing,
    RError,
    Value,
    as_doubles,
    as_float,
    as_int,
    field,
    fields,
    is_scalar_na,
    make_list,
    make_named,
    type_of,
    unsupported,
    warn,
)

from ...base.hot_loops import HotLoop, Output
from ...grDevices.coordinates import coordinates
from ..models.tables import formatted, print_call
from ..optimisation.direct_search import brent

_PAIRS = [(i, j) for i in range(4) for j in range(i, 4)]


def _basis(knots: Array, x: Array, deriv: int = 0) -> tuple[Array, Array]:
    """The number of the first of the four cubic B-splines alive at each x, and their values."""
    at = np.searchsorted(knots, x, "right").clip(4, len(knots) - 4) - 1
    values = [np.ones(len(x))]
    for order in range(1, 4):
        raised = [np.zeros(len(x))]
        for k, value in enumerate(values):
            left, right = knots[at + k + 1 - order], knots[at + k + 1]
            share, is_slope = value / (right - left), order > 3 - deriv
            raised[k] = raised[k] + share * (-order if is_slope else right - x)
            raised.append(share * (order if is_slope else x - left))
        values = raised
    return at - 3, np.array(values) * (deriv < 4)


def _bands(first: Array, size: int, products: list[Array]) -> Array:
    """The diagonal and three bands of a symmetric matrix, from the products for `_PAIRS`."""
    bands = np.zeros((4, size))
    for (i, j), terms in zip(_PAIRS, products, strict=True):
        bands[j - i] += np.bincount(first + i, terms, size)
    return bands


@HotLoop
def _eliminate(rows: Output, side: Output) -> bool:
    """Turn the bands into those of the inverse, and `side` into the solution, if all is positive.

    Both have three rows of zeros at the end.
    """
    for at in range(len(side) - 3):
        row, one, two = rows[at], rows[at + 1], rows[at + 2]
        pivot, a, b, c, value = row[0], row[1], row[2], row[3], side[at]
        if not pivot > 0:
            return False
        row[1], row[2], row[3] = p, q, r = a / pivot, b / pivot, c / pivot
        one[0], one[1], one[2] = one[0] - p * a, one[1] - p * b, one[2] - p * c
        two[0], two[1] = two[0] - q * b, two[1] - q * c
        rows[at + 3][0] -= r * c
        side[at] = value / pivot
        side[at + 1] -= p * value
        side[at + 2] -= q * value
        side[at + 3] -= r * value
    for at in reversed(range(len(side) - 3)):
        row, one, two = rows[at], rows[at + 1], rows[at + 2]
        p, q, r = row[1], row[2], row[3]
        side[at] = side[at] - p * side[at + 1] - q * side[at + 2] - r * side[at + 3]
        a = -(p * one[0] + q * one[1] + r * one[2])
        b = -(p * one[1] + q * two[0] + r * two[1])
        c = -(p * one[2] + q * two[1] + r * rows[at + 3][0])
        row[0], row[1], row[2], row[3] = 1 / row[0] - p * a - q * b - r * c, a, b, c
    return True


def _solve(bands: Array, right: Array) -> tuple[Array, Array]:
    """The solution of a banded system, and the bands of its matrix's inverse."""
    rows, side = np.zeros((len(right) + 3, 4)), np.append(right, [0.0] * 3)
    rows[:-3] = bands.T
    if not _eliminate(20 * len(right), rows, side):
        raise RError("smoothing parameter value too small or too large")
    return side[:-3], rows[:-3].T


class _Fit(NamedTuple):
    penalty: float
    coefficients: Array
    values: Array
    leverages: Array


class _Problem:
    def __init__(self, knots: Array, x: Array, y: Array, w: Array) -> None:
        size, edges = len(knots) - 4, knots[3:-3]
        self.first, self.basis, self.w = *_basis(knots, x), w
        products = [w * self.basis[i] * self.basis[j] for i, j in _PAIRS]
        self.gram = _bands(self.first, size, products)
        self.right = sum(np.bincount(self.first + i, w * y * self.basis[i], size) for i in range(4))
        first, bend = _basis(knots, edges[:-1], 2)
        rise = _basis(knots, edges[:-1], 3)[1] * np.diff(edges)
        # R's results need 0.333 where the integral has a third.
        integrals = [
            bend[i] * bend[j]
            + (bend[i] * rise[j] + bend[j] * rise[i]) / 2
            + rise[i] * rise[j] * 0.333
            for i, j in _PAIRS
        ]
        self.roughness = _bands(first, size, [terms * np.diff(edges) for terms in integrals])
        self.ratio = float(self.gram[0, 2:-3].sum() / self.roughness[0, 2:-3].sum())

    def fit(self, penalty: float) -> _Fit:
        coefficients, inverse = _solve(self.gram + penalty * self.roughness, np.asarray(self.right))
        b, first = self.basis, self.first
        leverages = sum((1 + (i != j)) * inverse[j - i, first + i] * b[i] * b[j] for i, j in _PAIRS)
        return _Fit(penalty, coefficients, _combine(coefficients, first, b), self.w * leverages)


def _combine(coefficients: Array, first: Array, basis: Array) -> Array:
    return (coefficients[first + np.arange(4)[:, None]] * basis).sum(axis=0)


@builtin(".nknots.smspl")
def knot_count(n: int) -> Value:
    """How many knots `smooth.spline` takes for so many distinct values."""
    if n < 50:
        return n
    if n >= 3200:
        return float(math.trunc(200 + (n - 3200) ** 0.2))
    return float(math.trunc(2 ** np.interp(n, [50, 200, 800, 3200], np.log2([50, 100, 140, 200]))))


def _knots(x: Array, all_knots: Value, nknots: Value) -> Array:
    if type_of(all_knots) != "logical":
        inner = as_doubles(all_knots)
    elif all_knots is True:
        inner = x
    else:
        count = as_int(
            call(nknots or ".nknots.smspl", len(x))
            if nknots is None or isinstance(nknots, Function)
            else nknots
        )
        if count < 1:
            raise RError("'nknots' must be at least 1")
        if count > len(x):
            raise RError("cannot use more inner knots than unique 'x' values")
        inner = x[np.linspace(1, len(x), count).astype(int) - 1]
    return np.pad(inner, 3, "edge")


@builtin("smooth.spline", first="y")
def smooth_spline(
    ctx: Context,
    x: Value,
    y: Value = None,
    w: Double | None = None,
    df: float | Missing = MISSING,
    spar: float | None = None,
    lambda_: float | None = None,
    cv: Value = False,
    all_knots: Value = False,
    nknots: Value = None,
    keep_data: bool = True,
    df_offset: float = 0.0,
    penalty: float = 1.0,
    control_spar: Value = None,
    tol: float | Missing = MISSING,
    keep_stuff: bool = False,
) -> Value:
    """Fit the curve that best trades closeness to the points against roughness."""
    xs, ys, *_ = coordinates(x, y)
    if not np.isfinite([xs, ys]).all():
        raise RError("missing or infinite values in inputs are not allowed")
    if keep_stuff:
        raise unsupported("'keep.stuff'")
    if w is not None and len(w) != len(xs):
        raise RError("lengths of 'x' and 'w' must match")
    if w is not None and (w.data < 0).any():
        raise RError("all weights should be non-negative")
    if spar is not None and lambda_ is not None:
        raise RError("must not specify both 'spar' and 'lambda'")
    weights = np.ones(len(xs)) if w is None else w.data * (w.data > 0).sum() / w.data.sum()
    tol = 1e-6 * as_float(call("IQR", xs)) if tol is MISSING else tol
    if not 0 < tol < math.inf:
        raise RError("'tol' must be strictly positive and finite")
    _, firsts, groups = np.unique(np.round((xs - xs.mean()) / tol), True, True)
    places, count = xs[firsts], len(firsts)
    if count < 4:
        raise RError("need at least four unique 'x' values")
    totals = np.bincount(groups, weights)
    means = np.bincount(groups, weights * ys) / np.where(totals > 0, totals, 1)
    within = (weights * (ys - means[groups]) ** 2).sum()
    if cv is True and count < len(xs):
        warn("cross-validation with non-unique 'x' values seems doubtful")
    kind = 0 if is_scalar_na(cv) else 2 if cv else 1
    if df is not MISSING and 1 < df <= count:
        kind, df_offset = 3, df
    elif df is not MISSING:
        warn(f"not using invalid df; must have 1 < df <= n := #{{unique x}} = {count}")
    unit = (places - places[0]) / (places[-1] - places[0])
    knots = _knots(unit, all_knots, nknots)
    problem, fits = _Problem(knots, unit, means, totals), list[_Fit]()

    def criterion(fit: _Fit) -> float:
        squares, used = totals * (means - fit.values) ** 2, fit.leverages.sum()
        if kind == 3:
            return 3 + (df_offset - used) ** 2
        if kind == 2:
            return (within + (squares / (1 - fit.leverages) ** 2).sum()) / count
        share = (df_offset + penalty * used) / totals.sum()
        return (within + squares.sum()) / totals.sum() / (1 - share) ** 2 if kind else 0.0

    def attempt(level: float) -> float:
        fits.append(problem.fit(problem.ratio * 16 ** (6 * level - 2)))
        return value if math.isfinite(value := criterion(fits[-1])) else 2e100

    is_given = spar is not None or lambda_ is not None
    if lambda_ is not None:
        fits.append(problem.fit(lambda_))
    elif spar is not None:
        attempt(spar)
    else:
        search = {"low": -1.5, "high": 1.5, "tol": 1e-4, "eps": 2e-8, "maxit": 500}
        if fields(control_spar).get("trace"):
            raise unsupported("a trace of the search for 'spar'")
        given = fields(control_spar)
        spar = brent(attempt, *(as_float(given.get(name, usual)) for name, usual in search.items()))
    # As in R, the curve is that of the search's last trial.
    fit = fits[-1]
    errors, used = ys - fit.values[groups], fit.leverages.sum()
    if cv is True:
        errors = errors / (
            1 - fit.leverages[groups] * weights / np.where(totals > 0, totals, 1)[groups]
        )
    else:
        errors = errors / (1 - (df_offset * (kind != 3) + penalty * used) / len(xs))
    curve = {"knot": knots, "nk": len(knots) - 4, "min": places[0], "range": np.ptp(places)}
    settings = Integer(
        [kind, is_given, 0 if is_given else len(fits), lambda_ is not None, NA_INTEGER]
    )
    parts = {
        "x": places,
        "y": fit.values,
        "w": totals,
        "yin": means,
        "tol": tol,
        "data": {"x": xs, "y": ys, "w": 1.0 if w is None else weights} if keep_data else None,
        "no.weights": w is None,
        "n": len(xs),
        "lev": fit.leverages if kind else NA_REAL,
        "cv": cv,
        "cv.crit": np.average(errors**2, weights=weights) if kind else NA_REAL,
        "pen.crit": (totals * (means - fit.values) ** 2).sum(),
        "crit": min(map(criterion, fits)),
        "df": used if kind else NA_REAL,
        "spar": NA_REAL if spar is None else spar,
        "ratio": NA_REAL if spar is None else problem.ratio,
        "lambda": fit.penalty,
        "iparms": make_named(settings, ["icrit", "ispar", "iter", "", "errorI"]),
        "auxM": None,
        "fit": make_list(curve | {"coef": fit.coefficients}, "smooth.spline.fit"),
        "call": ctx.match_call(),
    }
    return make_list(parts, "smooth.spline")


@builtin("predict.smooth.spline", "predict.smooth.spline.fit")
def predict_spline(
    object: Value, x: Value = MISSING, deriv: int = 0, dots: Dots = NO_DOTS
) -> Value:
    """A smoothing spline, or a derivative of it, which goes on straight beyond the data."""
    curve, x = fields(field(object, "fit", object)), field(object, "x") if x is MISSING else x
    knots, coefficients, width = (
        as_doubles(curve["knot"]),
        as_doubles(curve["coef"]),
        as_float(curve["range"]),
    )
    unit = (as_doubles(call("unlist", x)) - as_float(curve["min"])) / width
    beyond = unit - unit.clip(0, 1)
    values = _combine(coefficients, *_basis(knots, unit.clip(0, 1), deriv))
    if deriv == 0:
        values += beyond * _combine(coefficients, *_basis(knots, unit.clip(0, 1), 1))
    elif deriv > 1:
        values[beyond != 0] = 0
    return {"x": x, "y": call("replace", x, True, values / width**deriv)}


def _at_data(object: Value, name: str) -> Array:
    """One of a spline's values for each distinct x, repeated for each observation."""
    if field(object, "data") is None:
        raise RError("need result of smooth.spline(keep.data = TRUE)")
    places = as_doubles(field(field(object, "data"), "x")) - as_float(field(object, "tol"))
    return as_doubles(field(object, name))[np.searchsorted(as_doubles(field(object, "x")), places)]


@builtin("fitted.smooth.spline")
def fitted_spline(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The spline's height at each observation."""
    return _at_data(object, "y")


@builtin("hatvalues.smooth.spline")
def spline_leverages(model: Value, dots: Dots = NO_DOTS) -> Value:
    """The leverage of each observation."""
    return _at_data(model, "lev")


@builtin("residuals.smooth.spline")
def spline_residuals(object: Value, type: str = "working", dots: Dots = NO_DOTS) -> Value:
    """Each observation's distance above the spline."""
    fitted, data = _at_data(object, "y"), field(object, "data")
    residuals = as_doubles(field(data, "y")) - fitted
    if type == "partial":
        return field(data, "y")
    return (
        residuals * np.sqrt(as_doubles(field(data, "w")))
        if type in ("deviance", "pearson")
        else residuals
    )


@builtin("print.smooth.spline", visible=False)
def print_spline(x: Value, digits: int | None = None, dots: Dots = NO_DOTS) -> Value:
    """Print how smooth a spline is."""
    print_call(x)
    spar, penalty, df, rss, score = (
        formatted(field(x, name), digits)
        for name in ("spar", "lambda", "df", "pen.crit", "cv.crit")
    )
    _, is_given, rounds, *_ = as_doubles(field(x, "iparms"))
    write(
        f"\nSmoothing Parameter  spar= {spar}  lambda= {penalty}"
        f"{'' if is_given else f' ({rounds:g} iterations)'}\n"
        f"Equivalent Degrees of Freedom (Df): {df}\n"
        f"Penalized Criterion ({'' if field(x, 'no.weights') else 'weighted '}RSS): {rss}\n"
    )
    if not is_scalar_na(cv := field(x, "cv")):
        write(f"{'PRESS(l.o.o. CV)' if cv else 'GCV'}: {score}\n")
    return x
