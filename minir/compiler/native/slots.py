"""R variables as native code sees them, copied in before it runs and back afterwards."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from minir.runtime.packages import Source
from minir.runtime.promises import Promise
from minir.runtime.replacement import replace_field
from minir.values import (
    UNBOUND,
    Binding,
    Double,
    Environment,
    Integer,
    List,
    Logical,
    Value,
    box,
    dim_of,
    is_object,
    unbox,
)

from ..ownership import Owned, is_plain_for, position_of
from . import state as words
from .state import State

Home = int | Environment
"""An environment: a fixed one, or that many steps out from where the code runs."""

ELEMENT_TAGS = {Logical: words.LOGICAL, Integer: words.INTEGER, Double: words.DOUBLE}


def settled(binding: Value) -> Value:
    """What a binding holds, if that is known without running R code; else `UNBOUND`."""
    if isinstance(binding, Promise):
        return binding.value if binding.forced else UNBOUND
    return UNBOUND if isinstance(binding, Binding) and type(binding) is not Owned else binding


class Place(NamedTuple):
    """A variable, or a named element of a list in one."""

    home: Home
    name: str
    field: str | None = None

    def env(self, roots: Sequence[Any]) -> Environment:
        return roots[self.home] if isinstance(self.home, int) else self.home

    def holder(self, roots: Sequence[Any]) -> Value:
        """The value, or its `Owned` copy; `UNBOUND` if native code may not look."""
        env = self.env(roots)
        holder = env.vars.get(self.name, UNBOUND)
        holder = holder.read(env, self.name) if type(holder) is Source else settled(holder)
        if self.field is None:
            return holder
        whole = value_of(holder)
        if type(whole) is not List or (is_object(whole) and not is_plain_for("$", whole, env)):
            return UNBOUND
        at = position_of(whole, self.field)
        if at < 0:
            return UNBOUND
        is_private = type(holder) is Owned and not holder.readers
        return (is_private and holder.parts.get(at)) or whole.data[at]


def value_of(holder: Value) -> Value:
    return holder.vector if type(holder) is Owned else holder


class ScalarSlot:
    def __init__(self, place: Place, word: int) -> None:
        self.place = place
        self.word = word
        self.kinds = 0
        self.is_written = False

    def load(self, state: State, roots: Sequence[Any]) -> bool:
        """Copy the variable in; false if the code was not made for what it holds."""
        value = self.place.holder(roots)
        tag = state.set_scalar(self.word, value if type(value) in words.TAGS else unbox(value))
        if self.is_written:
            env = self.place.env(roots)
            if type(env.vars) is not dict:
                return False
            if self.place.field is not None:
                return bool(tag & self.kinds) and not is_object(
                    value_of(settled(env.vars[self.place.name]))
                )
        return not tag & ~self.kinds

    def save(self, state: State, roots: Sequence[Any]) -> None:
        if state.integers[self.word + words.SCALAR_TAG] & words.ASSIGNED:
            env, (_, name, field) = self.place.env(roots), self.place
            value: Value = state.scalar(self.word)
            env.vars[name] = value if field is None else replace_field(env.get(name), field, value)


class VectorSlot:
    def __init__(self, place: Place, word: int, vector_type: type) -> None:
        self.place = place
        self.word = word
        self.vector_type = vector_type
        self.is_written = False
        self.is_replaced = False
        """Whether native code assigns whole vectors to the variable."""
        self.may_grow = True

    def load(self, state: State, roots: Sequence[Any]) -> bool:
        holder = self.place.holder(roots)
        if self.is_written and self.place.field is None:
            holder = self._made_private(holder, self.place.env(roots))
        vector, at, doubles = box(value_of(holder)), self.word, state.doubles
        state.kept[at + words.CAPACITY] = None
        if type(vector) is not self.vector_type or (vector.attrs and "class" in vector.attrs):
            doubles[at + words.LENGTH] = -1.0
            for word in range(words.READABLE, words.VECTOR_WORDS):
                doubles[at + word] = 0.0
            return vector is UNBOUND or vector is None or is_object(vector)
        data, attrs = vector.data, vector.attrs
        state.point(at + words.DATA, data if data.flags.c_contiguous else data.copy())
        length = doubles[at + words.LENGTH] = float(len(data))
        is_private = type(holder) is Owned and not holder.readers
        doubles[at + words.WRITABLE] = length if is_private else 0.0
        if is_private and self.may_grow and not attrs:
            state.kept[at + words.CAPACITY] = holder
        doubles[at + words.CAPACITY] = (
            float(holder.capacity) if state.kept[at + words.CAPACITY] else 0.0
        )
        dim = dim_of(vector) if attrs else None
        doubles[at + words.ROWS], doubles[at + words.COLUMNS] = map(
            float, dim if dim and len(dim) == 2 else (0, 0)
        )
        doubles[at + words.READABLE] = length if not attrs or _gives_no_names(attrs) else 0.0
        doubles[at + words.IS_BARE] = float(not attrs or (len(attrs) == 1 and len(dim or ()) == 2))
        return True

    def _made_private(self, holder: Value, env: Environment) -> Value:
        vector = box(value_of(holder))
        is_fit = type(vector) is self.vector_type and not is_object(vector)
        if not is_fit or env.vars[self.place.name] is not holder or type(env.vars) is not dict:
            return holder
        if type(holder) is not Owned or holder.readers:
            holder = env.vars[self.place.name] = Owned(vector)
        if self.is_replaced and len(vector) <= words.SHORT and not vector.attrs:
            holder.reserve()
        return holder

    def save(self, state: State, roots: Sequence[Any]) -> None:
        holder: Any = state.kept[self.word + words.CAPACITY]
        if holder is not None:
            holder.resize(int(state.doubles[self.word + words.LENGTH]))


def _gives_no_names(attrs: dict[str, Value]) -> bool:
    """Whether one element of a vector with these attributes comes without a name."""
    labelled = (
        [labels is not None for labels in attrs["dimnames"].data] if "dimnames" in attrs else []
    )
    return "names" not in attrs and labelled.count(True) != 1
