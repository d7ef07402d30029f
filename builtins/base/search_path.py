"""The search path: `attach`, `detach`, and what masks what."""

from __future__ import annotations

import os
import textwrap

from minir.runtime import Context, Promise, builtin, call
from minir.runtime.conditions import make_condition, signal_message
from minir.runtime.packages import Source
from minir.values import (
    MISSING,
    Character,
    Environment,
    Function,
    List,
    Missing,
    RError,
    Symbol,
    Value,
    as_int,
    as_str,
    current,
    get_attr,
    is_character,
    make_list,
    names_of,
    unsupported,
)

from .namespaces import Namespaces


def search_name(env: Environment) -> str:
    if env is current().global_env:
        return ".GlobalEnv"
    return "package:base" if env is current().base_env else as_str(get_attr(env, "name") or "")


def search_names() -> list[str]:
    return [search_name(env) for env in current().search_path()]


def startup_message(text: str) -> None:
    """A line that `suppressPackageStartupMessages` silences."""
    classes = ("packageStartupMessage", "simpleMessage", "message")
    signal_message(make_condition(text + "\n", current().builtin_call, *classes))


def _is_function(env: Environment, name: str) -> bool:
    binding = env.vars[name]
    return binding.may_be_function if isinstance(binding, Source) else isinstance(binding, Function)


def _masks(one: Environment, other: Environment, name: str) -> bool:
    if name.startswith(".") or _is_function(one, name) != _is_function(other, name):
        return False
    if not (one.label or "").startswith("package:"):
        return True
    if one.vars[name] is other.vars[name]:
        return False
    first, second = one.get(name), other.get(name)
    if isinstance(first, Function):
        return getattr(first, "function", first) is not getattr(second, "function", second)
    return not call("identical", first, second)


def report_masking(env: Environment, package: str | None = None) -> None:
    """Say which names of a newly attached environment hide others, or are hidden."""
    path, names = current().search_path(), search_names()
    heading = f"\nAttaching package: ‘{package}’\n" if package else None
    for at, other in enumerate(path):
        shared = () if other is env else env.vars.keys() & other.vars.keys()
        masked = sorted((name for name in shared if _masks(env, other, name)), key=str.lower)
        if not masked:
            continue
        if heading:
            startup_message(heading)
            heading = None
        place = f"‘{names[at]}’" if package else names[at]
        place += f" (pos = {at + 1})" if names.count(names[at]) > 1 else ""
        subject = "object is" if len(masked) == 1 else "objects are"
        listing = textwrap.indent(textwrap.fill(", ".join(masked), 67), "    ")
        how = "_by_" if at < path.index(env) else "from"
        startup_message(f"The following {subject} masked {how} {place}:\n\n{listing}\n")


def attach_at(env: Environment, position: int) -> None:
    if position == 1:
        raise RError("'pos=1' is not possible and has been warned about for years")
    current().attach(env, max(2, min(position, len(current().search_path()))))


@builtin("search")
def search() -> Value:
    """The places where R looks for a name, in order.

    Example:
        search()
    """
    return Character(search_names())


@builtin("attach", visible=False)
def attach(
    ctx: Context,
    what: Value,
    pos: int = 2,
    name: str | Missing = MISSING,
    warn_conflicts: bool = True,
) -> Value:
    """Put a copy of a data frame's columns on the search path, to use them by name.

    what: a data frame, list or environment, or the name of an .RData file.
    pos: the position on the search path.
    warn.conflicts: whether to report names that are masked.

    Example:
        attach(cars); mean(speed); detach(cars)
    """
    env = Environment(None)
    label = ctx.label("what") if name is MISSING else name
    if is_character(what):
        if not os.path.exists(current().gateway.readable(as_str(what))):
            raise RError(f"file '{as_str(what)}' not found")
        call("load", what, envir=env)
        label = f"file:{as_str(what)}" if name is MISSING else name
    elif isinstance(what, Environment):
        env.vars = {key: what.get(key) for key in list(what.vars)}
    elif isinstance(what, List):
        keys = names_of(what) or [""] * len(what)
        if not all(keys):
            raise RError("all elements of a list must be named")
        env.vars = dict(zip(keys[::-1], what.data[::-1], strict=True))
    elif what is not None:
        raise RError("'attach' only works for lists, data frames and environments")
    env.attrs = {"name": label}
    for key, value in list(env.vars.items()):
        env.set(key, value)
    attach_at(env, pos)
    if warn_conflicts:
        report_masking(env)
    return env


@builtin("detach", visible=False)
def detach(
    ctx: Context,
    name: Promise | Missing = MISSING,
    pos: int = 2,
    unload: bool = False,
    character_only: bool = False,
    force: bool = False,
) -> Value:
    """Take a data frame or package off the search path.

    name: what was attached; a package is "package:MASS".
    pos: its position, instead of the name.

    Example:
        attach(cars); detach(cars)
    """
    names = search_names()
    if name is not MISSING:
        given = name.force() if character_only else name.expr
        if type(given) in (int, float):
            pos = as_int(given)
        else:
            is_word = is_character(given) or type(given) is Symbol
            label = as_str(given) if is_word else ctx.label("name")
            if label not in names:
                raise RError("invalid 'name' argument")
            pos = names.index(label) + 1
    if pos == len(names):
        raise RError('detaching "package:base" is not allowed')
    if not 1 < pos < len(names):
        raise RError("invalid 'pos' argument")
    env = current().search_path()[pos - 1]
    current().detach(env)
    if not names[pos - 1].startswith("package:"):
        return env
    if unload:
        current().state(Namespaces).loaded.pop(names[pos - 1].removeprefix("package:"), None)
    return None


@builtin("unloadNamespace", visible=False)
def unload_namespace(ns: Value) -> None:
    """Detach and unload a package."""
    name = getattr(ns, "name", None) or as_str(ns)
    if f"package:{name}" in search_names():
        call("detach", f"package:{name}", character_only=True)
    current().state(Namespaces).loaded.pop(name, None)


@builtin("conflicts")
def conflicts(where: Value = MISSING, detail: bool = False) -> Value:
    """The names that stand in more than one place on the search path."""
    if where is not MISSING:
        raise unsupported("'where'")
    seen: set[str] = set()
    repeated: list[str] = []
    for env in current().search_path():
        repeated += sorted(name for name in seen & env.vars.keys() if not name.startswith("."))
        seen |= env.vars.keys()
    if not detail:
        return Character(repeated)
    found = [
        (env, [name for name in repeated if name in env.vars]) for env in current().search_path()
    ]
    return make_list([(search_name(env), Character(names)) for env, names in found if names])
