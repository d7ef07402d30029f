"""What each rule of the grammar builds from the values of its parts."""

from __future__ import annotations

from minir.values import MISSING, Call, Character, Pairlist, Symbol, Value, is_call
from minir.values.environments import SYNTAX_NAMES

from .errors import Malformed
from .lexer import PLACEHOLDER

Argument = tuple[str, Value]

FUNCTION = Symbol("function")
_TWO_UNNAMED = ("", "")
_EXTRACTIONS = ("$", "@", "[", "[[")
_NOT_PIPEABLE = (SYNTAX_NAMES - {"switch", "[<-", "[[<-", "$<-"}) | {"%*%", "?", "|>", "~", "@"}


def binary(parts: list[Value]) -> Call:
    return Call(parts[1], (parts[0], parts[2]), _TWO_UNNAMED)


def rightward(parts: list[Value]) -> Call:
    return binary(parts[::-1])


def unary(parts: list[Value]) -> Call:
    return Call(parts[0], parts[1:])


def jump(parts: list[Value]) -> Call:
    return Call(parts[0])


def parentheses(parts: list[Value]) -> Call:
    return Call(parts[0], parts[1:2])


def block(parts: list[Value]) -> Call:
    return Call(parts[0], parts[1])


def conditional(parts: list[Value]) -> Call:
    return Call(parts[0], parts[2::2])


def for_loop(parts: list[Value]) -> Call:
    return Call(parts[0], parts[2::2])


def function(parts: list[Value]) -> Call:
    if len(parts) == 4:
        return Call(FUNCTION, (None, parts[-1]))
    names, defaults = zip(*parts[2], strict=True)
    return Call(FUNCTION, (Pairlist(list(defaults), {"names": Character(names)}), parts[-1]))


def call(parts: list[Value]) -> Call:
    head = Symbol(parts[0]) if type(parts[0]) is str else parts[0]
    names, args = zip(*parts[2], strict=True)
    if args[0] is MISSING and names == ("",):
        return Call(head)
    return Call(head, args, names)


def subscript(parts: list[Value]) -> Call:
    names, args = zip(("", parts[0]), *parts[2], strict=True)
    return Call(parts[1], args, names)


def empty_list(parts: list[Value]) -> list[Value]:
    return []


def first_item(parts: list[Value]) -> list[Value]:
    return parts


def next_item(parts: list[Value]) -> list[Value]:
    parts[0].append(parts[2])
    return parts[0]


def next_parameter(parts: list[Value]) -> list[Value]:
    if any(name == parts[2][0] for name, _ in parts[0]):
        raise Malformed(f"repeated formal argument '{parts[2][0]}'", 2)
    return next_item(parts)


def empty_argument(parts: list[Value]) -> Argument:
    return "", MISSING


def positional(parts: list[Value]) -> Argument:
    return "", parts[0]


def named(parts: list[Value]) -> Argument:
    name = "NULL" if parts[0] is None else getattr(parts[0], "name", parts[0])
    if not name:
        raise Malformed("attempt to use zero-length variable name")
    return name, parts[2] if len(parts) == 3 else MISSING


def _extraction_from(source: Value, target: Value) -> Value:
    """`_$a[1]` with the placeholder filled; `None` if the target is no such chain."""
    if not is_call(target, *_EXTRACTIONS):
        return None
    head = target.args[0]
    if head is not PLACEHOLDER and (source := _extraction_from(source, head)) is None:
        return None
    return Call(target.function, (source, *target.args[1:]), target.names)


def pipe(parts: list[Value]) -> Call:
    source, _, target = parts
    if type(target) is not Call:
        raise Malformed("The pipe operator requires a function call as RHS", 2)
    if (extraction := _extraction_from(source, target)) is not None:
        return extraction
    places = [at for at, arg in enumerate(target.args) if arg is PLACEHOLDER]
    if places:
        if not target.names[places[0]]:
            raise Malformed("pipe placeholder can only be used as a named argument", 2)
        if len(places) > 1:
            raise Malformed("pipe placeholder may only appear once", 2)
        args = [source if arg is PLACEHOLDER else arg for arg in target.args]
        return Call(target.function, args, target.names)
    if target.name in _NOT_PIPEABLE:
        raise Malformed(f"function '{target.name}' not supported in RHS call of a pipe", 2)
    return Call(target.function, (source, *target.args), ("", *target.names))


def holds_placeholder(expr: Value) -> bool:
    pending = [expr]
    while pending:
        expr = pending.pop()
        if expr is PLACEHOLDER:
            return True
        if type(expr) is Call:
            pending += (expr.function, *expr.args)
    return False
