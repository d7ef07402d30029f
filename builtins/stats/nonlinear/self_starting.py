"""Nonlinear models that find their own starting values (Pinheiro and Bates, 2000, appendix C)."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from minir.runtime import Builtin, Context, builtin, call, constant, evaluate, generic
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Call,
    Character,
    Dots,
    Double,
    Environment,
    Function,
    RError,
    Symbol,
    Value,
    as_doubles,
    as_strings,
    current,
    field,
    get_attr,
    make_frame,
    make_matrix,
    make_named,
    recycle_together,
    set_attrs,
)

from ...base.elementwise import from_libm
from ...base.grouping import Groups
from ...base.householder import decompose
from ...base.summaries import long_mean
from ..models.formula import formula_env
from ..models.frame import data_scope
from .gauss_newton import Model, Settings
from .nls import search, settings_of


@builtin("selfStart")
def self_start(
    model: Value, initial: Value, parameters: Value = None, template: Value = MISSING
) -> Value:
    """A model function that carries a function for its starting values."""
    if isinstance(model, Call):
        if template is MISSING:
            others = call("setdiff", call("all.vars", model.args[-1]), parameters)
            template = call("c", others, parameters)
        model = call("deriv", model, parameters, template)
    if not isinstance(model, Function):
        raise RError("'model' must be a function or a formula")
    return set_attrs(model, {"initial": initial, "pnames": parameters, "class": "selfStart"})


@generic("getInitial")
def get_initial(object: Value, data: Value, dots: Dots = NO_DOTS) -> Value:
    """The starting values that a self-starting model finds."""


@builtin("getInitial.formula")
def initial_of_formula(object: Value, data: Value, dots: Dots = NO_DOTS) -> Value:
    """The starting values for a formula whose right side is a self-starting model."""
    right = object.args[-1]
    model = evaluate(right.function, formula_env(object)) if type(right) is Call else None
    if (initial := get_attr(model, "initial")) is None:
        raise RError("no 'getInitial' method found for \"function\" objects")
    matched = call("as.list", call("match.call", model, right))
    return call(
        initial,
        dots if "..." in call("formalArgs", initial).data else NO_DOTS,
        mCall=matched,
        data=data,
        LHS=object.args[0],
    )


@builtin("sortedXyData")
def sorted_xy_data(x: Value, y: Value, data: Value = None) -> Value:
    """The distinct values of x in order, each with its mean y."""
    scope = data_scope(data, current().calling_env)
    xs, ys = (as_doubles(call("eval", part, scope)) for part in (x, y))
    if len(xs) != len(ys):
        raise RError("arguments must have same length")
    known = ~np.isnan(xs + ys)
    places, groups = np.unique(xs[known], return_inverse=True)
    parts = map(ys[known].take, Groups(groups, len(places)).positions())
    # R's x values have passed through text.
    places = np.array([float(f"{place:.15g}") for place in places.tolist()])
    means = np.array([long_mean(part) for part in parts])
    return make_frame({"x": places, "y": means}, None, ("sortedXyData", "data.frame"))


class _Fitting(NamedTuple):
    """How the call of `nls` wants its fits made, those for starting values too."""

    settings: Settings = Settings()
    trace: bool = False


def _exp(x: Any) -> Any:
    return from_libm(np.exp)(x).reshape(np.shape(x))[()]


def _log(x: Any) -> Any:
    return from_libm(np.log)(x).reshape(np.shape(x))[()]


def _power(x: Any, y: Any) -> Any:
    return np.power(x, y) if np.iscomplexobj(x + y) else as_doubles(call("^", x, y))


def _line(x: Array, y: Array) -> tuple[float, float]:
    """The intercept and the slope of a regression, without the points that are not finite."""
    known = np.isfinite(x + y)
    intercept, slope = decompose(np.column_stack([np.ones(known.sum()), x[known]])).coef(y[known])
    return intercept, slope


def _projected(fit: _Fitting, y: Array, columns: Callable[..., Any], *start: float) -> list[float]:
    """The parameters and then the coefficients that fit `y` best by some columns."""

    def matrix(theta: Double) -> Value:
        return np.column_stack(np.broadcast_arrays(*columns(*theta.data)))

    expr, env = Call(Builtin(matrix), [Symbol("theta")]), Environment(None)
    model = Model(expr, env, {"theta": Double(start)}, y, np.ones(len(y)), fit.settings, True)
    point = search(model, np.array(start), None, fit.trace).point
    return [*point.parameters, *point.linear]


def _logistic(x: Array, middle: Any, scale: Any) -> Array:
    return 1 / (1 + _exp((middle - x) / scale))


def _decay(x: Array, log_rate: Any) -> Array:
    return _exp(-_exp(log_rate) * x)


def _asymptote(y: Array) -> float:
    """A guess at where a sequence is heading: an eighth of its range past the nearer extreme."""
    is_falling = abs(y[-1] - y.min()) < abs(y[-1] - y.max())
    return y.min() - np.ptp(y) / 8 if is_falling else y.max() + np.ptp(y) / 8


def _logit_line(x: Array, y: Array) -> tuple[float, float]:
    shares = (y - y.min() + 0.05 * np.ptp(y)) / (1.1 * np.ptp(y))
    return _line(_log(shares / (1 - shares)), x)


def _start_micmen(fit: _Fitting, x: Array, y: Array) -> list[float]:
    intercept, slope = _line(1 / x, 1 / y)
    return _projected(fit, y, lambda k: [x / (k + x)], abs(slope / intercept))[::-1]


def _start_logis(fit: _Fitting, x: Array, y: Array) -> list[float]:
    middle, scale, top = _projected(
        fit, y, lambda *shape: [_logistic(x, *shape)], *_logit_line(x, y)
    )
    return [top, middle, scale]


def _start_fpl(fit: _Fitting, x: Array, y: Array) -> list[float]:
    middle, scale = _logit_line(x, y)
    middle, log_scale, first, rise = _projected(
        fit, y, lambda m, s: [1.0, _logistic(x, m, _exp(s))], middle, _log(abs(scale))
    )
    return [first, first + rise, middle, _exp(log_scale)]


def _log_rate(x: Array, y: Array) -> float:
    return _log(-_line(x, _log(np.abs(y - _asymptote(y))))[1])


def _asymptotic(x: Array, y: Array) -> list[float]:
    rate, first, rise = _projected(
        _Fitting(), y, lambda r: [1.0, 1 - _decay(x, r)], _log_rate(x, y)
    )
    return [first, rise, rate]


def _start_asymp(fit: _Fitting, x: Array, y: Array) -> list[float]:
    rate = _log_rate(x, y)
    rate, limit, first = _projected(fit, y, lambda r: [1 - _decay(x, r), _decay(x, r)], rate)
    return [limit, first, rate]


@generic("NLSstRtAsymptote", "NLSstLfAsymptote", "NLSstAsymptotic")
def asymptote_guess(xy: Value) -> Value:
    """Guesses at an asymptotic curve through the result of `sortedXyData`."""


@generic("NLSstClosestX")
def closest_guess(xy: Value, yval: Value) -> Value:
    """Where the result of `sortedXyData` reaches a level."""


@builtin("NLSstRtAsymptote.sortedXyData")
def right_asymptote(xy: Value) -> float:
    """A guess at the level that sorted data approach on the right."""
    return _asymptote(as_doubles(field(xy, "y")))


@builtin("NLSstLfAsymptote.sortedXyData")
def left_asymptote(xy: Value) -> float:
    """A guess at the level that sorted data approach on the left."""
    return _asymptote(as_doubles(field(xy, "y"))[::-1])


@builtin("NLSstAsymptotic.sortedXyData")
def asymptotic_fit(xy: Value) -> Value:
    """The coefficients of `b0 + b1 * (1 - exp(-exp(lrc) * x))` for sorted data."""
    found = _asymptotic(as_doubles(field(xy, "x")), as_doubles(field(xy, "y")))
    return make_named(found, ["b0", "b1", "lrc"])


@builtin("NLSstClosestX.sortedXyData")
def closest_x(xy: Value, yval: float) -> float:
    """Where sorted data reach a level, between the points nearest to it on each side."""
    x, gaps = as_doubles(field(xy, "x")), as_doubles(field(xy, "y")) - yval
    if not gaps.all() or len(set(np.sign(gaps))) == 1:
        return x[np.abs(gaps).argmin()]
    below, above = (
        np.where(gaps < 0, -gaps, np.inf).argmin(),
        np.where(gaps > 0, gaps, np.inf).argmin(),
    )
    return x[below] + (x[above] - x[below]) * gaps[below] / (gaps[below] - gaps[above])


def _start_offset(fit: _Fitting, x: Array, y: Array) -> list[float]:
    rate, limit, rise = _projected(fit, y, lambda r: [1.0, _decay(x, r)], _log_rate(x, y))
    return [limit, rate, _exp(-rate) * _log(-rise / limit)]


def _start_origin(fit: _Fitting, x: Array, y: Array) -> list[float]:
    slopes = _log(1 - y / _asymptote(y)) / x
    rate = _log(abs(long_mean(slopes[np.isfinite(slopes)])))
    return _projected(fit, y, lambda r: [1 - _decay(x, r)], rate)[::-1]


def _start_gompertz(fit: _Fitting, x: Array, y: Array) -> list[float]:
    _, rise, rate = _asymptotic(x[y > 0], _log(y[y > 0]))
    b2, b3, top = _projected(
        fit, y, lambda b, c: [_exp(-b * _power(c, x))], rise, _exp(-_exp(rate))
    )
    return [top, b2, b3]


def _start_weibull(fit: _Fitting, x: Array, y: Array) -> list[float]:
    limit, first = _asymptote(y), _asymptote(y[::-1])
    guess = _line(_log(x), _log(-_log((limit - y) / (limit - first))))
    rate, power, top, drop = _projected(
        fit, y, lambda r, p: [1.0, -_decay(_power(x, p), r)], *guess
    )
    return [top, drop, rate, power]


def _start_biexp(fit: _Fitting, x: Array, y: Array) -> list[float]:
    late = max(3, round(len(x) / 2))
    level, slope = _line(x[-late:], _log(y[-late:]))
    rest = np.abs(y - _exp(level - abs(slope) * x))
    rates = _log(np.abs([_line(x[: len(x) - late], _log(rest[: len(x) - late]))[1], slope]))
    fast, slow, a, b = _projected(fit, y, lambda r, s: [_decay(x, r), _decay(x, s)], *rates)
    return [a, fast, b, slow]


def _compartment(x: Array, out: Any, into: Any) -> Array:
    return (_decay(x, out) - _decay(x, into)) / (_exp(into) - _exp(out))


def _start_fol(fit: _Fitting, x: Array, y: Array, dose: float) -> list[float]:
    peak = min(int(y.argmax()), len(y) - 3)
    guess = _log(abs(_line(x[peak:], _log(y[peak:]))[1])), _log(2 / x[max(peak, 1)])
    out, into, size = _projected(fit, y, lambda *rates: [dose * _compartment(x, *rates)], *guess)
    return [out, into, out + into - _log(size)]


def _evaluate(ctx: Context, formula: Callable[..., Array], *arguments: Double) -> Value:
    """A model's value; if its parameters are given as names, with its gradient by complex steps."""
    values = recycle_together(*(argument.data for argument in arguments))
    shapes = (part.attrs for part in arguments if len(part) == len(values[0]))
    result = Double(formula(*values), next(filter(None, shapes), None))
    wanted = as_strings(get_attr(ctx.function, "pnames"))
    given = [ctx.expr(name) for name in wanted]
    if not all(type(expr) is Symbol for expr in given):
        return result
    columns = [
        np.imag(formula(*values[:at], values[at] + 1e-100j, *values[at + 1 :])) * 1e100
        for at in range(len(values) - len(wanted), len(values))
    ]
    gradient = make_matrix(np.array(columns).T, None, [expr.name for expr in given])
    return set_attrs(result, {"gradient": gradient})


def _starter(
    function: Callable[..., Value], start: Callable[..., list[float]], inputs: int = 1
) -> Value:
    model = Builtin(function)
    *doses, variable = model.formal_names[:inputs]
    parameters = model.formal_names[inputs:]

    def initial(mCall: Value, data: Value, LHS: Value, dots: Dots = NO_DOTS) -> Value:
        x, y = (as_doubles(part) for part in sorted_xy_data(field(mCall, variable), LHS, data).data)
        if len(x) <= len(parameters):
            raise RError("too few distinct input values to fit the model")
        others = (as_doubles(call("eval", field(mCall, name), data))[0] for name in doses)
        extras = dict(zip(dots.names, dots.values, strict=True))
        fit = _Fitting(settings_of(extras.get("control")), extras.get("trace") is True)
        names = [call("deparse1", field(mCall, name)) for name in parameters]
        return make_named(start(fit, x, y, *others), names)

    return self_start(model, Builtin(initial), Character(parameters))


def _micmen(ctx: Context, input: Double, Vm: Double, K: Double) -> Value:
    """The Michaelis-Menten curve `Vm * input / (K + input)`."""
    return _evaluate(ctx, lambda x, top, k: top * x / (k + x), input, Vm, K)


def _logis(ctx: Context, input: Double, Asym: Double, xmid: Double, scal: Double) -> Value:
    """The logistic curve from zero to `Asym`."""
    return _evaluate(
        ctx, lambda x, top, *shape: top * _logistic(x, *shape), input, Asym, xmid, scal
    )


def _fpl(ctx: Context, input: Double, A: Double, B: Double, xmid: Double, scal: Double) -> Value:
    """The logistic curve from `A` to `B`."""
    return _evaluate(
        ctx, lambda x, a, b, *shape: a + (b - a) * _logistic(x, *shape), input, A, B, xmid, scal
    )


def _asymp(ctx: Context, input: Double, Asym: Double, R0: Double, lrc: Double) -> Value:
    """An exponential approach from `R0` to `Asym`."""
    return _evaluate(ctx, lambda x, a, b, r: a + (b - a) * _decay(x, r), input, Asym, R0, lrc)


def _offset(ctx: Context, input: Double, Asym: Double, lrc: Double, c0: Double) -> Value:
    """An exponential approach to `Asym` that is zero at `c0`."""
    return _evaluate(ctx, lambda x, a, r, c: a * (1 - _decay(x - c, r)), input, Asym, lrc, c0)


def _origin(ctx: Context, input: Double, Asym: Double, lrc: Double) -> Value:
    """An exponential approach to `Asym` from the origin."""
    return _evaluate(ctx, lambda x, a, r: a * (1 - _decay(x, r)), input, Asym, lrc)


def _gompertz(ctx: Context, x: Double, Asym: Double, b2: Double, b3: Double) -> Value:
    """The Gompertz curve `Asym * exp(-b2 * b3^x)`."""
    return _evaluate(ctx, lambda x, a, b, c: a * _exp(-b * _power(c, x)), x, Asym, b2, b3)


def _weibull(
    ctx: Context, x: Double, Asym: Double, Drop: Double, lrc: Double, pwr: Double
) -> Value:
    """The Weibull growth curve `Asym - Drop * exp(-exp(lrc) * x^pwr)`."""
    return _evaluate(
        ctx, lambda x, a, d, r, p: a - d * _decay(_power(x, p), r), x, Asym, Drop, lrc, pwr
    )


def _biexp(
    ctx: Context, input: Double, A1: Double, lrc1: Double, A2: Double, lrc2: Double
) -> Value:
    """The sum of two exponential decays."""
    return _evaluate(
        ctx, lambda x, a, r, b, s: a * _decay(x, r) + b * _decay(x, s), input, A1, lrc1, A2, lrc2
    )


def _fol(ctx: Context, Dose: Double, input: Double, lKe: Double, lKa: Double, lCl: Double) -> Value:
    """The concentration of a drug that is absorbed and eliminated at first-order rates."""

    def level(dose: Array, x: Array, out: Array, into: Array, clearance: Array) -> Array:
        return dose * _exp(out + into - clearance) * _compartment(x, out, into)

    return _evaluate(ctx, level, Dose, input, lKe, lKa, lCl)


constant("SSmicmen", _starter(_micmen, _start_micmen))
constant("SSlogis", _starter(_logis, _start_logis))
constant("SSfpl", _starter(_fpl, _start_fpl))
constant("SSasymp", _starter(_asymp, _start_asymp))
constant("SSasympOff", _starter(_offset, _start_offset))
constant("SSasympOrig", _starter(_origin, _start_origin))
constant("SSgompertz", _starter(_gompertz, _start_gompertz))
constant("SSweibull", _starter(_weibull, _start_weibull))
constant("SSbiexp", _starter(_biexp, _start_biexp))
constant("SSfol", _starter(_fol, _start_fol, 2))
