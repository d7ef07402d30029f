"""Running the methods of formal generic functions."""

from __future__ import annotations

from collections.abc import Sequence

from minir.runtime import Builtin, Context, Frame, Promise, builtin, force
from minir.runtime.dispatch import Dispatch, apply
from minir.runtime.lookup import function_named
from minir.runtime.matching import match_names
from minir.runtime.promises import is_missing
from minir.values import (
    DOTS,
    MISSING,
    NO_DOTS,
    Call,
    Closure,
    Environment,
    Function,
    LazyDots,
    RError,
    Symbol,
    Value,
    as_str,
    as_strings,
    class_of,
    current,
    get_attr,
    make_call,
)

from .generics import describe_signature
from .registry import Generic, argument_classes, registry


def _argument(frame: Environment, name: str) -> Value:
    if is_missing(frame, name):
        return MISSING
    return force(frame.vars["..."].values[0]) if name == "..." else frame.get(name)


def _run(
    method: Function,
    name: str,
    args: Sequence[Value],
    names: tuple[str, ...],
    call: Call,
    env: Environment,
) -> Value:
    is_plain = type(method) is Builtin and method.dispatch == "generic"
    return apply(method, args, names, call, env, None if is_plain else Dispatch(name, name, ()))


@builtin("standardGeneric", visible=None, primitive=True)
def standard_generic(ctx: Context, f: str) -> Value:
    """Choose and run a method; the body of a formal generic function."""
    frame, generic = ctx.env, registry().generics.get(f)
    if generic is None or not isinstance(frame, Frame):
        raise RError(
            f'call to standardGeneric("{f}") apparently not from the body of that generic function'
        )
    values = [_argument(frame, name) for name in generic.parameters[: generic.width]]
    choice = registry().choose(generic, values)
    if choice is None:
        classes = tuple(argument_classes(value)[0] for value in values)
        raise RError(
            f"unable to find an inherited method for function ‘{f}’ for signature "
            f"‘{describe_signature(generic, classes, ' = ')}’",
            None,
        )
    result = _run(choice.method, f, frame.args, frame.names, frame.call, frame.caller)
    _check_value(generic, result)
    return result


def _check_value(generic: Generic, result: Value) -> None:
    wanted = generic.value_classes
    if wanted and not any(registry().is_instance(result, name) for name in wanted):
        expected = " or ".join(f"“{name}”" for name in wanted)
        raise RError(
            f"invalid value from generic function ‘{generic.name}’, "
            f"class “{class_of(result)[0]}”, expected {expected}"
        )


def _method_frame(env: Environment, caller: str) -> Frame:
    for frame in env.chain():
        if isinstance(frame, Frame) and get_attr(frame.function, "defined") is not None:
            return frame
    raise RError(f"{caller}() called from outside a method dispatch")


def _generic_name(frame: Frame) -> str:
    return frame.dispatch.generic if frame.dispatch else as_str(get_attr(frame.function, "generic"))


def _forwarded(ctx: Context, frame: Frame, dots: LazyDots) -> tuple[list[Value], tuple[str, ...]]:
    """The arguments of a call of `callNextMethod`; with none, the method's own."""
    if ctx.call.args:
        return dots.values, dots.names
    args = list(frame.args)
    for name, at in match_names(tuple(frame.function.formals()), frame.names).positions.items():
        if not is_missing(frame, name):
            args[at] = Promise(Symbol(name), frame)
    return args, frame.names


@builtin("callNextMethod")
def call_next_method(ctx: Context, dots: LazyDots = NO_DOTS) -> Value:
    """Run the method that this one overrides; by default, on the same arguments."""
    frame = _method_frame(ctx.env, "callNextMethod")
    generic = registry().generics[as_str(get_attr(frame.function, "generic"))]
    name, defined = _generic_name(frame), as_strings(get_attr(frame.function, "defined"))
    classes = tuple((kind,) for kind in generic.padded(tuple(defined)))
    while defined and defined[-1] == "ANY":
        defined.pop()
    choice = registry().select(generic, classes, tuple(defined))
    method = choice.method if choice else None if generic.function else current().builtin(name)
    if method is None:
        raise RError("no next method available")
    args, names = _forwarded(ctx, frame, dots)
    if type(method) is not Closure and name in ("$", "$<-"):
        args[1] = force(args[1])
    shown = make_call(name, Symbol("value"), DOTS) if name == "initialize" else frame.call
    return _run(method, name, args, names, shown, ctx.env)


@builtin("callGeneric", visible=None)
def call_generic(ctx: Context, dots: LazyDots = NO_DOTS) -> Value:
    """In a method for a group such as "Arith", call the function that was asked for."""
    frame = _method_frame(ctx.env, "callGeneric")
    function = function_named(ctx.env, _generic_name(frame), ctx.call)
    return apply(function, *_forwarded(ctx, frame, dots), ctx.call, ctx.env)
