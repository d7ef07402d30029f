"""Vectors, matrices and arrays laid out in lines."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from minir.values import Array, Atomic, Character, Complex, dim_of, dimnames_of, get_attr, names_of

from .elements import Style, element_texts, label_texts
from .strings import counted, display_width, pad, pad_all, widest

Labels = list[Any] | None
_TITLE_INDENT = 2


def omission(*parts: str) -> str:
    """The line that says what `max.print` left out."""
    return f" [ reached 'max' / getOption(\"max.print\") -- omitted {' '.join(parts)} ]"


def vector_lines(vector: Atomic, style: Style, indexed: bool = True) -> list[str]:
    """A vector without names, each line led by the index of its first element."""
    kind, total = type(vector), len(vector)
    if not total:
        return [f"{'numeric' if vector.kind == 'double' else vector.kind}(0)"]
    count = total if total <= style.max + 1 else style.max
    texts, width = element_texts(kind, vector.data[:count], style)
    cells = pad_all(texts, width, "left" if kind is Character and not style.right else "right")
    margin = len(str(count)) + 2 if indexed else 0
    across = max((style.width - margin) // max(width + style.gap, 1), 1)
    gap = " " * style.gap
    lines = [
        (f"[{at + 1}]".rjust(margin) if indexed else "") + gap + gap.join(cells[at : at + across])
        for at in range(0, count, across)
    ]
    return lines if count == total else [*lines, omission(f"{total - count} entries")]


def named_vector_lines(vector: Atomic, names: list[Any], style: Style) -> list[str]:
    """A vector with each name above its element."""
    total = len(vector)
    if not total:
        return ["named " + vector_lines(vector, style)[0]]
    count = total if total <= style.max + 1 else style.max
    texts, width = element_texts(type(vector), vector.data[:count], style)
    labels = label_texts(names[:count])
    width = max(width, widest(labels))
    rows = pad_all(labels, width, "right"), pad_all(texts, width, "right")
    across = max(style.width // max(width + style.gap, 1), 1)
    gap = " " * style.gap
    lines = [
        gap.join(row[at : at + across]) + gap for at in range(0, count, across) for row in rows
    ]
    if type(vector) is Complex:
        lines[1::2] = [line.removesuffix(gap) for line in lines[1::2]]
    return lines if count == total else [*lines, omission(f"{total - count} entries")]


def _grid_lines(
    kind: type[Atomic],
    grid: Array,
    labels: Sequence[Labels],
    titles: Labels,
    style: Style,
    shown: tuple[int, int],
    verbatim: bool,
) -> list[str]:
    rows, columns = shown
    if labels[0] is None:
        margin = len(str(len(grid) + 1)) + 3
        row_labels = [f"[{at + 1},]" for at in range(rows)]
    else:
        row_labels = label_texts(labels[0])
        margin = widest(row_labels)
    indent = max(_TITLE_INDENT, display_width(titles[0]) - margin) if titles else 0
    margin += indent
    stubs = [
        pad(titles[0] if titles else "", margin),
        *(
            label.rjust(margin) if labels[0] is None else pad(" " * indent + label, margin)
            for label in row_labels[:rows]
        ),
    ]
    heading = [" " * margin + titles[1]] if titles else []
    justify = "left" if kind is Character and not style.right else "right"
    blocks: list[list[list[str]]] = [[]]
    used = margin
    for at in range(columns):
        if verbatim:
            texts, width = grid[:, at].tolist(), 0
        else:
            texts, width = element_texts(kind, grid[:, at], style)
        label = f"[,{at + 1}]" if labels[1] is None else label_texts([labels[1][at]])[0]
        cells = pad_all([label, *texts[:rows]], width, justify)
        width = display_width(cells[0]) + style.gap
        if blocks[-1] and used + width >= style.width:
            blocks.append([])
            used = margin
        blocks[-1].append(cells)
        used += width
    gap = " " * style.gap
    return [
        line
        for block in blocks
        for line in (*heading, *map(gap.join, zip(stubs, *block, strict=True)))
    ]


def dimension_titles(array: Atomic) -> Labels:
    titles = names_of(get_attr(array, "dimnames"))
    return titles and ["NA" if title is None else title for title in titles]


def _omitted(rows: int, columns: int) -> list[str]:
    return [counted(count, unit) for count, unit in ((rows, "row"), (columns, "column")) if count]


def matrix_lines(matrix: Atomic, style: Style, verbatim: bool = False) -> list[str]:
    """A matrix, in as many blocks of columns as the width asks for. `verbatim` strings are
    shown with no quotes or escapes."""
    rows, columns = dim_of(matrix) or (len(matrix), 1)
    if not rows and not columns:
        return ["<0 x 0 matrix>"]
    shown_columns = min(columns, style.max) if rows else columns
    shown_rows = min(rows, max(style.max // columns, 1)) if columns else rows
    grid = matrix.data.reshape((rows, columns), order="F")
    labels, titles = dimnames_of(matrix), dimension_titles(matrix)
    shown = shown_rows, shown_columns
    lines = _grid_lines(type(matrix), grid, labels, titles, style, shown, verbatim)
    omitted = _omitted(rows - shown_rows, columns - shown_columns)
    return [*lines, omission(" and ".join(omitted))] if omitted else lines


def _slice_heading(place: Sequence[Any], labels: Sequence[Labels], titles: Labels) -> str:
    parts = []
    for axis, at in enumerate(place, 2):
        names = labels[axis]
        if names is None:
            parts.append(str(at + 1))
        else:
            name = "NA" if names[at] is None else names[at]
            parts.append(f"{titles[axis]} = {name}" if titles else name)
    return ", , " + ", ".join(parts)


def array_lines(array: Atomic, style: Style, verbatim: bool = False) -> list[str]:
    """An array of three or more dimensions, as one matrix after another."""
    dim = dim_of(array) or (len(array), 1, 1)
    rows, columns, slices = dim[0], dim[1], prod(dim[2:])
    kind, labels, titles = type(array), dimnames_of(array), dimension_titles(array)
    if not slices:
        grid = np.full((rows, columns), "", object)
        heading = f"<{' x '.join(map(str, dim))} array of {array.kind}>"
        body = _grid_lines(
            Character, grid, labels, titles, style._replace(right=True), (rows, columns), True
        )
        return [heading, *body, ""]
    cube = array.data.reshape((rows, columns, slices), order="F")
    size = rows * columns
    shown_slices, last = slices, (rows, columns)
    if len(array) > style.max:
        shown_slices = -(-style.max // size)
        room = style.max - size * (shown_slices - 1)
        last = room // min(room, columns), min(room, columns)
    lines: list[str] = []
    for at in range(shown_slices):
        place = np.unravel_index(at, dim[2:], order="F")
        shown = last if at == shown_slices - 1 else (rows, columns)
        body = _grid_lines(kind, cube[:, :, at], labels, titles, style, shown, verbatim)
        lines += [_slice_heading(place, labels, titles), "", *body, ""]
    omitted = _omitted(rows - last[0], columns - last[1])
    if shown_slices < slices:
        omitted = [counted(slices - shown_slices, "slice")]
    return [*lines, omission(*omitted) + " "] if omitted else lines


def atomic_lines(vector: Atomic, style: Style, verbatim: bool = False) -> list[str]:
    """A vector, matrix or array in the layout that its attributes ask for."""
    rank = len(dim_of(vector) or ())
    if rank > 1:
        return (matrix_lines if rank == 2 else array_lines)(vector, style, verbatim)
    names = names_of(vector)
    if names is None:
        return vector_lines(vector, style)
    return [*(dimension_titles(vector) or ()), *named_vector_lines(vector, names, style)]
