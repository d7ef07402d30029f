"""Local regression: `loess`, its predictions, and the scatter plot that shows it."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import Context, Promise, builtin, call
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Integer,
    Logical,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_int,
    as_str,
    as_strings,
    field,
    fields,
    get_attr,
    has_automatic_rows,
    is_character,
    is_data_frame,
    is_factor,
    make_list,
    make_matrix,
    make_named,
    names_of,
    unsupported,
    warn,
)

from ...graphics.forwarding import forward, limits_or
from ...grDevices.coordinates import coordinates
from ..models.frame import model_frame, row_labels
from .local_regression import Cells, Neighbourhoods, approximate_deltas, approximate_trace

Parts = dict[str, Value]


@builtin("loess.control")
def loess_control(
    surface: Literal["interpolate", "direct"] = "interpolate",
    statistics: Literal["approximate", "exact", "none"] = "approximate",
    trace_hat: Literal["exact", "approximate"] = "exact",
    cell: float = 0.2,
    iterations: int = 4,
    iterTrace: bool = False,
    dots: Dots = NO_DOTS,
) -> Parts:
    """Settings for how `loess` computes."""
    settings = {"surface": surface, "statistics": statistics, "trace.hat": trace_hat}
    return settings | {"cell": cell, "iterations": iterations, "iterTrace": iterTrace}


class _Smoother:
    """A loess surface as a linear function of the response."""

    def __init__(self, x: Array, pars: Parts, divisor: Array) -> None:
        parametric, dropped = (as_doubles(pars[name]) > 0 for name in ("parametric", "drop.square"))
        self.order, self.divisor = parametric.argsort(kind="stable"), divisor
        span, degree, squared = as_float(pars["span"]), as_int(pars["degree"]), ~dropped[self.order]
        self.local = Neighbourhoods(
            self.scaled(x), span, degree, (~parametric).sum(), squared.tolist()
        )
        is_direct = as_str(pars["surface"]) == "direct"
        self.cells = None if is_direct else Cells(self.local, as_float(pars["cell"]))

    def scaled(self, x: Array) -> Array:
        return (x / self.divisor)[:, self.order]

    def fitting(self, places: Array, weights: Array, warns: bool = False) -> Array:
        """The first of the operator's two factors, which takes the response."""
        if self.cells is None:
            return self.local.operator(places, weights, 1, warns)
        vertices = np.array(list(self.cells.vertices))
        return self.local.operator(vertices, weights, places.shape[1] + 1, warns)

    def blended(self, places: Array, fitted: Array) -> Array:
        return fitted if self.cells is None else self.cells.blending(places) @ fitted


def _bisquare(residuals: Array) -> Array:
    if (limit := 6 * np.median(sizes := np.abs(residuals))) < np.finfo(float).tiny:
        return np.ones(len(sizes))
    shares = sizes / limit
    return np.where(shares > 0.999, 0, np.where(shares > 0.001, (1 - shares**2) ** 2, 1))


def _statistics(smoother: _Smoother, fitting: Array, control: Parts) -> tuple[float, float, float]:
    """The operator's trace, and the two sums that give the residual degrees of freedom."""
    local, kind = smoother.local, as_str(control["statistics"])
    if kind == "none":
        return 0.0, 0.0, 0.0
    if kind == "exact":
        rest = np.eye(len(local.x)) - smoother.blended(local.x, fitting)
        square = rest @ rest.T
        return len(rest) - rest.trace(), square.trace(), (square**2).sum()
    if smoother.cells is None:
        trace = fitting.trace()
    elif as_str(control["trace.hat"]) == "exact":
        trace = np.einsum("ij,ji", smoother.cells.blending(local.x), fitting)
    else:
        trace = approximate_trace(local)
    one, two = approximate_deltas(local, trace)
    return trace, one, two


def _tree(cells: Cells, at_vertices: Array, n: int) -> Parts:
    d, most = cells.box.shape[1], max(200, n)
    sizes = [d, n, 2**d, len(cells.cuts), len(cells.vertices)]
    sizes += [49 + (2**d + 3) * most, 49 + 2 * (d + 1) * most]
    return {
        "parameter": make_named(Integer(sizes), ["d", "n", "vc", "nc", "nv", "liv", "lv"]),
        "a": Integer([cut[0] + 1 for cut in cells.cuts]),
        "xi": Double([cut[1] for cut in cells.cuts]),
        "vert": cells.box.ravel(),
        "vval": at_vertices,
    }


def _fit(x: Array, y: Array, weights: Array, pars: Parts, control: Parts) -> Parts:
    (n, d), divisor = x.shape, np.ones(x.shape[1])
    if not n:
        raise RError("invalid 'x'")
    if not np.isfinite(x).all() or not np.isfinite(y).all():
        raise RError(f"NA/NaN/Inf in foreign function call (arg {1 + int(np.isfinite(y).all())})")
    if pars["normalize"] and d > 1:
        trim = math.ceil(0.1 * n)
        divisor = np.sort(x, axis=0)[trim : n - trim].std(axis=0, ddof=1)
    smoother, robust = _Smoother(x, pars, divisor), np.ones(n)
    places = smoother.local.x
    fitting = first = smoother.fitting(places, weights, True)
    trace, one, two = _statistics(smoother, first, control)
    fitted = smoother.blended(places, first @ y)
    residuals = y - fitted
    for _ in range(1, pars["iterations"]):
        robust = _bisquare(y - fitted)
        fitting = smoother.fitting(places, weights * robust, True)
        fitted = smoother.blended(places, fitting @ y)
    if pars["iterations"] > 1:
        residuals, final = y - fitted, robust
        reach = (6 * np.median(np.abs(residuals) * np.sqrt(weights))) ** 2 / 5
        slope = ((1 - residuals**2 * weights / reach) * np.sqrt(final)).mean()
        pseudovalues = fitted + final * residuals / slope
        residuals = pseudovalues - smoother.blended(places, first @ pseudovalues)
    return {
        "n": n,
        "fitted": fitted,
        "residuals": y - fitted,
        "enp": one + 2 * trace - n,
        "s": np.sqrt((weights * residuals**2).sum() / one),
        "one.delta": one,
        "two.delta": two,
        "trace.hat": trace,
        "divisor": divisor,
        "robust": robust,
        "pars": pars,
        "kd": smoother.cells and _tree(smoother.cells, fitting @ y, n),
    }


def _parameters(span: float, degree: int, family: str, control: Parts, **flags: Value) -> Parts:
    return {
        "span": span,
        "degree": degree,
        "normalize": flags.get("normalize", False),
        "parametric": flags.get("parametric", False),
        "drop.square": flags.get("drop_square", False),
        "surface": control["surface"],
        "cell": control["cell"],
        "family": family,
        "trace.hat": control["trace.hat"],
        "iterations": 1 if family == "gaussian" else as_int(control["iterations"]),
    }


def _flags(given: Value, names: list[str], argument: str) -> Logical:
    """For each predictor, whether it is among those given by name, number or truth."""
    if not is_character(given):
        given = call("[", Character(names), given)
    if not set(chosen := as_strings(given)) <= set(names):
        raise RError(f"invalid '{argument}' argument")
    return Logical([name in chosen for name in names])


def _predictors(frame: Value, first: int) -> Value:
    count = len(get_attr(get_attr(frame, "terms"), "variables").args)
    columns = call("[", frame, np.arange(first, count) + 1)
    if any(is_factor(column) or is_character(column) for column in columns.data):
        raise RError("predictors must all be numeric")
    values = np.column_stack([as_array(column) for column in columns.data])
    names = names_of(columns) or []
    if values.shape[1] != len(names):
        names = as_strings(call("colnames", call("as.matrix", columns)))
    return make_matrix(values, row_labels(frame), names)


@builtin("loess")
def loess(
    ctx: Context,
    formula: Value,
    data: Value = MISSING,
    weights: Promise | Missing = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    model: bool = False,
    span: float = 0.75,
    enp_target: float | Missing = MISSING,
    degree: int = 2,
    parametric: Value = False,
    drop_square: Value = False,
    normalize: bool = True,
    family: Literal["gaussian", "symmetric"] = "gaussian",
    method: Literal["loess", "model.frame"] = "loess",
    control: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Fit a smooth curve or surface by weighted regressions on nearby points.

    formula: the response and up to four numeric predictors.
    span: the share of the points that each regression uses; more is smoother.
    degree: 1 for local lines, 2 for local parabolas.
    family: "symmetric" resists outliers.

    Example:
        fit <- loess(dist ~ speed, data = cars)
        predict(fit, data.frame(speed = 15))
    """
    frame = model_frame(formula, data, subset, na_action, weights=weights)
    if method == "model.frame":
        return frame
    settings = loess_control() | fields(
        call("loess.control", dots) if control is MISSING else control
    )
    x, y = _predictors(frame, 1), call("model.response", frame, "numeric")
    names, (n, d) = as_strings(call("colnames", x)), as_array(x).shape
    if d > 4:
        raise RError("only 1-4 predictors are allowed")
    if degree not in (0, 1, 2):
        raise RError("'degree' must be 0, 1 or 2")
    if settings["iterTrace"]:
        raise unsupported("'iterTrace'")
    fixed, dropped = (
        _flags(parametric, names, "parametric"),
        _flags(drop_square, names, "drop.square"),
    )
    if dropped.data.any() and degree == 1:
        raise RError("specified the square of a factor predictor to be dropped when degree = 1")
    if dropped.data.any() and d == 1:
        raise RError(
            "specified the square of a predictor to be dropped with only one numeric predictor"
        )
    if fixed.data.all():
        raise RError("specified parametric for all predictors")
    if enp_target is not MISSING and ctx.supplied("span"):
        warn("both 'span' and 'enp.target' specified: 'span' will be used")
    elif enp_target is not MISSING:
        span = (
            1.2 * ((1, d + 1, (d + 1) * (d + 2) / 2)[degree] - int(dropped.data.sum())) / enp_target
        )
    flags = {"normalize": normalize, "parametric": fixed, "drop_square": dropped}
    pars = _parameters(span, degree, family, settings, **flags)
    w = field(frame, "(weights)", Double(np.ones(n)))
    parts = _fit(as_array(x), as_doubles(y), as_doubles(w), pars, settings)
    parts["residuals"] = make_named(parts["residuals"], row_labels(frame))
    parts |= {"call": ctx.match_call(), "terms": get_attr(frame, "terms")}
    parts |= {"xnames": make_named(Character(names), names), "x": x, "y": y, "weights": w}
    extras = {"model": frame if model else None, "na.action": get_attr(frame, "na.action")}
    return make_list(parts | {name: part for name, part in extras.items() if part}, "loess")


def _surface(fit: Parts, places: Array, se: bool) -> tuple[Array, Array]:
    """The fitted surface and its standard errors; NA outside the data, unless fitted directly."""
    x, weights = as_array(fit["x"]), as_doubles(fit["weights"])
    smoother = _Smoother(x, fields(fit["pars"]), as_doubles(fit["divisor"]))
    values, errors = np.full((2, len(places)), NA_REAL)
    if smoother.cells is None:
        inside = np.isfinite(places).all(axis=1)
    else:
        inside = ((places >= x.min(axis=0)) & (places <= x.max(axis=0))).all(axis=1)
    places = smoother.scaled(places[inside])
    if smoother.cells is None:
        fitted = smoother.fitting(places, weights * as_doubles(fit["robust"])) @ as_doubles(
            fit["y"]
        )
    else:
        fitted = as_doubles(field(fit["kd"], "vval"))
    values[inside] = smoother.blended(places, fitted)
    if se:
        used = weights * as_doubles(fit["robust"]) if smoother.cells is None else weights
        root = smoother.fitting(places, used) / np.sqrt(weights)
        if smoother.cells is not None and np.isfinite(root).all():
            root = np.transpose(np.linalg.qr(root.T, "r"))
        errors[inside] = as_float(fit["s"]) * np.linalg.norm(smoother.blended(places, root), axis=1)
    return values, errors


@builtin("predict.loess")
def predict_loess(
    object: Value,
    newdata: Value = None,
    se: bool = False,
    na_action: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """The height of a loess surface at new places, with standard errors if `se`."""
    fit = fields(object)
    if newdata is None and not se:
        return call("fitted", object)
    if is_data_frame(newdata):
        terms = call("delete.response", fit["terms"])
        x = _predictors(model_frame(terms, newdata, na_action=na_action), 0)
    else:
        x = fit["x"] if newdata is None else call("as.matrix", newdata)
    if as_array(x).shape[1] != as_array(fit["x"]).shape[1]:
        raise RError("'newdata' does not have a column for each predictor")
    surface = _surface(fit, as_array(x), se)
    is_numbered = is_data_frame(newdata) and has_automatic_rows(newdata)
    # R keeps automatic row names as names except when there are exactly two.
    labels = None if is_numbered and len(as_array(x)) == 2 else call("rownames", x)
    results = [make_named(part, labels) for part in surface]
    if (grid := get_attr(newdata, "out.attrs")) is not None:
        results = [
            call("array", part, field(grid, "dim"), field(grid, "dimnames")) for part in results
        ]
    if not se:
        return results[0]
    df = as_float(fit["one.delta"]) ** 2 / as_float(fit["two.delta"])
    return {"fit": results[0], "se.fit": results[1], "residual.scale": fit["s"], "df": df}


@builtin("loess.smooth")
def loess_smooth(
    x: Double,
    y: Double,
    span: float = 2 / 3,
    degree: int = 1,
    family: Literal["symmetric", "gaussian"] = "symmetric",
    evaluation: int = 50,
    dots: Dots = NO_DOTS,
) -> Parts:
    """Evenly spaced points on a loess curve."""
    if len(x) != len(y):
        raise RError("'x' and 'y' lengths differ")
    known, control = ~np.isnan(x.data + y.data), fields(call("loess.control", dots))
    column, weights = x.data[known, None], np.ones(known.sum())
    pars = _parameters(span, degree, family, control)
    fit = _fit(column, y.data[known], weights, pars, control | {"statistics": "none"})
    places = np.linspace(column.min(), column.max(), evaluation)
    fit = fields(make_list(fit | {"x": column, "y": y.data[known], "weights": weights}))
    return {"x": places, "y": _surface(fit, places[:, None], False)[0]}


@builtin("scatter.smooth", visible=False)
def scatter_smooth(
    ctx: Context,
    x: Value,
    y: Value = None,
    span: float = 2 / 3,
    degree: int = 1,
    family: Literal["symmetric", "gaussian"] = "symmetric",
    xlab: Value = None,
    ylab: Value = None,
    ylim: Value = MISSING,
    evaluation: int = 50,
    dots: Dots = NO_DOTS,
    lpars: Value = None,
) -> None:
    """A scatter plot with a loess curve."""
    points = coordinates(x, y, ctx.label("x"), None if y is None else ctx.label("y"))
    curve = loess_smooth(Double(points.x), Double(points.y), span, degree, family, evaluation)
    titles = {
        "xlab": points.xlab if xlab is None else xlab,
        "ylab": points.ylab if ylab is None else ylab,
    }
    forward("plot", points.x, points.y, dots, ylim=limits_or(ylim, points.y, curve["y"]), **titles)
    forward("lines", curve["x"], curve["y"], **fields(lpars))
