"""`melt` and `dcast`."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call, message
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Function,
    Integer,
    RError,
    Value,
    as_strings,
    current,
    dim_of,
    dimnames_of,
    get_attr,
    is_character,
    is_data_frame,
    is_factor,
    make_factor,
    make_frame,
    names_of,
    row_count,
    type_of,
    unsupported,
)

from ..base.grouping import Groups, all_combinations, distinct_values
from ..rlang.quosures import Quo
from ..tibble.vectors import (
    Columns,
    columns_of,
    missing_mask,
    patched,
    row_groups,
    rows_of,
    sliced,
    stacked,
)
from ..tidyr.pivots import cell_rows, melted
from ..tidyr.tables import converted, without
from ..tidyselect.selection import select_columns


def _named(given: Value, columns: Columns) -> list[str]:
    return list(select_columns([Quo(given, current().calling_env)], columns))


def _melted_array(data: Value, varnames: Value, value_name: str) -> Value:
    shape = dim_of(data) or ()
    titles = as_strings(varnames) or names_of(get_attr(data, "dimnames")) or [""] * len(shape)
    columns: Columns = {}
    for at, (title, labels, places) in enumerate(
        zip(titles, dimnames_of(data), all_combinations(shape[::-1])[::-1], strict=True), 1
    ):
        keys = converted(Character(labels)) if labels else Integer(np.arange(shape[at - 1]) + 1)
        columns[title or f"Var{at}"] = rows_of(
            call("factor", keys, levels=keys) if is_character(keys) else keys, places
        )
    return make_frame(columns | {value_name: type(data)(data.data)})


@builtin("melt")
def melt(
    data: Value,
    id_vars: Value = MISSING,
    measure_vars: Value = MISSING,
    variable_name: str = "variable",
    na_rm: bool = False,
    value_name: str = "value",
    varnames: Value = None,
) -> Value:
    """Stack a table's measured columns, or an array's cells, into one column of values."""
    if dim_of(data):
        frame = _melted_array(data, varnames, value_name)
    elif not is_data_frame(data):
        raise unsupported("melting anything but a data frame or an array")
    else:
        columns = columns_of(data)
        if id_vars is not MISSING:
            ids = _named(id_vars, columns)
        elif measure_vars is not MISSING:
            ids = list(without(columns, _named(measure_vars, columns)))
        else:
            ids = [
                name
                for name, column in columns.items()
                if is_factor(column) or type_of(column) in ("character", "logical")
            ]
            message(
                f"Using {', '.join(ids)} as id variables"
                if ids
                else "No id variables; using all as measure variables"
            )
        names = (
            list(without(columns, ids))
            if measure_vars is MISSING
            else _named(measure_vars, columns)
        )
        slots, rows = all_combinations([len(names), row_count(data)])
        new = (
            {
                variable_name: make_factor(slots + 1, names),
                value_name: melted([columns[name] for name in names]),
            }
            if names
            else {}
        )
        frame = make_frame(
            sliced(
                {name: columns[name] for name in ids}, rows if names else np.arange(row_count(data))
            )
            | new
        )
    return call("[", frame, ~missing_mask(frame.data[-1]), MISSING, drop=False) if na_rm else frame


@builtin("dcast")
def dcast(
    data: Value,
    formula: Value,
    fun_aggregate: Function | None = None,
    dots: Dots = NO_DOTS,
    fill: Value = None,
    value_var: str | None = None,
) -> Value:
    """Spread values over a table whose rows and columns a formula gives, summarising each cell."""
    for name in {"margins", "subset", "drop"} & set(dots.names):
        raise unsupported(f"the argument '{name}'")
    columns, size = columns_of(data), row_count(data)
    if value_var is None:
        value_var = "value" if "value" in columns else list(columns)[-1]
        if value_var != "value":
            message(f"Using {value_var} as value column: use value.var to override.")
    sides = [
        [name for name in as_strings(call("all.vars", side)) if name != "."]
        for side in call("as.formula", formula).args
    ]
    rest = list(without(columns, [value_var, *sides[0], *sides[1]]))
    left, right = (
        _named(
            Character([new for name in side for new in (rest if name == "..." else [name])]),
            columns,
        )
        for side in sides
    )
    (rows, row_firsts), (slots, slot_firsts) = (
        row_groups([Integer(distinct_values(columns[name])[0]) for name in side], size, True)
        for side in (left, right)
    )
    values, height, width = (
        columns[_named(value_var, columns)[0]],
        len(row_firsts),
        len(slot_firsts),
    )
    table = None if fun_aggregate else cell_rows(rows, slots, height, width)
    if table is None:
        if fun_aggregate is None:
            message("Aggregation function missing: defaulting to length")
        pieces = Groups(slots * height + rows, height * width).split(values)
        cells = stacked(
            [
                call(fun_aggregate or "length", piece, dots) if len(piece) or fill is None else fill
                for piece in pieces
            ]
        )
        if len(cells) != len(pieces):
            raise RError("The aggregation function must give a single value.")
    else:
        cells = rows_of(values, table.ravel())
        cells = cells if fill is None else patched(cells, missing_mask(cells), fill)
    labels = as_strings(
        call("paste", *(rows_of(columns[name], slot_firsts) for name in right), sep="_")
    ) or ["."]
    ids = sliced({name: columns[name] for name in left}, row_firsts) or {".": "."}
    return make_frame(
        ids
        | {
            label: rows_of(cells, np.arange(height) + at * height)
            for at, label in enumerate(labels)
        }
    )
