"""Capturing arguments as written, with `{{ }}`, `!!`, `!!!` and `:=` carried out."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from minir.runtime import Context, Promise, builtin, call, evaluate, match_function, write_lines
from minir.runtime.closures import argument_binding
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Character,
    Closure,
    Definition,
    Dots,
    Environment,
    Function,
    LazyDots,
    List,
    RError,
    Symbol,
    Value,
    as_str,
    as_strings,
    current,
    get_attr,
    inherits,
    is_call,
    length_of,
    make_call,
    make_list,
)

from ..base.columns import named_list, named_parts


class Quo(NamedTuple):
    """An expression, where it was written, and the name that it was given."""

    expr: Value
    env: Environment
    name: str = ""

    @property
    def label(self) -> str:
        """The name given, or else the code; a call too long for one line is cut to its function."""
        if self.name:
            return self.name
        expr = squashed(self.expr)
        if type(expr) is Call and expr.name and length_of(call("deparse", expr)) > 1:
            return f"{expr.name}(...)" if expr.name[0].isalpha() else f"{expr.name}..."
        return label_of(expr)

    def as_value(self) -> Call:
        attrs = {"class": Character(("quosure", "formula")), ".Environment": self.env}
        return Call(Symbol("~"), [self.expr], attrs=attrs)


def as_quo(expr: Value, env: Environment, name: str = "") -> Quo:
    while inherits(expr, "quosure"):
        expr, env = expr.args[0], get_attr(expr, ".Environment")
    return Quo(expr, env, name)


def map_quosures(expr: Value, change: Callable[[Call], Value]) -> Value:
    """An expression with each quosure in it replaced; the same object if it has none."""
    if type(expr) is not Call:
        return expr
    if inherits(expr, "quosure"):
        return change(expr)
    head, *args = parts = [map_quosures(part, change) for part in (expr.function, *expr.args)]
    same = all(new is old for new, old in zip(parts, (expr.function, *expr.args), strict=True))
    return expr if same else Call(head, args, expr.names)


def squashed(expr: Value) -> Value:
    return map_quosures(expr, lambda quosure: squashed(quosure.args[0]))


def label_of(expr: Value) -> str:
    expr = squashed(expr)
    if is_call(expr, "$", "[[") and expr.args[0] is Symbol(".data"):
        expr = Symbol(as_str(expr.args[1]))
    return expr.name if type(expr) is Symbol else as_str(call("deparse1", expr))


def argument_quo(name: str, env: Environment) -> Quo:
    """How the caller wrote a function's argument."""
    owner = env.owner(name)
    if owner is None:
        raise RError(f"object '{name}' not found")
    binding = argument_binding(owner, name)
    return (
        capture(binding)
        if isinstance(binding, Promise)
        else as_quo(owner.get(name) if binding is not MISSING else MISSING, env)
    )


def _bangs(expr: Value) -> tuple[int, Value]:
    count = 0
    while is_call(expr, "!") and len(expr.args) == 1 and count < 3:
        count, expr = count + 1, expr.args[0]
    return count, expr


_OPERATORS = ("+", "-", "*", "/", "^", ":", "==", "!=", "<", ">", "<=", ">=")


def _unquote(expr: Value, env: Environment) -> Value:
    """`!!` binds as tightly as a sign does, though the parser gives it a whole comparison."""
    if (
        type(expr) is Call
        and len(expr.args) == 2
        and (expr.name in _OPERATORS or (expr.name or "").startswith("%"))
    ):
        return Call(expr.function, [_unquote(expr.args[0], env), inject(expr.args[1], env)])
    return evaluate(expr, env)


def inject(expr: Value, env: Environment) -> Value:
    """An expression with what its injection operators ask for put in."""
    if type(expr) is not Call or expr.attrs:
        return expr
    if (
        is_call(expr, "{")
        and len(expr.args) == 1
        and is_call(inner := expr.args[0], "{")
        and len(inner.args) == 1
        and type(inner.args[0]) is Symbol
    ):
        return argument_quo(inner.args[0].name, env).as_value()
    count, operand = _bangs(expr)
    if count == 2:
        return _unquote(operand, env)
    if is_call(expr, "(") and _bangs(expr.args[0])[0] == 2:
        return inject(expr.args[0], env)
    if (
        is_call(expr, "[[")
        and expr.args[0] is Symbol(".data")
        and type(key := expr.args[-1]) is Symbol
        and env.owner(key.name)
    ):
        return make_call("[[", expr.args[0], evaluate(key, env))
    pairs: list[tuple[str, Value]] = []
    for name, arg in zip(expr.names, expr.args, strict=True):
        count, operand = _bangs(arg)
        pairs += named_parts(evaluate(operand, env)) if count == 3 else [(name, inject(arg, env))]
    head = inject(expr.function, env)
    if (
        head is expr.function
        and len(pairs) == len(expr.args)
        and all(new is old for (_, new), old in zip(pairs, expr.args, strict=True))
    ):
        return expr
    return Call(head, [arg for _, arg in pairs], [name for name, _ in pairs])


def capture(promise: Promise) -> Quo:
    return as_quo(inject(promise.expr, promise.env), promise.env)


def _computed_name(expr: Value, env: Environment) -> str:
    def fill(match: re.Match[str]) -> str:
        if match[1]:
            return argument_quo(match[1].strip(), env).label
        return as_str(evaluate(call("str2lang", match[2]), env))

    if type(expr) is str:
        return re.sub(r"\{\{(.*?)\}\}|\{(.*?)\}", fill, expr)
    return as_str(squashed(inject(expr, env)), "name")


def capture_dots(dots: Dots) -> list[Quo]:
    quos: list[Quo] = []
    for name, promise in dots.items():
        if promise is MISSING:
            continue
        expr: Value = promise.expr
        env = promise.env
        count, operand = _bangs(expr)
        if count == 3:
            quos += [as_quo(item, env, key) for key, item in named_parts(evaluate(operand, env))]
        elif is_call(expr, ":="):
            quos.append(as_quo(inject(expr.args[-1], env), env, _computed_name(expr.args[0], env)))
        else:
            quos.append(as_quo(inject(expr, env), env, name))
    return quos


def dots_values(dots: Dots) -> list[tuple[str, Value]]:
    """The values of lazy dots, which may use `!!!` and `:=`."""
    pairs: list[tuple[str, Value]] = []
    for name, promise in dots.items():
        if promise is MISSING:
            continue
        count, operand = _bangs(promise.expr)
        if count == 3:
            pairs += named_parts(evaluate(operand, promise.env))
        elif is_call(promise.expr, ":="):
            left, right = promise.expr.args
            pairs.append((_computed_name(left, promise.env), evaluate(right, promise.env)))
        else:
            pairs.append((name, promise.force()))
    return pairs


@builtin("enquo", "enexpr", "ensym")
def enquo(ctx: Context, arg: Promise) -> Value:
    """What the caller wrote for an argument: as a quosure, an expression or a name."""
    quo = argument_quo(as_str(arg.expr), arg.env)
    if ctx.generic == "enquo":
        return quo.as_value()
    return Symbol(as_str(quo.expr)) if ctx.generic == "ensym" else quo.expr


@builtin("quo", "expr")
def quote_one(ctx: Context, expr: Promise) -> Value:
    """An expression, unevaluated, after injection."""
    return capture(expr).as_value() if ctx.generic == "quo" else inject(expr.expr, expr.env)


@builtin("quos", "enquos", "vars")
def quote_all(dots: LazyDots = NO_DOTS) -> Value:
    """Several expressions, each with its environment."""
    return make_list([(quo.name, quo.as_value()) for quo in capture_dots(dots)], "quosures", "list")


@builtin("exprs", "enexprs", "ensyms")
def expressions(dots: LazyDots = NO_DOTS) -> Value:
    """Several expressions, unevaluated."""
    return make_list([(quo.name, quo.expr) for quo in capture_dots(dots)])


@builtin("list2")
def spliced_list(dots: LazyDots = NO_DOTS) -> Value:
    """A list whose arguments may use `!!!` and `:=`."""
    return named_list(dots_values(dots))


@builtin("sym")
def symbol(x: str) -> Value:
    """A string as a name."""
    return Symbol(x)


@builtin("syms")
def symbols(x: Value) -> Value:
    """Strings as a list of names."""
    return List([Symbol(name) for name in as_strings(x)])


@builtin("as_label", "as_name", "quo_name", "as_string", "quo_text")
def as_label(x: Value) -> str:
    """An expression as text."""
    return x if type(x) is str else label_of(x)


@builtin("quo_get_expr", "quo_squash")
def quosure_expression(quo: Value) -> Value:
    """A quosure's expression."""
    return squashed(quo)


@builtin("as_function")
def as_function(x: Value) -> Value:
    """A function from a function, its name, or a formula in `.x` and `.y`."""
    if not is_call(x, "~"):
        return match_function(x, current().calling_env)
    first = Symbol("..1")
    formals = {"...": MISSING, ".x": first, ".y": Symbol("..2"), ".": first}
    return Closure(
        Definition(formals, x.args[-1]), get_attr(x, ".Environment") or current().calling_env
    )


@builtin("set_names")
def with_names(x: Value, nm: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """A vector with names; by default, its own values."""
    if isinstance(nm, Function) or is_call(nm, "~"):
        nm = call(as_function(nm), call("names", x) or call("as.character", x), dots)
    elif len(dots):
        nm = call("c", nm, dots)
    return call("names<-", x, x if nm is MISSING else nm)


@builtin("print.quosure", visible=False)
def print_quosure(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Show a captured expression and where it was written."""
    place = as_str(call("format", get_attr(x, ".Environment")))
    place = place.removeprefix("<environment: ").removesuffix(">")
    name = as_str(call("environmentName", get_attr(x, ".Environment")))
    text = as_str(call("deparse1", squashed(x)))
    place = {"R_GlobalEnv": "global", "R_EmptyEnv": "empty"}.get(name, place)
    write_lines("<quosure>", f"expr: ^{text}", f"env:  {place}")
    return x
