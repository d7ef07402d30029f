"""The transformations of continuous scales."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import Array, Value, as_doubles, as_str, field, make_list, unsupported


class Transform(NamedTuple):
    name: str
    forward: Callable[[Array], Array]
    inverse: Callable[[Array], Array]
    base: float = 0
    """Of a logarithm."""
    lowest: float = -math.inf


def _same(x: Array) -> Array:
    return x


def _through(function: str) -> Callable[[Array], Array]:
    return lambda x: as_doubles(call(function, x))


_TRANSFORMS = {
    "identity": Transform("identity", _same, _same),
    "reverse": Transform("reverse", np.negative, np.negative),
    "log10": Transform("log-10", np.log10, lambda x: 10.0**x, 10, 1e-100),
    "log2": Transform("log-2", np.log2, np.exp2, 2, 1e-100),
    "log": Transform("log-2.718282", np.log, np.exp, math.e, 1e-100),
    "log1p": Transform("log1p", np.log1p, np.expm1, 0, -1 + 1e-15),
    "sqrt": Transform("sqrt", np.sqrt, lambda x: np.maximum(x, 0) ** 2, 0, 0),
    "exp": Transform("power-2.718282", np.exp, np.log),
    "reciprocal": Transform("reciprocal", np.reciprocal, np.reciprocal),
    "asinh": Transform("asinh", np.arcsinh, np.sinh),
    "pseudo_log": Transform("pseudo_log", lambda x: np.arcsinh(x / 2), lambda x: 2 * np.sinh(x)),
    "logit": Transform("prob-logis", _through("qlogis"), _through("plogis")),
    "probit": Transform("prob-norm", _through("qnorm"), _through("pnorm")),
}


def find_transform(given: Value) -> Transform:
    """The transformation of a name, or of an object such as `log2_trans()`."""
    name = "identity" if given is None else as_str(field(given, "name", given))
    if name not in _TRANSFORMS:
        raise unsupported(f'the transformation "{name}"')
    return _TRANSFORMS[name]


@builtin(
    "log10_trans",
    "log2_trans",
    "log_trans",
    "log1p_trans",
    "sqrt_trans",
    "reverse_trans",
    "identity_trans",
    "logit_trans",
    "probit_trans",
    "exp_trans",
    "pseudo_log_trans",
    "transform_log10",
    "transform_log2",
    "transform_log",
    "transform_log1p",
    "transform_sqrt",
    "transform_reverse",
    "transform_identity",
    "transform_logit",
    "transform_probit",
    "transform_exp",
    "transform_pseudo_log",
)
def named_transform(ctx: Context) -> Value:
    """A transformation for the `transform` argument of a scale."""
    return make_list(
        {"name": ctx.generic.removeprefix("transform_").removesuffix("_trans")}, "transform"
    )
