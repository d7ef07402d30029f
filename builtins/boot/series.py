"""Bootstraps of time series: blocks (Künsch 1989; Politis and Romano 1994) or a model."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Function,
    Integer,
    Missing,
    RError,
    Value,
    as_doubles,
    as_float,
    as_int,
    as_integers,
    default,
    is_matrix,
    make_list,
    row_count,
    set_attr,
    unsupported,
)

from .draws import current_seed


def _block_lengths(count: int, size: int, length: float, geometric: bool) -> Array:
    """For each replicate, the lengths of enough blocks to cover `size` values."""
    if not geometric:
        return np.full((count, math.ceil(size / int(length))), int(length))
    columns, totals = [], np.zeros(count, int)
    while totals.min() < size:
        columns.append(1 + as_integers(call("rgeom", count, 1 / length)))
        totals += columns[-1]
    return np.column_stack(columns)


def _resampled(series: Value, lengths: Array, last_start: int, size: int) -> list[Value]:
    draws = as_integers(call("sample.int", last_start, lengths.size, True))
    resamples = []
    for starts, sizes in zip(draws.reshape(lengths.shape, order="F"), lengths, strict=True):
        offsets = np.repeat(starts - 1 - (sizes.cumsum() - sizes), sizes)[:size]
        rows = Integer((offsets + np.arange(size)) % row_count(series) + 1)
        resamples.append(call("[", series, rows, *[MISSING] * is_matrix(series)))
    return resamples


@builtin("tsboot")
def tsboot(
    ctx: Context,
    tseries: Value,
    statistic: Function,
    R: Value,
    l: Value = None,
    sim: Literal["model", "fixed", "geom", "scramble"] = "model",
    endcorr: bool = True,
    n_sim: Value = MISSING,
    orig_t: bool = True,
    ran_gen: Function | Missing = MISSING,
    ran_args: Value = None,
    norm: bool = True,
    dots: Dots = NO_DOTS,
    parallel: Value = None,
    ncpus: Value = None,
    cl: Value = None,
) -> Value:
    """Work out a statistic on many resamples of a time series that keep its dependence."""
    if sim == "scramble":
        raise unsupported("phase scrambling")
    n, count, seed = row_count(tseries), as_int(R), current_seed()
    n_sim = default(n_sim, n)
    if count <= 0:
        raise RError("'R' must be positive")
    original = call(statistic, tseries, dots) if orig_t else None
    own: dict[str, Value] = {}
    if sim == "model":
        resamples = [tseries] * count
    else:
        if l is None or not 1 <= as_float(l) <= n:
            raise RError("invalid value of 'l'")
        endcorr = endcorr or sim == "geom"
        lengths = _block_lengths(count, as_int(n_sim), as_float(l), sim == "geom")
        resamples = _resampled(tseries, lengths, n if endcorr else n - as_int(l) + 1, as_int(n_sim))
        own = {"l": l, "endcorr": endcorr}
    if ran_gen is not MISSING:
        own |= {"ran.gen": ran_gen, "ran.args": ran_args}
    replicates = [
        as_doubles(
            call(
                statistic,
                each if ran_gen is MISSING else call(ran_gen, each, n_sim, ran_args),
                dots,
            )
        )
        for each in resamples
    ]
    if len(set(map(len, replicates))) > 1:
        raise RError("'statistic' must give the same number of values each time")
    parts = {
        "t0": original,
        "t": np.array(replicates),
        "R": R,
        "data": tseries,
        "seed": seed,
        "statistic": statistic,
        "sim": sim,
        "n.sim": n_sim,
        "call": ctx.match_call(),
    }
    return set_attr(make_list(parts | own, "boot"), "boot_type", "tsboot")
