"""R values to serialized bytes."""

from __future__ import annotations

from collections.abc import Iterable

from minir.runtime import Builtin, Promise
from minir.values import (
    MISSING,
    UNBOUND,
    Attributes,
    Call,
    Character,
    Closure,
    Dots,
    Environment,
    Expression,
    List,
    Pairlist,
    Raw,
    RError,
    S4Object,
    Symbol,
    Value,
    attrs_of,
    box,
    get_attr,
    inherits,
    is_call,
    names_of,
)

from . import layout as tag
from .stand_ins import portable_family, stand_in
from .streams import BinaryOutput

_WRITER_VERSION = 0x40503
_READER_VERSIONS = {2: 0x20300, 3: 0x30500}
_NUMBER_TAGS = {kind: (number, code) for number, (kind, code) in tag.NUMBERS.items()} | {
    Raw: (tag.RAW, "u1")
}
_SPECIAL_ENVIRONMENTS = {
    "R_GlobalEnv": tag.GLOBAL_ENV,
    "R_EmptyEnv": tag.EMPTY_ENV,
    "base": tag.BASE_ENV,
    "namespace:base": tag.BASE_NAMESPACE,
}


def _flags(kind: int, attrs: Attributes) -> int:
    if "class" in attrs:
        kind |= tag.IS_OBJECT | (tag.IS_S4 if get_attr(attrs["class"], "package") else 0)
    return kind | (tag.HAS_ATTRIBUTES if attrs else 0)


class Writer:
    def __init__(self, output: BinaryOutput, version: int) -> None:
        if version not in _READER_VERSIONS:
            raise RError(f"version {version} not supported")
        self.output = output
        self.references: dict[Value, int] = {}
        self.depth = 0
        output.integers(version, _WRITER_VERSION, _READER_VERSIONS[version])
        if version == 3:
            output.parts.append(output.counted(b"UTF-8"))

    def write(self, value: Value) -> bytes:
        self.item(value)
        return b"".join(self.output.parts)

    def descend(self) -> None:
        # Counted as the reader counts, so that whatever is saved can be read.
        self.depth += 1
        if self.depth > tag.MAX_DEPTH - 10:
            raise RError(f"the object nests deeper than minir's limit of {tag.MAX_DEPTH} levels")

    def item(self, value: Value) -> None:
        self.descend()
        value = box(value)
        if value is None or value is MISSING or value is UNBOUND:
            absent = tag.MISSING_ARGUMENT if value is MISSING else tag.UNBOUND_VALUE
            self.output.integers(tag.NULL if value is None else absent)
        elif isinstance(value, (Symbol, Environment)):
            self.reference(value)
        elif isinstance(value, Call):
            args = (*value.args, None) if is_call(value, "function") else value.args
            names = (*value.names, "")[: len(args)]
            self.cells(
                zip(("", *names), (value.function, *args), strict=True), tag.CALL, value.attrs
            )
        elif isinstance(value, Pairlist):
            attrs = {name: attr for name, attr in attrs_of(value).items() if name != "names"}
            names = names_of(value) or [""] * len(value)
            self.cells(zip(names, value.data, strict=True), tag.PAIRLIST, attrs)
        elif isinstance(value, Dots):
            self.cells(value.items(), tag.DOTS) if len(value) else self.item(MISSING)
        elif isinstance(value, (Closure, Builtin)):
            self.closure(stand_in(value) if isinstance(value, Builtin) else value)
        elif isinstance(value, Promise):
            self.promise(value)
        else:
            self.contents(value)
        self.depth -= 1

    def contents(self, value: Value) -> None:
        output, attrs = self.output, attrs_of(value)
        if isinstance(value, S4Object):
            output.integers(_flags(tag.S4 | tag.IS_S4, attrs))
        elif isinstance(value, List):
            kind = tag.EXPRESSION if isinstance(value, Expression) else tag.LIST
            output.integers(_flags(kind, attrs), len(value))
            for element in (portable_family(value) if inherits(value, "family") else value).data:
                self.item(element)
        elif isinstance(value, Character):
            output.integers(_flags(tag.CHARACTER, attrs), len(value))
            output.texts(value.data.tolist())
        elif type(value) in _NUMBER_TAGS:
            kind, code = _NUMBER_TAGS[type(value)]
            output.integers(_flags(kind, attrs), len(value.data))
            output.numbers(code, value.data)
        else:
            raise RError(f"an object of type '{type(value).__name__}' cannot be saved")
        if attrs:
            self.cells(attrs.items())

    def cells(
        self,
        pairs: Iterable[tuple[str, Value]],
        kind: int = tag.PAIRLIST,
        attrs: Attributes | None = None,
        locked: Iterable[str] = (),
    ) -> None:
        self.descend()
        for name, value in pairs:
            marks = (tag.HAS_TAG if name else 0) | (tag.LOCKED_BINDING if name in locked else 0)
            self.output.integers(_flags(kind, attrs or {}) | marks)
            if attrs:
                self.cells(attrs.items())
            if name:
                self.item(Symbol(name))
            self.item(value)
            kind, attrs = tag.PAIRLIST, None
        self.output.integers(tag.NULL)
        self.depth -= 1

    def reference(self, value: Symbol | Environment) -> None:
        output, label = self.output, getattr(value, "label", None) or ""
        if label in _SPECIAL_ENVIRONMENTS:
            return output.integers(_SPECIAL_ENVIRONMENTS[label])
        if value in self.references:
            return output.integers(tag.REFERENCE | self.references[value] << 8)
        self.references[value] = len(self.references) + 1
        if isinstance(value, Symbol):
            output.integers(tag.SYMBOL)
            output.texts([value.name])
        elif label.startswith(("namespace:", "package:")):
            output.integers(tag.PACKAGE if label.startswith("package:") else tag.NAMESPACE, 0, 1)
            output.texts([label.removeprefix("namespace:")])
        else:
            output.integers(tag.ENVIRONMENT, int(getattr(value.vars, "sealed", False)))
            self.item(value.parent)
            variables = [
                (name, binding if isinstance(binding, Promise) else value.get(name))
                for name, binding in list(value.vars.items())
            ]
            self.cells(variables, locked=getattr(value.vars, "locked", ()))
            output.integers(tag.NULL)
            self.cells(attrs_of(value).items())

    def closure(self, closure: Closure) -> None:
        self.output.integers(_flags(tag.CLOSURE, attrs_of(closure)) | tag.HAS_TAG)
        if closure.attrs:
            self.cells(closure.attrs.items())
        self.item(closure.env)
        self.cells(closure.formals().items())
        self.item(closure.definition.body)

    def promise(self, promise: Promise) -> None:
        self.output.integers(tag.PROMISE | (0 if promise.forced else tag.HAS_TAG))
        if not promise.forced:
            self.item(promise.env)
        self.item(promise.value if promise.forced else UNBOUND)
        self.item(promise.expr)
