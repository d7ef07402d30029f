"""The variables of a model frame: their raw values, levels and kinds."""

from __future__ import annotations

from minir.formatting.strings import quoted_list
from minir.runtime import (
    Context,
    Promise,
    builtin,
    call,
    evaluate,
)
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Character,
    LazyDots,
    List,
    RError,
    Symbol,
    Value,
    as_str,
    as_strings,
    box,
    field,
    fields,
    get_attr,
    is_factor,
    length_of,
    make_frame,
    row_count,
    set_attr,
    shared_names,
)

from .expansion import sum_of, symbols_in
from .formula import formula_env, make_formula
from .frame import (
    as_factor,
    data_scope,
    frame_from_call,
    model_offset,
    model_response,
    row_labels,
    variable_class,
)
from .terms import has_response, structure_of, to_terms


@builtin("model.extract")
def model_extract(ctx: Context, frame: Value, component: Promise) -> Value:
    """The response, offset or an extra variable of a model frame."""
    name = as_str(ctx.expr("component"), "component")
    if name == "response":
        return model_response(frame)
    found = model_offset(frame) if name == "offset" else field(frame, f"({name})")
    if length_of(found) == row_count(frame):
        return set_attr(found, "names", row_labels(frame))
    return found


@builtin("get_all_vars")
def get_all_vars(formula: Value, data: Value = None, dots: LazyDots = NO_DOTS) -> Value:
    """The raw variables that a formula mentions, as a data frame."""
    terms = to_terms(formula, data)
    scope = data_scope(data, formula_env(terms))
    exprs = {name: Symbol(name) for name in symbols_in(get_attr(terms, "variables"))}
    exprs |= dict(zip(dots.names, dots.exprs, strict=True))
    frame = make_frame({name: evaluate(expr, scope) for name, expr in exprs.items()})
    rows = get_attr(data, "row.names")
    return frame if rows is None else set_attr(frame, "row.names", rows)


@builtin(".getXlevels")
def predictor_levels(Terms: Value, m: Value) -> Value:
    """The levels of each factor among a model's predictors."""
    names = structure_of(Terms).names[has_response(Terms) :]
    if not names:
        return None
    columns = fields(m)
    levels = {
        name: get_attr(as_factor(column), "levels")
        for name in names
        if type(column := columns[name]) is Character or is_factor(column)
    }
    return List([*levels.values()], shared_names((*levels,)))


@builtin(".MFclass")
def frame_class(x: Value) -> str:
    """The kind of a variable of a model frame."""
    return variable_class(box(x))


@builtin(".checkMFClasses", visible=False)
def check_classes(cl: Value, m: Value, ordNotOK: bool = False) -> None:
    """Stop if new data have variables of other kinds than those a model was fitted to."""
    fitted = fields(cl)
    wrong = []
    for name, column in fields(m).items():
        new = variable_class(box(column))
        old = fitted.get(name, new)
        if old != new and not {old, new} <= {"factor", "ordered", "character"}:
            wrong.append((name, old, new))
    if len(wrong) == 1:
        text = 'variable \'{}\' was fitted with type "{}" but type "{}" was supplied'
        raise RError(text.format(*wrong[0]), None)
    if wrong:
        listing = quoted_list(name for name, _, _ in wrong)
        raise RError(f"variables {listing} were specified with different types from the fit", None)


@builtin("expand.model.frame")
def expand_model_frame(
    model: Value, extras: Value, envir: Value = None, na_expand: bool = False
) -> Value:
    """A fitted model's frame with more variables from its data."""
    if type(field(model, "call")) is not Call:
        raise RError("'model' must be a fitted model")
    old = call("formula", model)
    added = extras.args[-1] if type(extras) is Call else sum_of(map(Symbol, as_strings(extras)))
    wider = make_formula((old.args[0], sum_of([old.args[1], added])), envir or formula_env(old))
    if not na_expand:
        return frame_from_call(model, wider)
    frame = frame_from_call(model, wider, na_action="na.pass")
    return call("[", frame, row_labels(call("model.frame", model)), MISSING, drop=False)
