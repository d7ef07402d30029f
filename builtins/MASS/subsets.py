"""The small subsets of rows from which resistant estimates start (Rousseeuw and Leroy 1987)."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

import numpy as np

from minir.runtime import call, choose
from minir.values import (
    MISSING,
    Array,
    Value,
    as_doubles,
    as_int,
    current,
    is_character,
    warn,
)

_FEW_SUBSETS = 5000
_BATCH_CELLS = 500_000


class Subsets:
    """Every subset of a size if they are few or `nsamp` is "exact"; otherwise a random sample."""

    def __init__(self, n: int, size: int, nsamp: Value, seed: Value = MISSING) -> None:
        self.n, self.size, self.seed, total = n, size, seed, math.comb(n, size)
        self.count, self.singular = min(500 * size, 3000), 0
        if is_character(nsamp):
            rule = choose(nsamp, ("best", "exact", "sample"))
            self.are_all = rule == "exact" or (rule == "best" and total < _FEW_SUBSETS)
        else:
            self.count = as_int(nsamp)
            self.are_all = self.count > total
            if self.are_all:
                warn(f"only {total} set{'s' * (total != 1)}, so all sets will be tried")
        if self.are_all:
            self.count = total

    def _drawn(self) -> Array:
        workspace = current().global_env
        before = workspace.get(".Random.seed")
        if self.seed is not MISSING:
            workspace.set(".Random.seed", self.seed)
        shares = as_doubles(call("runif", self.count * self.size)).reshape(-1, self.size)
        if self.seed is not MISSING and before is not None:
            workspace.set(".Random.seed", before)
        # Each draw takes a place among those left, and the last one left moves into it.
        places = (shares * (self.n - np.arange(self.size))).astype(int)
        rows = places.copy()
        for at in range(self.size - 2, -1, -1):
            later = rows[:, at + 1 :]
            later[later == places[:, [at]]] = self.n - 1 - at
        return rows

    def batches(self, cells_each: int) -> Iterator[Array]:
        """The subsets as rows of positions, few enough at a time to keep memory small."""
        every = itertools.combinations(range(self.n), self.size)
        rows = every if self.are_all else iter(self._drawn())
        while batch := list(itertools.islice(rows, 1 + _BATCH_CELLS // cells_each)):
            yield np.array(batch)

    def report(self) -> str:
        return f"{self.singular} singular samples of size {self.size} out of {self.count}"
