"""Braces, conditions, loops, `return`, `switch` and function definitions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from minir.runtime.control import definition_of
from minir.values import MISSING, Call, Definition, Value

from .analysis import is_variable
from .loops import FunctionSite, LoopSite
from .unit import Want

if TYPE_CHECKING:
    from .translator import Form, Translator


def _braces(unit: Translator, call: Call, want: Want) -> str:
    for statement in call.args[:-1]:
        with unit.statement():
            unit.expression(statement, Want.EFFECT)
    return unit.expression(call.args[-1] if call.args else None, want)


def _parentheses(unit: Translator, call: Call, want: Want) -> str | None:
    return unit.shown(unit.value(call.args[0]), want) if len(call.args) == 1 else None


def _holds(unit: Translator, call: Call) -> str:
    test = unit.value(call.args[0])
    return f"({test} is True or ({test} is not False and truth({test}, {unit.constant(call)})))"


def _branch(unit: Translator, result: str, expr: Value, want: Want) -> None:
    """One way to a result; `MISSING` is the way that gives an invisible NULL."""
    with unit.statement():
        operand = (
            unit.shown("None", want, False) if expr is MISSING else unit.expression(expr, want)
        )
        if want is not Want.EFFECT:
            unit.line(f"{result} = {operand}")


def _if(unit: Translator, call: Call, want: Want) -> str | None:
    if len(call.args) not in (2, 3):
        return None
    result = unit.temporary()
    with unit.block(f"if {_holds(unit, call)}"):
        _branch(unit, result, call.args[1], want)
    with unit.block("else"):
        _branch(unit, result, call.args[2] if len(call.args) == 3 else MISSING, want)
    return result


def _switch(unit: Translator, call: Call, want: Want) -> str | None:
    if len(call.args) < 2 or call.names[0] not in ("", "EXPR") or call.args[0] is MISSING:
        return None
    names, branches = call.names[1:], call.args[1:]
    result, value = unit.temporary(), unit.value(call.args[0])
    shape = ", ".join(map(unit.constant, (names, branches, call)))
    choice = f"switch_choice({value}, {shape})"
    direct = {
        n: at for at, n in reversed(list(enumerate(names))) if n and branches[at] is not MISSING
    }
    if direct and len(set(names)) == len(names):
        table = unit.constant(direct)
        choice = f"{table}[{value}] if type({value}) is str and {value} in {table} else {choice}"
    chosen = unit.assign(choice)
    with unit.block(f"if {chosen} is None"):
        _branch(unit, result, MISSING, want)
    for at, branch in enumerate(branches):
        with unit.block(f"elif {chosen} == {at}"):
            _branch(unit, result, branch, want)
    return result


def _loop_body(unit: Translator, site: LoopSite, body: Value) -> None:
    unit.loops.append(site)
    with unit.block("try"), unit.statement():
        unit.expression(body, Want.EFFECT)
    unit.loops.pop()
    # A jump arrives as an exception when it comes from inside a promise.
    with unit.block("except (Break, Next) as jump"):
        unit.line("if jump.target is not env: raise")
        unit.line("if type(jump) is Break: break")


def _new_site(unit: Translator, call: Call) -> LoopSite:
    return LoopSite.of(call, unit.loops[-1] if unit.loops else unit.function_site)


def _for(unit: Translator, call: Call, want: Want) -> str | None:
    if len(call.args) != 3 or not is_variable(call.args[0]):
        return None
    name, sequence, site = unit.constant(call.args[0].name), call.args[1], _new_site(unit, call)
    items = unit.stretch(sequence) or unit.value(sequence)
    item = unit.temporary()
    unit.line(f"env.vars[{name}] = None")
    with unit.block(f"for {item} in {unit.constant(site)}.items({items}, env)"):
        unit.line(f"env.vars[{name}] = {item}")
        _loop_body(unit, site, call.args[2])
    return unit.shown("None", want, False)


def _while(unit: Translator, call: Call, want: Want) -> str | None:
    if len(call.args) != (2 if call.name == "while" else 1):
        return None
    site = _new_site(unit, call)
    name = unit.constant(site)
    unit.line(f"if {name}.patience: {name}.fuel = {name}.patience")
    with unit.block("while True"):
        unit.line(f"{name}.fuel -= 1")
        unit.line(f"if {name}.fuel < 0 and {name}.finishes_natively(env): break")
        if call.name == "while":
            unit.line(f"if not {_holds(unit, call)}: break")
        _loop_body(unit, site, call.args[-1])
    return unit.shown("None", want, False)


def _jump(unit: Translator, call: Call, want: Want) -> str:
    if unit.loops:
        unit.line("break" if call.name == "break" else "continue")
    else:
        unit.line(f"raise {call.function.name.title()}(env)")
    return "UNBOUND"


def _return(unit: Translator, call: Call, want: Want) -> str | None:
    if len(call.args) > 1 or MISSING in call.args:
        return None
    result = unit.expression(call.args[0] if call.args else None, Want.RESULT)
    unit.line(f"return {result}" if unit.is_body else f"raise Return(env, {result})")
    return "UNBOUND"


def _function(unit: Translator, call: Call, want: Want) -> str:
    return unit.shown(unit.assign(f"Closure({unit.constant(definition_of(call))}, env)"), want)


def function_entry(unit: Translator, definition: Definition) -> None:
    """Count a function's calls, so that native code can take over once it is hot."""
    site = FunctionSite.worth_watching(definition, unit.env)
    if site is not None:
        unit.function_site, name = site, unit.constant(site)
        unit.line(f"{name}.fuel -= 1")
        with unit.block(f"if {name}.fuel < 0"):
            result = unit.assign(f"{name}.native_result(env)")
            unit.line(f"if {result} is not UNBOUND: return {result}")


FORMS: dict[str, Form] = {
    "{": _braces,
    "(": _parentheses,
    "if": _if,
    "switch": _switch,
    "for": _for,
    "while": _while,
    "repeat": _while,
    "break": _jump,
    "next": _jump,
    "return": _return,
    "function": _function,
}
