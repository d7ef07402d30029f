"""Cross-validation and diagnostics of generalised linear models, and small helpers of boot."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import Context, builtin, call, evaluate
from minir.values import (
    MISSING,
    Double,
    Function,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    default,
    field,
    row_count,
    warn,
)

from ..stats.models.accessors import like, weight_array
from ..stats.models.formula import with_arguments
from ..stats.models.glm_summary import residual_array
from ..stats.models.missing_rows import unpadded
from .draws import current_seed, drawn


@builtin("cv.glm")
def cv_glm(
    ctx: Context,
    data: Value,
    glmfit: Value,
    cost: Function | Missing = MISSING,
    K: float | Missing = MISSING,
) -> Value:
    """Estimate a model's prediction error by cross-validation.

    data: the data frame that the model was fitted to.
    glmfit: a model from `glm`.
    cost: a function of the responses and predictions; the mean squared error unless given.
    K: the number of folds; by default each row is left out in turn.

    Example:
        boot::cv.glm(mtcars, glm(mpg ~ wt, data = mtcars), K = 4)$delta
    """
    n, seed, y = row_count(data), current_seed(), field(glmfit, "y")
    if not 1 < (asked := default(K, n)) <= n:
        raise RError("'K' outside allowable range")
    # Folds of nearly equal size exist only for some numbers of folds.
    possible = np.round(n / np.arange(1, n // 2 + 1))
    count = int(possible[abs(possible - round(asked)).argmin()])
    if count != asked:
        warn(f"'K' has been set to {count:f}")
    folds = drawn(np.tile(np.arange(count), math.ceil(n / count)), n, False)

    def loss(actual: Value, predicted: Value) -> float:
        return (
            call("mean", call("^", call("-", actual, predicted), 2))
            if cost is MISSING
            else as_float(call(cost, actual, predicted))
        )

    raw, adjustment = 0.0, loss(y, call("fitted", glmfit))
    for fold in np.unique(folds):
        out = folds == fold
        fit = evaluate(
            with_arguments(
                field(glmfit, "call"), {"data": call("[", data, ~out, MISSING, drop=False)}
            ),
            ctx.env,
        )
        predicted = call("predict", fit, data, type="response")
        raw += out.mean() * loss(call("[", y, out), call("[", predicted, out))
        adjustment -= out.mean() * loss(y, predicted)
    return {
        "call": ctx.match_call(),
        "K": float(count),
        "delta": Double([raw, raw + adjustment]),
        "seed": seed,
    }


@builtin("logit", "inv.logit")
def logit(ctx: Context, x: Value = MISSING, p: Value = MISSING) -> Value:
    """The log odds of proportions (`logit`), or the proportions of log odds (`inv.logit`)."""
    return call("qlogis" if ctx.generic == "logit" else "plogis", default(x, p))


@builtin("corr")
def corr(d: Value, w: Value = MISSING) -> Value:
    """The weighted correlation of two columns."""
    pair = as_array(call("[", call("as.matrix", d), MISSING, np.array([1, 2]), drop=False))
    covariance = np.cov(pair.T, aweights=None if w is MISSING else as_doubles(w), ddof=0)
    return covariance[0, 1] / math.sqrt(covariance[0, 0] * covariance[1, 1])


@builtin("glm.diag")
def glm_diag(glmfit: Value) -> Value:
    """A model's jackknife, deviance and Pearson residuals, Cook's distances and leverages."""
    glmfit = unpadded(glmfit)
    hat, used = call("hatvalues", glmfit), weight_array(glmfit, "prior.weights") != 0
    deviance, pearson = (residual_array(glmfit, kind)[used] for kind in ("deviance", "pearson"))
    # boot estimates a dispersion for these two families alone.
    is_free = field(field(glmfit, "family"), "family") in ("gaussian", "Gamma")
    scale = math.sqrt(pearson @ pearson / field(glmfit, "df.residual")) if is_free else 1.0
    deviance, pearson = (e / (scale * np.sqrt(1 - hat.data)) for e in (deviance, pearson))
    jackknife = np.sign(deviance) * np.sqrt(deviance**2 * (1 - hat.data) + hat.data * pearson**2)
    return {
        "res": like(jackknife, hat),
        "rd": like(deviance, hat),
        "rp": like(pearson, hat),
        "cook": like(hat.data * pearson**2 / ((1 - hat.data) * field(glmfit, "rank")), hat),
        "h": hat.data,
        "sd": scale,
    }
