"""Native code for expressions whose value is one number."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from minir.runtime.builtin import Builtin
from minir.values import (
    MISSING,
    NA_INTEGER,
    UNBOUND,
    Call,
    Character,
    Double,
    Function,
    Symbol,
    Value,
    current,
    is_call,
    is_character,
    unbox,
)
from minir.values.environments import SYNTAX_NAMES

from ..analysis import is_ordinary, is_variable
from . import state as words
from .program import Program
from .slots import ELEMENT_TAGS, Home, Place
from .state import DOUBLE, LOGICAL, NULL
from .writer import ONE, ZERO, Scalar, Unsupported, Writer, constant, of_kind, tagged

DRAWS, WRITES = 1, 2
"""The effects that code can have."""


class Memory(NamedTuple):
    """Where the words that describe a vector are: in the shared state, or on the stack."""

    base: str
    word: int
    vector_type: type

    @property
    def is_local(self) -> bool:
        return self.base != "%s"


Alias = Place | Function | Memory | str
"""What a name in a native function stands for, when it is not a number."""


class Expressions(Writer):
    """Names are looked up among `locals` and `aliases` of a native function, then from `scope`."""

    def __init__(self, program: Program, scope: Home, assigned: set[str]) -> None:
        super().__init__()
        self.program = program
        self.scope = scope
        self.assigned = assigned
        self.key: Hashable = None
        """Set in a native function; `None` in the region's own code."""
        self.locals: dict[str, str] = {}
        self.aliases: dict[str, Alias] = {}
        self.depth = "0"
        self.effects = 0
        self.places_read: set[Place] = set()

    def call(self, call: Call) -> Scalar:
        raise NotImplementedError

    def is_syntax(self, expr: Value, *names: str) -> bool:
        return (
            is_call(expr, *names)
            and expr.name not in current().redefined_syntax
            and is_ordinary(expr)
        )

    def is_negation(self, expr: Value) -> bool:
        return self.is_syntax(expr, "-") and len(expr.args) == 1

    def function(self, name: str) -> Function:
        alias = self.aliases.get(name)
        if isinstance(alias, Function):
            return alias
        if name in SYNTAX_NAMES and name not in current().redefined_syntax:
            return current().builtin(name)
        return self.program.function(self.scope, name)

    def builtin_name(self, expr: Value) -> str | None:
        """The name of the builtin that an expression calls."""
        if (
            type(expr) is not Call
            or expr.name is None
            or not is_ordinary(expr)
            or MISSING in expr.args
        ):
            return None
        function = self.function(expr.name)
        return function.name if type(function) is Builtin else None

    def place(self, expr: Value, is_outer: bool = False) -> Place:
        """The variable, or list element, that an expression names."""
        if self.is_syntax(expr, "$") and type(expr.args[1]) is Symbol:
            whole = self.place(expr.args[0], is_outer)
            if whole.field is not None:
                raise Unsupported
            return whole._replace(field=expr.args[1].name)
        if not is_variable(expr):
            raise Unsupported
        name, program = expr.name, self.program
        if is_outer:
            outside = self.scope if self.key else program.home_of(program.roots[1])
            return program.find(outside, name)
        alias = self.aliases.get(name)
        if isinstance(alias, Place):
            return alias
        if name in self.locals or alias is not None:
            raise Unsupported
        return (
            Place(0, name)
            if self.key is None and name in self.assigned
            else program.find(self.scope, name)
        )

    def is_number(self, place: Place) -> bool:
        """Whether a variable holds one number, or nothing yet."""
        sample = unbox(self.program.sample(place))
        is_unset = sample is UNBOUND or (sample is None and self.program.fact("kinds", place))
        return type(sample) in words.TAGS or bool(is_unset and place.field is None)

    def value(self, expr: Value) -> Scalar:
        """An expression that must not be NULL."""
        x = self.maybe_null(expr)
        if not x.kinds & NULL:
            return x
        self.doubt(self.is_kind(x, NULL))
        return tagged(x.value, x.tag, x.kinds & ~NULL)

    def maybe_null(self, expr: Value) -> Scalar:
        if expr is None:
            return of_kind(ZERO, NULL)
        if type(expr) is Symbol and expr.name in self.locals:
            return self.checked(
                0, self.locals[expr.name], self.program.fact("kinds", self.key, expr.name)
            )
        if type(expr) is Symbol or self.is_syntax(expr, "$"):
            place = self.place(expr)
            if not self.is_number(place):
                raise Unsupported
            self.places_read.add(place)
            slot = self.program.scalar(place)
            return self.checked(slot.word, "%s", slot.kinds)
        if type(expr) is Call:
            return self.call(expr)
        if not isinstance(expr, (int, float)):
            raise Unsupported
        return constant(expr)

    def checked(self, word: int, base: str, kinds: int) -> Scalar:
        tag = self.op(f"and i64 {self.load('i64', word + words.SCALAR_TAG, base)}, {kinds}")
        self.doubt(self.op(f"icmp eq i64 {tag}, 0"))
        value = self.load("double", word, base)
        return tagged(value, tag, kinds)

    def assign(self, target: Value, x: Scalar, is_outer: bool) -> None:
        """Set a variable. In the region's own code this is the last thing that a statement does."""
        if self.is_syntax(target, "[", "[["):
            self._set_element(target, x, is_outer)
            return
        self.settle()
        if type(target) is Symbol and target.name in self.locals and not is_outer:
            self.program.learn(x.kinds, "kinds", self.key, target.name)
            word, base, tag = 0, self.locals[target.name], x.tag
        else:
            place = self._written_place(target, is_outer)
            if place.field is not None and not self.is_number(place):
                raise Unsupported
            self.program.learn(x.kinds, "kinds", place)
            self.program.learn(1, "set to a number", place)
            slot = self.program.scalar(place)
            slot.is_written = True
            word, base, tag = slot.word, "%s", self.op(f"or i64 {x.tag}, {words.ASSIGNED}")
        self.store("double", x.value, word, base)
        self.store("i64", tag, word + words.SCALAR_TAG, base)

    def _written_place(self, target: Value, is_outer: bool) -> Place:
        if self.key and not is_outer:
            raise Unsupported
        place = self.place(target, is_outer)
        if self.key:
            self.program.learn(1, "set by function", place)
            self.effects |= WRITES
        return place

    def measure(self, vector: Memory, word: int) -> str:
        return self.load("double", vector.word + word, vector.base)

    def data(self, vector: Memory) -> str:
        return self.load("ptr", vector.word + words.DATA, vector.base)

    def written_vector(self, expr: Value, is_outer: bool = False, is_whole: bool = False) -> Memory:
        alias = self.aliases.get(expr.name) if type(expr) is Symbol and not is_outer else None
        if isinstance(alias, Memory) and expr.name in self.assigned:
            return alias
        slot = self.program.vector(self._written_place(expr, is_outer))
        if slot.vector_type is Character:
            raise Unsupported
        slot.is_written = True
        slot.is_replaced |= is_whole
        return Memory("%s", slot.word, slot.vector_type)

    def vector(self, expr: Value) -> Memory:
        alias = self.aliases.get(expr.name) if type(expr) is Symbol else None
        if isinstance(alias, Memory):
            return alias
        place = self.place(expr)
        if self.program.fact("set to a number", place):
            raise Unsupported
        self.places_read.add(place)
        slot = self.program.vector(place)
        return Memory("%s", slot.word, slot.vector_type)

    def _subscripted(self, slot: Memory, call: Call) -> str:
        if any(call.names) or any(map(self.is_negation, call.args)):
            raise Unsupported
        return self.position(slot, [self.value(index) for index in call.args[1:]])

    def position(self, slot: Memory, positions: list[Scalar]) -> str:
        """The flat position, from zero, as a double."""
        for position in positions:
            self.doubt(self.is_kind(position, LOGICAL))
            self.doubt(self.compare("ult", position.value, ONE))
        offsets = [
            self.arithmetic(
                "fsub", self.intrinsic("floor", x.value) if x.kinds & DOUBLE else x.value, ONE
            )
            for x in positions
        ]
        if len(offsets) == 1:
            return offsets[0]
        if len(offsets) != 2:
            raise Unsupported
        rows, columns = (self.measure(slot, word) for word in (words.ROWS, words.COLUMNS))
        self.doubt(self.compare("uge", offsets[0], rows))
        self.doubt(self.compare("uge", offsets[1], columns))
        return self.arithmetic("fadd", offsets[0], self.arithmetic("fmul", offsets[1], rows))

    def _cell(self, slot: Memory, position: str, limit: int | None) -> tuple[str, str]:
        """An element's address and LLVM type. `limit` is the word that bounds the position."""
        if limit is not None:
            self.doubt(self.compare("uge", position, self.measure(slot, limit)))
        self.settle()
        kind = {Double: "double", Character: "ptr"}.get(slot.vector_type, "i32")
        return self.address(self.whole(position), self.data(slot), kind), kind

    def element(self, call: Call) -> Scalar:
        slot = self.vector(call.args[0])
        limit = words.LENGTH if call.name == "[[" else words.READABLE
        return self.number_at(slot, self._subscripted(slot, call), limit)

    def number_at(self, slot: Memory, position: str, limit: int) -> Scalar:
        if slot.vector_type is Character:
            raise Unsupported
        address, kind = self._cell(slot, position, limit)
        element = self.op(f"load {kind}, ptr {address}")
        if slot.vector_type is not Double:
            self.doubt(self.op(f"icmp eq i32 {element}, {NA_INTEGER}"))
            element = self.op(f"sitofp i32 {element} to double")
        return of_kind(element, ELEMENT_TAGS[slot.vector_type])

    def string(self, expr: Value) -> str:
        """The address of a Python string: a constant, a variable or an element."""
        known = self.aliases.get(expr.name) if is_variable(expr) else expr
        if type(known) is str:
            self.program.constants.append(known)
            return f"inttoptr (i64 {id(known)} to ptr)"
        is_element = self.is_syntax(expr, "[", "[[")
        whole = expr.args[0] if is_element else expr
        if not is_character(self.program.sample(self.place(whole))):
            raise Unsupported
        slot = self.vector(whole)
        if not is_element:
            self.doubt(self.compare("une", self.measure(slot, words.LENGTH), ONE))
        position = self._subscripted(slot, expr) if is_element else ZERO
        text = self.op(f"load ptr, ptr {self._cell(slot, position, words.READABLE)[0]}")
        self.doubt(self.op(f"icmp eq ptr {text}, inttoptr (i64 {id(None)} to ptr)"))
        return text

    def _set_element(self, target: Call, x: Scalar, is_outer: bool) -> None:
        slot = self.written_vector(target.args[0], is_outer)
        self.doubt(self.op(f"icmp ugt i64 {x.tag}, {ELEMENT_TAGS[slot.vector_type]}"))
        position = self._subscripted(slot, target)
        if (self.key is None or slot.is_local) and len(target.args) == 2:
            is_next = self.compare("oeq", position, self.measure(slot, words.LENGTH))
            has_room = self.compare("olt", position, self.measure(slot, words.CAPACITY))
            with self.when(self.both(is_next, has_room)):
                self.set_length(slot, self.arithmetic("fadd", position, ONE))
        self.store_number(slot, position, x.value, words.WRITABLE)

    def set_length(self, slot: Memory, length: str) -> None:
        self.settle()
        for word in (words.LENGTH, words.READABLE, words.WRITABLE):
            self.store("double", length, slot.word + word, slot.base)

    def store_number(
        self, slot: Memory, position: str, value: str, limit: int | None = None
    ) -> None:
        address, kind = self._cell(slot, position, limit)
        if self.key and not slot.is_local:
            self._log_old_value(address, kind)
        stored = value if kind == "double" else self.op(f"fptosi double {value} to i32")
        self.emit(f"store {kind} {stored}, ptr {address}")

    def _log_old_value(self, address: str, kind: str) -> None:
        """A function's write may have to be undone, if its statement bails out later."""
        self.program.needs_undo = True
        count = self.load("i64", words.UNDO_COUNT)
        self.doubt(self.op(f"icmp sge i64 {count}, {words.UNDO_ENTRIES}"))
        self.settle()
        entry = self.address(self.op(f"mul i64 {count}, 3"), self.load("ptr", words.UNDO_LOG))
        self.store("ptr", address, 0, entry)
        self.store("i64", "8" if kind == "double" else "4", 1, entry)
        self.store(kind, self.op(f"load {kind}, ptr {address}"), 2, entry)
        self.store("i64", self.op(f"add i64 {count}, 1"), words.UNDO_COUNT)
