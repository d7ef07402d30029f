"""Drawing new responses from a fitted model."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call, generic
from minir.values import (
    NO_DOTS,
    Dots,
    Double,
    Integer,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    box,
    current,
    default,
    dimnames_of,
    field,
    inherits,
    is_factor,
    make_frame,
    make_matrix,
    names_of,
    row_count,
    set_attr,
    unsupported,
    warn,
)

from ...base.scipy_parts import special
from .accessors import weight_array
from .frame import model_frame_of_fit
from .missing_rows import for_all_rows


@generic("simulate")
def simulate(object: Value, nsim: int = 1, seed: Value = None, dots: Dots = NO_DOTS) -> Value:
    """New responses, drawn at random from a fitted model."""


def _gamma_shape(fit: Value) -> float:
    """The maximum-likelihood shape, by Newton's method from the deviance's estimate."""
    y, mu = as_doubles(field(fit, "y")), as_doubles(field(fit, "fitted.values"))
    w = weight_array(fit, "prior.weights")
    mean = as_float(field(fit, "deviance")) / as_float(field(fit, "df.residual"))
    shape = (6 + 2 * mean) / (mean * (6 + mean))
    fixed = np.log(y / mu) - y / mu + np.log(w) + 1
    for _ in range(10):
        slope = w @ (fixed + np.log(shape) - special.psi(w * shape))
        step = slope / (w @ (w * special.polygamma(1, w * shape) - 1 / shape))
        shape += step
        if abs(step) <= 2.0**-13:
            break
    return shape


@builtin(".simulateFamily")
def simulate_family(object: Value, nsim: int) -> Value:
    """Draw from the distribution of a generalised linear model's family."""
    name = field(field(object, "family"), "family")
    mu, w = as_doubles(field(object, "fitted.values")), weight_array(object, "prior.weights")
    count = nsim * len(mu)
    if name == "poisson":
        if (w != 1).any():
            warn("ignoring prior weights")
        return call("rpois", count, mu)
    if name == "Gamma":
        shape = _gamma_shape(object) * w
        return call("rgamma", count, shape=shape, rate=shape / mu)
    if name != "binomial":
        raise unsupported(f"simulation from the {name} family")
    if (w % 1).any():
        raise RError("cannot simulate from non-integer prior.weights")
    y = model_frame_of_fit(object).data[0]
    draws = as_array(call("rbinom", count, w, mu), Integer).reshape(nsim, -1)
    if is_factor(y):
        return List([Integer(row + 1, y.attrs) for row in draws])
    if as_array(y).ndim == 2:
        failures = (w - draws).astype(int)
        pairs = np.stack([draws, failures], axis=2)
        return List(
            [make_matrix(pair, names_of(field(object, "y")), dimnames_of(y)[1]) for pair in pairs]
        )
    return (draws / w).ravel()


def _draw(fit: Value, nsim: int) -> Value:
    family, mu = field(fit, "family"), as_doubles(call("fitted", fit))
    if family is not None and field(family, "family") != "gaussian":
        if field(family, "simulate") is None:
            raise RError(f"family '{field(family, 'family')}' not implemented")
        return call(field(family, "simulate"), fit, nsim)
    variance = as_doubles(call("deviance", fit)) / as_float(field(fit, "df.residual"))
    weights = np.nan_to_num(as_doubles(default(call("weights", fit), 1.0)), nan=1.0)
    noise = as_doubles(call("rnorm", nsim * len(mu), sd=np.sqrt(variance / weights)))
    return Double(np.tile(mu, nsim) + noise)


@builtin("simulate.lm")
def simulate_lm(object: Value, nsim: int = 1, seed: Value = None, dots: Dots = NO_DOTS) -> Value:
    """A data frame with a column for each simulated response."""
    if inherits(object, "mlm"):
        raise RError("simulate() is not yet implemented for multivariate lm()")
    workspace = current().global_env
    if workspace.get(".Random.seed") is None:
        call("runif", 1)
    state = before = workspace.get(".Random.seed")
    if seed is not None:
        call("set.seed", seed)
        state = set_attr(seed, "kind", call("as.list", call("RNGkind")))
    try:
        draws = box(_draw(object, nsim))
    finally:
        if seed is not None:
            workspace.set(".Random.seed", before)
    columns = (
        draws.data
        if isinstance(draws, List)
        else map(type(draws), np.split(draws.data, nsim) if nsim else ())
    )
    rows = names_of(call("fitted", object)) or []
    named = {
        f"sim_{at}": column if row_count(column) == len(rows) else for_all_rows(object, column)
        for at, column in enumerate(columns, 1)
    }
    return set_attr(make_frame(named, rows), "seed", state)
