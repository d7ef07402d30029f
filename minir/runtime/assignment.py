"""Assignment, also through replacement functions as in `names(x)[2] <- "b"`."""

from __future__ import annotations

from collections.abc import Sequence

from minir.values import (
    Call,
    Environment,
    RError,
    Symbol,
    Value,
    as_str,
    current,
    is_call,
    is_object,
)

from .calls import callee, promise_arguments
from .dispatch import apply
from .lookup import variable
from .promises import Promise

_TEMPORARY = Symbol("*tmp*")


def outer_home(env: Environment, name: str) -> Environment:
    """Where `<<-` assigns."""
    return (env.parent and env.parent.owner(name)) or current().global_env


def _setter_name(head: Value, assignment: Call) -> Value:
    if type(head) is Symbol:
        return Symbol(head.name + "<-")
    if is_call(head, "::", ":::"):
        return Call(head.function, [head.args[0], _setter_name(head.args[1], assignment)])
    raise RError("invalid function in complex assignment", assignment)


class Target:
    """The left side of an assignment: a variable, and the steps from it to the part replaced."""

    def __init__(self, assignment: Call) -> None:
        self.assignment = assignment
        self.is_outer = assignment.name == "<<-"
        self.getters: list[Call] = []
        self.setters: list[Call] = []
        place = assignment.args[0]
        while type(place) is Call:
            if not place.args:
                raise RError("invalid (NULL) left side of assignment", assignment)
            args = (_TEMPORARY, *place.args[1:])
            self.getters.insert(0, Call(place.function, args, place.names))
            self.setters.insert(
                0, Call(_setter_name(place.function, assignment), args, place.names)
            )
            place = place.args[0]
        if type(place) is Symbol or type(place) is str:
            self.name = as_str(place)
        elif self.getters:
            raise RError("target of assignment expands to non-language object", assignment)
        else:
            raise RError("invalid (do_set) left-hand side to assignment", assignment)

    def assign(
        self, env: Environment, value: Value, subscripts: Sequence[Sequence[Value]] | None = None
    ) -> None:
        """Assign a value. `subscripts` holds each step's arguments, if already evaluated."""
        if self.getters:
            value = self._replaced(env, value, subscripts)
        (outer_home(env, self.name) if self.is_outer else env).set(self.name, value)

    def _replaced(
        self, env: Environment, value: Value, subscripts: Sequence[Sequence[Value]] | None
    ) -> Value:
        def arguments(step: int, whole: Value) -> tuple[list[Value], tuple[str, ...]]:
            args, names = promise_arguments(self.getters[step], env)
            args[0].value = whole
            for arg, known in zip(args[1:], subscripts[step] if subscripts else (), strict=False):
                if type(arg) is Promise:
                    arg.value = known
            return args, names

        wholes = [variable(env.parent if self.is_outer and env.parent else env, self.name)]
        for step, getter in enumerate(self.getters[:-1]):
            wholes.append(apply(callee(getter, env), *arguments(step, wholes[-1]), getter, env))
        shown = self.assignment.args[1]
        for step in reversed(range(len(self.setters))):
            setter = self.setters[step]
            args, names = arguments(step, wholes[step])
            args.append(Promise(shown, env, value))
            function = callee(setter, env)
            call = self.assignment
            if function.kind == "closure" or is_object(wholes[step]):
                call = Call(setter.function, (*setter.args, value), (*setter.names, "value"))
            value = apply(function, args, (*names, "value"), call, env)
            shown = _TEMPORARY
        return value


def target_of(assignment: Call) -> Target:
    target = assignment.__dict__.get("target")
    if target is None:
        target = assignment.__dict__["target"] = Target(assignment)
    return target
