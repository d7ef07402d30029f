"""Log-linear models for contingency tables, by iterative proportional fitting."""

from __future__ import annotations

import itertools

import numpy as np

from minir.runtime import builtin, write
from minir.values import (
    MISSING,
    Character,
    Double,
    List,
    RError,
    Value,
    as_array,
    as_integers,
    as_strings,
    attrs_of,
    dimnames_of,
    get_attr,
    is_character,
    make_array,
    make_list,
    make_named,
    names_of,
    warn,
)

from .tables import formatted


@builtin("loglin")
def loglin(
    table: Value,
    margin: List,
    start: Value = MISSING,
    fit: bool = False,
    eps: float = 0.1,
    iter: int = 20,
    param: bool = False,
    print: bool = True,
) -> Value:
    """Fit the table that has the given margins of an observed one, and no other association."""
    observed, titles = as_array(table), names_of(get_attr(table, "dimnames"))
    axes = range(observed.ndim)
    positions = {title: at for at, title in enumerate(titles or ())}
    margins = [
        [positions.get(name, -1) for name in as_strings(m)]
        if is_character(m)
        else (as_integers(m) - 1).tolist()
        for m in margin.data
    ]
    if not all(set(kept) <= set(axes) for kept in margins):
        raise RError("'margin' must contain names or numbers corresponding to 'table'")
    expected = (
        np.ones(observed.shape)
        if start is MISSING
        else as_array(start).reshape(observed.shape, order="F")
    )
    expected = expected if margins else expected * observed.sum() / expected.sum()
    cycles, deviation = 0, np.inf
    while cycles < iter and deviation >= eps:
        cycles, deviation = cycles + 1, 0.0
        for kept in margins:
            others = tuple(axis for axis in axes if axis not in kept)
            wanted, found = (
                counts.sum(axis=others, keepdims=True) for counts in (observed, expected)
            )
            deviation = max(deviation, float(np.abs(wanted - found).max()))
            expected = np.where(found > 0, expected * wanted / found, 0)
    if deviation >= eps:
        warn("algorithm did not converge")
    if print:
        write(f"{cycles} iterations: deviation {formatted(deviation)} \n")
    subsets = (
        itertools.combinations(sorted(kept), size)
        for kept in margins
        for size in range(1, len(kept) + 1)
    )
    terms = sorted(set(itertools.chain(*subsets)), key=lambda term: (len(term), term[::-1]))
    parameters = 1 + sum(np.prod([observed.shape[axis] - 1 for axis in term]) for term in terms)
    filled = observed * expected > 0
    result = {
        "lrt": 2 * observed[filled] @ np.log(observed[filled] / expected[filled]),
        "pearson": ((observed - expected) ** 2 / expected).sum(),
        "df": float(observed.size - parameters),
        "margin": [Character([titles[axis] for axis in kept]) for kept in margins]
        if titles
        else margin,
    }
    if fit:
        result["fit"] = Double(expected.ravel("F"), attrs_of(table))
    if param:
        rest, levels = np.log(expected), dimnames_of(table)
        effects: dict[str, Value] = {"(Intercept)": rest.mean()}
        rest -= rest.mean()
        for term in terms:
            means = rest.mean(axis=tuple(axis for axis in axes if axis not in term), keepdims=True)
            rest -= means
            names = [titles[axis] if titles else str(axis + 1) for axis in term]
            values, labels = (
                means.reshape([observed.shape[axis] for axis in term]),
                [levels[axis] for axis in term],
            )
            effects[".".join(names)] = (
                make_array(values, labels, titles and names)
                if len(term) > 1
                else make_named(values, labels[0])
            )
        result["param"] = make_list(effects)
    return result
