"""How the checks, in their own interpreter, see a student's workspace.

Data is copied across. A function stays at home and is called there on evaluated arguments, so
the student's code never has the checks on its call stack or in its scope.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from minir.embedding.engine import Engine, Record
from minir.runtime import Builtin, Promise, evaluate, find_function
from minir.runtime.conditions import Jump, signal_message, signal_warning
from minir.runtime.packages import find_builtin
from minir.runtime.toplevel import run_expression
from minir.values import (
    NO_DOTS,
    Binding,
    Call,
    Dots,
    Environment,
    Function,
    List,
    RError,
    RObject,
    Symbol,
    Value,
    inherits,
    unbox,
)

from .checks import observe

_SEED = ".Random.seed"
_HARMLESS = frozenset(
    """~ + - * / ^ : %% %/% %in% ( [ [[ $ == != < > <= >= & | ! c list I cbind log log2 log10
    log1p exp sqrt abs sin cos tan round floor ceiling mean sd min max sum pmin pmax ifelse cut
    scale factor as.factor as.numeric as.integer ordered relevel interaction is.na poly bs ns
    offset Error lm glm aov nls binomial gaussian poisson Gamma""".split()  # noqa: SIM905
)
"""What a student's formula or stored call may run among the checks, as `predict` makes it do."""


class _Reading(Binding):
    __slots__ = ("get",)

    def __init__(self, get: Callable[[], Value]) -> None:
        self.get = get

    def read(self, env: Environment, name: str) -> Value:
        return self.get()


class _Visit(Record):
    """What a visited interpreter prints goes on to the caller's console."""

    def __init__(self, caller: Engine) -> None:
        super().__init__()
        self.write = caller.interpreter.console.write


class Crossing:
    """Carries values from `home` to `abroad`; `back` is the crossing the other way."""

    back: Crossing

    def __init__(self, home: Engine, abroad: Engine, landing: Environment) -> None:
        self.home, self.abroad = home, abroad
        self.landing = landing
        """What stands abroad for the global environment at home."""
        self.stand_ins: dict[int, tuple[Value, Value]] = {}

    def carry(self, value: Value) -> Value:
        if not isinstance(value, RObject) or type(value) is Symbol:
            return None if isinstance(value, (Dots, Binding)) else value
        if isinstance(value, (Function, Environment)):
            if id(value) not in self.stand_ins:
                self._pair(value)
            return self.stand_ins[id(value)][1]
        attrs = self._attributes(value)
        if isinstance(value, List):
            return type(value)([self.carry(item) for item in value.data], attrs)
        if type(value) is Call:
            return Call(self.callee(value), list(map(self.carry, value.args)), value.names, attrs)
        return value.with_attrs(attrs) if attrs else value

    def _attributes(self, value: RObject) -> dict[str, Value] | None:
        return {name: self.carry(part) for name, part in (value.attrs or {}).items()} or None

    def callee(self, call: Call) -> Value:
        return self.carry(call.function)

    def _pair(self, value: Function | Environment) -> None:
        twin = self.function(value) if isinstance(value, Function) else self.environment(value)
        self.stand_ins[id(value)] = value, twin
        if twin is not value and twin is not self.landing:
            self.back.stand_ins[id(twin)] = twin, value
            twin.attrs = self._attributes(value)

    def function(self, function: Function) -> Function:
        def stand_in(dots: Dots = NO_DOTS) -> Value:
            args = [self.back.carry(value) for value in dots.values]
            return self.visit(partial(self.home.call, function, args, list(dots.names)))

        return Builtin(stand_in)

    def environment(self, env: Environment) -> Environment:
        """A view of an environment's variables, as they are when read."""
        if env.label is not None:
            return self.landing
        names = [name for name in env.vars if name != "..."]
        return Environment(self.landing, {name: self.variable(env, name) for name in names})

    def variable(self, env: Environment, name: str) -> Binding:
        def get() -> Value:
            value = env.vars.get(name)
            if isinstance(value, Binding):
                return self.visit(partial(env.get, name))
            return self.carry(value)

        return _Reading(get)

    def visit(self, work: Callable[[], Value]) -> Value:
        """Do work at home for a caller abroad, who then gets its conditions and its value."""
        here, there = self.abroad.interpreter, self.home.interpreter
        seed = here.global_env.get(_SEED)
        with self.home.recording(_Visit(self.abroad)):
            del there.console.outputs[1:]
            if seed is not None:
                there.global_env.vars.update({_SEED: seed})
            try:
                seen = observe(work)
            except Jump:
                raise RError("the code tried to quit R or jump out of its caller", None) from None
            # The two share one random stream, as code in one session would.
            stream = there.global_env.vars.get(_SEED)
            if seed is not None and hasattr(stream, "uniform"):
                here.global_env.vars.update({_SEED: there.global_env.get(_SEED)})
        for condition in map(self.carry, seen.conditions):
            (signal_warning if inherits(condition, "warning") else signal_message)(condition)
        if seen.error is not None:
            error = RError(seen.error.message, None)
            error.condition = self.carry(seen.error.condition)
            raise error
        return self.carry(seen.value)


class _ToStudent(Crossing):
    def function(self, function: Function) -> Function:
        is_declared = isinstance(function, Builtin) and function is find_builtin(function.name)
        return function if is_declared else super().function(function)

    def environment(self, env: Environment) -> Environment:
        # The scope of a check, which a formula brings along, is not for the student to see.
        return super().environment(env) if env.buckets else self.landing


class _ToJudge(Crossing):
    def callee(self, call: Call) -> Value:
        head = call.function
        name = head.name if type(head) is Symbol else head
        if type(name) is not str:
            return self.carry(head)
        if name in _HARMLESS:
            return head
        is_own = "." not in name and isinstance(self.landing.vars.get(name), _Reading)
        if is_own and find_builtin(name) is None:
            return head
        # Any other function is run in the student's interpreter, under a name that says so.
        alias, home = f"student:{name}", self.home.interpreter.global_env
        self.landing.vars[alias] = _Reading(lambda: self.visit(partial(find_function, home, name)))
        return Symbol(alias)


class Bridge:
    """`scope` is where the checks run. It sees the student's variables, and then R's."""

    def __init__(self, student: Engine, judge: Engine, mentioned: set[str]) -> None:
        self._theirs, self._ours = student.interpreter.global_env, judge.interpreter.global_env
        self._mentioned = mentioned
        self._view = Environment(self._ours)
        self._inward = _ToJudge(student, judge, self._view)
        self._outward = _ToStudent(judge, student, self._theirs)
        self._inward.back, self._outward.back = self._outward, self._inward
        self.scope = Environment(self._view, {"student": Builtin(self._student())})

    def _student(self) -> Callable[..., Value]:
        def student(expr: Promise, dots: Dots = NO_DOTS) -> Value:
            given = {name: self._outward.carry(value) for name, value in dots.named().items()}
            env = Environment(self._theirs, given) if given else self._theirs
            code = self._outward.carry(expr.expr)
            whole = Call(Builtin(lambda: evaluate(code, env)))
            return self._inward.visit(partial(run_expression, whole, lambda value, env: None))

        return student

    def _may_be_function(self, name: str) -> bool:
        # A function with a dot in its name could be an S3 method, unless a check calls it.
        return self._ours.owner(name) is None and ("." not in name or name in self._mentioned)

    def _is_shown(self, name: str, value: Value) -> bool:
        if isinstance(value, Function):
            return self._may_be_function(name)
        owner = self._ours.owner(name)
        if owner is None:
            return name != _SEED
        # Data may share its name with one of R's functions, as `df` often does.
        text = unbox(value)
        names_a_function = type(text) is str and find_builtin(text) is not None
        return isinstance(owner.get(name), Function) and not names_a_function

    def refresh(self) -> None:
        """Show the student's variables, but for those that would replace a part of R."""
        view = self._view.vars
        for name, value in list(self._theirs.vars.items()):
            if self._is_shown(name, value):
                view[name] = self._variable(name, self._may_be_function(name))
            else:
                view.pop(name, None)

    def _variable(self, name: str, may_be_function: bool) -> Binding:
        inner = self._inward.variable(self._theirs, name)

        def get() -> Value:
            value = inner.read(self._view, name)
            # A student's function can turn data into a function while the checks run.
            return None if isinstance(value, Function) and not may_be_function else value

        return _Reading(get)
