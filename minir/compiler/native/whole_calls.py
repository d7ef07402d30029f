"""Running a recursive function on short vectors, such as a merge sort, wholly in native code."""

from __future__ import annotations

from minir.runtime.closures import Frame
from minir.runtime.promises import force
from minir.values import UNBOUND, Call, Environment, Symbol, Value, current, make_call, unbox

from ..analysis import Strictness
from .region import Region
from .slots import ELEMENT_TAGS, settled, value_of
from .state import SHORT

_LONGEST = 256
"""Longer vectors tend to recurse deeper than the stack allows, so Python splits them first."""


class WholeCall:
    """The statement `result <- FUN(arguments)`, in an environment of its own."""

    def __init__(self, frame: Frame) -> None:
        definition = frame.function.definition
        self._names = {name: f"argument {at}" for at, name in enumerate(definition.formals)}
        strict = Strictness(definition, frame.function.env).forced.intersection(self._names)
        self._first_forced = strict.pop() if len(strict) == 1 else None
        self._env = Environment(current().global_env)
        call = Call(Symbol("FUN"), list(map(Symbol, self._names.values())), list(self._names))
        self.region = Region(make_call("<-", Symbol("result"), call), False, False, resumes=False)

    def run(self, frame: Frame) -> Value:
        """The function's value; or `UNBOUND`, with nothing done."""
        variables = self._env.vars
        if self._first_forced is not None:
            force(frame.vars[self._first_forced])
        values = [value_of(settled(frame.vars[name])) for name in self._names]
        vectors = [value for value in values if type(value) in ELEMENT_TAGS]
        if not vectors or not all(1 < len(vector) <= _LONGEST for vector in vectors):
            self.region.credit -= 0 if vectors else 1
            return UNBOUND
        variables.update(zip(self._names.values(), values, strict=True), FUN=frame.function)
        if "result" not in variables:
            variables["result"] = type(vectors[0])([0] * SHORT)
        if self.region.run(self._env) is UNBOUND:
            return UNBOUND
        result = value_of(variables["result"])
        current().visible = True
        return unbox(type(result)(result.data.copy()))
