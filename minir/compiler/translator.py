"""Translating expressions: variables, and the choice of translation for each call."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from minir.runtime.calls import callee
from minir.runtime.closures import Frame
from minir.values import Call, Definition, Environment, Symbol, Value, current, is_call, unbox
from minir.values.environments import SYNTAX_NAMES

from . import calls, flow, operators, subscripts
from .analysis import ASSIGNMENTS, assigned_names, is_ordinary, is_variable
from .loops import FunctionSite
from .unit import Unit, Want

if TYPE_CHECKING:
    from .loops import LoopSite

Form = Callable[["Translator", Call, Want], "str | None"]
"""Writes a call and gives its operand; or gives `None`, having written nothing."""

_FORMS: dict[str, Form] = flow.FORMS | operators.FORMS | subscripts.FORMS
# Python allows 100 levels of indentation and 20 of blocks; deeper R code becomes its own unit.
_MAX_DEPTH = 60
_MAX_LOOPS = 7


class Translator(Unit):
    """Each method writes the code for an expression and gives its operand: a temporary or a
    constant. `env` is a sample of where the code will run; what is taken from it is guarded."""

    def __init__(self, code: Value, env: Environment, is_body: bool) -> None:
        super().__init__()
        self.env = env
        self.root = code
        self.is_body = is_body
        self.loops: list[LoopSite] = []
        self.function_site: FunctionSite | None = None
        self._locals = assigned_names(code)

    def value(self, expr: Value) -> str:
        return self.expression(expr, Want.VALUE)

    def expression(self, expr: Value, want: Want) -> str:
        if type(expr) is Call:
            return self._call(expr, want)
        if is_variable(expr):
            # Forcing a promise may make the value invisible again.
            return self.shown("", want) + self.variable(expr.name)
        if type(expr) is Symbol or hasattr(expr, "force"):
            return self.directly(expr)
        return self.shown(self.constant(unbox(expr)), want)

    def shown(self, operand: str, want: Want, visible: bool = True) -> str:
        if want is Want.RESULT:
            self.line(f"R.visible = {visible}")
        return operand

    def directly(self, expr: Value) -> str:
        """Leave an expression to the evaluator."""
        if expr is self.root and type(expr) is Call:
            call = self.constant(expr)
            return self.assign(f"apply_call({self.constant(callee)}({call}, env), {call}, env)")
        return self.assign(f"evaluate({self.constant(expr)}, env)")

    def variable(self, name: str, usual: str = "VALUES", otherwise: str = "resolve") -> str:
        key = self.constant(name)
        parent = self.env.parent
        is_outer = name not in self._locals and name not in self.env.vars
        if is_outer and parent is not None and name in parent.vars:
            found = f"UNBOUND if {key} in env.vars else env.parent.vars.get({key}, UNBOUND)"
        else:
            found = f"env.vars.get({key}, UNBOUND)"
        operand = self.assign(found)
        self.line(
            f"if type({operand}) not in {usual}: {operand} = {otherwise}({operand}, env, {key})"
        )
        return operand

    def optional(self, expr: Value) -> str:
        """A value, or `MISSING` for an argument that the caller left out."""
        return (
            self.variable(expr.name, otherwise="resolve_optional")
            if is_variable(expr)
            else self.value(expr)
        )

    def holder(self, expr: Value) -> str:
        """A value that will only be looked into, so that an `Owned` vector can stay so."""
        if is_variable(expr):
            return self.variable(expr.name, "HOLDERS", "resolve_holder")
        if type(expr) is Call and expr.name in ("$", "[[") and self.takes_for_granted(expr):
            return subscripts.subscript(self, expr, Want.VALUE, True) or self.value(expr)
        return self.value(expr)

    def stretch(self, expr: Value) -> str | None:
        """`a:b` as a Python range where it can be one; `None` for any other expression."""
        if not (is_call(expr, ":") and len(expr.args) == 2 and self.takes_for_granted(expr)):
            return None
        start, end = (self.value(arg) for arg in expr.args)
        return self.assign(f"loop_range({start}, {end}, {self.constant(expr)}, env)")

    def takes_for_granted(self, call: Call) -> bool:
        return (
            call.name in SYNTAX_NAMES
            and call.name not in current().redefined_syntax
            and is_ordinary(call)
        )

    def _call(self, call: Call, want: Want) -> str:
        if self.depth > _MAX_DEPTH or len(self.loops) > _MAX_LOOPS:
            return self.directly(call)
        form = _FORMS.get(call.name or "")
        operand = form(self, call, want) if form and self.takes_for_granted(call) else None
        return operand or calls.function_call(self, call, want)


def compile_code(code: Call | Definition, env: Environment) -> Callable[[Environment], Value]:
    """Compile a call or a function's body, and keep the result on it."""
    interpreter = current()
    if code.compiled_for is interpreter.generation and code.compiled is not None:
        return code.compiled
    body = code.body if isinstance(code, Definition) else code
    for name in SYNTAX_NAMES & assigned_names(body, (*ASSIGNMENTS, "for")):
        interpreter.redefine_syntax(name)
    translator = Translator(body, env, isinstance(code, Definition))
    if type(env) is Frame:
        calls.study(env.function.definition)
    if isinstance(code, Definition):
        flow.function_entry(translator, code)
    translator.line(f"return {translator.expression(body, Want.RESULT)}")
    code.compiled, code.compiled_for = translator.finish(), interpreter.generation
    return code.compiled
