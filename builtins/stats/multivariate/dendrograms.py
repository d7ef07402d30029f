"""Trees as nested lists."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Literal

from minir.runtime import Context, builtin, call, generic, option, write
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Character,
    Dots,
    Double,
    Function,
    Integer,
    List,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_int,
    as_str,
    as_strings,
    attrs_of,
    field,
    get_attr,
    inherits,
    make_list,
    make_matrix,
    set_attr,
    set_attrs,
    set_class,
    unbox,
)

from .distances import dist_matrix
from .hierarchy import cophenetic, merges_of


@builtin("is.leaf")
def is_leaf(object: Value) -> bool:
    """Whether a node of a dendrogram is a leaf."""
    return unbox(get_attr(object, "leaf")) is True


def branches(node: Value) -> list[Value]:
    return [] if is_leaf(node) or not isinstance(node, List) else node.data


def leaves(node: Value) -> Iterator[Value]:
    waiting = [node]
    while waiting:
        if below := branches(node := waiting.pop()):
            waiting += below[::-1]
        else:
            yield node


def number_of(node: Value, name: str, fallback: float = 0.0) -> float:
    return fallback if (value := get_attr(node, name)) is None else as_float(value)


def width_of(node: Value) -> int:
    """How many places a node takes in a plot."""
    return int(number_of(node, "x.member", number_of(node, "members", 1)))


def _classed(node: Value) -> Value:
    return set_class(node, "dendrogram")


def _midpoint(below: list[Value]) -> float:
    before_last = sum(map(width_of, below[:-1]))
    return (before_last + number_of(below[0], "midpoint") + number_of(below[-1], "midpoint")) / 2


def _rebuilt(node: Value, below: list[Value]) -> Value:
    return List([*map(_classed, below)], attrs_of(node) | {"midpoint": _midpoint(below)})


@generic("as.dendrogram")
def as_dendrogram(object: Value, dots: Dots = NO_DOTS) -> Value:
    """A tree as nested lists, which can be cut, reordered and drawn in many ways."""


@builtin("as.dendrogram.dendrogram")
def dendrogram_itself(object: Value, dots: Dots = NO_DOTS) -> Value:
    """A dendrogram as it is."""
    return object


@builtin("as.dendrogram.hclust")
def from_hclust(
    object: Value, hang: float = -1.0, check: bool = True, dots: Dots = NO_DOTS
) -> Value:
    """A clustering as a dendrogram."""
    heights, labels = as_doubles(field(object, "height")).tolist(), field(object, "labels")
    names, nodes = as_strings(labels), {}

    def leaf(number: int, height: float, is_paired: bool) -> Value:
        label = number if labels is None else names[number - 1]
        attrs = {"members": 1, "height": 0.0 if hang < 0 else max(0.0, height - hang * heights[-1])}
        attrs = {"label": label} | attrs if is_paired else attrs | {"label": label}
        return Integer([number], attrs | {"leaf": True})

    for step, (pair, height) in enumerate(zip(merges_of(object), heights, strict=True), 1):
        below = [nodes.pop(at) if at > 0 else leaf(-at, height, max(pair) < 0) for at in pair]
        attrs = {"members": sum(map(width_of, below)), "midpoint": _midpoint(below)}
        nodes[step] = List(below, attrs | {"height": height})
    return _classed(nodes[len(heights)])


@builtin("as.hclust.dendrogram")
def to_hclust(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """A binary dendrogram in the form that `hclust` gives."""
    order, forks, waiting = [as_int(leaf) for leaf in leaves(x)], [], [x]
    if sorted(order) != list(range(1, len(order) + 1)):
        raise RError(
            f"dendrogram entries must be 1,2,..,{len(order)} (in any order), "
            'to be coercible to "hclust"'
        )
    while waiting:
        if below := branches(node := waiting.pop()):
            if len(below) != 2:
                raise RError("as.hclust.dendrogram() needs a binary tree")
            forks.append(node)
            waiting += below[::-1]
    forks.reverse()  # At equal heights, a fork comes after those below it.
    forks.sort(key=lambda fork: number_of(fork, "height"))
    steps = {id(fork): step for step, fork in enumerate(forks, 1)}
    pairs = [[steps.get(id(node)) or -as_int(node) for node in fork.data] for fork in forks]
    parts = {
        "merge": call("matrix", Integer([at for pair in pairs for at in pair]), ncol=2, byrow=True),
        "height": Double([number_of(fork, "height") for fork in forks]),
        "order": Integer(order),
        "labels": call("[", dendrogram_labels(x), call("order", Integer(order))),
        "call": ctx.match_call(),
        "method": Character([None]),
        "dist.method": Character([None]),
    }
    return make_list(parts, "hclust")


@builtin("[[.dendrogram")
def branch(x: Value, dots: Dots = NO_DOTS, drop: bool = True) -> Value:
    """One branch of a dendrogram."""
    node = call("[[", set_class(x), dots)
    return node if node is None else set_attr(node, "class", get_attr(x, "class"))


@builtin("nobs.dendrogram")
def leaf_count(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The number of leaves."""
    return get_attr(object, "members")


@builtin("labels.dendrogram")
def dendrogram_labels(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The leaves' labels, from left to right."""
    return call("unlist", [get_attr(leaf, "label") for leaf in leaves(object)])


@builtin("order.dendrogram")
def dendrogram_order(x: Value) -> Value:
    """The leaves' numbers, from left to right."""
    if not inherits(x, "dendrogram"):
        raise RError("'order.dendrogram' requires a dendrogram")
    return call("unlist", list(leaves(x)))


@builtin("print.dendrogram", visible=False)
def print_dendrogram(x: Value, digits: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Describe a dendrogram in a line."""
    if is_leaf(x):
        what = f"leaf '{''.join(as_strings(call('format', get_attr(x, 'label'), digits=digits)))}'"
    else:
        width = "".join(as_strings(get_attr(x, "members")))
        what = f"with {len(branches(x))} branches and {width} members total"
    height = call("format", get_attr(x, "height"), digits=digits)
    write(f"'dendrogram' {what}, at height {height} \n")
    return x


@builtin("str.dendrogram", visible=False)
def str_dendrogram(
    object: Value,
    max_level: Value = NA,
    digits_d: int = 3,
    give_attr: bool = False,
    wid: int | None = None,
    nest_lev: int = 0,
    indent_str: str = "",
    last_str: str | None = None,
    stem: str = "--",
    dots: Dots = NO_DOTS,
) -> None:
    """Draw a dendrogram in text."""
    corner, deepest = last_str or option("str.dendrogram.last") or "`", as_float(max_level)

    def text(value: Value) -> str:
        return ", ".join(as_strings(call("format", value, digits=digits_d)))

    def show(node: Value, level: int, indent: str) -> None:
        attrs, below = attrs_of(node), branches(node)
        known = ("class", "height", "members", *(() if below else ("leaf", "label")))
        extra = ", ".join(f"{name} = {text(attrs[name])}" for name in attrs if name not in known)
        write(call("sub", " $", corner, indent) + stem)
        if not below:
            label, height = attrs.get("label"), number_of(node, "height")
            name = (
                f'"{as_str(label)}"' if type(unbox(label)) is str else text(node.with_attrs(None))
            )
            members = number_of(node, "members", 1)
            notes = [f"h={text(height)}"] * (height != 0) + [f"memb={members:g}"] * (members != 1)
            listed = "".join(note.replace("=", "= ") for note in notes)
            remark = f"({listed} {extra} )" if notes or extra else ""
            write(f"leaf {name} {remark}\n")
            return
        more = f"{', ' + extra if give_attr and extra else ''}]{' ..' * (level == deepest)}"
        write(
            f"[dendrogram w/ {len(below)} branches and {as_str(attrs['members'])} members "
            f"at h = {text(attrs['height'])}{more}\n"
        )
        for at, child in enumerate([] if level >= deepest else below, 1):
            show(child, level + 1, indent + ("   " if at == len(below) else "  |"))

    show(object, nest_lev, indent_str)


@builtin("rev.dendrogram")
def reversed_dendrogram(x: Value) -> Value:
    """A dendrogram's mirror image."""
    below = [reversed_dendrogram(node) for node in branches(x)[::-1]]
    return _rebuilt(x, below) if below else x


@builtin("reorder.dendrogram")
def reorder_dendrogram(
    x: Value, wts: Double, agglo_FUN: Function | None = None, dots: Dots = NO_DOTS
) -> Value:
    """Turn each fork so that its lighter branch comes first."""

    def weight(node: Value) -> float:
        return math.inf if math.isnan(value := number_of(node, "value")) else value

    def turned(node: Value) -> Value:
        if not branches(node):
            return set_attr(node, "value", call("[", wts, as_int(node)))
        below = sorted([turned(child) for child in branches(node)], key=weight)
        total = call(agglo_FUN or "sum", Double([number_of(child, "value") for child in below]))
        return set_attr(_rebuilt(node, below), "value", total)

    return turned(x)


@builtin("cut.dendrogram")
def cut_dendrogram(x: Value, h: float, dots: Dots = NO_DOTS) -> Value:
    """The part of a dendrogram above a height, and the branches below it."""
    lower: list[Value] = []

    def trimmed(node: Value) -> Value:
        if not branches(node):
            return node
        below = []
        for child in branches(node):
            if number_of(child, "height") > h:
                below.append(trimmed(child))
                continue
            lower.append(_classed(child))
            changes = {"members": 1, "x.member": get_attr(child, "members"), "leaf": True}
            stump = List([], attrs_of(child))
            below.append(set_attrs(stump, changes | {"label": f"Branch {len(lower)}"}))
        members = sum(number_of(child, "members") for child in below)
        changes = {"members": members, "x.member": get_attr(node, "members")}
        return List([*map(_classed, below)], attrs_of(node) | changes)

    return {"upper": trimmed(x), "lower": lower}


@builtin("merge.dendrogram")
def merge_dendrograms(
    x: Value,
    y: Value,
    dots: Dots = NO_DOTS,
    height: float | Missing = MISSING,
    adjust: Literal["auto", "add.max", "none"] = "auto",
) -> Value:
    """Join dendrograms under a new root."""
    trees = [x, y, *dots.values]
    tallest = max(number_of(tree, "height") for tree in trees)
    if height is not MISSING and height < tallest:
        raise RError(f"'height' must be at least {tallest:g}, the maximal height of its components")

    def shifted(node: Value, by: int) -> Value:
        below = [shifted(child, by) for child in branches(node)]
        return List(below, node.attrs) if below else Integer([as_int(node) + by], node.attrs)

    from_one = all(min(map(as_int, leaves(tree))) == 1 for tree in trees)
    if adjust == "add.max" or (adjust == "auto" and from_one):
        for at in range(1, len(trees)):
            trees[at] = shifted(trees[at], max(map(as_int, leaves(trees[at - 1]))))
    top = 1.1 * tallest if height is MISSING else height
    root = List([], {"members": sum(map(width_of, trees)), "height": top})
    return _classed(_rebuilt(root, trees))


@builtin("dendrapply")
def dendrapply(X: Value, FUN: Function, dots: Dots = NO_DOTS) -> Value:
    """Apply a function to every node of a dendrogram."""
    if not inherits(X, "dendrogram"):
        raise RError("'X' is not a dendrogram")
    result = call(FUN, X, dots)
    below = [dendrapply(_classed(child), FUN, dots) for child in branches(X)]
    if not below:
        return result
    kept = call("as.list", result)
    return List([*below, *kept.data[len(below) :]], kept.attrs)


@builtin("cophenetic.dendrogram")
def cophenetic_dendrogram(x: Value) -> Value:
    """The heights at which the leaves join, in the order of the leaves."""
    order = as_doubles(dendrogram_order(x)).astype(int) - 1
    heights = as_array(dist_matrix(cophenetic(x)))[order][:, order]
    return call("as.dist", make_matrix(heights, as_strings(dendrogram_labels(x))))
