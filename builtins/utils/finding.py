"""Finding objects and S3 methods by name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from minir.runtime import (
    Builtin,
    Context,
    Promise,
    builtin,
    call,
    find_function,
    write,
    write_lines,
)
from minir.runtime.dispatch import method_named
from minir.runtime.packages import DEFAULT_PACKAGES, package_index
from minir.teaching.peeking import is_attached, may_be_function, peek_function, subcalls
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Closure,
    Dots,
    Environment,
    Function,
    Integer,
    Logical,
    Missing,
    RError,
    Symbol,
    Value,
    as_bool,
    as_logicals,
    as_str,
    as_strings,
    current,
    field,
    get_attr,
    is_call,
    make_frame,
    make_list,
    make_named,
)
from minir.values.collation import collation_key

from ..base.search_path import search_name

_GROUPS = ("Ops", "Math", "Summary", "Complex", "matrixOps")
_NOT_METHODS = re.compile(
    r"t\.test.*|format\.(pval|info)|plot\.(new|window|xy|design)|(seq|rep|sort)\.int|sort\.list|"
    r"(split|close)\.screen|boxplot\.stats|qr\.(coef|fitted|qty|qy|resid|solve|Q|R|X)|"
    r"flush\.console|update\.packages|all\.(names|vars)|max\.col"
)
"""Functions whose names only look like a generic and a class."""
_EXPORTED_METHODS = re.compile(
    r"(barplot|boxplot|confint|contour|density|hist|image|lines|median|model\.frame|model\.matrix|"
    r"pairs|plot|points|text|update)\.default|aggregate\.(data\.frame|ts)|(terms|update)\.formula|"
    r"(confint|dummy\.coef|model\.matrix)\.lm|(predict|residuals)\.g?lm|(head|tail|boxplot)\.matrix|"
    r"plot\.(ecdf|stepfun|ts|function)|summary\.(aov|g?lm|manova|stepfun)"
)
"""The methods that R's default packages, other than base, export."""


def _has_mode(env: Environment, name: str, mode: str) -> bool:
    if mode in ("any", "function"):
        return mode == "any" or may_be_function(env, name)
    return as_bool(call("exists", name, envir=env, mode=mode, inherits=False))


def _matching(pattern: str, env: Environment, ignore_case: bool = False) -> list[str]:
    names = Character(list(env.vars))
    return as_strings(call("grep", pattern, names, ignore_case=ignore_case, value=True))


@builtin("apropos")
def apropos(
    what: str,
    where: bool = False,
    ignore_case: bool = True,
    dot__internals: bool = False,
    mode: str = "any",
) -> Value:
    """The names on the search path that match a pattern.

    what: a regular expression.
    mode: the kind of object, such as "function".

    Example:
        apropos("^read")
    """
    found = [
        (name, str(position))
        for position, env in enumerate(current().search_path(), 1)
        for name in _matching(what, env, ignore_case)
        if _has_mode(env, name, mode) and (dot__internals or position == 1 or name[0] != ".")
    ]
    found.sort(key=lambda pair: collation_key(pair[0]))
    names = Character([name for name, _ in found])
    return make_named(names, [position for _, position in found]) if where else names


@builtin("find")
def find(what: str, mode: str = "any", numeric: bool = False, simple_words: bool = True) -> Value:
    """The places on the search path that hold an object of this name.

    Example:
        find("sd")
    """
    places = {
        position: search_name(env)
        for position, env in enumerate(current().search_path(), 1)
        for name in ([what] if simple_words else _matching(what, env))
        if name in env.vars and _has_mode(env, name, mode)
    }
    names = list(places.values())
    return make_named(Integer(list(places)), names) if numeric else Character(names)


def _known_functions() -> Iterator[tuple[str, str]]:
    """Each function that dispatch could find, and where it is from."""
    for env in current().search_path():
        home = search_name(env).removeprefix("package:")
        yield from ((name, home) for name in list(env.vars) if may_be_function(env, name))
    yield from ((name, "") for name in current().s3_methods)


def _is_generic(name: str, env: Environment) -> bool:
    function = peek_function(name, env)
    if isinstance(function, Closure):
        return any(part.name == "UseMethod" for part in subcalls(function.definition.body))
    is_built_in = isinstance(function, Builtin) and function.dispatch is not None
    return is_built_in or name in (*_GROUPS, "cbind", "rbind")


def _is_method(name: str, generic: str, env: Environment) -> bool:
    if not name.startswith(f"{generic}.") or (
        _NOT_METHODS.fullmatch(name) and not generic.startswith("t.test")
    ):
        return False
    stems = (name[: dot.start()] for dot in re.finditer(r"\.|$", name))
    return not any(len(stem) > len(generic) and _is_generic(stem, env) for stem in stems)


def _generic_of(name: str, env: Environment) -> str | None:
    """The generic whose method has this name, if there is such a method."""
    stems = [name[: dot.start()] for dot in re.finditer(r"(?<=.)\.", name)]
    generics = (stem for stem in stems if _is_generic(stem, env) and _is_method(name, stem, env))
    return next(generics, None) if method_named(name, env) else None


def _is_exported(name: str, home: str) -> bool:
    if home in DEFAULT_PACKAGES and home != "base":
        return bool(_EXPORTED_METHODS.fullmatch(name))
    return bool(home)


@builtin("isS3stdGeneric")
def is_standard_generic(f: Function) -> Value:
    """Whether a function does nothing but call `UseMethod`; the name is the generic's."""
    if isinstance(f, Builtin):
        return f.dispatch == "generic" and make_named(Logical([True]), [f.name])
    body = call("body", f)
    while is_call(body, "{") and body.args:
        body = body.args[0]
    return is_call(body, "UseMethod") and make_named(Logical([True]), as_strings(body.args[0]))


def _word(argument: Promise) -> str:
    return as_str(argument.expr if type(argument.expr) is Symbol else argument.force())


@builtin("methods", ".S3methods")
def methods(
    ctx: Context, generic_function: Promise | Missing = MISSING, class_: Promise | Missing = MISSING
) -> Value:
    """List the S3 methods of a generic function, or those for a class.

    generic.function: a generic, such as summary.
    class: the name of a class, such as "lm".

    Example:
        methods(mean)
        methods(class = "factor")
    """
    homes = dict(reversed(list(_known_functions())))
    if generic_function is not MISSING:
        generic = _word(generic_function)
        if generic not in _GROUPS and find_function(ctx.env, generic) is None:
            raise RError(f"object '{generic}' not found", None)
        found = {name: generic for name in homes if _is_method(name, generic, ctx.env)}
    elif class_ is not MISSING:
        is_variable = type(class_.expr) is Symbol and type(ctx.env.find(class_.expr.name)) is str
        ending = "." + (as_str(class_.force()) if is_variable else _word(class_))
        stems = {name: name.removesuffix(ending) for name in homes if name.endswith(ending)}
        found = {name: stem for name, stem in stems.items() if _is_generic(stem, ctx.env)}
        for stem in as_strings(call(".formalGenericsFor", ending[1:])):
            name = f"{stem},{ending[1:]}-method"
            found[name], homes[name] = stem, ".GlobalEnv"
    else:
        raise RError("must supply 'generic.function' or 'class'")
    names = sorted(found, key=lambda name: collation_key(name.replace(",", ".")))
    info = {
        "visible": Logical([_is_exported(name, homes[name]) for name in names]),
        "from": Character([homes[n] or f"registered S3method for {found[n]}" for n in names]),
        "generic": Character([found[name] for name in names]),
        "isS4": Logical([name.endswith("-method") for name in names]),
    }
    by_class = generic_function is MISSING
    attrs = {"info": make_frame(info, names), "byclass": by_class, "class": "MethodsFunction"}
    return Character(names, attrs)


@builtin("format.MethodsFunction")
def format_methods(x: Character, byclass: bool | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """The names of methods, with a star on those that are only registered."""
    info = get_attr(x, "info")
    if as_bool(get_attr(x, "byclass")) if byclass is MISSING else byclass:
        return Character(list(dict.fromkeys(as_strings(field(info, "generic")))))
    shown = zip(as_strings(x), as_logicals(field(info, "visible")), strict=True)
    return Character([name + "*" * (not is_visible) for name, is_visible in shown])


@builtin("print.MethodsFunction", visible=False)
def print_methods(x: Character, byclass: bool | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print the list that `methods` makes."""
    if len(x):
        call("print", format_methods(x, byclass), quote=False)
    write_lines(
        "see '?methods' for accessing help and source code" if len(x) else "no methods found"
    )
    return x


@builtin("getS3method")
def get_s3_method(
    ctx: Context,
    f: str,
    class_: str,
    optional: bool = False,
    envir: Environment | Missing = MISSING,
) -> Value:
    """The method of a generic function for a class.

    Example:
        getS3method("summary", "lm")
    """
    env = ctx.env if envir is MISSING else envir
    method = method_named(f"{f}.{class_}", env)
    if method is not None or optional:
        return method
    if f not in _GROUPS and find_function(env, f) is None:
        raise RError(f"no function '{f}' could be found")
    raise RError(f"S3 method '{f}.{class_}' not found")


@builtin("isS3method")
def is_s3_method(
    ctx: Context, method: str | Missing = MISSING, f: str = "", class_: str = ""
) -> bool:
    """Whether a function's name is that of an S3 method."""
    return _generic_of(f"{f}.{class_}" if method is MISSING else method, ctx.env) is not None


@builtin("getAnywhere")
def get_anywhere(x: Promise) -> Value:
    """Every object of a name, whether or not it is on the search path."""
    name, interpreter = _word(x), current()
    found = {search_name(e): e.get(name) for e in interpreter.search_path() if name in e.vars}
    shown = len(found)
    if generic := _generic_of(name, interpreter.global_env):
        found[f"registered S3 method for {generic}"] = method_named(name, interpreter.global_env)
    for package, sources in package_index().items():
        is_loaded = package in DEFAULT_PACKAGES or is_attached(package)
        if name in sources and sources[name].may_be_function and (is_loaded or not shown):
            found[f"namespace:{package}"] = sources[name].read(None, name)
    values = list(found.values())
    parts = {
        "name": name,
        "objs": make_list(found),
        "where": Character(list(found)),
        "visible": Logical([at < shown for at in range(len(found))]),
        "dups": Logical([any(v is w for w in values[:at]) for at, v in enumerate(values)]),
    }
    return make_list(parts, "getAnywhere")


@builtin("print.getAnywhere", visible=False)
def print_anywhere(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Say where the objects of a name were found, and print the object if there is only one."""
    name, count = as_str(field(x, "name")), int((as_logicals(field(x, "dups")) == 0).sum())
    places = [f"  {place}" for place in as_strings(field(x, "where"))]
    if count == 0:
        write(f"no object named ‘{name}’ was found\n")
    elif count == 1:
        lead = f"A single object matching ‘{name}’ was found\nIt was found in the following places"
        write_lines(lead, *places, "with value", "")
        call("print", field(x, "objs").data[0])
    else:
        lead = f"{count} differing objects matching ‘{name}’ were found\nin the following places"
        write_lines(lead, *places, "Use [] to view one of them")
    return x


@builtin("[.getAnywhere")
def pick_anywhere(x: Value, i: Value) -> Value:
    """One of the objects that `getAnywhere` found."""
    return call("[[", field(x, "objs"), i)
