"""The plot object: making it, adding to it, printing it and saving it."""

from __future__ import annotations

from minir.runtime import Context, builtin, call, message, write_lines
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Function,
    List,
    RError,
    Value,
    as_str,
    as_strings,
    class_of,
    current,
    explicit_class,
    field,
    fields,
    inherits,
    is_object,
    length_of,
    make_list,
    names_of,
    row_count,
)

from .aesthetics import make_mapping, standardised, title_of
from .layers import checked_mapping, fortified
from .themes import make_theme, merge_themes

_CLASSES = ("ggplot2::ggplot", "ggplot", "ggplot2::gg", "S7_object", "gg")


class History:
    last: Value = None


def _remembered(parts: dict[str, Value]) -> Value:
    plot = current().state(History).last = make_list(parts, *_CLASSES)
    return plot


@builtin("ggplot")
def new_plot(data: Value = None, mapping: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Start a plot, to which `+` adds layers, scales, facets and themes.

    data: a data frame.
    mapping: the aesthetics that the layers share, from `aes()`.

    Example:
        library(ggplot2)
        ggplot(mtcars, aes(wt, mpg)) + geom_point()
    """
    parts = {
        "data": fortified(data),
        "layers": List([]),
        "scales": List([]),
        "guides": List([]),
        "mapping": checked_mapping(mapping) or make_mapping({}),
    }
    return _remembered(
        parts
        | {
            "theme": make_theme({}),
            "coordinates": make_list(
                {"kind": "cartesian"}, "CoordCartesian", "Coord", "ggproto", "gg"
            ),
            "facet": None,
            "labels": labs(),
        }
    )


def _with_layer(layers: Value, new: Value) -> Value:
    """Layers are named after the functions that made them, and numbered if a name is taken."""
    named, name = fields(layers), as_str(field(new, "constructor"))
    if name in named or len(named) < length_of(layers):
        name = f"{name}...{length_of(layers) + 1}"
    names = names_of(layers) or [""] * length_of(layers)
    return call("setNames", List([*layers.data, new]), Character([*names, name]))


def added(plot: Value, *additions: Value) -> Value:
    """A plot with more layers, scales or other parts."""
    parts = fields(plot)
    for new in additions:
        if inherits(new, "Layer"):
            parts["layers"] = _with_layer(parts["layers"], new)
        elif inherits(new, "Scale"):
            taken = as_strings(field(new, "aesthetics"))
            kept = [
                old for old in parts["scales"].data if as_str(field(old, "aesthetics")) not in taken
            ]
            if len(kept) < len(parts["scales"]):
                message(
                    f"Scale for {taken[0]} is already present.\nAdding another scale for "
                    f"{taken[0]}, which will replace the existing scale.\n"
                )
            parts["scales"] = List([*kept, new])
        elif slot := next(
            (
                slot
                for kind, slot in (
                    ("Coord", "coordinates"),
                    ("Facet", "facet"),
                    ("data.frame", "data"),
                )
                if inherits(new, kind)
            ),
            None,
        ):
            parts[slot] = new
        elif slot := next(
            (
                slot
                for kind, slot in (
                    ("Guides", "guides"),
                    ("labels", "labels"),
                    ("uneval", "mapping"),
                )
                if inherits(new, kind)
            ),
            None,
        ):
            parts[slot] = make_list(
                fields(parts[slot]) | fields(new), *explicit_class(new) * (slot != "guides")
            )
        elif inherits(new, "theme"):
            parts["theme"] = merge_themes(parts["theme"], new)
        elif type(new) is List and not is_object(new):
            parts = fields(added(make_list(parts), *new.data))
        elif isinstance(new, Function):
            raise RError(
                "Can't add a function to a <ggplot> object.\nDid you forget to add "
                "parentheses, as in `geom_point()`?"
            )
        elif new is not None:
            raise RError(f"Can't add an object of class <{class_of(new)[0]}> to a <ggplot> object.")
    return _remembered(parts)


@builtin("+.gg", "%+%")
def add_to_plot(e1: Value, e2: Value = MISSING) -> Value:
    """Add a part to a ggplot, or one theme to another."""
    if e2 is MISSING:
        raise RError(
            "Cannot use `+` with a single argument.\nDid you accidentally put `+` on a new line?"
        )
    if inherits(e1, "theme") and (e2 is None or inherits(e2, "theme")):
        return merge_themes(e1, e2)
    if not inherits(e1, "ggplot"):
        raise RError(
            "Cannot add <ggproto> objects together.\nDid you forget to add this object to "
            "a <ggplot> object?"
        )
    return added(e1, e2)


@builtin("labs")
def labs(dots: Dots = NO_DOTS) -> Value:
    """Set the titles of a ggplot, of its axes and of its legends.

    ...: `title`, `subtitle`, `caption`, `tag`, and aesthetics such as `x` and `colour`.

    Example:
        library(ggplot2)
        ggplot(cars, aes(speed, dist)) + geom_point() + labs(title = "Stopping", x = "mph")
    """
    listed = {
        name: text
        for value in dots.values
        if type(value) is List
        for name, text in fields(value).items()
    }
    return make_list(
        {
            name: text
            for name, text in standardised(listed | dots.named()).items()
            if not inherits(text, "waiver")
        },
        "ggplot2::labels",
        "labels",
        "gg",
    )


@builtin("print.ggplot2::labels", visible=False)
def print_labels(x: Value, dots: Dots = NO_DOTS) -> Value:
    """List the titles that were set on a ggplot."""
    call("cat", "<ggplot2::labels> ")
    call("str", make_list(fields(x)))
    return x


@builtin("xlab", "ylab")
def axis_title(ctx: Context, label: Value) -> Value:
    """Set the title of an axis of a ggplot."""
    return labs(Dots([label], [ctx.generic[0]]))


@builtin("ggtitle")
def ggtitle(label: Value, subtitle: Value = None) -> Value:
    """Set the title of a ggplot.

    label: the title.
    subtitle: a smaller line under it.

    Example:
        library(ggplot2)
        ggplot(cars, aes(speed, dist)) + geom_point() + ggtitle("Stopping distances")
    """
    return labs(
        Dots([label], ["title"])
        if subtitle is None
        else Dots([label, subtitle], ["title", "subtitle"])
    )


@builtin("last_plot", "get_last_plot")
def last_plot() -> Value:
    """The ggplot that was last made or drawn."""
    return current().state(History).last


@builtin("is.ggplot", "is_ggplot")
def is_ggplot(x: Value) -> bool:
    """Whether a value is a ggplot."""
    return inherits(x, "ggplot")


@builtin("@.ggplot")
def plot_part(object: Value, name: str) -> Value:
    """A part of a ggplot, such as its `data` or `layers`."""
    return field(object, name)


@builtin("summary.ggplot", visible=False)
def summarise_plot(object: Value, dots: Dots = NO_DOTS) -> Value:
    """List a ggplot's columns, mapping and layers."""
    data, mapping = field(object, "data"), fields(field(object, "mapping"))
    if data is not None:
        write_lines(f"data: {', '.join(fields(data))} [{row_count(data)}x{length_of(data)}]")
    write_lines(
        "mapping:  "
        + ", ".join(f"{name} = ~{title_of(expr, name)}" for name, expr in mapping.items())
    )
    for layer in field(object, "layers").data:
        write_lines("-" * 35)
        call("print", layer)
    return object


@builtin("autoplot", dispatch="generic")
def autoplot(object: Value, dots: Dots = NO_DOTS) -> None:
    """A ggplot of an object, for classes that have a method."""
    raise RError(f"Objects of class <{class_of(object)[0]}> are not supported by autoplot.")
