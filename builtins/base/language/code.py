"""Building and taking apart calls and functions."""

from __future__ import annotations

from collections.abc import Iterator

from minir.runtime import Context, builtin, match_function
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Character,
    Closure,
    Definition,
    Dots,
    Environment,
    Expression,
    Function,
    List,
    Missing,
    Pairlist,
    RError,
    Symbol,
    Value,
    current,
    fields,
    make_list,
    names_of,
    unbox,
)

from .frames import frame_numbered
from .signatures import shown_formals


@builtin("call", primitive=True)
def call_(name: Value, dots: Dots = NO_DOTS) -> Value:
    """An unevaluated call of the named function on the given values."""
    if type(name) is not str:
        raise RError("first argument must be a character string")
    return Call(Symbol(name), dots.values, dots.names)


@builtin("as.call", primitive=True, dispatch="internal")
def as_call(x: Value) -> Value:
    """A call from a list of a function and its arguments."""
    if type(x) is Call:
        return x
    if not isinstance(x, List) or not len(x):
        raise RError("invalid argument list")
    names = names_of(x)
    return Call(x.data[0], [unbox(arg) for arg in x.data[1:]], names and names[1:])


def _function(ctx: Context, fun: Value) -> Value:
    if fun is MISSING:
        return getattr(frame_numbered(0, ctx.env), "function", None)
    return match_function(fun, ctx.env) if type(fun) is str else fun


@builtin("formals")
def formals(ctx: Context, fun: Value = MISSING, envir: Value = None) -> Value:
    """A function's parameters and their defaults."""
    fun = _function(ctx, fun)
    if not isinstance(fun, Function) or fun.kind != "closure" or not fun.formals():
        return None
    listed = make_list(shown_formals(fun))
    return Pairlist(listed.data, listed.attrs)


@builtin("body")
def body(ctx: Context, fun: Value = MISSING) -> Value:
    """The code of a function that is written in R."""
    fun = _function(ctx, fun)
    return fun.definition.body if type(fun) is Closure else None


def _written_in_r(fun: Value) -> Closure:
    if type(fun) is not Closure:
        raise RError("only a function that is written in R can be changed")
    return fun


@builtin("formals<-")
def set_formals(fun: Value, envir: Environment | Missing = MISSING, value: Value = None) -> Value:
    """Change a function's parameters."""
    definition = Definition(fields(value), _written_in_r(fun).definition.body)
    return Closure(definition, fun.env if envir is MISSING else envir)


@builtin("body<-")
def set_body(fun: Value, envir: Environment | Missing = MISSING, value: Value = None) -> Value:
    """Change a function's code."""
    code = value.data[0] if type(value) is Expression else value
    definition = Definition(_written_in_r(fun).definition.formals, code)
    return Closure(definition, fun.env if envir is MISSING else envir)


@builtin("args")
def args(ctx: Context, name: Value) -> Value:
    """A function's parameters, shown as a function with an empty body."""
    fun = _function(ctx, name)
    if not isinstance(fun, Function):
        return None
    return Closure(Definition(shown_formals(fun), None), current().global_env)


@builtin("as.function", dispatch="generic")
def as_function(
    ctx: Context, x: Value, envir: Environment | Missing = MISSING, dots: Dots = NO_DOTS
) -> Value:
    """A function from a list of its parameters and, last, its body."""
    if isinstance(x, Function):
        return x
    if not isinstance(x, List) or not len(x):
        raise RError("list argument expected")
    parameters = dict(zip(names_of(x) or (), x.data[:-1], strict=False))
    return Closure(Definition(parameters, x.data[-1]), ctx.env if envir is MISSING else envir)


def symbols_in(expr: Value, functions: bool) -> Iterator[str]:
    """The names in some code, left to right; those of called functions only if asked."""
    pending = [expr]
    while pending:
        part = pending.pop()
        if type(part) is Symbol:
            yield part.name
        elif type(part) is Call:
            pending += reversed(part.args)
            pending += [part.function] if functions else []
        elif type(part) is Expression:
            pending += reversed(part.data)


@builtin("all.names")
def all_names(
    expr: Value, functions: bool = True, max_names: int = -1, unique: bool = False
) -> Value:
    """The names that occur in an expression."""
    names = symbols_in(expr, functions)
    listed = list(dict.fromkeys(names) if unique else names)
    return Character(listed if max_names < 0 else listed[:max_names])


@builtin("all.vars")
def all_vars(
    expr: Value, functions: bool = False, max_names: int = -1, unique: bool = True
) -> Value:
    """The variables that occur in an expression or formula."""
    return all_names(expr, functions, max_names, unique)


@builtin("enquote")
def enquote(cl: Value) -> Value:
    """A call of `quote` on a value."""
    return Call(Call(Symbol("::"), [Symbol("base"), Symbol("quote")]), [cl])


@builtin(".Primitive", primitive=True)
def primitive(name: str) -> Value:
    """The primitive function of a name."""
    return current().builtin(name)
