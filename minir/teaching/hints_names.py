"""Hints for a name that was not found."""

from __future__ import annotations

import os

from minir.formatting.strings import backtick
from minir.runtime.packages import package_index
from minir.values import (
    Call,
    Environment,
    Symbol,
    as_strings,
    current,
    is_call,
    is_character,
    is_data_frame,
    is_factor,
)

from .hints_evidence import Evidence, code_of, did_you_mean, near_names
from .peeking import (
    is_attached,
    may_be_function,
    member_names,
    packages_with,
    peek,
    peek_function,
    subcalls,
    working_forms,
    workspace_frames,
)

_FOREIGN_VALUES = {
    **dict.fromkeys(("true", "True"), "TRUE"),
    **dict.fromkeys(("false", "False"), "FALSE"),
    **dict.fromkeys(("null", "Null", "None"), "NULL"),
    **dict.fromkeys(("na", "Na"), "NA"),
    **{"nan": "NaN", "inf": "Inf", "exit": "q()"},
}
_FOREIGN_FUNCTIONS = {
    **dict.fromkeys(("average", "avg", "AVERAGE"), "mean"),
    **dict.fromkeys(("stdev", "std", "stddev", "STDEV"), "sd"),
    **{"len": "length", "ln": "log", "variance": "var", "exit": "q", "type": "class"},
    **{"correlation": "cor", "printf": "sprintf", "import": "library", "elif": "else if"},
}
_PASTED_PROMPT = "Leave out the + at the start of the line: it is R's prompt."
_TAKE_FILES = ("source", "load", "readRDS", "read.csv", "read.table", "read_csv", "read_excel")
_EXTENSIONS = (".csv", ".txt", ".r", ".rds", ".rdata", ".xlsx")
_CHOICES = ("l", "b", "response", "less", "greater", "two.sided", "pearson", "spearman", "kendall")


def hint_for_name(name: str, is_function: bool, evidence: Evidence) -> str | None:
    if name == "+<-":
        return _PASTED_PROMPT
    if is_function:
        return _for_function(name.removesuffix("<-"), name, evidence)
    if name in _FOREIGN_VALUES:
        return did_you_mean([_FOREIGN_VALUES[name]])
    return (
        _misplaced(name, evidence)
        or _column(name, evidence)
        or did_you_mean(near_names(name, _own_names(evidence), typos=False))
        or _unattached(name, may_be_function=False)
        or _unquoted(name, evidence)
        or did_you_mean(near_names(name, _own_names(evidence)))
        or did_you_mean(near_names(name, _attached_names(False), typos=len(name) > 4))
        or _passed_function(name, evidence)
    )


def _own_scopes(evidence: Evidence) -> list[Environment]:
    return [env for env in evidence.scope.chain() if env.label in (None, "R_GlobalEnv")]


def _own_names(evidence: Evidence) -> list[str]:
    return [name for env in _own_scopes(evidence) for name in env.vars]


def _attached_names(functions: bool) -> list[str]:
    return [
        name
        for env in current().search_path()[1:]
        for name in env.vars
        if may_be_function(env, name) == functions and name[0].isalpha() and len(name) > 1
    ]


def _for_function(name: str, sought: str, evidence: Evidence) -> str | None:
    owner = evidence.scope.owner(name)
    if sought != name and owner is not None:
        return None
    if owner in _own_scopes(evidence):
        return f"`{name}` is not a function: write {name}[...] for a part, or {name} * (...)."
    if name in _FOREIGN_FUNCTIONS and not packages_with(name):
        return did_you_mean([_FOREIGN_FUNCTIONS[name]])
    own = [n for env in _own_scopes(evidence) for n in env.vars if may_be_function(env, n)]
    known = own + _attached_names(True)
    elsewhere = (n for names in package_index().values() for n in names)
    return (
        _unattached(name, may_be_function=True)
        or did_you_mean(near_names(name, own))
        or _not_built_in(name)
        or did_you_mean(near_names(name, known))
        or next(map(_from_package, near_names(name, elsewhere) if len(name) > 5 else []), None)
    )


def _not_built_in(name: str) -> str | None:
    path = os.path.join(os.path.dirname(__file__), "hints_other_functions.txt")
    with open(path, encoding="utf-8") as file:
        rows = [line.split() for line in file if not line.startswith("#")]
    package = next((row[0] for row in rows if name in row[1:]), None)
    if package is None or packages_with(name):
        return None
    if package in package_index():
        return f"R's {package} package has `{name}`, but minir's does not."
    return f"`{name}` is usually from the {package} package, which is not built into minir."


def _from_package(name: str) -> str | None:
    package = packages_with(name)[0]
    if is_attached(package) or not package_index()[package][name].may_be_function:
        return None
    return f"Did you mean `{name}`, from library({package})?"


def _unattached(name: str, may_be_function: bool) -> str | None:
    homes = [
        package
        for package in packages_with(name)
        if not is_attached(package)
        and package_index()[package][name].may_be_function == may_be_function
    ]
    # A student who types `view` most likely means `View`, which needs no package.
    if not homes or name == "view":
        return None
    home = "dplyr" if "dplyr" in homes else homes[0]
    return f"`{name}` is in the {home} package: run library({home}) first."


def _uses(name: str, evidence: Evidence) -> list[tuple[Call, str]]:
    """Each call that has the name as an argument, with that argument's own name."""
    return [
        (call, label)
        for call in subcalls(evidence.code)
        for label, arg in zip(call.names, call.args, strict=True)
        if arg is Symbol(name)
    ]


def _misplaced(name: str, evidence: Evidence) -> str | None:
    """`==` or `< -` where `=` or `<-` was meant."""
    code, symbol = evidence.code, Symbol(name)
    if is_call(code, "<") and code.args[0] is symbol and is_call(code.args[1], "-"):
        return "The assignment arrow has no space in it: write <- and not < -."
    if is_call(code, "<-", "=") and is_call(code.args[0], "+") and code.args[0].args == (symbol,):
        return _PASTED_PROMPT
    for call in subcalls(code):
        if any(is_call(arg, "==") and arg.args[0] is symbol for arg in call.args):
            function = peek_function(call.name or "", evidence.scope)
            forms = working_forms("", function).values() if function else ()
            if len(name) > 1 and any(name in form.formals() for form in forms):
                return f"An argument is set with one equals sign: {name} = ..."
    return None


def _column(name: str, evidence: Evidence) -> str | None:
    mentioned = [
        (arg.name, value)
        for call in subcalls(evidence.code)
        for arg in call.args
        if type(arg) is Symbol and is_data_frame(value := peek(arg, evidence.scope))
    ]
    for label, frame in (*mentioned, *workspace_frames()):
        if name not in member_names(frame):
            continue
        label = backtick(label)
        lead = f"`{name}` is a column of `{label}`:"
        for call in subcalls(evidence.code):
            formulas = [arg for arg in call.args if is_call(arg, "~")]
            is_in_formula = any(Symbol(name) in c.args for f in formulas for c in subcalls(f))
            if is_in_formula and call.name not in ("<-", "="):
                return None if "data" in call.names else f"{lead} add data = {label}."
        return f"{lead} write {label}${backtick(name)}."
    columns = [column for _, frame in mentioned for column in member_names(frame)]
    return did_you_mean(near_names(name, columns))


def _unquoted(name: str, evidence: Evidence) -> str | None:
    for call, label in _uses(name, evidence):
        is_first = call.args[0] is Symbol(name)
        if call.name == "install.packages" and is_first and name not in ("pkg", "pkgs", "packages"):
            return f'A package\'s name needs quotes here: install.packages("{name}").'
        is_file = call.name in _TAKE_FILES and is_first and name.lower().endswith(_EXTENSIONS)
        is_colour = label in ("col", "color", "colour", "fill") and name in _colours()
        is_choice = label in ("type", "method", "alternative") and name in _CHOICES
        if is_file or is_colour or is_choice or _is_level(name, call, evidence):
            return f'Text needs quotes: write "{name}".'
    return None


def _colours() -> list[str]:
    return current().call("colors").data.tolist()


def _is_level(name: str, call: Call, evidence: Evidence) -> bool:
    """Whether the name is compared with a column that holds it as text."""
    if not is_call(call, "==", "!="):
        return False
    values = (peek(arg, evidence.scope) for arg in call.args)
    return any(
        (is_factor(value) or is_character(value)) and name in as_strings(value) for value in values
    )


def _passed_function(name: str, evidence: Evidence) -> str | None:
    for call, _ in _uses(name, evidence):
        takes_function = (call.name or "").endswith("apply") or call.name == "aggregate"
        if takes_function and call.args[-1] is Symbol(name) and code_of(call.args[0]) != name:
            return did_you_mean(near_names(name, _attached_names(True)))
    return None
