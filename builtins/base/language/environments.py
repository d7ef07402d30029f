"""Making environments, and reading and changing their variables by name."""

from __future__ import annotations

from minir.runtime import Builtin, Context, Promise, builtin, call
from minir.values import (
    INT_MAX,
    MISSING,
    NO_DOTS,
    UNBOUND,
    Character,
    Dots,
    Environment,
    Function,
    LazyDots,
    List,
    Missing,
    RError,
    Symbol,
    Value,
    as_int,
    as_str,
    as_strings,
    current,
    get_attr,
    is_character,
    is_numeric,
    length_of,
    make_list,
    names_of,
    set_attr,
    unbox,
    warn,
)
from minir.values.listing import DEFAULT_BUCKETS

from .frames import frame_numbered


@builtin("new.env")
def new_env(
    ctx: Context,
    hash: bool = True,
    parent: Environment | Missing = MISSING,
    size: float = DEFAULT_BUCKETS,
) -> Value:
    """A new, empty environment."""
    env = Environment(ctx.env if parent is MISSING else parent)
    env.buckets = (int(size) if 1 <= size <= INT_MAX else DEFAULT_BUCKETS) if hash else 0
    return env


@builtin("globalenv", "emptyenv", "baseenv", primitive=True)
def special_environment(ctx: Context) -> Value:
    """The workspace, the environment that ends every chain, or that of the base package."""
    return getattr(current(), ctx.function.name.replace("env", "_env"))


@builtin("environment")
def environment(ctx: Context, fun: Value = None) -> Value:
    """The environment of a function or formula, or the current one."""
    if fun is None:
        return ctx.env
    if not isinstance(fun, Function):
        return get_attr(fun, ".Environment")
    own = getattr(fun, "env", None)
    if own is not None or fun.kind != "closure" or not isinstance(fun, Builtin):
        return own
    module = fun.function.__module__.split(".")
    return call("asNamespace", module[2] if module[1:2] == ["builtins"] else "base")


@builtin("environment<-", primitive=True)
def set_environment(fun: Value, value: Value) -> Value:
    """Change the environment of a function or formula."""
    if value is not None and not isinstance(value, Environment):
        raise RError("replacement object is not an environment")
    if not isinstance(fun, Function):
        return set_attr(fun, ".Environment", value)
    twin = fun.with_attrs(fun.attrs)
    twin.__dict__["env"] = value
    return twin


@builtin("environmentName")
def environment_name(env: Value) -> Value:
    """The name of a special environment, or "" for any other."""
    if not isinstance(env, Environment):
        return Character(()) if env is not None else ""
    return get_attr(env, "name") or (env.label or "").removeprefix("namespace:")


def _only_environment(env: Value) -> Environment:
    if not isinstance(env, Environment):
        raise RError("argument is not an environment")
    return env


@builtin("parent.env")
def parent_env(env: Value) -> Value:
    """The environment that encloses another."""
    if _only_environment(env).parent is None:
        raise RError("the empty environment has no parent")
    return env.parent


@builtin("parent.env<-")
def set_parent_env(env: Value, value: Environment) -> Value:
    """Change the environment that encloses another."""
    if _only_environment(env) in value.chain():
        raise RError("cycles in parent chains are not allowed")
    env.parent = value
    current().attached_functions.clear()
    return env


@builtin("topenv")
def topenv(
    ctx: Context, envir: Environment | Missing = MISSING, matchThisEnv: Value = None
) -> Value:
    """The nearest enclosing package or global environment."""
    chain = (ctx.env if envir is MISSING else envir).chain()
    return next((env for env in chain if env.label and env.parent), current().global_env)


@builtin("as.environment", "pos.to.env", dispatch="internal", primitive=True)
def as_environment(ctx: Context, x: Value) -> Environment:
    """An environment, given itself, a list, or a position or name on the search path."""
    if isinstance(x, Environment):
        return x
    if isinstance(x, List):
        return list2env(ctx, x, parent=current().empty_env)
    path = current().search_path()
    if is_character(x):
        names, name = as_strings(call("search")), as_str(x)
        if name not in names:
            raise RError(f'no item called "{name}" on the search list')
        return path[names.index(name)]
    if x is None:
        raise RError("using 'as.environment(NULL)' is defunct")
    if not is_numeric(x):
        inner = get_attr(x, ".xData")
        if inner is None:
            raise RError("invalid object for 'as.environment'")
        return inner
    if as_int(x) == -1:
        return ctx.env
    if not 1 <= as_int(x) <= len(path):
        raise RError("invalid 'pos' argument")
    return path[as_int(x) - 1]


def _where(ctx: Context, pos: Value, envir: Environment | Missing) -> Environment:
    return as_environment(ctx, pos) if envir is MISSING else envir


def _name(x: Value) -> str:
    if type(x) is Symbol:
        return x.name
    if not is_character(x) or not length_of(x) or x == "":
        raise RError("invalid first argument")
    if length_of(x) > 1:
        raise RError("first argument has length > 1")
    return as_strings(x)[0] or "NA"


def _sought(name: str, env: Environment, mode: str, inherits: bool) -> Value:
    wanted = {"integer": "numeric", "double": "numeric", "closure": "function"}.get(mode, mode)
    for scope in env.chain() if inherits else (env,):
        value = scope.get(name, UNBOUND)
        if value is not UNBOUND and (mode == "any" or call("mode", value) == wanted):
            return value
    return UNBOUND


@builtin("get")
def get(
    ctx: Context,
    x: Value,
    pos: Value = -1,
    envir: Environment | Missing = MISSING,
    mode: str = "any",
    inherits: bool = True,
) -> Value:
    """The value of the variable whose name is in a string."""
    value = _sought(_name(x), _where(ctx, pos, envir), mode, inherits)
    if value is UNBOUND:
        problem = "not found" if mode == "any" else f"of mode '{mode}' was not found"
        raise RError(f"object '{_name(x)}' {problem}")
    if value is MISSING:
        raise RError(f'argument "{_name(x)}" is missing, with no default')
    return value


@builtin("get0")
def get0(
    ctx: Context,
    x: Value,
    envir: Environment | Missing = MISSING,
    mode: str = "any",
    inherits: bool = True,
    ifnotfound: Value = None,
) -> Value:
    """The value of a variable, or a default if there is none."""
    value = _sought(_name(x), _where(ctx, -1, envir), mode, inherits)
    return ifnotfound if value is UNBOUND else value


@builtin("mget")
def mget(
    ctx: Context,
    x: Character,
    envir: Environment | Missing = MISSING,
    mode: str = "any",
    ifnotfound: List | Missing = MISSING,
    inherits: bool = False,
) -> Value:
    """The values of several variables, as a named list."""
    found: list[tuple[str, Value]] = []
    for at, name in enumerate(x.data.tolist()):
        value = _sought(name, _where(ctx, -1, envir), mode, inherits)
        if value is UNBOUND:
            if ifnotfound is MISSING:
                raise RError(f"value for ‘{name}’ not found", None)
            value = ifnotfound.data[at % len(ifnotfound)]
            value = call(value, name) if isinstance(value, Function) else value
        found.append((name, value))
    return make_list(found)


@builtin("exists")
def exists(
    ctx: Context,
    x: Value,
    where: Value = -1,
    envir: Environment | Missing = MISSING,
    frame: int | Missing = MISSING,
    mode: str = "any",
    inherits: bool = True,
) -> bool:
    """Whether there is a variable of this name."""
    env = _where(ctx, where, envir) if frame is MISSING else frame_numbered(frame, ctx.env)
    if mode != "any":
        return _sought(_name(x), env, mode, inherits) is not UNBOUND
    return env.owner(_name(x)) is not None if inherits else _name(x) in env.vars


@builtin("assign", visible=False)
def assign(
    ctx: Context,
    x: Value,
    value: Value,
    pos: Value = -1,
    envir: Environment | Missing = MISSING,
    inherits: bool = False,
    immediate: Value = True,
) -> Value:
    """Set the variable whose name is in a string."""
    if is_character(x) and length_of(x) > 1:
        warn("only the first element is used as variable name")
        x = as_str(x)
    name, env = _name(x), _where(ctx, pos, envir)
    ((env.owner(name) or current().global_env) if inherits else env).set(name, value)
    return value


@builtin("ls", "objects")
def ls(
    ctx: Context,
    name: Promise | Missing = MISSING,
    pos: Value = -1,
    envir: Environment | Missing = MISSING,
    all_names: bool = False,
    pattern: Value = MISSING,
    sorted: bool = True,
) -> Value:
    """The names of the variables in an environment, by default the current one.

    name: an environment, or a position or name on the search path.
    all.names: whether to include names that start with a dot.
    pattern: a regular expression that the names must match.

    Example:
        height <- 172
        ls()
    """
    env = _where(ctx, pos if name is MISSING else name.force(), envir)
    names = Character(
        [
            key
            for key in (env.vars if sorted else env.listing())
            if all_names or not key.startswith(".")
        ]
    )
    if pattern is not MISSING:
        names = call("grep", pattern, names, value=True)
    return call("sort", names) if sorted else names


@builtin("rm", "remove", visible=False)
def rm(
    ctx: Context,
    dots: LazyDots = NO_DOTS,
    list: Value = None,
    pos: Value = -1,
    envir: Environment | Missing = MISSING,
    inherits: bool = False,
) -> None:
    """Remove variables.

    ...: their names, quoted or not.
    list: their names, as a character vector.

    Example:
        scratch <- 1:3
        rm(scratch)
    """
    if any(type(expr) not in (Symbol, str) for expr in dots.exprs):
        raise RError("... must contain names or character strings")
    if list is not None and not is_character(list):
        raise RError("invalid first argument")
    env = _where(ctx, pos, envir)
    for name in (*as_strings(list), *map(as_str, dots.exprs)):
        owner = env.owner(name) if inherits else env
        if owner is current().base_env:
            raise RError("cannot remove variables from base namespace")
        if owner is not None and name in owner.vars:
            del owner.vars[name]
        else:
            warn(f"object '{name}' not found")


@builtin("as.list.environment")
def environment_as_list(
    x: Environment, all_names: bool = False, sorted: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """An environment's variables as a named list."""
    names = [name for name in x.listing() if all_names or not name.startswith(".")]
    if sorted:
        names = as_strings(call("sort", Character(names)))
    return make_list((name, x.get(name)) for name in names) if names else List([])


@builtin("list2env")
def list2env(
    ctx: Context,
    x: Value,
    envir: Environment | None = None,
    parent: Environment | Missing = MISSING,
    hash: bool | Missing = MISSING,
    size: int | Missing = MISSING,
) -> Value:
    """Put the elements of a named list into an environment."""
    if not isinstance(x, List):
        raise RError("first argument must be a named list")
    if len(x) and names_of(x) is None:
        raise RError("names(x) must be a character vector of the same length as x")
    is_hashed = len(x) > 100 if hash is MISSING else hash
    env = envir or new_env(
        ctx, is_hashed, parent, max(DEFAULT_BUCKETS, len(x)) if size is MISSING else size
    )
    for name, value in zip(names_of(x) or (), x.data, strict=True):
        env.set(name, unbox(value))
    return env
