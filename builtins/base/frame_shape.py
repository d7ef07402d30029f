"""The dimensions, row names and plain list of a data frame."""

from __future__ import annotations

from collections import Counter

from minir.formatting.strings import quoted_list
from minir.runtime import Context, builtin, call
from minir.values import (
    NA_INTEGER,
    NO_DOTS,
    Character,
    Dots,
    Integer,
    List,
    RError,
    Value,
    as_logicals,
    as_strings,
    automatic_rows,
    box,
    dim_of,
    get_attr,
    has_automatic_rows,
    is_data_frame,
    is_object,
    row_count,
    row_names_of,
    set_attr,
    set_attrs,
    warn,
)

from .columns import column_names, has_repeats, stored_rows
from .data_frame import as_is, legal_names
from .paste import texts_of


@builtin("dim.data.frame")
def frame_dim(x: List) -> Value:
    """The numbers of rows and columns."""
    return Integer((row_count(x), len(x.data)))


@builtin("dimnames.data.frame")
def frame_dimnames(x: List) -> Value:
    """The row names and the column names."""
    return List([frame_row_names(x), get_attr(x, "names")])


@builtin("dimnames<-.data.frame")
def set_frame_dimnames(x: List, value: Value) -> Value:
    """Replace the row names and the column names."""
    parts = value.data if type(value) is List and len(value) == 2 else None
    if parts is None or [len(texts_of(part)) for part in parts] != [row_count(x), len(x)]:
        raise RError("invalid 'dimnames' given for data frame")
    renamed = set_row_names(x, Character(texts_of(parts[0])))
    return set_attr(renamed, "names", Character(texts_of(parts[1])))


@builtin("row.names", dispatch="generic")
def row_names(x: Value) -> Value:
    """The labels of the rows.

    x: a data frame or matrix.

    Example:
        row.names(head(mtcars))
    """
    return None if dim_of(x) is None else call("rownames", x)


@builtin("row.names.data.frame")
def frame_row_names(x: List) -> Value:
    """The labels of a data frame's rows, as text."""
    return Character(as_strings(row_names_of(x)))


@builtin("row.names<-", dispatch="generic")
def replace_row_names(x: Value, value: Value) -> Value:
    """Replace the labels of the rows."""
    return call("rownames<-", x, value)


@builtin("row.names<-.data.frame")
def replace_frame_row_names(x: Value, value: Value) -> Value:
    """Replace a data frame's row names; NULL numbers the rows again."""
    return set_row_names(x, value)


@builtin(".rowNamesDF<-")
def replace_or_mend_row_names(x: Value, make_names: Value = False, value: Value = None) -> Value:
    """Replace row names, mending (`make.names = TRUE`) or dropping (NA) unusable ones."""
    return set_row_names(x if is_data_frame(x) else call("as.data.frame", x), value, make_names)


def set_row_names(frame: Value, value: Value, mend: Value = False) -> Value:
    count, value = row_count(frame), box(value)
    automatic = set_attr(frame, "row.names", automatic_rows(count))
    if value is None:
        return automatic
    plain = type(value) is Integer and not is_object(value)
    if plain and len(value) == 2 and value.data.tolist() == [NA_INTEGER, -count]:
        return automatic
    rows = Integer(value.data) if plain else Character(texts_of(value))
    policy = as_logicals(mend)[0]
    if len(rows) != count and (count or len(frame.data)):
        if not policy:
            raise RError("invalid 'row.names' length")
        return automatic
    if has_repeats(rows.data) or rows.missing().any():
        if policy == NA_INTEGER:
            return automatic
        if policy:
            return set_attr(frame, "row.names", legal_names(tuple(as_strings(rows))))
        if not has_repeats(rows.data):
            raise RError("missing values in 'row.names' are not allowed")
        repeated = [name for name, times in Counter(as_strings(rows)).items() if times > 1]
        listing = as_strings(call("sort", Character(repeated)))
        plural = "" if len(listing) == 1 else "s"
        warn(f"non-unique value{plural} when setting 'row.names': {quoted_list(listing)}")
        raise RError("duplicate 'row.names' are not allowed")
    return set_attr(frame, "row.names", stored_rows(rows))


@builtin(".row_names_info")
def row_names_info(x: Value, type_: int = 1) -> Value:
    """The stored row names (type 0), or the row count: negated if they are automatic (type 1)."""
    stored = get_attr(x, "row.names")
    if type_ == 0:
        return stored
    count = 0 if stored is None else row_count(x)
    return -count if type_ == 1 and has_automatic_rows(x) else count


@builtin(".set_row_names")
def compact_row_names(n: int) -> Value:
    """The stored form of automatic row names."""
    return automatic_rows(n)


@builtin("as.list.data.frame")
def frame_as_list(x: List, dots: Dots = NO_DOTS) -> Value:
    """The columns as a plain list."""
    return set_attrs(x, {"class": None, "row.names": None})


@builtin("as.vector.data.frame")
def frame_as_vector(x: List, mode: str = "any") -> Value:
    """The columns as a plain list, or coerced to another mode."""
    columns = List(x.data, {"names": Character(column_names(x))})
    return columns if mode in ("any", "list") else call("as.vector", columns, mode)


@builtin("[.AsIs")
def subset_protected(ctx: Context, x: Value, i: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Part of an object, still marked by `I`."""
    return as_is(ctx.next_method())


@builtin("xtfrm.AsIs")
def protected_sort_key(x: Value) -> Value:
    """What an object marked by `I` sorts by."""
    classes = [name for name in as_strings(get_attr(x, "class")) if name != "AsIs"]
    return call("xtfrm", set_attr(x, "class", Character(classes) if classes else None))


@builtin("xtfrm.data.frame")
def frame_sort_key(x: Value) -> Value:
    """Refuse to sort by a whole data frame."""
    raise RError("cannot xtfrm data frames")
