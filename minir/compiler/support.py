"""What compiled code calls when its inline test fails."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from minir.runtime.arithmetic import BINARY, UNARY
from minir.runtime.calls import promise_arguments
from minir.runtime.closures import Frame
from minir.runtime.dispatch import apply, classes_to_try, find_method
from minir.runtime.extraction import extract, extract_field, extract_one
from minir.runtime.lookup import variable
from minir.runtime.promises import Promise, is_missing
from minir.values import (
    MISSING,
    UNBOUND,
    Binding,
    Call,
    Character,
    Closure,
    Double,
    Environment,
    Function,
    Integer,
    List,
    Logical,
    Value,
    current,
    is_data_frame,
    is_object,
    unbox,
)

from .ownership import Owned, cell_position, is_plain_for, position_of

NUMBERS = frozenset({float, int, bool})
SCALARS = NUMBERS | {str}
ATOMICS = frozenset({Double, Integer, Logical, Character})
VALUES = SCALARS | ATOMICS | {List, Closure, Environment, Frame, type(None)}
"""The usual types of variable that need no second look."""
HOLDERS = VALUES | {Owned}


def resolve(binding: Value, env: Environment, name: str) -> Value:
    """A variable's value, given what a first look found."""
    if type(binding) is not Promise or env.vars.get(name) is not binding:
        return variable(env, name)
    value = binding.force()
    may_replace = type(env) is Frame and not env.function.definition.keeps_promises
    if may_replace and env.vars.get(name) is binding and type(env.vars) is dict:
        env.vars[name] = value
    return value


def resolve_holder(binding: Value, env: Environment, name: str) -> Value:
    """As `resolve`, but an `Owned` vector stays owned."""
    if binding is UNBOUND and (home := env.owner(name)) is not None:
        found = home.vars[name]
        if type(found) in HOLDERS:
            return found
    return resolve(binding, env, name)


def resolve_optional(binding: Value, env: Environment, name: str) -> Value:
    """As `resolve`, but an argument that the caller left out gives `MISSING`."""
    return MISSING if is_missing(env, name, False) else resolve(binding, env, name)


def is_plain(env: Environment, name: str) -> bool:
    """Whether reading a variable runs no R code, and gives a value without a class."""
    home = env.owner(name)
    value = UNBOUND if home is None else home.vars[name]
    if isinstance(value, Promise):
        value = value.value
    elif type(value) is Owned:
        value = value.vector
    return type(value) in VALUES and not is_object(value)


def released(holder: Value) -> Value:
    return holder.release() if type(holder) is Owned else holder


def borrowed(holder: Owned) -> Value:
    """An owned vector for a builtin that only measures it."""
    vector = holder.vector
    return vector if not is_object(vector) or is_data_frame(vector) else holder.release()


def operator_site(call: Call, name: str) -> Callable[..., Value]:
    """The general form of one use of an operator."""
    interpreter = current()
    function = interpreter.builtin(name)

    def unary(x: Value, env: Environment) -> Value:
        if is_object(x):
            return apply(function, (x,), call.names, call, env)
        interpreter.builtin_call = call
        return UNARY[name](x)

    def binary(x: Value, y: Value, env: Environment) -> Value:
        if (type(x) not in SCALARS and getattr(x, "attrs", None) and is_object(x)) or (
            type(y) not in SCALARS and getattr(y, "attrs", None) and is_object(y)
        ):
            return apply(function, (x, y), call.names, call, env)
        interpreter.builtin_call = call
        return operate(x, y)

    if len(call.args) == 1:
        return unary
    operate = BINARY[name]
    return binary


def has_methods(holder: Value, operator: str, env: Environment) -> bool:
    """Whether a subscript operator dispatches on this value."""
    value = holder.vector if type(holder) is Owned else holder
    attrs = getattr(value, "attrs", None)
    return attrs is not None and "class" in attrs and not is_plain_for(operator, value, env)


def _element(holder: Owned, at: int, keeps_owned: bool) -> Value:
    """An element of an owned list, which may be an owned vector itself."""
    part = holder.parts.get(at)
    if part is None:
        return holder.vector.data[at]
    return part if keeps_owned and not part.readers else part.release()


def _variable(env: Environment, name: str, keeps_owned: bool) -> Value:
    value = env.vars.get(name)
    if not isinstance(value, Binding) or (keeps_owned and type(value) is Owned):
        return value
    return value.read(env, name)


def _generally(holder: Value, call: Call, function: Callable[..., Value], *args: Value) -> Value:
    current().builtin_call = call
    if type(holder) is not Owned:
        return function(holder, *args)
    vector = holder.vector
    result = function(vector, *args)
    if result is vector or getattr(result, "data", None) is vector.data:
        holder.release()
    holder.parts.clear()
    return result


def read_subset(holder: Value, index: Value, call: Call) -> Value:
    """`x[index]`, where `x` has no method."""
    x = holder.vector if type(holder) is Owned else holder
    if type(x) in ATOMICS:
        if type(index) is float and 1 <= index < 2**31:
            index = int(index)
        if type(index) is int and 0 < index <= len(x.data):
            attrs = x.attrs
            if not attrs or (len(attrs) == 1 and "dim" in attrs):
                return x.data.item(index - 1) if type(x) is Double else x.item(index - 1)
    return _generally(holder, call, extract, (index,))


def read_stretch(holder: Value, stretch: Value, call: Call) -> Value:
    """`x[a:b]`, given what `loop_range` makes of `a:b`."""
    if type(stretch) is not range:
        return read_subset(holder, stretch, call)
    x, first, last = holder.vector if type(holder) is Owned else holder, stretch[0], stretch[-1]
    if type(x) in ATOMICS and not x.attrs and 1 <= first <= last <= len(x.data):
        return x.item(first - 1) if first == last else type(x)(x.data[first - 1 : last].copy())
    return read_subset(holder, unbox(Integer(np.arange(first, stretch.stop, stretch.step))), call)


def read_cells(holder: Value, indices: tuple[Value, ...], call: Call) -> Value:
    """`x[i, j, ...]`, where `x` has no method."""
    x = holder.vector if type(holder) is Owned else holder
    if type(x) in ATOMICS and len(indices) == 2 and x.attrs and len(x.attrs) == 1:
        at = cell_position(x, *indices)
        if at >= 0:
            return x.item(at)
    return _generally(holder, call, extract, indices)


def read_element(holder: Value, index: Value, call: Call, keeps_owned: bool) -> Value:
    """`x[[index]]`, where `x` has no method."""
    x: Any = holder.vector if type(holder) is Owned else holder
    if type(x) is List or (type(x) in ATOMICS and not is_object(x)):
        at = index - 1 if type(index) is int else position_of(x, index)
        if 0 <= at < len(x.data):
            if type(x) is not List:
                return x.item(at)
            return x.data[at] if x is holder else _element(holder, at, keeps_owned)
    elif isinstance(x, Environment) and type(index) is str:
        return _variable(x, index, keeps_owned)
    return _generally(holder, call, extract_one, (index,))


def field_site(call: Call, name: str, keeps_owned: bool) -> Callable[[Value, Environment], Value]:
    """One use of `x$name`. It remembers where the name was in the last list."""
    function = current().builtin("$")
    last_names, last_position = UNBOUND, -1

    def read(holder: Value, env: Environment) -> Value:
        nonlocal last_names, last_position
        x = holder.vector if type(holder) is Owned else holder
        attrs = getattr(x, "attrs", None)
        if attrs and "class" in attrs and not is_plain_for("$", x, env):
            args = [Promise(call.args[0], env, released(holder)), name]
            return apply(function, args, call.names, call, env)
        if type(x) is List and attrs:
            if attrs.get("names", x) is not last_names:
                last_names, last_position = attrs.get("names", x), position_of(x, name)
            if last_position >= 0:
                if x is holder:
                    return x.data[last_position]
                return _element(holder, last_position, keeps_owned)
        elif isinstance(x, Environment):
            return _variable(x, name, keeps_owned)
        return _generally(holder, call, extract_field, name)

    return read


def apply_to(function: Function, first: Value, call: Call, env: Environment) -> Value:
    """Make a call whose first argument has been evaluated; the others stay promises."""
    args, names = promise_arguments(call, env)
    args[0] = Promise(call.args[0], env, released(first))
    return apply(function, args, names, call, env)


def reaches(generic: str, value: Value, env: Environment, default: Function) -> bool:
    """Whether a generic dispatches to its built-in default method."""
    found = find_method(generic, (*classes_to_try(value), "default"), env)
    return found is not None and found[0] is default
