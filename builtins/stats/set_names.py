"""Naming a vector within an expression."""

from __future__ import annotations

from minir.runtime import builtin, call
from minir.values import MISSING, Value


@builtin("setNames", first="nm")
def set_names(object: Value = MISSING, nm: Value = None) -> Value:
    """An object with these names.

    object: a vector or list; by default the names themselves.
    nm: the names.

    Example:
        setNames(1:3, c("a", "b", "c"))
    """
    return call("names<-", nm if object is MISSING else object, value=nm)
