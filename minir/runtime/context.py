"""What a builtin can know about its own call."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from minir.values import DOTS, MISSING, Call, Environment, Value, current, wrap

from .matching import match_names, matched_call, written_arguments
from .parameters import r_name
from .promises import expression_of

if TYPE_CHECKING:
    from .builtin import Builtin
    from .dispatch import Dispatch


class Context:
    """Given to a builtin whose first parameter is `ctx`."""

    __slots__ = ("args", "call", "dispatch", "env", "function", "names")

    def __init__(
        self,
        function: Builtin,
        args: Sequence[Value],
        names: tuple[str, ...],
        call: Call,
        env: Environment,
        dispatch: Dispatch | None,
    ) -> None:
        self.function = function
        self.args = args
        self.names = names
        self.call = call
        self.env = env
        """Where the call was made: the builtin's `parent.frame()`."""
        self.dispatch = dispatch

    @property
    def generic(self) -> str:
        """R's `.Generic` in a method; otherwise the name under which the builtin was declared."""
        return self.dispatch.generic if self.dispatch else self.function.name

    def _exprs(self) -> Sequence[Value]:
        if type(self.args) is tuple:
            return self.call.args
        return [expression_of(arg) for arg in self.args]

    def expr(self, name: str) -> Value:
        """`substitute` of the parameter with this R name; `MISSING` if it was left out."""
        at = match_names(self.function.formal_names, self.names).positions.get(name)
        if at is None:
            return MISSING
        return self.call.args[at] if type(self.args) is tuple else expression_of(self.args[at])

    def supplied(self, name: str) -> bool:
        return self.expr(name) is not MISSING

    def label(self, name: str) -> str:
        """`deparse1(substitute(name))`."""
        return current().call("deparse1", self.expr(name))

    def match_call(self) -> Call:
        """R's `match.call()`; a method's call carries the method's name, as in R."""
        call, formals = self.call, self.function.formal_names
        if call.names == self.names and DOTS not in call.args:
            if call.matched is None or call.matched[0] is not formals:
                call.matched = formals, matched_call(call.function, formals, call.args, call.names)
            return call.matched[1]
        exprs, names = written_arguments(call, self.env)
        if names != self.names:
            exprs = self._exprs()
        return matched_call(call.function, formals, exprs, self.names)

    def next_method(self, *args: Value, **named: Value) -> Value:
        """R's `NextMethod`. Positional values replace the leading arguments; named ones replace
        or join the rest."""
        from .builtin import with_promises
        from .dispatch import call_next_method, guess_dispatch

        supplied = list(with_promises(self.args, self.call, self.env))
        dispatch = self.dispatch or guess_dispatch(self.function.name, supplied)
        supplied[: len(args)] = map(wrap, args)
        changes = {r_name(name): wrap(value) for name, value in named.items()}
        return call_next_method(dispatch, supplied, self.names, changes, self.call, self.env)
