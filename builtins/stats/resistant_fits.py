"""Tukey's resistant fits: median polish, and the line through three medians."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin, call, write, write_lines
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    RError,
    Value,
    as_array,
    as_str,
    dimnames_of,
    field,
    fields,
    make_list,
    make_named,
    warn,
)

from .formula_samples import complete_pairs
from .htest import data_name
from .quantiles import median_of


@builtin("medpolish")
def medpolish(
    ctx: Context,
    x: Value,
    eps: float = 0.01,
    maxiter: int = 10,
    trace_iter: bool = True,
    na_rm: bool = False,
) -> Value:
    """Split a two-way table into row and column effects by sweeping out medians."""
    x = call("as.matrix", x)
    left, overall, previous, total = as_array(x).copy(), 0.0, 0.0, 0.0
    effects = [np.zeros(size) for size in left.shape]
    if not na_rm and np.isnan(left).any():
        raise RError("missing value where TRUE/FALSE needed")

    def middle(values: Array) -> float:
        return median_of(values[~np.isnan(values)])

    for iteration in range(1, maxiter + 1):
        for side, lines in enumerate((left, left.T)):
            medians = np.array([middle(line) for line in lines])
            lines -= medians[:, None]
            effects[side] += medians
            shift = middle(effects[1 - side])
            effects[1 - side] -= shift
            overall += shift
        total = float(np.nansum(abs(left)))
        if total == 0 or abs(total - previous) < eps * total:
            if trace_iter:
                call("cat", "Final: ", total, "\n", sep="")
            break
        if trace_iter:
            call("cat", iteration, ": ", total, "\n", sep="")
        previous = total
    else:
        warn(f"medpolish() did not converge in {maxiter} iteration{'' if maxiter == 1 else 's'}")
    row, col = map(make_named, effects, dimnames_of(x))
    residuals = Double(left.ravel(order="F"), x.attrs)
    parts = {"overall": overall, "row": row, "col": col, "residuals": residuals}
    return make_list(parts | {"name": data_name(ctx, "x")}, "medpolish")


@builtin("print.medpolish", visible=False)
def print_medpolish(x: Value, digits: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Print the effects and residuals of a median polish."""
    parts = fields(x)
    write_lines("", f'Median Polish Results (Dataset: "{as_str(parts["name"])}")', "")
    call("cat", "Overall: ", parts["overall"], "\n", sep="")
    for title, name in (
        ("Row Effects", "row"),
        ("Column Effects", "col"),
        ("Residuals", "residuals"),
    ):
        write_lines("", f"{title}:")
        call("print", parts[name], dots, digits=digits)
    write("\n")
    return x


@builtin("line")
def line(ctx: Context, x: Value, y: Value = None, iter: int = 1) -> Value:
    """A line through the medians of the outer thirds of the data."""
    points = call("xy.coords", x, y)
    u, v = complete_pairs(field(points, "x"), field(points, "y"))
    if len(u) < 2:
        raise RError("insufficient observations")
    ordered, cuts = np.sort(u), np.array([1, 2]) * (len(u) - 1) / 3
    low, high = (ordered[np.floor(cuts).astype(int)] + ordered[np.ceil(cuts).astype(int)]) / 2
    left, right, slope = u <= low, u >= high, np.float64(0)
    for _ in range(iter):
        residuals = v - slope * u
        rise = np.float64(median_of(residuals[right]) - median_of(residuals[left]))
        slope += rise / (median_of(u[right]) - median_of(u[left]))
    intercept = median_of(v - slope * u)
    fitted = intercept + slope * u
    parts = {"call": ctx.call, "coefficients": Double([intercept, slope])}
    return make_list(parts | {"residuals": v - fitted, "fitted.values": fitted}, "tukeyline")


@builtin("print.tukeyline", visible=False)
def print_tukeyline(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print a resistant line's call and coefficients."""
    return call("print.lm", x, dots, digits=digits)
