"""Tables of effects and means from an analysis of variance, and Tukey's comparisons of them."""

from __future__ import annotations

import itertools
from typing import Literal

import numpy as np

from minir.runtime import Promise, builtin, call, evaluate, generic, message, option, write
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Integer,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_strings,
    dimnames_of,
    field,
    fields,
    get_attr,
    inherits,
    is_data_frame,
    is_factor,
    levels_of,
    make_array,
    make_list,
    make_matrix,
    make_named,
    names_of,
    set_attrs,
    set_class,
    unsupported,
    warn,
)

from .anova import check_response
from .aov import stratified_frame
from .formula import formula_env
from .frame import as_factor, model_frame, model_frame_of_fit
from .projections import home_stratum, strata_of
from .tables import formatted
from .terms import has_intercept, structure_of, to_terms


def _term_variables(terms: Value) -> dict[str, list[str]]:
    structure = structure_of(terms)
    members = ([structure.names[at] for at in term] for term in structure.terms)
    return dict(zip(structure.labels, members, strict=True))


def _cell_totals(frame: Value, names: list[str], values: Array | None = None) -> Value:
    """The table of counts, or of the means of values, by some variables of a frame."""
    factors = [as_factor(field(frame, name)) for name in names]
    levels = [levels_of(factor) for factor in factors]
    shape = tuple(map(len, levels))
    cells = np.ravel_multi_index([factor.data - 1 for factor in factors], shape)
    table = np.bincount(cells, minlength=int(np.prod(shape))).astype(float)
    if values is not None:
        sums = np.zeros(len(table), np.longdouble)
        np.add.at(sums, cells, values)
        table = np.where(table > 0, (sums / table).astype(float), NA_REAL)
    return make_array(table.reshape(shape), levels, names)


def _replications(terms: Value, frame: Value) -> Value:
    counts = {}
    for label, names in _term_variables(terms).items():
        counts[label] = None
        if all(is_factor(c) or type(c) is Character for c in (field(frame, n) for n in names)):
            table = _cell_totals(frame, names)
            counts[label] = table if np.ptp(table.data) else int(table.data[0])
        else:
            warn(f"non-factors ignored: {', '.join(names)}")
    known = {label: count for label, count in counts.items() if count is not None}
    if all(type(count) is int for count in known.values()):
        return make_named(Integer([*known.values()]), list(known)) if known else None
    return make_list(counts)


@builtin("replications")
def replications(formula: Value, data: Value = None, na_action: Value = MISSING) -> Value:
    """How many observations each level of each term has; one number where that is constant."""
    if is_data_frame(formula):
        formula, data = call("as.formula", "~ ."), formula
    terms = to_terms(formula, data)
    return _replications(terms, model_frame(terms, data, na_action=na_action))


def _frame_of(x: Value) -> Value:
    if not inherits(x, "aovlist"):
        return model_frame_of_fit(x)
    terms, made_by = get_attr(x, "terms"), get_attr(x, "call")
    given = dict(zip(made_by.names, made_by.args, strict=True))
    env = formula_env(terms)
    subset = Promise(given.get("subset"), env)
    return stratified_frame(terms, evaluate(given.get("data"), env), subset=subset)


@builtin("model.frame.aovlist")
def model_frame_aovlist(formula: Value, dots: Dots = NO_DOTS) -> Value:
    """The variables of an analysis of variance with error strata."""
    return _frame_of(formula)


@generic("model.tables")
def model_tables(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Tables of the effects or means of each term of an analysis of variance."""


@builtin("model.tables.aov", "model.tables.aovlist")
def model_tables_aov(
    x: Value,
    type: Literal["effects", "means", "residuals"] = "effects",
    se: bool = False,
    cterms: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """The tables, with the replications and, for a balanced design, standard errors."""
    if type == "residuals":
        raise RError("type 'residuals' is not implemented yet")
    check_response(x)
    if not np.all(as_doubles(field(x, "weights", 1.0))):
        raise unsupported("a table of means with zero weights")
    strata, frame = strata_of(x), _frame_of(x)
    terms = field(strata[0].fit, "terms")
    variables = {"(Intercept)": []} | _term_variables(terms)
    effects, variances, roots = {}, {}, np.sqrt(as_doubles(field(x, "weights", 1.0)))
    for term, label in enumerate(variables):
        if any(term in stratum.owners() for stratum in strata):
            home, efficiency = home_stratum(strata, term)
            chosen = np.flatnonzero(home.owners() == term)
            effects[label] = home.projection(chosen) / efficiency / roots
            variances[label] = home.error_variance() / efficiency
    wanted = [label for label in effects if variables[label]]
    if cterms is not None and not inherits(x, "aovlist"):
        if not set(as_strings(cterms)) <= set(wanted):
            raise RError("'cterms' argument must match terms in model object")
        wanted = as_strings(cterms)
    tables = {}
    if type == "means" and has_intercept(terms):
        tables["Grand mean"] = call("mean", effects["(Intercept)"])
    for label in wanted:
        within = [
            e for other, e in effects.items() if set(variables[other]) <= set(variables[label])
        ]
        values = (
            np.column_stack(within).dot(np.ones(len(within))) if type == "means" else effects[label]
        )
        tables[label] = set_class(_cell_totals(frame, variables[label], values), "mtable")
    counts = _replications(terms, frame)
    if counts is not None:
        counts = call("[", counts, Character([n for n in names_of(counts) or () if n in wanted]))
    result = {"tables": make_list(tables), "n": counts}
    if se and isinstance(counts, List):
        message("Design is unbalanced - use se.contrast() for se's")
    elif se and type == "means" and len(strata) > 1:
        warn("SEs for type 'means' are not yet implemented")
    elif se:
        errors = {}
        for label, n in fields(counts).items():
            difference = np.sqrt([[2 * variances[label] / n]])
            pair = make_matrix(difference, [str(n)], [str(n)])
            errors[label] = pair if type == "means" else np.sqrt(variances[label] / n)
        result["se"] = set_attrs(make_list(errors), {"type": type, "class": "mtable"})
    return set_attrs(
        make_list(result), {"type": type, "class": Character(["tables_aov", "list.of"])}
    )


@builtin("print.mtable", visible=False)
def print_mtable(x: Value, dots: Dots = NO_DOTS, digits: Value = MISSING) -> Value:
    """Print one table of effects or means."""
    table = set_class(x)
    if isinstance(x, List):
        call("print", table)
    elif as_array(x).ndim == 1:
        call("print", call("zapsmall", table, digits=digits))
    else:
        texts = call("format", call("zapsmall", table, digits=digits))
        blanked = np.where(np.isnan(x.data), "", texts.data)
        call("print", Character(blanked, table.attrs), quote=False)
    return x


def _print_with_counts(table: Value, counts: Value, digits: int) -> None:
    values, levels = as_array(table), dimnames_of(table)
    sizes = np.broadcast_to(as_array(counts), values.shape)
    if values.ndim == 1:
        both = make_matrix(np.array([values, sizes]), ["", "rep"], levels[0])
        call("print", both, digits=digits)
        return
    both = np.stack([values, sizes], axis=1).reshape(-1, *values.shape[1:])
    rows = [label for level in levels[0] or () for label in (level, "rep")]
    titles = names_of(get_attr(table, "dimnames"))
    print_mtable(make_array(both, [rows, *levels[1:]], titles), digits=digits)


@builtin("print.tables_aov", visible=False)
def print_tables(x: Value, digits: int = 4, dots: Dots = NO_DOTS) -> Value:
    """Print the tables of effects or means."""
    kind, counts = get_attr(x, "type"), fields(field(x, "n"))
    write(f"Tables of {kind}\n")
    for label, table in fields(field(x, "tables")).items():
        if label == "Grand mean":
            write("Grand mean\n")
            call("print", make_named([table], [""]))
            continue
        write(f"\n {label} \n")
        if isinstance(field(x, "n"), List) and counts.get(label) is not None:
            _print_with_counts(table, counts[label], digits)
        else:
            print_mtable(table, digits=digits)
    if (errors := field(x, "se")) is not None:
        subject = "of effects" if kind == "effects" else "for differences of means"
        write(f"\nStandard errors {subject}\n")
        shown = call("format", Double([as_float(error) for error in errors.data]), digits=digits)
        texts = np.array([as_strings(shown), [str(counts[name]) for name in fields(errors)]])
        call(
            "print", make_matrix(texts, ["", "replic."], names_of(errors)), quote=False, right=True
        )
    return x


@generic("TukeyHSD")
def tukey_hsd(
    x: Value,
    which: Value = MISSING,
    ordered: bool = False,
    conf_level: float = 0.95,
    dots: Dots = NO_DOTS,
) -> Value:
    """Tukey's simultaneous intervals for all differences between a factor's means.

    x: the result of `aov`.
    which: the terms to compare; all unless given.
    ordered: whether to sort the levels by their means, so that every difference is positive.
    conf.level: the confidence level of all the intervals together.

    Example:
        TukeyHSD(aov(weight ~ group, data = PlantGrowth))
    """


def _pairwise(table: Value, counts: Value, ordered: bool, level: float, fit: Value) -> Value:
    means, df = as_doubles(table), field(fit, "df.residual")
    sizes = np.broadcast_to(as_doubles(counts), means.shape)
    cells = itertools.product(*(levels or () for levels in dimnames_of(table)[::-1]))
    names = [":".join(cell[::-1]) for cell in cells]
    order = np.argsort(means, kind="stable") if ordered else np.arange(len(means))
    first, second = (order[side] for side in np.triu_indices(len(means), 1))
    differences = means[second] - means[first]
    variance = strata_of(fit)[0].error_variance()
    errors = np.sqrt(variance / 2 * (1 / sizes[first] + 1 / sizes[second]))
    margins = as_float(call("qtukey", level, len(means), df)) * errors
    p = as_doubles(call("ptukey", np.abs(differences) / errors, len(means), df, lower_tail=False))
    rows = [f"{names[b]}-{names[a]}" for a, b in zip(first.tolist(), second.tolist(), strict=True)]
    values = np.column_stack([differences, differences - margins, differences + margins, p])
    return make_matrix(values, rows, ["diff", "lwr", "upr", "p adj"])


@builtin("TukeyHSD.aov")
def tukey_hsd_aov(
    x: Value,
    which: Value = MISSING,
    ordered: bool = False,
    conf_level: float = 0.95,
    dots: Dots = NO_DOTS,
) -> Value:
    """Tukey's comparisons for the factors of an analysis of variance."""
    means = model_tables_aov(x, "means")
    tables, counts = fields(field(means, "tables")), fields(field(means, "n"))
    if not counts:
        raise RError("no factors in the fitted model")
    labels = [label for label in tables if label != "Grand mean"]
    if which is not MISSING:
        labels = as_strings(call("[", make_named(labels, labels), which))
    factors = [label for label in labels if counts.get(label) is not None]
    if not factors:
        raise RError("'which' specified no factors")
    if len(factors) < len(labels):
        warn("'which' specified some non-factors which will be dropped")
    results = {f: _pairwise(tables[f], counts[f], ordered, conf_level, x) for f in factors}
    attrs = {"orig.call": field(x, "call"), "conf.level": conf_level, "ordered": ordered}
    return set_attrs(make_list(results, "TukeyHSD", "multicomp"), attrs)


@builtin("print.TukeyHSD", visible=False)
def print_tukey(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print Tukey's comparisons."""
    digits = option("digits") if digits is MISSING else digits
    level = formatted(100 * as_float(get_attr(x, "conf.level")))
    write(f"  Tukey multiple comparisons of means\n    {level}% family-wise confidence level\n")
    if get_attr(x, "ordered"):
        write("    factor levels have been ordered\n")
    lines = as_strings(call("deparse", get_attr(x, "orig.call"), width_cutoff=500))
    write(f"\nFit: {''.join(lines)}\n\n")
    tables = {}
    for label, table in fields(x).items():
        values = as_array(table).copy()
        values[:, 3] = as_doubles(call("round", values[:, 3], digits))
        tables[label] = make_matrix(values, *dimnames_of(table))
    call("print.default", make_list(tables), dots, digits=digits)
    return x
