"""`lapply` and its relatives."""

from __future__ import annotations

from itertools import cycle, islice
from typing import Literal

import numpy as np

from minir.runtime import Builtin, Context, Promise, builtin, call
from minir.runtime.dispatch import apply
from minir.runtime.promises import is_missing
from minir.values import (
    BOXES,
    DOTS,
    MISSING,
    NO_DOTS,
    Call,
    Character,
    Closure,
    Definition,
    Dots,
    Environment,
    Function,
    Integer,
    LazyDots,
    List,
    Missing,
    RError,
    Symbol,
    Value,
    Vector,
    as_bool,
    as_int,
    as_strings,
    box,
    class_of,
    coerce,
    current,
    dim_of,
    get_attr,
    is_character,
    is_object,
    length_of,
    make_call,
    names_of,
    type_of,
    warn,
)

from .iteration import (
    all_results,
    as_sequence,
    joined,
    names_attribute,
    results_over,
    simplified,
    stacked,
)

_WIDENS_TO = {"logical": 0, "integer": 1, "double": 2, "complex": 3}


def _named(results: list[Value], names: Value) -> List:
    return List(results, None if names is None else {"names": box(names)})


def _result_names(x: Value, use_text: bool) -> Value:
    names = names_attribute(x)
    return box(x).with_attrs(None) if names is None and use_text and is_character(x) else names


def _simplify(results: List, simplify: Value) -> Value:
    if type(simplify) is not str and not as_bool(simplify, "simplify"):
        return results
    return simplified(results, simplify == "array")


@builtin("lapply")
def lapply(ctx: Context, X: Value, FUN: Function, dots: LazyDots = NO_DOTS) -> List:
    """Call a function on each element, and return the results as a list.

    X: a vector, list or data frame.
    FUN: the function; `...` gives it further arguments.

    Example:
        lapply(list(a = 1:3, b = 4:9), mean)
    """
    x = as_sequence(X)
    return _named(all_results(x, FUN, dots, ctx.env), names_attribute(x))


@builtin("sapply")
def sapply(
    ctx: Context,
    X: Value,
    FUN: Function,
    dots: LazyDots = NO_DOTS,
    simplify: Value = True,
    USE_NAMES: bool = True,
) -> Value:
    """Call a function on each element, and simplify the results to a vector or matrix.

    X: a vector, list or data frame.
    FUN: the function; `...` gives it further arguments.
    simplify: FALSE keeps the list; "array" stacks matrices.
    USE.NAMES: whether strings in `X` name their results.

    Example:
        sapply(1:4, function(n) n^2)
    """
    results = lapply(ctx, X, FUN, dots)
    if USE_NAMES and not results.attrs and is_character(X):
        results = _named(results.data, _result_names(X, True))
    return _simplify(results, simplify)


def _check_result(result: Value, template: Vector, position: int) -> None:
    if length_of(result) != len(template):
        raise RError(
            f"values must be length {len(template)},\n"
            f" but FUN(X[[{position}]]) result is length {length_of(result)}"
        )
    kind = type_of(result)
    if kind != template.kind and _WIDENS_TO.get(kind, 9) > _WIDENS_TO.get(template.kind, -1):
        raise RError(
            f"values must be type '{template.kind}',\n"
            f" but FUN(X[[{position}]]) result is type '{kind}'"
        )


@builtin("vapply")
def vapply(
    ctx: Context,
    X: Value,
    FUN: Function,
    FUN_VALUE: Value,
    dots: LazyDots = NO_DOTS,
    USE_NAMES: bool = True,
) -> Value:
    """Call a function on each element, checking each result against a template.

    FUN.VALUE: a value of the type and length that each result must have.

    Example:
        vapply(list(1:3, 4:9), length, integer(1))
    """
    template, x = box(FUN_VALUE), as_sequence(X)
    if not isinstance(template, Vector):
        raise RError("'FUN.VALUE' must be a vector")
    size, kind = len(template), type(template)
    scalar = next((plain for plain in BOXES if BOXES[plain] is kind and size == 1), None)
    results: list[Value] = []
    for result in all_results(x, FUN, dots, ctx.env):
        if type(result) is not scalar:
            _check_result(result, template, len(results) + 1)
            result = coerce(result, kind)
        results.append(result)
    bare = [part if type(part) is scalar else part.with_attrs(None) for part in results]
    flat = joined(bare) if bare and size else kind([])
    names = _result_names(x, True) if USE_NAMES else None
    if size == 1:
        return flat.with_attrs(None if names is None else {"names": names})
    shape, inner = dim_of(template), None
    for model in (template, *results[:1]) if USE_NAMES else ():
        if inner is None and shape:
            inner = get_attr(model, "dimnames")
            inner = inner and inner.with_attrs(None)
        elif inner is None and names_of(model) is not None:
            inner = List([names_attribute(model)])
    return stacked(flat, shape or (size,), inner, len(results), names if results else None)


@builtin("replicate")
def replicate(ctx: Context, n: Value, expr: Promise, simplify: Value = "array") -> Value:
    """Evaluate an expression again and again, as a simulation does.

    n: how many times.
    expr: the expression, which usually draws random numbers.
    simplify: FALSE keeps the results as a list.

    Example:
        replicate(3, mean(runif(10)))
    """
    if length_of(n) != 1 or as_int(n, "length") < 0:
        raise RError("invalid 'length' argument", make_call("integer", Symbol("n")))
    function = Closure(Definition({"...": MISSING}, expr.expr), expr.env)
    zeros = Integer(np.zeros(as_int(n), np.int32))
    return _simplify(List(all_results(zeros, function, NO_DOTS, ctx.env)), simplify)


@builtin("simplify2array")
def simplify2array(x: Value, higher: bool = True, except_: Value = MISSING) -> Value:
    """Stack a list of results of equal shape into a vector, matrix or array."""
    keep_single = except_ is not MISSING and "1" not in as_strings(except_)
    if not isinstance(x, List):
        return x
    if len(dim_of(x) or ()) == 1:
        x = _named(x.data, names_attribute(x))
    return simplified(x, higher, keep_single)


def _elements(x: Value) -> list[Value]:
    if not is_object(x):
        return as_sequence(x).items()
    return [call("[[", x, at + 1) for at in range(call("length", x))]


def _map(function: Function, dots: Dots, more: Value, caller: Environment) -> list[Value]:
    if more is not None and not isinstance(more, List):
        raise RError("argument 'MoreArgs' of 'mapply' is not a list")
    columns = [_elements(value) for value in dots.values]
    if not columns or not all(columns):
        return []
    count = max(map(len, columns))
    fixed = [] if more is None else more.data
    names = (*dots.names, *(names_of(more) or [""] * len(fixed)))
    exprs = [
        make_call("[[", make_call("[[", Symbol("dots"), at + 1), 1) for at in range(len(columns))
    ]
    shown = Call(function, [*exprs, *fixed], names)
    env = Environment(caller, {"dots": List(dots.values)})
    envs = [env] * len(exprs)
    definition = function.definition if type(function) is Closure else None
    results: list[Value] = []
    for row in islice(zip(*map(cycle, columns), strict=False), count):
        args = (
            map(Promise, exprs, envs, row) if not definition or definition.keeps_promises else row
        )
        results.append(apply(function, [*args, *fixed], names, shown, env))
    if any(count % len(column) for column in columns):
        warn("longer argument not a multiple of length of shorter")
    return results


@builtin("mapply")
def mapply(
    ctx: Context,
    FUN: Function,
    dots: Dots = NO_DOTS,
    MoreArgs: Value = None,
    SIMPLIFY: Value = True,
    USE_NAMES: bool = True,
) -> Value:
    """Call a function on the first elements of several vectors, then the second, and so on.

    MoreArgs: a list of arguments that are the same in every call.

    Example:
        mapply(rep, 1:3, 3:1)
    """
    results = _map(FUN, dots, MoreArgs, ctx.env)
    names = _result_names(dots.values[0], True) if USE_NAMES and dots else None
    if names is not None:
        names = Character((as_strings(names) + [None] * len(results))[: len(results)])
    return _simplify(_named(results, names), SIMPLIFY)


@builtin(".mapply")
def bare_mapply(ctx: Context, FUN: Function, dots_: List, MoreArgs: Value) -> Value:
    """`mapply` on a list of vectors, without names or simplification."""
    return List(_map(FUN, Dots(dots_.data, names_of(dots_)), MoreArgs, ctx.env))


@builtin("Map")
def map_(ctx: Context, f: Function, dots: Dots = NO_DOTS) -> Value:
    """Call a function on corresponding elements of several vectors, and return a list.

    Example:
        Map(function(x, y) x + y, 1:2, 3:4)
    """
    more = dots.get("MoreArgs")
    use_names = as_bool(dots.get("USE.NAMES", True))
    return mapply(ctx, f, dots.without("MoreArgs", "USE.NAMES"), more, False, use_names)


@builtin("Vectorize")
def vectorize(
    FUN: Function,
    vectorize_args: Character | Missing = MISSING,
    SIMPLIFY: Value = True,
    USE_NAMES: bool = True,
) -> Value:
    """A version of a function that works through vector arguments element by element."""
    formals = FUN.formals() if FUN.kind == "closure" else {}
    known = [name for name in formals if name != "..."]
    varying = known if vectorize_args is MISSING else as_strings(vectorize_args)
    if not varying:
        return FUN
    if not set(varying) <= set(known):
        raise RError("must specify names of formal arguments for 'vectorize'")

    def each(ctx: Context) -> Value:
        frame: Value = ctx.env
        given = [(name, frame.get(name)) for name in known if not is_missing(frame, name)]
        extra = frame.get("...", NO_DOTS)
        vectors = Dots(*zip(*((v, n) for n, v in given if n in varying), strict=True))
        fixed = Dots(*zip(*((v, n) for n, v in given if n not in varying), strict=True))
        return mapply(ctx, FUN, vectors, call("list", fixed, extra), SIMPLIFY, USE_NAMES)

    env = Environment(getattr(FUN, "env", None) or current().global_env)
    env.set(".each", Builtin(each))
    return Closure(Definition(formals, make_call(".each")), env)


@builtin("eapply")
def eapply(
    ctx: Context,
    env: Environment,
    FUN: Function,
    dots: LazyDots = NO_DOTS,
    all_names: bool = False,
    USE_NAMES: bool = True,
) -> Value:
    """Call a function on each variable of an environment."""
    results = lapply(ctx, call("as.list.environment", env, all_names=all_names), FUN, dots)
    return results if USE_NAMES else results.with_attrs(None)


@builtin("rapply")
def rapply(
    ctx: Context,
    object: Value,
    f: Function,
    classes: Value = "ANY",
    deflt: Value = None,
    how: Literal["unlist", "replace", "list"] = "unlist",
    dots: LazyDots = NO_DOTS,
) -> Value:
    """Call a function on the leaves of a nested list."""
    if not isinstance(object, List):
        raise RError("'object' must be a list or expression")
    wanted = set(as_strings(classes))
    shown = Call(Symbol("f"), (Symbol("X"), DOTS))

    def visit(node: Value) -> Value:
        if isinstance(node, List):
            parts = [visit(part) for part in node.data]
            if how == "replace":
                return type(node)(parts, node.attrs)
            return _named(parts, names_attribute(node))
        if "ANY" in wanted or wanted.intersection(class_of(node)):
            return next(results_over([node], f, dots, ctx.env, node, shown))
        return node if how == "replace" else deflt

    return call("unlist", visit(object)) if how == "unlist" else visit(object)
