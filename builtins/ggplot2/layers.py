"""The functions that make layers: geoms, stats, annotations and their positions."""

from __future__ import annotations

import re

from minir.runtime import Context, builtin, call, match_choice
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Dots,
    Environment,
    Function,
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
    set_class,
    unsupported,
    warn,
)

from ..rlang.masks import nearest
from .aesthetics import make_mapping, quoted, standardised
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
    "geom_qq_line": "abline qq_line identity",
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
_LACKED = re.compile(
    r"(whisker|staple|median|box|quantile|middle|border|text)\.\w+|quantiles|bounds|drop|outside|rule"
    r"|interpolate|stackgroups|binpositions|origin|right|contour(_var)?|ncp|linemitre|layout"
)
"""Arguments that ggplot2 has and minir lacks. Other unknown ones get ggplot2's warning."""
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
            f"`{function}()` has no argument `{name}` in minir.{nearest(name, known)}",
            classes=("unsupportedError",),
        )
    return given | dict(zip(free, unnamed, strict=False))


def _adjustment(kind: str, given: dict[str, Value]) -> Value:
    return make_list({"kind": kind} | given, f"Position{kind.title()}", "Position", "ggproto", "gg")


def _position(given: Value) -> Value:
    if inherits(given, "Position"):
        return given
    if as_str(given, "position") not in _POSITIONS:
        raise unsupported(f'the position "{as_str(given)}"')
    return _adjustment(as_str(given), {})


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
    return _adjustment(kind, named_arguments(ctx.generic, dots, _POSITIONS[kind]))


def checked_mapping(mapping: Value) -> Value:
    if mapping is not None and not inherits(mapping, "uneval"):
        piped = "\nDid you use `%>%` or `|>` instead of `+`?" * inherits(mapping, "ggplot")
        raise RError(f"`mapping` must be created by `aes()`.{piped}")
    return mapping


def _classed(name: str, kind: str) -> Value:
    """A name with ggplot2's class for it, such as "GeomPoint", by which graders know a layer."""
    return set_class(name, kind + name.title().replace("_", ""), kind)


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
        moved = _adjustment("jitter", amounts)
    if nudges := {axis: given.pop(f"nudge_{axis}") for axis in "xy" if f"nudge_{axis}" in given}:
        moved = _adjustment("nudge", nudges)
    if name == "geom_freqpoly" and stat == "bin":
        given.setdefault("pad", True)
    if geom in _RULES and stat == "identity":
        given.setdefault("inherit.aes", False)
        rule = {name: given.pop(name) for name in _RULES[geom] if name in given}
        if rule or (geom == "abline" and not aesthetics):
            rule = {"intercept": 0.0, "slope": 1.0} | rule if geom == "abline" else rule
            data, aesthetics = _literal(rule)
            given["show.legend"] = False
    takes = GEOMS[geom].defaults
    if "linewidth" in takes and (geom == "boxplot" or "size" not in takes):
        for holder in (given, aesthetics):
            if "size" in holder:
                holder.setdefault("linewidth", holder.pop("size"))
    layer = {
        "geom": _classed(geom, "Geom"),
        "stat": _classed(stat, "Stat"),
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
        if lacked := [name for name in unknown if _LACKED.fullmatch(name)]:
            raise unsupported(f"the argument `{lacked[0]}` of `{function}()`")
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
    for part, taken in (("geom", GEOMS[geom].parameters), ("stat", STATS[stat].parameters)):
        layer[f"{part}_params"] = {"na.rm": False} | {
            name: value for name, value in given.items() if name in ("na.rm", *taken.split())
        }
    return make_list(layer, "LayerInstance", "Layer", "ggproto", "gg")


def fortified(data: Value) -> Value:
    """Data as a data frame."""
    if data is None or is_data_frame(data):
        return data
    if inherits(data, "uneval"):
        raise RError(
            "`data` must be a <data.frame>, not a mapping.\nDid you accidentally pass "
            "`aes()` to the `data` argument?"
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
