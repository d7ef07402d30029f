"""Calling functions that are written in R."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from minir.values import (
    MISSING,
    NO_DOTS,
    UNBOUND,
    Call,
    Closure,
    Definition,
    Environment,
    LazyDots,
    RError,
    Value,
    current,
)

from .conditions import Return, signal_error
from .matching import match_arguments
from .promises import Default, Promise

if TYPE_CHECKING:
    from .dispatch import Dispatch
    from .interpreter import Interpreter

MAX_NESTED_CALLS = 5000


class Frame(Environment):
    """The environment of one call of a closure."""

    call: Call
    function: Closure
    caller: Environment
    args: Sequence[Value]
    """The arguments as they were supplied, with `names`."""
    names: tuple[str, ...]
    dispatch: Dispatch | None = None
    on_exit: tuple[Value, ...] = ()

    # `object`'s own initialiser keeps a Python call off the path of every R call.
    __init__: Any = object.__init__

    def first_names(self) -> Iterable[str]:
        return self.function.definition.formals


class Plan:
    """How calls with one pattern of argument names bind a closure's parameters."""

    def __init__(
        self, definition: Definition, args: Sequence[Value], names: tuple[str, ...], call: Call
    ) -> None:
        formals = definition.formals
        match = match_arguments(tuple(formals), args, names, call)
        self.given = tuple(match.positions.items())
        self.left_out = tuple(
            (name, default)
            for name, default in formals.items()
            if name not in match.positions and name != "..."
        )
        self.dots = match.rest if "..." in formals else None
        self.dots_names = tuple(names[at] for at in match.rest)


def call_closure(
    function: Closure,
    args: Sequence[Value],
    names: tuple[str, ...],
    call: Call,
    caller: Environment,
    dispatch: Dispatch | None = None,
) -> Value:
    """Call a closure on promises or values."""
    definition = function.definition
    plan = definition.plans.get(names)
    if plan is None:
        plan = definition.plans[names] = Plan(definition, args, names, call)
    frame = Frame()
    frame.vars = variables = {}
    frame.parent = function.env
    frame.call = call
    frame.function = function
    frame.caller = caller
    frame.args = args
    frame.names = names
    for name, at in plan.given:
        variables[name] = argument = args[at]
        if argument is MISSING and definition.formals[name] is not MISSING:
            variables[name] = Default(definition.formals[name], frame)
    for name, default in plan.left_out:
        variables[name] = MISSING if default is MISSING else Default(default, frame)
    if plan.dots is not None:
        variables["..."] = (
            LazyDots([args[at] for at in plan.dots], plan.dots_names) if plan.dots else NO_DOTS
        )
    if dispatch is not None:
        frame.dispatch = dispatch
        variables[".Generic"] = dispatch.generic
        if dispatch.group is not None:
            variables[".Method"] = dispatch.operand_methods()

    return run_frame(frame, definition, current())


def run_frame(frame: Frame, definition: Definition, interpreter: Interpreter) -> Value:
    """Run a closure's body in the frame that holds its arguments."""
    stack = interpreter.stack
    if len(stack) >= MAX_NESTED_CALLS:
        raise infinite_recursion()
    stack.append(frame)
    try:
        try:
            if definition.compiled_for is interpreter.generation:
                value = definition.compiled(frame)
            elif definition.evaluations < interpreter.compile_after:
                definition.evaluations += 1
                value = interpreter.evaluate(definition.body, frame)
            else:
                value = interpreter.compile(definition, frame)(frame)
        except Return as jump:
            if jump.target is not frame:
                raise
            value = jump.value
        except RError as error:
            signal_error(error)
            raise
    except BaseException:
        returned = _run_exit_code(frame)
        if returned is None:
            raise
        return returned.value
    else:
        if frame.on_exit and (returned := _run_exit_code(frame)) is not None:
            return returned.value
        return value
    finally:
        stack.pop()


def _run_exit_code(frame: Frame) -> Return | None:
    """Run a frame's `on.exit` code, which may itself `return`."""
    interpreter = current()
    visible, returned = interpreter.visible, None
    while frame.on_exit:
        expr, frame.on_exit = frame.on_exit[0], frame.on_exit[1:]
        try:
            interpreter.evaluate(expr, frame)
        except Return as jump:
            if jump.target is not frame:
                raise
            visible, returned = interpreter.visible, jump
    interpreter.visible = visible
    return returned


def argument_binding(env: Environment, name: str) -> Value:
    """What a name is bound to in `env`, with an argument as its promise even where compiled code
    has put the value in its place. `UNBOUND` if there is no binding."""
    binding = env.vars.get(name, UNBOUND)
    if type(env) is not Frame or env.function.definition.keeps_promises:
        return binding
    at = dict(env.function.definition.plans[env.names].given).get(name)
    if at is None:
        return binding
    argument = env.args[at]
    if type(env.args) is tuple:
        argument = Promise(env.call.args[at], env.caller, argument)
    return argument if type(argument) is Promise and argument.value is binding else binding


def infinite_recursion() -> RError:
    return RError(
        "evaluation nested too deeply: infinite recursion / options(expressions=)?",
        None,
        ("expressionStackOverflowError", "stackOverflowError"),
    )
