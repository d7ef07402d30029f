"""Power transformations, and their estimation by maximum likelihood."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, cast, get_args

import numpy as np

from minir.runtime import Context, Promise, builtin, call, choose, invisible, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    LazyDots,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_str,
    as_strings,
    default,
    dimnames_of,
    field,
    fields,
    get_attr,
    inherits,
    is_call,
    is_data_frame,
    is_matrix,
    length_of,
    make_frame,
    make_list,
    make_matrix,
    make_named,
    names_of,
    recycle,
    row_count,
    unsupported,
    warn,
)

from ..base.language.frames import refuse
from ..base.printing import shown_digits
from ..base.shapes import frame_as_matrix
from ..MASS.fitting import matched_as, numeric_function, without_intercept
from ..MASS.regression import power_profile
from ..stats.models.accessors import like, qr_of
from ..stats.models.design import Design, build_design, design_of
from ..stats.models.expansion import code_text
from ..stats.models.formula import to_formula
from ..stats.models.frame import model_frame, model_frame_of_fit
from ..stats.models.tables import formatted

Kind = Literal["bcPower", "yjPower"]
_ROUND_POWERS = (1, 0, -1, 0.5, 0.33, -0.5, -0.33, 2, -2)


def _box_cox(u: Array, power: float) -> Array:
    return np.log(u) if abs(power) <= 1e-6 else (u**power - 1) / power


def _transformed(u: Array, power: float, family: str, adjusted: bool) -> Array:
    if family == "yjPower":
        values = np.where(u < 0, -_box_cox(1 + abs(u), 2 - power), _box_cox(1 + abs(u), power))
        logs = np.sign(u) * np.log1p(abs(u))
    elif (u <= 0).any():
        raise RError("First argument must be strictly positive.")
    elif family == "basicPower":
        return np.log(u) if abs(power) <= 1e-6 else u**power
    else:
        values, logs = _box_cox(u, power), np.log(u)
    return values * np.exp(np.nanmean(logs)) ** (1 - power) if adjusted else values


@builtin("bcPower", "yjPower", "basicPower")
def power_family(
    ctx: Context, U: Value, lambda_: Double, jacobian_adjusted: bool = False, gamma: Value = None
) -> Value:
    """Box-Cox, Yeo-Johnson or plain powers of a variable, or of each column."""
    if ctx.generic == "basicPower":
        gamma, jacobian_adjusted = matched_as(ctx, "U", "lambda", "gamma").get("gamma"), False
    U, is_frame = call("+", frame_as_matrix(U), default(gamma, 0.0)), is_data_frame(U)
    if not is_matrix(U):
        return like(_transformed(as_doubles(U), lambda_.data[0], ctx.generic, jacobian_adjusted), U)
    rows, names = dimnames_of(U)
    powers = recycle(lambda_.data, as_array(U).shape[1]).tolist()
    columns = [
        _transformed(u, power, ctx.generic, jacobian_adjusted)
        for u, power in zip(as_array(U).T, powers, strict=True)
    ]
    titles = [
        f"{names[at] if names else f'Z{at + 1}'}^{as_str(round(power, 2))}"
        for at, power in enumerate(powers)
    ]
    table = make_matrix(np.column_stack(columns), rows, titles)
    return call("as.data.frame", table) if is_frame else table


def _misfit(y: Array, qr: Value, weights: Value, family: str) -> Callable[[Array], float]:
    roots = np.sqrt(as_doubles(default(weights, 1.0)))

    def misfit(powers: Array) -> float:
        values = np.column_stack(
            [
                roots * _transformed(u, power, family, True)
                for u, power in zip(y.T, powers, strict=True)
            ]
        )
        errors = as_array(call("qr.resid", qr, values))
        errors = errors - errors.mean(0)
        return float(len(y) / 2 * np.linalg.slogdet(errors.T @ errors / len(y))[1])

    return misfit


@builtin("powerTransform", dispatch="generic")
def power_transform(
    ctx: Context, object: Value, dots: LazyDots = NO_DOTS, family: Kind = "bcPower"
) -> Value:
    """The powers that bring variables, or a model's errors, nearest to normal."""
    if not is_call(object, "~"):
        given = matched_as(ctx, "object", "family").get("family", family)
        family = cast(Kind, choose(given, get_args(Kind)))
    if is_call(object, "~") or inherits(object, "lm"):
        fit = object if inherits(object, "lm") else call("lm", object, dots)
        y, x, weights, name = (
            model_frame_of_fit(fit).data[0],
            design_of(fit).x,
            field(fit, "weights"),
            "Y1",
        )
    else:
        y = call("na.omit", object)
        x, weights, name = np.ones((row_count(y), 1)), None, ctx.label("object")
    y = call("as.matrix", y)
    values, qr = as_array(y), call("qr", x * np.sqrt(as_doubles(default(weights, 1.0)))[:, None])
    names = dimnames_of(y)[1] or (
        [name] if values.shape[1] == 1 else [f"Y{at + 1}" for at in range(values.shape[1])]
    )
    alone = (numeric_function(_misfit(u[:, None], qr, weights, family)) for u in values.T)
    start = Double(
        [field(call("optimize", misfit, lower=-3.0, upper=3.0), "minimum") for misfit in alone]
    )
    parts = fields(
        call(
            "optim",
            start,
            numeric_function(_misfit(values, qr, weights, family)),
            hessian=True,
            method="L-BFGS-B",
        )
    )
    powers, covariance = as_doubles(parts.pop("par")), call("solve", parts["hessian"])
    reach = 1.96 * np.sqrt(as_array(covariance).diagonal())
    rounded = [
        next((simple for simple in _ROUND_POWERS if abs(power - simple) <= room), power)
        for power, room in zip(powers, reach, strict=True)
    ]
    parts |= {
        "start": start,
        "lambda": make_named(powers, names),
        "roundlam": make_named(Double(rounded), names),
        "invHess": covariance,
        "llik": parts["value"],
        "family": family,
        "xqr": qr,
        "y": y,
        "x": x,
        "weights": weights,
    }
    return make_list(parts, "powerTransform")


@builtin("print.powerTransform", visible=False)
def print_powers(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print estimated powers."""
    write(f"Estimated transformation parameter{'s' * (length_of(field(x, 'lambda')) > 1)} \n")
    call("print", field(x, "lambda"))
    return x


@builtin("coef.powerTransform")
def coef_powers(object: Value, round: bool = False, dots: Dots = NO_DOTS) -> Value:
    """The estimated powers, or simple ones within their intervals."""
    return field(object, "roundlam" if round else "lambda")


@builtin("vcov.powerTransform")
def vcov_powers(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The covariance of the estimated powers."""
    names = names_of(field(object, "lambda"))
    return make_matrix(as_array(field(object, "invHess")), names, names)


@builtin("testTransform")
def test_transform(object: Value, lambda_: Value = 1.0) -> Value:
    """The likelihood ratio test of given powers."""
    parts = fields(object)
    powers = recycle(as_doubles(lambda_), length_of(parts["lambda"]))
    statistic = 2 * (
        _misfit(as_array(parts["y"]), parts["xqr"], parts["weights"], parts["family"])(powers)
        - parts["value"]
    )
    p = call("format.pval", 1 - call("pchisq", statistic, len(powers)))
    return make_frame(
        {"LRT": statistic, "df": len(powers), "pval": p},
        [f"LR test, lambda = ({' '.join(as_strings(Double(powers.round(2))))})"],
    )


@builtin("summary.powerTransform")
def summary_powers(object: Value, dots: Dots = NO_DOTS) -> Value:
    """Intervals for the powers, and tests of the logarithm and of no transformation."""
    parts = fields(object)
    powers, reach = (
        as_doubles(parts["lambda"]),
        1.96 * np.sqrt(as_array(parts["invHess"]).diagonal()),
    )
    table = make_matrix(
        np.column_stack(
            (powers, as_doubles(parts["roundlam"]).round(2), powers - reach, powers + reach)
        ),
        names_of(parts["lambda"]),
        ["Est Power", "Rounded Pwr", "Wald Lwr Bnd", "Wald Upr Bnd"],
    )
    aim = "s to Multinormality" if len(powers) > 1 else " to Normality"
    label = f"{parts['family']} Transformation{aim} \n"
    tests = call("rbind", test_transform(object, 0.0), test_transform(object, 1.0))
    return make_list(
        {"label": label, "result": table, "tests": tests, "family": parts["family"]},
        "summary.powerTransform",
    )


@builtin("print.summary.powerTransform", visible=False)
def print_summary_powers(x: Value, digits: int = 4, dots: Dots = NO_DOTS) -> None:
    """Print the summary of estimated powers."""
    label, table, tests, family = x.data
    write(label)
    call("print", call("round", table, digits))
    if row_count(table) > 1:
        titles = [
            "transformation parameters are equal to 0\n (all log transformations)",
            "no transformations are needed",
        ]
    else:
        titles = [
            "transformation parameter is equal to 0\n (log transformation)",
            "no transformation is needed",
        ]
    if family == "yjPower":
        titles = ["all " * (row_count(table) > 1) + titles[0].partition("\n")[0]]
    for at, title in enumerate(titles):
        write(f"\n{' ' * (family == 'yjPower')}Likelihood ratio test that {title}\n")
        call("print", call("[", tests, at + 1, MISSING))


@builtin("boxCox", visible=None)
def box_cox_profile(
    object: Value,
    lambda_: Value = MISSING,
    plotit: bool = True,
    dots: LazyDots = NO_DOTS,
    family: Kind = "bcPower",
    interp: bool | Missing = MISSING,
    xlab: Value = MISSING,
    ylab: Value = "log-likelihood",
    main: Value = "Profile Log-likelihood",
    grid: bool = True,
) -> Value:
    """The profile log-likelihood of a power of the response."""
    refuse(dots, "param", "gamma")
    fit = call("lm", object, dots) if is_call(object, "~") else object
    y, qr = as_doubles(model_frame_of_fit(fit).data[0]), qr_of(fit)
    if len(y) != len(qr.qr):
        raise RError("'qr' and 'y' must have the same number of rows")
    powers = as_doubles(default(lambda_, call("seq", -2.0, 2.0, 0.1)))
    squares = [(qr.resid(_transformed(y, power, family, True)) ** 2).sum() for power in powers]
    profile = power_profile(powers, -len(y) / 2 * np.log(squares), plotit, interp, xlab, ylab)
    if not plotit:
        return profile
    if grid:
        call("grid", lty=1, equilogs=False)
    call("title", main)
    return invisible(profile)


@builtin("boxTidwell")
def box_tidwell(
    formula: Value,
    other_x: Value = None,
    data: Value = None,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    verbose: bool = False,
    tol: float = 0.001,
    max_iter: int = 25,
) -> Value:
    """The powers of predictors that make a regression linear."""

    if verbose:
        raise unsupported("'verbose'")

    def columns(model: Value) -> tuple[Value, Design]:
        frame = model_frame(model, data, subset, na_action)
        return frame, without_intercept(build_design(get_attr(frame, "terms"), frame))

    frame, own = columns(formula)
    if other_x is not None:
        frame, both = columns(call("update", formula, f"~ . + {code_text(other_x.args[0])}"))
    else:
        both = own
    chosen = np.isin(both.names, own.names)
    y, x, count = as_doubles(frame.data[0]), both.x[:, chosen], len(own.names)
    if (x <= 0).any():
        raise RError("the variables to be transformed must have only positive values")

    def fit(*parts: Array) -> Value:
        return call(
            "lm",
            to_formula("y ~ x"),
            make_list({"y": y, "x": np.column_stack((*parts, both.x[:, ~chosen]))}),
        )

    def improved(powers: Array) -> Array:
        u = x**powers
        added, plain = (
            as_doubles(call("coef", model))[1 : count + 1]
            for model in (fit(u * np.log(u), u), fit(u))
        )
        return powers * (1 + added / plain)

    powers, steps = improved(np.ones(count)), 0
    while steps <= max_iter:
        old, powers, steps = powers, improved(powers), steps + 1
        if (abs(old - powers) / (abs(powers) + tol)).max() <= tol:
            break
    else:
        warn("maximum iterations exceeded")
    larger = fit(x * np.log(x), x)
    tests = as_array(call("coef", call("summary", larger)))[1 : count + 1, 2:]
    table = make_matrix(
        np.column_stack((powers, tests)),
        own.names if count > 1 else [""],
        ["MLE of lambda", "Score Statistic (t)", "Pr(>|t|)"],
    )
    return make_list(
        {
            "result": table,
            "iterations": steps,
            "overall": call("anova", fit(x), larger) if count > 1 else None,
        },
        "boxTidwell",
    )


@builtin("print.boxTidwell", visible=False)
def print_box_tidwell(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print estimated powers of predictors with their score tests."""
    table, steps, overall = x.data
    digits = shown_digits(digits, 2)
    call("printCoefmat", table, digits=digits, has_Pvalue=True)
    write(f"\niterations =  {steps} \n")
    if overall is not None:
        error_df, _, df, _, ratio, p = (as_doubles(column)[1] for column in overall.data)
        write(
            "\nScore test for null hypothesis that all lambdas = 1:\n"
            f"F = {formatted(ratio, digits)}, df = {df:.0f} and {error_df:.0f}, "
            f"Pr(>F) = {call('format.pval', p, digits=digits - 1)}\n\n"
        )
    return x
