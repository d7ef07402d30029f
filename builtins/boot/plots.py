"""Plots of bootstrap replicates and of a model's diagnostics."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import (
    builtin,
    call,
    invisible,
    visible,
)
from minir.values import (
    NO_DOTS,
    Dots,
    Double,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_str,
    default,
    field,
    length_of,
    row_count,
    unsupported,
    wrap,
)

from ..graphics.forwarding import forward, only, with_defaults
from ..stats.models.accessors import weight_array
from ..stats.models.tables import formatted
from .regressions import glm_diag
from .resampling import all_equal, boot_array

_JACKKNIFE_CHANCES = (0.05, 0.1, 0.16, 0.5, 0.84, 0.9, 0.95)


@builtin("plot.boot", visible=False)
def plot_boot(
    x: Value,
    index: int = 1,
    t0: Value = None,
    t: Value = None,
    jack: bool = False,
    qdist: Literal["norm", "chisq"] = "norm",
    nclass: int | None = None,
    df: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """A histogram and a quantile plot of the replicates."""
    own = only(dots, "L", "useJ", "stinf", "alpha")
    dots = dots.without(*own.names)
    if t is None:
        t, t0 = (
            as_array(field(x, "t"))[:, index - 1],
            default(t0, as_doubles(field(x, "t0"))[index - 1]),
        )
    values = np.sort(as_doubles(wrap(t)))
    values = values[np.isfinite(values)]
    if all_equal(values):
        call("print", f"All values of t* are equal to  {as_str(float(values.mean()))}")
        return x
    width = np.ptp(values) / (nclass or min(max(math.ceil(len(values) / 25), 10), 100))
    origin = values[0] if t0 is None else as_float(wrap(t0))
    edges = origin + width * np.arange(
        np.floor((values[0] - origin) / width), np.ceil((values[-1] - origin) / width) + 1
    )
    old, chances = forward("par", mfrow=(1, 2)), np.arange(1, len(values) + 1) / (len(values) + 1)
    if jack:
        call("layout", np.array([[1, 2], [3, 3]]))
    forward("hist", values, breaks=edges, probability=True, xlab="t*", main="Histogram of t")
    forward("abline", v=t0, lty=2)
    if qdist == "norm":
        forward(
            "plot",
            call("qnorm", chances),
            values,
            dots,
            xlab="Quantiles of Standard Normal",
            ylab="t*",
        )
        forward("abline", values.mean(), values.std(ddof=1), lty=2)
    else:
        df = default(df, float(values.mean()))
        forward(
            "plot",
            call("qchisq", chances, df),
            values,
            dots,
            xlab=f"Quantiles of Chi-squared({formatted(df, 3)})",
            ylab="t*",
        )
        forward("abline", 0, 1, lty=2)
    if jack:
        call("boot::jack.after.boot", x, own, t=t)
    call("par", old)
    return x


@builtin("jack.after.boot", visible=False)
def jackknife_after_bootstrap(
    boot_out: Value,
    index: int = 1,
    t: Value = None,
    L: Value = None,
    useJ: bool = True,
    stinf: bool = True,
    alpha: Value = None,
    main: Value = "",
    ylab: Value = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Quantiles of the replicates that lack each row, against that row's influence."""
    values = as_array(field(boot_out, "t"))[:, index - 1] if t is None else as_doubles(t)
    finite, chances = np.isfinite(values), as_doubles(default(alpha, Double(_JACKKNIFE_CHANCES)))
    values, absent = values[finite], as_array(boot_array(boot_out))[finite].T == 0
    if not absent.any(1).all():
        raise RError("some row is in every resample: use more replicates")
    means = absent @ values / absent.sum(1)
    if useJ:
        influence = (len(means) - 1) * (means.mean() - means)
    else:
        influence = as_doubles(L or call("boot::empinf", boot_out, index=index, t=t))
    influence = influence / (influence.std(ddof=1) if stinf else 1)
    curves = np.array([np.quantile(values[rows], chances) for rows in absent]) - means[:, None]
    order, gap = np.argsort(influence), np.ptp(curves) / 17
    kind = "standardized " * stinf + ("jackknife" if useJ else "empirical influence")
    shown = ", ".join(f"{100 * chance:g}" for chance in chances)
    titles = {"xlab": f"{kind} value", "ylab": default(ylab, f"{shown} %-iles of (T*-t)")}
    ends = (curves.min() - 5 * gap, curves.max() + 1.5 * gap)
    style = {"type": "b", "pch": "*", "lty": 1, "col": 1, "main": main, "ylim": ends}
    forward("matplot", influence[order], curves[order], with_defaults(dots, **titles, **style))
    forward("abline", h=np.quantile(values, chances) - values.mean(), lty=2)
    heights = curves.min() - gap * (1 + np.arange(len(order)) % 5)
    forward("text", influence[order], heights, order + 1, cex=0.5)


@builtin("glm.diag.plots", visible=None)
def glm_diag_plots(
    glmfit: Value,
    glmdiag: Value = None,
    subset: Value = None,
    iden: bool = False,
    labels: Value = None,
    ret: bool = False,
) -> Value:
    """Four plots of a model's residuals and Cook's distances."""
    if iden:
        raise unsupported("identifying points")
    parts = wrap(glm_diag(glmfit)) if glmdiag is None else glmdiag
    jackknife, deviance, cook, hat = (
        as_doubles(field(parts, n)) for n in ("res", "rd", "cook", "h")
    )
    used = weight_array(glmfit, "prior.weights") != 0
    eta, spare = as_doubles(field(glmfit, "linear.predictors"))[used], len(hat) - 2 * hat.sum()
    old = forward("par", mfrow=(2, 2))
    forward("plot", eta, jackknife, xlab="Linear predictor", ylab="Residuals")
    titles = {"xlab": "Ordered deviance residuals", "ylab": "Quantiles of standard normal"}
    forward("plot", call("qnorm", call("ppoints", len(hat))), np.sort(deviance), **titles)
    forward("abline", 0, 1, lty=2)
    forward("plot", hat / (1 - hat), cook, xlab="h/(1-h)", ylab="Cook statistic")
    forward("abline", h=8 / spare, v=2 * hat.sum() / spare, lty=2)
    cases = call("[", np.arange(row_count(field(glmfit, "data")) or len(hat)) + 1, subset)
    cases = np.arange(len(hat)) + 1 if length_of(cases) != len(hat) else cases
    forward("plot", cases, cook, xlab="Case", ylab="Cook statistic")
    forward("abline", h=8 / spare, lty=2)
    call("par", old)
    return visible(parts) if ret else invisible(None)
