"""Built-in functions in saved files.

minir's are Python and GNU R's call C, so neither can run the other's. A file holds an R function
that calls the built-in one by name, and reading puts minir's own back.
"""

from __future__ import annotations

from minir.runtime import Builtin, builtin, call
from minir.runtime.packages import find_builtin, package_index
from minir.values import (
    DOTS,
    MISSING,
    Call,
    Closure,
    Definition,
    Environment,
    Expression,
    Function,
    List,
    Symbol,
    Value,
    as_strings,
    current,
    field,
    fields,
    is_call,
    make_call,
    warn,
)

_FAMILIES = (
    *("gaussian", "binomial", "poisson", "Gamma", "inverse.gaussian"),
    *("quasi", "quasibinomial", "quasipoisson"),
)
_LINKS = ("logit", "probit", "cauchit", "cloglog", "identity", "log", "sqrt", "1/mu^2", "inverse")
_LINK_PARTS = ("linkfun", "linkinv", "mu.eta", "valideta")
_VARIANCES = ("constant", "mu(1-mu)", "mu", "mu^2", "mu^3")


def _forwarding(target: Value) -> Closure:
    return Closure(Definition({"...": MISSING}, Call(target, [DOTS])), current().base_env)


def _exported(package: str, name: str) -> Call:
    return make_call("::", Symbol(package), Symbol(name))


def stand_in(function: Builtin) -> Closure:
    """An R function that does what a built-in one does."""
    env = function.env
    if env is not None and {"x", "y", "yleft", "yright", "f"} <= env.vars.keys():
        return _interpolator(env).with_attrs(function.attrs)
    for package, sources in package_index().items():
        if function.name in sources:
            declared = find_builtin(f"{package}::{function.name}")
            if getattr(declared, "function", None) is function.function:
                return _forwarding(_exported(package, function.name)).with_attrs(function.attrs)
    # Refusing would cost the user everything else in the workspace.
    warn(
        "a function that a built-in function returned cannot be saved; make it again after loading"
    )
    stop = make_call("stop", "this function could not be saved: make it again")
    return Closure(Definition({"...": MISSING}, stop), current().base_env)


def _interpolator(env: Environment) -> Closure:
    """The result of `ecdf`, `stepfun` or `approxfun`, which keeps its points in `env`."""
    is_linear = as_strings(env.get("method"))[:1] in (["1"], ["linear"])
    settings = {name: Symbol(name) for name in ("yleft", "yright", "f")}
    points = make_call("approx", Symbol("x"), Symbol("y"), Symbol("v"), **settings)
    method = "linear" if is_linear else "constant"
    points = Call(_exported("stats", "approx"), [*points.args, method], [*points.names, "method"])
    own = Environment(current().base_env, {name: env.get(name) for name in env.vars})
    return Closure(Definition({"v": MISSING}, make_call("$", points, Symbol("y"))), own)


@builtin(".approxfun")
def interpolate(
    x: Value, y: Value, v: Value, method: int, yleft: Value, yright: Value, f: Value, na_rm: Value
) -> Value:
    """What GNU R's saved `ecdf`, `stepfun` and `approxfun` functions call."""
    kind = "linear" if method == 1 else "constant"
    return field(call("approx", x, y, v, method=kind, yleft=yleft, yright=yright, f=f), "y")


def restored_function(closure: Closure) -> Function:
    """The built-in function that `stand_in` made this for, or else the closure itself."""
    body = closure.definition.body
    is_forwarding = type(body) is Call and is_call(body.function, "::") and body.args == (DOTS,)
    if is_forwarding and closure.env is current().base_env and list(closure.formals()) == ["..."]:
        original = find_builtin("::".join(part.name for part in body.function.args))
        if isinstance(original, Function):
            return original.with_attrs(closure.attrs) if closure.attrs else original
    return closure


def _word(family: List, name: str) -> str:
    return (as_strings(field(family, name)) or [""])[0] or ""


def _recipe(family: List) -> tuple[str, str, dict[str, Value]] | None:
    """The package, function and arguments that make a family, but for a link of the user's."""
    name, link = _word(family, "family"), _word(family, "link")
    arguments: dict[str, Value] = {"link": link} if link in _LINKS else {}
    if name.startswith("Negative Binomial(") and find_builtin("MASS::negative.binomial"):
        env = getattr(field(family, "variance"), "env", None)
        theta = env.vars.get(".Theta") if env else None
        if type(theta) in (int, float):
            return "MASS", "negative.binomial", {"theta": theta} | arguments
    if name == "quasi":
        if _word(family, "varfun") not in _VARIANCES:
            return None
        arguments["variance"] = _word(family, "varfun")
    return ("stats", name, arguments) if name in _FAMILIES else None


def _replace(family: List, changes: dict[str, Value]) -> List:
    return List([changes.get(name, part) for name, part in fields(family).items()], family.attrs)


def _is_minirs(part: Value) -> bool:
    body = part.definition.body if isinstance(part, Closure) else None
    return isinstance(part, Builtin) or is_call(body, ".familyFunction")


def portable_family(family: List) -> List:
    """A model's family with stand-ins for its built-in parts."""
    recipe = _recipe(family)
    if recipe is None:
        return family
    maker = Call(_exported(*recipe[:2]), list(recipe[2].values()), list(recipe[2]))
    changes: dict[str, Value] = {}
    for name, part in fields(family).items():
        if _is_minirs(part) and (name not in _LINK_PARTS or "link" in recipe[2]):
            changes[name] = _forwarding(make_call("$", maker, Symbol(name)))
        elif _is_minirs(part) and isinstance(part, Closure):
            power = Call(_exported("stats", "power"), part.definition.body.args[1:2])
            changes[name] = _forwarding(make_call("$", power, Symbol(name)))
    if "variance" in changes:
        start = make_call("eval", make_call("$", maker, Symbol("initialize")))
        changes["initialize"] = Expression([start])
        if "theta" in recipe[2]:
            changes["variance"].env = Environment(
                current().base_env, {".Theta": recipe[2]["theta"]}
            )
    return _replace(family, changes)


def _is_users(part: Value) -> bool:
    """Whether a function was defined outside any package."""
    scopes = part.env.chain() if isinstance(part, Closure) and not _is_minirs(part) else ()
    return next((scope.label for scope in scopes if scope.label), None) == "R_GlobalEnv"


def restored_family(family: List) -> List:
    """A family from a file, with minir's own functions for the standard ones."""
    recipe = _recipe(family)
    if recipe is None or find_builtin("::".join(recipe[:2])) is None:
        return family
    own = fields(call("::".join(recipe[:2]), **recipe[2]))
    kept = ("family", "link", *(() if "link" in recipe[2] else _LINK_PARTS))
    stale = [name for name, part in fields(family).items() if not _is_users(part)]
    return _replace(family, {name: own[name] for name in stale if name in own and name not in kept})
