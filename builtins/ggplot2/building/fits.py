"""The stats that fit or summarise: smooths, summaries, functions, ellipses and contours."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from minir.runtime import call, call_with, message
from minir.values import (
    NA_REAL,
    Array,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    coerce,
    current,
    field,
    fields,
    inherits,
    make_frame,
    unsupported,
    wrap,
)

from ...rlang.quosures import as_function
from ...scales.bounds import finite_range
from ...scales.breaks import spaced_breaks
from .distributions import Task, call_listed, span_of
from .tables import (
    Settings,
    Table,
    absent,
    as_column,
    bound,
    height_of,
    split_by,
    tabled,
)

_KNOTS = 10


def _spline_terms(knots: Array, x: Array) -> tuple[Array, Array]:
    """The natural cubic splines that are 1 at one knot, at x; and their shrinkage penalty."""
    from scipy.interpolate import CubicSpline

    spline = CubicSpline(knots, np.eye(len(knots)), bc_type="natural")
    inside = x.clip(knots[0], knots[-1])
    gaps, bends = np.diff(knots), spline(knots, 2)
    overlap = (
        np.diag(np.pad(gaps, (0, 1)) + np.pad(gaps, (1, 0))) / 3
        + (np.diag(gaps, 1) + np.diag(gaps, -1)) / 6
    )
    sizes, directions = np.linalg.eigh(bends.T @ overlap @ bends)
    sizes[:2] = sizes[2] * np.array([0.1, 0.1])
    return spline(inside) + (x - inside)[:, None] * spline(
        inside, 1
    ), directions * sizes @ directions.T


def _penalised_spline(data: Table, at: Array) -> tuple[Array, Array]:
    """The fit and standard errors of `y ~ s(x, bs = "cs")` by REML (Wood 2017, 5.3 and 6.2)."""
    from scipy.linalg import null_space
    from scipy.optimize import minimize_scalar

    distinct, count = np.unique(data["x"]), len(data["x"])
    if len(distinct) < _KNOTS:
        raise RError(f"x has insufficient unique values to support {_KNOTS} knots: reduce k.")
    terms, penalty = _spline_terms(
        np.quantile(distinct, np.linspace(0, 1, _KNOTS)), np.concatenate([data["x"], at])
    )
    centred = null_space(terms[:count].mean(0, keepdims=True))
    design = np.column_stack([np.ones(len(terms)), terms @ centred])
    root = np.sqrt(data.get("weight", np.ones(count)))
    known, y = design[:count] * root[:, None], (data["y"] - data["y"].mean()) * root
    gram, moments = known.T @ known, known.T @ y
    penalty = np.pad(centred.T @ penalty @ centred, (1, 0))
    penalty *= np.trace(gram) / np.trace(penalty)

    def criterion(log_weight: float) -> float:
        system = gram + math.exp(log_weight) * penalty
        deviance = max(y @ y - moments @ np.linalg.solve(system, moments), 1e-300)
        return (
            (count - 1) * math.log(deviance)
            + np.linalg.slogdet(system)[1]
            - (_KNOTS - 1) * log_weight
        )

    start = min(range(-24, 25, 2), key=criterion)
    best: Any = minimize_scalar(criterion, bounds=(start - 2, start + 2), method="bounded")
    inverse = np.linalg.inv(gram + math.exp(best.x) * penalty)
    coefficients, new = inverse @ moments, design[count:]
    variance = ((y - known @ coefficients) ** 2).sum() / (count - np.trace(inverse @ gram))
    return new @ coefficients + data["y"].mean(), np.sqrt(variance * (new @ inverse * new).sum(1))


def choose_smoother(table: Table, params: Settings) -> None:
    """Fill in the method and the formula, and say so."""
    chosen = []
    if params.get("method", "auto") == "auto":
        largest = np.unique(table["group"] + 1j * table["PANEL"], return_counts=True)[1].max()
        params["method"] = "loess" if largest < 1000 else "gam"
        chosen.append(f"method = '{params['method']}'")
    is_gam = params["method"] == "gam"
    spline = 'y ~ s(x, bs = "cs")'
    if "formula" not in params:
        chosen.append(f"formula = '{spline if is_gam else 'y ~ x'}'")
    elif is_gam and call("deparse1", params["formula"]) != spline:
        raise unsupported(f"a gam other than `{spline}`")
    if chosen:
        message(f"`geom_smooth()` using {' and '.join(chosen)}\n")


def smooth_curve(data: Table, task: Task) -> Table:
    params, distinct = task.params, np.unique(data["x"])
    if len(distinct) < 2:
        return {}
    limits = span_of(task.x) if params.flag("fullrange") else distinct[[0, -1]]
    x = params.numbers(
        "xseq",
        *(
            distinct
            if task.x.is_discrete
            else np.linspace(limits[0], limits[1], int(params.number("n", 80)))
        ),
    )
    wants_band, upper = params.flag("se", True), (1 + params.number("level", 0.95)) / 2
    inverse, degrees = None, math.inf
    if params["method"] == "gam":
        if "method.args" in params:
            raise unsupported("`method.args` for a gam")
        fit, error = _penalised_spline(data, x)
    else:
        method = as_function(params["method"])
        arguments = fields(params.get("method.args"))
        if getattr(method, "name", "") == "loess":
            arguments.setdefault("span", params.number("span", 0.75))
        if "weight" in data:
            arguments["weights"] = wrap(data["weight"])
        formula = call("as.formula", params.get("formula", "y ~ x"))
        frame = make_frame({name: data[name] for name in ("x", "y")})
        model = call_with(method, [formula, frame, *arguments.values()], ["", "data", *arguments])
        predicted = call(
            "predict",
            model,
            newdata=make_frame({"x": x}),
            **(
                {"se_fit": True}
                if wants_band and inherits(model, "lm")
                else {"se": True}
                if wants_band
                else {}
            ),
        )
        fit, error = (
            as_doubles(field(predicted, "fit", predicted)),
            as_doubles(field(predicted, "se.fit")),
        )
        if inherits(model, "glm"):
            inverse = field(field(model, "family"), "linkinv")
        elif len(error):
            degrees = as_float(field(predicted, "df"))
    curve = {"y": fit}
    if wants_band and len(error):
        half = error * as_float(call("qt", upper, degrees))
        curve |= {"ymin": fit - half, "ymax": fit + half}
    if inverse is not None:
        curve = {name: as_doubles(call(inverse, values)) for name, values in curve.items()}
    return tabled(x=x, **curve) | ({"se": error} if "ymin" in curve else {})


def summaries(data: Table, task: Task) -> Table:
    params, extra = task.params, task.params.get("fun.args")
    functions = {
        name: params.get(new, params.get(f"fun.{name}"))
        for name, new in (("ymin", "fun.min"), ("y", "fun"), ("ymax", "fun.max"))
    }

    def summary(y: Array) -> Table:
        if "fun.data" in params or not any(functions.values()):
            result = call_listed(params.get("fun.data", current().builtin("mean_se")), y, extra)
            return {name: as_column(value) for name, value in fields(result).items()}
        return tabled(
            **{
                name: NA_REAL if function is None else as_doubles(call_listed(function, y, extra))
                for name, function in functions.items()
            }
        )

    parts = [(part, summary(part["y"])) for part in split_by(data, "x")]
    return bound(
        carried(part, {"x": part["x"][:1].repeat(height_of(result))} | result)
        for part, result in parts
    )


def carried(data: Table, result: Table) -> Table:
    """A stat's result with those columns of its input that do not vary."""
    count = height_of(result)
    constant = {
        name: column[:1].repeat(count)
        for name, column in data.items()
        if name not in result and ((column == column[0]).all() or absent(column).all())
    }
    return result | constant if count else {}


def function_curve(data: Table, task: Task) -> Table:
    params = task.params
    if "fun" not in params:
        raise RError('argument "fun" is missing, with no default')
    limits = (
        task.x.transform.forward(params.numbers("xlim")) if "xlim" in params else span_of(task.x)
    )
    x = np.linspace(limits[0], limits[1], int(params.number("n", 101)))
    y = call_listed(params["fun"], task.x.transform.inverse(x), params.get("args"))
    return tabled(x=x, y=task.y.transform.forward(as_doubles(y)))


def ellipse_outline(data: Table, task: Task) -> Table:
    points, kind = np.column_stack([data["x"], data["y"]]), task.params.text("type", "t")
    if len(points) < 4:
        message("Too few points to calculate an ellipse\n")
        return {}
    level = task.params.number("level", 0.95)
    centre, spread = points.mean(0), np.cov(points.T)
    radius = math.sqrt(2 * as_float(call("qf", level, 2, len(points) - 1)))
    if kind == "t":
        fit = call("MASS::cov.trob", points)
        centre, spread = as_doubles(field(fit, "center")), as_array(field(fit, "cov"))
    elif kind == "euclid":
        spread, radius = np.eye(2), level
    angles = np.linspace(0, 2 * np.pi, int(task.params.number("segments", 51)) + 1)
    x, y = centre[:, None] + radius * np.linalg.cholesky(spread) @ [np.cos(angles), np.sin(angles)]
    return tabled(x=x, y=y)


def _contours(x: Value, y: Value, z: Array, params: Settings, group: float) -> Table:
    limits = finite_range(z.ravel())
    levels = params.numbers("breaks", *as_doubles(call("pretty", limits, 10)))
    if "binwidth" in params or "bins" in params:
        levels = as_doubles(
            spaced_breaks(
                wrap(limits),
                params.number(
                    "binwidth", (limits[1] - limits[0]) / max(params.number("bins", 2) - 1, 1)
                ),
            )
        )
    lines = coerce(call("contourLines", x, y, z, levels=levels), List).data
    return bound(
        tabled(
            **{name: as_doubles(value) for name, value in fields(line).items()},
            group=group * 1e6 + at,
        )
        for at, line in enumerate(lines)
    )


def contour_lines(data: Table, task: Task) -> Table:
    (x, i), (y, j) = (np.unique(data[axis], return_inverse=True) for axis in "xy")
    z = np.full((len(x), len(y)), NA_REAL)
    z[i, j] = data["z"]
    return _contours(wrap(x), wrap(y), z, task.params, data["group"][0])


def density_contours(data: Table, task: Task) -> Table:
    usual = [
        as_float(call("MASS::bandwidth.nrd", data[axis])) for axis in "xy"
    ] * task.params.numbers("adjust", 1)
    limits = np.concatenate([span_of(task.x), span_of(task.y)])
    fit = call(
        "MASS::kde2d",
        data["x"],
        data["y"],
        h=task.params.numbers("h", *usual),
        n=task.params.get("n", 100),
        lims=limits,
    )
    return _contours(
        field(fit, "x"), field(fit, "y"), as_array(field(fit, "z")), task.params, data["group"][0]
    )
