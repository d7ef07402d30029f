"""Themes: their elements, the complete ones, and how elements inherit."""

from __future__ import annotations

from functools import partial

from minir.runtime import Context, builtin, constant
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Dots,
    Double,
    RError,
    Value,
    as_float,
    class_of,
    current,
    fields,
    get_attr,
    inherits,
    make_list,
    set_attr,
    set_class,
    warn,
)

from ..grid.units import in_points, make_unit
from ..rlang.masks import nearest
from .layers import named_arguments

_ELEMENTS = {
    "text": "family face colour size hjust vjust angle lineheight margin debug inherit.blank",
    "line": "colour linewidth linetype lineend size inherit.blank",
    "rect": "fill colour linewidth linetype size inherit.blank",
    "blank": "",
}
_ROOTS = {
    "text": "title axis.text legend.text strip.text",
    "title": "axis.title legend.title plot.title plot.subtitle plot.caption plot.tag",
    "line": "axis.line axis.ticks panel.grid",
    "rect": (
        "legend.background legend.box.background panel.background panel.border plot.background "
        "strip.background"
    ),
    "panel.background": "legend.key",
    "legend.key.size": "legend.key.width legend.key.height",
    "panel.grid": "panel.grid.major panel.grid.minor",
}
_BY_AXIS = (
    "axis.text axis.title axis.line axis.ticks axis.ticks.length panel.grid.major "
    "panel.grid.minor panel.spacing strip.text strip.background legend.spacing "
    "legend.key.spacing"
)
_PARENTS = {child: parent for parent, children in _ROOTS.items() for child in children.split()}
_PARENTS |= {f"{name}.{axis}": name for name in _BY_AXIS.split() for axis in "xy"}
_PARENTS |= {
    f"{name}.{side}": f"{name}.{side[0]}"
    for name in ("axis.text", "axis.title", "axis.line", "axis.ticks", "strip.text")
    for side in ("x.bottom", "x.top", "y.left", "y.right")
}
_SETTINGS = (
    "aspect.ratio plot.margin plot.title.position plot.caption.position plot.tag.position "
    "strip.placement legend.position legend.position.inside legend.direction "
    "legend.justification legend.box legend.box.just legend.box.spacing legend.margin "
    "legend.box.margin legend.title.position legend.text.position legend.byrow"
)
_NAMES = {*_PARENTS, *_PARENTS.values(), *_SETTINGS.split()}


def _element(kind: str, **settings: Value) -> Value:
    return make_list(settings, f"element_{kind}", "element")


@builtin("element_text", "element_line", "element_rect", "element_blank")
def theme_element(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """The look of some text, lines or rectangles in `theme()`; a blank one draws nothing.

    ...: `colour`; for text `size`, `face`, `angle`, `hjust` and `vjust`; for lines `linewidth`
        and `linetype`; for rectangles `fill`.

    Example:
        library(ggplot2)
        ggplot(mpg, aes(class)) + geom_bar() + theme(axis.text.x = element_text(angle = 90))
    """
    kind = ctx.generic.removeprefix("element_")
    given = named_arguments(ctx.generic, dots, _ELEMENTS[kind])
    if kind != "text" and "size" in given:
        given["linewidth"] = given.pop("size")
    return _element(kind, **{name: value for name, value in given.items() if value is not None})


constant(".pt", 72.27 / 25.4)


@builtin("rel")
def rel(x: Value) -> Value:
    """A size relative to that of the parent element."""
    return set_class(x, "rel")


@builtin("margin")
def make_margin(
    t: float = 0.0, r: float = 0.0, b: float = 0.0, l: float = 0.0, unit: str = "pt"
) -> Value:
    """The space at the top, right, bottom and left of an element."""
    return make_unit(Double([t, r, b, l]), unit)


def make_theme(elements: dict[str, Value], complete: bool = False) -> Value:
    return set_attr(make_list(elements, "theme", "gg"), "complete", complete)


@builtin("theme")
def partial_theme(dots: Dots = NO_DOTS, complete: bool = False) -> Value:
    """Change how the parts of a ggplot that are not data look.

    ...: settings such as `legend.position = "top"` and `plot.title = element_text(hjust = 0.5)`.

    Example:
        library(ggplot2)
        ggplot(mpg, aes(class, fill = drv)) + geom_bar() + theme(legend.position = "bottom")
    """
    given = {name: value for name, value in dots.named().items() if value is not MISSING}
    for name, value in given.items():
        if name not in _NAMES:
            warn(
                f"The `{name}` theme element is not defined in minir's element "
                f"hierarchy.{nearest(name, sorted(_NAMES))}"
            )
        root = name
        while root in _PARENTS:
            root = _PARENTS[root]
        if (
            root in _ELEMENTS
            and value is not None
            and not inherits(value, f"element_{root}", "element_blank")
        ):
            raise RError(f"The `{name}` theme element must be a <element_{root}> object.")
    return make_theme(given, complete)


def merge_themes(old: Value, new: Value) -> Value:
    if get_attr(new, "complete") is True:
        return new
    elements = fields(old)
    for name, value in fields(new).items():
        if inherits(value, "element") and class_of(value) == class_of(elements.get(name)):
            value = make_list(fields(elements[name]) | fields(value), *class_of(value))
        elements[name] = value
    return make_theme(elements, get_attr(old, "complete") is True)


@builtin("%+replace%")
def replace_elements(e1: Value, e2: Value) -> Value:
    """A theme with whole elements replaced by those of another."""
    return make_theme(fields(e1) | fields(e2), get_attr(e1, "complete") is True)


_text, _line, _rect = (partial(_element, kind) for kind in ("text", "line", "rect"))
_BLANK = _element("blank")


def _grey(size: float, family: str, line: float, rect: float) -> dict[str, Value]:
    half = size / 2
    return {
        "line": _line(colour="black", linewidth=line, linetype=1.0, lineend="butt"),
        "rect": _rect(fill="white", colour="black", linewidth=rect, linetype=1.0),
        "text": _text(
            family=family,
            face="plain",
            colour="black",
            size=size,
            hjust=0.5,
            vjust=0.5,
            angle=0.0,
            lineheight=0.9,
            margin=make_margin(),
        ),
        "geom": make_list({"size": size, "linewidth": line}),
        "axis.line": _BLANK,
        "axis.text": _text(size=rel(0.8), colour="#4D4D4D"),
        "axis.text.x": _text(margin=make_margin(t=0.4 * half), vjust=1.0),
        "axis.text.x.top": _text(margin=make_margin(b=0.4 * half), vjust=0.0),
        "axis.text.y": _text(margin=make_margin(r=0.4 * half), hjust=1.0),
        "axis.text.y.right": _text(margin=make_margin(l=0.4 * half), hjust=0.0),
        "axis.ticks": _line(colour="#333333"),
        "axis.ticks.length": make_unit(half / 2, "pt"),
        "axis.title.x": _text(margin=make_margin(t=half / 2), vjust=1.0),
        "axis.title.x.top": _text(margin=make_margin(b=half / 2), vjust=0.0),
        "axis.title.y": _text(angle=90.0, margin=make_margin(r=half / 2), vjust=1.0),
        "axis.title.y.right": _text(angle=-90.0, margin=make_margin(l=half / 2), vjust=1.0),
        "legend.background": _rect(colour=NA),
        "legend.box.background": _BLANK,
        "legend.spacing": make_unit(size, "pt"),
        "legend.margin": make_margin(half, half, half, half),
        "legend.key.size": make_unit(1.2, "lines"),
        "legend.text": _text(size=rel(0.8), hjust=0.0),
        "legend.title": _text(hjust=0.0),
        "legend.position": "right",
        "legend.box.spacing": make_unit(size, "pt"),
        "panel.background": _rect(fill="#EBEBEB", colour=NA),
        "panel.border": _BLANK,
        "panel.grid": _line(colour="white"),
        "panel.grid.minor": _line(linewidth=rel(0.5)),
        "panel.spacing": make_unit(half, "pt"),
        "strip.background": _rect(fill="#D9D9D9", colour=NA),
        "strip.text": _text(colour="#1A1A1A", size=rel(0.8), margin=make_unit(0.8 * half, "pt")),
        "strip.text.y": _text(angle=-90.0),
        "plot.background": _rect(colour="white"),
        "plot.title": _text(size=rel(1.2), hjust=0.0, vjust=1.0, margin=make_margin(b=half)),
        "plot.subtitle": _text(hjust=0.0, vjust=1.0, margin=make_margin(b=half)),
        "plot.caption": _text(size=rel(0.8), hjust=1.0, vjust=1.0, margin=make_margin(t=half)),
        "plot.tag": _text(size=rel(1.2)),
        "plot.margin": make_margin(half, half, half, half),
    }


def _blank(names: str) -> dict[str, Value]:
    return dict.fromkeys(names.split(), _BLANK)


def _grid(colour: str, major: float, minor: float) -> dict[str, Value]:
    return {
        "panel.grid": _line(colour=colour),
        "panel.grid.major": _line(linewidth=rel(major)),
        "panel.grid.minor": _line(linewidth=rel(minor)),
    }


def _ruled(colour: str, strips: str, strip_text: str = "white") -> dict[str, Value]:
    return {
        "axis.ticks": _line(colour=colour, linewidth=rel(0.5)),
        "strip.background": _rect(fill=strips, colour=NA),
        "strip.text": _text(colour=strip_text),
    }


_BW = _grid("#EBEBEB", 1.0, 0.5) | {
    "panel.background": _rect(fill="white", colour=NA),
    "panel.border": _rect(colour="#333333"),
    "strip.background": _rect(colour="#333333"),
}
_BARE = _blank(
    "axis.ticks legend.background legend.key panel.background panel.border strip.background"
)
_VARIANTS = {
    "bw": _BW,
    "test": _BW | _blank("panel.grid.major panel.grid.minor"),
    "minimal": _BW | _BARE | {"plot.background": _rect(colour=NA)},
    "classic": _BW
    | _blank("panel.border panel.grid.major panel.grid.minor")
    | {
        "axis.line": _line(lineend="square"),
        "axis.text": _text(colour="black"),
        "axis.ticks": _line(colour="black"),
        "strip.background": _rect(fill="white", colour="black", linewidth=rel(2.0)),
    },
    "light": _BW
    | _grid("#DEDEDE", 0.5, 0.25)
    | _ruled("#B3B3B3", "#B3B3B3")
    | {"panel.border": _rect(colour="#B3B3B3")},
    "dark": _grid("#6B6B6B", 0.5, 0.25)
    | _ruled("#333333", "#262626", "#E5E5E5")
    | {"panel.background": _rect(fill="#7F7F7F", colour=NA)},
    "linedraw": _BW
    | _grid("black", 0.1, 0.05)
    | _ruled("black", "black")
    | {"axis.text": _text(colour="black"), "panel.border": _rect(colour="black")},
    "void": _BARE
    | _blank("line rect axis.text axis.title")
    | {"plot.margin": make_margin(), "axis.ticks.length": make_unit(0.0, "pt")},
}


def _complete(
    name: str, size: float = 11, family: str = "", line: float = 0.5, rect: float = 0.5
) -> Value:
    merged = fields(
        merge_themes(
            make_theme(_grey(size, family, line, rect)), make_theme(_VARIANTS.get(name, {}))
        )
    )
    return make_theme(merged, True)


@builtin(
    "theme_grey",
    "theme_gray",
    "theme_bw",
    "theme_minimal",
    "theme_classic",
    "theme_light",
    "theme_dark",
    "theme_linedraw",
    "theme_void",
    "theme_test",
    snake_case=True,
)
def complete_theme(
    ctx: Context,
    base_size: float = 11.0,
    base_family: str = "",
    base_line_size: float | None = None,
    base_rect_size: float | None = None,
) -> Value:
    """A whole look for a ggplot.

    base_size: the size of text, in points.
    base_family: "sans", "serif" or "mono".

    Example:
        library(ggplot2)
        ggplot(cars, aes(speed, dist)) + geom_point() + theme_bw()
    """
    return _complete(
        ctx.generic.removeprefix("theme_"),
        base_size,
        base_family,
        base_line_size or base_size / 22,
        base_rect_size or base_size / 22,
    )


class _Default:
    def __init__(self) -> None:
        self.theme = _complete("grey")


@builtin("theme_get", "get_theme")
def default_theme() -> Value:
    """The theme that ggplots have unless they are given another."""
    return current().state(_Default).theme


@builtin("theme_set", "set_theme", visible=False)
def set_default_theme(new: Value) -> Value:
    """Choose the theme of later ggplots. Returns the old one."""
    if not inherits(new, "theme"):
        raise RError("`new` must be a <theme> object.")
    old, current().state(_Default).theme = default_theme(), new
    return old


@builtin("theme_update", "update_theme", "theme_replace", "replace_theme", visible=False)
def update_default_theme(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """Change elements of the theme of later ggplots."""
    combine = replace_elements if "replace" in ctx.generic else merge_themes
    return set_default_theme(combine(default_theme(), partial_theme(dots)))


class Look:
    """A plot's theme, with inheritance worked out."""

    def __init__(self, theme: Value) -> None:
        self.given = fields(merge_themes(merge_themes(_complete("grey"), default_theme()), theme))
        # What the user set outright shows even under a blank parent.
        standard = _grey(11, "", 0.5, 0.5)
        self._own = {
            name
            for name, value in self.given.items()
            if name not in standard and name != "panel.grid.major"
        }
        if get_attr(theme, "complete") is not True:
            self._own |= fields(theme).keys()

    def setting(self, name: str) -> Value:
        value = self.given.get(name)
        return self.setting(_PARENTS[name]) if value is None and name in _PARENTS else value

    def length(self, name: str, default: float = 0) -> float:
        value = self.setting(name)
        return default if value is None else float(in_points(value)[0])

    def _properties(self, name: str) -> dict[str, Value]:
        inherited = (
            self._properties(_PARENTS[name])
            if name in _PARENTS
            else fields(_grey(11, "", 0.5, 0.5)[name])
        )
        for key, value in fields(self.given.get(name)).items():
            inherited[key] = (
                as_float(value) * as_float(inherited[key]) if inherits(value, "rel") else value
            )
        return inherited

    def _is_blank(self, name: str) -> bool:
        value = self.given.get(name)
        if inherits(value, "element_blank"):
            return True
        return (
            (value is None or name not in self._own)
            and name in _PARENTS
            and self._is_blank(_PARENTS[name])
        )

    def element(self, name: str) -> dict[str, Value]:
        """An element's properties; none for a blank one."""
        return {} if self._is_blank(name) else self._properties(name)
