"""`printCoefmat` and `symnum`: tables of estimates, and numbers as symbols."""

from __future__ import annotations

import numpy as np

from minir.formatting.numbers import format_numbers
from minir.formatting.strings import pad_all, wrap_paragraph
from minir.runtime import builtin, call, int_option, option
from minir.values import (
    EPSILON,
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    List,
    Missing,
    RError,
    Value,
    as_array,
    as_bool,
    as_doubles,
    as_integers,
    as_str,
    as_strings,
    attrs_of,
    dim_of,
    dimnames_of,
    get_attr,
    is_data_frame,
    is_matrix,
    is_numeric,
    length_of,
    make_matrix,
    na_real_mask,
    names_of,
    set_attr,
)

from ..base.format_numbers import format_p_values
from ..base.printing import shown_digits
from ..base.shapes import frame_as_numbers

_STAR_LIMITS = (0.001, 0.01, 0.05, 0.1)
_STARS = ("***", "**", "*", ".", " ")


def significance_stars(p_values: Array) -> list[str]:
    """The stars for each p-value; none for NA."""
    return ["" if p != p else _STARS[np.searchsorted(_STAR_LIMITS, p)] for p in p_values]


def _legend(cutpoints: list[float], symbols: list[str]) -> str:
    quoted = as_strings(call("sQuote", Character(symbols)))
    limits = [format_numbers([limit])[0] for limit in cutpoints]
    return " ".join([*(f"{a} {b}" for a, b in zip(limits, quoted, strict=False)), limits[-1]])


def write_significance_legend() -> None:
    """The two lines that explain the stars."""
    legend, width = _legend([0, *_STAR_LIMITS, 1], list(_STARS)), int_option("width")
    pieces = [legend]
    if width < len(legend):
        pieces = ["  " + line for line in wrap_paragraph(legend, width - 2)]
    room = width + 4 + max(len(piece.encode()) - len(piece) for piece in pieces)
    call("cat", "---\nSignif. codes:  ", Character(pieces), sep="", fill=room)


def _formatted(numbers: Array, digits: int, decimals: int | None = None) -> Array:
    flat = numbers.ravel()
    if decimals is not None:
        flat = as_doubles(call("round", Double(flat), decimals))
    return np.array(format_numbers(flat, digits), object).reshape(numbers.shape)


def _columns(given: Value, default: range) -> list[int]:
    return list(default) if given is MISSING else (as_integers(given) - 1).tolist()


@builtin("printCoefmat", visible=False)
def print_coefmat(
    x: Value,
    digits: int | Missing = MISSING,
    signif_stars: bool | Missing = MISSING,
    signif_legend: bool | Missing = MISSING,
    dig_tst: int | Missing = MISSING,
    cs_ind: Value = MISSING,
    tst_ind: Value = MISSING,
    zap_ind: Value = None,
    P_values: bool | None = None,
    has_Pvalue: bool | Missing = MISSING,
    eps_Pvalue: float = EPSILON,
    na_print: str = "NA",
    quote: bool = False,
    right: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Show a table of estimates, standard errors, test statistics and p-values."""
    if not is_matrix(x) and not is_data_frame(x):
        raise RError("'x' must be coefficient matrix/data frame")
    matrix = frame_as_numbers(x)
    numbers, (rows, labels) = as_array(matrix).copy(), dimnames_of(matrix)
    count = numbers.shape[1]
    digits = shown_digits(digits, 2)
    dig_tst = max(1, min(5, digits - 1)) if dig_tst is MISSING else dig_tst
    if has_Pvalue is MISSING:
        has_Pvalue = count >= 4 and labels is not None and labels[-1][:3] in ("Pr(", "p-v")
    if P_values is None:
        P_values = has_Pvalue and as_bool(option("show.coef.Pvalues", True))
    elif P_values and not has_Pvalue:
        raise RError("'P.values' is TRUE, but 'has.Pvalue' is not")
    p_values = numbers[:, -1].copy()
    count -= has_Pvalue
    numbers = numbers[:, :count]
    leading = count - (1 if tst_ind is MISSING else length_of(tst_ind))
    estimates = _columns(cs_ind, range(leading or 1))
    statistics = _columns(tst_ind, range(leading, leading + 1))
    if cs_ind is not MISSING and len(estimates) > leading:
        raise RError("wrong k / cs.ind")

    for at in _columns(zap_ind, range(0)):
        numbers[:, at] = as_doubles(call("zapsmall", Double(numbers[:, at]), digits))
    cells = np.full(numbers.shape, "", object)
    sizes = np.abs(numbers[:, estimates])
    if np.isfinite(sizes).any():
        sizes = sizes[np.isfinite(sizes) & (sizes != 0)]
        places = 1 + (int(np.floor(np.log10(sizes.min()))) if len(sizes) else 0)
        cells[:, estimates] = _formatted(numbers[:, estimates], digits, max(1, digits - places))
    if statistics:
        cells[:, statistics] = _formatted(numbers[:, statistics], digits, dig_tst)
    for at in set(range(count)) - {*estimates, *statistics}:
        cells[:, at] = _formatted(numbers[:, at], digits)
    looks_zero = np.vectorize(lambda text: bool(text) and not text.strip(" -0.,e+"), [bool])
    vanished = looks_zero(cells) & (numbers != 0) & np.isfinite(numbers) & has_Pvalue
    vanished[:, statistics] = False
    cells[vanished] = _formatted(numbers[vanished], max(1, digits - 1))
    cells[np.isnan(numbers)] = "NaN"
    cells[na_real_mask(np.ascontiguousarray(numbers))] = na_print

    labels = labels and labels[: count + P_values]
    stars = as_bool(option("show.signif.stars", True)) if signif_stars is MISSING else signif_stars
    stars = stars and P_values and bool((p_values < _STAR_LIMITS[-1]).any())
    if P_values:
        texts = np.array(format_p_values(p_values, dig_tst, eps_Pvalue, "NaN"), object)
        texts[na_real_mask(p_values)] = na_print
        cells = np.column_stack([cells, texts])
    if stars:
        cells = np.column_stack([cells, np.array(pad_all(significance_stars(p_values)), object)])
        labels = labels and [*labels, ""]
    shown = make_matrix(cells, rows, labels)
    if not stars and (titles := names_of(get_attr(matrix, "dimnames"))):
        shown = set_attr(
            shown, "dimnames", call("setNames", get_attr(shown, "dimnames"), Character(titles))
        )
    call("print.default", shown, dots, quote=quote, right=right, na_print=na_print)
    if stars and signif_legend is not False:
        write_significance_legend()

    return x


def _symbol_codes(numbers: Array, limits: list[float], corr: bool, eps: float) -> Array:
    if ((numbers < limits[0] - eps) | (numbers > limits[-1] + eps)).any():
        ends = [format_numbers([limit])[0] for limit in (limits[0], limits[-1])]
        raise RError(f"'x' must be between {'-1' if corr else ends[0]} and {ends[1]}")
    return np.clip(np.searchsorted(limits, numbers) - 1, 0, len(limits) - 2)


@builtin("symnum")
def symnum(
    x: Value,
    cutpoints: Double | Missing = MISSING,
    symbols: Character | Missing = MISSING,
    legend: bool | Missing = MISSING,
    na: Value = "?",
    eps: float = 1e-5,
    numeric_x: bool | Missing = MISSING,
    corr: bool | Missing = MISSING,
    show_max: Value = MISSING,
    show_min: Value = None,
    abbr_colnames: Value = MISSING,
    lower_triangular: bool | Missing = MISSING,
    diag_lower_tri: bool | Missing = MISSING,
) -> Value:
    """Numbers as symbols, one for each interval: a compact view of correlations or p-values."""
    if not length_of(x):
        return call("noquote", Character((), attrs_of(x) or None))
    numeric_x = is_numeric(x) if numeric_x is MISSING else numeric_x
    corr = cutpoints is MISSING and numeric_x if corr is MISSING else corr
    show_max = ("1" if corr else None) if show_max is MISSING else show_max
    marks = list(" .,+*B" if numeric_x else ".|") if symbols is MISSING else as_strings(symbols)
    numbers = np.abs(as_doubles(x)) if corr else as_doubles(x)
    gaps = np.isnan(numbers)
    limits = [0.3, 0.6, 0.8, 0.9, 0.95] if cutpoints is MISSING else sorted(cutpoints.data.tolist())
    limits = [0, *limits, 1] if corr else limits
    if numeric_x:
        if len(set(limits)) < len(limits):
            raise RError(
                f"'cutpoints' must be unique, but are = {'|'.join(format_numbers(limits))}"
            )
        if len(limits) != len(marks) + 1:
            relation = "less" if corr else "more"
            raise RError(f"number of 'cutpoints' must be one {relation} than number of symbols")
        cells = np.array(marks, object)[_symbol_codes(numbers, limits, corr, eps)]
        for shown, near, limit in (
            (show_max, numbers >= limits[-1] - eps, limits[-1]),
            (show_min, numbers <= limits[0] + eps, limits[0]),
        ):
            if shown is not None:
                cells[near] = shown if type(shown) is str else format_numbers([limit], 1)[0]
    elif len(marks) != 2:
        raise RError("must have 2 'symbols' for logical 'x' argument")
    else:
        cells = np.array(marks, object)[(numbers == 1).astype(int)]
    na_text = ("?" if na else "") if type(na) is bool else as_str(na)
    cells[gaps] = na_text
    if (corr and is_matrix(x)) if lower_triangular is MISSING else lower_triangular:
        diagonal = corr and show_max is not None if diag_lower_tri is MISSING else diag_lower_tri
        rows, columns = dim_of(x) or (len(cells), 1)
        cells[~np.tri(rows, columns, 0 if diagonal else -1, bool).ravel("F")] = ""
    attrs = dict(attrs_of(x))
    labels = dimnames_of(x)
    if len(labels) >= 2:
        parts: list[Value] = [part and Character(part) for part in labels]
        if labels[1] is None or abbr_colnames is None:
            parts[1] = Character([""] * as_array(x).shape[1])
        elif abbr_colnames is not False:
            least = 1 if abbr_colnames is MISSING else abbr_colnames
            parts[1] = Character(as_strings(call("abbreviate", parts[1], least)))
        attrs["dimnames"] = List(parts, attrs_of(get_attr(x, "dimnames")) or None)
    if len(marks) >= 3 if legend is MISSING else legend:
        note = f" \t    ## NA: {as_str(call('sQuote', na_text))}" if gaps.any() else ""
        attrs["legend"] = _legend(limits, marks) + note
    return call("noquote", Character(cells, attrs or None))
