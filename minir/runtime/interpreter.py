"""The interpreter: all the state of one R session."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

import numpy as np

from minir.values import (
    UNBOUND,
    Call,
    Character,
    Definition,
    Environment,
    Function,
    RError,
    Value,
    as_int,
)
from minir.values.errors import ACTIVE_INTERPRETER, CURRENT_CALL
from minir.values.listing import DEFAULT_BUCKETS

from . import calls
from .closures import MAX_NESTED_CALLS, Frame
from .conditions import Handler, Restart, make_condition, signal_warning
from .console import Console
from .gateway import Gateway
from .packages import DEFAULT_PACKAGES, find_builtin, is_in_default_package, package_index
from .recursion import DEEP_RECURSION

T = TypeVar("T")

COMPILE_AFTER = {"off": sys.maxsize, "on": 20, "hot": 0}
"""For each setting of `MINIR_COMPILE`, how often a call is evaluated before it is compiled."""


class FormalClasses(Protocol):
    """What S3 dispatch asks of the methods package, once a formal class is defined."""

    def lineage(self, name: str) -> list[str]:
        """A class and those that it extends, nearest first."""
        ...

    def primitive_method(
        self, generic: str, group: str | None, args: Any, names: tuple[str, ...]
    ) -> Function | None:
        """The formal method of a primitive for these arguments, which may be promises."""
        ...


class Interpreter:
    """Variables, search path, options, handlers and console. Code runs inside `active()`."""

    evaluate = staticmethod(calls.evaluate)
    call = staticmethod(calls.call)

    def __init__(
        self, console: Console, gateway: Gateway | None = None, interactive: bool = False
    ) -> None:
        self.console = console
        self.gateway = gateway or Gateway()
        self.interactive = interactive
        self.command_line = ["minir"]
        self.options: dict[str, Value] = {
            "digits": 7,
            "scipen": 0,
            "width": 80,
            "warn": 0,
            "OutDec": ".",
            "max.print": 99999,
            "keep.source": interactive,
            "useFancyQuotes": True,
            "show.signif.stars": True,
            "na.action": "na.omit",
            "contrasts": Character(
                ["contr.treatment", "contr.poly"], {"names": Character(["unordered", "ordered"])}
            ),
            "show.coef.Pvalues": True,
            "show.error.messages": True,
            "expressions": MAX_NESTED_CALLS,
            "prompt": "> ",
            "continue": "+ ",
            "encoding": "native.enc",
            "timeout": 60,
            "verbose": False,
            "echo": False,
            "defaultPackages": Character(
                ["datasets", "utils", "grDevices", "graphics", "stats", "methods"]
            ),
            "device.ask.default": False,
            "papersize": "letter",
            "warnPartialMatchDollar": False,
            "ts.eps": 1e-5,
            "ts.S.compat": False,
            "nwarnings": 50,
            "warning.length": 1000,
        }

        self.attached_functions: dict[Any, Any] = {}
        """Look-ups of functions and methods on the search path, until that changes."""
        self.s3_methods: dict[str, Function] = {}
        self.uses_other_packages = False
        self.formal_classes: FormalClasses | None = None
        self.empty_env = Environment(None)
        self.empty_env.label = "R_EmptyEnv"
        self.global_env = Environment(self.empty_env)
        self.global_env.label, self.global_env.buckets = "R_GlobalEnv", DEFAULT_BUCKETS
        self.base_env = self.attach_package("base")
        self.base_env.set(".GlobalEnv", self.global_env)
        self.attach(Environment(None).with_attrs({"name": "Autoloads"}))
        for package in DEFAULT_PACKAGES[-2::-1]:
            self.attach_package(package)

        self.stack: list[Frame] = []
        self.handlers: tuple[Handler, ...] = ()
        self.scope_origin: tuple[int, Value] = (0, None)
        """The depth of the stack at the innermost `try` or the like, and the call it shows."""
        self.restarts: tuple[Restart, ...] = ()
        self.warnings: list[tuple[str, Value]] = []
        """Warnings that wait for the end of the top-level expression."""
        self.last_warnings: list[tuple[str, Value]] = []
        self.last_error: RError | None = None
        self.visible = True
        self.builtin_call: Value = None
        self.calling_env: Environment = self.global_env
        """The call of the innermost running builtin, and the environment where it was made."""

        self.compile_after = COMPILE_AFTER[os.environ.get("MINIR_COMPILE", "on")]
        self.compiles = self.compile_after != COMPILE_AFTER["off"]
        self.compiles_at_once = self.compile_after == COMPILE_AFTER["hot"]
        self.generation = object()
        """Compiled code is valid for the generation that it was made in."""
        self.redefined_syntax: set[str] = set()
        self._states: dict[type, Any] = {}

    @contextmanager
    def active(self) -> Iterator[Interpreter]:
        """Make this the interpreter that `current()` gives on this thread."""
        token = ACTIVE_INTERPRETER.set(self)
        try:
            with DEEP_RECURSION, np.errstate(all="ignore"):
                yield self
        finally:
            ACTIVE_INTERPRETER.reset(token)

    def state(self, kind: type[T]) -> T:
        """This session's one instance of a package's state, such as the random stream.

        It is made on first use; if it has a `close` method, the session's end calls that.
        """
        instance = self._states.get(kind)
        if instance is None:
            instance = self._states[kind] = kind()
        return instance

    def close(self) -> None:
        """Finish plots, close connections and remove temporary files."""
        try:
            with self.active():
                while self._states:
                    last = next(reversed(self._states))
                    try:
                        getattr(self._states[last], "close", lambda: None)()
                    finally:
                        del self._states[last]
        finally:
            self.gateway.close()

    def attach(self, env: Environment, position: int = 2) -> Environment:
        """Put an environment on the search path; the global environment is position 1."""
        below = self.search_path()[position - 2]
        env.parent, below.parent = below.parent, env
        env.guard().on_change = self.attached_functions.clear
        self.attached_functions.clear()
        return env

    def attach_package(self, name: str, position: int = 2) -> Environment:
        env = Environment(None, dict(package_index()[name]))
        env.label = name if name == "base" else f"package:{name}"
        if name != "base":
            env.attrs = {"name": env.label}
        return self.attach(env, position)

    def detach(self, env: Environment) -> None:
        below = next(other for other in self.search_path() if other.parent is env)
        below.parent = env.parent
        self.attached_functions.clear()

    def search_path(self) -> list[Environment]:
        return list(self.global_env.chain())[:-1]

    def builtin(self, name: str) -> Function:
        """A built-in function by name, whatever the user has defined."""
        function = find_builtin(name)
        if function is None:
            raise RError(f'could not find function "{name}"')
        return function

    def register_method(self, name: str, method: Function) -> None:
        self.s3_methods[name] = method
        self.attached_functions.clear()

    def note_loaded(self, package: str) -> None:
        """The other packages build on each other, so loading one brings in the methods of all."""
        if package not in DEFAULT_PACKAGES:
            self.uses_other_packages = True
            self.attached_functions.clear()

    def registered_method(self, name: str) -> Function | None:
        is_offered = self.uses_other_packages or is_in_default_package(name)
        method = self.s3_methods.get(name) or (find_builtin(name) if is_offered else None)
        return method if isinstance(method, Function) else None

    def compile(self, code: Call | Definition, env: Environment) -> Callable[[Any], Value]:
        """Compile a call or a function's body, for environments like this one."""
        # The compiler is built on the runtime, and a short script never needs it.
        return importlib.import_module("minir.compiler").compile_code(code, env)

    def redefine_syntax(self, name: str) -> None:
        """Stop compiled code from taking an operator or keyword for granted."""
        if name not in self.redefined_syntax:
            self.redefined_syntax.add(name)
            self.generation = object()

    def frame_call(self) -> Value:
        """The call of the innermost running closure; NULL at top level."""
        depth, origin = self.scope_origin
        return origin if depth == len(self.stack) else self.stack[-1].call

    def warn(self, message: str, call: Value = CURRENT_CALL) -> None:
        call = self.builtin_call if call is CURRENT_CALL else call
        signal_warning(make_condition(message, call, "simpleWarning", "warning"))

    def unknown_name(self, message: str, name: str, env: Environment, call: Value) -> RError:
        """The error for a failed look-up; it remembers what was sought, for hints."""
        error = RError(message, call)
        error.__dict__.update(sought=name, env=env)
        return error

    def deparse_simply(self, value: Value) -> str:
        """A value as one line of code, the way `as.character` shows a list's element."""
        from minir.syntax.deparse import deparse_line

        return deparse_line(value, frozenset({"niceNames"}), backtick=type(value) is Call)

    def deparse_briefly(self, call: Value) -> str:
        """The first line of a call, for a message."""
        return self.call("deparse", call, nlines=1)


def option(name: str, default: Value = None) -> Value:
    """R's `getOption`."""
    value = ACTIVE_INTERPRETER.get().options.get(name, UNBOUND)
    return default if value is UNBOUND else value


def int_option(name: str) -> int:
    """An option that is always a whole number: `digits`, `width`, `scipen`, `max.print`."""
    return as_int(option(name))
