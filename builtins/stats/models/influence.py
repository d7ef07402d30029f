"""How much each observation moves a fitted model."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import builtin, call, generic, int_option, write
from minir.values import (
    EPSILON,
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    List,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_int,
    as_strings,
    box,
    dimnames_of,
    field,
    fields,
    get_attr,
    inherits,
    make_array,
    make_list,
    make_matrix,
    row_count,
    unsupported,
)

from ...base.householder import QR, decompose
from ...base.printing import shown_digits
from ...base.scipy_parts import blas, special
from ...base.source_text import call_text
from .accessors import like, qr_lm, qr_of, variable_names_lm, weight_array, weighted_residuals
from .family import Family
from .glm_summary import dispersion_of, residual_array
from .lm import Fields, by_row, labelled, record
from .missing_rows import for_all_rows

_SMALL_FIT = 20_000


def _basis(qr: QR) -> Array:
    """R's own steps give its last bits, which a tibble of a balanced design's leverages shows."""
    return qr.qy(np.eye(len(qr.qr), qr.rank)) if qr.qr.size < _SMALL_FIT else qr.q()


def _leverages(q: Array, tol: float = 10 * EPSILON) -> Array:
    hat = sum((column * column for column in q.T), np.zeros(len(q)))
    return np.where(hat >= 1 - tol, 1, hat)


def _left_out_sigmas(e: Array, hat: Array, rank: int) -> Array:
    hat = by_row(hat, e)
    own = np.where(hat < 1, e * e / (1 - hat), 0)
    return np.sqrt(((e * e).sum(axis=0) - own) / (len(e) - rank - 1))


def _residual_sd(model: Value) -> Array:
    return np.sqrt(as_doubles(call("deviance", model)) / as_float(call("df.residual", model)))


def _diagnostics(model: Value, do_coef: bool) -> Fields:
    """`lm.influence`, and Pearson's residuals too for a generalised model."""
    if field(model, "rank") is None:
        qr_lm(model)  # Refuses what is not a linear model.
    is_glm = inherits(model, "glm")
    used = weight_array(model, "prior.weights" if is_glm else "weights") != 0
    e = (residual_array(model, "deviance") if is_glm else weighted_residuals(model))[used]
    if (sizes := np.abs(e)).min(initial=np.inf) < 100 * EPSILON * sizes.max(initial=0):
        e[sizes < 100 * EPSILON * np.median(sizes)] = 0
    template = field(model, "residuals")
    names, responses = get_attr(template, "dimnames") or List([get_attr(template, "names")]), None
    rows = box(names.data[0])
    if rows is not None and len(rows) > len(e):
        rows = Character(rows.data[used])
    # The deviance residuals of a saturated model have no names in R; Pearson's keep theirs.
    every_name, rows = rows, None if is_glm and not field(model, "df.residual") else rows
    if e.ndim > 1:
        responses = dimnames_of(template)[1]
    qr = qr_of(model) if as_int(field(model, "rank")) else decompose(np.empty((len(e), 0)))
    if len(qr.qr) != len(e):
        raise RError("non-NA residual length does not match cases used in fitting")
    q = _basis(qr)
    hat = _leverages(q)

    def padded(values: Value, filler: Value) -> Value:
        full = for_all_rows(model, values)
        if full is values:
            return values
        return like(np.where(np.isnan(as_array(full)), filler, as_array(full)), full)

    parts = {"hat": padded(labelled(hat, rows if e.ndim == 1 else None), 0)}
    if do_coef:
        columns = as_strings(variable_names_lm(model))

        slopes = blas().dtrsm(1.0, qr.r(), q.T).T if qr.rank else q
        misses = np.where(by_row(hat, e) < 1, e / (1 - by_row(hat, e)), 0)[:, None]
        if e.ndim == 1:
            parts["coefficients"] = padded(make_matrix(slopes * misses, rows, columns), 0)
        else:
            labels = (rows, columns, responses)
            parts["coefficients"] = make_array(slopes[..., None] * misses, labels)
    sigmas = labelled(_left_out_sigmas(e, hat, qr.rank), rows, responses)
    parts["sigma"] = padded(sigmas, _residual_sd(model)) if field(model, "na.action") else sigmas
    errors = labelled(e, rows, responses)
    if not is_glm and len(e) == row_count(template):
        errors = like(e, template)
    parts["wt.res"] = for_all_rows(model, errors)
    if is_glm:
        parts["pear.res"] = for_all_rows(
            model, labelled(residual_array(model, "pearson")[used], every_name)
        )
    return parts


@builtin("lm.influence")
def lm_influence(model: Value, do_coef: bool = True) -> Value:
    """Leverages, and the coefficients' change and residual spread with each row left out."""
    parts = _diagnostics(model, do_coef)
    parts.pop("pear.res", None)
    return record(parts)


@builtin("qr.influence")
def qr_influence(qr: Value, res: Value, tol: float = 10 * EPSILON) -> Value:
    """Leverages and left-out residual spreads, from a decomposition and residuals."""
    decomposition = QR.of(qr)
    hat, e = _leverages(_basis(decomposition), tol), as_array(res)
    sigmas = _left_out_sigmas(e, hat, decomposition.rank)
    return {"hat": hat, "sigma": sigmas.reshape(len(hat), -1)}


@builtin("hat")
def hat_of_matrix(x: Value, intercept: bool = True) -> Value:
    """The leverage of each row of a matrix of predictors."""
    if inherits(x, "qr"):
        return _leverages(_basis(QR.of(x)))
    columns = as_array(call("as.matrix", x))
    return _leverages(
        _basis(decompose(np.column_stack([np.ones((len(columns), +intercept)), columns])))
    )


@generic("influence", "dfbeta", "dfbetas")
def influence(model: Value, dots: Dots = NO_DOTS) -> Value:
    """How a fitted model changes when each observation is left out."""


@generic("hatvalues", "rstandard", "rstudent", "cooks.distance")
def diagnostic(model: Value, dots: Dots = NO_DOTS) -> Value:
    """Each observation's leverage, standardised or studentised residual, or Cook's distance.

    model: a fitted linear or generalised linear model.

    Example:
        fit <- lm(mpg ~ wt, data = mtcars)
        head(cbind(hatvalues(fit), rstandard(fit), rstudent(fit), cooks.distance(fit)))
    """


@builtin("influence.lm", "influence.glm")
def influence_lm(model: Value, do_coef: bool = True, dots: Dots = NO_DOTS) -> Value:
    """The basic quantities of regression diagnostics."""
    parts = _diagnostics(model, do_coef)
    renamed = {"wt.res": "dev.res"} if "pear.res" in parts else {}
    return record({renamed.get(name, name): value for name, value in parts.items()})


class _Influence:
    """The components of `influence`, as arrays."""

    def __init__(
        self, model: Value, given: Value, res: Value = MISSING, coef: bool = False
    ) -> None:
        self.parts = _diagnostics(model, coef) if given is MISSING else fields(given)
        self.template = self.parts.get("wt.res", self.parts.get("dev.res"))
        self.e = as_array(self.template if res is MISSING else res)
        self.hat = by_row(as_doubles(self.parts["hat"]), self.e)
        self.sigma = as_array(self.parts["sigma"])

    def pearson(self) -> Array:
        self.template = self.parts["pear.res"]
        return as_doubles(self.template)

    def result(self, values: Array) -> Value:
        return like(np.where(np.isinf(values), np.nan, values), self.template)


def _unrounded(model: Value, res: Value) -> Value:
    """The residuals to use; unlike those of `influence`, they keep their rounding noise."""
    is_plain = res is MISSING and not inherits(model, "glm")
    return call("weighted.residuals", model) if is_plain else res


@builtin("hatvalues.lm")
def hatvalues_lm(model: Value, infl: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """The diagonal of the hat matrix."""
    return _Influence(model, infl).parts["hat"]


@builtin("rstandard.lm")
def rstandard_lm(
    model: Value,
    infl: Value = MISSING,
    sd: Value = MISSING,
    type: Literal["sd.1", "predictive"] = "sd.1",
    dots: Dots = NO_DOTS,
) -> Value:
    """Residuals scaled to unit variance, or the errors of leave-one-out predictions."""
    i = _Influence(model, infl)
    spread = _residual_sd(model) if sd is MISSING else as_doubles(sd)
    return i.result(i.e / (spread * np.sqrt(1 - i.hat) if type == "sd.1" else 1 - i.hat))


@builtin("rstandard.glm")
def rstandard_glm(
    model: Value,
    infl: Value = MISSING,
    type: Literal["deviance", "pearson"] = "deviance",
    dots: Dots = NO_DOTS,
) -> Value:
    """Deviance or Pearson residuals scaled to unit variance."""
    i = _Influence(model, infl)
    e = i.pearson() if type == "pearson" else i.e
    return i.result(e / np.sqrt(dispersion_of(model) * (1 - i.hat)))


@builtin("rstudent.lm")
def rstudent_lm(
    model: Value, infl: Value = MISSING, res: Value = MISSING, dots: Dots = NO_DOTS
) -> Value:
    """Residuals scaled by the spread of the other observations."""
    i = _Influence(model, infl, res)
    return i.result(i.e / (i.sigma * np.sqrt(1 - i.hat)))


@builtin("rstudent.glm")
def rstudent_glm(model: Value, infl: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Williams's likelihood residuals."""
    i = _Influence(model, infl)
    pearson = i.pearson()
    values = np.sign(i.e) * np.sqrt(i.e**2 + i.hat * pearson**2 / (1 - i.hat))
    is_fixed = Family.of(field(model, "family")).has_known_dispersion
    return i.result(values if is_fixed else values / i.sigma)


@builtin("cooks.distance.lm", "cooks.distance.glm")
def cooks_distance(
    model: Value,
    infl: Value = MISSING,
    res: Value = MISSING,
    sd: float | Missing = MISSING,
    hat: Value = MISSING,
    dots: Dots = NO_DOTS,
    dispersion: float | Missing = MISSING,
) -> Value:
    """Cook's measure of how far the fitted values move when each observation is left out."""
    i = _Influence(model, infl, _unrounded(model, res))
    e, leverage = i.e, i.hat if hat is MISSING else as_doubles(hat)
    if inherits(model, "glm"):
        e = i.pearson() if res is MISSING else e
        variance = dispersion_of(model) if dispersion is MISSING else dispersion
    else:
        variance = (_residual_sd(model) if sd is MISSING else sd) ** 2
    rank = as_int(field(model, "rank"))
    return i.result((e / (1 - leverage)) ** 2 * leverage / (variance * rank))


@builtin("dffits")
def dffits(model: Value, infl: Value = MISSING, res: Value = MISSING) -> Value:
    """The scaled change in each fitted value when its observation is left out."""
    i = _Influence(model, infl, _unrounded(model, res))
    return i.result(i.e * np.sqrt(i.hat) / (i.sigma * (1 - i.hat)))


@builtin("covratio")
def covratio(model: Value, infl: Value = MISSING, res: Value = MISSING) -> Value:
    """How the volume of the estimates' covariance changes when each observation is left out."""
    i = _Influence(model, infl, res)
    n, p = len(qr_of(model).qr), as_int(field(model, "rank"))
    student = as_array(i.result(i.e / (i.sigma * np.sqrt(1 - i.hat))))
    return like(1 / ((1 - i.hat) * ((n - p - 1 + student**2) / (n - p)) ** p), i.template)


@builtin("dfbeta.lm")
def dfbeta(model: Value, infl: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """The change in each coefficient when each observation is left out."""
    return _Influence(model, infl, coef=True).parts["coefficients"]


@builtin("dfbetas.lm")
def dfbetas(model: Value, infl: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """The change in each coefficient when each observation is left out, in standard errors."""
    i = _Influence(model, infl, coef=True)
    spread = np.linalg.norm(qr_of(model).r_inverse(), axis=1)
    moves = i.parts["coefficients"]
    scales = i.sigma[:, None] * (spread if i.sigma.ndim == 1 else spread[:, None])
    return like(as_array(moves) / scales, moves)


@builtin("influence.measures")
def influence_measures(model: Value, infl: Value = MISSING) -> Value:
    """A table of the usual measures of influence, with the large ones marked."""
    if inherits(model, "mlm"):
        raise unsupported("influence.measures() for several responses")
    infl = influence_lm(model) if infl is MISSING else infl
    moves, hat = dfbetas(model, infl), as_doubles(field(infl, "hat"))
    rows, names = dimnames_of(moves)
    k, n = as_int(field(model, "rank")), np.count_nonzero(hat > 0)
    if n <= k:
        raise RError("too few cases i with h_ii > 0), n < k")
    fits, ratios, cooks = (as_doubles(f(model, infl)) for f in (dffits, covratio, cooks_distance))
    ratios = np.where(hat == 0, 1, ratios)
    table = np.column_stack([as_array(moves), fits, ratios, cooks, hat])
    marks = [
        np.abs(as_array(moves)) > 1,
        np.abs(fits) > 3 * np.sqrt(k / (n - k)),
        np.abs(1 - ratios) > 3 * k / (n - k),
        special.fdtr(k, n - k, cooks) > 0.5,
        hat > 3 * k / n,
    ]
    plain = ["1_" if name == "(Intercept)" else name for name in names or ()]
    short = as_strings(call("abbreviate", Character(plain)))
    columns = [*(f"dfb.{name}" for name in short), "dffit", "cov.r", "cook.d", "hat"]
    parts = {
        "infmat": make_matrix(table, rows, columns),
        "is.inf": make_matrix(np.column_stack(marks), rows, columns),
        "call": field(model, "call"),
    }
    return make_list(parts, "infl")


def _write_title(title: str, x: Value) -> None:
    write(f"{title} of\n\t {call_text(field(x, 'call')).replace(chr(10), ' ')} :\n")


@builtin("print.infl", visible=False)
def print_infl(x: Value, digits: int | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print the measures of influence, with a star on each influential row."""
    _write_title("Influence measures", x)
    write("\n")
    stars = np.where(as_array(field(x, "is.inf")).any(axis=1), "*", " ")
    digits = shown_digits(digits, 4)
    call("print", call("data.frame", field(x, "infmat"), inf=stars), dots, digits=digits)
    return x


@builtin("summary.infl", visible=False)
def summary_infl(object: Value, digits: int | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print the rows that some measure marks as influential."""
    _write_title("Potentially influential observations", object)
    marks = as_array(field(object, "is.inf")) > 0
    rows = marks.any(axis=1)
    if not rows.any():
        write("NONE\n")
        return np.empty(0)
    write("\n")
    table = call("[", field(object, "infmat"), rows, MISSING, drop=False)
    digits = max(2, int_option("digits") - 5) if digits is MISSING else digits
    texts = as_array(call("format", call("round", table, digits)), Character)
    texts = texts + np.where(marks[rows], "_*", "").astype("O")
    call("print", make_matrix(texts, *dimnames_of(table)), quote=False)
    return table
