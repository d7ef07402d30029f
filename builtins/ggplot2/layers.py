"""The functions that make layers: geoms, stats, annotations and their positions."""

from __future__ import annotations

from minir.runtime import Context, builtin, call, match_choice
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Dots,
    Environment,
    Function,
    LazyDots,
    List,
    RError,
    Symbol,
    Value,
    Vector,
    as_str,
    class_of,
    field,
    fields,
    inherits,
    is_call,
    is_data_frame,
    is_matrix,
    length_of,
    make_frame,
    make_list,
    unsupported,
    warn,
)

from .aesthetics import make_mapping, quoted, standardised, suggestion
from .catalogue import GEOMS, STATS, X_AESTHETICS, Y_AESTHETICS, family_of

# The geom, stat and position of each function that is not a geom with identities.
_RECIPES = {
    "geom_jitter": "point identity jitter",
    "geom_count": "point sum identity",
    "geom_bar": "bar count stack",
    "geom_col": "col identity stack",
    "geom_histogram": "bar bin stack",
    "geom_freqpoly": "path bin identity",
    "geom_area": "area align stack",
    "geom_density": "density density identity",
    "geom_smooth": "smooth smooth identity",
    "geom_boxplot": "boxplot boxplot dodge2",
    "geom_violin": "violin ydensity dodge",
    "geom_dotplot": "dotplot bindot identity",
    "geom_errorbarh": "errorbar identity identity",
    "geom_function": "function function identity",
    "geom_qq": "point qq identity",
    "geom_qq_line": "path qq_line identity",
    "geom_bin_2d": "tile bin_2d identity",
    "geom_contour": "contour contour identity",
    "geom_density_2d": "contour density_2d identity",
    "stat_identity": "point identity identity",
    "stat_unique": "point unique identity",
    "stat_density": "area density stack",
    "stat_ecdf": "step ecdf identity",
    "stat_summary": "pointrange summary identity",
    "stat_ellipse": "path ellipse identity",
}
_TWINS = {
    "stat_count": "geom_bar",
    "stat_bin": "geom_histogram",
    "stat_sum": "geom_count",
    "stat_ydensity": "geom_violin",
}
_POSITIONS = {
    "identity": "",
    "stack": "vjust reverse",
    "fill": "vjust reverse",
    "dodge": "width preserve orientation reverse",
    "dodge2": "width preserve padding reverse",
    "jitter": "width height seed",
    "jitterdodge": "jitter.width jitter.height dodge.width reverse seed",
    "nudge": "x y",
}
_RULES = {"abline": ("slope", "intercept"), "hline": ("yintercept",), "vline": ("xintercept",)}


def named_arguments(function: str, dots: Dots, names: str) -> dict[str, Value]:
    """Arguments by name. Unnamed ones take the free names in order, and others are refused."""
    known = names.split()
    given = {
        match_choice(name, known) or name: value
        for name, value in standardised(dots.named()).items()
    }
    free = [name for name in known if name not in given]
    unnamed = [value for name, value in dots.items() if not name and value is not MISSING]
    if len(unnamed) > len(free):
        raise RError(f"too many arguments to `{function}()`")
    for name in given.keys() - known:
        raise RError(
            f"`{function}()` has no argument `{name}` in minir.{suggestion(name, known)}",
            classes=("unsupportedError",),
        )
    return given | dict(zip(free, unnamed, strict=False))


def _position(given: Value) -> Value:
    if inherits(given, "Position"):
        return given
    if as_str(given, "position") not in _POSITIONS:
        raise unsupported(f'the position "{as_str(given)}"')
    return make_list({"kind": as_str(given)}, "Position", "gg")


@builtin(
    "position_identity",
    "position_stack",
    "position_fill",
    "position_dodge",
    "position_dodge2",
    "position_jitter",
    "position_jitterdodge",
    "position_nudge",
)
def position_adjustment(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """How a layer moves marks that would overlap: stacked, side by side, or by random noise."""
    kind = ctx.generic.removeprefix("position_")
    return make_list(
        {"kind": kind} | named_arguments(ctx.generic, dots, _POSITIONS[kind]), "Position", "gg"
    )


def checked_mapping(mapping: Value) -> Value:
    if mapping is not None and not inherits(mapping, "uneval"):
        piped = "\nDid you use `%>%` or `|>` instead of `+`?" * inherits(mapping, "ggplot")
        raise RError(f"`mapping` must be created by `aes()`.{piped}")
    return mapping


def make_layer(function: str, mapping: Value, data: Value, given: dict[str, Value]) -> Value:
    """The layer that a function such as "geom_point" makes from its named arguments."""
    name = function.replace("n2d", "n_2d").replace("y2d", "y_2d")
    name = _TWINS.get(name, name if name in _RECIPES else name.replace("stat_", "geom_"))
    geom, stat, position = _RECIPES.get(name, f"{name[5:]} identity identity").split()
    given = {
        name: value
        for name, value in standardised(given).items()
        if value is not None and value is not MISSING
    }
    geom, stat = as_str(given.pop("geom", geom)), as_str(given.pop("stat", stat))
    geom = {"histogram": "bar", "jitter": "point"}.get(geom, geom)
    for kind, chosen, known in (("geom", geom, GEOMS), ("stat", stat, STATS)):
        if chosen not in known:
            raise unsupported(f"`{kind}_{chosen}()`")
    aesthetics = fields(checked_mapping(mapping))
    moved = _position(given.pop("position", position))
    if name == "geom_jitter" and (
        amounts := {n: given.pop(n) for n in ("width", "height") if n in given}
    ):
        moved = make_list({"kind": "jitter"} | amounts, "Position", "gg")
    if nudges := {axis: given.pop(f"nudge_{axis}") for axis in "xy" if f"nudge_{axis}" in given}:
        moved = make_list({"kind": "nudge"} | nudges, "Position", "gg")
    if name == "geom_freqpoly" and stat == "bin":
        given.setdefault("pad", True)
    if geom in _RULES:
        given.setdefault("inherit.aes", False)
        rule = {name: given.pop(name) for name in _RULES[geom] if name in given}
        if rule or (geom == "abline" and not aesthetics):
            rule = {"slope": 1.0, "intercept": 0.0} | rule if geom == "abline" else rule
            data, aesthetics = _literal(rule)
            given["show.legend"] = False
    takes = GEOMS[geom].defaults
    if "linewidth" in takes and (geom == "boxplot" or "size" not in takes):
        for holder in (given, aesthetics):
            if "size" in holder:
                holder.setdefault("linewidth", holder.pop("size"))
    layer = {
        "geom": geom,
        "stat": stat,
        "position": moved,
        "mapping": make_mapping(aesthetics),
        "data": data
        if data is None or isinstance(data, Function) or is_call(data, "~")
        else fortified(data),
        "constructor": function,
    }
    layer |= {
        "inherit.aes": given.pop("inherit.aes", True),
        "show.legend": given.pop("show.legend", NA),
    }
    settable = {*takes, *GEOMS[geom].required.split(), "group", "x", "y", "xend", "yend"}
    known = f"{GEOMS[geom].parameters} {STATS[stat].parameters} na.rm orientation key_glyph".split()
    if unknown := [name for name in given if name not in settable and name not in known]:
        listed = " and ".join(f"`{name}`" for name in unknown)
        warn(f"Ignoring unknown parameters: {listed}")
    mappable = {
        *settable,
        *STATS[stat].required.split(),
        *X_AESTHETICS,
        *Y_AESTHETICS,
        "weight",
        "width",
        "height",
    }
    if unknown := [name for name in aesthetics if name not in mappable]:
        warn(f"Ignoring unknown aesthetics: {' and '.join(unknown)}")
    layer["aes_params"] = make_list(
        {name: value for name, value in given.items() if name in settable}
    )
    layer["params"] = make_list({name: value for name, value in given.items() if name in known})
    return make_list(layer, "LayerInstance", "Layer", "gg")


def fortified(data: Value) -> Value:
    """Data as a data frame."""
    if data is None or is_data_frame(data):
        return data
    if inherits(data, "uneval"):
        raise RError(
            "`data` must be a <data.frame>, not a mapping.\nDid you accidentally pass `aes()` to the `data` argument?"
        )
    if inherits(data, "lm"):
        columns = {
            ".hat": "hatvalues",
            ".cooksd": "cooks.distance",
            ".fitted": "predict",
            ".resid": "resid",
            ".stdresid": "rstandard",
        }
        return make_frame(
            fields(field(data, "model"))
            | {name: call(function, data) for name, function in columns.items()}
        )
    if is_matrix(data) or type(data) is List:
        return call("as.data.frame", data)
    raise RError(f"`data` must be a <data.frame>, not an object of class <{class_of(data)[0]}>.")


@builtin("fortify", dispatch="generic")
def fortify(model: Value, dots: Dots = NO_DOTS) -> Value:
    """A model's data with its fitted values and residuals, ready to plot."""
    return fortified(model)


def _literal(columns: dict[str, Value]) -> tuple[Value, dict[str, Value]]:
    """A data frame of the given values, and the mapping of each to its own aesthetic."""
    count = max(map(length_of, columns.values()), default=0)
    frame = make_frame(
        {name: call("rep", value, length_out=count) for name, value in columns.items()}
    )
    return frame, {name: quoted(Symbol(name), Environment(None)) for name in columns}


@builtin(
    "geom_point",
    "geom_jitter",
    "geom_count",
    "geom_line",
    "geom_path",
    "geom_step",
    "geom_segment",
    "geom_curve",
    "geom_abline",
    "geom_hline",
    "geom_vline",
    "geom_rug",
    "geom_bar",
    "geom_col",
    "geom_histogram",
    "geom_freqpoly",
    "geom_rect",
    "geom_tile",
    "geom_raster",
    "geom_polygon",
    "geom_ribbon",
    "geom_area",
    "geom_density",
    "geom_smooth",
    "geom_boxplot",
    "geom_violin",
    "geom_dotplot",
    "geom_errorbar",
    "geom_errorbarh",
    "geom_linerange",
    "geom_pointrange",
    "geom_crossbar",
    "geom_text",
    "geom_label",
    "geom_blank",
    "geom_function",
    "geom_qq",
    "geom_qq_line",
    "geom_bin_2d",
    "geom_bin2d",
    "geom_contour",
    "geom_density_2d",
    "geom_density2d",
)
def geom_layer(
    ctx: Context,
    mapping: Value = None,
    data: Value = None,
    stat: Value = None,
    position: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """A layer of marks to add to a ggplot: points, lines, bars, boxes or text.

    mapping: aesthetics from `aes()`, besides the plot's own.
    data: a data frame to use in place of the plot's.
    stat: what to compute from the data first, such as "count", "bin" or "identity".
    position: how overlapping marks move: "stack", "fill", "dodge", "jitter" or "identity".
    ...: fixed aesthetics such as `colour = "red"`, and settings such as `binwidth` or `method`.

    Example:
        library(ggplot2)
        ggplot(mtcars, aes(wt, mpg)) + geom_point(colour = "navy") + geom_line()
    """
    return make_layer(
        ctx.generic, mapping, data, dots.named() | {"stat": stat, "position": position}
    )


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


@builtin("layer")
def general_layer(
    geom: str,
    stat: str,
    data: Value = None,
    mapping: Value = None,
    position: Value = None,
    params: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """A layer from its geom, stat and position."""
    return make_layer(
        f"geom_{geom}",
        mapping,
        data,
        fields(params) | dots.named() | {"stat": stat, "position": position},
    )


@builtin("annotate")
def annotate(geom: str, x: Value = None, y: Value = None, dots: Dots = NO_DOTS) -> Value:
    """A layer of marks at given places, such as a note or a shaded band."""
    given = {"x": x, "y": y} | dots.named()
    places = {
        name: value
        for name, value in given.items()
        if value is not None and family_of(name) in ("x", "y")
    }
    others = {name: value for name, value in given.items() if name not in places}
    if geom in _RULES:
        return make_layer(f"geom_{geom}", None, None, given)
    count = max(
        (length_of(value) for value in given.values() if isinstance(value, Vector)), default=1
    )
    data, mapping = _literal(
        {
            name: call("rep", value, length_out=max(count, length_of(value)))
            for name, value in places.items()
        }
    )
    fixed = {"inherit.aes": False, "show.legend": False, "stat": "identity", "position": "identity"}
    return make_layer(f"geom_{geom}", make_mapping(mapping), data, fixed | others)


@builtin("expand_limits")
def expand_limits(dots: Dots = NO_DOTS) -> Value:
    """Make a plot's scales reach given values, as in `expand_limits(y = 0)`."""
    data, mapping = _literal(dots.named())
    return make_layer("geom_blank", make_mapping(mapping), data, {"inherit.aes": False})


@builtin(
    "geom_hex",
    "stat_bin_hex",
    "stat_binhex",
    "geom_sf",
    "geom_map",
    "geom_quantile",
    "stat_quantile",
    "geom_spoke",
    "geom_contour_filled",
    "geom_density_2d_filled",
    "geom_density2d_filled",
    "stat_summary_bin",
    "stat_summary_2d",
    "stat_summary_hex",
    "annotation_custom",
    "annotation_logticks",
    "annotation_raster",
    "coord_map",
    "coord_sf",
    "coord_radial",
    "map_data",
    "borders",
    "ggproto",
    "ggplotGrob",
    "stage",
    "label_bquote",
    "guide_bins",
    "guide_coloursteps",
    "guide_colorsteps",
    "scale_x_binned",
    "scale_y_binned",
    "scale_x_time",
    "scale_y_time",
    "scale_colour_steps",
    "scale_color_steps",
    "scale_fill_steps",
    "scale_colour_binned",
    "scale_color_binned",
    "scale_fill_binned",
    "scale_colour_viridis_b",
    "scale_color_viridis_b",
    "scale_fill_viridis_b",
    "scale_fill_fermenter",
)
def lacking(ctx: Context, dots: LazyDots = NO_DOTS) -> None:
    """A part of ggplot2 that minir lacks: it says so."""
    raise unsupported(f"`{ctx.generic}()`")
