"""Adding, changing and removing the rows of one table by the keys of another."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, message
from minir.values import Character, RError, Value, as_strings, row_count

from ..base.joining import matching_rows
from ..rlang.masks import no_column
from ..tibble.vectors import (
    columns_of,
    frame_rows,
    like,
    missing_mask,
    patched,
    row_groups,
    rows_of,
    stacked,
)


@builtin("rows_insert", "rows_append", "rows_update", "rows_patch", "rows_upsert", "rows_delete")
def change_rows(
    ctx: Context,
    x: Value,
    y: Value,
    by: Character | None = None,
    conflict: Literal["error", "ignore"] = "error",
    unmatched: Literal["error", "ignore"] = "error",
) -> Value:
    """Insert, overwrite, fill in or delete the rows of `x` that the keys of `y` name."""
    verb, old, new, size = ctx.generic[5:], columns_of(x), columns_of(y), row_count(x)
    keys = list(new)[:1] if by is None else as_strings(by)
    for name in keys if verb == "delete" else [*keys, *new]:
        for columns in (old, new):
            if name not in columns:
                raise no_column(name, columns)
    if verb == "append":
        return stacked([x, y])
    if by is None:
        message(f'Matching, by = "{keys[0]}"')
    both = [stacked([old[key], new[key]], key) for key in keys]
    codes, firsts = row_groups(both, size + row_count(y))
    own, given = codes[:size], codes[size:]
    is_known = np.isin(given, own)
    if verb == "insert" and conflict == "error" and is_known.any():
        raise RError("`y` can't contain keys that already exist in `x`.")
    if verb not in ("insert", "upsert") and unmatched == "error" and not is_known.all():
        raise RError("`y` must contain keys that already exist in `x`.")
    if verb == "delete":
        return frame_rows(x, np.flatnonzero(~np.isin(own, given)))
    if verb != "insert":
        if len(np.unique(given)) < len(given):
            raise RError("`y` key values must be unique.")
        sources = matching_rows(own, given, len(firsts), True)[1]
        for name in new.keys() - keys:
            where = (sources >= 0) & (missing_mask(old[name]) | (verb != "patch"))
            old[name] = patched(old[name], where, rows_of(new[name], sources), name)
    if verb in ("update", "patch"):
        return like(x, old)
    return stacked([like(x, old), rows_of(y, np.flatnonzero(~is_known))])
