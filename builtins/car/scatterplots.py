"""Scatter plots with regression lines, smooths and marginal summaries."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

import numpy as np

from minir.runtime import Builtin, Context, Promise, builtin, call, choose
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Integer,
    Missing,
    RError,
    Value,
    as_doubles,
    as_strings,
    default,
    dimnames_of,
    field,
    fields,
    is_call,
    is_character,
    is_factor,
    length_of,
    levels_of,
    make_call,
    make_frame,
    names_of,
)

from ..graphics.areas import nth
from ..graphics.forwarding import forward, limits_or, with_defaults
from ..stats.models.expansion import code_text
from ..stats.models.formula import formula_env, make_formula, to_formula
from ..stats.models.frame import model_frame, row_labels
from .drawing import (
    PALETTE,
    gridded_plot,
    label_of,
    label_points,
    named_positions,
    settings_of,
    smooth_line,
)


class _Layers(NamedTuple):
    """What is drawn for each group."""

    col: Value
    pch: Value
    line: Value
    smooth: Value
    ellipse: Value
    id: Value
    by_groups: bool
    log: str = ""
    cex: Value = 1.0

    def draw(
        self, x: Array, y: Array, groups: Value, labels: Any, with_points: bool = True
    ) -> list[int]:
        codes, named = np.ones(len(x)) if groups is None else as_doubles(groups), []
        for at in range(max(1, len(levels_of(groups)))):
            rows = np.flatnonzero((codes == at + 1) & np.isfinite(x + y))
            if with_points:
                forward(
                    "points",
                    x[rows],
                    y[rows],
                    col=nth(self.col, at),
                    pch=nth(self.pch, at),
                    cex=self.cex,
                )
            if len(rows) > 1:
                chosen = label_points(
                    x[rows],
                    y[rows],
                    [labels[row] if labels else str(row + 1) for row in rows],
                    self.id,
                    self._oddness(x[rows], y[rows]),
                    col=nth(self.col, at),
                )
                named += rows[chosen].tolist()
                if self.by_groups:
                    self._summarise(x[rows], y[rows], nth(self.col, at), groups is None)
        if not self.by_groups:
            self._summarise(x[np.isfinite(x + y)], y[np.isfinite(x + y)], nth(self.col, 0), True)
        return sorted(named)

    def _oddness(self, x: Array, y: Array) -> Array:
        """Each point's leverage, on the scales that are drawn."""
        u, v = np.log(x) if "x" in self.log else x, np.log(y) if "y" in self.log else y
        return as_doubles(call("hat", np.column_stack((u, v))))

    def _summarise(self, x: Array, y: Array, col: Value, spread: bool) -> None:
        smooth_line(x, y, self.smooth, col, 2, spread, self.log)
        if (line := settings_of(self.line, col=col, lwd=2, lty=1)) and np.ptp(x):
            u, v = np.log(x) if "x" in self.log else x, np.log(y) if "y" in self.log else y
            a, b = as_doubles(
                call(
                    "coef",
                    call(
                        line.pop("method", "lm"), to_formula("v ~ u"), make_frame({"u": u, "v": v})
                    ),
                )
            )
            heights = a + b * np.array([u.min(), u.max()])
            forward(
                "lines", (x.min(), x.max()), np.exp(heights) if "y" in self.log else heights, **line
            )
        if ellipse := settings_of(self.ellipse, levels=Double([0.5, 0.95]), fill=True):
            call(
                "car::dataEllipse",
                Double(x),
                Double(y),
                ellipse["levels"],
                add=True,
                plot_points=False,
                col=col,
                fill=ellipse["fill"],
                fill_alpha=0.2,
            )


def _split_formula(formula: Value, data: Value, subset: Value) -> tuple[Value, Value, str]:
    """The variables of `y ~ x | group`, the groups, and their title."""
    *left, right = formula.args
    given = right.args[1] if is_call(right, "|") else None
    whole = right if given is None else make_call("+", right.args[0], given)
    frame = model_frame(make_formula((*left, whole), formula_env(formula)), data, subset)
    if given is None:
        return frame, None, ""
    return call("[", frame, -len(frame)), call("as.factor", frame.data[-1]), code_text(given)


def _marginal_box(values: Array, horizontal: bool, limits: Array, log: bool) -> None:
    forward("par", mar=(0, 4.1, 0, 2.1) if horizontal else (5.1, 0, 4.1, 0))
    forward(
        "boxplot",
        values,
        horizontal=horizontal,
        axes=False,
        col="transparent",
        ylim=limits,
        boxwex=1.8,
        whisklty=1,
        staplelty=0,
        medlwd=1,
        log=("x" if horizontal else "y") * log,
    )


@builtin("scatterplot", "sp", dispatch="generic", visible=None)
def scatterplot(
    ctx: Context,
    x: Value,
    y: Value = None,
    dots: Dots = NO_DOTS,
    data: Value = None,
    subset: Promise | Missing = MISSING,
    boxplots: Value = MISSING,
    regLine: Value = True,
    legend: Value = True,
    id: Value = False,
    ellipse: Value = False,
    smooth: Value = True,
    groups: Value = None,
    by_groups: bool = True,
    log: str = "",
    jitter: Value = None,
    col: Value = MISSING,
    pch: Value = MISSING,
    reset_par: bool = True,
) -> Value:
    """A scatter plot of `y ~ x | group` with a line, a smooth and box plots in the margins."""
    xlab, ylab, title, labels = (
        ctx.label("x"),
        label_of(ctx, "y"),
        label_of(ctx, "groups"),
        names_of(y),
    )
    if is_call(x, "~"):
        frame, given, name = _split_formula(x, default(data, y), subset)
        if len(frame) != 2:
            raise RError("incorrect scatterplot formula")
        (ylab, xlab), (y, x), labels = fields(frame), frame.data, as_strings(row_labels(frame))
        groups, title = default(groups, given), name or title
    if y is None:
        raise RError('argument "y" is missing, with no default')
    if length_of(x) != length_of(y):
        raise RError("'x' and 'y' lengths differ")
    if is_factor(x) or is_character(x):
        return call("car::Boxplot", y, x, with_defaults(dots, xlab=xlab, ylab=ylab))
    groups = None if groups is None else call("as.factor", groups)
    xs, ys = (
        as_doubles(call("jitter", values, field(jitter, axis)) if field(jitter, axis) else values)
        for axis, values in (("x", x), ("y", y))
    )
    levels, boxes = levels_of(groups), default(boxplots, "xy" if groups is None else "") or ""
    layers = _Layers(
        default(col, Character(PALETTE[1:])),
        default(pch, Integer(range(1, 26))),
        regLine,
        smooth,
        ellipse,
        id,
        by_groups,
        log,
        dots.get("cex", 1.0),
    )
    old = call("par", Character(["mar", "mfrow"]))
    if boxes:
        forward("layout", np.array([[1, 3], [0, 2]]), widths=(5, 95), heights=(95, 5))
        for axis, values in (("y", ys), ("x", xs)):
            if axis in boxes:
                _marginal_box(
                    values, axis == "x", limits_or(dots.get(f"{axis}lim"), values), axis in log
                )
            else:
                forward("par", mar=(0, 0, 0, 0))
                call("plot.new")
        call("par", mar=field(old, "mar"))
    gridded_plot(xs, ys, dots, xlab=xlab, ylab=ylab, log=log)
    named = layers.draw(xs, ys, groups, labels)
    if levels and (key := settings_of(legend, title=title)):
        place = (
            {"x": key["coords"], "inset": 0.02}
            if "coords" in key
            else {"x": "bottomleft", "inset": (0, 1.02), "horiz": True, "xpd": True}
        )
        forward(
            "legend",
            legend=tuple(levels),
            col=layers.col,
            pch=layers.pch,
            title=key["title"],
            **place,
        )
    if boxes and reset_par:
        call("par", old)
    return named_positions(named, labels)


@builtin("scatterplotMatrix", "spm", dispatch="generic", visible=False)
def scatterplot_matrix(
    x: Value,
    data: Value = None,
    dots: Dots = NO_DOTS,
    subset: Promise | Missing = MISSING,
    smooth: Value = True,
    id: Value = False,
    legend: Value = True,
    regLine: Value = True,
    ellipse: Value = False,
    var_labels: Value = MISSING,
    diagonal: Value = True,
    plot_points: bool = True,
    groups: Value = None,
    by_groups: bool = True,
    use: Literal["complete.obs", "pairwise.complete.obs"] = "complete.obs",
    col: Value = MISSING,
    pch: Value = MISSING,
) -> None:
    """Every pair of variables with lines and smooths, and each one's density on the diagonal."""
    if is_call(x, "~"):
        x, given, _ = _split_formula(x, data, subset)
        groups = default(groups, given)
    x = call("data.matrix", x)
    kept = call("complete.cases", x) if use == "complete.obs" else True
    x, groups = (
        call("[", x, kept, MISSING),
        None if groups is None else call("as.factor", call("[", groups, kept)),
    )
    layers = _Layers(
        default(col, Character(PALETTE[1:])),
        default(pch, Integer(range(1, 26))),
        regLine,
        smooth,
        ellipse,
        id,
        by_groups,
        cex=dots.get("cex", 1.0),
    )
    method = diagonal if is_character(diagonal) else field(diagonal, "method", "density")
    labels, keyed = dimnames_of(x)[0], [groups is None or legend is False]

    def panel(x: Double, y: Double, dots: Dots = NO_DOTS) -> None:
        layers.draw(x.data, y.data, groups, labels, plot_points)

    def on_diagonal(x: Double, dots: Dots = NO_DOTS) -> None:
        values = x.data[~x.missing()]
        if method in ("density", "adaptiveDensity"):
            samples = [x] if groups is None or not by_groups else call("split", x, groups).data
            curves = {
                at: call("density", one, na_rm=True)
                for at, one in enumerate(samples)
                if length_of(one) > 1
            }
            top = max(call("max", field(curve, "y")) for curve in curves.values())
            forward("par", usr=(*as_doubles(call("par", "usr"))[:2], -0.04 * top, 1.04 * top))
            for at, curve in curves.items():
                forward("lines", curve, col=nth(layers.col, at))
            call("rug", values)
        else:
            kinds = {
                "histogram": "hist",
                "boxplot": "boxplot",
                "qqplot": "qqnorm",
                "oned": "stripchart",
            }
            call("par", new=True)
            forward(
                kinds[choose(method, tuple(kinds))],
                values,
                main="",
                xlab="",
                ylab="",
                axes=False,
                col=nth(layers.col, 0),
            )
        if not keyed[0]:
            forward(
                "legend",
                "topright",
                legend=tuple(levels_of(groups)),
                col=layers.col,
                pch=layers.pch,
                bg="white",
            )
            keyed[0] = True

    forward(
        "pairs",
        x,
        dots.without("cex", "spread", "smoother.args"),
        labels=var_labels,
        panel=Builtin(panel),
        diag_panel=None if diagonal is False else Builtin(on_diagonal),
    )
