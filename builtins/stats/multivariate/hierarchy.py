"""Agglomerative clustering: building the tree, cutting it and drawing it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from minir.runtime import Context, builtin, call, match_choice, message, write
from minir.values import (
    NO_DOTS,
    Array,
    Call,
    Character,
    Dots,
    Double,
    Integer,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_int,
    as_integers,
    as_str,
    as_strings,
    default,
    field,
    get_attr,
    inherits,
    make_call,
    make_list,
    make_matrix,
    make_named,
    set_attrs,
)

from ...graphics.forwarding import forward, only
from .distances import packed_form, square_form
from .observations import numbered


def _ward(a: Array, b: Array, gap: float, i: float, j: float, k: Array) -> Array:
    return ((i + k) * a + (j + k) * b - k * gap) / (i + j + k)


# Lance and Williams's updates, from the distances to two clusters, their gap, and the sizes.
_LINKAGES: dict[str, Callable[..., Array]] = {
    "ward.D": _ward,
    "single": lambda a, b, *_: np.minimum(a, b),
    "complete": lambda a, b, *_: np.maximum(a, b),
    "average": lambda a, b, gap, i, j, k: (i * a + j * b) / (i + j),
    "mcquitty": lambda a, b, *_: (a + b) / 2,
    "median": lambda a, b, gap, *_: (a + b - gap / 2) / 2,
    "centroid": lambda a, b, gap, i, j, k: (i * a + j * b - i * j * gap / (i + j)) / (i + j),
    "ward.D2": _ward,
}


def _agglomerate(matrix: Array, sizes: Array, method: str) -> tuple[list[list[int]], Array]:
    """Murtagh's list of nearest later neighbours, which settles ties for the earlier pair."""
    n, update = len(matrix), _LINKAGES[method]
    neighbours, gaps, gone = np.full(n, -1), np.full(n, np.inf), np.zeros(n)
    names, merges, heights = list(range(-1, -n - 1, -1)), [], np.empty(n - 1)
    stale = list(range(n - 1))
    for step in range(n - 1):
        for row in stale:
            later = matrix[row, row + 1 :] + gone[row + 1 :]
            at = later.argmin()
            neighbours[row], gaps[row] = row + 1 + at, later[at]
        i = int(gaps.argmin())
        j, heights[step] = int(neighbours[i]), gaps[i]
        merges.append(sorted((names[i], names[j]), key=lambda name: (name > 0, abs(name))))
        names[i], gone[j], gaps[j], neighbours[j] = step + 1, np.inf, np.inf, -1
        joined = update(matrix[i], matrix[j], heights[step], sizes[i], sizes[j], sizes)
        matrix[i] = matrix[:, i] = joined
        sizes[i] += sizes[j]
        closer = (joined[:i] + gone[:i] < gaps[:i]).nonzero()[0]
        neighbours[closer] = i
        stale = ((neighbours == i) | (neighbours == j)).nonzero()[0].tolist()
    return merges, heights


def merges_of(tree: Value) -> list[list[int]]:
    return as_array(field(tree, "merge"), Integer).tolist()


def _leaf_order(merges: list[list[int]]) -> list[int]:
    order, waiting = [], [len(merges)]
    while waiting:
        if (node := waiting.pop()) < 0:
            order.append(-node)
        else:
            waiting += merges[node - 1][::-1]
    return order


@builtin("hclust")
def hclust(
    ctx: Context, d: Value, method: str = "complete", members: Double | None = None
) -> Value:
    """Cluster by joining the two nearest groups, again and again.

    d: distances, as `dist` gives them.
    method: how far apart groups are: "complete", "single", "average", "ward.D2" and others.

    Example:
        cutree(hclust(dist(USArrests), "average"), k = 3)
    """
    if method == "ward":
        message('The "ward" method has been renamed to "ward.D"; note new "ward.D2"')
        method = "ward.D"
    if (name := match_choice(method, tuple(_LINKAGES))) is None:
        raise RError(f"invalid clustering method {method}")
    if get_attr(d, "Size") is None:
        hint = "hclust takes distances: hclust(dist(x))"
        raise RError("missing value where TRUE/FALSE needed", hint=hint)
    n, packed = as_int(get_attr(d, "Size")), as_doubles(d)
    if n < 2:
        raise RError("must have n >= 2 objects to cluster")
    if len(packed) != n * (n - 1) // 2:
        raise RError("dissimilarities of improper length")
    if members is not None and len(members) != n:
        raise RError("invalid length of members")
    if not np.isfinite(packed).all():
        raise RError("NA/NaN/Inf in foreign function call (arg 10)")
    matrix = square_form(packed**2 if name == "ward.D2" else packed, n)
    merges, heights = _agglomerate(matrix, members.data.copy() if members else np.ones(n), name)
    parts = {
        "merge": np.array(merges),
        "height": np.sqrt(heights) if name == "ward.D2" else heights,
        "order": Integer(_leaf_order(merges)),
        "labels": get_attr(d, "Labels"),
        "method": name,
        "call": ctx.match_call(),
        "dist.method": get_attr(d, "method"),
    }
    return make_list(parts, "hclust")


@builtin("print.hclust", visible=False)
def print_hclust(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print how a tree was made."""
    if (made_by := field(x, "call")) is not None:
        write(f"\nCall:\n{''.join(as_strings(call('deparse', made_by)))}\n\n")
    for title, name in (("Cluster method", "method"), ("Distance", "dist.method")):
        if field(x, name) is not None:
            write(f"{title:17}: {as_str(field(x, name))} \n")
    write(f"Number of objects: {len(merges_of(x)) + 1} \n\n")
    return x


@builtin("as.hclust", dispatch="generic")
def as_hclust(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A tree in the form that `hclust` gives."""
    if not inherits(x, "hclust"):
        raise RError("argument 'x' cannot be coerced to class “hclust”")
    return x


def _groups(merges: list[list[int]], count: int) -> list[int]:
    """Each leaf's group among `count`, numbered in order of appearance."""
    n = len(merges) + 1
    tops: dict[int, int] = {}
    for step in range(n - count, 0, -1):
        tops |= dict.fromkeys(merges[step - 1], tops.get(step, step))
    numbers: dict[int, int] = {}
    leaves = range(-1, -n - 1, -1)
    return [numbers.setdefault(tops.get(leaf, leaf), len(numbers) + 1) for leaf in leaves]


@builtin("cutree")
def cutree(tree: Value, k: Integer | None = None, h: Double | None = None) -> Value:
    """The group of each observation when a tree is cut.

    tree: the result of `hclust`.
    k: the number of groups.
    h: or else the height of the cut.

    Example:
        table(cutree(hclust(dist(USArrests)), k = 3))
    """
    if field(tree, "merge") is None:
        raise RError("invalid 'tree' ('merge' component)")
    merges, heights = merges_of(tree), as_doubles(field(tree, "height"))
    n, labels = len(merges) + 1, as_strings(field(tree, "labels"))
    if k is not None:
        counts = k.data
        if counts.min() < 1 or counts.max() > n:
            raise RError(f"elements of 'k' must be between 1 and {n}")
    elif h is None:
        raise RError("either 'k' or 'h' must be specified")
    elif (np.diff(heights) < 0).any():
        raise RError("the 'height' component of 'tree' is not sorted (increasingly)")
    else:
        counts = n - np.searchsorted(heights, h.data, "right")
    groups = np.array([_groups(merges, count) for count in counts.tolist()]).T
    if len(counts) == 1:
        return make_named(groups[:, 0], labels)
    return make_matrix(groups, labels, as_strings(h if k is None else k))


@builtin("cophenetic", dispatch="generic")
def cophenetic(x: Value) -> Value:
    """The height at which each pair of observations first shares a cluster."""
    tree = call("as.hclust", x)
    merges = merges_of(tree)
    n = len(merges) + 1
    matrix, members = np.zeros((n, n)), {-leaf - 1: [leaf] for leaf in range(n)}
    for step, height in enumerate(as_doubles(field(tree, "height")), 1):
        a, b = (members.pop(node) for node in merges[step - 1])
        matrix[np.ix_(a, b)] = matrix[np.ix_(b, a)] = height
        members[step] = a + b
    made_by = make_call("as.dist.default", m=call("str2lang", "out + t(out)"))
    attrs = {"Labels": field(tree, "labels"), "Size": n, "call": made_by, "class": "dist"}
    return set_attrs(Double(packed_form(matrix)), attrs | {"Diag": False, "Upper": False})


@builtin("plot.hclust", visible=False)
def plot_hclust(
    x: Value,
    labels: Value = None,
    hang: float = 0.1,
    check: bool = True,
    axes: bool = True,
    frame_plot: bool = False,
    ann: bool = True,
    main: Value = "Cluster Dendrogram",
    sub: Value = None,
    xlab: Value = None,
    ylab: Value = "Height",
    dots: Dots = NO_DOTS,
) -> None:
    """Draw a clustering as a tree, with the labels hanging from it."""
    merges, heights = np.array(merges_of(x)), as_doubles(field(x, "height"))
    n = len(merges) + 1
    names = as_strings(default(labels, field(x, "labels"))) or numbered("", n)
    names = [""] * n if labels is False else names
    if len(names) != n:
        raise RError("invalid dendrogram input")
    call("plot.new")
    font, top, span = only(dots, "cex", "font", "family"), heights.max(), np.ptp(heights)
    widths = as_doubles(forward("strwidth", Character([*names, "m"]), font, units="inches"))
    room, inches = widths[:-1] + widths[-1], as_doubles(call("par", "pin"))[1]
    joins = np.empty(n)
    joins[-merges[merges < 0] - 1] = heights[np.nonzero(merges < 0)[0]]
    depth = (1 + hang) * span if hang >= 0 else top
    lowest = ((top - joins if hang >= 0 else 0) + depth * room / inches).argmax()
    bottom = top - depth * inches / max(inches - room[lowest], inches / 10)
    forward("plot.window", (1, n), (bottom, top))
    tips = joins - hang * (heights[-1] - heights[0]) if hang >= 0 else np.zeros(n)
    places = np.argsort(as_integers(field(x, "order"))) + 1.0
    ends: dict[int, Any] = {-leaf - 1: (places[leaf], tips[leaf]) for leaf in range(n)}
    path = []
    for step, ((a, b), height) in enumerate(zip(merges.tolist(), heights, strict=True), 1):
        path += [ends[a], (ends[a][0], height), (ends[b][0], height), ends[b], (np.nan, np.nan)]
        ends[step] = ((ends[a][0] + ends[b][0]) / 2, height)
    forward("lines", np.array(path), only(dots, "col", "lty", "lwd"), xpd=True)
    gap = as_float(call("yinch", widths[-1]))
    style = only(dots, "cex", "font", "family", "col")
    forward("text", places, tips - gap, Character(names), style, srt=90, adj=(1, 0.3), xpd=True)
    dots = dots.without("cex")
    if axes:
        forward("axis", 2, dots, at=call("pretty", Double([heights.min(), top])))
    if frame_plot:
        call("box")
    if ann:
        if type(made_by := field(x, "call")) is Call:
            method = "".join(as_strings(field(x, "method")))
            sub = default(sub, f'{call("deparse1", made_by.function)} (*, "{method}")')
            xlab = default(xlab, call("deparse", made_by.args[0]))
        forward("title", dots, main=main, sub=sub, xlab=xlab, ylab=ylab)


@builtin("rect.hclust", visible=False)
def rect_hclust(
    tree: Value,
    k: int | None = None,
    which: Integer | None = None,
    x: Double | None = None,
    h: float | None = None,
    border: Value = 2.0,
    cluster: Value = None,
) -> Value:
    """Draw boxes around the clusters of a plotted tree, and return their members."""
    heights = as_doubles(field(tree, "height"))[::-1]
    if (k is None) == (h is None):
        raise RError("specify exactly one of 'k' and 'h'")
    k = max(int((heights >= h).sum()) + 1, 2) if k is None else k
    if not 2 <= k <= len(heights):
        raise RError(f"k must be between 2 and {len(heights)}")
    cluster = default(cluster, cutree(tree, Integer([k])))
    along = as_integers(cluster)[as_integers(field(tree, "order")) - 1]
    groups = list(dict.fromkeys(along.tolist()))
    edges = np.cumsum([0, *((along == group).sum() for group in groups)])
    if x is not None and which is not None:
        raise RError("specify exactly one of 'which' and 'x'")
    chosen = np.searchsorted(edges, x.data) if x else which.data if which else np.arange(1, k + 1)
    if (chosen > k).any():
        raise RError(f"all elements of 'which' must be between 1 and {k}")
    floor, level = as_doubles(call("par", "usr"))[2], heights[k - 2 : k].mean()
    forward("rect", edges[chosen - 1] + 0.66, floor, edges[chosen] + 0.33, level, border=border)
    return [call("which", call("==", cluster, groups[at - 1])) for at in chosen.tolist()]
