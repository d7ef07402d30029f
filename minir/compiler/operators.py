"""Operators: an inline test for plain scalars, then the general implementation."""

from __future__ import annotations

from typing import TYPE_CHECKING

from minir.runtime.arithmetic import BINARY, UNARY
from minir.values import MISSING, Call

from .support import NUMBERS, operator_site
from .unit import Want

if TYPE_CHECKING:
    from .translator import Form, Translator

_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=")


def _are_numbers(unit: Translator, *operands: str) -> list[str]:
    tests = (f"type({x}) in NUMBERS" for x in operands if unit.types.get(x) not in NUMBERS)
    return list(tests)


def _quick_form(
    unit: Translator, name: str, x: str, y: str, exponent_is_two: bool
) -> tuple[list[str], str] | None:
    """The tests under which Python's own operator gives R's result, and that result."""
    numbers = _are_numbers(unit, x, y)
    unknown = [operand for operand in (x, y) if operand not in unit.types]
    if str in (unit.types.get(x), unit.types.get(y)):
        is_quick = name in ("==", "!=") and len(unknown) == 1
        return ([f"type({unknown[0]}) is str"], f"{x} {name} {y}") if is_quick else None
    if name in _COMPARISONS:
        return numbers + [f"{operand} == {operand}" for operand in unknown], f"{x} {name} {y}"
    if name in ("+", "-", "*"):
        return numbers, f"{x} {name} {y}"
    if name == "/":
        return [*numbers, y], f"{x} / {y}"
    if name == "^" and exponent_is_two:
        return numbers, f"float({x}) * {x}"
    if name in ("%%", "%/%"):
        whole = f"0 <= {x} < 1e15 and 1 <= {y} < 1e15 and not {y} % 1"
        return [*numbers, whole], f"{x} {'%' if name == '%%' else '//'} {y}"
    if name in ("&", "|"):
        return [f"type({x}) is bool", f"type({y}) is bool"], f"{x} {name} {y}"
    return None


def _unary(unit: Translator, call: Call, name: str) -> str:
    x = unit.value(call.args[0])
    if name == "-" and unit.types.get(x) in (int, float) and type(call.args[0]) in (int, float):
        return unit.constant(-call.args[0])
    general = f"{unit.constant(operator_site(call, name))}({x}, env)"
    if name == "!":
        return unit.assign(f"(not {x}) if type({x}) is bool else {general}")
    return unit.assign(f"{name}{x} if type({x}) is float else {general}")


def operator(unit: Translator, call: Call, want: Want) -> str | None:
    name = call.function.name
    if MISSING in call.args or name not in (UNARY if len(call.args) == 1 else BINARY):
        return None
    if len(call.args) == 1:
        return unit.shown(_unary(unit, call, name), want)
    if len(call.args) != 2:
        return None
    x = unit.value(call.args[0])
    y = unit.value(call.args[1])
    general = f"{unit.constant(operator_site(call, name))}({x}, {y}, env)"
    quick = _quick_form(unit, name, x, y, type(call.args[1]) is float and call.args[1] == 2)
    if quick is None:
        return unit.shown(unit.assign(general), want)
    tests, text = quick
    result = unit.temporary()
    if name in ("+", "-", "*") and float not in (unit.types.get(x), unit.types.get(y)):
        tests.append(f"(type({result} := {text}) is float or -INT_MAX <= {result} <= INT_MAX)")
        unit.line(f"if not ({' and '.join(tests)}): {result} = {general}")
    else:
        unit.line(f"{result} = {text} if {' and '.join(tests) or True} else {general}")
    return unit.shown(result, want)


def short_circuit(unit: Translator, call: Call, want: Want) -> str | None:
    if len(call.args) != 2 or MISSING in call.args:
        return None
    decisive, site = call.name == "||", unit.constant(call)

    def as_truth(at: int) -> str:
        x = unit.value(call.args[at])
        return unit.assign(
            f"{x} if type({x}) is bool else operand_truth({x}, {'xy'[at]!r}, {site})"
        )

    result = as_truth(0)
    with unit.block(f"if {result} is not {decisive}"):
        right = as_truth(1)
        unit.line(f"if {result} is not NA or {right} is {decisive}: {result} = {right}")
    return unit.shown(result, want)


FORMS: dict[str, Form] = dict.fromkeys({*BINARY, *UNARY}, operator)
FORMS |= dict.fromkeys(("&&", "||"), short_circuit)
