"""Quoting, substituting and evaluating code."""

from __future__ import annotations

from collections.abc import Callable

from minir.runtime import Context, Frame, Promise, builtin, call_with, evaluate, force
from minir.runtime.calls import apply_call
from minir.runtime.closures import argument_binding
from minir.runtime.conditions import Return
from minir.runtime.lookup import function_named
from minir.runtime.promises import expression_of
from minir.values import (
    DOTS,
    MISSING,
    NO_DOTS,
    UNBOUND,
    Binding,
    Call,
    Closure,
    Definition,
    Dots,
    Environment,
    Expression,
    Function,
    LazyDots,
    List,
    Missing,
    Pairlist,
    RError,
    Symbol,
    Value,
    as_int,
    coerce,
    current,
    dots_list,
    is_call,
    is_factor,
    is_numeric,
    length_of,
    make_call,
    names_of,
    type_of,
    unbox,
)

from .frames import frame_numbered, parent_of


@builtin("quote", primitive=True)
def quote(expr: Promise | Missing = MISSING) -> Value:
    """An expression itself, unevaluated."""
    return MISSING if expr is MISSING else expr.expr


@builtin("expression", primitive=True)
def expression(dots: LazyDots = NO_DOTS) -> Value:
    """A vector of unevaluated expressions; in a plot, each is drawn as mathematics.

    ...: the expressions.

    Example:
        plot(1:3, xlab = expression(sigma^2))
    """
    quoted = dots_list(Dots(dots.exprs, dots.names))
    return Expression(quoted.data, quoted.attrs)


@builtin("alist")
def alist(dots: LazyDots = NO_DOTS) -> Value:
    """A list of unevaluated arguments, which may be empty."""
    return dots_list(Dots(dots.exprs, dots.names))


def list_environment(data: Value, parent: Environment) -> Environment:
    """An environment that holds a list's named elements; of two with one name, the first."""
    pairs = zip(reversed(names_of(data) or ()), reversed(data.data), strict=False)
    return Environment(parent, {name: unbox(value) for name, value in pairs if name})


def _rewritten(expr: Value, rewrite: Callable[[Value], Dots | None]) -> Value:
    """Code with parts replaced: `rewrite` gives what stands in for a part, or `None`."""
    replacement = rewrite(expr)
    if replacement is not None and len(replacement) == 1:
        return replacement.values[0]
    if type(expr) is Pairlist:
        return Pairlist([_rewritten(part, rewrite) for part in expr.data], expr.attrs)
    if type(expr) is not Call:
        return expr
    args: list[Value] = []
    names: list[str] = []
    for name, arg in zip(expr.names, expr.args, strict=True):
        spliced = rewrite(arg) if arg is DOTS or is_call(arg, "..") else None
        args += [_rewritten(arg, rewrite)] if spliced is None else spliced.values
        names += [name] if spliced is None else spliced.names
    return Call(_rewritten(expr.function, rewrite), args, names, expr.attrs)


def substituted(expr: Value, env: Environment) -> Value:
    """R's `substitute`."""

    def rewrite(part: Value) -> Dots | None:
        if type(part) is not Symbol:
            return None
        binding = argument_binding(env, part.name)
        if isinstance(binding, Dots):
            return Dots([expression_of(arg) for arg in binding.values], binding.names)
        if binding is UNBOUND or (binding is MISSING and part is not expr):
            return None
        if isinstance(binding, Binding) and not isinstance(binding, Promise):
            binding = env.get(part.name)
        return Dots([expression_of(binding)])

    if expr is DOTS and (dots := rewrite(expr)) is not None:
        return dots.values[0] if dots else None
    if is_call(expr, "...") and (dots := rewrite(DOTS)) is not None:
        listed = dots_list(dots)
        return Pairlist(listed.data, listed.attrs) if dots else None
    return _rewritten(expr, rewrite)


@builtin("substitute", primitive=True)
def substitute(ctx: Context, expr: Promise | Missing = MISSING, env: Value = MISSING) -> Value:
    """An expression with variables replaced by their values, and arguments by what was typed."""
    if expr is MISSING:
        return MISSING
    if env is MISSING:
        env = ctx.env
    elif isinstance(env, List) or env is None:
        env = list_environment(coerce(env, List), current().base_env)
    elif not isinstance(env, Environment):
        raise RError("invalid environment specified")
    return expr.expr if env is current().global_env else substituted(expr.expr, env)


@builtin("bquote")
def bquote(ctx: Context, expr: Promise, where: Value = MISSING, splice: bool = False) -> Value:
    """Quote an expression, but evaluate the parts that are wrapped in `.()`."""
    env = ctx.env if where is MISSING else evaluation_env(where, ctx.env, ctx)

    def rewrite(part: Value) -> Dots | None:
        if is_call(part, "."):
            return Dots([evaluate(part.args[0], env)])
        if splice and is_call(part, ".."):
            values = coerce(evaluate(part.args[0], env), List)
            return Dots(values.data, names_of(values))
        return None

    return _rewritten(expr.expr, rewrite)


def evaluation_env(envir: Value, enclosure: Value, ctx: Context) -> Environment:
    """The environment that `eval` makes of its `envir` and `enclos`."""
    if isinstance(envir, Environment):
        return envir
    if enclosure is None:
        enclosure = current().base_env
    if not isinstance(enclosure, Environment):
        raise RError(f"invalid 'enclos' argument of type '{type_of(enclosure)}'")
    if envir is None:
        return enclosure
    if isinstance(envir, List):
        return list_environment(envir, enclosure)
    if is_numeric(envir) or is_factor(envir):
        if length_of(envir) != 1:
            raise RError("numeric 'envir' arg not of length one")
        return frame_numbered(as_int(envir) + (as_int(envir) < 0), ctx.env)
    raise RError(f"invalid 'envir' argument of type '{type_of(envir)}'")


def evaluate_in(expr: Value, env: Environment) -> Value:
    """Evaluate code as `eval` does: expression vectors in turn, and `return` ends it."""
    try:
        if type(expr) is not Expression:
            return evaluate(expr, env)
        value = None
        for part in expr.data:
            value = evaluate(part, env)
        return value
    except Return as jump:
        if jump.target is not env:
            raise
        return jump.value


@builtin("eval", visible=None)
def eval_(ctx: Context, expr: Value, envir: Value = MISSING, enclos: Value = MISSING) -> Value:
    """Evaluate code in an environment, or among the columns of a list or data frame."""
    if envir is MISSING:
        return evaluate_in(expr, ctx.env)
    return evaluate_in(expr, evaluation_env(envir, ctx.env if enclos is MISSING else enclos, ctx))


@builtin("evalq", visible=None)
def evalq(ctx: Context, expr: Promise, envir: Value = MISSING, enclos: Value = MISSING) -> Value:
    """`eval` of an expression as it is written."""
    return eval_(ctx, expr.expr, envir, enclos)


@builtin("eval.parent", visible=None)
def eval_parent(ctx: Context, expr: Value, n: int = 1) -> Value:
    """Evaluate code where the current function was called."""
    return evaluate_in(expr, parent_of(ctx.env, n))


@builtin("local", visible=None)
def local(ctx: Context, expr: Promise, envir: Value = MISSING) -> Value:
    """Evaluate code in a new environment, so that its variables do not stay."""
    if envir is not MISSING:
        return eval_(ctx, expr.expr, envir)
    shown = make_call("eval", make_call("quote", expr.expr), make_call("new.env"))
    return call_with(Closure(Definition({}, expr.expr), ctx.env), [], env=ctx.env, shown=shown)


@builtin("with", dispatch="generic", visible=None)
def with_(ctx: Context, data: Value, expr: Promise, dots: LazyDots = NO_DOTS) -> Value:
    """Evaluate an expression with a data frame's columns as variables.

    data: a data frame, list or environment.
    expr: the expression.

    Example:
        with(mtcars, cor(mpg, wt))
    """
    return evaluate_in(expr.expr, evaluation_env(data, ctx.env, ctx))


@builtin("do.call", visible=None)
def do_call(
    ctx: Context,
    what: Value,
    args: Value,
    quote: bool = False,
    envir: Environment | Missing = MISSING,
) -> Value:
    """Call a function with the elements of a list as its arguments."""
    if not isinstance(args, List):
        raise RError("second argument must be a list")
    if not isinstance(what, Function) and not isinstance(what, str):
        raise RError("'what' must be a function or character string")
    values = [
        make_call("quote", arg) if quote and type(arg) in (Call, Symbol) else unbox(arg)
        for arg in args.data
    ]
    names = [name or "" for name in names_of(args) or [""] * len(values)]
    made = Call(Symbol(what) if type(what) is str else what, values, names)
    env = ctx.env if envir is MISSING else envir
    return apply_call(function_named(env, what, made) if isinstance(what, str) else what, made, env)


@builtin("withVisible")
def with_visible(x: Promise) -> Value:
    """A value, and whether it would print."""
    value = x.force()
    return {"value": value, "visible": current().visible}


@builtin("delayedAssign", visible=False)
def delayed_assign(
    ctx: Context,
    x: str,
    value: Promise,
    eval_env: Environment | Missing = MISSING,
    assign_env: Environment | Missing = MISSING,
) -> None:
    """Make a variable whose expression is evaluated when it is first used."""
    promise = Promise(value.expr, ctx.env if eval_env is MISSING else eval_env)
    (ctx.env if assign_env is MISSING else assign_env).set(x, promise)


@builtin("Recall", visible=None)
def recall(ctx: Context, dots: LazyDots = NO_DOTS) -> Value:
    """Call the current function again, whatever its name."""
    if not isinstance(ctx.env, Frame):
        raise RError("Recall called from outside a closure")
    return call_with(ctx.env.function, dots.values, dots.names, ctx.env, ctx.call)


@builtin("forceAndCall", visible=None)
def force_and_call(ctx: Context, n: int, FUN: Function, dots: LazyDots = NO_DOTS) -> Value:
    """Call a function after evaluating its first `n` arguments."""
    for arg in dots.values[:n]:
        force(arg)
    return call_with(FUN, dots.values, dots.names, ctx.env)
