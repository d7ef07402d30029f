"""The slots of formal objects."""

from __future__ import annotations

from minir.runtime import Promise, builtin, call, find_method
from minir.values import RError, Value, as_str, class_of, current, explicit_class

from ..methods.instances import set_slot, slot
from ..methods.registry import is_formal


@builtin("@", primitive=True)
def at(object: Value, name: Promise) -> Value:
    """Take out a slot of an object of a formal class."""
    if not is_formal(object) and as_str(name.expr) != ".Data":
        if method := find_method("@", explicit_class(object), current().calling_env):
            return call(method[0], object, as_str(name.expr))
        raise RError(
            f'no applicable method for `@` applied to an object of class "{class_of(object)[0]}"'
        )
    return slot(object, as_str(name.expr))


@builtin("@<-", primitive=True)
def assign_at(object: Value, name: Promise, value: Value) -> Value:
    """Replace a slot with a value of the class that it must have."""
    return set_slot(object, as_str(name.expr), True, value)


@builtin("isS4", primitive=True)
def is_s4(object: Value) -> bool:
    """Whether an object belongs to a formal class."""
    return is_formal(object)
