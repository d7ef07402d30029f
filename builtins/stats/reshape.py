"""Moving repeated measurements between wide and long data frames."""

from __future__ import annotations

import re

import numpy as np

from minir.runtime import Context, builtin, call, choose
from minir.values import (
    MISSING,
    Character,
    Dots,
    Double,
    Integer,
    List,
    RError,
    Value,
    as_integers,
    as_strings,
    automatic_rows,
    box,
    field,
    get_attr,
    is_character,
    is_matrix,
    length_of,
    make_list,
    make_matrix,
    row_count,
    set_attr,
    set_attrs,
    unbox,
    warn,
)
from minir.values.number_text import parse_number

from ..base.columns import column_names, has_repeats, named_columns, rebuilt, take_frame, take_rows
from ..base.factor import interaction
from ..base.frame_binding import stack_columns
from ..base.frame_shape import set_row_names
from ..base.grouping import distinct_values
from ..base.hashing import duplicated_mask, group_codes, row_codes
from ..base.ordering import order_positions
from ..base.paste import texts_of


def _names(which: Value, data: Value) -> list[str]:
    """Columns that are given by name or by number."""
    if is_character(which) or which is None:
        return as_strings(which)
    return as_strings(call("[", Character(column_names(data)), which))


def _columns(data: Value, names: list[str]) -> list[Value]:
    return call("[", data, Character(names)).data


def _without(data: Value, names: list[str]) -> Value:
    kept = [at for at, name in enumerate(column_names(data)) if name not in names]
    return rebuilt(data, [data.data[at] for at in kept], [column_names(data)[at] for at in kept])


def _name_parts(name: str, sep: str, split: Value) -> list[str]:
    if split is MISSING:
        if sep:
            return name.split(sep)
        found = re.search("[A-Za-z][0-9]", name)
        return [name[: found.start() + 1], name[found.start() + 1 :]] if found else [name]
    pattern, fixed = field(split, "regexp"), field(split, "fixed", False)
    if not unbox(field(split, "include")):
        return as_strings(call("strsplit", name, pattern, fixed=fixed).data[0])
    at = as_integers(call("regexpr", pattern, name, fixed=fixed))[0]
    return [name[:at], name[at:]]


def _guess(names: list[str], sep: str, split: Value) -> tuple[dict[str, list[str]], Value]:
    """The variables and times behind names such as bp.1 and bp.2."""
    parts = [_name_parts(name, sep, split) for name in names]
    if any(len(pair) != 2 for pair in parts):
        raise RError("failed to guess time-varying variables from their names")
    varying: dict[str, list[str]] = {}
    for name, (stem, _) in zip(names, parts, strict=True):
        varying.setdefault(stem, []).append(name)
    times = Character(list(dict.fromkeys(time for _, time in parts)))
    numbers = [parse_number(time) for time in times.data]
    return varying, times if None in numbers else Double(numbers)


def _to_long(
    data: Value,
    varying: Value,
    v_names: Value,
    timevar: str,
    idvar: Value,
    ids: Value,
    times: Value,
) -> tuple[Value, Value]:
    """The long data frame, and the row names that it gets by default."""
    sets = [as_strings(part) for part in varying.data]
    if len({len(part) for part in sets}) > 1:
        raise RError("'varying' arguments must be the same length")
    if len(sets[0]) != length_of(times):
        raise RError("'lengths(varying)' must all match 'length(times)'")
    count, id_names = row_count(data), as_strings(idvar)
    known = id_names[0] in column_names(data)
    if len(id_names) > 1:
        ids = interaction(Dots(_columns(data, id_names)), drop=True)
    elif known:
        ids = field(data, id_names[0])
    if has_repeats(group_codes(box(ids))[0]) and known:
        raise RError("'idvar' must uniquely identify records")
    rows = np.tile(np.arange(count), len(sets[0]))
    steps = np.arange(len(sets[0])).repeat(count)
    fixed = _without(data, [name for part in sets for name in part])
    columns = {name: take_rows(column, rows) for name, column in named_columns(fixed)}
    columns[timevar] = call("unname", take_rows(times, steps))
    stems = [part[0] for part in sets] if v_names is None else as_strings(v_names)
    for stem, part in zip(stems, sets, strict=False):
        columns[stem] = stack_columns(_columns(data, part))
    if len(id_names) == 1 and not known:
        columns[id_names[0]] = take_rows(ids, rows)
    result = rebuilt(data, list(columns.values()), list(columns), automatic_rows(len(rows)))
    labels = call("paste", take_rows(ids, rows), take_rows(times, steps), sep=".")
    undo = {"varying": varying, "v.names": v_names, "idvar": idvar, "timevar": timevar}
    return set_attr(result, "reshapeLong", make_list(undo)), labels


def _to_wide(
    data: Value, varying: Value, v_names: Value, timevar: str, idvar: Value, sep: str
) -> Value:
    id_names = as_strings(idvar)
    subjects, firsts = row_codes([box(column) for column in _columns(data, id_names)])
    steps, times = distinct_values(box(_columns(data, [timevar])[0]), sort=False)
    labels = ["NA" if text is None else text for text in texts_of(times)]
    if box(times).missing().any():
        warn("there are records with missing times, which will be dropped.")
    stems = as_strings(v_names) or [n for n in column_names(data) if n not in (timevar, *id_names)]
    if varying is None:
        sets = [[f"{stem}{sep}{label}" for label in labels] for stem in stems]
    else:
        sets = [as_strings(part) for part in varying.data]
    fixed = _without(data, [timevar, *stems])
    changing = [
        name
        for name, column in named_columns(fixed)
        if len(row_codes([Integer(subjects), box(column)])[1]) > len(firsts)
    ]
    if changing:
        warn(f"some constant variables ({','.join(changing)}) are really varying")
    result = take_frame(fixed, firsts, False)
    columns = dict(named_columns(result))
    sources = _columns(data, stems)
    for step, label in enumerate(labels):
        rows = (steps == step).nonzero()[0]
        if duplicated_mask([Integer(subjects[rows])]).any():
            warn(f"multiple rows match for {timevar}={label}: first taken")
        picked = np.full(len(firsts), -1)
        if not box(times).missing()[step]:
            picked[subjects[rows[::-1]]] = rows[::-1]
        for part, source in zip(sets, sources, strict=True):
            columns[part[step]] = take_rows(source, picked)
    undo = {"v.names": v_names, "timevar": timevar, "idvar": idvar, "times": times}
    undo["varying"] = make_matrix(np.array(sets, object).reshape(len(sets), len(labels)))
    result = rebuilt(result, list(columns.values()), list(columns))
    return set_attr(result, "reshapeWide", make_list(undo))


def _varying_sets(varying: Value, data: Value, stems: int) -> List:
    """`varying` as a list with the column names of each variable."""
    if isinstance(varying, List):
        return List([Character(_names(part, data)) for part in varying.data], varying.attrs)
    names = np.array(_names(type(box(varying))(box(varying).data), data), object)
    height = row_count(varying) if is_matrix(varying) else stems
    if len(names) % height:
        raise RError("length of 'v.names' does not evenly divide length of 'varying'")
    return List([Character(names[at::height]) for at in range(height)])


@builtin("reshape")
def reshape(
    ctx: Context,
    data: Value,
    varying: Value = None,
    v_names: Value = None,
    timevar: Value = "time",
    idvar: Value = "id",
    ids: Value = MISSING,
    times: Value = MISSING,
    drop: Value = None,
    direction: Value = MISSING,
    new_row_names: Value = None,
    sep: str = ".",
    split: Value = MISSING,
) -> Value:
    """Turn a row a subject (wide) into a row a measurement (long), or back."""
    origins = {"long": get_attr(data, "reshapeWide"), "wide": get_attr(data, "reshapeLong")}
    if direction is MISSING:
        direction = next((name for name, origin in origins.items() if origin is not None), None)
        if direction is None:
            raise RError('argument "direction" is missing, with no default')
    direction = choose(direction, ("wide", "long"))
    undo = origins[direction]
    is_keyed = ctx.supplied("timevar") or ctx.supplied("idvar")
    untold = varying is None if direction == "long" else not is_keyed
    if undo is not None and untold:
        varying, v_names = field(undo, "varying"), field(undo, "v.names")
        timevar, idvar = field(undo, "timevar"), field(undo, "idvar")
        times = field(undo, "times", MISSING)
    timevar = _names(timevar, data)[0]
    idvar = Character(_names(idvar, data))
    if direction == "wide":
        data = _without(data, _names(drop, data))
        if varying is not None:
            varying = _varying_sets(varying, data, max(length_of(v_names), 1))
        result, labels = _to_wide(data, varying, v_names, timevar, idvar, sep), None
    else:
        if varying is None:
            raise RError("no 'reshapeWide' attribute, must specify 'varying'")
        flat = not isinstance(varying, List) and not is_matrix(varying)
        if flat and v_names is None:
            sets, guessed = _guess(_names(varying, data), sep, split)
            v_names = Character(list(sets))
            varying = make_list({stem: Character(part) for stem, part in sets.items()})
            varying = set_attrs(varying, {"v.names": v_names, "times": guessed})
            times = guessed
        else:
            varying = _varying_sets(varying, data, length_of(v_names))
            if flat:
                varying = _in_name_order(varying, v_names)
        if times is MISSING:
            times = Integer(np.arange(1, length_of(varying.data[0]) + 1))
        if ids is MISSING:
            ids = Integer(np.arange(1, row_count(data) + 1))
        data = _without(data, _names(drop, data))
        result, labels = _to_long(data, varying, v_names, timevar, idvar, ids, times)
    labels = labels if new_row_names is None else new_row_names
    return result if labels is None else set_row_names(result, labels)


def _in_name_order(varying: List, v_names: Value) -> List:
    """Sets cut from one vector of names are filed under the variables' names in sorted order."""
    order = order_positions([v_names]).tolist()
    names = as_strings(v_names)
    return make_list({names[at]: varying.data[at] for at in order})
