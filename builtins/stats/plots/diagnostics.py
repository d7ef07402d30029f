"""The diagnostic plots of a linear or generalised linear model."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from minir.runtime import Builtin, call, message
from minir.values import (
    MISSING,
    Array,
    Character,
    Dots,
    Double,
    Expression,
    Symbol,
    Value,
    as_doubles,
    as_float,
    as_strings,
    default,
    field,
    fields,
    given_or,
    inherits,
    is_character,
    is_factor,
    levels_of,
    make_call,
    warn,
    wrap,
)

from ...graphics.canvas import canvas
from ...graphics.forwarding import forward
from ...grDevices.coordinates import finite_range
from ..models.missing_rows import unpadded
from ..models.tables import formatted

LEVERAGE = make_call("[", Symbol("h"), Symbol("ii"))


class Diagnostics:
    """One fit's residuals and influence, and the six plots of them."""

    def __init__(self, fit: Value, labels: Value, dots: Dots, settings: dict[str, Value]) -> None:
        self.fit, self.dots, self.settings = fit, dots, settings
        self.general = inherits(fit, "glm")
        weights = call("weights", fit)
        residuals = call("residuals", fit, type="pearson" if self.general else MISSING)
        self.kept = np.isfinite(as_doubles(residuals))
        if weights is not None:
            self.kept &= as_doubles(weights) != 0
        self.residuals, self.fitted = (
            as_doubles(residuals)[self.kept],
            as_doubles(call("predict", fit))[self.kept],
        )
        labels = default(
            given_or(labels, call("names", residuals)), wrap(np.arange(1, len(self.kept) + 1))
        )
        self.labels = call("[", labels, self.kept)
        self.fitted_title = "Predicted values" if self.general else "Fitted values"
        self.residual_title = "Std. Pearson resid." if self.general else "Standardized residuals"

    def per_case(self, function: str, **arguments: Value) -> Array:
        return as_doubles(call(function, unpadded(self.fit), **arguments))

    @cached_property
    def leverage(self) -> Array:
        return self.per_case("hatvalues")

    @cached_property
    def cook(self) -> Array:
        return self.per_case("cooks.distance")

    @cached_property
    def exact(self) -> Array:
        return self.announce_exact()

    def announce_exact(self) -> Array:
        """The cases that the model passes through, whatever their values."""
        if len(cases := np.flatnonzero(self.leverage >= 1) + 1):
            listing = ", ".join(map(str, cases))
            warn(f"not plotting observations with leverage one:\n  {listing}", None)
        return self.leverage >= 1

    def standardized(self, kind: str = "pearson") -> Array:
        values = self.per_case("rstandard", type=kind if self.general else MISSING)
        return np.where(self.exact, np.nan, values)

    def extended(self, values: Array) -> Value:
        return call(
            "extendrange",
            r=Double(finite_range(values)),
            f=self.settings["extend"] if self.settings["count"] else 0,
        )

    def frame(self, x: Array, y: Array, **arguments: Value) -> None:
        forward(
            "plot", x, y, self.dots, **({"main": self.settings["main"], "type": "n"} | arguments)
        )

    def panel(self, x: Array, y: Array) -> None:
        if self.settings["panel"] is not None:
            forward(self.settings["panel"], x, y, self.dots)
        elif self.settings["smooth"]:
            forward(
                "panel.smooth",
                x,
                y,
                self.dots,
                iter=default(self.settings["iterations"], 0 if self.general else 3),
            )
        else:
            forward("points", x, y, self.dots)

    def mark(self, x: Array, y: Array, by: Array, above: bool = False) -> None:
        """Label the most extreme cases."""
        worst = np.argsort(-np.abs(by), kind="stable")[: self.settings["count"]]
        if len(worst):
            right = x[worst] > canvas().limits("x").mean()
            pos = 3 if above else as_doubles(self.settings["sides"])[right.astype(int)]
            labels = call("[", self.labels, worst + 1)
            forward(
                "text",
                x[worst],
                y[worst],
                labels,
                cex=self.settings["cex"],
                xpd=True,
                pos=pos,
                offset=0.25,
            )

    def against_fitted(self) -> None:
        title = "Pearson Residuals" if self.general else "Residuals"
        self.frame(
            self.fitted,
            self.residuals,
            xlab=self.fitted_title,
            ylab=title,
            ylim=self.extended(self.residuals),
        )
        self.panel(self.fitted, self.residuals)
        self.mark(self.fitted, self.residuals, self.residuals)
        forward("abline", h=0, lty=3, col="gray")

    def quantiles(self) -> None:
        values, title = self.standardized("deviance"), self.residual_title
        scores = as_doubles(field(call("qqnorm", values, plot_it=False), "x"))

        def quantile(p: Value) -> Value:
            return call("qnorm", (1 + as_doubles(p)) / 2 if self.general else p)

        if self.general:
            values, title = np.abs(values), "|Std. Deviance resid.|"
            shares = call("pnorm", field(call("qqnorm", values, plot_it=False), "x"))
            scores = as_doubles(quantile(shares))
        low, high = finite_range(values)
        self.frame(
            scores,
            values,
            type="p",
            xlab="Theoretical Quantiles",
            ylab=title,
            ylim=(low, high + 0.075 * (high - low)),
        )
        if self.settings["qqline"]:
            forward("qqline", values, distribution=Builtin(quantile), lty=3, col="gray50")
        self.mark(scores, values, values)

    def spread(self) -> None:
        roots = np.sqrt(np.abs(self.standardized()))
        title = make_call("sqrt", make_call("abs", self.residual_title))
        self.frame(
            self.fitted,
            roots,
            xlab=self.fitted_title,
            ylab=Expression([title]),
            ylim=(0, np.nanmax(roots)),
        )
        self.panel(self.fitted, roots)
        self.mark(self.fitted, roots, roots)

    def distances(self) -> None:
        cases = np.arange(1.0, len(self.cook) + 1)
        self.frame(
            cases,
            self.cook,
            type="h",
            xlab="Obs. number",
            ylab="Cook's distance",
            ylim=(0, 1.075 * np.nanmax(self.cook)),
        )
        self.mark(cases, self.cook, self.cook, above=True)

    def against_levels(self, values: Array) -> bool:
        """With constant leverage, residuals go against the combinations of the factors."""
        frame = call("model.frame", self.fit)
        factors = [
            (name, call("as.factor", column))
            for name, column in list(fields(frame).items())[1:]
            if is_factor(column) or is_character(column)
        ]
        if not factors:
            message(
                f"hat values (leverages) are all = {formatted(float(self.leverage.mean()))}\n"
                " and there are no factor predictors; no plot no. 5"
            )
            return False
        places, total = np.zeros(len(values)), 1
        for _, column in factors:
            places = places * len(levels_of(column)) + as_doubles(column)[: len(values)] - 1
            total *= len(levels_of(column))
        name, first = factors[0][0], levels_of(factors[0][1])
        block = total / len(first)
        self.frame(
            places,
            values,
            xlim=(-0.5, total - 0.5),
            ylim=self.extended(values),
            xaxt="n",
            xlab="Factor Level Combinations",
            ylab=self.residual_title,
        )
        forward("axis", 1, at=block * (np.arange(len(first)) + 0.5) - 0.5, labels=Character(first))
        forward("mtext", f"{name} :", side=1, line=0.25, adj=-0.05)
        forward("abline", v=block * np.arange(len(first) + 1) - 0.5, col="gray", lty="F4")
        self.panel(places, values)
        forward("abline", h=0, lty=3, col="gray")
        self.mark(places, values, self.cook)
        return True

    def against_leverage(self, values: Array) -> None:
        leverage, state = np.where(self.leverage >= 1, np.nan, self.leverage), canvas()
        self.frame(
            leverage,
            values,
            xlim=(0, np.nanmax(leverage)),
            ylim=self.extended(values),
            xlab="Leverage",
            ylab=self.residual_title,
        )
        self.panel(leverage, values)
        forward("abline", h=0, v=0, lty=3, col="gray")
        levels, pen = as_doubles(self.settings["levels"]), self.settings["pen"]
        if len(levels):
            h = np.linspace(
                min(np.nanmin(leverage), np.nanmax(leverage) / 100),
                min(state.ends("x")[1], 0.99),
                101,
            )
            contours = np.sqrt(np.outer(levels * as_float(field(self.fit, "rank")), (1 - h) / h))
            for contour in (*contours, *-contours):
                forward("lines", h, contour, **pen)
            if self.settings["legend"] is not None:
                key = {
                    "x": "bottomleft",
                    "legend": "Cook's distance",
                    "text.col": pen["col"],
                    "bty": "n",
                    "x.intersp": 0.25,
                    "y.intersp": 0.125,
                }
                forward("legend", **(key | pen | fields(self.settings["legend"])))
            at, labels = (
                np.append(-contours[:, -1], contours[:, -1]),
                Character(as_strings(Double(levels)) * 2),
            )
            forward(
                "axis",
                4,
                at=at,
                labels=labels,
                mgp=(0.25, 0.25, 0),
                las=2,
                tck=0,
                cex_axis=self.settings["cex"],
                col_axis=pen["col"],
            )
        self.mark(leverage, values, self.cook)

    def distance_against_leverage(self) -> None:
        odds = np.where(self.announce_exact(), np.nan, self.leverage / (1 - self.leverage))
        self.frame(
            odds,
            self.cook,
            xlim=(0, np.nanmax(odds)),
            ylim=(0, 1.025 * np.nanmax(self.cook)),
            xaxt="n",
            xlab=Expression([make_call("*", "Leverage  ", LEVERAGE)]),
            ylab="Cook's distance",
        )
        self.panel(odds, self.cook)
        ticks = as_doubles(call("pretty", self.leverage))
        forward("axis", 1, at=ticks / (1 - ticks), labels=ticks)
        rank, (_, right, _, top) = as_float(field(self.fit, "rank")), canvas().par["usr"]
        for size in as_doubles(call("pretty", np.sqrt(rank * self.cook / odds), 5)).tolist():
            slope = size**2 / rank
            forward("abline", 0, slope, lty=2)
            x, side = (right, 4) if slope * right < top else (top / slope, 3)
            forward(
                "text",
                x,
                slope * x,
                f"{size:g}",
                pos=side,
                offset=0.1,
                xpd=True,
                cex=self.settings["cex"],
            )
        self.mark(odds, self.cook, self.cook)
