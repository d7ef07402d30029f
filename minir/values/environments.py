"""Environments, and the bindings in them that stand for a value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Final, Self

from .errors import RError, current
from .listing import hashed_order
from .vectors import Attributes, RObject, Value

UNBOUND: Final[Any] = object()
"""What a look-up returns for a name that has no binding."""


class Binding:
    """An entry of `Environment.vars` that is not itself the value, such as a promise."""

    __slots__ = ()

    def read(self, env: Environment, name: str) -> Value:
        raise NotImplementedError


class ActiveBinding(Binding):
    """A variable that calls a function when it is read or set."""

    __slots__ = ("function",)

    def __init__(self, function: Value) -> None:
        self.function = function

    def read(self, env: Environment, name: str) -> Value:
        return current().call(self.function)


class GuardedVars(dict[str, Value]):
    """The variables of an environment that has locks or active bindings, or is attached."""

    sealed = False
    on_change: Callable[[], None] | None = None

    def __init__(self, variables: dict[str, Value]) -> None:
        super().__init__(variables)
        self.locked: set[str] = set()

    def __setitem__(self, name: str, value: Value) -> None:
        if name in self.locked:
            raise RError(f"cannot change value of locked binding for '{name}'")
        old = self.get(name, UNBOUND)
        if old is UNBOUND and self.sealed:
            raise RError("cannot add bindings to a locked environment")
        if type(old) is ActiveBinding and type(value) is not ActiveBinding:
            current().call(old.function, value)
            return
        super().__setitem__(name, value)
        if self.on_change:
            self.on_change()

    def __delitem__(self, name: str) -> None:
        if self.sealed:
            raise RError("cannot remove bindings from a locked environment")
        super().__delitem__(name)
        self.locked.discard(name)
        if self.on_change:
            self.on_change()


class Environment(RObject):
    """A set of variables with an enclosure. Read it through the methods, which settle bindings."""

    kind = "environment"
    attrs: Attributes | None = None
    label: str | None = None
    """Set on the special environments: "R_GlobalEnv", "R_EmptyEnv", "base", "package:stats",
    "namespace:stats"."""
    buckets = 0
    """The first size of R's hash table for this environment; 0 where R uses a list."""
    vars: dict[str, Value]
    parent: Environment | None

    def __init__(
        self, parent: Environment | None, variables: dict[str, Value] | None = None
    ) -> None:
        self.parent = parent
        self.vars = {} if variables is None else variables

    def with_attrs(self, attrs: Attributes | None) -> Self:
        # An environment is a reference, so its attributes change in place.
        self.attrs = attrs or None
        return self

    def get(self, name: str, default: Value = None) -> Value:
        """The value of a variable of this environment alone."""
        value = self.vars.get(name, UNBOUND)
        if value is UNBOUND:
            return default
        return value.read(self, name) if isinstance(value, Binding) else value

    def find(self, name: str, default: Value = UNBOUND) -> Value:
        """The value of a variable here or in an enclosure."""
        owner = self.owner(name)
        return default if owner is None else owner.get(name)

    def owner(self, name: str) -> Environment | None:
        """The nearest environment that binds a name."""
        env = self
        while env is not None and name not in env.vars:
            env = env.parent
        return env

    def set(self, name: str, value: Value) -> None:
        if name in SYNTAX_NAMES:
            current().redefine_syntax(name)
        self.vars[name] = value

    def listing(self) -> list[str]:
        """The names of the variables, in the order in which R lists them unsorted."""
        if self.buckets:
            return hashed_order(self.vars, self.buckets)
        first = [name for name in self.first_names() if name in self.vars]
        return [*(name for name in reversed(self.vars) if name not in first), *first]

    def first_names(self) -> Iterable[str]:
        """The variables that the environment began with, which R lists last and in order."""
        return ()

    def chain(self) -> Iterator[Environment]:
        """This environment and its enclosures, innermost first."""
        env = self
        while env is not None:
            yield env
            env = env.parent

    def guard(self) -> GuardedVars:
        """The variables, from now on checked at each change."""
        if not isinstance(self.vars, GuardedVars):
            self.vars = GuardedVars(self.vars)
        return self.vars


SYNTAX_NAMES = frozenset(
    {
        "+",
        "-",
        "*",
        "/",
        "^",
        "%%",
        "%/%",
        "==",
        "!=",
        "<",
        ">",
        "<=",
        ">=",
        "&",
        "|",
        "!",
        ":",
        "&&",
        "||",
        "(",
        "{",
        "[",
        "[[",
        "$",
        "[<-",
        "[[<-",
        "$<-",
        "<-",
        "=",
        "<<-",
        "if",
        "for",
        "while",
        "repeat",
        "break",
        "next",
        "return",
        "function",
        "switch",
    }
)
"""Functions that compiled code takes for granted, until `Environment.set` rebinds one."""
