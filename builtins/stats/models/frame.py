"""Model frames: the variables of a formula, evaluated, subset and cleared of missing values.

A builtin with a formula interface takes `subset` (and `weights`...) as promises and calls

    frame = model_frame(formula, data, subset, na_action, weights=weights)

The result is an R data frame: `frame.data` holds the response (if any), the other variables, then
the extras, which `field(frame, "(weights)")` finds. A `MISSING` argument is left out.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from minir.runtime import (
    Builtin,
    Promise,
    builtin,
    call,
    evaluate,
    force,
    generic,
    match_function,
    option,
)
from minir.values import (
    MISSING,
    NA_INTEGER,
    NO_DOTS,
    Atomic,
    Call,
    Character,
    Dots,
    Double,
    Environment,
    Integer,
    LazyDots,
    List,
    Logical,
    Missing,
    RError,
    Symbol,
    Value,
    as_doubles,
    as_integers,
    as_strings,
    attrs_of,
    box,
    coerce,
    current,
    dim_of,
    dimnames_of,
    field,
    get_attr,
    inherits,
    is_call,
    is_data_frame,
    is_factor,
    is_numeric,
    is_object,
    length_of,
    levels_of,
    make_call,
    names_of,
    row_count,
    set_attr,
    set_attrs,
    shared_strings,
    type_of,
    warn,
)
from minir.values.storage import any_missing

from .formula import formula_env
from .terms import has_response, structure_of, to_terms

_BUILT_IN_ACTIONS = ("na.omit", "na.exclude", "na.fail", "na.pass")
_DATA_FRAME = Character(["data.frame"])


def data_scope(data: Value, enclosure: Environment) -> Environment:
    """Where a formula's variables are evaluated: the data, then the enclosure."""
    if data is None or data is MISSING:
        return enclosure
    if isinstance(data, Environment):
        return data
    if isinstance(data, List):
        return Environment(enclosure, dict(zip(names_of(data) or (), data.data, strict=False)))
    if dim_of(data):
        raise RError("'data' must be a data.frame, not a matrix or an array")
    raise RError("'data' must be a data.frame, environment, or list")


def variable_class(column: Value) -> str:
    """The kind of a variable, as the `dataClasses` of a terms object name it."""
    kind = type(column)
    if kind is Logical or kind is Character:
        return column.kind
    if not column.attrs:
        return "numeric" if kind is Double or kind is Integer else "other"
    if is_factor(column):
        return "ordered" if inherits(column, "ordered") else "factor"
    if not is_numeric(column):
        return "other"
    dim = dim_of(column) or ()
    return f"nmatrix.{dim[1]}" if len(dim) == 2 else "numeric"


def _needs_na_action(column: Atomic) -> bool:
    """Whether a column has missing values, or is a series, which loses its times to the action."""
    return bool(column.attrs and "tsp" in column.attrs) or any_missing(column)


def _apply_na_action(frame: List, action: Value) -> List:
    name = action.name if type(action) is Builtin else action
    if action is None or name == "na.pass":
        return frame
    if name in _BUILT_IN_ACTIONS and not any(map(_needs_na_action, frame.data)):
        return frame
    result = call(match_function(action, current().calling_env), frame)
    if not isinstance(result, List) or len(result) != len(frame):
        raise RError("invalid result from na.action")
    # Taking rows loses attributes, such as those of poly(), that still describe the variable.
    lost = ("names", "dim", "dimnames", "tsp")
    columns = [
        set_attrs(new, {k: v for k, v in old.attrs.items() if k not in lost})
        if old.attrs and "tsp" not in old.attrs
        else box(new)
        for old, new in zip(frame.data, result.data, strict=True)
    ]
    return List(columns, result.attrs)


def _without_unused_levels(name: str, column: Value) -> Value:
    if not column.attrs or "levels" not in column.attrs or not is_factor(column):
        return column
    counts = np.bincount(np.maximum(column.data, 0), minlength=len(levels_of(column)) + 1)
    if np.count_nonzero(counts[1:]) == len(counts) - 1:
        return column
    if get_attr(column, "contrasts") is not None:
        warn(f"contrasts dropped from factor {name} due to missing levels", None)
    return call("[", column, MISSING, drop=True)


def as_factor(column: Value) -> Value:
    return column if is_factor(column) else call("factor", column)


def _with_levels(name: str, column: Value, levels: Value) -> Value:
    """A variable of new data as a factor with the levels that the model was fitted to."""
    if levels is None:
        return column
    if type(column) is not Character and not is_factor(column):
        warn(f"variable '{name}' is not a factor")
        return column
    known = as_strings(levels)
    if get_attr(column, "contrasts") is not None:
        warn(f"contrasts dropped from factor {name}", None)
    if levels_of(column) == known:
        return set_attr(column, "contrasts", None)
    used = call("factor", column)
    new = [level for level in levels_of(used) if level not in known]
    if new:
        raise RError(f"factor {name} has new level{'s' if len(new) > 1 else ''} {', '.join(new)}")
    absent = known.index(None) + 1 if None in known else NA_INTEGER
    codes = np.array([absent, *(known.index(level) + 1 for level in levels_of(used))])
    return Integer(codes[np.maximum(used.data, 0)], attrs_of(used) | {"levels": box(levels)})


def _row_names(data: Value, columns: list[Value], response: bool, count: int) -> Value:
    rows = get_attr(data, "row.names") if isinstance(data, List) else None
    if rows is not None:
        rows = box(rows)
        if len(rows) != count or (type(rows) is Integer and count and rows.data[0] == NA_INTEGER):
            rows = None
    elif response and columns[0].attrs:
        labels = (dimnames_of(columns[0]) or [names_of(columns[0])])[0]
        rows = None if labels is None else Character(labels)
    return Integer((NA_INTEGER, count) if count else ()) if rows is None else rows


def _checked_count(names: list[str], columns: list[Value]) -> int:
    for name, column in zip(names, columns, strict=True):
        if not isinstance(column, Atomic):
            raise RError(f"invalid type ({type_of(column)}) for variable '{name}'")
    counts = [row_count(column) if column.attrs else len(column.data) for column in columns]
    for name, count in zip(names, counts, strict=True):
        if count != counts[0]:
            raise RError(f"variable lengths differ (found for '{name}')")
    return counts[0]


def model_frame(
    formula: Value,
    data: Value = None,
    subset: Value = MISSING,
    na_action: Value = MISSING,
    drop_unused_levels: bool = False,
    xlev: Value = None,
    **extras: Value,
) -> List:
    """R's `model.frame`. `subset` and the extras are promises, evaluated in the data, or values."""
    data = force(data)
    if data is MISSING:
        data = None
    if type(formula) is not Call:
        is_bare = data is None and all(
            x is MISSING or x is None for x in (subset, *extras.values())
        )
        if is_bare and inherits(formula, "lm"):
            return call("model.frame", formula)
        formula = data if formula is MISSING else formula
        if is_data_frame(formula) and data is None:
            data = formula
    if is_object(data) and not isinstance(data, Environment) and not is_data_frame(data):
        data = call("as.data.frame", data)
    terms = to_terms(formula, data)
    scope = data_scope(data, formula_env(terms))
    attrs = dict(attrs_of(terms))
    variables = attrs.get("predvars") or attrs["variables"]
    try:
        columns = [box(evaluate(expr, scope)) for expr in variables.args]
    except RError as error:
        if error.call is None and hasattr(error, "sought"):
            error.call = make_call("eval", *map(Symbol, ("predvars", "data", "env")))
        raise
    if "predvars" not in attrs:
        attrs["predvars"] = _prediction_calls(variables, columns)
    names = structure_of(terms).names.copy()
    for name, extra in extras.items():
        value = evaluate(extra.expr, scope) if isinstance(extra, Promise) else extra
        if value is not None and value is not MISSING:
            names.append(f"({name})")
            columns.append(box(value))
    if columns:
        count = _checked_count(names, columns)
    else:
        count = row_count(data) if is_data_frame(data) else 0
    labels = shared_strings((*names,))
    rows = _row_names(data, columns, has_response(terms), count)
    frame = List(
        columns, {"names": labels, "terms": terms, "row.names": rows, "class": _DATA_FRAME}
    )

    chosen = evaluate(subset.expr, scope) if isinstance(subset, Promise) else subset
    if chosen is not None and chosen is not MISSING:
        frame = call("[", frame, chosen, MISSING, drop=False)
        frame = List([box(column) for column in frame.data], frame.attrs)
    if na_action is MISSING:
        na_action = get_attr(data, "na.action")
        if na_action is None or is_numeric(na_action):
            na_action = option("na.action", "na.fail")
    frame = _apply_na_action(frame, force(na_action))

    named = zip(names, frame.data, strict=True)
    if length_of(xlev):
        columns = [_with_levels(name, column, field(xlev, name)) for name, column in named]
    elif drop_unused_levels:
        columns = [_without_unused_levels(name, column) for name, column in named]
    else:
        columns = frame.data
    attrs["dataClasses"] = _data_classes(labels, *map(variable_class, columns))
    return List(columns, attrs_of(frame) | {"terms": terms.with_attrs(attrs)})


@lru_cache(maxsize=64)
def _data_classes(labels: Character, *kinds: str) -> Character:
    return Character(kinds, {"names": labels})


def _prediction_calls(variables: Call, columns: list[Value]) -> Call:
    """The calls that compute each variable for new data, as it was computed for these."""
    calls = list(variables.args)
    for at, expr in enumerate(calls):
        column = columns[at]
        if is_call(expr, "scale") or (
            type(expr) is Call and is_object(column) and not is_factor(column)
        ):
            calls[at] = call("makepredictcall", column, expr)
    return variables if tuple(calls) == variables.args else Call(variables.function, calls)


@builtin("makepredictcall", dispatch="generic")
def make_predict_call(var: Value, call_: Value) -> Value:
    """The call that computes a variable for new data; `scale` keeps its centre and scale."""
    if type(call_) is not Call or call_.name != "scale":
        return call_
    fixed = {name: get_attr(var, f"scaled:{name}") for name in ("center", "scale")}
    values = [False if value is None else value for value in fixed.values()]
    return Call(call_.function, (call_.args[0], *values), (call_.names[0], *fixed))


@generic("model.frame")
def model_frame_generic(formula: Value, dots: Dots = NO_DOTS) -> Value:
    """The variables that a formula or a fitted model uses, as a data frame.

    formula: a formula or a fitted model.
    ...: `data`, `subset`, `na.action` and further variables such as `weights`.

    Example:
        head(model.frame(log(mpg) ~ wt, data = mtcars))
    """


@builtin("model.frame.default")
def model_frame_default(
    formula: Value = MISSING,
    data: Value = None,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    drop_unused_levels: bool = False,
    xlev: Value = None,
    dots: LazyDots = NO_DOTS,
) -> Value:
    """Evaluate the variables of a formula in a data frame."""
    if formula is MISSING:
        formula, data = data, None
    if is_data_frame(formula):
        if data is None and get_attr(formula, "terms") is not None:
            return formula
    elif isinstance(formula, List):
        return model_frame_of_fit(formula, Dots([data], ["data"]) if data is not None else NO_DOTS)
    return model_frame(formula, data, subset, na_action, drop_unused_levels, xlev, **dots.named())


def frame_from_call(fit: Value, terms: Value, xlev: Value = None, **changes: Value) -> List:
    """The model frame of some terms, from the data and other arguments of a fit's call."""
    env = formula_env(terms)
    made_by = field(fit, "call")
    wanted = ("data", "subset", "na.action", "weights", "etastart", "mustart", "offset")
    arguments = {
        name.replace(".", "_"): Promise(expr, env)
        for name, expr in zip(made_by.names, made_by.args, strict=True)
        if name in wanted
    }
    return model_frame(terms, drop_unused_levels=True, xlev=xlev, **(arguments | changes))


@builtin("model.frame.lm", "model.frame.glm")
def model_frame_of_fit(formula: Value, dots: Dots = NO_DOTS) -> Value:
    """The model frame of a fitted model."""
    given = dots.named()
    changes = {n.replace(".", "_"): given[n] for n in ("data", "na.action", "subset") if n in given}
    stored = field(formula, "model")
    if stored is not None and not changes:
        return stored
    return frame_from_call(formula, to_terms(formula), field(formula, "xlevels"), **changes)


@lru_cache(maxsize=8)
def _numbered(count: int) -> Character:
    if count < 10_000:
        return Character([str(number) for number in range(1, count + 1)])
    # Joining two strings takes half the time of spelling a number.
    units = np.array([f"{number:03}" for number in range(1000)], object)
    labels = np.empty((count // 1000 + 1, 1000), object)
    labels[0] = [str(number) for number in range(1000)]
    for thousands in range(1, len(labels)):
        np.add(np.array(str(thousands), object), units, labels[thousands])
    return Character(labels.ravel()[1 : count + 1])


def row_labels(frame: Value) -> Character:
    """A data frame's row names as strings. Those of numbered rows are made once, and shared."""
    rows = box(get_attr(frame, "row.names"))
    if type(rows) is Integer and len(rows.data) == 2 and rows.data[0] == NA_INTEGER:
        return _numbered(abs(rows.data.item(1)))
    return coerce(rows, Character)


@builtin("model.response")
def model_response(data: Value, type: str = "any") -> Value:
    """The response of a model frame, labelled by its rows."""
    terms = get_attr(data, "terms")
    if terms is None or not has_response(terms):
        return None
    response = box(data.data[0])
    if type in ("numeric", "double") and is_factor(response):
        warn('using type = "numeric" with a factor response will be ignored')
    elif type in ("numeric", "double"):
        response = coerce(response, Double)
    elif type != "any":
        raise RError("invalid response type")
    dim = dim_of(response) or ()
    if len(dim) != 2 or dim[1] == 1:
        return set_attrs(response, {"dim": None, "dimnames": None, "names": row_labels(data)})
    rows, columns = dimnames_of(response)
    if rows is not None:
        return response
    return set_attr(response, "dimnames", List([row_labels(data), columns and Character(columns)]))


@builtin("model.weights")
def model_weights(x: Value) -> Value:
    """The weights of a model frame."""
    return field(x, "(weights)")


@builtin("model.offset")
def model_offset(x: Value) -> Value:
    """The sum of a model frame's offsets."""
    places = get_attr(get_attr(x, "terms"), "offset")
    parts = [] if places is None else [x.data[at - 1] for at in as_integers(places).tolist()]
    if (given := field(x, "(offset)")) is not None:
        parts.append(given)
    if not all(map(is_numeric, parts)):
        raise RError("'offset' must be numeric")
    if len(parts) < 2:
        return parts[0] if parts else None
    return Double(sum(map(as_doubles, parts)), parts[0].attrs)
