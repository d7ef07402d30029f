"""Calling a function on each of many values, and simplifying the results."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from minir.runtime import Builtin, Promise, call
from minir.runtime.closures import call_closure
from minir.runtime.control import loop_items
from minir.runtime.dispatch import apply
from minir.values import (
    BOXES,
    DOTS,
    Atomic,
    Call,
    Character,
    Closure,
    Dots,
    Environment,
    Expression,
    Function,
    Integer,
    List,
    Symbol,
    Value,
    Vector,
    box,
    current,
    dim_of,
    get_attr,
    is_object,
    length_of,
    make_call,
    names_of,
)

FUN, X, INDEX = Symbol("FUN"), Symbol("X"), Symbol("i")
EACH_ELEMENT = Call(FUN, (make_call("[[", X, INDEX), DOTS))
_TRIAL_CALLS = 50


def as_sequence(x: Value) -> Vector:
    """The vector whose elements `lapply` visits."""
    x = box(x)
    return x if isinstance(x, Vector) and not is_object(x) else call("as.list", x)


def names_attribute(x: Value) -> Value:
    names = names_of(x)
    return None if names is None else get_attr(x, "names") or Character(names)


def direct_runner(function: Function, others: Sequence[Value] = ()) -> Callable[..., Value] | None:
    """For a builtin that cannot see how its arguments were written, what runs it on values
    without a class, with no promises or dispatch."""
    if type(function) is not Builtin or not function.eager or others:
        return None
    is_blind = function.primitive or not (function.takes_context or "..." in function.formal_names)
    return function.run if is_blind else None


def results_over(
    values: Iterable[Value],
    function: Function,
    dots: Dots,
    caller: Environment,
    source: Value = None,
    shown: Call = EACH_ELEMENT,
) -> Iterator[Value]:
    """`function(value, ...)` for each value. Errors and `substitute` see the call `shown`."""
    variables = {"X": source, "FUN": function, "...": dots}
    env = Environment(caller, variables)
    expr, rest, names = shown.args[0], dots.values, ("", *dots.names)
    if type(function) is Closure:
        definition = function.definition
        for variables["i"], value in enumerate(values, 1):
            # Once compiled, a body is known not to ask how its argument was written.
            if definition.keeps_promises or type(value) not in BOXES:
                value = Promise(expr, env, value)
            yield call_closure(function, [value, *rest], names, shown, env)
        return
    direct = direct_runner(function, rest)
    for variables["i"], value in enumerate(values, 1):
        if direct and (type(value) in BOXES or not is_object(value)):
            yield direct([value, *rest], names, shown, env)
        else:
            yield apply(function, [Promise(expr, env, value), *rest], names, shown, env)


def all_results(x: Vector, function: Function, dots: Dots, caller: Environment) -> list[Value]:
    """The results over a whole vector. After the first few, native code may take over."""
    results = results_over(loop_items(x, EACH_ELEMENT), function, dots, caller, x)
    first = list(islice(results, _TRIAL_CALLS))
    if (
        len(x) > _TRIAL_CALLS
        and type(function) is Closure
        and isinstance(x, Atomic)
        and current().compiles
    ):
        from minir.compiler.mapping import native_results

        return first + (native_results(function, x, dots, first, caller) or list(results))
    return first + list(results)


def joined(parts: list[Value]) -> Value:
    """`unlist(parts, recursive = FALSE)` without names."""
    kinds = set(map(type, parts))
    if len(kinds) == 1:
        kind = kinds.pop()
        if kind in BOXES:
            return BOXES[kind](parts)
        if issubclass(kind, Atomic) and not is_object(parts[0]):
            return kind(np.concatenate([part.data for part in parts]))
    return box(call("unlist", List(parts), recursive=False, use_names=False))


def simplified(results: List, higher: bool = False, keep_single: bool = False) -> Value:
    """Results of equal length as a vector or matrix or, with `higher`, an array."""
    parts, names = results.data, get_attr(results, "names")
    if not parts:
        return results
    all_scalars = BOXES.keys() >= set(map(type, parts))
    lengths = {1} if all_scalars else set(map(_length, parts))
    size = lengths.pop()
    if lengths or not size:
        return results
    if size == 1 and not keep_single:
        if all_scalars:
            return joined(parts).with_attrs(None if names is None else {"names": names})
        flat = call("unlist", results, recursive=False)
        return flat if length_of(flat) == len(parts) else results
    flat = joined(parts)
    if is_object(flat):
        flat = box(call("as.vector", flat))
    shape = dim_of(parts[0]) if higher else None
    if shape is not None and all(dim_of(part) == shape for part in parts):
        inner = get_attr(parts[0], "dimnames")
    else:
        shape, inner = (size,), List([names_attribute(parts[0])])
    if len(flat) != math.prod(shape) * len(parts):
        return results
    return stacked(flat, shape, inner, len(parts), names)


def _length(value: Value) -> int:
    is_classed_list = isinstance(value, List) and type(value) is not Expression and is_object(value)
    return call("length", value) if is_classed_list else length_of(value)


def stacked(flat: Vector, shape: tuple[int, ...], inner: Value, count: int, names: Value) -> Value:
    """`count` results of one shape, labelled by the dimnames `inner`, along a last dimension."""
    attrs: dict[str, Value] = {"dim": Integer((*shape, count))}
    labels = [*(inner.data if inner else [None] * len(shape)), names]
    if any(part is not None for part in labels):
        titles = names_of(inner)
        attrs["dimnames"] = List(
            [box(part) for part in labels], {"names": Character([*titles, ""])} if titles else None
        )
    return flat.with_attrs(attrs)
