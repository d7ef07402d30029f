"""Labelled vectors: numbers or strings of which some have names."""

from __future__ import annotations

from typing import Literal

from minir.runtime import Context, builtin, call, write_lines
from minir.values import (
    NO_DOTS,
    Character,
    Dots,
    List,
    RError,
    Value,
    as_str,
    as_strings,
    box,
    get_attr,
    inherits,
    is_character,
    is_data_frame,
    is_factor,
    is_numeric,
    keep_attrs,
    make_frame,
    names_of,
    set_attr,
    set_attrs,
    type_of,
)

Levels = Literal["default", "labels", "values", "both"]
_ZAPPED = {
    "zap_labels": ("labels", "na_values", "na_range"),
    "zap_label": ("label",),
    "zap_formats": ("format.spss", "format.stata", "format.sas"),
}


def labelled_class(values: Value) -> Character:
    return Character(["haven_labelled", "vctrs_vctr", type_of(values)])


def _bare(x: Value) -> Value:
    return box(x).with_attrs(keep_attrs(x, ["names"]))


@builtin("labelled")
def labelled(x: Value, labels: Value = None, label: Value = None) -> Value:
    """A vector with names for some of its values, as SPSS and Stata have them."""
    if not is_numeric(x) and not is_character(x):
        raise RError("`x` must be a numeric or a character vector.")
    if labels is not None and names_of(labels) is None:
        raise RError("`labels` must have names.")
    return set_attrs(_bare(x), {"labels": labels, "label": label, "class": labelled_class(x)})


@builtin("is.labelled")
def is_labelled(x: Value) -> bool:
    """Whether a vector has value labels."""
    return inherits(x, "haven_labelled")


@builtin("as_factor", dispatch="generic", snake_case=True)
def as_factor(
    x: Value,
    dots: Dots = NO_DOTS,
    levels: Levels = "default",
    ordered: bool = False,
    only_labelled: bool = True,
) -> Value:
    """A labelled vector as a factor; for a data frame, each of its labelled columns."""
    if is_data_frame(x):
        columns = [
            as_factor(each, dots, levels, ordered)
            if is_labelled(each) or not only_labelled
            else each
            for each in x.data
        ]
        return List(columns, x.attrs)
    if not is_labelled(x):
        order = call("unique", x) if is_character(x) else call("sort", call("unique", x))
        return x if is_factor(x) else call("factor", x, order)
    labels = get_attr(x, "labels")
    titles = dict(zip(as_strings(labels), names_of(labels) or (), strict=True))
    present = None if levels == "labels" else _bare(x)
    codes = call("sort", call("unique", call("c", call("unname", labels), present)))
    shown = {
        "values": lambda code: code,
        "both": lambda code: f"[{code}] {titles[code]}" if code in titles else code,
    }.get(levels, lambda code: titles.get(code, code))
    names = Character([shown(code) for code in as_strings(codes)])
    factor = call("factor", _bare(x), levels=codes, labels=names, ordered=ordered)
    return set_attr(factor, "label", get_attr(x, "label"))


@builtin("zap_labels", "zap_label", "zap_formats")
def zap(ctx: Context, x: Value) -> Value:
    """Remove value labels, variable labels or display formats."""
    if is_data_frame(x):
        return List([zap(ctx, column) for column in x.data], x.attrs)
    if ctx.generic == "zap_labels" and is_labelled(x):
        x = set_attr(x, "class", None)
    return set_attrs(x, dict.fromkeys(_ZAPPED[ctx.generic]))


@builtin("print_labels", visible=False)
def print_labels(x: Value, name: Value = None) -> Value:
    """Print the value labels of a vector."""
    labels = get_attr(x, "labels")
    if labels is not None:
        write_lines("", "Labels:")
        table = {"value": call("unname", labels), "label": Character(names_of(labels))}
        call("print", make_frame(table), row_names=False)
    return x


@builtin("print.haven_labelled", visible=False)
def print_labelled(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a labelled vector and its labels."""
    label = get_attr(x, "label")
    heading = f"<labelled<{type_of(x)}>[{len(x)}]>"
    write_lines(heading if label is None else f"{heading}: {as_str(label)}")
    if len(x):
        call("print", _bare(x), quote=False)
    return print_labels(x)


@builtin("format.haven_labelled")
def format_labelled(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The values of a labelled vector as text."""
    return call("format", _bare(x), dots)


@builtin("[.haven_labelled")
def index_labelled(x: Value, i: Value = True, dots: Dots = NO_DOTS) -> Value:
    """Some elements, with all the labels."""
    chosen = box(call("[", _bare(x), i))
    return chosen.with_attrs(x.attrs | (chosen.attrs or {}))


@builtin("Ops.haven_labelled", "Math.haven_labelled")
def compute_labelled(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """Arithmetic gives plain numbers."""
    operands = [_bare(value) if is_labelled(value) else value for value in dots.values]
    return call(ctx.generic, Dots(operands, dots.names))


@builtin("as.data.frame.haven_labelled")
def labelled_as_data_frame(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """A labelled vector as a column."""
    return make_frame({ctx.label("x"): x})
