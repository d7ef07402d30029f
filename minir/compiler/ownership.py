"""Updating vectors in place.

The first `x[i] <- v` copies the vector and binds the variable to an `Owned` copy, which later
updates change directly. Reading the variable in any way that could keep the vector ends that.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from minir.runtime.builtin import Builtin
from minir.runtime.dispatch import find_method
from minir.runtime.lookup import variable
from minir.runtime.subscripts import plain_positions
from minir.runtime.text_index import name_position, with_text_added
from minir.values import (
    MISSING,
    ActiveBinding,
    Atomic,
    Binding,
    Character,
    Double,
    Environment,
    Integer,
    List,
    Logical,
    Value,
    Vector,
    box,
    coerce,
    dim_of,
    dimnames_of,
    get_attr,
)
from minir.values.environments import SYNTAX_NAMES

_HOLDS: dict[type, tuple[type, ...]] = {
    Double: (float, int, bool),
    Integer: (int, bool),
    Logical: (bool,),
    Character: (str,),
    List: (),
}
"""The vectors that can be owned, and the scalars that each takes as they are."""


class Owned(Binding):
    """A private copy of a vector. It may change only while `readers` is zero."""

    __slots__ = ("_spare", "can_grow", "is_object", "parts", "readers", "vector")

    def __init__(self, vector: Vector, can_grow: bool = True) -> None:
        self.vector = type(vector)(vector.data.copy(), vector.attrs)
        self.readers = 0
        self.is_object = "class" in (vector.attrs or ())
        self.can_grow = can_grow
        self.parts: dict[int, Owned] = {}
        """The elements of a list that are private copies too, by position."""
        self._spare: Any = None

    def release(self) -> Vector:
        self.readers += 1
        return self.vector

    def read(self, env: Environment, name: str) -> Value:
        dict.__setitem__(env.vars, name, self.vector)
        return self.release()

    @property
    def capacity(self) -> int:
        """The length to which the vector can grow where it is."""
        return 0 if self._spare is None else len(self._spare)

    def resize(self, length: int) -> None:
        if length != len(self.vector.data):
            self.vector.data = self._spare[:length]

    def reserve(self) -> None:
        """Make room for an atomic vector to grow."""
        data = self.vector.data
        if len(data) >= self.capacity:
            self._spare = np.empty(2 * len(data) + 8, data.dtype)
            self._spare[: len(data)] = data
            self.vector.data = self._spare[: len(data)]

    def append(self, element: Value) -> None:
        data = self.vector.data
        if type(data) is list:
            data.append(element)
            return
        self.reserve()
        self._spare[len(data)] = element
        self.vector.data = self._spare[: len(data) + 1]


def is_plain_for(generic: str, value: Value, env: Environment, passing: bool = False) -> bool:
    """Whether an object has no method for a subscript operator. When only `passing` through to an
    element of a column, a data frame's own method makes no difference."""
    classes = value.attrs["class"]
    if type(classes) is str:
        classes = (classes,)
    elif classes.attrs and "package" in classes.attrs:
        return False
    else:
        classes = classes.data.tolist()
    found = find_method(generic, classes, env)
    return found is None or (
        passing and type(found[0]) is Builtin and found[1].endswith((".data.frame", ".tbl_df"))
    )


def _allows(value: Value, operator: str, env: Environment, passing: bool) -> bool:
    if not value.attrs or "class" not in value.attrs:
        return True
    return is_plain_for(operator + "<-", value, env, passing) and (
        not passing or is_plain_for(operator, value, env, passing)
    )


def own(home: Environment, name: str, operator: str, env: Environment, passing: bool) -> Any:
    """What an update through `operator` can change directly: the variable's `Owned` vector, or
    the environment that it holds. `None` when the general route must be taken."""
    binding = home.vars.get(name)
    if type(binding) is Owned and not binding.readers:
        return binding if _allows(binding.vector, operator, env, passing) else None
    if type(binding) is ActiveBinding or name in getattr(home.vars, "locked", ()):
        return None
    if binding is None and (home is not env or type(home.vars) is not dict):
        return None
    value = variable(home, name)
    is_reference = isinstance(value, Environment)
    if not (is_reference or type(value) in _HOLDS) or not _allows(value, operator, env, passing):
        return None
    holder = value if is_reference else Owned(value)
    dict.__setitem__(home.vars, name, holder)
    return holder


def position_of(vector: Vector, index: Value) -> int:
    """The zero-based position that a single number or name means; -1 if it is anything else."""
    if type(index) is int or type(index) is float:
        return int(index) - 1 if 1 <= index < 2**31 else -1
    return name_position(vector, index) if type(index) is str else -1


def own_part(holder: Any, index: Value, operator: str, env: Environment, passing: bool) -> Any:
    """As `own`, for an element of what `own` gave."""
    if isinstance(holder, Environment):
        is_bound = type(index) is str and index in holder.vars
        return own(holder, index, operator, env, passing) if is_bound else None
    if holder is None or type(holder.vector) is not List:
        return None
    elements = holder.vector.data
    at = position_of(holder.vector, index)
    if not 0 <= at < len(elements):
        return None
    element = elements[at]
    is_reference = isinstance(element, Environment)
    if not (is_reference or type(element) in _HOLDS) or not _allows(
        element, operator, env, passing
    ):
        return None
    if is_reference:
        return element
    part = holder.parts.get(at)
    if part is None or part.readers:
        part = holder.parts[at] = Owned(element, get_attr(holder.vector, "row.names") is None)
        elements[at] = part.vector
    return part


def store_element(holder: Any, index: Value, value: Value) -> bool:
    """`x[[index]] <- value` in place; false if that cannot be done here."""
    if type(holder) is not Owned:
        if holder is None or type(index) is not str or not index or index in SYNTAX_NAMES:
            return False
        holder.vars[index] = value
        return True
    vector = holder.vector
    if type(vector) is not List:
        return type(value) in _HOLDS[type(vector)] and _put(holder, index, value)
    return value is not None and _put(holder, index, value)


def store_field(holder: Any, name: str, value: Value) -> bool:
    """`x$name <- value` in place."""
    if type(holder) is Owned and type(holder.vector) is not List:
        return False
    return store_element(holder, name, value)


def _put(holder: Owned, index: Value, element: Value) -> bool:
    vector = holder.vector
    at = index - 1 if type(index) is int else position_of(vector, index)
    if 0 <= at < len(vector.data):
        vector.data[at] = element
        if holder.parts:
            holder.parts.pop(at, None)
    elif at == len(vector.data) and holder.can_grow and not vector.attrs:
        holder.append(element)
    elif type(index) is str and index and holder.can_grow and list(vector.attrs or ()) == ["names"]:
        holder.append(element)
        vector.attrs = {
            "names": Character(with_text_added(box(get_attr(vector, "names")).data, index))
        }
    else:
        return False
    return True


def _elements_for(vector: Vector, value: Value, count: int) -> Any:
    """A value as `count` elements (or one) of an atomic vector's type, if it is that simple."""
    value = box(value)
    fits = type(value) in _HOLDS and isinstance(value, Atomic) and isinstance(vector, Atomic)
    if not fits or value.rank > vector.rank or len(value.data) not in (1, count) or not count:
        return None
    return value.data if type(value) is type(vector) else coerce(value, type(vector)).data


def store(holder: Any, index: Value, value: Value) -> bool:
    """`x[index] <- value` in place."""
    if type(holder) is not Owned:
        return False
    vector = holder.vector
    if type(value) in _HOLDS[type(vector)] and _put(holder, index, value):
        return True
    if type(index) is int or type(index) is float:
        elements = _elements_for(vector, value, 1)
        return elements is not None and _put(holder, index, elements[0])
    positions = None if getattr(index, "attrs", None) else plain_positions(index, len(vector.data))
    elements = None if positions is None else _elements_for(vector, value, len(positions))
    if elements is None:
        return False
    vector.data[positions] = elements
    return True


def cell_position(vector: Vector, row: Value, column: Value) -> int:
    """The flat position of a matrix's cell given by two numbers; -1 for anything else."""
    dim = vector.attrs.get("dim") if vector.attrs else None
    if type(dim) is not Integer or len(dim.data) != 2:
        return -1
    rows, columns = dim.data.tolist()
    are_numbers = type(row) in (int, float) and type(column) in (int, float)
    if are_numbers and 1 <= row <= rows and 1 <= column <= columns:
        return int(row) - 1 + (int(column) - 1) * rows
    return -1


def store_cells(holder: Any, indices: tuple[Value, ...], value: Value) -> bool:
    """`x[i, j, ...] <- value` in place, where each subscript is one position or is empty."""
    if type(holder) is not Owned:
        return False
    vector = holder.vector
    if len(indices) == 2 and type(value) in _HOLDS[type(vector)]:
        at = cell_position(vector, *indices)
        if at >= 0:
            vector.data[at] = value
            return True
    dim = dim_of(vector)
    if dim is None or len(dim) != len(indices) or type(vector) is List:
        return False
    places: list[slice] = []
    for axis, index in enumerate(indices):
        if type(index) is str:
            labels = dimnames_of(vector)[axis] or []
            index = labels.index(index) + 1 if index and index in labels else 0
        if index is MISSING:
            places.append(slice(None))
        elif type(index) in (int, float) and 1 <= index <= dim[axis]:
            places.append(slice(int(index) - 1, int(index)))
        else:
            return False
    block = vector.data.reshape(dim, order="F")[tuple(places)]
    elements = _elements_for(vector, value, block.size)
    if elements is None:
        return False
    block[...] = elements if len(elements) == 1 else elements.reshape(block.shape, order="F")
    return True
