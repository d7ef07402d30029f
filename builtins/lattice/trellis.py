"""Trellis objects: a formula's data, split into one packet for each panel.

A high-level function calls `read_formula` and then `make_trellis`, giving the name of its panel
function and a Python function that says how much room a packet needs.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from minir.runtime import Context, Promise, builtin, call, call_with, evaluate, force, write
from minir.runtime.packages import find_builtin
from minir.values import (
    DOTS,
    NO_DOTS,
    Array,
    Call,
    Character,
    Dots,
    Double,
    Function,
    Integer,
    List,
    Logical,
    RError,
    Symbol,
    Value,
    as_bool,
    as_doubles,
    as_strings,
    box,
    default,
    field,
    fields,
    get_attr,
    inherits,
    is_call,
    is_character,
    is_factor,
    keep_attrs,
    length_of,
    levels_of,
    make_array,
    make_factor,
    make_list,
    row_count,
    unsupported,
)

from ..grDevices.coordinates import numbers_of
from ..stats.models.frame import data_scope
from .shingles import memberships

Arguments = dict[str, Value]
Extent = Callable[[Arguments], tuple[Value, Value]]
"""The x and y values that a panel must show, from the panel function's arguments."""

_DISPLAY = (
    "as.table",
    "aspect",
    "between",
    "key",
    "layout",
    "main",
    "sub",
    "xlab",
    "ylab",
    "strip",
    "par.settings",
    "par.strip.text",
    "panel",
    "index.cond",
    "skip",
)
_CONSUMED = (
    "scales",
    "xlim",
    "ylim",
    "auto.key",
    "prepanel",
    "groups",
    "subset",
    "outer",
    "allow.multiple",
    "drop.unused.levels",
    "subscripts",
)
_UNSUPPORTED = (
    "legend",
    "page",
    "perm.cond",
    "strip.left",
    "axis",
    "xscale.components",
    "yscale.components",
    "xlab.top",
    "ylab.right",
)
_PADDING = 0.07


class Variables(NamedTuple):
    x: Value
    y: Value
    xlab: Value
    ylab: Value
    conditions: dict[str, Value]
    groups: Value
    kept: Array
    """The rows that `subset` keeps."""
    options: Arguments
    """The call's other arguments."""
    scales: Mapping[str, Arguments] = MappingProxyType({})
    """Defaults for `scales`, by axis."""


def _terms(expr: Value, *operators: str) -> list[Value]:
    if is_call(expr, *operators) and len(expr.args) == 2:
        return [term for side in expr.args for term in _terms(side, *operators)]
    return [expr]


def _condition(values: Value) -> Value:
    """A factor; a number's levels are marked as those of a shingle."""
    if inherits(values, "shingle"):
        return values
    factor = call("as.factor", values)
    if is_factor(values) or is_character(values) or type(box(values)) is Logical:
        return factor
    return make_factor(factor.data, [f"{{ {level} }}" for level in levels_of(factor)])


def read_formula(ctx: Context, formula: Value, data: Value, dots: Dots) -> Variables:
    """The variables of `y ~ x | a * b`. Several terms on one side become groups, or panels."""
    if not is_call(formula, "~"):
        raise RError("'x' must be a formula")
    scope = data_scope(data, get_attr(formula, ".Environment") or ctx.env)
    options = {
        name: evaluate(value.expr, scope)
        if name in ("groups", "subset") and isinstance(value, Promise)
        else force(value)
        for name, value in dots.named().items()
    }
    *left, right = formula.args
    right, *given = right.args if is_call(right, "|") else (right,)
    conditions = {
        call("deparse1", term): _condition(evaluate(term, scope))
        for side in given
        for term in _terms(side, "*", "+")
    }
    x_terms, y_terms = _terms(right, "+"), _terms(left[0], "+") if left else [None]
    pairs = [(x_term, y_term) for y_term in y_terms for x_term in x_terms]
    xs, ys = ([evaluate(term, scope) for term in side] for side in zip(*pairs, strict=True))
    count, groups = row_count(xs[0]), options.get("groups")
    rows = call("[", Integer(np.arange(1, count + 1)), default(options.get("subset"), True))
    kept = np.isin(np.arange(1, count + 1), as_doubles(rows))
    x, y = (parts[0] if len(parts) == 1 else call("c", *parts) for parts in (xs, ys))
    if len(pairs) > 1:
        varying = [
            [t for t, terms in zip(pair[::-1], (y_terms, x_terms), strict=True) if len(terms) > 1]
            for pair in pairs
        ]
        labels = [" * ".join(call("deparse1", term) for term in terms) for terms in varying]
        source = make_factor(np.arange(1, len(pairs) + 1).repeat(count), labels)
        conditions = {name: call("rep", factor, len(pairs)) for name, factor in conditions.items()}
        kept, groups = np.tile(kept, len(pairs)), call("rep", groups, len(pairs))
        if as_bool(options.get("outer", groups is not None)):
            conditions[""] = source
        else:
            groups = source
    x, y = (call("as.factor", values) if is_character(values) else values for values in (x, y))
    ylab = call("deparse1", left[0]) if left else None
    return Variables(x, y, call("deparse1", right), ylab, conditions, groups, kept, options)


def call_panel(function: Value, arguments: Arguments) -> Value:
    """Call a panel or prepanel function with those of the arguments that it can take."""
    if not isinstance(function, Function):
        function = find_builtin(f"lattice::{as_strings(function)[0]}") or call(
            "match.fun", function
        )
    formals = function.formals()
    taken = {
        name: value for name, value in arguments.items() if "..." in formals or name in formals
    }
    return call_with(
        function, list(taken.values()), list(taken), shown=Call(Symbol("panel"), [DOTS])
    )


def _axis_scales(scales: Value, axis: str) -> Arguments:
    scales = make_list({"relation": scales}) if is_character(scales) else scales
    own = field(scales, axis)
    own = {"relation": own} if is_character(own) else fields(own)
    return {name: value for name, value in fields(scales).items() if name not in ("x", "y")} | own


def log_base(scales: Arguments) -> float:
    """The base of a logarithmic scale; 0 for a plain one."""
    log = scales.get("log", False)
    return 10 if log is True else np.e if log == "e" else float(as_doubles(log)[0])


def _limits(shown: list[Value], given: Value, scales: Arguments) -> Value:
    """An axis's ends, or the names of its categories."""
    if given is not None:
        return (
            given
            if is_character(given) or not log_base(scales)
            else Double(np.log(as_doubles(given)) / np.log(log_base(scales)))
        )
    if is_factor(shown[0]):
        return Character(levels_of(shown[0]))
    numbers = np.concatenate([numbers_of(values) for values in shown])
    numbers = numbers[np.isfinite(numbers)]
    low, high = (numbers.min(), numbers.max()) if len(numbers) else (0.0, 1.0)
    margin = (_PADDING * (high - low) if scales.get("axs") != "i" else 0) if high > low else 0.5
    return Double(
        [low - margin, high + margin],
        keep_attrs(shown[0], ("class", "tzone")) if inherits(shown[0], "Date", "POSIXct") else None,
    )


def _automatic_key(wanted: Value, groups: Value, parts: Arguments) -> Value:
    if wanted is None or wanted is False or (groups is None and field(wanted, "text") is None):
        return None
    given = fields(wanted)
    space = (
        "inside" if {"x", "y", "corner"} & set(given) else "top" if "columns" in given else "right"
    )
    return make_list(
        {"text": call("levels", call("as.factor", groups)), "space": space} | parts | given
    )


def make_trellis(
    ctx: Context,
    variables: Variables,
    panel: str,
    extent: Extent,
    key_parts: Arguments | None = None,
    **common: Value,
) -> Value:
    """The object that printing draws. `common` are further arguments of the panel function."""
    options, kept = variables.options, variables.kept
    for name in _UNSUPPORTED:
        if options.get(name) not in (None, False):
            raise unsupported(f"'{name}' in a lattice plot")
    scales = {
        axis: variables.scales.get(axis, {}) | _axis_scales(options.get("scales"), axis)
        for axis in "xy"
    }
    data = {"x": variables.x, "y": variables.y}
    dropping = as_bool(options.get("drop.unused.levels", True))

    def among_kept(values: Value) -> Value:
        return (
            call("[", values, kept, drop=dropping) if is_factor(values) else call("[", values, kept)
        )

    data = {axis: among_kept(values) for axis, values in data.items() if values is not None}
    data |= {
        axis: call("log", data[axis], base) for axis in data if (base := log_base(scales[axis]))
    }
    conditions = {name: among_kept(factor) for name, factor in variables.conditions.items()}
    levels, rows = [], [np.arange(kept.sum()) + 1]
    for labels, masks in map(memberships, conditions.values()):
        levels.append(labels)
        rows = [at[inside[at - 1]] for inside in masks for at in rows]
    shape = [len(labels) for labels in levels] or [1]
    numbers = np.flatnonzero(kept) + 1
    packets = [
        {axis: call("[", values, at) for axis, values in data.items()}
        | {"subscripts": Integer(numbers[at - 1])}
        for at in rows
    ]
    common = {
        name: value
        for name, value in options.items()
        if name not in (*_DISPLAY, *_CONSUMED, *_UNSUPPORTED)
    } | common
    common |= {} if variables.groups is None else {"groups": variables.groups}
    needs: list[Arguments] = [
        dict(zip(("xlim", "ylim"), extent(packet | common), strict=True)) for packet in packets
    ]
    if options.get("prepanel") is not None:
        needs = [
            need | fields(call_panel(options["prepanel"], packet | common))
            for need, packet in zip(needs, packets, strict=True)
        ]
    result = {
        "formula": force(ctx.args[0]),
        "call": Call(Symbol(ctx.generic), ctx.call.args, ctx.call.names),
    }
    result |= {"xlab": variables.xlab, "ylab": variables.ylab, "panel": panel}
    result |= {name: options[name] for name in _DISPLAY if name in options}
    for axis in "xy":
        shown, given = (
            [need[axis + "lim"] for need in needs],
            options.get(axis + "lim", scales[axis].get("limits")),
        )
        relation = scales[axis].get("relation", "same")
        if relation == "sliced":
            raise unsupported('relation = "sliced"')
        each = given.data if isinstance(given, List) else [given]
        free = (
            [
                _limits([values], each[at % len(each)], scales[axis])
                for at, values in enumerate(shown)
            ]
            if relation == "free"
            else None
        )
        result |= {
            f"{axis}.limits": free or _limits(shown, each[0], scales[axis]),
            f"{axis}.scales": scales[axis],
        }
    sizes = np.array([float(len(at)) for at in rows])
    result["condlevels"] = (
        dict(zip(conditions, map(Character, levels), strict=True)) if conditions else ["1"]
    )
    result["packet.sizes"] = (
        make_array(sizes.reshape(shape, order="F"), levels, list(conditions))
        if conditions
        else sizes
    )
    result["auto.key"] = _automatic_key(options.get("auto.key"), variables.groups, key_parts or {})
    return make_list(result | {"panel.args.common": common, "panel.args": packets}, "trellis")


@builtin("dim.trellis")
def dim_trellis(x: Value) -> Value:
    """How many levels each conditioning variable has."""
    return Integer([length_of(levels) for levels in field(x, "condlevels").data])


@builtin("dimnames.trellis")
def dimnames_trellis(x: Value) -> Value:
    """The levels of the conditioning variables."""
    return field(x, "condlevels")


@builtin("update.trellis")
def update_trellis(object: Value, dots: Dots = NO_DOTS) -> Value:
    """A lattice plot with some of its arguments changed."""
    parts, changes = fields(object), dots.named()
    common = fields(parts["panel.args.common"])
    for name, value in changes.items():
        if name in _UNSUPPORTED or name in ("groups", "subset", "prepanel", "data"):
            raise unsupported(f"updating '{name}' of a lattice plot")
        if name in ("xlim", "ylim"):
            parts[f"{name[0]}.limits"] = _limits([], value, fields(parts[f"{name[0]}.scales"]))
        elif name == "scales":
            for axis in "xy":
                if {"log", "relation", "limits"} & set(own := _axis_scales(value, axis)):
                    raise unsupported("updating the limits or transformation in 'scales'")
                parts[f"{axis}.scales"] = fields(parts[f"{axis}.scales"]) | own
        elif name == "auto.key":
            parts[name] = _automatic_key(value, common.get("groups"), fields(parts[name]))
        else:
            (parts if name in _DISPLAY else common)[name] = value
    return make_list(parts | {"panel.args.common": common}, "trellis")


@builtin("summary.trellis")
def summary_trellis(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The call of a lattice plot, and how many observations each panel has."""
    return make_list(
        {name: field(object, name) for name in ("call", "packet.sizes")}, "summary.trellis"
    )


@builtin("print.summary.trellis", visible=False)
def print_summary_trellis(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print the summary of a lattice plot."""
    write("\nCall:\n")
    call("print", field(x, "call"))
    write("\nNumber of observations:\n")
    call("print", field(x, "packet.sizes"))
    return x
