"""R code as data: symbols and calls."""

from __future__ import annotations

import enum
import sys
from collections.abc import Sequence
from typing import Any, ClassVar, Final, Self

from .errors import RError
from .vectors import Attributes, RObject, Value


class Missing(enum.Enum):
    """The type of the empty argument, as in `x[, 1]`."""

    MISSING = enum.auto()


MISSING: Final = Missing.MISSING


class Symbol(RObject):
    """A name. There is one symbol for each spelling, so symbols compare with `is`."""

    __slots__ = ("attrs", "name")
    kind = "symbol"
    _table: ClassVar[dict[str, Any]] = {}
    name: str

    def __new__(cls, name: str) -> Self:
        symbol = cls._table.get(name)
        if symbol is None:
            symbol = super().__new__(cls)
            symbol.name = sys.intern(name)
            symbol.attrs = None
            symbol = cls._table.setdefault(name, symbol)
        return symbol

    def __repr__(self) -> str:
        return f"Symbol({self.name!r})"

    def with_attrs(self, attrs: Attributes | None) -> Self:
        if attrs:
            raise RError("cannot set attribute on a 'symbol' object")
        return self


class Call(RObject):
    """A call. `names` has one entry an argument, "" where there is no name.

    A function definition is a call of `function` on a named `Pairlist` of defaults (`MISSING`
    where there is none; `None` when there are no parameters) and the body.
    """

    kind = "language"
    line: int | None = None
    """Where the call starts in its source."""
    source: str | None = None
    """The text of a function definition, when the source is kept."""

    # The evaluator's cache.
    evaluations = 0
    compiled: Any = None
    compiled_for: object = None
    renamed: dict[str, Call] | None = None
    matched: tuple[tuple[str, ...], Call] | None = None
    """The parameters to which the call was last matched, and the result."""
    deparsed: tuple[object, list[str]] | None = None
    """The settings with which the call was last deparsed, and the lines."""

    def __init__(
        self,
        function: Value,
        args: Sequence[Value] = (),
        names: Sequence[str] | None = None,
        attrs: Attributes | None = None,
    ) -> None:
        self.function = function
        self.args = tuple(args)
        self.names = ("",) * len(self.args) if names is None else tuple(names)
        self.attrs = attrs

    def __repr__(self) -> str:
        return f"Call({self.function!r}, {self.args!r}, {self.names!r})"

    @property
    def name(self) -> str | None:
        """The called function's name, when it is a plain symbol."""
        return self.function.name if type(self.function) is Symbol else None

    def with_attrs(self, attrs: Attributes | None) -> Self:
        return type(self)(self.function, self.args, self.names, attrs or None)


DOTS = Symbol("...")


def make_call(name: str, /, *args: Value, **named: Value) -> Call:
    """The call `name(args, named)`."""
    return Call(Symbol(name), (*args, *named.values()), ("",) * len(args) + tuple(named))


def is_call(value: Value, *names: str) -> bool:
    """Whether a value is a call of one of the named functions."""
    return type(value) is Call and value.name in names


def default(value: Any, fallback: Any) -> Any:
    """The fallback for an argument that is NULL or was left out."""
    return fallback if value is None or value is MISSING else value


def given_or(value: Any, fallback: Any) -> Any:
    """The fallback for an argument that was left out; NULL stays NULL."""
    return fallback if value is MISSING else value


def is_negation(expr: Value) -> bool:
    """Whether code is a minus sign before one operand."""
    return is_call(expr, "-") and len(expr.args) == 1
