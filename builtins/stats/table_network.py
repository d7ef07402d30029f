"""The chance of a table no likelier than a given one with the same margins.

A table's weight is the sum of its cells' log factorials, so the heavier is the less likely.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np

from minir.values import Array, RError

from .probabilities import pchisq
from .random_matrices import log_factorials
from .special_functions import LOG_2PI

_MOST_STATES = 6_000_000
_TIE = 3.4525e-7
"""Weights this close count as equal."""


class CochranRule(NamedTuple):
    """A percentage of the expected counts must be ample, and all must pass the least."""

    ample: float
    percent: float
    least: float

    def holds(self, rows: Array, columns: list[int]) -> Array:
        products, total = rows[:, :, None] * columns, sum(columns)
        share = (products >= total * self.ample).mean(axis=(1, 2))
        return (share >= self.percent / 100) & (
            products.min(axis=(1, 2)) > total * max(self.least, 0)
        )


def _expand(counts: Array) -> tuple[Array, Array]:
    """Each position repeated by its count, and the numbers 0, 1, ... within each."""
    if counts.sum() > _MOST_STATES:
        raise RError("the table is too large for the exact test; use 'simulate.p.value=TRUE'")
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (counts.cumsum() - counts)[owners]


def _extreme_weights(left: Array, columns: list[int], logs: Array) -> tuple[Array, Array]:
    """Bounds on the sum of log factorials of the cells that could complete each partial table."""
    sizes = np.array(columns)
    whole, extra = np.divmod(left, len(sizes))
    by_rows = (extra * logs[whole + 1] + (len(sizes) - extra) * logs[whole]).sum(axis=1)
    # Lagrange multipliers at the expected counts bound the least sum from below.
    rates = left[:, :, None] * (sizes / sizes.sum())
    cells, log_rates = rates.astype(int), np.log(np.maximum(rates, 1e-300))
    dual = (logs[cells] + (rates - cells) * log_rates).sum(axis=(1, 2))
    filled = np.minimum(left[:, :, None], np.sort(sizes)[::-1].cumsum())
    most = logs[np.diff(filled, prepend=0)].sum(axis=(1, 2))
    return np.maximum(by_rows, dual), np.minimum(most, logs[sizes].sum())


def _modal_weights(left: Array, columns: list[int], logs: Array) -> Array:
    """The weight of each likeliest completion: round the expected counts, then swap corners."""
    running = left.cumsum(axis=1)[:, :, None] * np.cumsum(columns) // sum(columns)
    cells = np.diff(np.diff(running, axis=1, prepend=0), axis=2, prepend=0)
    every = np.arange(len(cells))
    while len(cells):
        gain, loss = (np.log(np.maximum(cells + step, 1e-300)) for step in (1, 0))
        moves = gain[:, :, None] - loss[:, None]  # Of one count, from a row to another.
        costs = moves[..., None] + moves.swapaxes(1, 2)[..., None, :]
        best = costs.reshape(len(cells), -1).argmin(axis=1)
        i, k, j, m = np.unravel_index(best, costs.shape[1:])
        better = costs[every, i, k, j, m] < -1e-9
        if not better.any():
            break
        for row, column, step in ((i, j, 1), (k, j, -1), (k, m, 1), (i, m, -1)):
            cells[every, row, column] += step * better
    return logs[cells].sum(axis=(1, 2))


def _limiting_tails(
    left: Array, columns: list[int], logs: Array, owner: Array, needed: Array
) -> Array:
    """The chance that a completion has the weight needed, by Freeman and Halton's (1951) limit."""
    r, c, n = left.shape[1], len(columns), sum(columns)
    df = (r - 1) * (c - 1)
    scale = df * LOG_2PI - (r * c - 1) * np.log(n) + (r - 1) * np.log(columns).sum()
    margins = logs[left].sum(axis=1) + logs[columns].sum() - logs[n]
    offset = 2 * margins + scale + (c - 1) * np.log(left).sum(axis=1)
    return pchisq(2 * needed - offset[owner], df, False)


def network_p_value(table: Array, rule: CochranRule | None = None) -> float:
    """Mehta and Patel's (1983) network: add a column at a time, merging equal partial tables.

    With a rule, their (1986) hybrid: what is left of a table is approximated where the rule holds.
    """
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    table = table.T if len(table) > table.shape[1] else table
    if len(table) < 2:
        return 1.0
    logs, columns = log_factorials(table.sum() + 1), sorted(table.sum(axis=0).tolist())
    threshold, total = logs[table].sum() - _TIE, 0.0
    nodes, owner, past, mass = (
        np.sort(table.sum(axis=1))[None],
        np.zeros(1, int),
        np.zeros(1),
        np.ones(1),
    )
    while len(columns) > 1 and len(owner):
        size = columns.pop(0)
        source, left, needed = np.arange(len(nodes)), nodes.copy(), np.full(len(nodes), size)
        for row in range(nodes.shape[1]):
            least = np.maximum(needed - left[:, row + 1 :].sum(axis=1), 0)
            at, offset = _expand(np.minimum(left[:, row], needed) - least + 1)
            source, left, needed = source[at], left[at], needed[at] - least[at] - offset
            left[:, row] -= least[at] + offset
        weight, rest = logs[nodes[source] - left].sum(axis=1), sum(columns)
        ways = logs[nodes].sum(axis=1)[source] - logs[left].sum(axis=1) - weight
        chance = np.exp(ways + logs[size] + logs[rest] - logs[size + rest])
        left.sort(axis=1)
        _, first, target = np.unique(
            left @ _mixers(left.shape[1]), return_index=True, return_inverse=True
        )
        nodes = left[first]
        lightest, heaviest = _extreme_weights(nodes, columns, logs)
        if len(columns) == 1:
            lightest = heaviest = logs[nodes].sum(axis=1)
        roomy = rule.holds(nodes, columns) if rule and len(columns) > 1 else None
        if roomy is not None:
            lightest[roomy] = _modal_weights(nodes[roomy], columns, logs)
        # Paths are sorted by node and then by weight, so each edge settles two runs of them.
        span = 4 * logs[-1] + 4
        keys = owner * span + past
        start, end = (
            keys.searchsorted(
                source * span + np.clip(threshold - weight - bound[target], -1, span / 2)
            )
            for bound in (heaviest, lightest)
        )
        stops, beyond = owner.searchsorted(source, "right"), _suffix_sums(owner, mass)
        total += chance @ np.where(end < stops, beyond[np.minimum(end, len(mass) - 1)], 0)
        edge, offset = _expand(np.maximum(end - start, 0))
        path = start[edge] + offset
        owner, past, mass = target[edge], past[path] + weight[edge], mass[path] * chance[edge]
        if roomy is not None:
            ended = roomy[owner]
            total += mass[ended] @ _limiting_tails(
                nodes, columns, logs, owner[ended], threshold - past[ended]
            )
            owner, past, mass = owner[~ended], past[~ended], mass[~ended]
        order = np.argsort(owner * span + past)
        owner, past = owner[order], past[order]
        fresh = np.flatnonzero(
            (np.diff(owner, prepend=-1) != 0) | (abs(np.diff(past, prepend=-1)) > 1e-9)
        )
        alive, owner = np.unique(owner[fresh], return_inverse=True)
        nodes, past, mass = nodes[alive], past[fresh], np.add.reduceat(mass[order], fresh)
    return min(total, 1.0)


@cache
def _mixers(count: int) -> Array:
    """Multipliers that hash a row of margins to one 64-bit number."""
    return np.random.default_rng(0).integers(1, 2**62, count)


def _suffix_sums(owner: Array, mass: Array) -> Array:
    """Each mass plus the later ones of its owner, summed apart so that tiny ones survive."""
    sums, step = mass.copy(), 1
    while (same := owner[step:] == owner[:-step]).any():
        sums[:-step] += sums[step:] * same
        step *= 2
    return sums
