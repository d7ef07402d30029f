"""Family objects: the distribution and link of a generalised linear model.

A family's functions are R closures that call `.familyFunction`, so that a fit can be saved and
read back. `Family.of` sees through them to the array functions, and calls any other function as R.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from minir.formatting.strings import quoted_list
from minir.runtime import (
    Builtin,
    Context,
    Promise,
    builtin,
    call,
    evaluate,
    force,
    generic,
    match_function,
    write,
)
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Call,
    Closure,
    Definition,
    Dots,
    Double,
    Environment,
    Expression,
    Function,
    LazyDots,
    List,
    Missing,
    RError,
    Symbol,
    Value,
    as_bool,
    as_doubles,
    as_float,
    as_str,
    attrs_of,
    current,
    field,
    fields,
    inherits,
    is_atomic,
    is_call,
    is_character,
    make_call,
    make_list,
    recycle,
)

from .expansion import code_text
from .links import AIC, LINKS, VARIANCES, Start, power_link, starting_values

_PARAMETERS = {
    "linkfun": ("mu",),
    "linkinv": ("eta",),
    "variance": ("mu",),
    "dev.resids": ("y", "mu", "wt"),
    "aic": ("y", "n", "mu", "wt", "dev"),
    "mu.eta": ("eta",),
    "validmu": ("mu",),
    "valideta": ("eta",),
}
_LINK_PARTS = ("linkfun", "linkinv", "mu.eta", "valideta")
_BINOMIAL_LINKS = ("logit", "probit", "cloglog", "cauchit", "log")
_POISSON_LINKS = ("log", "identity", "sqrt")
_FAMILIES = {
    "gaussian": ("constant", ("inverse", "log", "identity")),
    "binomial": ("mu(1-mu)", _BINOMIAL_LINKS),
    "quasibinomial": ("mu(1-mu)", _BINOMIAL_LINKS),
    "poisson": ("mu", _POISSON_LINKS),
    "quasipoisson": ("mu", _POISSON_LINKS),
    "Gamma": ("mu^2", ("inverse", "log", "identity")),
    "inverse.gaussian": ("mu^3", ("inverse", "log", "identity", "1/mu^2")),
    "quasi": ("constant", tuple(LINKS)),
}
"""Each family's variance function, and the links that it takes without quotes."""


_USUAL_LINKS = {
    "gaussian": "identity",
    "binomial": "logit",
    "quasibinomial": "logit",
    "poisson": "log",
    "quasipoisson": "log",
    "Gamma": "inverse",
    "inverse.gaussian": "1/mu^2",
}


def _array_function(part: str, kind: Value) -> Callable[..., Any]:
    if part == "aic":
        return AIC.get(kind, AIC["quasi"])
    if part not in _LINK_PARTS:
        return VARIANCES[kind][part]
    return (LINKS[kind] if type(kind) is str else power_link(as_float(kind)))[part]


@builtin(".familyFunction")
def family_function(part: str, kind: Value, dots: LazyDots = NO_DOTS) -> Value:
    """Compute one of a family's functions."""
    # Callers leave out the trials (1) and the deviance (4) where a likelihood ignores them.
    unused = {"binomial": (4,), "poisson": (1, 4)}.get(kind, (1,)) if part == "aic" else ()
    values = [1.0 if at in unused else force(value) for at, value in enumerate(dots.values)]
    arrays = [as_doubles(value) for value in values]
    if part in ("dev.resids", "aic"):
        arrays[1:4] = [recycle(array, len(arrays[0])) for array in arrays[1:4]]
    result = _array_function(part, kind)(*arrays)
    if part in ("validmu", "valideta", "aic"):
        return result
    return Double(result, attrs_of(values[0]) or None)


def _closure(part: str, kind: Value) -> Closure:
    names = _PARAMETERS[part]
    body = make_call(".familyFunction", part, kind, *map(Symbol, names))
    return Closure(Definition(dict.fromkeys(names, MISSING), body), current().global_env)


def _on_arrays(part: str, function: Value) -> Callable[..., Any]:
    if type(function) is Closure and is_call(body := function.definition.body, ".familyFunction"):
        return _array_function(*body.args[:2])
    if part.startswith("valid"):
        return lambda values: function is None or as_bool(call(function, values))
    if part == "aic":
        return lambda *args: as_float(call(function, *args))
    return lambda *args: recycle(as_doubles(call(function, *args)), len(args[0])).copy()


class Family(NamedTuple):
    """A family object's functions, on arrays."""

    linkfun: Callable[[Array], Array]
    linkinv: Callable[[Array], Array]
    variance: Callable[[Array], Array]
    deviances: Callable[[Array, Array, Array], Array]
    aic: Callable[[Array, Array, Array, Array, float], float]
    mu_eta: Callable[[Array], Array]
    validmu: Callable[[Array], bool]
    valideta: Callable[[Array], bool]
    name: str
    value: Value

    @classmethod
    def of(cls, family: Value) -> Family:
        known = current().state(_Standard).functions.get(family)
        if known is not None:
            return known
        parts = fields(family)
        if not all(isinstance(parts.get(name), Function) for name in ("variance", "linkinv")):
            raise RError("'family' argument seems not to be a valid family object", None)
        functions: list[Any] = [_on_arrays(part, parts.get(part)) for part in _PARAMETERS]
        return cls._make([*functions, as_str(parts["family"]), family])

    def start(self, y: Value, weights: Array, given: dict[str, Value]) -> Start:
        """Run the family's `initialize`; `given` holds `start`, `etastart` and `mustart`."""
        code = field(self.value, "initialize")
        steps = code.data if isinstance(code, List) else [code]
        if is_call(steps[0], ".initializeFamily"):
            has_start = any(value is not None for value in given.values())
            link = field(self.value, "link")
            return starting_values(steps[0].args[0], link, y, weights, has_start)
        variables = {"y": y, "weights": Double(weights), "nobs": len(weights), "family": self.value}
        env = Environment(current().global_env, given | variables | {"n": 1.0})
        for step in steps:
            evaluate(step, env)
        y, weights, n, means = (as_doubles(env.get(v)) for v in ("y", "weights", "n", "mustart"))
        return y, weights, recycle(n, len(y)), means

    @property
    def has_known_dispersion(self) -> bool:
        dispersion = field(self.value, "dispersion")
        if dispersion is None:
            return self.name in ("binomial", "poisson")
        return not math.isnan(as_float(dispersion))


class _Standard:
    """The families with a named link that this session has made."""

    def __init__(self) -> None:
        self.objects: dict[tuple[str, str], List] = {}
        self.functions: dict[Value, Family] = {}


@builtin(".initializeFamily", visible=False)
def initialize_family(ctx: Context, name: str) -> None:
    """Set `y`, `weights`, `n` and `mustart` where a family's `initialize` is evaluated."""
    env = ctx.env
    start = starting_values(name, "", env.find("y"), as_doubles(env.find("weights")), True)
    for variable, values in zip(("y", "weights", "n", "mustart"), start, strict=True):
        env.set(variable, Double(values))


def _link_object(kind: Value, name: str) -> Value:
    parts = {part: _closure(part, kind) for part in _LINK_PARTS}
    return make_list(parts | {"name": name}, "link-glm")


@builtin("make.link")
def make_link(link: str) -> Value:
    """The link function of a name, with its inverse and derivative."""
    if link not in LINKS:
        raise RError(f"‘{link}’ link not recognised")
    return _link_object(link, link)


@builtin("power")
def power(lambda_: float = 1.0) -> Value:
    """The link that raises the mean to a power."""
    if lambda_ <= 0 or lambda_ == 1:
        return make_link("log" if lambda_ <= 0 else "identity")
    return _link_object(lambda_, f"mu^{round(lambda_, 3):g}")


def _assemble(name: str, link: Value, variance: str, custom: Value = None) -> List:
    parts = {"family": name, "link": field(link, "name")}
    for part in _PARAMETERS:
        if part in _LINK_PARTS:
            parts[part] = field(link, part)
        else:
            parts[part] = field(custom, part) or _closure(part, name if part == "aic" else variance)
        if part == "mu.eta":
            start = make_call(".initializeFamily", variance if name == "quasi" else name)
            parts["initialize"] = field(custom, "initialize") or Expression([start])
    if name == "quasi":
        parts["varfun"] = field(custom, "name", variance)
    elif name in AIC and name != "gaussian":
        body = make_call(".simulateFamily", Symbol("object"), Symbol("nsim"))
        formals = {"object": MISSING, "nsim": MISSING}
        parts["simulate"] = Closure(Definition(formals, body), current().global_env)
    parts["dispersion"] = 1.0 if name in ("binomial", "poisson") else NA_REAL
    return make_list(parts, "family")


def _chosen_link(name: str, link: Promise | Missing, default: str) -> Value:
    """The name of a link, or a link object."""
    if link is MISSING:
        return default
    usual = _FAMILIES[name][1]
    written = code_text(link.expr, False)
    if written in usual:
        return written
    value = link.force()
    if is_character(value):
        return as_str(value)
    if not inherits(value, "link-glm"):
        listing = quoted_list(usual)
        raise RError(
            f'link "{written}" not available for {name} family; available links are {listing}'
        )
    return value


def _family(name: str, link: Promise | Missing) -> Value:
    chosen = _chosen_link(name, link, _USUAL_LINKS[name])
    if type(chosen) is not str:
        return _assemble(name, chosen, _FAMILIES[name][0])
    standard = current().state(_Standard)
    if (name, chosen) not in standard.objects:
        made = _assemble(name, make_link(chosen), _FAMILIES[name][0])
        standard.objects[name, chosen] = made
        standard.functions[made] = Family.of(made)
    return standard.objects[name, chosen]


@builtin("binomial", "quasibinomial")
def binomial(ctx: Context, link: Promise | Missing = MISSING) -> Value:
    """The family for proportions and yes-or-no outcomes.

    link: "logit" (the default), "probit", "cloglog", "cauchit" or "log".

    Example:
        glm(am ~ wt, family = binomial, data = mtcars)
    """
    return _family(ctx.function.name, link)


@builtin("poisson", "quasipoisson")
def poisson(ctx: Context, link: Promise | Missing = MISSING) -> Value:
    """The family for counts; the link is "log" unless given."""
    return _family(ctx.function.name, link)


@builtin("gaussian")
def gaussian(link: Promise | Missing = MISSING) -> Value:
    """The family for normal errors; the link is "identity" unless given."""
    return _family("gaussian", link)


@builtin("Gamma")
def gamma(link: Promise | Missing = MISSING) -> Value:
    """The family for positive responses with a constant coefficient of variation."""
    return _family("Gamma", link)


@builtin("inverse.gaussian")
def inverse_gaussian(link: Promise | Missing = MISSING) -> Value:
    """The family for positive responses whose variance is the cube of the mean."""
    return _family("inverse.gaussian", link)


@builtin("quasi")
def quasi(link: Promise | Missing = MISSING, variance: Promise | Missing = MISSING) -> Value:
    """The family with any link and variance function, and no likelihood."""
    chosen = _chosen_link("quasi", link, "identity")
    chosen = make_link(chosen) if type(chosen) is str else chosen
    kind = "constant" if variance is MISSING else code_text(variance.expr, False).replace(" ", "")
    if variance is not MISSING and kind not in VARIANCES:
        value = variance.force()
        if isinstance(value, List):
            return _assemble("quasi", chosen, "constant", _renamed(value))
        kind = as_str(value)
    if kind not in VARIANCES:
        raise RError(
            f"'variance' \"{kind}\" is invalid: possible values are "
            '"mu(1-mu)", "mu", "mu^2", "mu^3" and "constant"'
        )
    return _assemble("quasi", chosen, kind)


def _renamed(variance: Value) -> Value:
    return make_list(fields(variance) | {"variance": field(variance, "varfun")})


def to_family(value: Value, env: Environment) -> Value:
    """A family object from itself, its function or its name."""
    if is_character(value):
        value = match_function(as_str(value), env)
    if type(value) is Builtin and value.name in _USUAL_LINKS:
        return _family(value.name, MISSING)
    if isinstance(value, Function):
        value = evaluate(Call(value), env)
    if is_atomic(value):
        raise RError("$ operator is invalid for atomic vectors")
    if field(value, "family") is None:
        call("print", value)
        raise RError("'family' not recognized", hint="Name the data: glm(y ~ x, data = d).")
    return value


@generic("family")
def family(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The family of a fitted model."""


@builtin("family.lm", "family.glm")
def family_of_fit(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The family of a linear or generalised linear model."""
    return field(object, "family") or gaussian()


@builtin("print.family", visible=False)
def print_family(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a family's name and link."""
    write(
        f"\nFamily: {as_str(field(x, 'family'))} \nLink function: {as_str(field(x, 'link'))} \n\n"
    )
    return x
