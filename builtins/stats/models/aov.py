"""The analysis of variance of designed experiments, in one or several error strata."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin, call, call_with, force, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Call,
    Character,
    Dots,
    LazyDots,
    RError,
    Symbol,
    Value,
    as_array,
    as_doubles,
    as_int,
    as_strings,
    dimnames_of,
    explicit_class,
    field,
    fields,
    get_attr,
    inherits,
    is_call,
    is_factor,
    make_call,
    make_list,
    make_matrix,
    set_attrs,
    set_class,
    warn,
)

from ...base.householder import decompose
from ...base.source_text import call_text
from .accessors import qr_of, weighted_residuals
from .anova import check_response, effects_by_term
from .design import Design, build_design
from .formula import formula_env, make_formula
from .frame import model_frame, model_offset
from .lm import (
    Fields,
    by_row,
    fit_frame,
    frame_response,
    least_squares,
    lm_classes,
    qr_object,
    record,
    response_array,
)
from .missing_rows import describe_left_out
from .tables import formatted
from .terms import has_intercept, keep_terms, structure_of, term_labels, terms_formula, to_terms
from .variables import predictor_levels

_MANY_ROWS = 400


def _classes(parts: Fields) -> tuple[str, ...]:
    classes = lm_classes(parts)
    return ("maov", "aov", *classes) if "mlm" in classes else ("aov", *classes)


def error_model(terms: Value) -> tuple[Value, Value]:
    """The terms without `Error(...)`, and the terms of the error model."""
    variables = get_attr(terms, "variables").args
    at = next(at for at, variable in enumerate(variables) if is_call(variable, "Error"))
    kept = [number for number, term in enumerate(structure_of(terms).terms) if at not in term]
    inner = variables[at].args[0]
    right = inner if has_intercept(terms) else make_call("-", inner, 1.0)
    strata = terms_formula(make_formula((terms.args[0], right), formula_env(terms)))
    return keep_terms(terms, kept), strata


def stratified_frame(terms: Value, data: Value, **arguments: Value) -> Value:
    """One model frame for both the treatments and the error strata."""
    treatments, strata = error_model(terms)
    right = make_call("+", treatments.args[-1], strata.args[-1])
    both = make_formula((terms.args[0], right), formula_env(terms))
    return model_frame(both, data, drop_unused_levels=True, **arguments)


def _tells_rows_apart(strata: Value, frame: Value) -> bool:
    """Whether each cell of the last error term holds at most one row."""
    structure = structure_of(strata)
    factors = [field(frame, structure.names[at]) for at in structure.terms[-1]]
    if not all(is_factor(field(frame, name)) for name in structure.names[1:]):
        return False
    cells = np.column_stack([factor.data for factor in factors])
    return len(np.unique(cells, axis=0)) == len(cells)


def _fit_strata(terms: Value, frame: Value, contrasts: Value, made_by: Value) -> Value:
    treatments, strata = error_model(terms)
    y, responses = response_array(frame_response(frame))
    if (offset := model_offset(frame)) is not None:
        y = y - by_row(as_doubles(offset), y)
    # Helmert contrasts make the strata of a balanced design orthogonal to each other.
    columns = fields(frame)
    names = structure_of(strata).names[1:]
    coded = [n for n in names if is_factor(columns[n]) or type(columns[n]) is Character]
    coding, labels = make_list(dict.fromkeys(coded, "contr.helmert")), term_labels(strata)
    if len(y) > _MANY_ROWS and len(labels) > 1 and _tells_rows_apart(strata, frame):
        # The last stratum is whatever the others leave, so its many columns need not be made.
        width = len(build_design(strata, call("[", frame, 1, MISSING), coding).names)
        others = keep_terms(strata, list(range(len(labels) - 1)))
        used = [name for name in coded if name in structure_of(others).names]
        errors = build_design(others, frame, call("[", coding, Character(used)))
        qr, labels = decompose(errors.x), ["(Intercept)", *labels]
        is_singular = width > len(y)
    else:
        errors = build_design(strata, frame, coding)
        qr, labels = decompose(errors.x), ["(Intercept)", *labels, "Within"]
        is_singular = qr.rank < len(errors.names)
    if is_singular:
        warn("Error() model is singular")
    owners = np.full(len(y), len(labels) - 1)
    owners[: qr.rank] = np.array(errors.assign)[qr.kept]
    design = build_design(treatments, frame, contrasts)
    x, y = qr.qty(design.x), qr.qty(y)
    fits = {}
    for owner in dict.fromkeys(owners.tolist()):
        rows = np.flatnonzero(owners == owner)
        present = np.flatnonzero((x[rows] ** 2).sum(axis=0) > 1e-5).tolist()
        part = Design(
            x[rows][:, present],
            Character((rows + 1).astype(str)),
            [design.names[at] for at in present],
            [design.assign[at] for at in present],
        )
        parts = least_squares(part, y[rows], responses=responses) | {"terms": treatments}
        fits[labels[owner]] = record(parts, *_classes(parts))
    attrs = {
        "error.qr": qr_object(qr, errors, 1e-7),
        "call": made_by,
        "terms": terms,
        "contrasts": design.contrasts,
        "xlevels": predictor_levels(treatments, frame),
    }
    return set_attrs(make_list(fits, "aovlist", "listof"), attrs)


@builtin("aov")
def aov(
    ctx: Context,
    formula: Value,
    data: Value = None,
    projections: bool = False,
    qr: bool = True,
    contrasts: Value = None,
    dots: LazyDots = NO_DOTS,
) -> Value:
    """Fit an analysis of variance.

    formula: the response and its factors; `Error(subject)` adds error strata, as repeated
        measures need.
    data: a data frame that holds the variables.
    contrasts: a named list of contrasts for factors.
    ...: `subset`, `weights` and `na.action`, as for `lm`.

    Example:
        fit <- aov(weight ~ group, data = PlantGrowth)
        summary(fit)
    """
    given = dots.named()
    wanted = ("subset", "na.action", "weights", "offset")
    arguments = {name.replace(".", "_"): given[name] for name in wanted if name in given}
    if type(formula) not in (Call, str):
        call("terms", formula)  # Refuses what is not a model.
    terms = to_terms(formula, data)
    count = sum(is_call(variable, "Error") for variable in get_attr(terms, "variables").args)
    if count > 1:
        raise RError(f"there are {count} Error terms: only 1 is allowed")
    if count:
        if "weights" in given:
            raise RError("weights are not supported in a multistratum aov() fit")
        terms = terms_formula(terms, "Error")
        frame = stratified_frame(terms, data, **arguments)
        return _fit_strata(terms, frame, contrasts, ctx.match_call())
    model = formula if inherits(formula, "lm") else terms
    frame = model_frame(model, data, drop_unused_levels=True, **arguments)
    singular_ok = force(given.get("singular.ok", True))
    parts = fit_frame(frame, ctx.match_call(), contrasts, singular_ok)
    if not qr:
        parts.pop("qr", None)
    return record(parts, *_classes(parts))


@builtin("manova")
def manova(ctx: Context, dots: LazyDots = NO_DOTS) -> Value:
    """Fit an analysis of variance to several responses at once."""
    fit = call_with("aov", dots.values, dots.names, ctx.env)
    made_by = Call(Symbol("manova"), dots.exprs, dots.names)

    def marked(part: Value) -> Value:
        if "mlm" not in explicit_class(part):
            raise RError("need multiple responses")
        return set_class(part, "manova", *explicit_class(part))

    if "aovlist" in explicit_class(fit):
        return type(fit)([marked(part) for part in fit.data], fit.attrs | {"call": made_by})
    return call("[[<-", marked(fit), "call", value=made_by)


def _print_terms(x: Value, intercept: bool) -> None:
    """The sums of squares and degrees of freedom of each term, and of the residuals."""
    effects = effects_by_term(x)
    if not intercept:
        effects.pop(0, None)
    labels = ["(Intercept)", *term_labels(field(x, "terms"))]
    names, counts = [labels[term] for term in effects], [len(part) for part in effects.values()]
    squares: list[Array] = [(part**2).sum(axis=0) for part in effects.values()]
    df, rss = as_int(field(x, "df.residual")), (weighted_residuals(x) ** 2).sum(axis=0)
    if df:
        names, counts, squares = [*names, "Residuals"], [*counts, df], [*squares, rss]
    write("Terms:\n")
    table = np.reshape(squares, (len(names), -1)).T
    shown = call("format", call("zapsmall", table) if effects else table)
    rows = ["Sum of Squares"]
    if rss.ndim:
        rows = dimnames_of(field(x, "residuals"))[1] or [f"resp {n + 1}" for n in range(len(rss))]
    texts = np.vstack([as_array(shown, Character), as_strings(call("format", np.array(counts)))])
    call("print", make_matrix(texts, [*rows, "Deg. of Freedom"], names), quote=False, right=True)
    write("\n")
    if df:
        spreads = " ".join(formatted(s) for s in np.sqrt(np.atleast_1d(rss) / df).tolist())
        write(f"Residual standard error{'s' * rss.ndim}: {spreads}\n")


@builtin("print.aov", visible=False)
def print_aov(
    x: Value, intercept: bool = False, tol: float = 2.0**-26, dots: Dots = NO_DOTS
) -> Value:
    """Print the sums of squares of an analysis of variance."""
    if field(x, "call") is not None:
        write(f"Call:\n   {call_text(field(x, 'call'))}\n")
    check_response(x)
    write("\n")
    _print_terms(x, intercept)
    if effects_by_term(x).keys() - ({0} if not intercept else set()):
        qr = qr_of(x)
        if qr.rank < len(qr.pivot):
            write(f"{len(qr.pivot) - qr.rank} out of {len(qr.pivot)} effects not estimable\n")
        r = np.abs(qr.r())
        is_balanced = np.triu(r, 1).sum() / r.trace() <= tol
        write(f"Estimated effects {'are balanced' if is_balanced else 'may be unbalanced'}\n")
    if left_out := describe_left_out(field(x, "na.action")):
        write(left_out + "\n")
    return x


@builtin("print.aovlist", visible=False)
def print_aovlist(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print the sums of squares in each error stratum."""
    write(f"\nCall:\n{call_text(get_attr(x, 'call'))}\n")
    strata = fields(x)
    if "(Intercept)" in strata:
        means = field(strata.pop("(Intercept)"), "coefficients")
        if as_array(means).ndim > 1:
            write("\nGrand Means:\n")
            call("print", call("format", call("[", means, 1, MISSING)), quote=False)
        else:
            write(f"\nGrand Mean: {formatted(as_doubles(means).item(0))}\n")
    for number, (name, stratum) in enumerate(strata.items(), 1):
        write(f"\nStratum {number}: {name}\n")
        call("print", stratum, dots)
    return x


@builtin("coef.listof")
def coef_listof(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The coefficients of each model in a list."""
    return make_list({name: call("coef", part) for name, part in fields(object).items()}, "listof")
