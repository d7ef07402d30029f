"""A cross table with shares, residuals and tests, laid out as SAS or SPSS does."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from minir.runtime import Context, builtin, call, invisible, write, write_lines
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    RError,
    Value,
    as_array,
    as_strings,
    dim_of,
    dimnames_of,
    get_attr,
    length_of,
    make_list,
    names_of,
)

from ..base.factor import factor
from ..base.shapes import frame_as_matrix
from .cross_tests import report_tests

_LEGEND = {
    "count": ("N", "Count"),
    "expected": ("Expected N", "Expected Values"),
    "chisq": ("Chi-square contribution", "Chi-square contribution"),
    "row": ("N / Row Total", "Row Percent"),
    "column": ("N / Col Total", "Column Percent"),
    "total": ("N / Table Total", "Total Percent"),
    "resid": ("", "Residual"),
    "sresid": ("", "Std Residual"),
    "asresid": ("", "Adj Std Resid"),
}
_SHARES = ("row", "column", "total")


@dataclass
class _Style:
    spss: bool
    digits: int
    width: int

    def label(self, text: str) -> str:
        return text.rjust(self.width - self.spss) + " " * self.spss

    def cells(self, kind: str, numbers: Any) -> list[str]:
        if kind == "count":
            return [self.label(f"{number:.0f}") for number in numbers]
        percent = self.spss and kind in _SHARES
        texts = [f"{number * 100 if percent else number:.{self.digits}f}" for number in numbers]
        texts = [text.replace("nan", "NaN").replace("inf", "Inf") for text in texts]
        return [f"{text}%".rjust(self.width) if percent else self.label(text) for text in texts]

    def rule(self, lead: str, count: int) -> str:
        return lead + "|" + ("-" * (self.width + 2) + "|") * count


def _line(lead: str, cells: list[str]) -> str:
    return " | ".join([lead, *cells, ""])


def _figures(counts: Array) -> dict[str, Array]:
    total, rows, columns = counts.sum(), counts.sum(1, keepdims=True), counts.sum(0, keepdims=True)
    expected = rows * columns / total
    residuals = counts - expected
    return {
        "count": counts,
        "expected": expected,
        "chisq": residuals**2 / expected,
        "row": counts / rows,
        "column": counts / columns,
        "total": counts / total,
        "resid": residuals,
        "sresid": residuals / np.sqrt(expected),
        "asresid": residuals / np.sqrt(expected * (1 - rows / total) * (1 - columns / total)),
    }


def _print_legend(kinds: list[str], total: float, spss: bool) -> None:
    gap, edge = "\n" if spss else "\n \n", "|" + "-" * 25 + "|"
    write(gap)
    write_lines(
        "   Cell Contents", edge, *(f"| {_LEGEND[kind][spss]:>23} |" for kind in kinds), edge
    )
    write(f"{gap}Total Observations in Table:  {call('format', total)} \n{gap}")


def _print_two_way(
    counts: Array, labels: list[list[str]], titles: list[str], kinds: list[str], style: _Style
) -> None:
    figures, total = _figures(counts), counts.sum()
    lead = max(map(len, [titles[0], *labels[0], "Column Total"]))
    blank, nothing = " " * lead, " " * style.width
    rule = style.rule("-" * (lead + 1), len(labels[1]) + 1)
    longest = max(map(len, labels[1]))
    headings = [
        *(style.label(label.rjust(longest)) for label in labels[1]),
        "Row Total".rjust(style.width),
    ]
    write_lines(f"{blank} | {titles[1]} ", _line(titles[0].rjust(lead), headings), rule)
    for at, label in enumerate(labels[0]):
        margins = {"count": counts[at].sum(), "row": counts[at].sum() / total}
        for kind in kinds:
            cells = style.cells(kind, figures[kind][at])
            cells += style.cells(kind, [margins[kind]]) if kind in margins else [nothing]
            write_lines(_line(label.rjust(lead) if kind == "count" else blank, cells))
        write_lines(rule)
    write_lines(_line("Column Total".rjust(lead), style.cells("count", [*counts.sum(0), total])))
    if "column" in kinds:
        write_lines(_line(blank, [*style.cells("column", counts.sum(0) / total), nothing]))
    write_lines(rule)


def _print_one_way(counts: Array, labels: list[str], most: int, style: _Style) -> None:
    blank = " " * style.width
    for start in range(0, len(counts), most):
        part = counts[start : start + most]
        rule = style.rule(blank + " ", len(part))
        write_lines(_line(blank, [style.label(label) for label in labels[start : start + most]]))
        write_lines(rule, _line(blank, style.cells("count", part)))
        write_lines(_line(blank, style.cells("row", part / counts.sum())))
        write(rule + ("\n" if style.spss else "\n\n\n"))


def _counts(x: Value, y: Value, missing_include: bool) -> Value:
    if y is not MISSING:
        if length_of(x) != length_of(y):
            raise RError("x and y must have the same length")
        unwanted = None if missing_include else Character([None])
        return call("table", x=factor(x, exclude=unwanted), y=factor(y, exclude=unwanted))
    x = frame_as_matrix(x)
    if dim_of(x) is None:
        unwanted = None if missing_include else Character([None])
        x = call("table", factor(x, exclude=unwanted))
    if len(dim_of(x) or ()) == 1:
        return call("t", call("as.matrix", x))
    if len(dim_of(x) or ()) != 2:
        raise RError("x must be either a vector or a 2 dimensional matrix, if y is not given")
    if not (as_array(x) >= 0).all():
        raise RError("all entries of x must be nonnegative and finite")
    rows, columns = (range(1, size + 1) for size in dim_of(x) or ())
    labels = dimnames_of(x)
    if labels[0] is None:
        x = call("rownames<-", x, Character([f"[{at},]" for at in rows]))
    if labels[1] is None:
        x = call("colnames<-", x, Character([f"[,{at}]" for at in columns]))
    return x


@builtin("CrossTable", visible=None)
def cross_table(
    ctx: Context,
    x: Value,
    y: Value = MISSING,
    digits: int = 3,
    max_width: int = 5,
    expected: bool = False,
    prop_r: bool = True,
    prop_c: bool = True,
    prop_t: bool = True,
    prop_chisq: bool = True,
    chisq: bool = False,
    fisher: bool = False,
    mcnemar: bool = False,
    resid: bool = False,
    sresid: bool = False,
    asresid: bool = False,
    missing_include: bool = False,
    format: Literal["SAS", "SPSS"] = "SAS",
    dnn: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Print a two-way table with row, column and total shares, and tests of independence.

    x, y: two vectors or factors; or x alone, as a table.
    expected: whether to show expected counts, with the chi-squared test.
    prop.r, prop.c, prop.t: whether to show shares of the row, the column and the total.
    chisq, fisher, mcnemar: which tests to add.
    format: "SAS" shows shares as fractions, "SPSS" as percentages.

    Example:
        gmodels::CrossTable(mtcars$am, mtcars$vs, format = "SPSS")
    """
    table = _counts(x, y, missing_include)
    counts, spss = as_array(table), format == "SPSS"
    labels = [
        ["NA" if text is None else text for text in part or [""]] for part in dimnames_of(table)
    ]
    titles = names_of(get_attr(table, "dimnames")) or ["", ""]
    if y is not MISSING:
        titles = [ctx.label("x"), ctx.label("y")]
    titles = titles if dnn is None else [*as_strings(dnn), ""]
    wanted = [True, expected, prop_chisq, prop_r, prop_c, prop_t]
    wanted += [resid, sresid, asresid] if spss else []
    kinds = [kind for kind, shown in zip(_LEGEND, wanted, strict=False) if shown]
    flat = min(counts.shape) < 2
    if flat:
        kinds = ["count", "row"] if spss else [kind for kind in kinds if kind in ("count", "total")]
    texts = [
        *labels[1],
        *as_strings(Double(counts.ravel())),
        "Row Total",
    ]
    style = _Style(spss, digits, max(digits + 2, *map(len, texts)))
    _print_legend(kinds, float(counts.sum()), spss)
    if flat and y is MISSING and len(counts) == 1:
        _print_one_way(counts[0], labels[1], max_width, style)
    else:
        _print_two_way(counts, labels, titles, kinds, style)
    result = {
        "t": table,
        "prop.row": call("prop.table", table, 1),
        "prop.col": call("prop.table", table, 2),
        "prop.tbl": call("prop.table", table),
    }
    if flat:
        chisq = expected = mcnemar = fisher = False
    result |= report_tests(table, chisq or expected, mcnemar, fisher, spss, dots)
    return invisible(None if spss else make_list(result))
