"""The rules of `if`, `&&`, `for` and `switch`, which direct and compiled evaluation share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from minir.values import (
    MISSING,
    NA,
    Atomic,
    Call,
    Character,
    Closure,
    Definition,
    Environment,
    RError,
    Value,
    Vector,
    as_doubles,
    as_logicals,
    box,
    factor_labels,
    fields,
    is_factor,
    length_of,
    unbox,
    warn,
)
from minir.values.environments import SYNTAX_NAMES
from minir.values.errors import current

from .promises import expression_of

_CHUNK = 4096


def truth(value: Value, call: Call) -> bool:
    """A value as the condition of `if` or `while`."""
    if type(value) is bool:
        return value
    if type(value) is int or (type(value) is float and value == value):
        return value != 0
    length = length_of(value)
    if length > 1:
        raise RError("the condition has length > 1", call)
    if length == 0:
        raise RError("argument is of length zero", call)
    vector = box(value)
    if isinstance(vector, Atomic):
        element = as_logicals(vector).item(0)
        if element >= 0:
            return element != 0
        if vector.kind == "logical":
            raise RError("missing value where TRUE/FALSE needed", call)
    raise RError("argument is not interpretable as logical", call)


def operand_truth(value: Value, side: str, call: Call) -> Value:
    """An operand of `&&` or `||` as `True`, `False` or `NA`."""
    if type(value) is bool:
        return value
    vector, operator = box(value), call.name
    if not isinstance(vector, Atomic) or type(vector) is Character:
        raise RError(f"invalid '{side}' type in 'x {operator} y'", call)
    if len(vector) == 0:
        return NA
    if len(vector) > 1:
        raise RError(f"'length = {len(vector)}' in coercion to 'logical(1)'", call)
    element = as_logicals(vector).item(0)
    return NA if element < 0 else element != 0


def _in_chunks(vector: Vector) -> Iterator[Value]:
    for start in range(0, len(vector), _CHUNK):
        yield from type(vector)(vector.data[start : start + _CHUNK]).items()


def loop_items(sequence: Value, call: Call) -> Iterable[Value]:
    """What `for` visits."""
    if sequence is None:
        return ()
    vector = factor_labels(sequence) if is_factor(sequence) else box(sequence)
    if not isinstance(vector, Vector):
        raise RError("invalid for() loop sequence", call)
    return vector.items() if len(vector) <= _CHUNK else _in_chunks(vector)


def switch_choice(
    value: Value, names: Sequence[str], branches: Sequence[Value], call: Call
) -> int | None:
    """The position of the branch that `switch` takes."""
    vector = box(value)
    if not isinstance(vector, Vector) or len(vector) != 1:
        raise RError("EXPR must be a length 1 vector", call)
    if is_factor(vector):
        advice = "Consider using 'switch(as.character( * ), ...)' instead."
        warn(f'EXPR is a "factor", treated as integer.\n {advice}', call)
    if not branches:
        warn("'switch' with no alternatives", call)
    if type(vector) is not Character:
        position = as_doubles(vector).item(0)
        if not 1 <= position < len(branches) + 1:
            return None
        if branches[int(position) - 1] is MISSING:
            raise RError("empty alternative in numeric switch", call)
        return int(position) - 1
    text = "NA" if vector.data[0] is None else vector.data[0]
    if names.count("") > 1:
        defaults = [expression_of(b) for name, b in zip(names, branches, strict=True) if not name]
        first, second = map(current().deparse_simply, defaults[:2])
        raise RError(f"duplicate 'switch' defaults: '{first}' and '{second}'", call)
    if text and text in names:
        following = range(names.index(text), len(branches))
        return next((at for at in following if branches[at] is not MISSING), None)
    return names.index("") if "" in names else None


def definition_of(call: Call) -> Definition:
    """What a `function` expression defines."""
    definition = call.__dict__.get("definition")
    if definition is None:
        formals = {name: unbox(default) for name, default in fields(call.args[0]).items()}
        definition = call.__dict__["definition"] = Definition(formals, call.args[1], call.source)
    for name in SYNTAX_NAMES.intersection(definition.formals):
        current().redefine_syntax(name)
    return definition


def make_closure(call: Call, env: Environment) -> Closure:
    return Closure(definition_of(call), env)
