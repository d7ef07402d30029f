"""Making, printing and updating formulas."""

from __future__ import annotations

from minir.runtime import Context, builtin, call, evaluate, generic
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Dots,
    Environment,
    Expression,
    LazyDots,
    List,
    Missing,
    RError,
    Symbol,
    Value,
    as_strings,
    current,
    field,
    get_attr,
    inherits,
    is_call,
    is_character,
    length_of,
    names_of,
    set_attr,
    set_attrs,
    warn,
)

from .expansion import code_text, expand_formula, replace_dot, sum_of

TILDE = Symbol("~")


def make_formula(sides: tuple[Value, ...], env: Value) -> Call:
    """The formula `left ~ right`, or `~ right`."""
    return Call(TILDE, sides, None, {"class": "formula", ".Environment": env})


def formula_env(formula: Value) -> Environment:
    """Where a formula's variables are looked for."""
    return get_attr(formula, ".Environment") or current().global_env


@generic("formula")
def formula(x: Value = None, dots: Dots = NO_DOTS) -> Value:
    """The formula of a model, or the one that a string spells.

    x: a fitted model, a terms object, a string or a data frame.

    Example:
        formula(lm(mpg ~ wt, data = mtcars))
    """


@builtin("formula.default")
def formula_default(
    ctx: Context, x: Value = None, env: Environment | None = None, dots: Dots = NO_DOTS
) -> Value:
    """The formula that an object holds, or that a call spells."""
    env = env or ctx.env
    if x is None:
        return List([], {"class": "formula", ".Environment": env})
    if is_call(x, "~"):
        return make_formula(x.args, env)
    if field(x, "formula") is not None:
        return evaluate(field(x, "formula"), env)
    if field(x, "terms") is not None:
        return formula_terms(field(x, "terms"))
    stored = x if type(x) is Call else field(x, "call")
    if type(stored) is Call and "formula" in stored.names:
        return evaluate(stored.args[stored.names.index("formula")], env)
    if get_attr(x, "formula") is not None:
        return get_attr(x, "formula")
    if type(x) is Call and inherits(value := evaluate(x, env), "formula"):
        return value
    raise RError("invalid formula")


@builtin("formula.character")
def formula_character(
    ctx: Context, x: Value, env: Environment | None = None, dots: Dots = NO_DOTS
) -> Value:
    """The formula that a string spells."""
    return _parse_formula(x, env or ctx.env)


def _parse_formula(x: Value, env: Value) -> Call:
    if length_of(x) > 1:
        warn(
            "Using formula(x) is deprecated when x is a character vector of length > 1.\n"
            '  Consider formula(paste(x, collapse = " ")) instead.'
        )
        expr = call("str2expression", x).data[0]
    else:
        expr = call("str2lang", x)
    while is_call(expr, "(", "{") and len(expr.args) == 1:
        expr = expr.args[0]
    if type(expr) is not Call:
        raise RError(f"invalid formula {code_text(x)}: not a call")
    if expr.name != "~":
        raise RError(f"invalid formula: {as_strings(x)[0]}")
    return make_formula(expr.args, env)


@builtin("formula.formula")
def formula_formula(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A formula as it is."""
    return x


@builtin("formula.terms")
def formula_terms(x: Value, dots: Dots = NO_DOTS) -> Call:
    """The plain formula of a terms object."""
    return make_formula(x.args, formula_env(x))


@builtin("formula.lm", "formula.glm")
def formula_lm(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The formula of a fitted model, with `.` spelt out."""
    return formula_terms(field(x, "terms"))


@builtin("DF2formula")
def frame_to_formula(ctx: Context, x: Value, env: Environment | None = None) -> Value:
    """The formula that explains a data frame's first column by the others."""
    columns = [Symbol(name) for name in names_of(x) or ()]
    if not columns:
        raise RError("cannot create a formula from a zero-column data frame")
    sides = (columns[0], sum_of(columns[1:])) if len(columns) > 1 else (columns[0],)
    return make_formula(sides, env or ctx.env)


@builtin("formula.data.frame")
def formula_data_frame(
    ctx: Context, x: Value, env: Environment | None = None, dots: Dots = NO_DOTS
) -> Value:
    """The formula of a model frame, or else the first column explained by the others."""
    terms = get_attr(x, "terms")
    return frame_to_formula(ctx, x, env) if terms is None else formula_terms(terms)


def to_formula(value: Value, env: Environment | None = None) -> Value:
    """R's `as.formula`."""
    if inherits(value, "formula"):
        return value
    env = env or current().calling_env
    if is_character(value):
        return _parse_formula(value, env)
    return call("formula", value, env=env)


@builtin("as.formula")
def as_formula(ctx: Context, object: Value, env: Environment | None = None) -> Value:
    """Turn a string or a call into a formula.

    object: a string such as "y ~ x", a call or a fitted model.
    env: where the formula's variables are looked for.

    Example:
        as.formula(paste("mpg ~", paste(c("wt", "hp"), collapse = " + ")))
    """
    return to_formula(object, env or ctx.env)


@builtin("print.formula", visible=False)
def print_formula(x: Value, showEnv: bool | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print a formula, and its environment unless that is the global one."""
    env = get_attr(x, ".Environment")
    call("print.default", set_attrs(x, {"class": None, ".Environment": None}), dots)
    if env is not current().global_env if showEnv is MISSING else showEnv:
        call("print", env)
    return x


@builtin("[.formula")
def index_formula(ctx: Context, x: Value, i: Value) -> Value:
    """Parts of a formula, which are a formula still if they begin with `~`."""
    part = call("[", x.with_attrs(None), i)
    if not is_call(part, "~"):
        return part
    return set_attrs(part, {name: get_attr(x, name) for name in ("class", ".Environment")})


@builtin("reformulate")
def reformulate(
    ctx: Context,
    termlabels: Value,
    response: Value = None,
    intercept: bool = True,
    env: Environment | None = None,
) -> Value:
    """A formula from the labels of its terms."""
    if not is_character(termlabels):
        raise RError("'termlabels' must be a character vector")
    text = "+".join(as_strings(termlabels) or ["1"]) + ("" if intercept else " - 1")
    right = call("str2lang", text)
    if is_character(response):
        response = call("str2lang", response)
    return make_formula((right,) if response is None else (response, right), env or ctx.env)


@builtin("update.formula")
def update_formula(old: Value, new: Value, dots: Dots = NO_DOTS) -> Call:
    """A formula changed by another, in which `.` stands for what was there."""
    old, new = to_formula(old), to_formula(new)
    if type(old) is not Call or type(new) is not Call:
        raise RError("formula expected")
    left = new.args[:-1]
    if len(old.args) == 2:
        left = (replace_dot(left[0], old.args[0]),) if left else old.args[:1]
    sides = (*left, replace_dot(new.args[-1], old.args[-1]))
    return make_formula(expand_formula(sides, simplify=True)[0], get_attr(old, ".Environment"))


@builtin("getCall", dispatch="generic")
def get_call(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The call that made a fitted model."""
    return field(x, "call") if isinstance(x, List) else get_attr(x, "call")


def with_arguments(original: Call, changes: dict[str, Value]) -> Call:
    """A call with named arguments replaced, added or (where `None`) removed."""
    pairs = [
        (name, changes.get(name, arg))
        for name, arg in zip(original.names, original.args, strict=True)
        if changes.get(name, MISSING) is not None
    ]
    pairs += [(name, arg) for name, arg in changes.items() if name not in original.names]
    return Call(original.function, [arg for _, arg in pairs], [name for name, _ in pairs])


@builtin("update", dispatch="generic")
def update(
    ctx: Context,
    object: Value,
    formula__: Value = MISSING,
    dots: LazyDots = NO_DOTS,
    evaluate_: bool = True,
) -> Value:
    """Fit a model again with a changed formula or other arguments.

    object: a fitted model, or a formula.
    formula.: the new formula, in which `.` stands for what was there.
    ...: arguments to change, such as `data` or `subset`.
    evaluate: whether to fit, or only to give the new call.

    Example:
        fit <- lm(mpg ~ wt, data = mtcars)
        update(fit, . ~ . + hp)
    """
    original = call("getCall", object)
    if original is None:
        raise RError("need an object with call component")
    changes = {name: expr for name, expr in zip(dots.names, dots.exprs, strict=True) if name}
    if formula__ is not MISSING:
        changes["formula"] = update_formula(call("formula", object), formula__)
    changed = with_arguments(original, changes)
    unnamed = [expr for name, expr in zip(dots.names, dots.exprs, strict=True) if not name]
    changed = Call(
        changed.function, (*changed.args, *unnamed), changed.names + ("",) * len(unnamed)
    )
    return evaluate(changed, ctx.env) if evaluate_ else changed


@builtin("offset")
def offset(object: Value) -> Value:
    """Mark a term of a formula whose coefficient is fixed at one."""
    return object


@builtin("asOneSidedFormula")
def as_one_sided_formula(object: Value) -> Value:
    """A name, string or call as the formula `~ x`."""
    if is_call(object, "~"):
        if len(object.args) != 1:
            raise RError(f"formula '{code_text(object)}' must be of the form '~expr'")
        return set_attr(object, "class", "formula")
    object = object.data[0] if isinstance(object, Expression) and len(object) else object
    expr = Symbol(as_strings(object)[0]) if is_character(object) else object
    return make_formula((expr,), current().global_env)
