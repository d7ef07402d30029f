"""The functions that describe scales, limits and guides."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    NO_DOTS,
    Character,
    Dots,
    List,
    RError,
    Value,
    as_doubles,
    as_str,
    as_strings,
    inherits,
    is_character,
    is_factor,
    length_of,
    make_list,
    recycle,
    set_class,
)

from ..scales.transforms import find_transform
from .aesthetics import standard_name, standardised
from .layers import named_arguments

_SHARED = (
    "name breaks labels limits expand minor_breaks n.breaks oob na.value transform trans guide "
    "position drop na.translate aesthetics sec.axis date_breaks date_labels date_minor_breaks "
    "timezone"
)
_VIRIDIS = "alpha begin end direction option"
PALETTE_ARGUMENTS = {
    "hue": "h c l h.start direction",
    "grey": "start end",
    "brewer": "type palette direction",
    "distiller": "type palette direction values space",
    "viridis_d": _VIRIDIS,
    "viridis_c": _VIRIDIS + " values space",
    "gradient": "low high space",
    "gradient2": "low mid high midpoint space",
    "gradientn": "colours values space",
    "manual": "values",
    "area": "max_size",
    "range": "range",
    "radius": "range",
    "shape": "solid",
}
_DISCRETE = ("discrete", "ordinal", "hue", "grey", "brewer", "viridis_d", "manual")


def make_scale(aesthetic: str, variant: str, dots: Dots = NO_DOTS) -> Value:
    """The scale that `scale_AESTHETIC_VARIANT(...)` describes."""
    variant = variant or ("discrete" if aesthetic in ("shape", "linetype") else "continuous")
    palette = variant
    if variant in ("continuous", "discrete", "ordinal", "date", "datetime"):
        colours = {"discrete": "hue", "ordinal": "viridis_d"}.get(variant, "gradient")
        palette = {
            "colour": colours,
            "fill": colours,
            "x": "",
            "y": "",
            "shape": "shape",
            "linetype": "linetype",
        }.get(aesthetic, "range")
    if (
        aesthetic in ("colour", "fill")
        and variant in ("continuous", "discrete")
        and "type" in dots.names
    ):
        chosen = dots.named()["type"]
        others = {name: value for name, value in dots.named().items() if name != "type"}
        palette = (
            "manual"
            if variant == "discrete"
            else {"viridis": "viridis_c"}.get(as_str(chosen), "gradient")
        )
        others |= {"values": chosen} if variant == "discrete" else {}
        dots = Dots(list(others.values()), list(others))
    given = named_arguments(
        f"scale_{aesthetic}_{variant}", dots, f"{_SHARED} {PALETTE_ARGUMENTS.get(palette, '')}"
    )
    given = {name: value for name, value in given.items() if not inherits(value, "waiver")}
    if palette == "manual" and "values" not in given:
        raise RError("a manual scale needs `values`")
    if variant in ("log10", "sqrt", "reverse") or "trans" in given:
        given["transform"] = given.pop("trans", variant)
    find_transform(given.get("transform"))
    kind = (
        "discrete"
        if variant in _DISCRETE
        else variant
        if variant in ("identity", "date", "datetime")
        else "continuous"
    )
    aesthetics = [standard_name(name) for name in as_strings(given.get("aesthetics", aesthetic))]
    return make_list(
        given | {"aesthetics": Character(aesthetics), "kind": kind, "colouring": palette},
        "Scale",
        "gg",
    )


@builtin(
    "scale_x_continuous",
    "scale_x_discrete",
    "scale_x_log10",
    "scale_x_sqrt",
    "scale_x_reverse",
    "scale_x_date",
    "scale_x_datetime",
    "scale_y_continuous",
    "scale_y_discrete",
    "scale_y_log10",
    "scale_y_sqrt",
    "scale_y_reverse",
    "scale_y_date",
    "scale_y_datetime",
    "scale_colour_continuous",
    "scale_colour_discrete",
    "scale_colour_hue",
    "scale_colour_grey",
    "scale_colour_brewer",
    "scale_colour_distiller",
    "scale_colour_viridis_d",
    "scale_colour_viridis_c",
    "scale_colour_ordinal",
    "scale_colour_gradient",
    "scale_colour_gradient2",
    "scale_colour_gradientn",
    "scale_colour_manual",
    "scale_colour_identity",
    "scale_colour_date",
    "scale_color_continuous",
    "scale_color_discrete",
    "scale_color_hue",
    "scale_color_grey",
    "scale_color_brewer",
    "scale_color_distiller",
    "scale_color_viridis_d",
    "scale_color_viridis_c",
    "scale_color_ordinal",
    "scale_color_gradient",
    "scale_color_gradient2",
    "scale_color_gradientn",
    "scale_color_manual",
    "scale_color_identity",
    "scale_color_date",
    "scale_fill_continuous",
    "scale_fill_discrete",
    "scale_fill_hue",
    "scale_fill_grey",
    "scale_fill_brewer",
    "scale_fill_distiller",
    "scale_fill_viridis_d",
    "scale_fill_viridis_c",
    "scale_fill_ordinal",
    "scale_fill_gradient",
    "scale_fill_gradient2",
    "scale_fill_gradientn",
    "scale_fill_manual",
    "scale_fill_identity",
    "scale_fill_date",
    "scale_fill_datetime",
    "scale_colour_datetime",
    "scale_color_datetime",
    "scale_size",
    "scale_size_continuous",
    "scale_size_discrete",
    "scale_size_ordinal",
    "scale_size_manual",
    "scale_size_identity",
    "scale_alpha",
    "scale_alpha_continuous",
    "scale_alpha_discrete",
    "scale_alpha_ordinal",
    "scale_alpha_manual",
    "scale_alpha_identity",
    "scale_linewidth",
    "scale_linewidth_continuous",
    "scale_linewidth_discrete",
    "scale_linewidth_ordinal",
    "scale_linewidth_manual",
    "scale_linewidth_identity",
    "scale_shape",
    "scale_shape_discrete",
    "scale_shape_manual",
    "scale_shape_identity",
    "scale_linetype",
    "scale_linetype_discrete",
    "scale_linetype_manual",
    "scale_linetype_identity",
    "scale_size_area",
    "scale_radius",
)
def scale_function(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """How a ggplot turns a variable into places, colours, sizes or shapes.

    ...: `name`, `breaks`, `labels` and `limits`; for a manual scale, `values`; for a gradient,
        `low` and `high`; for a ColorBrewer scale, `palette`.

    Example:
        library(ggplot2)
        ggplot(iris, aes(Petal.Length, Petal.Width, colour = Species)) + geom_point() +
          scale_colour_manual(values = c("red", "orange", "blue")) + scale_x_log10()
    """
    aesthetic, _, variant = ctx.generic.removeprefix("scale_").partition("_")
    if aesthetic == "radius":
        aesthetic, variant = "size", "radius"
    return make_scale(standard_name(aesthetic), variant, dots)


def limited(aesthetic: str, limits: Value) -> Value:
    """The scale that has these limits."""
    variant = (
        "date"
        if inherits(limits, "Date")
        else "datetime"
        if inherits(limits, "POSIXct")
        else "continuous"
    )
    if is_character(limits) or is_factor(limits):
        variant = "discrete"
    elif length_of(limits) != 2:
        raise RError(f"`{aesthetic}lim` must be a two-element vector.")
    elif as_doubles(limits)[0] > as_doubles(limits)[1]:
        variant = "reverse"
    return make_scale(aesthetic, variant, Dots([limits], ["limits"]))


@builtin("xlim", "ylim")
def axis_limits(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """Set the range of an axis. Data outside it is dropped."""
    return limited(ctx.generic[0], call("c", dots))


@builtin("lims")
def lims(dots: Dots = NO_DOTS) -> Value:
    """Set the limits of several scales."""
    return [limited(name, limits) for name, limits in standardised(dots.named()).items()]


@builtin("expansion", "expand_scale")
def expansion(mult: Value = 0.0, add: Value = 0.0) -> Value:
    """The padding at the ends of an axis: a share of its range, plus a constant."""
    return np.column_stack([recycle(as_doubles(part), 2) for part in (mult, add)]).ravel()


@builtin("waiver", "derive")
def waiver() -> Value:
    """Stands for an argument's default."""
    return set_class(List([]), "waiver")


@builtin("sec_axis", "dup_axis")
def sec_axis(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """A second axis, opposite the first and a function of it."""
    given = named_arguments(ctx.generic, dots, "transform name breaks labels trans")
    return make_list(given | {"copies": ctx.generic == "dup_axis"}, "AxisSecondary", "gg")


_GUIDES = {
    "legend": (
        "title position direction override.aes nrow ncol reverse order byrow title.position "
        "title.hjust label.position keywidth keyheight"
    ),
    "colourbar": (
        "title position direction reverse order barwidth barheight title.position title.hjust "
        "ticks nbin"
    ),
    "axis": "title angle n.dodge",
    "none": "title",
}


@builtin("guide_legend", "guide_colourbar", "guide_colorbar", "guide_axis", "guide_none")
def guide_function(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """How a scale is explained: by a legend, a colour bar, an axis, or not at all."""
    kind = standard_name(ctx.generic.removeprefix("guide_"))
    return make_list(
        {"kind": kind} | named_arguments(ctx.generic, dots, _GUIDES[kind]), "Guide", "gg"
    )


@builtin("guides")
def set_guides(dots: Dots = NO_DOTS) -> Value:
    """Choose the guide of each aesthetic, as in `guides(fill = "none")`."""
    return make_list(standardised(dots.named()), "Guides", "gg")
