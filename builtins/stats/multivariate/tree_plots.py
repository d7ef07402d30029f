"""Drawing dendrograms and heat maps."""

from __future__ import annotations

import math
from typing import Any, Literal

import numpy as np

from minir.runtime import Promise, builtin, call, force
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Function,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_integers,
    as_strings,
    default,
    dimnames_of,
    fields,
    get_attr,
    given_or,
    inherits,
    is_matrix,
    is_numeric,
    is_scalar_na,
    length_of,
)

from ...graphics.forwarding import forward
from .dendrograms import branches, dendrogram_order, is_leaf, number_of, width_of
from .observations import numbered

Style = dict[str, Value]


def _pick(settings: Value, at: int, names: tuple[str, ...], prefix: str = "") -> Style:
    """Those of a node's settings that have a prefix; a second value is for leaves."""
    given = fields(settings)
    found = {name: given[prefix + name] for name in names if prefix + name in given}
    return {name: call("[", value, min(at, length_of(value))) for name, value in found.items()}


class _Painter:
    """Draws a tree in coordinates along its leaves and up its height."""

    def __init__(self, horizontal: bool, centred: bool, triangles: bool, leaflab: str) -> None:
        self.horizontal, self.centred, self.triangles = horizontal, centred, triangles
        self.leaflab, self.gap = leaflab, 0.0
        self.node_style: Value = None
        self.edge_style: Value = None
        self.plain_edges: list[tuple[float, float]] = []

    def xy(self, along: Any, up: Any) -> tuple[Any, Any]:
        return (up, along) if self.horizontal else (along, up)

    def place(self, node: Value, left: float, right: float) -> float:
        return (left + right) / 2 if self.centred else left + number_of(node, "midpoint")

    def boxed(self, along: float, up: float, text: Value, settings: Value, at: int) -> None:
        x, y = self.xy(along, up)
        wide = (as_float(call("strwidth", text)) + as_float(call("strwidth", "m"))) / 2
        tall = as_float(call("strheight", text))
        box = {"col": "white"} | _pick(settings, at, ("col", "border", "lwd", "lty"), "p.")
        forward("rect", x - wide, y - tall, x + wide, y + tall, **box)
        forward("text", x, y, text, **_pick(settings, at, ("col", "cex", "font"), "t."))

    def edge(self, start: tuple[float, float], end: tuple[float, float], node: Value) -> None:
        path = [start, end] if self.triangles else [start, (end[0], start[1]), end]
        path, at = [self.xy(*point) for point in path], 1 + is_leaf(node)
        settings = default(get_attr(node, "edgePar"), self.edge_style)
        if style := _pick(settings, at, ("col", "lty", "lwd")):
            forward("lines", np.array(path), **style)
        else:
            self.plain_edges += [*path, (math.nan, math.nan)]
        if (text := get_attr(node, "edgetext")) is not None:
            self.flush()
            along = (start[0] + end[0]) / 2 if self.triangles else end[0]
            self.boxed(along, (start[1] + end[1]) / 2, text, settings, at)

    def flush(self) -> None:
        if self.plain_edges:
            forward("lines", np.array(self.plain_edges))
            self.plain_edges = []

    def draw(self, node: Value, left: float, right: float) -> None:
        here = self.place(node, left, right), number_of(node, "height")
        unit = (right - left) / width_of(node) if self.centred else 1
        for child in branches(node):
            end = left + width_of(child) * unit
            self.edge(here, (self.place(child, left, end), number_of(child, "height")), child)
            self.draw(child, left, end)
            left = end
        settings, at = default(get_attr(node, "nodePar"), self.node_style), 1 + is_leaf(node)
        if settings is not None:
            self.flush()
            marks = {"pch": at} | _pick(settings, at, ("pch", "cex", "col", "bg"))
            forward("points", *self.xy(*here), **marks)
        if branches(node) or self.leaflab == "none" or get_attr(node, "label") is None:
            return
        label = Character(as_strings(get_attr(node, "label")))
        if self.leaflab == "textlike":
            self.flush()
            self.boxed(*here, label, settings, at)
            return
        style = _pick(settings, at, ("col", "cex", "font"), "lab.")
        style |= {"srt": 0, "adj": (0, 0.5)} if self.horizontal else {"srt": 90, "adj": 1}
        drop = self.gap * as_float(style.get("cex", 1))
        forward("text", *self.xy(here[0], here[1] - drop), label, xpd=True, **style)


@builtin("plot.dendrogram", visible=False)
def plot_dendrogram(
    x: Value,
    type: Literal["rectangle", "triangle"] = "rectangle",
    center: bool = False,
    edge_root: Value = MISSING,
    nodePar: Value = None,
    edgePar: Value = None,
    leaflab: Literal["perpendicular", "textlike", "none"] = "perpendicular",
    dLeaf: float | None = None,
    xlab: Value = "",
    ylab: Value = "",
    xaxt: Value = "n",
    yaxt: Value = "s",
    horiz: bool = False,
    frame_plot: bool = False,
    xlim: Value = MISSING,
    ylim: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw a dendrogram, upright or on its side."""
    height, count = number_of(x, "height"), width_of(x)
    root = given_or(edge_root, is_leaf(x) or get_attr(x, "edgetext") is not None)
    stalk = 0.0625 * (1 if is_leaf(x) else height) if root is True else as_float(root)
    painter = _Painter(horiz, center, type == "triangle", leaflab)
    painter.node_style, painter.edge_style = nodePar, edgePar
    across, up = painter.xy((0.5, count + 0.5), (0, height + stalk))
    axes = dict(zip(("xaxt", "yaxt"), painter.xy(xaxt, yaxt), strict=True))
    limits = {"xlim": given_or(xlim, across[::-1] if horiz else across), "ylim": given_or(ylim, up)}
    titles = {"xlab": xlab, "ylab": ylab, "frame_plot": frame_plot}
    forward("plot.default", 0.0, dots, type="n", **axes, **limits, **titles)
    letter = call("strwidth", "w") if horiz else call("strheight", "x")
    painter.gap = 0.75 * abs(as_float(letter)) if dLeaf is None else dLeaf
    ends = (0.5, count + 0.5) if center else (1, count)
    if stalk:
        along = painter.place(x, *ends)
        painter.edge((along, height + stalk), (along, height), x)
    painter.draw(x, *ends)
    painter.flush()


def _standardised_rows(values: Array, na_rm: bool) -> Array:
    mean, spread = (np.nanmean, np.nanstd) if na_rm else (np.mean, np.std)
    return (values - mean(values, 1, keepdims=True)) / spread(values, 1, ddof=1, keepdims=True)


@builtin("heatmap", visible=False)
def heatmap(
    x: Value,
    Rowv: Value = None,
    Colv: Value = MISSING,
    distfun: Function | None = None,
    hclustfun: Function | None = None,
    reorderfun: Function | None = None,
    add_expr: Promise | None = None,
    symm: bool = False,
    revC: Value = MISSING,
    scale: Literal["row", "column", "none"] | None = None,
    na_rm: bool = True,
    margins: Value = None,
    ColSideColors: Character | None = None,
    RowSideColors: Character | None = None,
    cexRow: Value = MISSING,
    cexCol: Value = MISSING,
    labRow: Value = None,
    labCol: Value = None,
    main: Value = None,
    xlab: Value = None,
    ylab: Value = None,
    keep_dendro: bool = False,
    verbose: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Show a matrix as colours, with its rows and columns ordered by clustering."""
    if not is_matrix(x) or not is_numeric(x):
        raise RError("'x' must be a numeric matrix")
    values, edges = as_array(x), as_doubles(margins).tolist() or [5, 5]
    nr, nc = values.shape
    if min(nr, nc) < 2:
        raise RError("'x' must have at least 2 rows and 2 columns")
    if len(edges) != 2:
        raise RError("'margins' must be a numeric vector of length 2")

    def tree_of(matrix: Value, given: Value, side: str) -> tuple[Value, Array]:
        count = len(as_array(matrix))
        if is_scalar_na(given):
            return None, np.arange(count)
        tree = given
        if not inherits(given, "dendrogram"):
            tree = call(
                "as.dendrogram", call(hclustfun or "hclust", call(distfun or "dist", matrix))
            )
            if given is not False:
                weights = default(given, call("rowMeans", matrix, na_rm=na_rm))
                tree = call(reorderfun or "reorder", tree, weights)
        if len(order := as_integers(dendrogram_order(tree)) - 1) != count:
            raise RError(f"{side} dendrogram ordering gave index of wrong length")
        return tree, order

    Colv = given_or(Colv, "Rowv" if symm else None)
    row_tree, rows = tree_of(x, Rowv, "row")
    if Colv == "Rowv" and nr != nc:
        raise RError('Colv = "Rowv" but nrow(x) != ncol(x)')
    column_tree, columns = (
        (row_tree, rows) if Colv == "Rowv" else tree_of(x if symm else call("t", x), Colv, "column")
    )
    result = {"rowInd": rows + 1, "colInd": columns + 1}
    result |= (
        {"Rowv": row_tree, "Colv": column_tree} if keep_dendro else dict.fromkeys(("Rowv", "Colv"))
    )
    if given_or(revC, Colv == "Rowv"):
        rows, row_tree = rows[::-1], row_tree and call("rev", row_tree)
    values, scale = values[rows][:, columns], scale or ("none" if symm else "row")
    if scale != "none":
        turn = np.asarray if scale == "row" else np.transpose
        values = turn(_standardised_rows(turn(values), na_rm))
    for name, colours, count in (("Col", ColSideColors, nc), ("Row", RowSideColors, nr)):
        if colours is not None and len(colours) != count:
            raise RError(
                f"'{name}SideColors' must be a character vector of length n{name.lower()}(x)"
            )

    def labels(given: Value, side: int, order: Array) -> Value:
        names = as_strings(given) or dimnames_of(x)[side] or numbered("", len(order))
        return Character([names[at] if at < len(names) else None for at in order.tolist()])

    widths = [1 if row_tree else 0.05, *([0.2] if RowSideColors else []), 4]
    heights = [(1 if column_tree else 0.05) + 0.2 * (main is not None)]
    heights += [*([0.2] if ColSideColors else []), 4]
    panels = np.zeros((len(heights), len(widths)))
    places = [(-1, 1)] * bool(RowSideColors) + [(1, -1)] * bool(ColSideColors)
    for number, place in enumerate([*places, (-1, -1), (-1, 0), (0, -1)], 1):
        panels[place] = number
    if verbose:
        call(
            "cat", "layout: widths = ", Double(widths), ", heights = ", Double(heights), "; lmat=\n"
        )
        call("print", panels)
    saved = call("par", no_readonly=True)
    try:
        forward("layout", panels, widths=tuple(widths), heights=tuple(heights), respect=True)
        if RowSideColors:
            forward("par", mar=(edges[0], 0, 0, 0.5))
            forward("image", np.arange(nr)[None, :], col=RowSideColors.take(rows), axes=False)
        if ColSideColors:
            forward("par", mar=(0.5, 0, 0, edges[1]))
            forward("image", np.arange(nc)[:, None], col=ColSideColors.take(columns), axes=False)
        forward("par", mar=(edges[0], 0, 0, edges[1]))
        across, up = np.arange(1, nc + 1), np.arange(1, nr + 1)
        forward("image", across, up, values.T, dots, axes=False, xlab="", ylab="")
        for side, at, names, size, title, edge in (
            (1, across, labels(labCol, 1, columns), cexCol, xlab, edges[0]),
            (4, up, labels(labRow, 0, rows), cexRow, ylab, edges[1]),
        ):
            size = given_or(size, 0.2 + 1 / math.log10(len(at)))
            forward("axis", side, at, labels=names, las=2, line=-0.5, tick=False, cex_axis=size)
            if title is not None:
                call("mtext", title, side=side, line=edge - 1.25)
        force(add_expr)
        for tree, margin, options in (
            (row_tree, (edges[0], 0, 0, 0), {"horiz": True, "yaxs": "i"}),
            (column_tree, (0, 0, int(main is not None), edges[1]), {"xaxs": "i"}),
        ):
            forward("par", mar=margin)
            if tree:
                forward("plot", tree, axes=False, leaflab="none", **options)
            else:
                call("plot.new")
        if main is not None:
            call("title", main, cex_main=1.5 * as_float(fields(saved)["cex.main"]), xpd=NA)
    finally:
        call("par", saved)
    return result
