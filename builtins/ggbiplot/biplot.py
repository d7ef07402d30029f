"""The biplot of a principal component analysis, as a ggplot."""

from __future__ import annotations

import math
from typing import Any, Literal

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    Array,
    Environment,
    Integer,
    RError,
    Symbol,
    Value,
    as_array,
    as_doubles,
    as_float,
    field,
    inherits,
    length_of,
    make_frame,
    row_count,
)

from ..base.grouping import distinct_values
from ..ggplot2.aesthetics import make_mapping, quoted
from ..ggplot2.building.tables import positions_by
from ..ggplot2.layers import make_layer
from ..ggplot2.plot import added, new_plot
from ..grid.units import make_arrow, make_unit

_ARROW_COLOUR = "#832424"
_CIRCLE_COLOUR = "#7F2B00"


def _decomposition(fit: Value) -> tuple[Value, Value, float]:
    """The scores, the loadings, and the root of the divisor of the variances."""
    if inherits(fit, "prcomp"):
        return field(fit, "x"), field(fit, "rotation"), math.sqrt(row_count(field(fit, "x")) - 1)
    if inherits(fit, "princomp"):
        return (
            field(fit, "scores"),
            field(fit, "loadings"),
            math.sqrt(row_count(field(fit, "scores"))),
        )
    raise RError("Expected a object of class prcomp or princomp")


def _layer(geom: str, columns: dict[str, Any], mapped: str, **fixed: Value) -> Value:
    """A layer of its own data. `mapped` has pairs `aesthetic=column`."""
    pairs = (pair.split("=") for pair in mapped.split())
    mapping = make_mapping(
        {name: quoted(Symbol(column), Environment(None)) for name, column in pairs}
    )
    return make_layer(f"geom_{geom}", mapping, make_frame(columns) if columns else None, fixed)


def _ellipses(scores: Array, groups: Value, circle: Array, radius: float) -> dict[str, Any]:
    members = [rows for rows in positions_by(distinct_values(groups)[0]) if len(rows) > 2]
    outlines = [
        circle @ np.linalg.cholesky(np.cov(scores[rows].T)).T * radius + scores[rows].mean(0)
        for rows in members
    ]
    x, y = np.concatenate([np.empty((0, 2)), *outlines]).T
    return {
        "xvar": x,
        "yvar": y,
        "groups": call("[", groups, np.repeat([rows[0] + 1.0 for rows in members], len(circle))),
    }


@builtin("ggbiplot")
def ggbiplot(
    pcobj: Value,
    choices: Integer | None = None,
    scale: float = 1.0,
    pc_biplot: bool = True,
    obs_scale: float | None = None,
    var_scale: float | None = None,
    groups: Value = None,
    ellipse: bool = False,
    ellipse_prob: float = 0.68,
    labels: Value = None,
    labels_size: float = 3.0,
    alpha: float = 1.0,
    var_axes: bool = True,
    circle: bool = False,
    circle_prob: float = 0.69,
    varname_size: float = 3.0,
    varname_adjust: float = 1.5,
    varname_abbrev: bool = False,
) -> Value:
    """Plot the scores of two principal components, with an arrow for each variable.

    pcobj: the result of `prcomp` or `princomp`.
    choices: the two components.
    obs.scale: the power of the standard deviations that scales the scores; `var.scale`, the arrows.
    groups: a factor that colours the observations.
    ellipse: whether to draw a normal data ellipse for each group.
    circle: whether to draw the circle to which the arrows are scaled.

    Example:
        library(ggbiplot)
        ggbiplot(prcomp(iris[1:4], scale. = TRUE), groups = iris$Species, ellipse = TRUE)
    """
    all_scores, loadings, root = _decomposition(pcobj)
    deviations = as_doubles(field(pcobj, "sdev"))
    if choices is not None and (len(choices) != 2 or choices.data.min() < 1):
        raise RError("`choices` must be two component numbers")
    chosen = (
        np.minimum([1, 2] if choices is None else choices.data, as_array(all_scores).shape[1]) - 1
    )
    obs_scale = 1 - scale if obs_scale is None else obs_scale
    scores = (
        as_array(all_scores)[:, chosen]
        * deviations[chosen] ** (obs_scale - 1)
        / (1 if pc_biplot else root)
    )
    arrows = as_array(loadings) * deviations[: as_array(loadings).shape[1]] ** (
        scale if var_scale is None else var_scale
    )
    radius = (
        math.sqrt(as_float(call("qchisq", circle_prob, 2))) * (scores**2).mean(0).prod() ** 0.25
    )
    x, y = (arrows[:, chosen] * radius / math.sqrt((arrows**2).sum(1).max())).T
    angles = np.linspace(-np.pi, np.pi, 100)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])

    extras = {
        name: value for name, value in (("labels", labels), ("groups", groups)) if value is not None
    }
    for name, value in extras.items():
        if length_of(value) != len(scores):
            raise RError(f"`{name}` must have one value for each of the {len(scores)} observations")
    base = _layer("blank", {"xvar": scores[:, 0], "yvar": scores[:, 1]} | extras, "x=xvar y=yvar")
    titles = [
        f"{'standardized ' * (obs_scale == 0)}PC{at + 1} "
        f"({100 * deviations[at] ** 2 / (deviations**2).sum():.1f}% explained var.)"
        for at in chosen
    ]
    parts = [call("labs", x=titles[0], y=titles[1]), call("coord_equal")]
    if var_axes and circle:
        parts.append(
            _layer(
                "path",
                {"xvar": radius * ring[:, 0], "yvar": radius * ring[:, 1]},
                "",
                colour=_CIRCLE_COLOUR,
                linewidth=0.5,
                alpha=1 / 3,
            )
        )
    if var_axes:
        head = make_arrow(length=make_unit(6.0, "points"))
        parts.append(
            _layer(
                "segment",
                {"xvar": x, "yvar": y},
                "xend=xvar yend=yvar",
                x=0.0,
                y=0.0,
                arrow=head,
                colour=_ARROW_COLOUR,
            )
        )
    coloured = "colour=groups" * (groups is not None)
    parts.append(
        _layer("point", {}, coloured, alpha=alpha)
        if labels is None
        else _layer("text", {}, f"label=labels {coloured}", size=labels_size)
    )
    if ellipse and groups is not None:
        reach = math.sqrt(as_float(call("qchisq", ellipse_prob, 2)))
        parts.append(
            _layer("path", _ellipses(scores, groups, ring, reach), "colour=groups group=groups")
        )
    if var_axes:
        names = call("rownames", loadings, do_NULL=False, prefix="V")
        columns = {
            "xvar": x,
            "yvar": y,
            "varname": call("abbreviate", names) if varname_abbrev else names,
            "angle": (np.degrees(np.arctan2(y, x)) + 90) % 180 - 90,
            "hjust": (1 - varname_adjust * np.sign(x)) / 2,
        }
        parts.append(
            _layer(
                "text",
                columns,
                "label=varname angle=angle hjust=hjust",
                colour="darkred",
                size=varname_size,
            )
        )
    return added(new_plot(field(base, "data"), field(base, "mapping")), *parts)


@builtin("ggscreeplot")
def ggscreeplot(pcobj: Value, type: Literal["pev", "cev"] = "pev") -> Value:
    """Plot the share of variance that each principal component explains, or the running total."""
    _decomposition(pcobj)
    shares = as_doubles(field(pcobj, "sdev")) ** 2
    shares = (shares if type == "pev" else shares.cumsum()) / shares.sum()
    points = _layer("point", {"PC": np.arange(1, len(shares) + 1), "yvar": shares}, "x=PC y=yvar")
    title = "cumulative " * (type == "cev") + "proportion of explained variance"
    plot = new_plot(field(points, "data"), field(points, "mapping"))
    return added(
        plot, points, call("geom_path"), call("labs", x="principal component number", y=title)
    )
