"""Summaries of vectors, factors, data frames and tables."""

from __future__ import annotations

from functools import reduce
from math import prod

import numpy as np

from minir.runtime import builtin, call, int_option, write_lines
from minir.runtime.extraction import not_subsettable
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Character,
    Dots,
    Double,
    Environment,
    Function,
    Integer,
    List,
    Logical,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_int,
    as_strings,
    box,
    class_of,
    dim_of,
    dimnames_of,
    explicit_class,
    field,
    get_attr,
    inherits,
    is_data_frame,
    is_factor,
    is_matrix,
    keep_attrs,
    length_of,
    levels_of,
    make_list,
    make_matrix,
    make_named,
    names_of,
    set_attr,
    set_class,
)

from .columns import named_columns
from .dates.summary import format_time_summary, print_time_summary
from .printing import shown_digits

_CLASSES = ("summaryDefault", "table")
_STATISTICS = ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."]
_DESCRIPTION = ["Length", "Class", "Mode"]


def _format(value: Value, **options: Value) -> list[str]:
    return as_strings(call("format", value, **options))


def _numeric_summary(numbers: Double, digits: Value, quantile_type: Value) -> Value:
    missing = numbers.missing()
    present = Double(numbers.data[~missing])
    quartiles = as_doubles(call("quantile", present, names=False, type=quantile_type))
    figures: Value = Double(np.insert(quartiles, 3, as_float(call("mean", present))))
    if digits is not MISSING:
        figures = call("signif", figures, digits)
    if missing.any():
        return make_named(np.append(figures.data, missing.sum()), [*_STATISTICS, "NA's"])
    return make_named(figures, _STATISTICS)


def _logical_summary(truths: Logical) -> Value:
    counts = {
        "FALSE": (truths.data == 0).sum(),
        "TRUE": (truths.data == 1).sum(),
        "NA's": truths.missing().sum(),
    }
    shown = {name: str(count) for name, count in counts.items() if count}
    return make_named(Character(["logical", *shown.values()]), ["Mode", *shown])


def _list_summary(elements: List) -> Value:
    lengths = _format(Double([as_float(call("length", element)) for element in elements.data]))
    classes = [(explicit_class(element) or ["-none-"])[0] for element in elements.data]
    modes = [call("mode", element) for element in elements.data]
    cells = np.array([lengths, classes, modes], object).T
    return make_matrix(cells, names_of(elements), _DESCRIPTION)


@builtin("summary", dispatch="generic")
def summary(
    object: Value, dots: Dots = NO_DOTS, digits: Value = MISSING, quantile_type: Value = 7
) -> Value:
    """A short description that suits the object: quartiles, counts, or a model's results.

    object: a vector, factor, data frame, table or fitted model.
    digits: how many significant digits to keep.

    Example:
        summary(iris)
    """
    x = box(object)
    if is_matrix(x):
        return call("summary.matrix", x, dots, digits=digits, quantile_type=quantile_type)
    if is_factor(x):
        return call("summary.factor", x, dots)
    if isinstance(x, Function):
        raise not_subsettable(x)
    if isinstance(x, Environment):
        raise RError("wrong arguments for subsetting an environment")
    if type(x) is Logical:
        result = _logical_summary(x)
    elif call("is.numeric", x):
        result = _numeric_summary(Double(as_doubles(x)), digits, quantile_type)
    elif type(x) is List and len(x):
        result = _list_summary(x)
    else:
        classes = class_of(x)
        suffixes = range(1, len(classes) + 1) if len(classes) > 1 else [""]
        texts = Character([str(length_of(x)), *classes, call("mode", x)])
        result = make_named(texts, ["Length", *(f"Class{at}" for at in suffixes), "Mode"])
    return set_class(result, *_CLASSES)


@builtin("summary.factor")
def factor_summary(object: Value, maxsum: int = 100, dots: Dots = NO_DOTS) -> Value:
    """How often each level occurs; beyond `maxsum` entries the rarest are pooled."""
    coded = call("as.factor", object)
    names = levels_of(coded)
    tally = np.bincount(np.maximum(coded.data, 0), minlength=len(names) + 1)
    counts, missing = tally[1:], tally[0]
    room = maxsum - bool(missing)
    if len(names) > room:
        ranking = np.argsort(-counts, kind="stable")
        common, rare = ranking[: max(room - 1, 0)], ranking[max(room - 1, 0) :]
        names = [*(names[at] for at in common), "(Other)"]
        counts = np.append(counts[common], counts[rare].sum())
    if missing:
        counts, names = np.append(counts, missing), [*names, "NA's"]
    return make_named(Integer(counts), names)


@builtin("format.summaryDefault")
def format_summary(
    x: Value, digits: int | Missing | None = MISSING, zdigits: int = 4, dots: Dots = NO_DOTS
) -> Value:
    """The entries of a summary as text; the count of missing values is formatted apart."""
    digits = shown_digits(digits)
    if inherits(x, "Date", "POSIXct", "difftime"):
        return format_time_summary(x, digits)
    x = box(x)
    names = names_of(x) or [""] * len(x)
    if type(x) not in (Double, Integer):
        return call("format", type(x)(x.data, keep_attrs(x)), dots, digits=digits)
    apart = np.array([name == "NA's" for name in names], bool)
    # R rounds the figures as if the count of missing values were one of them.
    figures = as_doubles(x).copy()
    finite = np.isfinite(figures)
    if finite.any():
        figures[finite] = as_doubles(call("zapsmall", Double(figures[finite]), digits + zdigits))
    texts = np.empty(len(x), object)
    texts[~apart] = as_strings(call("format", Double(figures[~apart]), dots, digits=digits))
    texts[apart] = as_strings(type(x)(x.data[apart]))
    return Character(texts, keep_attrs(x))


@builtin("print.summaryDefault", visible=False)
def print_summary(
    x: Value, digits: int | Missing | None = MISSING, zdigits: int = 4, dots: Dots = NO_DOTS
) -> Value:
    """Print a summary of a vector or list."""
    if inherits(x, "Date", "POSIXct", "difftime"):
        return print_time_summary(x, shown_digits(digits))
    shown = set_class(x)
    right = dots.get("right", type(shown) is not Character)
    if type(shown) in (Double, Integer):
        texts = format_summary(x, digits, zdigits)
        blank = shown.missing() & ("NA's" not in (names_of(x) or ()))
        shown = Character(np.where(blank, "", texts.data), texts.attrs)
    call(
        "print.table",
        set_class(shown, "table"),
        dots.without("quote", "right"),
        quote=False,
        right=right,
    )
    return x


def _summary_lines(result: Value, digits: int) -> tuple[list[str], int]:
    """One column's lines in the summary of a data frame, and the width of their labels."""
    if not length_of(result):
        return [], 0
    labels = _format(Character(names_of(result) or [""] * length_of(result)))
    texts = _format(result, digits=digits)
    if len(texts) > len(labels):
        labels = _format(Character([*labels, "NA's"]))
    lines = [f"{label}:{text}  " for label, text in zip(labels, texts, strict=True)]
    return lines, _width(labels[0])


def _width(text: str) -> int:
    return len(text) if text.isascii() else as_int(call("nchar", text, "width"))


def _nested_summary(name: str, result: Value) -> tuple[list[str], str]:
    """The lines and heading for a column whose own summary is a table."""
    texts = as_array(call("format", set_class(result)), Character)
    headings = [f"{name}.{label.lstrip()}" for label in dimnames_of(result)[1] or ()]
    width = _width(texts[0, 0])
    centred = [_format(heading, width=width, justify="centre")[0] for heading in headings]
    return ["  ".join(row) for row in texts.tolist()], "  ".join(centred)


@builtin("summary.data.frame")
def frame_summary(
    object: List, maxsum: int = 7, digits: int | Missing = MISSING, dots: Dots = NO_DOTS
) -> Value:
    """A table with the summary of each column."""
    columns: list[list[str]] = []
    headings: list[str] = []
    for name, column in named_columns(object):
        result = call("summary", column, dots, maxsum=maxsum, digits=12)
        if is_matrix(result):
            lines, heading = _nested_summary(name, result)
        else:
            lines, label_width = _summary_lines(result, shown_digits(digits))
            heading = " " * int(label_width - _width(name) / 2) + name
        columns.append(lines)
        headings.append(heading)
    cells = np.full((max(map(len, columns), default=0), len(columns)), None, Character.dtype)
    for at, lines in enumerate(columns):
        cells[: len(lines), at] = lines
    return set_class(make_matrix(cells, [""] * len(cells), headings), "table")


@builtin("summary.matrix")
def matrix_summary(object: Value, dots: Dots = NO_DOTS) -> Value:
    """A table with the summary of each column."""
    frame = object if is_data_frame(object) else call("as.data.frame.matrix", object)
    return call("summary.data.frame", frame, dots)


@builtin("summary.table")
def table_summary(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The size of a table, and a chi-squared test that its factors are independent."""
    if not inherits(object, "table"):
        raise RError("'object' must inherit from class “table”")
    dim, cases = dim_of(object) or (), call("sum", set_class(object))
    parts: dict[str, Value] = {"n.vars": len(dim), "n.cases": cases}
    if len(dim) > 1:
        counts, total = as_array(object), as_float(cases)
        shares = [
            np.moveaxis(counts, at, 0).reshape(size, -1).sum(1) / total
            for at, size in enumerate(dim)
        ]
        expected = reduce(np.multiply.outer, shares) * total
        statistic = float(((counts - expected) ** 2 / expected).sum(dtype=np.longdouble))
        freedom = float(prod(dim) - 1 - sum(size - 1 for size in dim))
        parts |= {
            "statistic": statistic,
            "parameter": freedom,
            "approx.ok": bool((expected >= 5).all()),
            "p.value": call("pchisq", statistic, freedom, lower_tail=False),
            "call": get_attr(object, "call"),
        }
    return make_list(parts, "summary.table")


@builtin("print.summary.table", visible=False)
def print_table_summary(x: Value, digits: int | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print the summary of a table."""
    if digits is MISSING:
        digits = max(1, int_option("digits") - 3)
    if type(origin := field(x, "call")) is Call:
        call("cat", "Call: ")
        call("print", set_attr(origin, "class", None))
    call("cat", "Number of cases in table:", field(x, "n.cases"), "\n")
    call("cat", "Number of factors:", field(x, "n.vars"), "\n")
    if field(x, "statistic") is not None:
        statistic = as_float(field(x, "statistic"))
        decimals = float(max(0, digits - np.log10(statistic))) if statistic > 0 else 0
        chisq = _format(call("round", statistic, decimals))[0]
        p_value = call("format.pval", field(x, "p.value"), digits, eps=0.0)
        freedom = _format(field(x, "parameter"))[0]
        write_lines(
            "Test for independence of all factors:",
            f"\tChisq = {chisq}, df = {freedom}, p-value = {p_value}",
        )
        if not field(x, "approx.ok"):
            write_lines("\tChi-squared approximation may be incorrect")
    return x
