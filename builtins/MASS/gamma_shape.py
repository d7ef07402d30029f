"""The shape of a gamma model's errors, by maximum likelihood."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import builtin, call, message
from minir.values import (
    EPSILON,
    NO_DOTS,
    Dots,
    Value,
    as_doubles,
    as_float,
    field,
    make_list,
    make_matrix,
    warn,
)

from ..base.scipy_parts import special
from ..stats.models.accessors import weight_array


@builtin("gamma.shape", dispatch="generic")
def gamma_shape(
    object: Value,
    it_lim: int = 10,
    eps_max: float = EPSILON**0.25,
    verbose: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """The shape parameter of a gamma `glm` and its standard error, by Newton's method."""
    weights = weight_array(object, "prior.weights")
    ratios = as_doubles(field(object, "y")) / as_doubles(field(object, "fitted.values"))
    spread = as_float(field(object, "deviance")) / as_float(field(object, "df.residual"))
    alpha, information = (6 + 2 * spread) / (spread * (6 + spread)), math.nan
    if verbose:
        message(f"Initial estimate: {alpha:.7g}\n")
    for count in range(1, it_lim + 1):
        shapes = weights * alpha
        score = weights @ (1 + np.log(shapes * ratios) - ratios - special.psi(shapes))
        information = weights @ (weights * as_doubles(call("trigamma", shapes)) - 1 / alpha)
        step = float(score / information)
        alpha += step
        if verbose:
            message(f"Iter. {count} Alpha: {alpha:.7g}\n")
        if abs(step) <= eps_max:
            break
    else:
        warn("iteration limit reached")
    return make_list({"alpha": alpha, "SE": math.sqrt(1 / information)}, "gamma.shape")


@builtin("print.gamma.shape", visible=False)
def print_gamma_shape(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print an estimated shape with its standard error."""
    values = as_doubles(call("unlist", x))[:, None]
    call("print", make_matrix(values, ["Alpha:", "SE:"], [""]), dots)
    return x


@builtin("gamma.dispersion")
def gamma_dispersion(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The maximum likelihood estimate of a gamma model's dispersion."""
    return 1 / as_float(field(call("MASS::gamma.shape", object, dots), "alpha"))
