"""Running a layer's stat on each group of each panel."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from minir.runtime import call, catching_errors, choose, message
from minir.values import RError, as_logicals, make_frame, warn

from ...scales.bounds import finite_range
from ..catalogue import SCALED, STATS
from .distributions import (
    Task,
    box_statistics,
    count_places,
    count_values,
    cumulative_shares,
    density_curve,
    dot_stacks,
    histogram,
    histogram_2d,
    quantile_line,
    quantile_pairs,
    violin_outline,
)
from .fits import (
    carried,
    choose_smoother,
    contour_lines,
    density_contours,
    ellipse_outline,
    function_curve,
    smooth_curve,
    summaries,
)
from .tables import (
    Settings,
    Table,
    as_vector,
    bound,
    height_of,
    resolution,
    rows_of,
    split_by,
    tabled,
)


def _distinct_rows(data: Table, task: Task) -> Table:
    frame = make_frame({name: as_vector(column) for name, column in data.items()})
    return rows_of(data, as_logicals(call("duplicated", frame)) == 0)


_COMPUTE: dict[str, Callable[[Table, Task], Table]] = {
    "unique": _distinct_rows,
    "count": count_values,
    "sum": count_places,
    "bin": histogram,
    "bin_2d": histogram_2d,
    "bindot": dot_stacks,
    "density": density_curve,
    "ydensity": violin_outline,
    "density_2d": density_contours,
    "contour": contour_lines,
    "boxplot": box_statistics,
    "ecdf": cumulative_shares,
    "qq": quantile_pairs,
    "qq_line": quantile_line,
    "smooth": smooth_curve,
    "summary": summaries,
    "function": function_curve,
    "ellipse": ellipse_outline,
}


def rows_text(count: int) -> str:
    return f"{count} row{'s' * (count != 1)}"


def prepared(stat: str, table: Table, params: Settings, discrete_x: bool) -> Table:
    """Check a stat's input, settle its defaults, and drop the rows that it cannot use."""
    needed = STATS[stat].required.split()
    if stat in ("count", "bin") and ("x" in table) == ("y" in table):
        advice = " To draw bars of given heights, use `geom_col()`." * (
            stat == "count" and "x" in table
        )
        raise RError(
            f"`stat_{stat}()` must {'only ' * ('x' in table)}have an x or y aesthetic.{advice}"
        )
    if missing := [name for name in needed if name not in table]:
        raise RError(
            f"`stat_{stat}()` requires the following missing aesthetics: {' and '.join(missing)}."
        )
    if stat == "bin" and discrete_x:
        raise RError(
            "`stat_bin()` requires a continuous x aesthetic, but it is discrete.\nPerhaps "
            'you want `stat="count"`?'
        )
    if stat == "bin" and not params.pick("bins", "binwidth", "breaks"):
        message("`stat_bin()` using `bins = 30`. Pick better value `binwidth`.\n")
    if stat == "bindot" and "binwidth" not in params:
        message(
            "Bin width defaults to 1/30 of the range of the data. Pick better value with "
            "`binwidth`.\n"
        )
    if stat == "summary" and not any(
        name.startswith("fun") and name != "fun.args" for name in params
    ):
        message("No summary function supplied, defaulting to `mean_se()`\n")
    if stat == "smooth":
        choose_smoother(table, params)
    usable = np.ones(height_of(table), bool)
    for name in {*needed, *({"x", "y"} & table.keys() if needed else ())}:
        usable &= np.isfinite(table[name])
    if not usable.all() and not params.flag("na.rm"):
        warn(
            f"Removed {rows_text(int((~usable).sum()))} containing non-finite outside the "
            f"scale range (`stat_{stat}()`).",
            None,
        )
    return rows_of(table, usable)


def _aligned(panel: Table) -> Table:
    """Areas at the same x values, so that they stack."""
    groups, grid = split_by(panel, "group"), np.unique(panel["x"])
    if len(groups) == 1:
        return panel
    gap = min((grid[-1] - grid[0]) * 1e-3, resolution(grid) / 3)
    grid = np.union1d(
        grid,
        [
            end
            for group in groups
            for end in finite_range(group["x"]) + [-gap, gap]
            if grid[0] < end < grid[-1]
        ],
    )
    ordered = [rows_of(group, np.argsort(group["x"])) for group in groups]
    return bound(
        carried(group, tabled(x=grid, y=np.interp(grid, group["x"], group["y"], 0, 0)))
        for group in ordered
    )


def computed(stat: str, panel: Table, task: Task) -> Table:
    """A stat's result for one panel."""
    if stat == "align":
        return _aligned(panel)
    parts = []
    for group in split_by(panel, "group"):
        try:
            with catching_errors():
                parts.append(carried(group, _COMPUTE[stat](group, task)))
        except RError as error:
            if stat != "smooth" or "unsupportedError" in error.classes:
                raise RError(f"Computation failed in `stat_{stat}()`: {error.message}") from None
            warn(f"Failed to fit group {group['group'][0]:g}: {error.message}", None)
    result = bound(parts)
    if result and (dropped := [name for name in SCALED if name in panel and name not in result]):
        warn(
            "The following aesthetics were dropped during statistical transformation: "
            f"{' and '.join(dropped)}.\nDid you forget to specify a `group` aesthetic or to "
            "convert a numerical variable into a factor?",
            None,
        )
    if result and stat == "ydensity":
        sizes = {
            "area": result["density"],
            "count": result["density"] * result["n"],
            "width": result["scaled"],
        }
        size = sizes[choose(task.params.get("scale"), tuple(sizes))]
        result["violinwidth"] = size / size.max()
    return result
