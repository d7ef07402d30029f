"""Functions written in Python: how they are declared and called."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from minir.values import (
    CURRENT_CALL,
    MISSING,
    NO_DOTS,
    Atomic,
    Call,
    Dots,
    Environment,
    Function,
    LazyDots,
    RError,
    RObject,
    Value,
    current,
    wrap,
)

from .closures import infinite_recursion
from .context import Context
from .lookup import NotAFunction, match_function
from .matching import match_arguments
from .parameters import REQUIRED, Parameter, read_parameters
from .promises import Promise, expression_of, passes_on_nothing

if TYPE_CHECKING:
    from .dispatch import Dispatch

F = TypeVar("F", bound=Callable[..., Any])
Dispatching = Literal["generic", "internal", "Ops", "Math", "Summary", "Complex", "matrixOps"]

DECLARED: dict[tuple[str, str], Value] = {}
"""Every loaded declaration, by module and R name."""

_MANY_ARGUMENTS = 50
"""Calls with more, as `do.call` makes them, are too varied for their plans to be kept."""
_SCALARS = frozenset({float, bool, str, type(None)})


class _Plan:
    """How calls with one pattern of argument names fill a builtin's parameters."""

    def __init__(
        self, builtin: Builtin, args: Sequence[Value], names: tuple[str, ...], call: Call
    ) -> None:
        parameters = builtin.parameters
        match = match_arguments(builtin.formal_names, args, names, call)
        self.defaults = [NO_DOTS if p.name == "..." else p.default for p in parameters]
        self.absent = next(
            (
                p.name
                for p, default in zip(parameters, self.defaults, strict=True)
                if default is REQUIRED and p.name not in match.positions
            ),
            None,
        )
        self.steps = [
            (slot, match.rest if p.name == "..." else match.positions[p.name], p)
            for slot, p in enumerate(parameters)
            if p.name in match.positions or (p.name == "..." and match.rest)
        ]
        self.steps.sort(key=lambda step: step[2].name != builtin.first)
        self.dots_names = tuple(names[at] for at in match.rest)


class Builtin(Function):
    """An R function whose body is a Python function; see `builtin`."""

    env: Environment | None = None
    """What `environment()` gives, for a function made at run time that has one."""

    def __init__(
        self,
        function: Callable[..., Any],
        name: str = "",
        dispatch: Dispatching | None = None,
        visible: bool | None = True,
        primitive: bool = False,
        snake_case: bool = False,
        first: str = "",
    ) -> None:
        self.function = function
        self.name = name
        self.dispatch = dispatch
        self.visible = visible
        self.primitive = primitive
        self.snake_case = snake_case
        self.first = first
        self.plans: dict[tuple[str, ...], _Plan] = {}

    @cached_property
    def _signature(self) -> tuple[bool, list[Parameter]]:
        return read_parameters(self.function, self.snake_case)

    @cached_property
    def takes_context(self) -> bool:
        return self._signature[0]

    @cached_property
    def parameters(self) -> list[Parameter]:
        return self._signature[1]

    @cached_property
    def formal_names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    @cached_property
    def lazy(self) -> bool:
        """Whether the body takes any argument unevaluated."""
        return any(parameter.lazy for parameter in self.parameters)

    @cached_property
    def eager(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return not self.lazy and self.dispatch != "generic"

    @property
    def kind(self) -> str:  # pyright: ignore[reportIncompatibleVariableOverride]
        return "closure" if not self.primitive else "special" if self.lazy else "builtin"

    def formals(self) -> dict[str, Value]:
        return {parameter.name: parameter.default_expression() for parameter in self.parameters}

    def plan(self, args: Sequence[Value], names: tuple[str, ...], call: Call) -> _Plan:
        wanted = len(self.parameters)
        takes_all = self.primitive and all(p.default is REQUIRED for p in self.parameters)
        if takes_all and len(names) != wanted and "..." not in self.formal_names:
            given = f"{len(names)} argument{'' if len(names) == 1 else 's'}"
            raise RError(f"{given} passed to '{self.name}' which requires {wanted}", call)
        plan = _Plan(self, args, names, call)
        if len(names) < _MANY_ARGUMENTS:
            self.plans[names] = plan
        return plan

    def run(
        self,
        args: Sequence[Value],
        names: tuple[str, ...],
        call: Call,
        env: Environment,
        dispatch: Dispatch | None = None,
    ) -> Value:
        """Run the body, without dispatch. `args` are promises, or the values of `call.args`."""
        plan = self.plans.get(names) or self.plan(with_promises(args, call, env), names, call)
        interpreter = current()
        outer_call, outer_env = interpreter.builtin_call, interpreter.calling_env
        interpreter.builtin_call, interpreter.calling_env = call, env
        try:
            if plan.absent:
                raise _absent(plan.absent)
            values = plan.defaults.copy()
            for slot, at, parameter in plan.steps:
                if not isinstance(at, int):
                    if self.name.startswith("[") and type(args) is list:
                        args = [MISSING if passes_on_nothing(arg) else arg for arg in args]
                    values[slot] = _dots(args, at, plan.dots_names, call, env, parameter.lazy)
                    continue
                value = args[at]
                if isinstance(value, Promise):
                    if not parameter.lazy:
                        is_absent = parameter.default is MISSING and passes_on_nothing(value)
                        value = MISSING if is_absent else value.force()
                        if value is MISSING and parameter.convert is None:
                            values[slot] = value  # The empty symbol, taken from a list.
                            continue
                elif parameter.lazy and value is not MISSING:
                    value = with_promises(args, call, env)[at]
                    value = value if isinstance(value, Promise) else Promise(value, env, value)
                if value is MISSING:
                    if parameter.default is REQUIRED:
                        raise _absent(parameter.name)
                elif parameter.convert is None:
                    values[slot] = value
                else:
                    try:
                        values[slot] = parameter.convert(value, parameter.name)
                    except NotAFunction:
                        expr = expression_of(with_promises(args, call, env)[cast(int, at)])
                        values[slot] = match_function(value, env, expr)
            interpreter.visible = True
            if self.takes_context:
                result = self.function(Context(self, args, names, call, env, dispatch), *values)
            else:
                result = self.function(*values)
            if type(result) not in _SCALARS:
                result = finished(result)
        except Exception as fault:
            raise blamed(fault, call) from None
        finally:
            interpreter.builtin_call, interpreter.calling_env = outer_call, outer_env
        if self.visible is not None:
            interpreter.visible = self.visible
        return result


def _absent(name: str) -> RError:
    return RError(
        f'argument "{name}" is missing, with no default', classes=("getvarError", "missingArgError")
    )


def with_promises(args: Sequence[Value], call: Call, env: Environment) -> Sequence[Value]:
    """Arguments as promises. A tuple holds the values of `call.args`, evaluated ahead."""
    if type(args) is not tuple:
        return args
    return [
        value if value is MISSING or value is expr else Promise(expr, env, value)
        for expr, value in zip(call.args, args, strict=True)
    ]


def _dots(
    args: Sequence[Value],
    positions: tuple[int, ...],
    names: tuple[str, ...],
    call: Call,
    env: Environment,
    lazy: bool,
) -> Dots:
    if type(args) is tuple and not lazy:
        if len(positions) == len(args):
            return Dots(args, names, call.args)
        return Dots([args[at] for at in positions], names, [call.args[at] for at in positions])
    args = with_promises(args, call, env)
    given = [args[at] for at in positions]
    exprs = [expression_of(arg) for arg in given]
    if lazy:
        promises = [
            arg if isinstance(arg, Promise) or arg is MISSING else Promise(arg, env, arg)
            for arg in given
        ]
        return LazyDots(promises, names, exprs)
    return Dots([arg.force() if isinstance(arg, Promise) else arg for arg in given], names, exprs)


def finished(result: Any) -> Value:
    """What a builtin's body returned, as an R value."""
    if not isinstance(result, RObject):
        result = result if type(result) in _SCALARS else wrap(result)
    if isinstance(result, Atomic) and len(result.data) == 1 and not result.attrs:
        return result.item(0)
    return result


def blamed(fault: Exception, call: Value) -> Exception:
    """An exception from a call as the R error that the user sees. A closed pipe stays as it is."""
    if isinstance(fault, RError):
        if fault.call is CURRENT_CALL:
            fault.call = call
        is_innermost = not fault.signalled or len(fault.calls) == len(current().stack)
        if fault.origin is None and is_innermost:
            fault.origin = call
        return fault.with_traceback(None)
    if isinstance(fault, BrokenPipeError):
        return fault
    if isinstance(fault, RecursionError):
        return infinite_recursion()
    if isinstance(fault, MemoryError):
        return RError("cannot allocate vector: not enough memory", None)
    if os.environ.get("MINIR_DEBUG"):
        sys.excepthook(type(fault), fault, fault.__traceback__)
    text = f"internal error in minir ({type(fault).__name__}: {fault}); please report it"
    return RError(text, call, ("internalError",))


def _declare(name: str, value: Value) -> None:
    # The caller's caller is the module that holds the declaration.
    DECLARED[sys._getframe(2).f_globals["__name__"], name] = value


def builtin(
    *names: str,
    dispatch: Dispatching | None = None,
    visible: bool | None = True,
    primitive: bool = False,
    snake_case: bool = False,
    first: str = "",
) -> Callable[[F], F]:
    """Declare a Python function as the R function of these names, which must be literals.

    dispatch: "generic" makes an S3 generic whose body is also `name.default`; "internal" tries
        methods only for an object with a class; a group's name tries the group's methods too.
    visible: False for an invisible result; None to leave it to the body (see `invisible`).
    primitive: R shows the function as `.Primitive`.
    snake_case: underscores in parameter names stay underscores.
    first: the parameter whose argument R evaluates before the others, as random draws show.
    """

    def declare(function: F) -> F:
        for name in names:
            _declare(name, Builtin(function, name, dispatch, visible, primitive, snake_case, first))
            if dispatch == "generic":
                default = f"{name}.default"
                _declare(
                    default, Builtin(function, default, None, visible, False, snake_case, first)
                )
        return function

    return declare


def generic(*names: str, snake_case: bool = False) -> Callable[[F], F]:
    """Declare an S3 generic whose methods, the default too, are declared apart.

    The function gives only the signature and the help text.
    """

    def declare(function: F) -> F:
        for name in names:
            _declare(name, Builtin(function, name, "generic", snake_case=snake_case))
        return function

    return declare


def constant(name: str, value: Value) -> None:
    """Declare a variable of a package."""
    _declare(name, value)


def invisible(value: Value) -> Value:
    """For a builtin declared with `visible=None`: return a value that does not print."""
    current().visible = False
    return value


def visible(value: Value) -> Value:
    """For a builtin declared with `visible=None`: return a value that prints."""
    current().visible = True
    return value
