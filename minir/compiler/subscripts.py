"""Subscripts, and assignment to variables and their parts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from minir.runtime.assignment import Target, target_of
from minir.values import MISSING, Call, RError, Symbol, Value, current

from .analysis import ASSIGNMENTS, pure_reads
from .support import field_site
from .unit import Want

if TYPE_CHECKING:
    from .translator import Form, Translator


def _field_name(call: Call) -> str | None:
    name = call.args[1] if len(call.args) == 2 else None
    return name.name if type(name) is Symbol else name if type(name) is str else None


def _is_simple(call: Call) -> bool:
    """Whether a subscript has a form that is translated inline."""
    if any(call.names) or len(call.args) < 2 or call.args[0] is MISSING:
        return False
    if call.name == "$":
        return _field_name(call) is not None
    return call.name == "[" or (call.name == "[[" and len(call.args) == 2)


def _indices(unit: Translator, call: Call) -> list[str]:
    if call.name == "$":
        return [unit.constant(_field_name(call))]
    return [unit.optional(index) for index in call.args[1:]]


def _only_compute(unit: Translator, exprs: tuple[Value, ...]) -> bool:
    return all(pure_reads(expr, unit.env) is not None for expr in exprs)


def subscript(unit: Translator, call: Call, want: Want, keeps_owned: bool = False) -> str | None:
    if not _is_simple(call):
        return None
    holder, site = unit.holder(call.args[0]), unit.constant(call)
    if call.name == "$":
        reader = unit.constant(field_site(call, _field_name(call) or "", keeps_owned))
        return unit.shown(unit.assign(f"{reader}({holder}, env)"), want)
    result = unit.temporary()
    attrs = f"getattr({holder}.vector if type({holder}) is Owned else {holder}, 'attrs', None)"
    with unit.block(f"if {attrs} and has_methods({holder}, {call.name!r}, env)"):
        function = unit.constant(current().builtin(call.function.name))
        unit.line(f"{result} = apply_to({function}, {holder}, {site}, env)")
    with unit.block("else"):
        # Code in a subscript may assign to the vector, which must then not change under us.
        may_assign = not _only_compute(unit, call.args[1:])
        if may_assign:
            unit.line(f"if type({holder}) is Owned: {holder}.readers += 1")
        stretch = unit.stretch(call.args[1]) if call.name == "[" and len(call.args) == 2 else None
        indices = [] if stretch else _indices(unit, call)
        if may_assign:
            unit.line(f"if type({holder}) is Owned: {holder}.readers -= 1")
        if stretch:
            unit.line(f"{result} = read_stretch({holder}, {stretch}, {site})")
        elif call.name == "[[":
            unit.line(f"{result} = read_element({holder}, {indices[0]}, {site}, {keeps_owned})")
        elif len(indices) == 1:
            index = indices[0]
            is_quick = (
                f"type({holder}) is Double and type({index}) in POSITIONS and not {holder}.attrs"
            )
            unit.line(
                f"{result} = {holder}.data.item(int({index}) - 1) "
                f"if {is_quick} and 1 <= {index} <= len({holder}.data) "
                f"else read_subset({holder}, {index}, {site})"
            )
        else:
            unit.line(f"{result} = read_cells({holder}, ({', '.join(indices)}), {site})")
    return unit.shown(result, want)


def _can_update_in_place(unit: Translator, steps: list[Call]) -> bool:
    redefined = current().redefined_syntax
    return (
        all(unit.takes_for_granted(step) and _is_simple(step) for step in steps)
        and not any(f"{step.name}<-" in redefined for step in steps)
        # R evaluates the inner subscripts twice, so they must not matter for their effects.
        and all(step.name != "[" and _only_compute(unit, step.args[1:]) for step in steps[:-1])
    )


def _update(unit: Translator, target: Target, value: str) -> None:
    steps, name = target.getters, unit.constant(target.name)
    indices = [_indices(unit, step) for step in steps]
    home = unit.assign(f"outer_home(env, {name})") if target.is_outer else "env"
    holder = unit.assign(f"{home}.vars.get({name})")
    unit.line(
        f"if type({holder}) is not Owned or {holder}.readers or {holder}.is_object: "
        f"{holder} = own({home}, {name}, {steps[0].name!r}, env, {len(steps) > 1})"
    )
    for at, step in enumerate(steps[1:], 1):
        passing = at < len(steps) - 1
        unit.line(
            f"{holder} = own_part({holder}, {indices[at - 1][0]}, {step.name!r}, env, {passing})"
        )
    last = indices[-1]
    if len(last) > 1:
        attempt = f"store_cells({holder}, ({', '.join(last)}), {value})"
    else:
        storer = {"[": "store", "[[": "store_element", "$": "store_field"}[steps[-1].function.name]
        attempt = f"{storer}({holder}, {last[0]}, {value})"
    known = "".join(f"({', '.join(step)},), " for step in indices)
    unit.line(f"if not {attempt}: {unit.constant(target)}.assign(env, {value}, ({known}))")


def _assignment(unit: Translator, call: Call, want: Want) -> str | None:
    if len(call.args) != 2 or MISSING in call.args:
        return None
    try:
        target = target_of(call)
    except RError:
        return None
    value = unit.value(call.args[1])
    if not target.getters:
        name = unit.constant(target.name)
        home = f"outer_home(env, {name})" if target.is_outer else "env"
        if target.is_outer and unit.env.parent and target.name in unit.env.parent.vars:
            home = f"(env.parent if {name} in env.parent.vars else {home})"
        unit.line(f"{home}.vars[{name}] = {value}")
    elif _can_update_in_place(unit, target.getters):
        _update(unit, target, value)
    else:
        unit.line(f"{unit.constant(target)}.assign(env, {value})")
    return unit.shown(value, want, False)


FORMS: dict[str, Form] = dict.fromkeys(("[", "[[", "$"), subscript)
FORMS |= dict.fromkeys(ASSIGNMENTS, _assignment)
