"""Fitting a nonlinear model from a formula."""

from __future__ import annotations

import math
from functools import reduce
from typing import Literal

import numpy as np

from minir.formatting.strings import quoted_list
from minir.runtime import Builtin, Context, Promise, builtin, call, evaluate
from minir.values import (
    MISSING,
    NO_DOTS,
    UNBOUND,
    Array,
    Call,
    Character,
    Dots,
    Double,
    Environment,
    Function,
    Integer,
    List,
    Missing,
    RError,
    Symbol,
    Value,
    as_doubles,
    as_strings,
    attrs_of,
    coerce,
    dimnames_of,
    field,
    fields,
    get_attr,
    length_of,
    make_call,
    make_list,
    make_matrix,
    make_named,
    names_of,
    recycle,
    set_attr,
    set_names,
    unbox,
    warn,
)

from ..models.formula import formula_env, make_formula, to_formula, with_arguments
from ..models.frame import data_scope, model_frame
from .gauss_newton import (
    Model,
    Outcome,
    Point,
    Settings,
    bounded_fit,
    bounds_of,
    gauss_newton,
    is_singular,
    newton_step,
    trace_line,
)


@builtin("nls.control")
def nls_control(
    maxiter: float = 50.0,
    tol: float = 1e-5,
    minFactor: float = 1 / 1024,
    printEval: bool = False,
    warnOnly: bool = False,
    scaleOffset: float = 0.0,
    nDcentral: bool = False,
) -> Value:
    """Settings for when `nls` stops."""
    return Settings(maxiter, tol, minFactor, printEval, warnOnly, scaleOffset, nDcentral)._asdict()


def settings_of(control: Value) -> Settings:
    given = fields(control)
    return Settings(**{name: unbox(given[name]) for name in Settings._fields if name in given})


def parameter_names(model: Model) -> list[str]:
    """The parameters' names, with those of a partly linear model's coefficients."""
    names = as_strings(call("names", call("unlist", model.start)))
    if model.is_partly_linear:
        columns = call("as.matrix", evaluate(model.expr, model.env))
        linear = make_named(np.zeros(call("ncol", columns)), dimnames_of(columns)[1])
        names += as_strings(call("names", call("c", _lin=linear)))
    return names


def _accessors(model: Model, point: Point, formula: Value) -> Value:
    """The functions through which R code reads a fitted model."""
    names, free = parameter_names(model), np.ones(len(point.parameters), bool)
    estimates = make_named(np.append(point.parameters, point.linear), names)
    step, offset = newton_step(point, free, model.settings.scaleOffset)

    def predict(newdata: Value = None, qr: bool = False) -> Value:
        value = evaluate(model.expr, data_scope(call("as.list", newdata), model.env))
        if not model.is_partly_linear:
            return value
        return as_doubles(value).reshape(-1, len(point.linear), order="F") @ point.linear

    gradient = get_attr(point.value, "gradient")
    labels = None if gradient is None else names
    parts = {
        "resid": lambda: Double(point.residuals, attrs_of(point.value) or None),
        "fitted": lambda: point.value,
        "formula": lambda: formula,
        "deviance": lambda: point.deviance,
        "lhs": lambda: evaluate(formula.args[0], model.env),
        "gradient": lambda: make_matrix(point.gradient, None, labels),
        "conv": lambda: offset,
        "incr": lambda: step,
        "getPars": lambda: call("[", estimates, np.flatnonzero(free) + 1),
        "getAllPars": lambda: estimates,
        "getEnv": lambda: model.env,
        "trace": lambda: trace_line(point, offset),
        "Rmat": lambda: np.linalg.qr(point.gradient, "r"),
        "predict": predict,
    }
    classes = ("nlsModel.plinear",) * model.is_partly_linear + ("nlsModel",)
    functions = make_list({name: Builtin(function) for name, function in parts.items()}, *classes)
    return set_attr(functions, "parameters", Character(list(model.start)))


def search(model: Model, start: Array, bounds: tuple[Array, Array] | None, trace: bool) -> Outcome:
    point = model.at(start)
    if is_singular(point.gradient) and not model.is_partly_linear:
        raise RError("singular gradient matrix at initial parameter estimates")
    if bounds:
        if (start < bounds[0]).any() or (start > bounds[1]).any():
            raise RError("Convergence failure: initial par violates constraints")
        outcome = bounded_fit(model, point, bounds, trace)
    else:
        outcome = gauss_newton(model, point, np.ones(len(start), bool), trace)
    if not outcome.has_converged:
        if not model.settings.warnOnly:
            raise RError(outcome.message)
        warn(outcome.message)
    model.assign(outcome.point.parameters)
    return outcome


def _self_starter(formula: Call, env: Environment) -> Value:
    right = formula.args[-1]
    function = env.find(right.name, None) if type(right) is Call and right.name else None
    return function if isinstance(function, Function) and get_attr(function, "initial") else None


def _parameters(formula: Call, scope: Environment, start: Value) -> tuple[list[str], Value]:
    """The parameters' names, and their starting values unless the model finds its own."""
    if start is not MISSING:
        return names_of(start) or [], start
    if (starter := _self_starter(formula, scope)) is not None:
        matched = call("match.call", starter, formula.args[-1])
        given = dict(zip(matched.names, matched.args, strict=True))
        wanted = as_strings(get_attr(starter, "pnames"))
        return [
            name for at in wanted for name in as_strings(call("all.vars", given.get(at)))
        ], MISSING
    names = [name for name in as_strings(call("all.vars", formula)) if scope.find(name) is UNBOUND]
    if not names:
        raise RError("no parameters to fit")
    warn(
        "No starting values specified for some parameters.\n"
        f"Initializing {quoted_list(names)} to '1.'.\n"
        "Consider specifying 'start' or using a selfStart model"
    )
    return names, make_named(np.ones(len(names)), names)


@builtin("nls")
def nls(
    ctx: Context,
    formula: Value,
    data: Value = None,
    start: Value = MISSING,
    control: Value = None,
    algorithm: Literal["default", "plinear", "port"] = "default",
    trace: bool = False,
    subset: Promise | Missing = MISSING,
    weights: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    model: bool = False,
    lower: Value = -math.inf,
    upper: Value = math.inf,
    dots: Dots = NO_DOTS,
) -> Value:
    """Fit a curve that is not linear in its parameters, by least squares.

    formula: the response, and an expression in variables and parameters.
    start: a first guess at each parameter, by name.

    Example:
        nls(mpg ~ a + b / wt, data = mtcars, start = list(a = 1, b = 10))
    """
    formula = to_formula(formula, ctx.env)
    if type(formula) is not Call:
        raise RError("invalid formula")
    if data is not None and not isinstance(data, (List, Environment)):
        raise RError("'data' must be a list or an environment")
    home = formula_env(formula)
    if len(formula.args) == 1:
        formula = make_formula((0.0, formula.args[0]), home)
    scope = data_scope(data, home)
    names, start = _parameters(formula, scope, start)
    variables = [name for name in as_strings(call("all.vars", formula)) if name not in names]
    if unknown := [name for name in variables if scope.find(name) is UNBOUND]:
        raise RError(f"parameters without starting value in 'data': {', '.join(unknown)}")
    values = {name: scope.find(name) for name in variables}
    left = as_strings(call("all.vars", formula.args[0]))
    n = (
        length_of(evaluate(formula.args[0], scope))
        if left
        else max(map(length_of, values.values()))
    )
    by_row: list[Value] = [
        Symbol(name) for name, value in values.items() if length_of(value) % max(n, 1) == 0
    ]
    right = reduce(lambda a, b: make_call("+", a, b), by_row)
    frame = model_frame(make_formula((right,), home), data, subset, na_action, weights=weights)
    values |= fields(frame)
    if start is MISSING:
        start = call("getInitial", formula, frame, control=control, trace=trace)
    first = {name: coerce(value, Double) for name, value in fields(start).items()}
    env, w = Environment(home, values), field(frame, "(weights)")
    response = as_doubles(evaluate(formula.args[0], env))
    response = response if left else recycle(response, call("nrow", frame))
    if w is not None and not (as_doubles(w) >= 0).all():
        raise RError("missing or negative weights not allowed")
    roots = np.ones(len(response)) if w is None else np.sqrt(as_doubles(w))
    settings = settings_of(control)
    problem = Model(formula.args[1], env, first, response, roots, settings, algorithm == "plinear")
    guess = as_doubles(call("unlist", first))
    low, high = bounds_of(lower, upper, len(guess))
    if algorithm != "port" and np.isfinite([low, high]).any():
        warn('upper and lower bounds ignored unless algorithm = "port"')
    found = search(problem, guess, (low, high) if algorithm == "port" else None, trace)
    if found.iterations:
        # In R, the names within a starting value last only until the first step.
        problem = problem._replace(start={name: set_names(x, None) for name, x in first.items()})
    report = {"isConv": found.has_converged, "finIter": found.iterations, "finTol": found.offset}
    is_port, counts = algorithm == "port", Integer([found.evaluations, found.iterations + 1])
    if is_port:
        report["nEval"] = make_named(counts, ["function", "gradient"])
    report |= {"stopCode": found.code, "stopMessage": found.message}
    changes = {"algorithm": algorithm, "control": make_list(settings._asdict()), "trace": trace}
    if is_port:
        changes = {"algorithm": algorithm, "lower": lower, "upper": upper} | changes
    used = Character(
        [name for name in as_strings(call("all.vars", formula.args[1])) if name in fields(frame)]
    )
    classes = get_attr(get_attr(frame, "terms"), "dataClasses")
    parts = {
        "m": _accessors(problem, found.point, formula),
        **({} if is_port else {"convInfo": report}),
        "data": ctx.expr("data") if ctx.supplied("data") else make_call("parent.frame"),
        "call": with_arguments(ctx.match_call(), changes),
        "convInfo": report,
        "convergence": int(not found.has_converged) if is_port else None,
        "message": found.message if is_port else None,
        "na.action": get_attr(frame, "na.action"),
        "dataClasses": call("[", classes, used),
        "model": frame if model else None,
        "weights": w,
        "control": settings._asdict(),
    }
    return make_list({name: part for name, part in parts.items() if part is not None}, "nls")
