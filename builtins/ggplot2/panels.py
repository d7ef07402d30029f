"""The functions that describe facets and coordinates."""

from __future__ import annotations

from minir.runtime import Builtin, Context, builtin, call
from minir.values import (
    NO_DOTS,
    Call,
    Character,
    Dots,
    Environment,
    Function,
    List,
    RError,
    Symbol,
    Value,
    as_str,
    as_strings,
    coerce,
    current,
    fields,
    get_attr,
    inherits,
    is_call,
    is_character,
    make_list,
    names_of,
    set_class,
    unsupported,
)

from ..rlang.quosures import as_function
from ..scales.labels import label_wrap
from .aesthetics import quoted, title_of
from .layers import named_arguments


def _terms(expr: Value, env: Environment) -> list[Value]:
    if is_call(expr, "+", "*", "~"):
        return [term for arg in expr.args for term in _terms(arg, env)]
    return [] if expr is Symbol(".") else [quoted(expr, env)]


def _variables(given: Value, env: Environment) -> Value:
    if isinstance(given, List):
        pairs = list(zip(names_of(given) or [""] * len(given), given.data, strict=True))
    else:
        exprs = (
            [call("str2lang", text) for text in as_strings(given)]
            if is_character(given)
            else []
            if given is None
            else [given]
        )
        if any(type(expr) not in (Call, Symbol) for expr in exprs):
            raise RError("facets must be given as a formula or by `vars()`")
        pairs = [
            ("", term)
            for expr in exprs
            for term in _terms(expr, get_attr(expr, ".Environment") or env)
        ]
    return make_list([(name or title_of(term, ""), term) for name, term in pairs])


def _facet(kind: str, given: dict[str, Value], **variables: Value) -> Value:
    for name, allowed in (
        ("scales", ("fixed", "free", "free_x", "free_y")),
        ("space", ("fixed", "free", "free_x", "free_y")),
        ("dir", ("h", "v")),
        ("strip.position", ("top",)),
        ("switch", ()),
        ("axes", ("margins",)),
    ):
        if given.get(name) is not None and as_str(given[name]) not in allowed:
            raise unsupported(f'`{name} = "{as_str(given[name])}"` in `facet_{kind}()`')
    scales = as_str(given.get("scales") or "fixed")
    params = given | (variables if kind == "grid" else {"facets": variables["cols"]})
    params["free"] = {axis: scales in ("free", f"free_{axis}") for axis in "xy"}
    return make_list(
        given | variables | {"kind": kind, "params": params},
        f"Facet{kind.title()}",
        "Facet",
        "ggproto",
        "gg",
    )


@builtin("facet_wrap")
def wrapped_facets(ctx: Context, facets: Value, dots: Dots = NO_DOTS) -> Value:
    """Draw one panel for each value of a variable, wrapped into rows.

    facets: a formula such as `~ cyl`, or `vars(cyl)`.
    ...: `nrow`, `ncol`, `labeller`, and `scales = "free"` for separate axes.

    Example:
        library(ggplot2)
        ggplot(mtcars, aes(wt, mpg)) + geom_point() + facet_wrap(~cyl)
    """
    given = named_arguments(
        "facet_wrap", dots, "nrow ncol scales labeller drop dir strip.position axes"
    )
    return _facet("wrap", given, rows=_variables(None, ctx.env), cols=_variables(facets, ctx.env))


@builtin("facet_grid")
def grid_facets(
    ctx: Context, rows: Value = None, cols: Value = None, dots: Dots = NO_DOTS
) -> Value:
    """Draw a table of panels, by one variable down and another across.

    rows: a formula such as `am ~ cyl`, or `vars(am)`.
    cols: the variables across, from `vars()`.
    ...: `scales`, `space`, `labeller` and `margins`.

    Example:
        library(ggplot2)
        ggplot(mtcars, aes(wt, mpg)) + geom_point() + facet_grid(am ~ cyl)
    """
    given = named_arguments(
        "facet_grid", dots, "scales space labeller as.table switch drop margins axes facets"
    )
    rows = given.pop("facets", rows)
    if is_character(rows) and "~" in as_str(rows):
        rows = call("str2lang", rows)
    env = get_attr(rows, ".Environment") or ctx.env
    if is_call(rows, "~"):
        rows, cols = (None, *rows.args)[-2:]
    return _facet("grid", given, rows=_variables(rows, env), cols=_variables(cols, env))


@builtin("label_value", "label_both", "label_parsed", snake_case=True)
def strip_labeller(ctx: Context, labels: Value, multi_line: bool = True, sep: str = ": ") -> Value:
    """Label facets by their values, by names and values, or as mathematics."""
    texts = {name: call("as.character", values) for name, values in fields(labels).items()}
    if ctx.generic == "label_parsed":
        return [call("str2expression", text) for text in texts.values()]
    return [
        call("paste", name, text, sep=sep) if ctx.generic == "label_both" else text
        for name, text in texts.items()
    ]


def apply_labeller(labeller: Value, labels: Value) -> list[Value]:
    """For each faceting variable, its labels."""
    if is_character(labeller) and names_of(labeller):
        labeller = as_labeller(labeller)
    function = current().builtin(as_str(labeller)) if is_character(labeller) else labeller
    return list(coerce(call(function, labels), List).data)


@builtin("as_labeller")
def as_labeller(x: Value, default: Value = "label_value") -> Value:
    """A labeller from a named vector of labels, or from a function of the values."""

    def relabel(values: Value) -> Value:
        if isinstance(x, Function) or is_call(x, "~"):
            return call(as_function(x), call("as.character", values))
        table = fields(x)
        return Character(
            [as_str(table[text]) if text in table else text for text in as_strings(values)]
        )

    def labeller(labels: Value) -> Value:
        return apply_labeller(
            default, make_list({name: relabel(values) for name, values in fields(labels).items()})
        )

    return set_class(Builtin(labeller), "function", "labeller")


@builtin("labeller")
def variable_labeller(dots: Dots = NO_DOTS, _default: Value = "label_value") -> Value:
    """A labeller with its own labels for each faceting variable."""

    def one(name: str, values: Value) -> Value:
        own = dots.named().get(name, _default)
        is_whole = (
            inherits(own, "labeller")
            or own is _default
            or getattr(own, "name", "") in ("label_value", "label_both", "label_parsed")
        )
        return apply_labeller(own if is_whole else as_labeller(own), make_list({name: values}))[0]

    def labeller(labels: Value) -> Value:
        return [one(name, values) for name, values in fields(labels).items()]

    return set_class(Builtin(labeller), "function", "labeller")


@builtin("label_wrap_gen")
def label_wrap_gen(width: int = 25) -> Value:
    """A labeller that breaks long labels into lines."""
    return as_labeller(label_wrap(width))


_CARTESIAN = "xlim ylim expand clip"
_COORDINATES = {
    "cartesian": _CARTESIAN + " default ratio",
    "flip": _CARTESIAN,
    "fixed": "ratio " + _CARTESIAN,
    "equal": "ratio " + _CARTESIAN,
    "quickmap": _CARTESIAN,
    "polar": "theta start direction clip",
    "trans": "x y " + _CARTESIAN,
    "transform": "x y " + _CARTESIAN,
}


@builtin(
    "coord_cartesian",
    "coord_flip",
    "coord_fixed",
    "coord_equal",
    "coord_quickmap",
    "coord_polar",
    "coord_trans",
    "coord_transform",
)
def coordinate_system(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """How positions go on the page: zoomed, flipped, in a fixed ratio, or around a circle."""
    kind = ctx.generic.removeprefix("coord_")
    ratio = {"ratio": 1.0} if kind in ("fixed", "equal") else {}
    return make_list(
        {"kind": kind} | ratio | named_arguments(ctx.generic, dots, _COORDINATES[kind]),
        *{"flip": ["CoordFlip"], "polar": ["CoordPolar"]}.get(kind, []),
        *["CoordCartesian"] * (kind in ("cartesian", "flip", "fixed", "equal")),
        "Coord",
        "ggproto",
        "gg",
    )
