"""Symbolic derivatives of R expressions."""

from __future__ import annotations

from collections.abc import Callable

from minir.syntax.deparse import deparse_line
from minir.syntax.precedence import UNARY, binary_operator, needs_parentheses
from minir.values import Call, RError, Symbol, Value, is_negation, is_numeric, make_call

_PI = Symbol("pi")


def _is(expr: Value, number: int) -> bool:
    return type(expr) in (int, float) and expr == number


def _negative(a: Value) -> Value:
    return 0.0 if _is(a, 0) else a.args[0] if is_negation(a) else make_call("-", a)


def _plus(a: Value, b: Value) -> Value:
    if _is(a, 0) or _is(b, 0):
        return b if _is(a, 0) else a
    if is_negation(a):
        return _minus(b, a.args[0])
    return _minus(a, b.args[0]) if is_negation(b) else make_call("+", a, b)


def _minus(a: Value, b: Value) -> Value:
    if _is(a, 0) or _is(b, 0):
        return a if _is(b, 0) else _negative(b)
    if is_negation(a):
        return _negative(_plus(a.args[0], b))
    return make_call("+", a, b.args[0]) if is_negation(b) else make_call("-", a, b)


def _times(a: Value, b: Value) -> Value:
    if _is(a, 0) or _is(b, 0):
        return 0.0
    if _is(a, 1) or _is(b, 1):
        return b if _is(a, 1) else a
    if is_negation(a):
        return _negative(_times(a.args[0], b))
    return _negative(_times(a, b.args[0])) if is_negation(b) else make_call("*", a, b)


def _over(a: Value, b: Value) -> Value:
    if _is(a, 0) or _is(b, 1):
        return a
    if is_negation(a):
        return _negative(_over(a.args[0], b))
    return _negative(_over(a, b.args[0])) if is_negation(b) else make_call("/", a, b)


def _power(a: Value, b: Value) -> Value:
    if _is(b, 0):
        return 1.0
    return a if _is(b, 1) or _is(a, 0) else make_call("^", a, b)


def _squared(name: str, u: Value) -> Value:
    return _power(make_call(name, u), 2.0)


def _power_rule(u: Value, exponent: Value, du: Value) -> Value:
    return _times(exponent, _times(du, _power(u, exponent - 1.0)))


def _arcsine_rule(u: Value, du: Value) -> Value:
    return _over(du, make_call("sqrt", _minus(1.0, _power(u, 2.0))))


_CHAIN_RULES: dict[str, Callable[[Value, Value], Value]] = {
    "(": lambda u, du: du,
    "exp": lambda u, du: _times(make_call("exp", u), du),
    "expm1": lambda u, du: _times(make_call("exp", u), du),
    "log": lambda u, du: _over(du, u),
    "log1p": lambda u, du: _over(du, _plus(1.0, u)),
    "log2": lambda u, du: _over(du, _times(u, make_call("log", 2.0))),
    "log10": lambda u, du: _over(du, _times(u, make_call("log", 10.0))),
    "sqrt": lambda u, du: _power_rule(u, 0.5, du),
    "sin": lambda u, du: _times(make_call("cos", u), du),
    "cos": lambda u, du: _negative(_times(make_call("sin", u), du)),
    "tan": lambda u, du: _over(du, _squared("cos", u)),
    "sinh": lambda u, du: _times(make_call("cosh", u), du),
    "cosh": lambda u, du: _times(make_call("sinh", u), du),
    "tanh": lambda u, du: _over(du, _squared("cosh", u)),
    "sinpi": lambda u, du: _times(make_call("cospi", u), _times(_PI, du)),
    "cospi": lambda u, du: _negative(_times(make_call("sinpi", u), _times(_PI, du))),
    "tanpi": lambda u, du: _over(_times(_PI, du), _squared("cospi", u)),
    "asin": _arcsine_rule,
    "acos": lambda u, du: _negative(_arcsine_rule(u, du)),
    "atan": lambda u, du: _over(du, _plus(1.0, _power(u, 2.0))),
    "pnorm": lambda u, du: _times(make_call("dnorm", u), du),
    "dnorm": lambda u, du: _times(_negative(u), _times(make_call("dnorm", u), du)),
    "gamma": lambda u, du: _times(du, _times(make_call("gamma", u), make_call("digamma", u))),
    "lgamma": lambda u, du: _times(du, make_call("digamma", u)),
    "digamma": lambda u, du: _times(du, make_call("trigamma", u)),
    "trigamma": lambda u, du: _times(du, make_call("psigamma", u, 2)),
    "factorial": lambda u, du: _times(
        du, _times(make_call("factorial", u), make_call("digamma", _plus(u, 1)))
    ),
    "lfactorial": lambda u, du: _times(du, make_call("digamma", _plus(u, 1))),
}


def _operator_rule(expr: Call, variable: Symbol) -> Value:
    name, u, du = expr.name, expr.args[0], derivative(expr.args[0], variable)
    if len(expr.args) == 1:
        return du if name == "+" else _negative(du)
    v, dv = expr.args[1], derivative(expr.args[1], variable)
    if name in ("+", "-"):
        return _plus(du, dv) if name == "+" else _minus(du, dv)
    if name == "*":
        return _plus(_times(du, v), _times(u, dv))
    if name == "/":
        return _minus(_over(du, v), _over(_times(u, dv), _power(v, 2.0)))
    if type(v) in (int, float):
        return _power_rule(u, v, du)
    through_base = _times(_power(u, _minus(v, 1.0)), _times(v, du))
    return _plus(through_base, _times(_power(u, v), _times(make_call("log", u), dv)))


def derivative(expr: Value, variable: Symbol) -> Value:
    """The derivative, with no parentheses but those that the expression had."""
    if type(expr) is Symbol:
        return float(expr is variable)
    if type(expr) is not Call:
        if is_numeric(expr) or type(expr) is bool:
            return 0.0
        raise RError("'expr' must be an expression or call")
    name = expr.name or deparse_line(expr.function)
    if name in ("+", "-", "*", "/", "^"):
        return _operator_rule(expr, variable)
    if name not in _CHAIN_RULES and name != "psigamma" or not expr.args:
        raise RError(f"Function '{name}' is not in the derivatives table")
    u, *rest = expr.args
    if name == "psigamma":
        order = rest[0] if rest else 0
        order = int(order) + 1 if type(order) in (int, float) else _plus(order, 1)
        return _times(derivative(u, variable), make_call(name, u, order))
    if rest:
        advice = ";\n  maybe use log(x,a) = log(x)/log(a)" if name == "log" else ""
        raise RError(f"only single-argument calls to {name}() are supported{advice}")
    return _CHAIN_RULES[name](u, derivative(u, variable))


def with_parentheses(expr: Value) -> Value:
    """An expression with the calls of `(` that its written form needs."""
    if type(expr) is not Call:
        return expr
    args = [with_parentheses(arg) for arg in expr.args]
    operator = UNARY["-"] if is_negation(expr) else binary_operator(expr)
    for at, arg in enumerate(args):
        is_left = at < len(args) - 1
        if operator and needs_parentheses(operator, arg, is_left):
            args[at] = make_call("(", arg)
    return Call(expr.function, args, expr.names)
