"""Bootstrap confidence intervals (Davison and Hinkley 1997, chapter 5)."""

from __future__ import annotations

import math
from typing import Any, Literal

import numpy as np

from minir.runtime import Context, builtin, call, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Function,
    Integer,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_integers,
    as_str,
    as_strings,
    default,
    field,
    fields,
    length_of,
    make_list,
    make_matrix,
    make_named,
    names_of,
    row_count,
    warn,
    wrap,
)

from ..stats.models.accessors import like
from ..stats.models.lm import Fields
from ..stats.models.tables import print_call
from .draws import as_asked, strata_rows, stratum_sizes
from .resampling import all_equal, boot_array

_KINDS = {
    "normal": ("     Normal        ", ""),
    "basic": ("     Basic         ", "basic"),
    "student": ("   Studentized     ", "studentized"),
    "percent": ("    Percentile     ", "percentile"),
    "bca": ("      BCa          ", "BCa"),
}
"""Each kind of interval's column heading, and its name in warnings."""


def _normal_quantiles(p: Array) -> Array:
    return as_doubles(call("qnorm", p))


def _through(function: Function | None, values: Any) -> Array:
    return as_doubles(wrap(values) if function is None else call(function, values))


def _order_statistics(t: Array, chances: Array) -> tuple[Array, Array]:
    """The ranks for some probabilities, and the values there, interpolated on the normal scale."""
    count, ranks = len(t), (len(t) + 1) * chances
    if not ((ranks > 1) & (ranks < count)).all():
        warn("extreme order statistics used as endpoints")
    scores = _normal_quantiles(np.arange(1, count + 1) / (count + 1))
    return as_doubles(call("round", ranks, 2)), np.interp(
        _normal_quantiles(chances), scores, np.sort(t)
    )


def _influence_by_regression(replicates: Value, t: Array) -> Value:
    strata, finite = field(replicates, "strata"), np.isfinite(t)
    groups = strata_rows(strata)
    shares = as_array(boot_array(replicates))[finite] / stratum_sizes(strata)
    # Each stratum's shares sum to one, so its first row is the baseline.
    free, values = np.concatenate([rows[1:] for rows in groups]), np.zeros(shares.shape[1])
    fit = call("lm.fit", np.column_stack((np.ones(len(shares)), shares[:, free])), t[finite])
    values[free] = as_doubles(field(fit, "coefficients"))[1:]
    for rows in groups:
        values[rows] -= values[rows].mean()
    return make_named(values, as_strings(call("as.integer", call("factor", strata))))


@builtin("empinf")
def empinf(
    boot_out: Value = None,
    data: Value = None,
    statistic: Value = None,
    type: Literal["reg", "inf", "jack"] | None = None,
    stype: Value = None,
    index: int = 1,
    t: Value = None,
    strata: Value = MISSING,
    eps: float = 0.001,
    dots: Dots = NO_DOTS,
) -> Value:
    """How much each row influences a statistic."""
    if boot_out is not None:
        if field(boot_out, "sim") == "parametric":
            raise RError("influence values cannot be found from a parametric bootstrap")
        data, statistic, stype, strata = (
            field(boot_out, name) for name in ("data", "statistic", "stype", "strata")
        )
    stype = default(stype, "w")
    enough = row_count(field(boot_out, "t")) >= row_count(data)
    type = type or (
        "reg" if t is not None else "inf" if stype == "w" else "reg" if enough else "jack"
    )
    if type == "reg":
        return _influence_by_regression(
            boot_out, as_array(field(boot_out, "t"))[:, index - 1] if t is None else as_doubles(t)
        )
    if type == "inf" and stype != "w":
        raise RError('\'stype\' must be "w" for type="inf"')
    n = row_count(data)
    strata = default(strata, Double(np.ones(n)))
    sizes, values, step = stratum_sizes(strata), np.zeros(n), eps / n

    def measure(resample: Value) -> float:
        return as_doubles(call(statistic, data, resample, dots))[index - 1]

    original = measure(as_asked(np.arange(n), stype, sizes))
    for rows in strata_rows(strata):
        inside = np.isin(np.arange(n), rows)
        for row in rows:
            if type == "inf":
                values[row] = (
                    measure((1 - step * inside) / sizes + step * (np.arange(n) == row)) - original
                ) / step
            else:
                values[row] = (len(rows) - 1) * (
                    original
                    - measure(as_asked(np.delete(np.arange(n), row), stype, sizes - inside))
                )
    return values


def _adjusted_chances(t: Array, original: float, influence: Array, chances: Array) -> Array:
    bias = call("qnorm", (t < original).mean())
    if not math.isfinite(bias):
        raise RError("estimated adjustment 'w' is infinite")
    if not np.isfinite(acceleration := (influence**3).sum() / (6 * (influence**2).sum() ** 1.5)):
        raise RError("estimated adjustment 'a' is NA")
    z = bias + _normal_quantiles(chances)
    return as_doubles(call("pnorm", bias + z / (1 - acceleration * z)))


@builtin("boot.ci")
def boot_ci(
    ctx: Context,
    boot_out: Value,
    conf: Value = 0.95,
    type: Value = "all",
    index: Value = MISSING,
    var_t0: Value = None,
    var_t: Value = None,
    t0: Value = None,
    t: Value = None,
    L: Value = None,
    h: Function | None = None,
    hdot: Function | None = None,
    hinv: Function | None = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Confidence intervals from bootstrap replicates.

    boot.out: the result of `boot`.
    conf: the confidence levels.
    type: some of "norm", "basic", "stud", "perc" and "bca"; all unless given.
    index: which statistic, and then which holds its variance.

    Example:
        b <- boot::boot(precip, function(x, i) mean(x[i]), R = 999)
        boot::boot.ci(b, type = c("perc", "bca"))
    """
    if field(boot_out, "t") is None:
        raise RError("'boot.out' must be the result of boot()")
    if (t is None) != (t0 is None):
        raise RError("'t' and 't0' must be supplied together")
    replicates, given, kinds = field(boot_out, "t"), t, set(as_strings(type))
    if not kinds & {"all", "norm", "basic", "stud", "perc", "bca"}:
        hint = 'The types are "norm", "basic", "stud", "perc" and "bca".'
        raise RError("subscript out of bounds", hint=hint)
    columns = as_integers(
        default(index, Integer([1, 2][: length_of(field(boot_out, "t0"))]))
    ).tolist()
    if t is None:
        t0, t = (
            call("[", field(boot_out, "t0"), columns[0]),
            call("[", replicates, MISSING, columns[0]),
        )
        if len(columns) > 1 and var_t is None:
            var_t0, var_t = (
                default(var_t0, call("[", field(boot_out, "t0"), columns[1])),
                call("[", replicates, MISSING, columns[1]),
            )
    finite = np.isfinite(as_doubles(t))
    if all_equal(as_doubles(t)[finite]):
        call(
            "print",
            f"All values of t are equal to  {as_str(call('mean', t, na_rm=True))} \n"
            " Cannot calculate confidence intervals",
        )
        return None
    if len(finite) != row_count(replicates):
        raise RError(f"'t' must of length {row_count(replicates)}")

    def errors(variances: Value, at: Value) -> Array:
        return np.sqrt(as_doubles(variances)) * (1 if hdot is None else abs(_through(hdot, at)))

    values, centre, levels = _through(h, t)[finite], _through(h, t0)[0], as_doubles(conf)
    parts: Fields = {
        "R": len(values),
        "t0": like(_through(hinv, centre), t0),
        "call": ctx.match_call(),
    }
    lower, upper = (1 - levels) / 2, (1 + levels) / 2

    def add(name: str, ranks: Array, ends: Array) -> None:
        table = np.concatenate((levels, ranks, _through(hinv, ends))).reshape(-1, len(levels)).T
        parts[name] = make_matrix(table, None, ["conf", *[""] * (table.shape[1] - 1)])

    if kinds & {"all", "norm"}:
        variance = var_t0 if ctx.supplied("var.t0") else None
        parts["normal"] = norm_ci(None, conf, 1, variance, t0, t, None, h, hdot, hinv)
    if kinds & {"all", "basic"}:
        ranks, ends = _order_statistics(values, np.append(upper, lower))
        add("basic", ranks, 2 * centre - ends)
    if kinds & {"all", "stud"} and (var_t is None or var_t0 is None):
        warn("bootstrap variances needed for studentized intervals")
    elif kinds & {"all", "stud"}:
        z = (values - centre) / errors(var_t, t)[finite]
        ranks, ends = _order_statistics(z[np.isfinite(z)], np.append(upper, lower))
        add("student", ranks, centre - errors(var_t0, t0) * ends)
    if kinds & {"all", "perc"}:
        add("percent", *_order_statistics(values, np.append(lower, upper)))
    if kinds & {"all", "bca"} and "n.sim" in fields(boot_out):
        warn("BCa intervals not defined for time series bootstraps")
    elif kinds & {"all", "bca"}:
        influence = as_doubles(
            wrap(empinf(boot_out, index=columns[0], t=given, dots=dots)) if L is None else L
        )
        chances = _adjusted_chances(values, centre, influence, np.append(lower, upper))
        ranks, ends = _order_statistics(as_doubles(t)[finite], chances)
        add("bca", ranks, _through(h, ends))
    return make_list(parts, "bootci")


@builtin("norm.ci")
def norm_ci(
    boot_out: Value = None,
    conf: Value = 0.95,
    index: int = 1,
    var_t0: Value = None,
    t0: Value = None,
    t: Value = None,
    L: Value = None,
    h: Function | None = None,
    hdot: Function | None = None,
    hinv: Function | None = None,
) -> Value:
    """The normal interval, corrected for the replicates' bias if there are any."""
    if t0 is None and boot_out is None:
        raise RError("bootstrap output object or 't0' required")
    if t0 is None:
        t0, t = (
            call("[", field(boot_out, "t0"), index),
            call("[", field(boot_out, "t"), MISSING, index),
        )
    values, centre, levels = _through(h, t), _through(h, t0)[0], as_doubles(conf)
    values = values[np.isfinite(values)]
    if var_t0 is None and t is None and L is None:
        raise RError("unable to calculate 'var.t0'")
    if var_t0 is None and t is not None:
        error = values.std(ddof=1)
    else:
        error = (
            np.linalg.norm(as_doubles(L)) / length_of(L)
            if var_t0 is None
            else as_float(var_t0) ** 0.5
        )
        error *= 1 if hdot is None else abs(_through(hdot, t0)[0])
    reach = _normal_quantiles((1 + levels) / 2) * error
    ends = (centre if t is None else 2 * centre - values.mean()) + np.append(-reach, reach)
    table = np.append(levels, _through(hinv, ends)).reshape(3, -1).T
    return make_matrix(table, names_of(t0) if len(levels) == 1 else None, ["conf", "", ""])


@builtin("print.bootci", visible=False)
def print_intervals(x: Value, hinv: Function | None = None, dots: Dots = NO_DOTS) -> Value:
    """Print bootstrap intervals side by side."""
    parts = fields(x)
    tables = {name: as_array(parts[name]) for name in _KINDS if name in parts}
    write(
        f"BOOTSTRAP CONFIDENCE INTERVAL CALCULATIONS\n"
        f"Based on {parts['R']} bootstrap replicates\n\n"
    )
    print_call(x, "CALL : \n")
    write("\nIntervals : ")
    centre = as_float(parts["t0"] if hinv is None else call(hinv, parts["t0"]))
    digits = int(np.clip(4 - np.ceil(np.log10(abs(centre))), 0, 4))
    names = list(tables)
    for row in [names] if 0 < len(names) < 4 else [names[:-2], names[-2:]] if names else []:
        write("\nLevel " + " ".join(_KINDS[name][0] for name in row) + "\n")
        ends = _through(hinv, np.ravel([tables[name][:, -2:] for name in row]))
        # The extra number leaves room for a sign.
        shown = as_strings(call("format", call("round", np.append(ends, -1), digits)))[:-1]
        texts = np.reshape(shown, (len(row), -1, 2))
        cells = [[f"({low}, {high} )  " for low, high in pairs] for pairs in texts]
        lines = zip(tables[row[0]][:, 0].tolist(), *cells, strict=True)
        write(
            " \n".join(f"{as_str(100 * level)}%   {' '.join(own)}" for level, *own in lines) + "\n"
        )
    transformed, restored = (
        "h" in parts["call"].names,
        "hinv" in parts["call"].names or hinv is not None,
    )
    if transformed == restored:
        write(
            "Calculations on Transformed Scale;  Intervals on Original Scale\n"
            if transformed
            else "Calculations and Intervals on Original Scale\n"
        )
    else:
        write(
            "Calculations and Intervals on  Transformed Scale\n"
            if transformed
            else "Calculations on Original Scale but Intervals Transformed\n"
        )
    for name, table in tables.items():
        if word := _KINDS[name][1]:
            low, high = table[:, 1:3].min(), table[:, 1:3].max()
            if low <= 1 or high >= parts["R"]:
                write(f"Warning : {word[0].upper()}{word[1:]} Intervals used Extreme Quantiles\n")
            if low <= 10 or high >= parts["R"] - 9:
                write(f"Some {word} intervals may be unstable\n")
    return x
