"""Serialized bytes to R values. Nothing in a file is evaluated."""

from __future__ import annotations

import os
import struct
from typing import Any

import numpy as np

from minir.runtime import Promise, builtin
from minir.runtime.packages import ROOT, find_builtin
from minir.values import (
    MISSING,
    UNBOUND,
    Attributes,
    Call,
    Character,
    Closure,
    Definition,
    Double,
    Environment,
    Expression,
    Function,
    Integer,
    LazyDots,
    List,
    Pairlist,
    Raw,
    RError,
    RObject,
    S4Object,
    Symbol,
    Value,
    Vector,
    as_strings,
    box,
    coerce,
    current,
    fields,
    inherits,
    unbox,
)

from ..compression import MAX_UNPACKED_BYTES, decompress, too_large
from . import layout as tag
from .stand_ins import restored_family, restored_function
from .streams import BinaryInput, TextInput, damaged

_SOURCE_ATTRIBUTES = ("srcref", "srcfile", "wholeSrcref")
_CELLS = (tag.PAIRLIST, tag.CALL, tag.DOTS)
_CODE_CELLS = (tag.PAIRLIST, tag.CALL, tag.ATTRIBUTED_PAIRLIST, tag.ATTRIBUTED_CALL)


class StoredPromise(Promise):
    """An argument that was saved before it was used. Only a function of the same file, which the
    user has called, may evaluate it: looking at loaded data must not run code."""

    __slots__ = ("owner",)
    owner: Environment | None

    def force(self) -> Value:
        if not self.forced and type(self.expr) is Call:
            scopes = (scope for frame in current().stack for scope in frame.chain())
            if not any(scope is self.owner for scope in scopes):
                raise RError("this variable of a loaded file holds code, which minir does not run")
        return super().force()


class Cells:
    """A pairlist, call or `...` as the format has it: a chain of tagged cells."""

    def __init__(self, kind: int) -> None:
        self.kind = kind
        self.attrs: Attributes | None = None
        self.names: list[str] = []
        self.values: list[Value] = []
        self.flags: list[int] = []
        self.tail: Value = None

    def add(self, name: Value, value: Value, flags: int = 0) -> None:
        self.names.append("" if name is None else name.name)
        self.values.append(value)
        self.flags.append(flags)

    def value(self) -> Value:
        if self.kind == tag.DOTS:
            return LazyDots(self.values, self.names)
        if self.kind in (tag.CALL, tag.ATTRIBUTED_CALL):
            is_definition = self.values[0] is Symbol("function")
            end = 3 if is_definition else None
            return Call(self.values[0], self.values[1:end], self.names[1:end], self.attrs)
        names = {"names": Character(self.names)} if any(self.names) else {}
        return Pairlist(self.values, (names | (self.attrs or {})) or None)


class Reader:
    def __init__(self, data: bytes, start: int = 0) -> None:
        encoding = data[start : start + 1]
        if encoding not in (b"X", b"B", b"A") or data[start + 1 : start + 2] not in (b"\n", b"\r"):
            raise RError("unknown input format")
        start = data.index(b"\n", start) + 1
        self.input = (
            TextInput(data, start)
            if encoding == b"A"
            else BinaryInput(data, start, ">" if encoding == b"X" else "<")
        )
        self.references: list[Value] = []
        self.owner: Environment | None = None
        self.depth = 0
        self.expanded_bytes = 0

    def read(self) -> Value:
        try:
            version = self.input.numbers("i4", 3)[0]
            if version not in (2, 3):
                raise RError(f"cannot read workspace version {version}")
            if version == 3 and b"UTF" not in self.input.characters(self.input.integer()).upper():
                self.input.encoding = "cp1252"
            return self.item()
        except (struct.error, ValueError, TypeError, LookupError, AttributeError) as fault:
            raise damaged("its parts do not fit together") from fault

    def special_environment(self, kind: int, name: str = "") -> Environment:
        from ..namespaces import stored_namespace

        interpreter = current()
        if kind in (tag.NAMESPACE, tag.BASE_NAMESPACE):
            return stored_namespace(name or "base")
        if kind == tag.PACKAGE:
            attached = (env for env in interpreter.search_path() if env.label == name)
            return next(attached, interpreter.global_env)
        if kind == tag.GLOBAL_ENV:
            return interpreter.global_env
        return interpreter.base_env if kind == tag.BASE_ENV else interpreter.empty_env

    def descend(self) -> None:
        self.depth += 1
        if self.depth > tag.MAX_DEPTH:
            raise RError(f"the file nests deeper than minir's limit of {tag.MAX_DEPTH} levels")

    def item(self, flags: int | None = None, is_variable: bool = False) -> Value:
        self.descend()
        flags = self.input.integer() if flags is None else flags
        kind = flags & 0xFF
        if kind in (tag.PROMISE, tag.DOTS, tag.UNBOUND_VALUE) and not is_variable:
            raise RError("the file holds code in place of a value, which minir does not run")
        value = self._item(kind, flags)
        self.depth -= 1
        return value

    def _item(self, kind: int, flags: int) -> Value:
        if kind == tag.NULL:
            return None
        if kind == tag.REFERENCE:
            return self.references[(flags >> 8 or self.input.integer()) - 1]
        if kind == tag.SYMBOL:
            return self.remember(Symbol(self.input.text(self.input.integer()) or ""))
        if kind in _CELLS:
            return self.cells(flags, kind == tag.DOTS).value()
        if kind in (tag.MISSING_ARGUMENT, tag.UNBOUND_VALUE):
            return MISSING if kind == tag.MISSING_ARGUMENT else UNBOUND
        if kind in (tag.GLOBAL_ENV, tag.EMPTY_ENV, tag.BASE_ENV, tag.BASE_NAMESPACE):
            return self.special_environment(kind)
        if kind in (tag.NAMESPACE, tag.PACKAGE):
            self.input.integer()
            name = self.input.texts(self.input.integer())[0]
            return self.remember(self.special_environment(kind, name or ""))
        if kind == tag.ENVIRONMENT:
            return self.environment()
        if kind in (tag.CLOSURE, tag.PROMISE):
            return self.closure(flags) if kind == tag.CLOSURE else self.promise(flags)
        if kind == tag.ALTREP:
            return self.compact_vector()
        value = self.contents(kind)
        attrs = self.attributes() if flags & tag.HAS_ATTRIBUTES else None
        return self.finish(value, attrs)

    def remember(self, value: Value) -> Value:
        self.references.append(value)
        return value

    def length(self) -> int:
        count = self.input.integer()
        if count == -1:
            count = (self.input.integer() << 32) + self.input.integer()
        return self.input.claim(count)

    def contents(self, kind: int) -> Value:
        if kind in tag.NUMBERS:
            vector_type, code = tag.NUMBERS[kind]
            return vector_type(self.input.numbers(code, self.length()))
        if kind == tag.CHARACTER:
            return Character(self.input.texts(self.length()))
        if kind in (tag.LIST, tag.EXPRESSION):
            elements = [self.item() for _ in range(self.length())]
            return List(elements) if kind == tag.LIST else Expression(elements)
        if kind == tag.RAW:
            return Raw(self.input.numbers("u1", self.length()))
        if kind in (tag.SPECIAL, tag.PRIMITIVE):
            name = self.input.text(0) or ""
            return find_builtin(name) or Symbol(name)
        if kind == tag.BYTECODE:
            self.input.integer()
            return self.bytecode({})
        if kind == tag.S4:
            return S4Object(None)
        if kind in (tag.POINTER, tag.WEAK_REFERENCE):
            # What a pointer pointed to is gone in GNU R too.
            pointer = self.remember(List([]))
            if kind == tag.POINTER:
                self.item()
                self.item()
            return pointer
        raise damaged(f"unknown type {kind}")

    def finish(self, value: Value, attrs: Attributes | None) -> Value:
        if not attrs:
            return unbox(value)
        if not isinstance(value, RObject) or type(value) is Symbol:
            return value
        if isinstance(value, Vector):
            _check_shape(value, attrs)
        if "data.frame" in as_strings(attrs.get("class")) and type(value) is List:
            value = List([box(column) for column in value.data])
        value = value.with_attrs(attrs)
        return (
            restored_family(value) if type(value) is List and inherits(value, "family") else value
        )

    def attributes(self) -> Attributes | None:
        flags = self.input.integer()
        if flags & 0xFF == tag.NULL:
            return None
        cells = self.cells(flags)
        pairs = zip(cells.names, cells.values, strict=True)
        attrs = {name: box(value) for name, value in pairs if name not in _SOURCE_ATTRIBUTES}
        if type(attrs.get("class", Character(()))) is not Character:
            raise damaged("a class is not text")
        return attrs or None

    def cells(self, flags: int, are_variables: bool = False) -> Cells:
        self.descend()
        cells = Cells(flags & 0xFF)
        while flags & 0xFF in _CELLS:
            attrs = self.attributes() if flags & tag.HAS_ATTRIBUTES else None
            cells.attrs = cells.attrs or attrs
            name = self.item() if flags & tag.HAS_TAG else None
            cells.add(name, self.item(None, are_variables), flags)
            flags = self.input.integer()
        cells.tail = self.item(flags)
        self.depth -= 1
        return cells

    def environment(self) -> Environment:
        is_locked = self.input.integer()
        env = self.remember(Environment(None))
        parent = self.item()
        if not isinstance(parent, Environment) or env in parent.chain():
            raise damaged("an environment has no proper enclosure")
        env.parent = parent
        outer, self.owner = self.owner, env
        chains = [self.cells(self.input.integer(), True)]
        if self.input.integer() & 0xFF == tag.LIST:
            chains += [self.cells(self.input.integer(), True) for _ in range(self.length())]
        self.owner = outer
        for cells in chains:
            for name, value, flags in zip(cells.names, cells.values, cells.flags, strict=True):
                if flags & tag.ACTIVE_BINDING:
                    value = self.stored_promise(Call(value), env, env)
                if value is not UNBOUND:
                    env.vars[name] = value
                if flags & tag.LOCKED_BINDING:
                    env.guard().locked.add(name)
        env.attrs = self.attributes()
        if is_locked:
            env.guard().sealed = True
        return env

    def closure(self, flags: int) -> Function:
        attrs = self.attributes() if flags & tag.HAS_ATTRIBUTES else None
        env, formals, body = self.item(), self.item(), self.item()
        if not isinstance(env, Environment):
            raise damaged("a function has no environment")
        defaults = fields(formals)
        return restored_function(Closure(Definition(defaults, body), env).with_attrs(attrs))

    def stored_promise(self, expr: Value, env: Environment, owner: Environment | None) -> Promise:
        promise = StoredPromise(expr, env)
        promise.owner = owner
        return promise

    def promise(self, flags: int) -> Promise:
        if flags & tag.HAS_ATTRIBUTES:
            self.attributes()
        env = self.item() if flags & tag.HAS_TAG else self.special_environment(tag.EMPTY_ENV)
        value, expr = self.item(None, True), self.item(None, True)
        if isinstance(expr, Promise):
            return expr
        if value is UNBOUND:
            return self.stored_promise(expr, env, self.owner)
        return value if isinstance(value, Promise) else Promise(expr, env, value)

    def compact_vector(self) -> Value:
        """R keeps sequences, wrapped vectors and unconverted strings as a recipe."""
        kind = self.item().data[0].name
        if kind in ("compact_intseq", "compact_realseq"):
            count, start, step = self.item().data.tolist()
            self.expanded_bytes += 8 * abs(count)
            if not self.expanded_bytes <= MAX_UNPACKED_BYTES:
                raise too_large()
            vector_type = Integer if kind == "compact_intseq" else Double
            steps = np.arange(int(count), dtype=vector_type.dtype)
            vector: Any = vector_type(steps * int(step) + int(start))
        elif kind == "deferred_string" or kind.startswith("wrap_"):
            vector = box(self.cells(self.input.integer()).values[0]).with_attrs(None)
            vector = coerce(vector, Character) if kind == "deferred_string" else vector
        else:
            raise RError(f"cannot read vectors of the special class '{kind}'")
        return self.finish(vector, self.attributes())

    def bytecode(self, shared: dict[int, Cells]) -> Value:
        """The expression that was compiled, which is the first constant."""
        self.descend()
        self.item()
        constants: list[Value] = []
        for _ in range(self.length()):
            kind = self.input.integer()
            constants.append(
                self.bytecode(shared) if kind == tag.BYTECODE else self.code(kind, shared)
            )
        self.depth -= 1
        return constants[0]

    def code(self, kind: int, shared: dict[int, Cells]) -> Value:
        cells = self.code_cells(kind, shared)
        return cells.value() if cells.values else cells.tail

    def code_cells(self, kind: int, shared: dict[int, Cells]) -> Cells:
        """Calls inside byte code have a layout of their own, in which cells can be shared."""
        if kind == tag.CELL_USE:
            return shared[self.input.integer()]
        if kind == tag.CELL_DEFINITION:
            position = self.input.integer()
            cells = shared[position] = self.code_cells(self.input.integer(), shared)
            return cells
        self.descend()
        cells = Cells(kind)
        while kind in _CODE_CELLS:
            if kind in (tag.ATTRIBUTED_CALL, tag.ATTRIBUTED_PAIRLIST):
                cells.attrs = self.attributes()
            cells.add(self.item(), self.code(self.input.integer(), shared))
            kind = self.input.integer()
        if kind in (tag.CELL_USE, tag.CELL_DEFINITION):
            rest = self.code_cells(kind, shared)
            cells.names += rest.names
            cells.values += rest.values
        else:
            cells.tail = self.item()
        self.depth -= 1
        return cells


def _check_shape(vector: Vector, attrs: Attributes) -> None:
    size = len(vector)
    if "dim" in attrs and np.prod(attrs["dim"].data, dtype=float) != size:
        raise damaged("an array's dimensions do not match its length")
    if "names" in attrs and len(attrs["names"].data) != size:
        raise damaged("a vector's names do not match its length")
    if "names" in attrs and type(attrs["names"]) is not Character:
        raise damaged("a vector's names are not text")
    if "dimnames" in attrs:
        pairs = zip(attrs["dimnames"].data, attrs["dim"].data.tolist(), strict=True)
        if any(part is not None and len(as_strings(part)) not in (0, n) for part, n in pairs):
            raise damaged("an array's labels do not match its dimensions")


class _SharedReader(Reader):
    """For values that all sessions share, which can refer to no session's environment."""

    def special_environment(self, kind: int, name: str = "") -> Environment:
        env = Environment(None)
        env.label = "R_EmptyEnv"
        env.guard().sealed = True
        return env


@builtin(".readPackageData")
def read_package_data(path: str) -> Value:
    """Read a data set of a built-in package."""

    if not os.path.abspath(path).startswith(os.path.join(ROOT, "")):
        raise RError("only the files of built-in packages can be read this way")
    with open(path, "rb") as file:
        return _SharedReader(decompress(file.read())).read()
