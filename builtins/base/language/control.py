"""Braces, conditions, loops, assignment and function definitions, evaluated directly.

The compiler has its own quick forms of these; it takes over loops and repeated code.
"""

from __future__ import annotations

from minir.runtime import Context, Promise, builtin, evaluate, force, invisible
from minir.runtime.assignment import target_of
from minir.runtime.conditions import Break, Next, Return
from minir.runtime.control import loop_items, make_closure, operand_truth, switch_choice, truth
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Call,
    LazyDots,
    Missing,
    Symbol,
    Value,
    current,
    get_attr,
)


@builtin("{", primitive=True, visible=None)
def braces(dots: LazyDots = NO_DOTS) -> Value:
    """Evaluate expressions in turn, and give the value of the last."""
    value = None
    for promise in dots.values:
        current().visible = True
        value = force(promise)
    return value


@builtin("(", primitive=True)
def parentheses(x: Value) -> Value:
    """Group an expression; the result always prints."""
    return x


@builtin("if", primitive=True, visible=None)
def if_(ctx: Context, cond: Value, yes: Promise, no: Promise | Missing = MISSING) -> Value:
    """Choose between two expressions by one condition.

    Example:
        if (2 > 1) "yes" else "no"
    """
    if truth(cond, ctx.call):
        return yes.force()
    return invisible(None) if no is MISSING else no.force()


def _run_body(body: Promise) -> bool:
    """One turn of a loop; false after `break`."""
    try:
        evaluate(body.expr, body.env)
    except (Break, Next) as jump:
        if jump.target is not body.env:
            raise
        return type(jump) is Next
    return True


def _ran_compiled(ctx: Context, keyword: str) -> bool:
    interpreter = current()
    if (
        not interpreter.compiles
        or ctx.call.name != keyword
        or keyword in interpreter.redefined_syntax
    ):
        return False
    interpreter.compile(ctx.call, ctx.env)(ctx.env)
    return True


@builtin("for", primitive=True, visible=False)
def for_(ctx: Context, var: Promise, seq: Promise, body: Promise) -> None:
    """Evaluate an expression once for each element of a vector or list.

    Example:
        for (i in 1:3) print(i^2)
    """
    if _ran_compiled(ctx, "for"):
        return
    items = loop_items(seq.force(), ctx.call)
    ctx.env.set(var.expr.name, None)
    for item in items:
        ctx.env.set(var.expr.name, item)
        if not _run_body(body):
            break


@builtin("while", primitive=True, visible=False)
def while_(ctx: Context, cond: Promise, body: Promise) -> None:
    """Evaluate an expression for as long as a condition holds."""
    if not _ran_compiled(ctx, "while"):
        while truth(evaluate(cond.expr, cond.env), ctx.call) and _run_body(body):
            pass


@builtin("repeat", primitive=True, visible=False)
def repeat(ctx: Context, body: Promise) -> None:
    """Evaluate an expression again and again, until `break`."""
    if not _ran_compiled(ctx, "repeat"):
        while _run_body(body):
            pass


@builtin("break", primitive=True)
def break_(ctx: Context) -> None:
    """Leave the innermost loop."""
    raise Break(ctx.env)


@builtin("next", primitive=True)
def next_(ctx: Context) -> None:
    """Go on to the next turn of the innermost loop."""
    raise Next(ctx.env)


@builtin("return", primitive=True)
def return_(ctx: Context, value: Promise | Missing = MISSING) -> None:
    """Leave a function with a value.

    value: what the function gives; NULL if left out.

    Example:
        sign_of <- function(x) { if (x < 0) return("negative"); "not negative" }
        sign_of(-2)
    """
    raise Return(ctx.env, None if value is MISSING else value.force())


@builtin("switch", primitive=True, visible=None)
def switch(ctx: Context, EXPR: Value, dots: LazyDots = NO_DOTS) -> Value:
    """Choose one of several expressions by name or by position."""
    at = switch_choice(EXPR, dots.names, dots.values, ctx.call)
    return invisible(None) if at is None else force(dots.values[at])


@builtin("&&", "||", primitive=True)
def short_circuit(ctx: Context, x: Value, y: Promise) -> Value:
    """'And' and 'or' of two single truth values; the second is evaluated only if needed."""
    decisive = ctx.function.name == "||"
    left = operand_truth(x, "x", ctx.call)
    if left is decisive:
        return left
    right = operand_truth(y.force(), "y", ctx.call)
    return right if left is not NA or right is decisive else NA


@builtin("<-", "=", "<<-", primitive=True, visible=False)
def assignment(ctx: Context, x: Promise, value: Value) -> Value:
    """Give a name, or a part of an object, a value; `<<-` does so in an enclosing environment."""
    call = ctx.call
    if call.name != ctx.function.name or call.args[0] is not x.expr:
        call = Call(Symbol(ctx.function.name), [x.expr, ctx.expr("value")])
    target_of(call).assign(ctx.env, value)
    return value


@builtin("function", primitive=True)
def function(ctx: Context, dots: LazyDots = NO_DOTS) -> Value:
    """Define a function.

    Example:
        square <- function(x) x^2
        square(1:3)
    """
    return make_closure(ctx.call, ctx.env)


@builtin("~", primitive=True)
def formula(ctx: Context, dots: LazyDots = NO_DOTS) -> Value:
    """Write a model formula: a response, then what explains it."""
    if get_attr(ctx.call, "class") is not None:
        return ctx.call
    return ctx.call.with_attrs({"class": "formula", ".Environment": ctx.env})


@builtin("invisible", primitive=True, visible=False)
def invisible_(x: Value = None) -> Value:
    """Give a value without printing it."""
    return x


@builtin("force", "identity", visible=None)
def force_(x: Promise) -> Value:
    """Give an argument back as it is, which evaluates it."""
    return x.force()
