"""Printing a tibble: as many columns as fit, and a footer for the rest."""

from __future__ import annotations

import itertools
from typing import NamedTuple

import numpy as np

from minir.formatting.strings import backtick, display_width, pad, widest
from minir.runtime import builtin, call, int_option, option, write_lines
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Value,
    as_float,
    as_int,
    as_strings,
    box,
    dim_of,
    dimnames_of,
    get_attr,
    inherits,
    is_character,
    is_data_frame,
    is_matrix,
    row_count,
)

from ..base.columns import column_width, named_columns
from .cells import Cells, cells_of, dimensions, shortened
from .vectors import group_names, rows_of, type_label

_LONGEST_TITLE = 22
_SHORTEST_TYPE = 5
_MOST_FOOTER_LINES = 7
_SUPERSCRIPTS = "¹²³⁴⁵⁶⁷⁸⁹"
_GLUE = "\u00a0"


class _Pillar(NamedTuple):
    title: str
    kind: str
    cells: Cells

    @property
    def full_width(self) -> int:
        return widest([self.title, self.kind, *self.cells.full])

    @property
    def least_width(self) -> int:
        return max(
            min(display_width(self.title), _LONGEST_TITLE),
            min(len(self.kind), _SHORTEST_TYPE),
            self.cells.least_width,
        )


def _pillars(title: str, column: Value) -> list[_Pillar]:
    if is_data_frame(column):
        parts = [(f"${backtick(name)}", part) for name, part in named_columns(column)]
    elif is_matrix(column):
        labels = dimnames_of(column)[1]
        parts = [
            (f'[,"{labels[at]}"]' if labels else f"[,{at + 1}]", call("[", column, MISSING, at + 1))
            for at in range(column_width(column))
        ]
    else:
        shape = "[1d]" if dim_of(column) else ""
        return [_Pillar(title, f"<{type_label(column)}{shape}>", cells_of(box(column)))]
    return [
        pillar
        for at, (name, part) in enumerate(parts)
        for pillar in _pillars(("" if at else title) + name, part)
    ]


def grouping_lines(frame: Value) -> list[str]:
    names = group_names(frame)
    if inherits(frame, "rowwise_df"):
        return [f"Rowwise: {' ' * bool(names)}{', '.join(names)}"]
    if not names:
        return []
    return [f"Groups:   {', '.join(names)} [{as_int(call('dplyr::n_groups', frame)):,}]"]


def _tiers(pillars: list[_Pillar], rooms: list[int]) -> list[list[tuple[_Pillar, int]]]:
    """The pillars of each tier with their widths. The last tier is squeezed, to show the most."""
    tiers: list[list[tuple[_Pillar, int]]] = []
    for number, room in enumerate(rooms, 1):
        needs = [
            pillar.least_width if number == len(rooms) else pillar.full_width for pillar in pillars
        ]
        count = max(
            sum(total <= room for total in itertools.accumulate(need + 1 for need in needs)), 1
        )
        spare = room - sum(needs[:count]) - count
        tier: list[tuple[_Pillar, int]] = []
        for pillar, need in zip(pillars[:count], needs, strict=False):
            width = max(min(pillar.full_width, need + spare), pillar.least_width)

            spare -= width - need
            tier.append((pillar, width))
        tiers.append(tier)
        pillars = pillars[count:]
        if not pillars:
            break
    return tiers


def _wrapped(text: str, width: int) -> list[str]:
    lines = ["# ℹ"]
    for word in text.split(" "):
        if display_width(f"{lines[-1]} {word}") >= width:
            lines.append("#  ")
        lines[-1] += " " + word
    return [line.replace(_GLUE, " ") for line in lines]


def _footer(
    hidden_rows: int, cut: list[str], hidden: list[_Pillar], has_body: bool, width: int
) -> list[str]:
    lines = [f"# ℹ {hidden_rows:,} more row{'s' * (hidden_rows > 1)}"] if hidden_rows else []
    if cut:
        lines += _wrapped(f"abbreviated name{'s' * (len(cut) > 1)}: {', '.join(cut)}", width)
    if hidden:
        listing = ", ".join(
            f"{pillar.title} {pillar.kind}".replace(" ", _GLUE) for pillar in hidden
        )
        lines += _wrapped(
            f"{len(hidden):,} {'more ' * has_body}variable{'s' * (len(hidden) > 1)}: {listing}",
            width,
        )
    if len(lines) > _MOST_FOOTER_LINES:
        lines = lines[:_MOST_FOOTER_LINES]
        if display_width(lines[-1]) + 2 > width:
            lines[-1] = lines[-1].rpartition(", ")[0] + ","
        lines[-1] += " …"
    return lines


def _setting(name: str, default: float) -> float:
    return as_float(
        option(f"pillar.{name}") or option(f"tibble.{name}") or option(f"dplyr.{name}") or default
    )


@builtin("format.tbl")
def format_tibble(
    x: Value, width: float | None = None, dots: Dots = NO_DOTS, n: float | None = None
) -> Value:
    """The lines that a tibble prints."""
    size, console = row_count(x), int_option("width")
    if n is None or n < 0:
        n = size if size <= _setting("print_max", 20) else _setting("print_min", 10)
    shown, total = (
        int(min(n, size)),
        int(min(width or _setting("width", console), console * max(len(x), 1))),
    )
    pillars = [
        pillar
        for name, column in named_columns(x)
        for pillar in _pillars(backtick(name), rows_of(column, np.arange(shown)))
    ]
    lines = [f"# {line}" for line in (f"A tibble: {dimensions(x)}", *grouping_lines(x))]
    margin = len(str(shown))
    numbers = [
        "",
        "*" if is_character(get_attr(x, "row.names")) else "",
        *map(str, range(1, shown + 1)),
    ]
    rooms = [min(console, total - start) - margin for start in range(0, total, console)]
    cut: list[str] = []
    for tier in _tiers(pillars, rooms) if shown and pillars else ():
        block = [[number.rjust(margin) for number in numbers]]
        for (title, kind, cells), room in tier:
            if display_width(title) > room:
                mark = _SUPERSCRIPTS[len(cut)] if len(cut) < len(_SUPERSCRIPTS) else "˟"
                cut.append(f"{mark}\u200b{title}".replace(" ", _GLUE))
                title = shortened(title.strip("`"), room - 1) + mark
            kind = kind if len(kind) <= room else kind[: room - 1] + ">"
            block.append(
                [pad(title, room, cells.side), pad(kind, room, cells.side), *cells.within(room)]
            )
        lines += map(" ".join, zip(*block, strict=True))
        pillars = pillars[len(tier) :]
    return Character(
        lines
        + _footer(size - shown if len(x) else 0, cut, pillars, bool(shown), min(total, console))
    )


@builtin("print.tbl", "print.tbl_df", visible=False)
def print_tibble(
    x: Value, width: float | None = None, dots: Dots = NO_DOTS, n: float | None = None
) -> Value:
    """Print a tibble's first `n` rows, in as many columns as fit in `width`."""
    write_lines(*as_strings(format_tibble(x, width, dots, n)))
    return x
