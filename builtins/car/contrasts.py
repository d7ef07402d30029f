"""Contrasts whose column names say how they code a factor."""

from __future__ import annotations

from minir.runtime import builtin, call
from minir.values import Value, as_array, dimnames_of, make_matrix


def _labelled(matrix: Value, letter: str, names: list[str] | None = None) -> Value:
    values, (levels, own) = as_array(matrix), dimnames_of(matrix)
    lead = f"{letter}." * (values.shape[1] < len(values))
    shown = (own or names or levels or [])[: values.shape[1]]
    return make_matrix(values, levels, [f"[{lead}{name}]" for name in shown])


@builtin("contr.Treatment")
def contr_treatment(n: Value, base: int = 1, contrasts: bool = True) -> Value:
    """`contr.treatment`, with columns such as `[T.b]`."""
    return _labelled(call("contr.treatment", n, base, contrasts), "T")


@builtin("contr.Sum")
def contr_sum(n: Value, contrasts: bool = True) -> Value:
    """`contr.sum`, with columns such as `[S.a]`."""
    return _labelled(call("contr.sum", n, contrasts), "S")


@builtin("contr.Helmert")
def contr_helmert(n: Value, contrasts: bool = True) -> Value:
    """`contr.helmert`, with columns such as `[H.1]`."""
    matrix = call("contr.helmert", n, contrasts)
    return _labelled(matrix, "H", [str(at + 1) for at in range(len(as_array(matrix)))])
