"""`optim`, `optimize` and the functions built on them."""

from __future__ import annotations

import math
from itertools import cycle
from typing import Any, Literal

import numpy as np

from minir.runtime import REQUIRED, Builtin, builtin, call
from minir.values import (
    EPSILON,
    MISSING,
    NA_INTEGER,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Function,
    Integer,
    Logical,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    fields,
    keep_attrs,
    length_of,
    make_matrix,
    make_named,
    names_of,
    recycle,
    type_of,
    warn,
)

from .bounded import lbfgsb
from .descent import bfgs, conjugate_gradients
from .direct_search import anneal, brent, nelder_mead
from .problem import LARGEST, Control, Gradient, Minimum, Objective, of_numbers

Method = Literal["Nelder-Mead", "BFGS", "CG", "L-BFGS-B", "SANN", "Brent"]
_DEFAULTS: dict[str, dict[str, Any]] = {
    "Nelder-Mead": {"maxit": 500},
    "SANN": {"maxit": 10000, "REPORT": 100},
}


def _scaled(
    f: Objective,
    gradient: Gradient | None,
    control: Control,
    box: tuple[Array, ...] = (),
) -> tuple[Objective, Gradient]:
    """The function and its gradient in the units of `parscale` and `fnscale`."""
    scale, size = control.parscale, control.fnscale

    height = f if size == 1 and np.all(scale == 1) else lambda x: f(x * scale) / size

    steps, (floors, ceilings) = np.ravel(control.ndeps).tolist(), np.reshape(box, (2, -1)).tolist()

    def slopes(x: Array) -> Array:
        if gradient:
            return gradient(x * scale) * scale / size
        result, moved = [], x.copy()
        for at, (here, step) in enumerate(zip(x.tolist(), cycle(steps))):
            high, low, ahead, behind = here + step, here - step, step, step
            if box and high > ceilings[at]:
                high, ahead = ceilings[at], ceilings[at] - here
            if box and low < floors[at]:
                low, behind = floors[at], here - floors[at]
            moved[at] = high
            above = height(moved)
            moved[at] = low
            rise, moved[at] = above - height(moved), here
            if not (math.isfinite(rise) and ahead + behind):
                raise RError(f"non-finite finite-difference value [{at + 1}]")
            result.append(rise / (ahead + behind))
        return np.array(result)

    return height, slopes


def minimise(
    f: Objective,
    start: Array,
    gradient: Gradient | None = None,
    method: str = "Nelder-Mead",
    lower: Array | float = -np.inf,
    upper: Array | float = np.inf,
    **settings: Any,
) -> Minimum:
    """R's `optim` for Python functions; `settings` are the fields of `Control`."""
    control = Control(**(_DEFAULTS.get(method, {}) | settings))
    if control.REPORT <= 0 and method in ("BFGS", "L-BFGS-B"):
        raise RError(f'REPORT must be > 0 (method = "{method}")')
    if control.trace < 0:
        warn("read the documentation for 'trace' more carefully")
    elif control.trace and method == "SANN" and not control.REPORT:
        raise RError("'trace != 0' needs 'REPORT >= 1'")
    scale, x = control.parscale, start / control.parscale
    box = (np.zeros(len(x)) + lower / scale, np.zeros(len(x)) + upper / scale)
    height, slopes = _scaled(f, gradient, control, box if method == "L-BFGS-B" else ())
    if not len(x):
        found = Minimum(x, height(x), 1, None, 0)
    elif method == "Nelder-Mead":
        found = nelder_mead(height, x, control)
    elif method == "SANN":
        found = anneal(height, gradient and (lambda at: gradient(at * scale) / scale), x, control)
    elif method == "L-BFGS-B":
        found = lbfgsb(height, slopes, x, *box, control)
    else:
        found = (bfgs if method == "BFGS" else conjugate_gradients)(height, slopes, x, control)
    return found._replace(par=found.par * scale, value=found.value * control.fnscale)


def hessian_at(
    f: Objective, par: Array, gradient: Gradient | None = None, **settings: Any
) -> Array:
    """R's `optimHess` for Python functions."""
    control = Control(**settings)
    scale = np.broadcast_to(control.parscale, len(par))
    slopes, x, rows = _scaled(f, gradient, control)[1], par / scale, []
    for at, step in enumerate(control.ndeps / scale):
        x[at] += step
        above = slopes(x)
        x[at] -= 2 * step
        rows.append(control.fnscale * (above - slopes(x)) / (2 * step * scale[at] * scale))
        x[at] += step
    matrix = np.reshape(rows, (len(par), len(par)))
    return (matrix + matrix.T) / 2


def control_settings(control: Value, n: int) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    given = fields(control)
    for name, value in given.items():
        if name in ("parscale", "ndeps"):
            if length_of(value) != n:
                raise RError(f"'{name}' is of the wrong length")
            settings[name] = as_doubles(value)
        elif name in Control._fields:
            settings[name] = type(Control._field_defaults[name])(as_float(value, name))
    if unknown := [name for name in given if name not in (*settings, "warn.1d.NelderMead")]:
        warn(f"unknown names in control: {', '.join(unknown)}")
    return settings


def _functions(
    par: Value, fn: Function, gr: Function | None, dots: Dots
) -> tuple[Objective, Gradient | None]:
    names = keep_attrs(par, ("names",))
    objective, slopes = of_numbers(fn, dots, names), gr and of_numbers(gr, dots, names, "gr")

    def f(x: Array) -> float:
        if type(value := objective(x)) is float:
            return value
        if (count := length_of(value)) != 1:
            raise RError(f"objective function in optim evaluates to length {count} not 1")
        return as_float(value)

    def gradient(x: Array) -> Array:
        values = as_doubles(slopes and slopes(x))
        if len(values) != len(x):
            raise RError(f"gradient in optim evaluated to length {len(values)} not {len(x)}")
        return values

    return f, gradient if gr else None


@builtin("optim")
def optim(
    par: Double,
    fn: Function,
    gr: Function | None = None,
    dots: Dots = NO_DOTS,
    method: Method = "Nelder-Mead",
    lower: Value = -math.inf,
    upper: Value = math.inf,
    control: Value = None,
    hessian: bool = False,
) -> dict[str, Value]:
    """Search for the parameters that minimise a function.

    par: where to start.
    fn: a function of the vector of parameters, which returns one number.
    gr: its gradient; found by differences unless given.
    method: the algorithm; "L-BFGS-B" and "Brent" keep to `lower` and `upper`.
    control: settings, such as `maxit`, or `fnscale = -1` to maximise.
    hessian: whether to return the second derivatives at the minimum.

    Example:
        optim(c(1, 1), function(p) (p[1] - 2)^2 + (p[2] + 1)^2)$par
    """
    n, low, high = len(par), as_doubles(lower), as_doubles(upper)
    if ((low > -np.inf).any() or (high < np.inf).any()) and method not in ("L-BFGS-B", "Brent"):
        warn("bounds can only be used with method L-BFGS-B (or Brent)")
        method = "L-BFGS-B"
    settings, (f, gradient) = control_settings(control, n), _functions(par, fn, gr, dots)
    if method == "L-BFGS-B" and ("reltol" in settings or "abstol" in settings):
        warn("method L-BFGS-B uses 'factr' (and 'pgtol') instead of 'reltol' and 'abstol'")
    if n == 1 and method == "Nelder-Mead" and fields(control).get("warn.1d.NelderMead", True):
        warn(
            "one-dimensional optimization by Nelder-Mead is unreliable:\n"
            'use "Brent" or optimize() directly'
        )
    if method == "Brent":
        if n > 1:
            raise RError('method = "Brent" is only available for one-dimensional optimization')
        if not np.isfinite([*low, *high]).all():
            raise RError("'lower' and 'upper' must be finite values")
        size, tol = settings.get("fnscale", 1.0), settings.get("reltol", EPSILON**0.5)
        curve = Builtin(lambda x: as_float(call(fn, x, dots)) / size)
        best = optimize(curve, lower=low.item(0), upper=high.item(0), tol=tol)
        found = Minimum(np.array([best["minimum"]]), best["objective"] * size, 0, 0, 0)
        estimate, counts = Double(found.par), Logical([NA_INTEGER] * 2)
    else:
        if method != "SANN" and not np.isfinite(par.data).all():
            raise RError("non-finite value supplied by optim")
        found = minimise(
            f, par.data, gradient, method, recycle(low, n), recycle(high, n), **settings
        )
        gradients = NA_INTEGER if found.gradients is None else found.gradients
        estimate, counts = Double(found.par, par.attrs), Integer([found.evaluations, gradients])
    result = {
        "par": estimate,
        "value": found.value,
        "counts": make_named(counts, ["function", "gradient"]),
        "convergence": found.convergence,
        "message": found.message,
    }
    if hessian:
        matrix = hessian_at(f, found.par, gradient, **settings)
        result["hessian"] = make_matrix(matrix, names_of(estimate), names_of(estimate))
    return result


@builtin("optimHess")
def optim_hess(
    par: Double,
    fn: Function,
    gr: Function | None = None,
    dots: Dots = NO_DOTS,
    control: Value = None,
) -> Value:
    """A function's second derivatives at a point, by differences."""
    f, gradient = _functions(par, fn, gr, dots)
    matrix = hessian_at(f, par.data, gradient, **control_settings(control, len(par)))
    return make_matrix(matrix, names_of(par), names_of(par))


def finite_height(value: Value, caller: str, sign: float = 1.0) -> float:
    """What a function returned, as a number that a minimiser can compare."""
    if type(value) is not float:
        if length_of(value) != 1 or type_of(value) not in ("double", "integer"):
            raise RError(f"invalid function value in {caller}")
        value = as_float(value)
    value *= sign
    if math.isfinite(value):
        return value
    if value < 0:
        warn("-Inf replaced by maximally negative value")
        return -LARGEST
    warn(f"{'Inf' if value > 0 else 'NA/NaN'} replaced by maximum positive value")
    return LARGEST


@builtin("optimize", "optimise")
def optimize(
    f: Function,
    interval: Double | Missing = MISSING,
    dots: Dots = NO_DOTS,
    lower: float | Missing = MISSING,
    upper: float | Missing = MISSING,
    maximum: bool = False,
    tol: float = EPSILON**0.25,
) -> dict[str, Value]:
    """Find the minimum or maximum of a function of one variable within an interval."""
    if interval is not MISSING:
        lower = float(interval.data.min()) if lower is MISSING else lower
        upper = float(interval.data.max()) if upper is MISSING else upper
    if lower is MISSING or upper is MISSING:
        raise RError('argument "interval" is missing, with no default')
    for name, number in (("xmin", lower), ("xmax", upper), ("tol", tol)):
        if not math.isfinite(number):
            raise RError(f"invalid '{name}' value")
    if lower >= upper:
        raise RError("'xmin' not less than 'xmax'")
    curve, sign = of_numbers(f, dots, name="f"), -1.0 if maximum else 1.0
    best = brent(
        lambda x: finite_height(curve(np.array([x])), "'optimize'", sign), lower, upper, tol
    )
    return {"maximum" if maximum else "minimum": best, "objective": curve(np.array([best]))}


@builtin("constrOptim")
def constr_optim(
    theta: Double,
    f: Function,
    grad: Function | None = None,
    ui: Value = REQUIRED,
    ci: Double = REQUIRED,
    mu: float = 1e-4,
    control: Value = None,
    method: Method | Missing = MISSING,
    outer_iterations: int = 100,
    outer_eps: float = 1e-5,
    dots: Dots = NO_DOTS,
    hessian: bool = False,
) -> Value:
    """Minimise subject to `ui %*% theta >= ci`, by Lange's adaptive logarithmic barrier."""
    rows, (height, slopes) = as_array(ui).reshape(-1, len(theta)), _functions(theta, f, grad, dots)
    if as_float(fields(control).get("fnscale", 1.0)) < 0:
        mu = -mu
    if (rows @ theta.data - ci.data <= 0).any():
        raise RError("initial value is not in the interior of the feasible region")
    anchor, chosen = (
        theta.data,
        ("BFGS" if grad else "Nelder-Mead") if method is MISSING else method,
    )

    def barrier(x: Value) -> float:
        levels = rows @ as_doubles(x)
        if (levels < ci.data).any():
            return math.nan
        terms = (rows @ anchor - ci.data) * np.log(levels - ci.data) - levels
        penalty = float(terms.sum(dtype=np.longdouble))
        return height(as_doubles(x)) - mu * (penalty if math.isfinite(penalty) else -math.inf)

    def barrier_slopes(x: Value) -> Value:
        at = as_doubles(x)
        if slopes is None or chosen == "SANN":
            return slopes and slopes(at)
        terms = rows * (rows @ anchor - ci.data)[:, None] / (rows @ at - ci.data)[:, None] - rows
        return slopes(at) - mu * terms.sum(axis=0, dtype=np.longdouble).astype(float)

    value, level, counts = height(anchor), barrier(theta), np.zeros(2)
    functions = (Builtin(barrier), Builtin(barrier_slopes) if grad else None)
    result: dict[str, Value] = {}
    rounds, before = 0, value
    while rounds < outer_iterations:
        rounds, before, old_level, anchor = rounds + 1, value, level, theta.data
        result = optim(theta, *functions, method=chosen, control=control, hessian=hessian)
        level = result["value"]
        if abs(level - old_level) < (1e-3 + abs(level)) * outer_eps:
            break
        theta, counts = result["par"], counts + as_doubles(result["counts"])
        if ((value := height(theta.data)) - before) * mu > 0:
            break
    if rounds == outer_iterations:
        result |= {"convergence": 7.0}
        result["message"] = "Barrier algorithm ran out of iterations and did not converge"
    if (value - before) * mu > 0:
        change = "increased" if mu > 0 else "decreased"
        result["convergence"] = 11.0
        result["message"] = f"Objective function {change} at outer iteration {rounds}"
    value = height(result["par"].data)
    totals = make_named(counts, ["function", "gradient"]) if counts.any() else 0.0
    return result | {
        "value": value,
        "counts": totals,
        "outer.iterations": rounds,
        "barrier.value": level - value,
    }
