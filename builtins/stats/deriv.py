"""`D`, and `deriv`, which writes the code for a value and its gradient."""

from __future__ import annotations

from collections import Counter

from minir.runtime import builtin
from minir.syntax.deparse import deparse_line
from minir.syntax.parser import parse
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Closure,
    Definition,
    Dots,
    Expression,
    Function,
    RError,
    Symbol,
    Value,
    as_strings,
    current,
    is_call,
    is_character,
    length_of,
    make_call,
    warn,
)

from .differentiation import derivative, with_parentheses

_VALUE = Symbol(".value")


def _expression(expr: Value) -> Value:
    return expr.data[0] if type(expr) is Expression else expr


@builtin("D")
def differentiate(expr: Value, name: Value) -> Value:
    """The derivative of an expression with respect to one variable.

    Example:
        D(quote(x^3 + sin(x)), "x")
    """
    if not is_character(name) or not length_of(name):
        raise RError("variable must be a character string")
    if length_of(name) > 1:
        warn("only the first element is used as variable name")
    return with_parentheses(derivative(_expression(expr), Symbol(as_strings(name)[0])))


class _SharedParts:
    """Numbers each distinct subexpression, so that those used twice are computed once."""

    def __init__(self, tag: str) -> None:
        self.tag = tag
        self.by_text: dict[str, Symbol] = {}
        self.parts: dict[Symbol, Call] = {}
        self.uses: Counter[Symbol] = Counter()

    def _number(self, expr: Value) -> Value:
        if is_call(expr, "("):
            return self._number(expr.args[0])
        if type(expr) is not Call:
            return expr
        part = Call(expr.function, [self._number(arg) for arg in expr.args], expr.names)
        text = deparse_line(part, {"digits17"})
        if text not in self.by_text:
            self.by_text[text] = symbol = Symbol(f"{self.tag}{len(self.parts) + 1}")
            self.parts[symbol] = part
            self.uses.update(arg for arg in part.args if type(arg) is Symbol)
        return self.by_text[text]

    def add(self, expr: Value) -> Value:
        result = self._number(expr)
        if type(result) is Symbol:
            self.uses[result] += 1
        return result

    def written(self, expr: Value) -> Value:
        """An expression with the parts that are used only once put back."""
        if type(expr) is Symbol and expr in self.parts and self.uses[expr] < 2:
            expr = self.parts[expr]
        if type(expr) is not Call:
            return expr
        return Call(expr.function, [self.written(arg) for arg in expr.args], expr.names)

    def assignments(self) -> list[tuple[list[Value], Value]]:
        return [([name], part) for name, part in self.parts.items() if self.uses[name] > 1]


def _allocation(array: str, names: list[str], rank: int) -> tuple[list[Value], Value]:
    extents = make_call("c", make_call("length", _VALUE), *[len(names)] * rank)
    labels = make_call("list", None, *[make_call("c", *names)] * rank)
    return [Symbol(array)], make_call("array", 0.0, extents, labels)


def _cell(array: str, *names: str) -> Call:
    return make_call("[", Symbol(array), MISSING, *names)


def _gradient_code(expr: Value, names: list[str], tag: str, hessian: bool) -> Call:
    shared = _SharedParts(tag)
    steps = [([_VALUE], shared.add(expr)), _allocation(".grad", names, 1)]
    ending = 'attr(.value, "gradient") <- .grad;'
    if hessian:
        steps.append(_allocation(".hessian", names, 2))
        ending += 'attr(.value, "hessian") <- .hessian;'
    for at, name in enumerate(names):
        first = derivative(expr, Symbol(name))
        steps.append(([_cell(".grad", name)], shared.add(first)))
        for other in names[at:] if hessian else ():
            second = derivative(first, Symbol(other))
            if type(first) is Call or second != 0:
                pairs = dict.fromkeys([(name, other), (other, name)])
                steps.append(([_cell(".hessian", *pair) for pair in pairs], shared.add(second)))
    statements: list[Value] = []
    for targets, value in shared.assignments() + steps:
        value = with_parentheses(shared.written(value))
        for target in reversed(targets):
            value = make_call("<-", target, value)
        statements.append(value)
    return make_call("{", *statements, *parse(ending), _VALUE)


@builtin("deriv", dispatch="generic")
def deriv(
    expr: Value,
    namevec: Value,
    function_arg: Value = None,
    tag: str = ".expr",
    hessian: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Code, or a function, that computes an expression together with its gradient."""
    if not is_character(namevec) or not length_of(namevec):
        raise RError("invalid variable names")
    expr = expr.args[-1] if is_call(expr, "~") else _expression(expr)
    code = _gradient_code(expr, as_strings(namevec), tag, hessian)
    if isinstance(function_arg, Function):
        formals = function_arg.formals()
    elif function_arg is True or is_character(function_arg):
        parameters = namevec if function_arg is True else function_arg
        formals = dict.fromkeys(as_strings(parameters), MISSING)
    else:
        return Expression([code])
    return Closure(Definition(formals, code), current().global_env)


@builtin("deriv3", dispatch="generic")
def deriv3(
    expr: Value,
    namevec: Value,
    function_arg: Value = None,
    tag: str = ".expr",
    hessian: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """`deriv`, with second derivatives too."""
    return deriv(expr, namevec, function_arg, tag, hessian)
