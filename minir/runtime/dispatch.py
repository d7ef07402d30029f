"""Applying any function to its arguments, with S3 dispatch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from minir.values import (
    BOXES,
    MISSING,
    Call,
    Character,
    Closure,
    Environment,
    Function,
    RError,
    Symbol,
    Value,
    current,
    dispatch_classes,
    explicit_class,
    get_attr,
    is_object,
    length_of,
    warn,
)

from .builtin import Builtin, with_promises
from .closures import Frame, call_closure
from .lookup import find_function
from .promises import expression_of, force

_BINARY_GROUPS = ("Ops", "matrixOps")
_BARE_CLASSES = {
    kind: dispatch_classes(vector_type([]))
    for scalar, vector_type in BOXES.items()
    for kind in (scalar, vector_type)
}


class Dispatch(NamedTuple):
    """How a method was reached, which is what `NextMethod` needs."""

    generic: str
    method: str
    remaining: Sequence[str]
    """The classes not yet tried."""
    group: str | None = None
    sides: tuple[bool, ...] = (True,)
    """For an operator, which operands chose the method."""

    def operand_methods(self) -> Character:
        """R's `.Method`."""
        return Character([self.method if chose else "" for chose in self.sides])


def method_named(name: str, env: Environment) -> Function | None:
    """A method that is in scope, registered, or in a built-in package that is in use."""
    method = find_function(env, name) or current().registered_method(name)
    # A built-in generic such as t.test is no method of t.
    return None if name == "t.test" and method is current().builtin(name) else method


Method = tuple[Function, str, Sequence[str]]
"""A method, its name, and the classes after the one that it is for."""


def _search(
    generic: str, classes: Sequence[str], env: Environment, group: str | None
) -> Method | None:
    for at, class_name in enumerate(classes):
        for prefix in (generic,) if group is None else (generic, group):
            name = f"{prefix}.{class_name}"
            method = method_named(name, env)
            if method is not None:
                return method, name, classes[at + 1 :]
    return None


def find_method(
    generic: str, classes: Sequence[str], env: Environment, group: str | None = None
) -> Method | None:
    """The method for the first class that has one."""
    interpreter, key = current(), (generic, group, *classes)
    known = interpreter.attached_functions.get(key)
    if known is None:
        names = [f"{prefix}.{name}" for name in classes for prefix in (generic, group) if prefix]
        attached = interpreter.global_env.parent or env
        known = interpreter.attached_functions[key] = (
            names,
            _search(generic, classes, attached, group),
        )
    # What the packages offer stands, unless a nearer variable has the name of a method.
    names, scope = known[0], env
    while scope is not None:
        variables = scope.vars
        for name in names:
            if name in variables:
                return _search(generic, classes, env, group)
        if scope is interpreter.global_env:
            return known[1]
        scope = scope.parent
    return _search(generic, classes, env, group)


def classes_to_try(value: Value) -> list[str]:
    """S3 classes, and for an instance of a formal class the classes that it extends."""
    attrs = getattr(value, "attrs", None)
    if not attrs:
        return _BARE_CLASSES.get(type(value)) or dispatch_classes(value)
    named = attrs.get("class")
    if type(named) is Character and not named.attrs:
        return named.data.tolist()
    if type(named) is str:
        return [named]
    if named is None and type(value) in _BARE_CLASSES and length_of(attrs.get("dim")) == 2:
        return ["matrix", "array", *_BARE_CLASSES[type(value)]]
    classes, formal_classes = dispatch_classes(value), current().formal_classes
    if formal_classes and get_attr(attrs.get("class"), "package") is not None:
        return formal_classes.lineage(classes[0])
    return classes


def apply(
    function: Function,
    args: Sequence[Value],
    names: tuple[str, ...],
    call: Call,
    env: Environment,
    dispatch: Dispatch | None = None,
) -> Value:
    """Call a function. `args` is a list of promises and values, or a tuple with the value of
    each of `call.args`."""
    if dispatch is not None:
        call = as_call_of(dispatch.method, call)
    if type(function) is Closure:
        return call_closure(function, with_promises(args, call, env), names, call, env, dispatch)
    builtin: Any = function
    style = builtin.dispatch
    if style is None or dispatch is not None:
        return builtin.run(args, names, call, env, dispatch)
    if style == "generic":
        receiver = force(dispatch_argument(builtin.formal_names[0], args, names))
        return use_method(builtin.name, receiver, args, names, call, env)
    operands = args[:2] if style in _BINARY_GROUPS else args[:1]
    if type(args) is not tuple:
        operands = [force(operand) for operand in operands]
    for operand in operands:
        if is_object(operand):
            return _dispatch_internally(builtin, operands, args, names, call, env)
    return builtin.run(args, names, call, env)


def as_call_of(method: str, call: Call) -> Call:
    """A method sees, and its errors show, the call under the method's own name."""
    if call.renamed is None:
        call.renamed = {}
    renamed = call.renamed.get(method)
    if renamed is None:
        renamed = call.renamed[method] = Call(Symbol(method), call.args, call.names)
    return renamed


def dispatch_argument(formal: str, args: Sequence[Value], names: tuple[str, ...]) -> Value:
    """The argument that a generic with this first parameter dispatches on."""
    if not args:
        if formal == "...":
            return MISSING
        raise RError(f'argument "{formal}" is missing, with no default', None, ("missingArgError",))
    if formal == "..." or not any(names):
        return args[0]
    if formal in names:
        return args[names.index(formal)]
    abbreviated = (at for at, name in enumerate(names) if name and formal.startswith(name))
    return args[next(abbreviated, names.index("") if "" in names else 0)]


def use_method(
    generic: str,
    receiver: Value,
    args: Sequence[Value],
    names: tuple[str, ...],
    call: Call,
    env: Environment,
    home: Environment | None = None,
) -> Value:
    """R's `UseMethod`. Methods are looked for from `env`, then from the generic's `home`."""
    classes = classes_to_try(None if receiver is MISSING else receiver)
    candidates = (*classes, "default")
    found = find_method(generic, candidates, env)
    if home is not None and (found is None or found[1].endswith(".default")):
        found = find_method(generic, candidates, home) or found
    if found is None:
        shown = classes[0] if len(classes) == 1 else "c('" + "', '".join(classes) + "')"
        raise RError(
            f"no applicable method for '{generic}' applied to an object of class \"{shown}\"",
            Call(Symbol("UseMethod"), [generic]),
        )
    method, name, remaining = found
    dispatch = Dispatch(generic, name, remaining[:-1])
    return apply(method, args, names, call, env, dispatch)


def dispatch_frame(generic: str, frame: Frame, receiver: Value = MISSING) -> Value:
    """`UseMethod` in a closure's frame."""
    args, names, call, caller = frame.args, frame.names, frame.call, frame.caller
    if type(args) is tuple:
        args = with_promises(args, call, caller)
    if receiver is MISSING:
        if args and not any(names):
            receiver = force(args[0])
        elif (first := next(iter(frame.function.definition.formals), "...")) != "..." or args:
            receiver = force(dispatch_argument(first, args, names)) if args else frame.get(first)
    if classes := explicit_class(receiver):
        # The usual case of a user's own class, in few steps.
        name = f"{generic}.{classes[0]}"
        method = caller.vars.get(name)
        if type(method) is not Closure:
            method = find_function(caller, name)
        if type(method) is Closure and not current().formal_classes:
            dispatch = Dispatch(generic, name, classes[1:])
            return call_closure(method, args, names, as_call_of(name, call), caller, dispatch)
    return use_method(generic, receiver, args, names, call, caller, frame.function.env)


def _dispatch_internally(
    builtin: Builtin,
    operands: Sequence[Value],
    args: Sequence[Value],
    names: tuple[str, ...],
    call: Call,
    env: Environment,
) -> Value:
    generic = builtin.name
    group = None if builtin.dispatch == "internal" else builtin.dispatch
    formal_classes = current().formal_classes
    if formal_classes and (formal := formal_classes.primitive_method(generic, group, args, names)):
        return apply(formal, args, names, call, env, Dispatch(generic, generic, ()))
    choices = [
        find_method(generic, classes_to_try(operand), env, group) if is_object(operand) else None
        for operand in operands
    ]
    if len(choices) == 2 and choices[0] and choices[1]:
        choices = _settle_operands(generic, choices[0], choices[1], operands, call, env)
    for choice in choices:
        if choice is not None:
            method, name, remaining = choice
            if generic in ("$", "$<-") and len(args) > 1 and type(expression_of(args[1])) is Symbol:
                args = [args[0], expression_of(args[1]).name, *args[2:]]
            sides = tuple(other is not None for other in choices)
            dispatch = Dispatch(generic, name, remaining, group, sides)
            return apply(method, args, names, call, env, dispatch)
    return builtin.run(args, names, call, env)


def _settle_operands(
    generic: str, left: Any, right: Any, operands: Sequence[Value], call: Call, env: Environment
) -> list[Any]:
    """Which methods stand when both operands of an operator have one."""
    bodies = [
        getattr(m, "function", None) or getattr(m, "definition", m) for m in (left[0], right[0])
    ]
    if bodies[0] is bodies[1]:
        return [left, right]
    if right[1] == "Ops.difftime" and left[1].endswith((".POSIXt", ".Date")):
        return [left, None]
    if left[1] == "Ops.difftime" and right[1].endswith((".POSIXt", ".Date")):
        return [None, right]
    for reverse, kept in ((False, [left, None]), (True, [None, right])):
        step = -1 if reverse else 1
        if chooser := find_method("chooseOpsMethod", classes_to_try(operands[reverse]), env):
            args = [*operands[::step], *(left[0], right[0])[::step], call, reverse]
            if apply(chooser[0], args, ("",) * len(args), call, env) is True:
                return kept
    warn(f'Incompatible methods ("{left[1]}", "{right[1]}") for "{generic}"', None)
    return [None, None]


def guess_dispatch(method: str, args: Sequence[Value], generic: str | None = None) -> Dispatch:
    """The dispatch that would have reached a method which was called by its own name."""
    receiver = force(args[0]) if args else None
    classes = classes_to_try(receiver)
    for at, class_name in enumerate(classes):
        if method.endswith(f".{class_name}"):
            generic = generic or method.removesuffix(f".{class_name}")
            return Dispatch(generic, method, classes[at + 1 :])
    return Dispatch(generic or method.partition(".")[0], method, classes)


def call_next_method(
    dispatch: Dispatch,
    args: list[Value],
    names: tuple[str, ...],
    changes: dict[str, Value],
    call: Call,
    env: Environment,
) -> Value:
    """R's `NextMethod`; `changes` are named arguments to replace or add."""
    for name, value in changes.items():
        if name in names:
            args[names.index(name)] = value
        else:
            args.append(value)
            names = (*names, name)
    generic = dispatch.generic
    found = find_method(generic, dispatch.remaining, env, dispatch.group)
    if found is None:
        name = f"{generic}.default"
        method = method_named(name, env) or current().registered_method(generic)
        if method is None or getattr(method, "dispatch", None) == "generic":
            raise RError("no more methods for NextMethod")
        found = method, name, ()
    method, name, remaining = found
    return apply(
        method, args, names, call, env, dispatch._replace(method=name, remaining=remaining)
    )
