"""Function calls, specialised for the function that the name finds now, behind a guard."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from minir.runtime.builtin import Builtin
from minir.runtime.calls import apply_call
from minir.runtime.closures import Plan
from minir.runtime.dispatch import Dispatch, as_call_of
from minir.runtime.lookup import find_function
from minir.runtime.packages import find_builtin
from minir.runtime.parameters import REQUIRED
from minir.runtime.promises import Promise
from minir.values import (
    MISSING,
    Call,
    Closure,
    Definition,
    Environment,
    RError,
    Symbol,
    Value,
    current,
    field,
    is_call,
    unbox,
)

from .analysis import (
    Strictness,
    is_ordinary,
    is_reflective,
    is_variable,
    known_function,
    pure_reads,
)
from .support import SCALARS
from .unit import Want

if TYPE_CHECKING:
    from .translator import Translator

_MEASURES = frozenset({"length", "nrow", "ncol", "NROW", "NCOL", "dim", "is.null", "seq_along"})
"""Builtins that keep nothing of their argument, so an owned vector stays owned."""
_INLINE = {
    "sqrt": ("type({x}) in NUMBERS and {x} >= 0", "sqrt({x})"),
    "abs": ("type({x}) is float or type({x}) is int", "abs({x})"),
    "is.null": ("True", "{x} is None"),
    "length": (
        "type({x}) in VECTORS and not ({x}.attrs and 'class' in {x}.attrs)",
        "len({x}.data)",
    ),
}
"""For a few builtins, a test of the argument and the result where it holds."""


def study(definition: Definition) -> None:
    definition.keeps_promises = is_reflective(definition.body)


def _sample_of_member(unit: Translator, head: Value) -> Value:
    """What `object$method` is now, if that can be seen without running R code."""
    if not is_call(head, "$") or not all(map(is_variable, head.args)):
        return None
    home = unit.env.owner(head.args[0].name)
    whole = home and home.vars[head.args[0].name]
    whole = whole.value if isinstance(whole, Promise) else whole
    if isinstance(whole, Environment):
        return whole.vars.get(head.args[1].name)
    return field(whole, head.args[1].name)


def function_call(unit: Translator, call: Call, want: Want) -> str:
    name, site = call.name, unit.constant(call)
    if not is_ordinary(call) or (name is None and type(call.function) is not Call):
        return unit.directly(call)
    if name is None:
        function: Any = _sample_of_member(unit, call.function)
        function = function if type(function) is Closure else None
        found = unit.assign(f"callable_value({unit.value(call.function)})")
    else:
        # Where finding the function is the first thing that the code does, it can be done now.
        look = find_function if call is unit.root and not unit.is_body else known_function
        function = look(unit.env, name)
        if function is None:
            return unit.directly(call)
        found = _look_up(unit, call, name, function)
    result = unit.temporary()
    general = f"{result} = apply_call({found}, {site}, env)"
    if _dispatches_frame(unit, call, function):
        with unit.block(f"if {found} is {unit.constant(function)}"):
            unit.line(f"return dispatch_frame({unit.constant(call.args[0])}, env)")
    if _is_constant_vector(call, function):
        vector = unit.constant(apply_call(function, call, unit.env))
        unit.line(f"{general} if {found} is not {unit.constant(function)} else {vector}")
        return unit.shown(result, want)
    try:
        plan = _plan(function, call)
    except RError:
        plan = None
    if plan is None:
        unit.line(general)
        return result
    if type(function) is Closure:
        definition = unit.constant(function.definition)
        with unit.block(f"if type({found}) is Closure and {found}.definition is {definition}"):
            unit.line(f"{result} = {_closure_call(unit, call, function, found, plan)}")
    else:
        with unit.block(f"if {found} is {unit.constant(function)}"):
            write = (
                _generic_call if getattr(function, "dispatch", None) == "generic" else _builtin_call
            )
            write(unit, call, function, plan, result, want)
    with unit.block("else"):
        unit.line(general)
    return result


def _dispatches_frame(unit: Translator, call: Call, function: Value) -> bool:
    is_plain = call.names == ("",) and type(call.args[0]) is str
    return unit.is_body and is_plain and function is find_builtin("UseMethod")


def _is_constant_vector(call: Call, function: Value) -> bool:
    return (
        function is find_builtin("c")
        and all(type(arg) in SCALARS for arg in call.args)
        and not any(call.names)
    )


def _plan(function: Any, call: Call) -> Any:
    """How the call's arguments fill the parameters; `None` if it is best left general."""
    if function is None or MISSING in call.args:
        return None
    if type(function) is Closure:
        plan = Plan(function.definition, call.args, call.names, call)
        return function.definition.plans.setdefault(call.names, plan)
    if function.dispatch == "generic":
        function = _default_method(function, call)
    if function is not None and function.eager:
        plan = function.plan(call.args, call.names, call)
        return None if plan.absent else plan
    return None


def _default_method(generic: Builtin, call: Call) -> Any:
    """The default method of a generic, if this call can go straight to its body."""
    method: Any = find_builtin(f"{generic.name}.default")
    dispatches_on_first = call.names[:1] == ("",) and not any(
        name and generic.formal_names[0].startswith(name) for name in call.names
    )
    is_direct = type(method) is Builtin and method.dispatch is None
    return method if dispatches_on_first and is_direct else None


def _generic_call(
    unit: Translator, call: Call, generic: Builtin, plan: Any, result: str, want: Want
) -> None:
    method, first = _default_method(generic, call), unit.value(call.args[0])
    with unit.block(
        f"if reaches({unit.constant(generic.name)}, {first}, env, {unit.constant(method)})"
    ):
        how = unit.constant(Dispatch(generic.name, method.name, ()))
        _builtin_call(unit, as_call_of(method.name, call), method, plan, result, want, first, how)
    with unit.block("else"):
        unit.line(
            f"{result} = apply_to({unit.constant(generic)}, {first}, {unit.constant(call)}, env)"
        )


def _look_up(unit: Translator, call: Call, name: str, function: Value) -> str:
    """The function that the name finds, looking first where it is now."""
    if unit.takes_for_granted(call):
        return unit.constant(function)
    key, interpreter = unit.constant(name), current()
    tests: list[str] = []
    scope, path = unit.env, "env"
    while (
        scope is not interpreter.global_env
        and name not in scope.vars
        and scope.parent
        and len(tests) < 3
    ):
        tests.append(f"{key} not in {path}.vars")
        scope, path = scope.parent, f"{path}.parent"
    general = f"function_named(env, {key}, {unit.constant(call)})"
    if scope.vars.get(name) is function:
        quick = f"{path}.vars.get({key})"
    elif scope is interpreter.global_env and name not in scope.vars:
        tests += [f"{path} is GLOBAL", f"{key} not in GLOBAL.vars"]
        quick = f"ATTACHED.get({key})"
    else:
        return unit.assign(general)
    found = unit.assign(f"{quick} if {' and '.join(tests) or True} else None")
    unit.line(f"if type({found}) is not {unit.constant(type(function))}: {found} = {general}")
    return found


def _early_reads(unit: Translator, call: Call, function: Closure, plan: Plan) -> list[str] | None:
    """If the arguments can be evaluated before the call with no visible difference, provided
    that some variables hold plain values: those variables."""
    if function.definition.keeps_promises or plan.dots:
        return None
    strictness = Strictness(function.definition, function.env)
    reads: list[str] = []
    for name, at in plan.given:
        arg = call.args[at]
        names = pure_reads(arg, unit.env)
        is_free = not names and type(arg) is not Call
        if names is None or not (
            is_free or name in strictness.forced or (strictness.only_computes and is_variable(arg))
        ):
            return None
        reads += names
    return list(dict.fromkeys(reads))


def _closure_call(unit: Translator, call: Call, function: Closure, found: str, plan: Plan) -> str:
    definition, site, names = function.definition, unit.constant(call), unit.constant(call.names)
    study(definition)
    promises = ", ".join(
        f"Promise({unit.constant(arg)}, env)" if type(arg) in (Call, Symbol) else unit.constant(arg)
        for arg in call.args
    )
    reads = _early_reads(unit, call, function, plan)
    args = unit.temporary()
    if reads:
        keys = map(unit.constant, reads)
        tests = (f"(type(env.vars.get({key})) in SCALARS or is_plain(env, {key}))" for key in keys)
        with unit.block(f"if {' and '.join(tests)}"):
            unit.line(f"{args} = ({''.join(unit.value(arg) + ', ' for arg in call.args)})")
        with unit.block("else"):
            unit.line(f"{args} = [{promises}]")
    else:
        unit.line(f"{args} = [{promises}]")
    if plan.dots is not None:
        return f"call_closure({found}, {args}, {names}, {site}, env)"

    frame = unit.assign("Frame()")
    bindings = [f"{unit.constant(name)}: {args}[{at}]" for name, at in plan.given]
    for name, default in plan.left_out:
        is_direct = default is MISSING or (
            type(unbox(default)) in SCALARS and not definition.keeps_promises
        )
        binding = (
            unit.constant(default) if is_direct else f"Default({unit.constant(default)}, {frame})"
        )
        bindings.append(f"{unit.constant(name)}: {binding}")
    fields = {
        "vars": f"{{{', '.join(bindings)}}}",
        "parent": f"{found}.env",
        "call": site,
        "function": found,
        "caller": "env",
        "args": args,
        "names": names,
    }
    unit.line("; ".join(f"{frame}.{field} = {value}" for field, value in fields.items()))
    return f"run_frame({frame}, {unit.constant(definition)}, R)"


def _builtin_arguments(
    unit: Translator, call: Call, function: Builtin, plan: Any, first: str
) -> list[str]:
    """Evaluate the arguments in the order of the parameters."""
    operands = [""] * len(call.args)
    for _, positions, parameter in plan.steps:
        for at in positions if type(positions) is tuple else (positions,):
            if first and not at:
                operands[at] = first
            elif function.name in _MEASURES:
                holder = unit.holder(call.args[at])
                operands[at] = unit.assign(
                    f"borrowed({holder}) if type({holder}) is Owned else {holder}"
                )
            elif parameter.default is MISSING or (function.name.startswith("[") and at):
                operands[at] = unit.optional(call.args[at])
            else:
                operands[at] = unit.value(call.args[at])
    return operands


def _body_arguments(unit: Translator, call: Call, plan: Any, operands: list[str]) -> list[str]:
    """Python code for each parameter of a builtin's body."""
    arguments = [unit.constant(None if d is REQUIRED else d) for d in plan.defaults]
    for slot, at, parameter in plan.steps:
        if type(at) is tuple:
            values = "".join(f"{operands[position]}, " for position in at)
            exprs = unit.constant(tuple(call.args[position] for position in at))
            arguments[slot] = f"Dots(({values}), {unit.constant(plan.dots_names)}, {exprs})"
            continue
        operand = arguments[slot] = operands[at]
        if parameter.convert is not None:
            converted = (
                f"{unit.constant(parameter.convert)}({operand}, {unit.constant(parameter.name)})"
            )
            is_optional = parameter.default is MISSING
            arguments[slot] = (
                f"MISSING if {operand} is MISSING else {converted}" if is_optional else converted
            )
    return arguments


def _builtin_call(
    unit: Translator,
    call: Call,
    function: Any,
    plan: Any,
    result: str,
    want: Want,
    first: str = "",
    dispatch: str = "None",
) -> None:
    """For a default method, `first` is the first argument, which has been evaluated."""
    site, target = unit.constant(call), unit.constant(function)
    operands = _builtin_arguments(unit, call, function, plan, first)
    values = f"({''.join(f'{operand}, ' for operand in operands)})"
    situation = f"{target}, {values}, {unit.constant(call.names)}, {site}, env"
    keyword = "if"
    if function.name in _INLINE and call.names == ("",) and function.primitive:
        test, value = (text.format(x=operands[0]) for text in _INLINE[function.name])
        with unit.block(f"if {test}"):
            unit.line(f"{result} = {value}")
            unit.shown(result, want)
        keyword = "elif"
    receivers = operands[
        : 2 if function.dispatch in ("Ops", "matrixOps") else 1 if function.dispatch else 0
    ]
    tests = (f"(type({x}) not in SCALARS and is_object({x}))" for x in receivers)
    with unit.block(f"{keyword} {' or '.join(tests) or False}"):
        unit.line(f"{result} = apply({situation})")
    with unit.block("else"):
        arguments = _body_arguments(unit, call, plan, operands)
        if function.takes_context:
            arguments.insert(0, f"Context({situation}, {dispatch})")
        unit.line(f"R.builtin_call = {site}" + "; R.visible = True" * (function.visible is None))
        unit.line(f"{result} = {unit.constant(function.function)}({', '.join(arguments)})")
        unit.line(f"if type({result}) is not float: {result} = finished({result})")
        if function.visible is not None:
            unit.shown(result, want, function.visible)
