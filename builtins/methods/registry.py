"""The formal classes and generic functions of a session, and how a method is chosen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from minir.runtime import Builtin, Promise, call, force
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Closure,
    Dots,
    Function,
    RError,
    S4Object,
    Value,
    as_str,
    class_of,
    current,
    get_attr,
)

GLOBAL = ".GlobalEnv"
Signature = tuple[str, ...]

_ANY_DISTANCE = 1000
BASIC_CLASSES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("logical", "numeric", "complex", "raw", "list", "expression"), ("vector",)),
    **dict.fromkeys(("ANY", "vector", "environment", "language", "oldClass", "missing"), ()),
    **dict.fromkeys(("name", "call", "{", "if", "<-", "for", "while", "("), ("language",)),
    "integer": ("double", "numeric", "vector", "data.frameRowLabels"),
    "double": ("numeric",),
    "character": ("vector", "data.frameRowLabels", "SuperClassMethod"),
    "NULL": ("OptionalFunction", "optionalMethod"),
    "function": ("OptionalFunction", "PossibleMethod", "optionalMethod"),
    "matrix": ("array",),
    "array": ("structure",),
    "structure": ("vector",),
    "data.frame": ("list", "oldClass"),
    "factor": ("integer", "oldClass"),
    "ordered": ("factor",),
    "formula": ("oldClass", "language"),
    "glm": ("lm",),
    **dict.fromkeys(("POSIXct", "POSIXlt"), ("POSIXt",)),
    **dict.fromkeys(("Date", "POSIXt", "difftime", "lm", "table", "ts", "anova"), ("oldClass",)),
    **dict.fromkeys(("classGeneratorFunction", "genericFunction"), ("function",)),
    "standardGeneric": ("genericFunction",),
    "OptionalFunction": (),
    **dict.fromkeys(("MethodDefinition", "refObjectGenerator", "refMethodDef"), ("function",)),
    "envRefClass": (".environment", "refClass", "environment", "refObject"),
}
"""The classes that need no definition, with those that each extends directly."""

GROUP_MEMBERS = {
    "Arith": ("+", "-", "*", "^", "%%", "%/%", "/"),
    "Compare": ("==", ">", "<", "!=", "<=", ">="),
    "Logic": ("&", "|"),
    "Ops": ("Arith", "Compare", "Logic"),
    "Math": (
        *("abs", "sign", "sqrt", "ceiling", "floor", "trunc", "cummax", "cummin", "cumprod"),
        *("cumsum", "exp", "expm1", "log", "log10", "log2", "log1p", "cos", "cosh", "sin", "sinh"),
        *("tan", "tanh", "acos", "acosh", "asin", "asinh", "atan", "atanh", "cospi", "sinpi"),
        *("tanpi", "gamma", "lgamma", "digamma", "trigamma"),
    ),
    "Math2": ("round", "signif"),
    "Summary": ("max", "min", "range", "prod", "sum", "any", "all"),
    "Complex": ("Arg", "Conj", "Im", "Mod", "Re"),
}
GROUP_OF = {member: group for group, members in GROUP_MEMBERS.items() for member in members}


@dataclass
class ClassDefinition:
    name: str
    slots: dict[str, str] = field(default_factory=dict)
    """The class of each slot, inherited ones too."""
    parents: list[str] = field(default_factory=list)
    prototype: dict[str, Value] = field(default_factory=dict)
    listed_first: list[str] = field(default_factory=list)
    """The slots that its own prototype gave, which lead an object's attributes."""
    virtual: bool = False
    validity: Function | None = None
    members: list[str] | None = None
    """The classes of a union."""
    sealed: bool = False


class Choice(NamedTuple):
    method: Function
    defined: Signature


@dataclass
class Generic:
    name: str
    formals: dict[str, Value]
    parameters: tuple[str, ...]
    """The parameters that methods may be defined for."""
    package: str = GLOBAL
    default: Function | None = None
    function: Closure | None = None
    """`None` where a built-in function does the dispatch itself."""
    value_classes: Sequence[str] = ()
    methods: dict[Signature, Function] = field(default_factory=dict)
    """By signature, without its trailing "ANY"."""
    sealed: set[Signature] = field(default_factory=set)
    width: int = 1
    """How many of the parameters any method has been defined for."""
    chosen: dict[tuple[Signature, ...], Choice | None] = field(default_factory=dict)

    def padded(self, signature: Signature) -> Signature:
        return signature + ("ANY",) * (self.width - len(signature))


def class_attribute(name: str, package: str = GLOBAL) -> Character:
    return Character([name], {"package": package})


def is_formal(value: Value) -> bool:
    return type(value) is S4Object or get_attr(get_attr(value, "class"), "package") is not None


def argument_classes(value: Value) -> Signature:
    """The classes of an argument that method selection starts from."""
    return ("missing",) if value is MISSING else tuple(class_of(value))


class Registry:
    def __init__(self) -> None:
        self.classes: dict[str, ClassDefinition] = {}
        self.generics: dict[str, Generic] = {}
        self.coercions: dict[tuple[str, str], tuple[Function, Function | None]] = {}
        """What `setAs` was given, by source and target."""
        self._ancestors: dict[str, dict[str, int]] = {}
        self._distances: dict[Signature, dict[str, int]] = {}
        current().formal_classes = self

    def define(self, definition: ClassDefinition) -> None:
        self.classes[definition.name] = definition
        self.forget_choices()

    def forget_choices(self) -> None:
        self._ancestors.clear()
        self._distances.clear()
        for generic in self.generics.values():
            generic.chosen.clear()

    def knows(self, name: str) -> bool:
        return name in self.classes or name in BASIC_CLASSES

    def definition(self, name: str, call: Value = MISSING) -> ClassDefinition:
        if name in self.classes:
            return self.classes[name]
        if name not in BASIC_CLASSES:
            error = RError(f"“{name}” is not a defined class")
            error.call = error.call if call is MISSING else call
            raise error
        virtual = name in ("ANY", "vector", "language", "oldClass", "structure")
        return ClassDefinition(name, parents=list(BASIC_CLASSES[name]), virtual=virtual)

    def parents(self, name: str) -> list[str]:
        own = self.classes[name].parents if name in self.classes else BASIC_CLASSES.get(name, ())
        unions = (union.name for union in self.classes.values() if name in (union.members or ()))
        return [*own, *unions]

    def ancestors(self, name: str) -> dict[str, int]:
        """A class and those that it extends, nearest first, with their distances."""
        if name not in self._ancestors:
            found, queue = {name: 0}, [name]
            for child in queue:
                for parent in self.parents(child):
                    if parent not in found:
                        found[parent] = found[child] + 1
                        queue.append(parent)
            self._ancestors[name] = found
        return self._ancestors[name]

    def lineage(self, name: str) -> list[str]:
        return list(self.ancestors(name))

    def distances(self, classes: Signature) -> dict[str, int]:
        """How far each class is from an object with this class attribute."""
        if classes not in self._distances:
            found = {name: at for at, name in enumerate(classes)} | {"ANY": _ANY_DISTANCE}
            for name in classes:
                for ancestor, distance in self.ancestors(name).items():
                    found.setdefault(ancestor, distance + len(classes) - 1)
            self._distances[classes] = found
        return self._distances[classes]

    def is_instance(self, value: Value, name: str) -> bool:
        return name in self.distances(tuple(class_of(value)))

    def select(
        self, generic: Generic, classes: tuple[Signature, ...], skipped: Signature | None = None
    ) -> Choice | None:
        """The method nearest to the classes of the arguments."""
        distances = [self.distances(names) for names in classes]
        best: tuple[int, Choice] | None = None
        for signature, method in generic.methods.items():
            pairs = list(zip(distances, generic.padded(signature), strict=True))
            if signature != skipped and all(name in known for known, name in pairs):
                total = sum(known[name] for known, name in pairs)
                if best is None or total < best[0]:
                    best = total, Choice(method, signature)
        return best[1] if best else None

    def choose(self, generic: Generic, values: Sequence[Value]) -> Choice | None:
        """The method for the values of the leading parameters; `MISSING` stands for none."""
        classes = tuple(map(argument_classes, values))
        if classes not in generic.chosen:
            generic.chosen[classes] = self.select(generic, classes)
        return generic.chosen[classes]

    def method_for(self, name: str, value: Value) -> Function | None:
        generic = self.generics.get(name)
        choice = generic and self.choose(generic, [value, *[MISSING] * (generic.width - 1)])
        return choice.method if choice else None

    def primitive_method(
        self, generic: str, group: str | None, args: Sequence[Value], names: Sequence[str] = ()
    ) -> Function | None:
        for name in (generic, GROUP_OF.get(generic), group):
            table = self.generics.get(name or "")
            if table and table.function is None and table.methods:
                choice = self.choose(table, _leading_values(table, args, names))
                if choice:
                    return _given_text(choice.method) if generic in ("$", "$<-") else choice.method
        return None


def _given_text(method: Function) -> Function:
    """A method of `$` takes the name as a string."""

    def run(x: Value, name: Promise, dots: Dots = NO_DOTS) -> Value:
        return call(method, x, as_str(name.expr), dots)

    return Builtin(run, visible=None)


def _leading_values(generic: Generic, args: Sequence[Value], names: Sequence[str]) -> list[Value]:
    labels = list(names) or [""] * len(args)
    if generic.name.endswith("<-"):
        labels[-1] = "value"
    unnamed = (arg for label, arg in zip(labels, args, strict=True) if not label)
    return [
        force(args[labels.index(name)] if name in labels else next(unnamed, MISSING))
        if name != "name"
        else "a name"
        for name in generic.parameters[: generic.width]
    ]


def registry() -> Registry:
    return current().state(Registry)
