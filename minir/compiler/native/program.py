"""What one attempt at compiling a region has gathered: slots, guards, functions and exits."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from minir.values import (
    Call,
    Character,
    Closure,
    Double,
    Environment,
    Function,
    Integer,
    Logical,
    Value,
    box,
    unbox,
)

from ..analysis import known_function
from . import state as words
from .slots import Home, Place, ScalarSlot, VectorSlot, value_of
from .writer import Unsupported


class Step(NamedTuple):
    """What is left to do of an enclosing construct: statements, or the rest of a loop."""

    statements: tuple[Value, ...] = ()
    loop: Call | None = None
    word: int = 0


class Exit(NamedTuple):
    """A place where native code hands one piece of R code to the evaluator.

    `kind` is "statement", "result" (the function's value), "test" (of `owner`, an `if` or
    `while`) or "sequence" (of `owner`, a `for` whose words start at `word`).
    """

    kind: str
    code: Value
    owner: Call | None
    steps: tuple[Step, ...]
    """Innermost first."""
    word: int = 0
    has_checkpoint: bool = False


RETRY, ONWARD, OTHERWISE, BREAK, NEXT, WAYS_BACK = range(6)
"""After exit number n, native code goes on at entry n * WAYS_BACK + one of these."""
START, DONE, RETURNED = -1, -1, -2


class Numbering:
    """Words and exit numbers, which stay the same when a running region is compiled anew."""

    def __init__(self) -> None:
        self._words: dict[Hashable, int] = {}
        self._free = words.FIRST_FREE

    def words(self, key: Hashable, count: int) -> int:
        if key not in self._words:
            if self._free + count > words.SIZE:
                raise Unsupported
            self._words[key], self._free = self._free, self._free + count
        return self._words[key]


def _overlap(first: Place, second: Place) -> bool:
    """Whether one place is a part of the other."""
    return first[:2] == second[:2] and (first.field is None) != (second.field is None)


class Program:
    """`facts` are sets of bits, such as a variable's tags, which grow from one attempt to the
    next until an attempt changes none."""

    def __init__(
        self, env: Environment, numbering: Numbering, facts: dict[tuple[Any, ...], int]
    ) -> None:
        self.roots: tuple[Any, ...] = (env, env.parent)
        self.numbering = numbering
        self.facts = facts
        self.has_learnt = False
        self.scalars: dict[Place, ScalarSlot] = {}
        self.vectors: dict[Place, VectorSlot] = {}
        self.owners: dict[tuple[Home, str], Home] = {}
        """Where each name that is looked up from an environment must be found."""
        self.callees: dict[tuple[Home, str], tuple[Any, Home | None]] = {}
        """For each function name, the builtin, or the definition and its environment."""
        self.functions: dict[Hashable, str] = {}
        self.texts: list[str] = []
        self.exits: list[Exit] = []
        self.callbacks: list[Any] = []
        self.constants: list[object] = []
        self.draws_normals = self.draws_exponentials = self.draws_indices = False
        self.draws = False
        self.needs_undo = False

    def fact(self, *key: Hashable) -> int:
        return self.facts.get(key, 0)

    def learn(self, bits: int, *key: Hashable) -> int:
        known = self.facts.get(key, 0)
        if bits & ~known:
            self.facts[key], self.has_learnt = known | bits, True
        return known | bits

    def home_of(self, env: Environment | None) -> Home:
        if env is None:
            raise Unsupported
        return self.roots.index(env) if env in self.roots else env

    def env_of(self, home: Home) -> Environment:
        return Place(home, "").env(self.roots)

    def find(self, scope: Home, name: str) -> Place:
        """The variable that a name means from an environment."""
        home = self.owners[scope, name] = self.home_of(self.env_of(scope).owner(name))
        return Place(home, name)

    def sample(self, place: Place) -> Value:
        return value_of(place.holder(self.roots))

    def scalar(self, place: Place) -> ScalarSlot:
        slot = self.scalars.get(place)
        if slot is None:
            word = self.numbering.words(("scalar", place), words.SCALAR_WORDS)
            slot = self.scalars[place] = ScalarSlot(place, word)
        slot.kinds = self.learn(words.TAGS.get(type(unbox(self.sample(place))), 0), "kinds", place)
        return slot

    def vector(self, place: Place) -> VectorSlot:
        if place not in self.vectors:
            sample = box(self.sample(place))
            if type(sample) not in (Double, Integer, Logical, Character) or "class" in (
                sample.attrs or ()
            ):
                raise Unsupported
            word = self.numbering.words(("vector", place), words.VECTOR_WORDS)
            self.vectors[place] = VectorSlot(place, word, type(sample))
        return self.vectors[place]

    def function(self, scope: Home, name: str) -> Function:
        """The function that a name means from an environment."""
        function = known_function(self.env_of(scope), name)
        if function is None:
            raise Unsupported
        is_closure = type(function) is Closure
        self.callees[scope, name] = (
            (function.definition, self.home_of(function.env)) if is_closure else (function, None)
        )
        return function

    def places(self, fact: str) -> list[Place]:
        """The places of which a fact is known."""
        return [key[1] for key in self.facts if key[0] == fact]

    def is_consistent(self) -> bool:
        """Whether no variable is used in two ways that native code would fail to keep in step."""
        set_whole = {place for place, slot in self.scalars.items() if slot.is_written}
        changed = set_whole | {place for place, slot in self.vectors.items() if slot.is_written}
        for place in self.places("lent"):
            if place in self.vectors:
                self.vectors[place].may_grow = False
            if place in set_whole or any(_overlap(place, other) for other in changed):
                return False
        shared = {place[:2] for place in self.places("set by function")}
        return (
            set_whole.isdisjoint(self.vectors)
            and not any(_overlap(a, b) for a in set_whole for b in (*self.scalars, *self.vectors))
            and not any(place[:2] in shared for place in self.places("passed"))
        )

    def guard(self) -> Callable[[Sequence[Any]], bool]:
        """A test of whether names still mean what they meant, from other root environments."""
        owners = [
            (Place(scope, name), Place(home, name))
            for (scope, name), home in self.owners.items()
            if scope != home
        ]
        callees = [
            (Place(scope, name), wanted, None if home is None else Place(home, name))
            for (scope, name), (wanted, home) in self.callees.items()
        ]
        fixed = {
            place.home for place in (*self.scalars, *self.vectors) if type(place.home) is not int
        }

        def holds(roots: Sequence[Any]) -> bool:
            for scope, home in owners:
                if scope.env(roots).owner(scope.name) is not home.env(roots):
                    return False
            for scope, wanted, home in callees:
                found: Any = known_function(scope.env(roots), scope.name)
                if home is None:
                    if found is not wanted:
                        return False
                elif (
                    type(found) is not Closure
                    or found.definition is not wanted
                    or found.env is not home.env(roots)
                ):
                    return False
            return fixed.isdisjoint(roots)

        return holds
