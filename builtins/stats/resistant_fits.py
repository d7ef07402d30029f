"""Tukey's median polish."""

from __future__ import annotations

import numpy as np

from minir.formatting.strings import counted
from minir.runtime import Context, builtin, call, int_option, write, write_lines
from minir.values import (
    NO_DOTS,
    Array,
    Dots,
    Double,
    RError,
    Value,
    as_array,
    as_doubles,
    as_str,
    dimnames_of,
    field,
    fields,
    make_list,
    make_named,
    warn,
)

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
        warn(f"medpolish() did not converge in {counted(maxiter, 'iteration')}")
    row, col = map(make_named, effects, dimnames_of(x))
    residuals = Double(left.ravel(order="F"), x.attrs)
    parts = {"overall": overall, "row": row, "col": col, "residuals": residuals}
    return make_list(parts | {"name": data_name(ctx, "x")}, "medpolish")


@builtin("plot.medpolish", visible=False)
def plot_medpolish(x: Value, main: Value = "Tukey Additivity Plot", dots: Dots = NO_DOTS) -> None:
    """Plot the residuals of a median polish against the products of its effects."""
    row, col, overall, left = (
        as_doubles(field(x, n)) for n in ("row", "col", "overall", "residuals")
    )
    titles = {"main": main, "xlab": "Diagnostic Comparison Values", "ylab": "Residuals"}
    call("plot", np.outer(col, row).ravel() / overall, Double(left), dots, **titles)
    call("abline", h=0.0, v=0.0, lty="dotted")


@builtin("print.medpolish", visible=False)
def print_medpolish(x: Value, digits: int | None = None, dots: Dots = NO_DOTS) -> Value:
    """Print the effects and residuals of a median polish."""
    parts, digits = fields(x), digits or int_option("digits")
    write_lines("", f'Median Polish Results (Dataset: "{as_str(parts["name"])}")', "")
    call("cat", "Overall: ", parts["overall"], "\n", sep="")
    for title, name in (
        ("Row Effects", "row"),
        ("Column Effects", "col"),
        ("Residuals", "residuals"),
    ):
        write_lines("", f"{title}:")
        fewer = max(2, digits - 2) if name == "residuals" else digits
        call("print", parts[name], dots, digits=fewer)
    write("\n")
    return x
