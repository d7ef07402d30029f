"""Tables of models' estimates, with their intervals or side by side."""

from __future__ import annotations

import math
import re

import numpy as np

from minir.runtime import Context, builtin, call, int_option, muffling, write
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Character,
    Dots,
    RError,
    Value,
    as_array,
    as_strings,
    field,
    inherits,
    is_matrix,
    keep_attrs,
    make_matrix,
    names_of,
    set_attrs,
    unsupported,
)

from ..base.language.frames import refuse
from ..stats.models.expansion import code_text
from ..stats.models.intervals import (
    chosen_names,
    wald_intervals,
)
from ..stats.models.tables import coefficient_table
from .hypotheses import estimates_of, supplied_covariance


@builtin("Confint")
def confint_with_estimates(
    ctx: Context,
    object: Value,
    estimate: bool = True,
    parm: Value = MISSING,
    level: float = 0.95,
    vcov_: Value = None,
    dots: Dots = NO_DOTS,
    exponentiate: bool = False,
) -> Value:
    """Confidence intervals beside their estimates."""
    if inherits(object, "glm", "polr"):
        refuse(dots, "dispersion", "thresholds", "type")
    if (covariance := supplied_covariance(object, dots.get("vcov.", vcov_))) is None:
        with muffling("message"):
            ends = call("confint", object, dots, parm=parm, level=level)
    else:
        source = (
            ctx.expr("vcov") if "vcov." not in dots.names else dots.exprs[dots.names.index("vcov.")]
        )
        write(f"Standard errors computed by {code_text(source)} \n")
        ends = wald_intervals(
            call("coef", object),
            covariance,
            parm,
            level,
            math.inf if inherits(object, "glm") else call("df.residual", object),
        )
    estimates = field(object, "t0", call("coef", object))
    if not is_matrix(ends):
        chosen = chosen_names(names_of(estimates) or [], parm)
        ends = make_matrix(as_array(ends)[None], chosen, names_of(ends))
    if inherits(object, "polr") and parm is MISSING and covariance is None:
        cuts, estimates = field(object, "zeta"), call("c", estimates, field(object, "zeta"))
        ends = call("rbind", ends, wald_intervals(cuts, call("vcov", object), MISSING, level))
    if estimate:
        kept = keep_attrs(ends, ("type", "class")) or {}
        ends = call("cbind", Estimate=call("[", estimates, call("rownames", ends)), **{"": ends})
        ends = set_attrs(ends, kept)
    if exponentiate:
        write("\nExponentiated Coefficients and Confidence Bounds\n")
    return call("exp", ends) if exponentiate else ends


@builtin("compareCoefs", visible=False)
def compare_coefs(
    dots: Dots,
    se: bool = True,
    zvals: bool = False,
    pvals: bool = False,
    print: bool = True,
    digits: int = 3,
) -> Value:
    """Print several models' coefficients side by side."""
    if "vcov." in dots.names:
        raise unsupported("'vcov.' in compareCoefs()")
    fits = [estimates_of(model) for model in dots.values]
    names = list(dict.fromkeys(name for _, _, own in fits for name in own))
    if not names:
        raise RError("there are no coefficients to compare")
    numbers = np.full((len(names), len(fits), 4), NA_REAL)
    for at, (beta, covariance, own) in enumerate(fits):
        numbers[[names.index(name) for name in own], at] = as_array(
            coefficient_table(
                beta, np.where(np.isnan(beta), beta, np.sqrt(covariance.diagonal())), own
            )
        )
    wanted, titles = (
        np.flatnonzero([True, se, zvals, pvals]).tolist(),
        [name or f"Model {at + 1}" for at, name in enumerate(dots.names)],
    )
    texts = np.full((len(names), 5, len(fits)), "", object)
    texts[:, 3] = np.reshape(
        as_strings(call("format.pval", numbers[:, :, 3].ravel(), digits=2)), (len(names), -1)
    )
    for name, cells, own in zip(names, numbers, texts, strict=True):
        sizes = np.abs(shown := cells.T[: 1 + se])
        places = digits - 1 - np.floor(np.log10(sizes[sizes > 0].min(initial=math.inf)))
        shown = call("round", shown, max(1.0, places))
        own[: 1 + se] = as_array(call("format", shown, digits=digits), Character)
        own[2] = [f"{z:.2f}" for z in cells[:, 2]]
        own[:, (absent := np.isnan(cells[:, 0]))] = ""
        own[0, absent & [name in fit[2] for fit in fits]] = "aliased"
    lines = wanted + [4] * (len(wanted) > 1)
    rows = [(name, "SE", "z", "Pr(>|z|)", "")[line] for name in names for line in lines]
    if print:
        write("Calls:\n")
        for at, model in enumerate(dots.values):
            text = f"{at + 1}: " * (len(fits) > 1) + code_text(call("getCall", model))
            room = int_option("width") - 4
            write(
                "\n  ".join(re.findall(rf".{{1,{room}}}$|.{{0,{room - 1}}}[ ,]|\S+", text)) + "\n"
            )
        write("\n")
        table = make_matrix(texts[:, lines].reshape(-1, len(fits)), rows, titles)
        call("print", table, quote=False, right=True)
    spaced = np.concatenate((numbers, np.full((len(names), len(fits), 1), NA_REAL)), axis=2)
    return make_matrix(spaced.swapaxes(1, 2)[:, lines].reshape(-1, len(fits)), rows, titles)
