"""The room that marks take, and moving those that overlap."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from minir.runtime import call
from minir.values import INT_MAX, NA_REAL, Array, Value, as_doubles, as_float, warn

from ..catalogue import family_of
from .tables import (
    Settings,
    Table,
    bound,
    flipped,
    height_of,
    objects,
    positions_by,
    rows_of,
    split_by,
)


def with_extents(geom: str, table: Table, params: Settings, spacing: dict[str, float]) -> Table:
    """A table with the edges of its marks. `spacing` is the smallest gap on each axis."""
    table, count = dict(table), height_of(table)

    def spread(axis: str, size: str, share: float, just: float = 0.5) -> Array:
        width = (
            np.broadcast_to(params.numbers(size), count)
            if size in params
            else table.get(size, np.full(count, share * spacing[axis]))
        )
        table[f"{axis}min"], table[f"{axis}max"] = (
            table[axis] - width * just,
            table[axis] + width * (1 - just),
        )
        return width

    if geom in ("bar", "col"):
        table["ymin"], table["ymax"] = np.minimum(table["y"], 0), np.maximum(table["y"], 0)
        table["width"] = spread("x", "width", 0.9, params.number("just", 0.5))
    elif geom in ("tile", "raster"):
        spread("x", "width", 1)
        spread("y", "height", 1)
    elif geom in ("errorbar", "crossbar", "violin"):
        table["width"] = spread("x", "height" if "height" in params else "width", 0.9)
    elif geom == "boxplot":
        if params.flag("varwidth"):
            table["width"] = table["width"] * table["relvarwidth"] / table["relvarwidth"].max()
        if "outliers" not in table or not params.flag("outliers", True):
            table["outliers"] = objects([np.empty(0)] * count)
        table["ymin_final"] = np.array(
            [
                far.min(initial=end)
                for far, end in zip(table["outliers"], table["ymin"], strict=True)
            ]
        )
        table["ymax_final"] = np.array(
            [
                far.max(initial=end)
                for far, end in zip(table["outliers"], table["ymax"], strict=True)
            ]
        )
        params = Settings() if "width" in table else params
        spread("x", "width", 0.9)
        table.pop("relvarwidth", None)
    elif geom == "dotplot":
        along = params.text("binaxis", "x")
        table[f"{along}min"], table[f"{along}max"] = (
            table[along] - table["binwidth"] / 2,
            table[along] + table["binwidth"] / 2,
        )
        if along == "y":
            spread("x", "width", 0.9)
        else:
            low = {"up": 0, "down": -1}.get(params.text("stackdir", "up"), -0.5)
            table["ymin"], table["ymax"] = table["y"] + low, table["y"] + low + 1
    elif geom in ("area", "density"):
        table["ymin"], table["ymax"] = np.zeros(count), table["y"]
    elif geom == "segment":
        table = table | {f"{axis}end": table[axis] for axis in "xy" if f"{axis}end" not in table}
    if geom in ("line", "area", "density", "ribbon", "smooth"):
        table = rows_of(table, np.lexsort((table["x"], table["group"], table["PANEL"])))
    return table


def _stacked(table: Table, given: Settings) -> Table:
    top = (
        np.where(table["ymax"] == 0, table.get("ymin", 0), table["ymax"])
        if "ymax" in table
        else table["y"]
    )
    order = np.argsort(table["group"] * (1 if given.flag("reverse") else -1), kind="stable")
    place = table["xmin"] if "xmin" in table else table["x"]
    start, end = np.full((2, len(top)), NA_REAL)
    for side in (order[top[order] < 0], order[top[order] >= 0]):
        for rows in (side[part] for part in positions_by(place[side])):
            sums = np.concatenate([[0], top[rows].cumsum()])
            if given.text("kind") == "fill" and sums[-1]:
                sums /= abs(sums[-1])
            start[rows], end[rows] = sums[:-1], sums[1:]
    low, high, just = np.minimum(start, end), np.maximum(start, end), given.number("vjust", 1)
    return table | {"y": (1 - just) * low + just * high, "ymin": low, "ymax": high}


def _dodged(table: Table, width: float, given: Settings) -> Table:
    x = table["x"] if "x" in table else (table["xmin"] + table["xmax"]) / 2
    own = table["xmax"] - table["xmin"] if "xmin" in table else np.zeros(len(x))
    if math.isnan(width):
        width = float(np.nanmax(own))
        if not width:
            warn("Width not defined\nSet with `position_dodge(width = ...)`", None)
    slots = positions_by(x)
    ranks = [
        np.unique(table["group"][rows] * (-1 if given.flag("reverse") else 1), return_inverse=True)[
            1
        ]
        for rows in slots
    ]
    most = max(rank.max() + 1 for rank in ranks) if given.text("preserve") == "single" else 0
    x, own = x.copy(), own.copy()
    for rows, rank in zip(slots, ranks, strict=True):
        count = most or rank.max() + 1
        x[rows] += width * ((rank + 0.5) / count - 0.5)
        own[rows] = own[rows].max() / count
    return (
        table | {"x": x} | ({"xmin": x - own / 2, "xmax": x + own / 2} if "xmin" in table else {})
    )


def _packed(table: Table, given: Settings) -> Table:
    """Marks that overlap, side by side whatever their groups and widths."""
    order = np.lexsort((table["group"] * (-1 if given.flag("reverse") else 1), table["x"]))
    table = rows_of(table, order)
    half = given.number("width", 0) / 2
    low, high = (
        (table["xmin"], table["xmax"])
        if "xmin" in table
        else (table["x"] - half, table["x"] + half)
    )
    clusters = positions_by(
        np.concatenate([[0], low[1:] >= np.maximum.accumulate(high)[:-1]]).cumsum()
    )
    most = max(map(len, clusters))
    x, width = table["x"].copy(), high - low
    for rows in clusters:
        width[rows] /= most if given.text("preserve") == "single" else len(rows)
        x[rows] = (
            (low[rows].min() + high[rows].max() - width[rows].sum()) / 2
            + width[rows].cumsum()
            - width[rows] / 2
        )
    if most > 1:
        width *= 1 - given.number("padding", 0.1)
    return table | {"x": x, "xmin": x - width / 2, "xmax": x + width / 2}


def _shifted(table: Table, shifts: dict[str, Any]) -> Table:
    return {
        name: column + shifts.get(family_of(name), 0) if family_of(name) in shifts else column
        for name, column in table.items()
    }


def _jittered(table: Table, amounts: dict[str, float], seed: Value) -> Table:
    """Noise from a seed of its own, which leaves the session's random stream where it was."""
    workspace = call("globalenv")
    saved = workspace.get(".Random.seed")
    call("set.seed", seed)
    shifts = {
        axis: as_doubles(call("runif", height_of(table), -amount, amount))
        for axis, amount in amounts.items()
        if amount > 0
    }
    if saved is not None:
        call("assign", ".Random.seed", saved, envir=workspace)
    return _shifted(table, shifts)


def adjusted(table: Table, given: Settings, flip: bool, spacing: dict[str, float]) -> Table:
    """A table after a position adjustment."""
    kind = given.text("kind")
    if kind == "identity":
        return table
    if kind == "nudge":
        return _shifted(table, {axis: given.numbers(axis, 0) for axis in "xy"})
    seed = given.get("seed")
    if "jitter" in kind and (seed is None or math.isnan(as_float(seed))):
        seed = call("sample.int", INT_MAX, 1)
    if kind == "jitter":
        amounts = {
            "x": given.number("width", 0.4 * spacing["x"]),
            "y": given.number("height", 0.4 * spacing["y"]),
        }
        return bound(_jittered(panel, amounts, seed) for panel in split_by(table, "PANEL"))

    def moved(panel: Table) -> Table:
        if kind == "jitterdodge":
            most = max(len(np.unique(panel["group"][rows])) for rows in positions_by(panel["x"]))
            amounts = {
                "x": given.number("jitter.width", 0.4 * spacing["y" if flip else "x"]) / (most + 2),
                "y": given.number("jitter.height", 0),
            }
            return _jittered(
                _dodged(panel, given.number("dodge.width", 0.75), given), amounts, seed
            )
        if kind == "dodge":
            return _dodged(panel, given.number("width"), given)
        return _packed(panel, given) if kind == "dodge2" else _stacked(panel, given)

    flip = given.text("orientation", "y" if flip else "x") == "y"
    return flipped(bound(map(moved, split_by(flipped(table, flip), "PANEL"))), flip)
