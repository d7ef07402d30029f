"""R's functions, and the `...` that they pass along."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Self

from .environments import Environment
from .vectors import Attributes, RObject, Value


class Function(RObject):
    """Anything that R can call: a `Closure` or a `Builtin`."""

    kind = "closure"
    attrs: Attributes | None = None
    eager = False
    """Whether a caller may evaluate all the arguments first, and skip the promises."""

    def formals(self) -> dict[str, Value]:
        """Each parameter's default expression; `MISSING` where it has none."""
        raise NotImplementedError

    def with_attrs(self, attrs: Attributes | None) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, attrs=attrs or None)
        return twin


class Definition:
    """What all the closures made by one `function` expression share."""

    def __init__(self, formals: dict[str, Value], body: Value, source: str | None = None) -> None:
        self.formals = formals
        self.body = body
        self.source = source
        # The evaluator's cache.
        self.plans: dict[tuple[str, ...], Any] = {}
        self.evaluations = 0
        self.compiled: Any = None
        self.compiled_for: object = None
        self.keeps_promises = True
        """False once the compiler has found that the body never looks at how its arguments were
        written, so that a value may stand in for a promise."""


class Closure(Function):
    """A function written in R."""

    def __init__(self, definition: Definition, env: Environment) -> None:
        self.definition = definition
        self.env = env

    def formals(self) -> dict[str, Value]:
        return self.definition.formals


class S4Object(RObject):
    """An instance of a formal class; its slots are its attributes."""

    __slots__ = ("attrs",)
    kind = "S4"

    def __init__(self, attrs: Attributes | None) -> None:
        self.attrs = attrs

    def with_attrs(self, attrs: Attributes | None) -> Self:
        return type(self)(attrs)


class Dots:
    """The arguments matched to `...`. `names` has "" where an argument has no name."""

    __slots__ = ("exprs", "names", "values")

    def __init__(
        self,
        values: Sequence[Value] = (),
        names: Sequence[str] | None = None,
        exprs: Sequence[Value] | None = None,
    ) -> None:
        self.values = list(values)
        self.names = ("",) * len(values) if names is None else tuple(names)
        self.exprs = self.values if exprs is None else exprs
        """What the caller wrote for each argument."""

    def __len__(self) -> int:
        return len(self.values)

    def items(self) -> Iterator[tuple[str, Value]]:
        return zip(self.names, self.values, strict=True)

    def named(self) -> dict[str, Value]:
        """The arguments that have a name."""
        return {name: value for name, value in self.items() if name}

    def get(self, name: str, default: Value = None) -> Value:
        return self.values[self.names.index(name)] if name in self.names else default

    def without(self, *names: str) -> Self:
        kept = [at for at, name in enumerate(self.names) if name not in names]
        return type(self)(
            *([column[at] for at in kept] for column in (self.values, self.names, self.exprs))
        )


class LazyDots(Dots):
    """`...` not yet evaluated: in a builtin, each of `values` is a `Promise` (or `MISSING`)."""

    __slots__ = ()


NO_DOTS: Any = LazyDots()
"""The default of a `Dots` parameter, for callers in Python."""
