"""Fitting generalised linear models."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, Promise, builtin, call, call_with, match_function
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Integer,
    List,
    Missing,
    RError,
    Value,
    as_doubles,
    as_float,
    box,
    dimnames_of,
    field,
    fields,
    get_attr,
    inherits,
    is_matrix,
    is_numeric,
    names_of,
    set_attr,
    set_names,
    shared_strings,
    warn,
)
from minir.values.storage import smallest

from ...base.householder import decompose, upper_triangle
from .accessors import weight_array
from .design import Design, build_design
from .expansion import code_text
from .family import Family, gaussian, to_family
from .formula import formula_env
from .frame import model_frame, model_offset, model_response
from .links import every, ones
from .lm import (
    Fields,
    effect_names,
    frame_response,
    frame_weights,
    inherit_attributes,
    labelled,
    qr_object,
    record,
)
from .scoring import Control, Problem, Solution, score
from .terms import has_intercept
from .variables import predictor_levels

NO_START: Fields = {"start": None, "etastart": None, "mustart": None}


@builtin("glm.control")
def glm_control(epsilon: Value = 1e-8, maxit: Value = 25.0, trace: Value = False) -> Value:
    """The settings for fitting a generalised linear model."""
    if not is_numeric(epsilon) or as_float(epsilon) <= 0:
        raise RError("value of 'epsilon' must be > 0")
    if not is_numeric(maxit) or as_float(maxit) <= 0:
        raise RError("maximum number of iterations must be > 0")
    return record({"epsilon": epsilon, "maxit": maxit, "trace": trace})


_USUAL_CONTROL, _USUAL_LIMITS = glm_control(), Control()


def _decomposition_fields(design: Design, solution: Solution, tol: float) -> Fields:
    """The `effects`, `R`, `rank` and `qr` of the last weighted least-squares step."""
    if not design.names:
        return {"effects": None, "R": None, "rank": 0, "qr": None}
    z, roots = solution.working, solution.roots
    used = Design(design.x, design.rows, design.names, [])
    if not smallest(roots):
        rows = np.flatnonzero(roots)
        used = used._replace(x=design.x[rows], rows=design.rows and design.rows.take(rows))
        z, roots = z[rows], roots[rows]
    qr = decompose(used.x, tol, roots)
    r = upper_triangle(qr.qr)
    if len(r) < len(qr.pivot):
        r = np.concatenate([r, np.eye(len(qr.pivot))[len(r) :]])
    names = shared_strings(tuple([design.names[at] for at in qr.pivot.tolist()]))
    return {
        "effects": labelled(qr.qty(z * roots), effect_names(qr, design.names)),
        "R": Double(r.ravel("F"), {"dim": Integer(r.shape), "dimnames": List([names, names])}),
        "rank": qr.rank,
        "qr": qr_object(qr, used, tol, rank_first=True),
    }


def _first_predictor(design: Design, problem: Problem, means: Array, given: Fields) -> Array:
    if given["etastart"] is not None:
        return as_doubles(given["etastart"])
    if given["start"] is None:
        chosen = given["mustart"]
        return problem.family.linkfun(means if chosen is None else as_doubles(chosen))
    start = as_doubles(given["start"])
    if len(start) != len(design.names):
        raise RError(
            f"length of 'start' should equal {len(design.names)} and correspond to initial "
            f"coefs for {code_text(Character(design.names))}"
        )
    return design.x @ start + (0 if problem.offset is None else problem.offset)


def fit_design(
    design: Design,
    response: Value,
    weights: Value,
    offset: Value,
    family: Family,
    control: Control,
    given: Fields = NO_START,
    intercept: bool = True,
    singular_ok: bool = True,
) -> Fields:
    """The components of R's `glm.fit`; `given` holds `start`, `etastart` and `mustart`."""
    if not len(design.x):
        raise RError("object 'fit' not found", hint="there are no complete rows to fit")
    prior = ones(len(design.x)) if weights is None else as_doubles(weights)
    y, prior, trials, means = family.start(box(response), prior, given)
    problem = Problem(y, prior, None if offset is None else as_doubles(offset), family, control)
    eta = _first_predictor(design, problem, means, given)
    has_start = given["start"] is not None and given["etastart"] is None
    solution = score(design.x, problem, eta, as_doubles(given["start"]) if has_start else None)
    coefficients, rank, eta, mu, slope, deviance = solution[:6]
    decomposition = _decomposition_fields(design, solution, control.tol)
    if rank < len(coefficients):
        if not singular_ok:
            raise RError("singular fit encountered")
        coefficients[field(decomposition["qr"], "pivot").data[rank:] - 1] = NA_REAL
    if intercept:
        null_means = ones(len(y)) * (prior.dot(y) / prior.dot(ones(len(y))))
    else:
        null_means = family.linkinv(np.zeros(len(y)) if offset is None else as_doubles(offset))
    count = len(y) if weights is None and trials is prior else int(np.count_nonzero(prior))
    by_row = None if design.rows is None else {"names": design.rows}
    return {
        "coefficients": labelled(coefficients, design.names),
        "residuals": Double((y - mu) / (family.mu_eta(eta) if slope is None else slope), by_row),
        "fitted.values": Double(mu, by_row),
        **decomposition,
        "family": family.value,
        "linear.predictors": Double(eta, by_row),
        "deviance": deviance,
        "aic": float(family.aic(y, trials, mu, prior, deviance)) + 2 * rank,
        "null.deviance": solution.deviance_at(null_means),
        "iter": solution.iterations,
        "weights": Double(solution.roots * solution.roots, by_row),
        "prior.weights": Double(prior, by_row),
        "df.residual": count - rank,
        "df.null": count - intercept,
        "y": Double(y, by_row),
        "converged": solution.converged,
        "boundary": solution.boundary,
    }


@builtin("glm.fit")
def glm_fit(
    x: Value,
    y: Value,
    weights: Value = None,
    start: Value = None,
    etastart: Value = None,
    mustart: Value = None,
    offset: Value = None,
    family: Value = MISSING,
    control: Value = None,
    intercept: bool = True,
    singular_ok: bool = True,
) -> Value:
    """Fit a generalised linear model to a model matrix."""
    matrix = x if is_matrix(x) else call("as.matrix", x)
    rows = (dimnames_of(y) or [names_of(y)])[0]
    design = Design.of(matrix)._replace(rows=None if rows is None else Character(rows))
    chosen = Family.of(gaussian() if family is MISSING else family)
    given = {"start": start, "etastart": etastart, "mustart": mustart}
    parts = fit_design(
        design, y, weights, offset, chosen, Control.of(control), given, intercept, singular_ok
    )
    if dimnames_of(matrix)[1] is None:
        parts["coefficients"] = parts["coefficients"].with_attrs(None)
        if parts["R"] is not None:
            blanks = [""] * (len(parts["effects"]) - parts["rank"]) + [None] * parts["rank"]
            parts["effects"] = set_names(parts["effects"], blanks)
            parts["R"] = set_attr(parts["R"], "dimnames", None)
    return record(parts)


def problem_of(fit: Value) -> tuple[Problem, Array]:
    """What a fitted model was asked to explain, and the predictor that a new fit starts from."""
    family = Family.of(field(fit, "family"))
    y, weights, offset = field(fit, "y"), weight_array(fit, "prior.weights"), field(fit, "offset")
    if y is None:
        slope = family.mu_eta(as_doubles(field(fit, "linear.predictors")))
        values = (
            as_doubles(field(fit, "fitted.values")) + as_doubles(field(fit, "residuals")) * slope
        )
        y = Double(np.round(values, 12))
    y, weights, _, means = family.start(y, weights, NO_START | {"mustart": y})
    shift = None if offset is None else as_doubles(offset)
    problem = Problem(y, weights, shift, family, Control.of(field(fit, "control")))
    return problem, family.linkfun(means)


@builtin("glm")
def glm(
    ctx: Context,
    formula: Value = MISSING,
    family: Value = MISSING,
    data: Value = MISSING,
    weights: Promise | Missing = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    start: Value = None,
    etastart: Promise | Missing = MISSING,
    mustart: Promise | Missing = MISSING,
    offset: Promise | Missing = MISSING,
    control: Value = MISSING,
    model: bool = True,
    method: Value = "glm.fit",
    x: bool = False,
    y: bool = True,
    singular_ok: bool = True,
    contrasts: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Fit a generalised linear model, such as a logistic or Poisson regression.

    formula: the response and its predictors. A binomial response is 0 and 1, a factor, or
        `cbind(successes, failures)`.
    family: the distribution and link, such as `binomial` or `poisson(link = "log")`.
    data: a data frame that holds the variables.
    weights: one weight for each row; for proportions, the numbers of trials.
    subset: which rows to use.
    offset: a part of the linear predictor that is known in advance.

    Example:
        fit <- glm(am ~ wt, family = binomial, data = mtcars)
        summary(fit)
    """
    family = gaussian() if family is MISSING else to_family(family, ctx.env)
    extras = {"weights": weights, "etastart": etastart, "mustart": mustart, "offset": offset}
    frame = model_frame(formula, data, subset, na_action, True, None, **extras)
    if method == "model.frame":
        return frame
    if control is not MISSING:
        control = call_with("glm.control", control.data, names_of(control))
    else:
        control = call("glm.control", dots) if dots else _USUAL_CONTROL
    terms, columns = get_attr(frame, "terms"), fields(frame)
    design = build_design(terms, frame, contrasts)
    prior, shift, intercept = frame_weights(frame), model_offset(frame), has_intercept(terms)
    if prior is not None and not every(as_doubles(prior) >= 0):
        raise RError("negative weights not allowed")
    if shift is not None:
        shift = shift.with_attrs(None)
    given = {
        "start": start,
        "etastart": columns.get("(etastart)"),
        "mustart": columns.get("(mustart)"),
    }
    if method == "glm.fit":
        limits = _USUAL_LIMITS if control is _USUAL_CONTROL else Control.of(control)
        settings = Family.of(family), limits, given, intercept, singular_ok
        parts = fit_design(design, frame_response(frame), prior, shift, *settings)
    else:
        arguments = given | {
            "weights": prior,
            "offset": shift,
            "family": family,
            "control": control,
        }
        fitter, response = match_function(method, ctx.env), model_response(frame)
        parts = fields(call(fitter, design.as_matrix(), response, intercept=intercept, **arguments))
    if frame.data[0].attrs and inherits(frame.data[0], "ts"):
        inherit_attributes(parts, frame.data[0], "residuals")
    if shift is not None and intercept:
        parts["null.deviance"] = _null_deviance(parts, shift, control)
    if model:
        parts["model"] = frame
    if (left_out := get_attr(frame, "na.action")) is not None:
        parts["na.action"] = left_out
    if x:
        parts["x"] = design.as_matrix()
    if not y:
        del parts["y"]
    parts.update(
        call=ctx.match_call(),
        formula=terms if formula is MISSING else formula,
        terms=terms,
        data=formula_env(terms) if data is MISSING else data,
        offset=shift,
        control=control,
        method=method,
        contrasts=design.contrasts,
        xlevels=predictor_levels(terms, frame),
    )
    return record(parts, "glm", "lm")


def _null_deviance(parts: Fields, offset: Value, control: Value) -> float:
    """The deviance of the model with just an intercept and the offset."""
    family = Family.of(parts["family"])
    y, weights = as_doubles(parts["y"]), as_doubles(parts["prior.weights"])
    problem = Problem(y, weights, as_doubles(offset), family, Control.of(control))
    null = score(np.ones((len(y), 1)), problem, family.linkfun(as_doubles(parts["fitted.values"])))
    if not null.converged:
        warn("fitting to calculate the null deviance did not converge -- increase 'maxit'?")
    return null.deviance
