"""The functions that make a layer from its geom or its stat."""

from __future__ import annotations

from collections.abc import Callable

from minir.runtime import Context, builtin
from minir.values import NO_DOTS, Dots, Value

from .layers import make_layer

_HELP = """Add to a ggplot {marks}.

    mapping: aesthetics from `aes()`, besides the plot's own.
    data: a data frame to use in place of the plot's.
    stat: what to compute from the data first, such as "count", "bin" or "identity".
    position: how overlapping marks move: "stack", "fill", "dodge", "jitter" or "identity".
    ...: fixed aesthetics such as `colour = "red"`, and the settings of the stat.
    """
_EXAMPLE = """
    Example:
        library(ggplot2)
        ggplot(mpg, aes({aesthetics})) + {layer}
    """


def _geom(marks: str, aesthetics: str = "", layer: str = "") -> Callable[..., Value]:
    """A geom's function, with its help page; `aesthetics` and `layer` make the example."""

    def geom(
        ctx: Context,
        mapping: Value = None,
        data: Value = None,
        stat: Value = None,
        position: Value = None,
        dots: Dots = NO_DOTS,
    ) -> Value:
        return make_layer(
            ctx.generic, mapping, data, dots.named() | {"stat": stat, "position": position}
        )

    geom.__doc__ = (_HELP + _EXAMPLE * bool(layer)).format(
        marks=marks, aesthetics=aesthetics, layer=layer
    )
    return geom


builtin("geom_point")(_geom("a point for each row: a scatter plot", "displ, hwy", "geom_point()"))
builtin("geom_jitter")(_geom("points, moved by random noise so that they overlap less"))
builtin("geom_count")(_geom("points whose size is the number of rows there"))
builtin("geom_line")(_geom("a line through the rows in order of x", "displ, hwy", "geom_line()"))
builtin("geom_path")(_geom("a line through the rows in their own order"))
builtin("geom_step")(_geom("a staircase through the rows"))
builtin("geom_segment")(_geom("straight lines from (x, y) to (xend, yend)"))
builtin("geom_curve")(_geom("arcs from (x, y) to (xend, yend)"))
builtin("geom_abline")(_geom("a line with a `slope` and an `intercept`"))
builtin("geom_hline")(_geom("a horizontal line at `yintercept`"))
builtin("geom_vline")(_geom("a vertical line at `xintercept`"))
builtin("geom_rug")(_geom("a tick at the panel's edge for each value"))
builtin("geom_bar")(_geom("bars that count the rows in each category", "class", "geom_bar()"))
builtin("geom_col")(_geom("bars of given heights"))
builtin("geom_histogram")(
    _geom("a histogram; choose its `binwidth` or `bins`", "hwy", "geom_histogram(binwidth = 2)")
)
builtin("geom_freqpoly")(_geom("a line through a histogram's counts"))
builtin("geom_rect")(_geom("rectangles with given edges"))
builtin("geom_tile", "geom_raster")(_geom("rectangles with given centres: a heat map"))
builtin("geom_polygon")(_geom("a polygon for each group"))
builtin("geom_ribbon")(_geom("a band from ymin to ymax"))
builtin("geom_area")(_geom("the area under a line"))
builtin("geom_density")(_geom("a kernel density curve", "hwy", "geom_density()"))
builtin("geom_smooth")(
    _geom("a fitted curve with its confidence band", "displ, hwy", "geom_smooth()")
)
builtin("geom_boxplot")(_geom("box plots", "drv, hwy", "geom_boxplot()"))
builtin("geom_violin")(_geom("mirrored density curves"))
builtin("geom_dotplot")(_geom("a stacked dot for each value"))
builtin("geom_errorbar", "geom_errorbarh")(_geom("intervals with end caps"))
builtin("geom_linerange")(_geom("intervals as plain lines"))
builtin("geom_pointrange")(_geom("intervals with a point"))
builtin("geom_crossbar")(_geom("intervals as boxes with a middle line"))
builtin("geom_text")(_geom("each row's `label`"))
builtin("geom_label")(_geom("each row's `label` in a box"))
builtin("geom_blank")(_geom("nothing, though the scales make room for it"))
builtin("geom_function")(_geom("the graph of the function `fun`"))
builtin("geom_qq")(_geom("a sample against theoretical quantiles"))
builtin("geom_qq_line")(_geom("the line through a Q-Q plot's quartiles"))
builtin("geom_bin_2d", "geom_bin2d")(_geom("counts in rectangular bins"))
builtin("geom_contour")(_geom("the contour lines of z"))
builtin("geom_density_2d", "geom_density2d")(_geom("the contour lines of a joint density"))


@builtin(
    "stat_identity",
    "stat_unique",
    "stat_count",
    "stat_sum",
    "stat_bin",
    "stat_bin_2d",
    "stat_bin2d",
    "stat_density",
    "stat_ydensity",
    "stat_density_2d",
    "stat_density2d",
    "stat_contour",
    "stat_boxplot",
    "stat_ecdf",
    "stat_qq",
    "stat_qq_line",
    "stat_smooth",
    "stat_summary",
    "stat_function",
    "stat_ellipse",
)
def stat_layer(
    ctx: Context,
    mapping: Value = None,
    data: Value = None,
    geom: Value = None,
    position: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """A layer of a ggplot that shows a statistic of the data, such as counts or a fitted curve."""
    return make_layer(
        ctx.generic, mapping, data, dots.named() | {"geom": geom, "position": position}
    )
