"""What the diagnostic tests share: the regression to test, and the result."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from minir.runtime import Context, call
from minir.values import (
    Array,
    Double,
    RError,
    Value,
    as_doubles,
    as_strings,
    field,
    get_attr,
    inherits,
    is_atomic,
    make_list,
    make_named,
    unsupported,
)

from ..base.householder import decompose
from ..stats.models.design import build_design, design_of
from ..stats.models.frame import model_frame, model_frame_of_fit


class Regression(NamedTuple):
    x: Array
    y: Array
    names: list[str]
    frame: Value

    @classmethod
    def of(cls, model: Value, data: Value = None, order_by: Value = None) -> Regression:
        """The regression of a formula or a fitted model, with its rows sorted if asked."""
        if inherits(model, "formula"):
            frame = model_frame(model, data)
            design = build_design(get_attr(frame, "terms"), frame)
        elif is_atomic(model):
            hint = "Give the fitted model, not its residuals."
            raise RError("$ operator is invalid for atomic vectors", hint=hint)
        else:
            frame, design = model_frame_of_fit(model), design_of(model)
        if as_doubles(frame.data[0]).size != len(design.x):
            raise unsupported("a test of a model whose response has several columns")
        regression = cls(design.x, as_doubles(frame.data[0]), design.names, frame)
        if order_by is None:
            return regression
        order = row_order(order_by, data)
        if len(order) > len(regression.y):
            raise RError("subscript out of bounds")
        return regression.rows(order)

    def rows(self, chosen: Array | slice) -> Regression:
        return self._replace(x=self.x[chosen], y=self.y[chosen])

    def fit(self) -> Value:
        return call("lm", call("as.formula", "y ~ 0 + x"), data={"y": self.y, "x": self.x})

    def residuals(self) -> Array:
        return decompose(self.x).resid(self.y)

    def rss(self) -> float:
        residuals = self.residuals()
        return residuals.dot(residuals)


def prior_weights(model: Value) -> Value:
    return field(model, "prior.weights" if inherits(model, "glm") else "weights")


def formula_matrix(formula: Value, data: Value) -> Array:
    frame = model_frame(formula, data)
    return build_design(get_attr(frame, "terms"), frame).x


def row_names(frame: Value) -> list[str]:
    return list(as_strings(call("row.names", frame)))


def row_order(order_by: Value, data: Value) -> Array:
    """The order of a variable, or of the last column that a formula makes."""
    is_formula = inherits(order_by, "formula")
    keys = formula_matrix(order_by, data)[:, -1] if is_formula else as_doubles(order_by)
    return np.argsort(keys, kind="stable")


def result(
    ctx: Context,
    method: str,
    statistic: tuple[str, float],
    df: dict[str, float],
    p: Value,
    alternative: str | None = None,
) -> Value:
    """An object of class "htest", with its fields in this package's order."""
    parts = {
        "statistic": make_named(Double([statistic[1]]), [statistic[0]]),
        "parameter": make_named(list(df.values()), list(df)) if df else None,
        "method": method,
        "alternative": alternative,
        "p.value": p if isinstance(p, Double) else float(p),
        "data.name": ctx.label("formula"),
    }
    return make_list({name: part for name, part in parts.items() if part is not None}, "htest")
