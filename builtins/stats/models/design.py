"""Model matrices: the columns that a model's terms make of a model frame."""

from __future__ import annotations

import sys
from typing import NamedTuple

import numpy as np

from minir.runtime import builtin, call, generic
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Attributes,
    Call,
    Character,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Value,
    as_array,
    as_doubles,
    as_integers,
    attrs_of,
    box,
    dim_of,
    dimnames_of,
    field,
    fields,
    get_attr,
    inherits,
    is_factor,
    levels_of,
    make_list,
    names_of,
    row_count,
    warn,
)

from .contrasts import contrasts_of, default_contrasts, logical_as_factor, set_contrasts
from .frame import as_factor, model_frame, model_frame_of_fit, row_labels
from .terms import has_intercept, has_response, structure_of, to_terms


class Design(NamedTuple):
    """A model matrix."""

    x: Array
    rows: Character | None
    names: list[str]
    assign: list[int]
    """The number of each column's term; 0 is the intercept."""
    contrasts: Value = None

    @classmethod
    def of(cls, matrix: Value) -> Design:
        """The design that an R matrix holds; unnamed columns are x1, x2..."""
        x = as_array(matrix)
        if x.ndim != 2:
            raise RError("'x' must be a matrix")
        dimnames = get_attr(matrix, "dimnames")
        names = dimnames_of(matrix)[1] or [f"x{at + 1}" for at in range(x.shape[1])]
        assign = as_integers(get_attr(matrix, "assign")).tolist()
        rows = None if dimnames is None else box(dimnames.data[0])
        return cls(x, rows, names, assign, get_attr(matrix, "contrasts"))

    def attributes(self) -> Attributes:
        attrs: Attributes = {
            "dim": Integer(self.x.shape),
            "dimnames": List([self.rows, Character(self.names) if self.names else None]),
        }
        if self.assign or not self.names:
            attrs["assign"] = Integer(self.assign)
        if self.contrasts is not None:
            attrs["contrasts"] = self.contrasts
        return attrs

    def as_matrix(self) -> Double:
        return Double(self.x.ravel("F"), self.attributes())

    def columns_of(self, term: int) -> list[int]:
        return [at for at, owner in enumerate(self.assign) if owner == term]


def _coded(column: Value, name: str, every_level: bool) -> tuple[list[Array], list[str]]:
    """The columns that one variable contributes to a term, and their labels."""
    if not column.attrs:
        return [as_doubles(column)], [name]
    if not is_factor(column):
        values = as_array(column)
        if values.ndim != 2 or values.shape[1] == 1:
            return [values.ravel()], [name]
        labels = dimnames_of(column)[1] or range(1, values.shape[1] + 1)
        return list(values.T), [f"{name}{label}" for label in labels]
    codes = column.data
    if every_level or column.attrs["contrasts"] == "contr.treatment":
        first = 0 if every_level else 1
        labels = ["NA" if level is None else level for level in levels_of(column)[first:]]
        values = codes == np.arange(first + 1, first + 1 + len(labels))[:, None]
    else:
        matrix = contrasts_of(column)
        values = as_array(matrix).T[:, np.maximum(codes, 1) - 1]
        labels = dimnames_of(matrix)[1] or range(1, len(values) + 1)
    if np.count_nonzero(codes < 0):
        values = np.where(codes < 0, NA_REAL, values)
    return list(values), [f"{name}{label}" for label in labels]


def _prepared(column: Value, chosen: Value) -> Value:
    """A predictor with strings and logicals as factors, and each factor's contrasts settled."""
    if type(column) is Character:
        column = as_factor(column)
    elif type(column) is Logical and not dim_of(column):
        column = logical_as_factor(column)
    elif not is_factor(column) and chosen is None:
        return column
    if chosen is not None:
        return set_contrasts(column, (dim_of(chosen) or (None, None))[1], chosen)
    if "contrasts" in attrs_of(column):
        return column
    return set_contrasts(column, None, default_contrasts(inherits(column, "ordered")))


_WORTH_THREADS = 2_000_000


def _copy_rows(target: Array, rows: list[Array | float]) -> None:
    for at, row in enumerate(rows):
        target[at] = row


def build_design(terms: Value, frame: Value, contrasts: Value = None) -> Design:
    """R's `model.matrix`, for terms whose variables a model frame holds."""
    structure = structure_of(terms)
    present = fields(frame)
    if contrasts is not None and not isinstance(contrasts, List):
        warn("non-list contrasts argument ignored")
    chosen = fields(contrasts) if isinstance(contrasts, List) else {}
    if isinstance(contrasts, List) and len(contrasts) and names_of(contrasts) is None:
        raise RError("invalid 'contrasts.arg' argument")
    for name in chosen.keys() - structure.names:
        warn(f"variable '{name}' is absent, its contrast will be ignored")
    response = has_response(terms)
    columns, used = [], {}
    for at, name in enumerate(structure.names):
        if name not in present:
            raise RError("model frame and formula mismatch in model.matrix()")
        column = box(present[name])
        if at >= response and (type(column) is not Double or name in chosen):
            column = _prepared(column, chosen.get(name))
            if column.attrs and "contrasts" in column.attrs:
                used[name] = column.attrs["contrasts"]
        columns.append(column)

    intercept = has_intercept(terms)
    values: list[Array | float] = [1.0] * intercept
    names, assign = ["(Intercept)"] * intercept, [0] * intercept
    # Without an intercept, the first factor takes its place, with a column for every level.
    spans_constant = intercept
    for number, term in enumerate(structure.terms, 1):
        if response and 0 in term and len(term) == 1:
            warn("the response appeared on the right-hand side and was dropped")
            warn(f"problem with term {number} in model.matrix: no columns are assigned")
            continue
        parts, labels = [], []
        for position, (at, coding) in enumerate(term.items()):
            if not spans_constant and is_factor(columns[at]):
                coding, spans_constant = 2, True
            new_parts, new_labels = _coded(columns[at], structure.quoted[at], coding == 2)
            if position:
                new_parts = [np.multiply(old, new) for new in new_parts for old in parts]
                new_labels = [f"{old}:{new}" for new in new_labels for old in labels]
            parts, labels = new_parts, new_labels
        values += parts
        names += labels
        assign += [number] * len(labels)
    transposed = np.empty((len(values), row_count(frame)))
    if transposed.size < _WORTH_THREADS or sys.platform == "emscripten":
        _copy_rows(transposed, values)
        rows = row_labels(frame)
    else:
        from concurrent.futures import ThreadPoolExecutor

        # Touching fresh memory is most of a large fit's time, and needs no interpreter lock.
        with ThreadPoolExecutor(2) as pool:
            halves = [pool.submit(_copy_rows, transposed[k::2], values[k::2]) for k in (0, 1)]
            rows = row_labels(frame)
            for half in halves:
                half.result()
    return Design(transposed.T, rows, names, assign, make_list(used) if used else None)


def design_of(fit: Value) -> Design:
    """The model matrix of a fitted model."""
    parts = fields(fit)
    if parts.get("x") is not None:
        return Design.of(parts["x"])
    return build_design(parts["terms"], model_frame_of_fit(fit), parts.get("contrasts"))


@generic("model.matrix")
def model_matrix(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The matrix of predictors that a formula or fitted model uses.

    object: a formula or a fitted model.
    ...: `data`, and `contrasts.arg`, a named list of contrasts for factors.

    Example:
        head(model.matrix(~ Species + Petal.Width, data = iris))
    """


@builtin("model.matrix.default")
def model_matrix_default(
    object: Value,
    data: Value = MISSING,
    contrasts_arg: Value = None,
    xlev: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """The model matrix of a formula."""
    if type(object) not in (Call, str):
        call("terms", object)  # Refuses what is not a model.
    terms = to_terms(object, None if data is MISSING else data)
    if "terms" not in attrs_of(data):
        data = model_frame(terms, data, xlev=xlev)
    return build_design(terms, data, contrasts_arg).as_matrix()


@builtin("model.matrix.lm")
def model_matrix_lm(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The model matrix of a fitted model."""
    if not dots:
        return design_of(object).as_matrix()
    frame = model_frame_of_fit(object, dots)
    return build_design(to_terms(object), frame, field(object, "contrasts")).as_matrix()
