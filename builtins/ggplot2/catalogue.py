"""What each geom and stat needs, its defaults, and the parameters that it takes."""

from __future__ import annotations

from typing import NamedTuple

from minir.values import NA, NA_REAL, Value


class Geom(NamedTuple):
    required: str
    defaults: dict[str, Value]
    parameters: str = ""
    key: str = "path"
    """How a legend shows it."""


class Stat(NamedTuple):
    required: str = ""
    """Aesthetics apart by spaces, for the usual orientation."""
    mapping: str = ""
    """The aesthetics that computed columns set, as `aesthetic=column`."""
    parameters: str = ""


_LINE: dict[str, Value] = {"colour": "black", "linewidth": 0.5, "linetype": 1.0, "alpha": NA_REAL}
_POINT: dict[str, Value] = {
    "shape": 19.0,
    "colour": "black",
    "fill": NA,
    "size": 1.5,
    "alpha": NA_REAL,
    "stroke": 0.5,
}
_TEXT: dict[str, Value] = {
    "colour": "black",
    "family": "",
    "size": 11 / (72.27 / 25.4),
    "angle": 0.0,
    "hjust": 0.5,
    "vjust": 0.5,
    "alpha": NA_REAL,
    "fontface": 1.0,
    "lineheight": 1.2,
}
_ENDS = "lineend linejoin "
_PATH = _ENDS + "arrow arrow.fill "
_NUDGE = "parse check_overlap nudge_x nudge_y size.unit "
_OUTLIERS = " ".join(
    f"outlier.{name}" for name in ("colour", "fill", "shape", "size", "stroke", "alpha")
)


def _filled(colour: Value, fill: Value, **others: Value) -> dict[str, Value]:
    return {
        "colour": colour,
        "fill": fill,
        "linewidth": 0.5,
        "linetype": 1.0,
        "alpha": NA_REAL,
    } | others


def _led_by(names: str, defaults: dict[str, Value]) -> dict[str, Value]:
    """Defaults in the order of `layer_data()`'s columns."""
    return {name: defaults[name] for name in names.split()} | defaults


_BAR = Geom("x y", _filled(NA, "#595959FF"), _ENDS + "width just", "polygon")
_DARK = "#333333FF"
GEOMS = {
    "blank": Geom("", {}, key="blank"),
    "point": Geom("x y", _POINT, key="point"),
    "path": Geom("x y", _LINE, _PATH),
    "line": Geom("x y", _LINE, _PATH),
    "step": Geom("x y", _LINE, _PATH + "direction"),
    "function": Geom("x y", _LINE, _PATH),
    "contour": Geom("x y", _LINE | {"colour": "#3366FF"}, _PATH),
    "segment": Geom("x y", _LINE, _PATH),
    "curve": Geom("x y xend yend", _LINE, _PATH + "curvature"),
    "abline": Geom("slope intercept", _LINE, _ENDS, "abline"),
    "hline": Geom("yintercept", _LINE, _ENDS),
    "vline": Geom("xintercept", _LINE, _ENDS, "vline"),
    "rug": Geom("", _LINE, _ENDS + "sides length"),
    "bar": _BAR,
    "col": _BAR,
    "rect": Geom("xmin xmax ymin ymax", _BAR.defaults, _ENDS, "polygon"),
    "tile": Geom(
        "x y", _led_by("fill", _filled(NA, _DARK, linewidth=0.2)), _ENDS + "width height", "polygon"
    ),
    "raster": Geom("x y", {"fill": _DARK, "alpha": NA_REAL}, key="polygon"),
    "polygon": Geom("x y", _filled(NA, _DARK), _ENDS, "polygon"),
    "ribbon": Geom("x ymin ymax", _filled(NA, _DARK), _ENDS + "outline.type", "polygon"),
    "area": Geom("x y", _filled(NA, _DARK), _ENDS + "outline.type", "polygon"),
    "density": Geom(
        "x y",
        _led_by("colour fill weight alpha", _filled("black", NA, weight=1.0)),
        _ENDS + "outline.type",
        "polygon",
    ),
    "smooth": Geom(
        "x y",
        _led_by(
            "colour fill linewidth linetype weight",
            _filled("#3366FF", "#999999FF", linewidth=1.0, weight=1.0, alpha=0.4),
        ),
        _ENDS + "se",
        "smooth",
    ),
    "boxplot": Geom(
        "x lower upper middle ymin ymax",
        _led_by(
            "weight colour fill size alpha shape linetype",
            _filled(_DARK, "white", weight=1.0, size=1.5, shape=19.0),
        ),
        _OUTLIERS + " outliers notch notchwidth staplewidth varwidth width fatten",
        "boxplot",
    ),
    "violin": Geom("x y", _filled(_DARK, "white", weight=1.0), "width draw_quantiles", "polygon"),
    "dotplot": Geom(
        "x y", _filled("black", "black", stroke=1.0), "stackdir stackratio dotsize width", "dotplot"
    ),
    "errorbar": Geom("x ymin ymax", _LINE, _ENDS + "width height"),
    "linerange": Geom("x ymin ymax", _LINE, _ENDS, "linerange"),
    "pointrange": Geom(
        "x y ymin ymax",
        _led_by(
            "colour size linewidth linetype shape fill",
            _LINE | _POINT | {"size": 0.5, "stroke": 1.0},
        ),
        _ENDS + "fatten",
        "pointrange",
    ),
    "crossbar": Geom("x y ymin ymax", _filled("black", NA), "width fatten", "crossbar"),
    "text": Geom("x y label", _TEXT, _NUDGE, "text"),
    "label": Geom(
        "x y label",
        _TEXT | {"fill": "white", "linewidth": 0.25, "linetype": 1.0},
        _NUDGE + "label.padding label.size label.r",
        "label",
    ),
}

_BINS = "binwidth bins center boundary breaks closed "
_SUMMARY = "fun fun.data fun.min fun.max fun.y fun.ymin fun.ymax fun.args "
_QQ = "distribution dparams "
STATS = {
    "identity": Stat(),
    "unique": Stat(),
    "align": Stat("x y"),
    "count": Stat("x", "y=count", "width"),
    "sum": Stat("x y", "size=n"),
    "bin": Stat("x", "y=count", _BINS + "pad"),
    "bin_2d": Stat("x y", "fill=count", "bins binwidth drop"),
    "bindot": Stat("x", "", "binwidth binaxis method"),
    "density": Stat("x", "y=density", "bw adjust kernel n trim"),
    "ydensity": Stat("x y", "", "bw adjust kernel trim scale width"),
    "density_2d": Stat("x y", "", "h n adjust bins binwidth breaks"),
    "contour": Stat("x y z", "", "bins binwidth breaks"),
    "boxplot": Stat("y", "", "coef width"),
    "ecdf": Stat("x", "y=ecdf", "n pad"),
    "qq": Stat("sample", "x=theoretical y=sample", _QQ + "quantiles"),
    "qq_line": Stat("sample", "x=x y=y", _QQ + "line.p fullrange"),
    "smooth": Stat("x y", "", "method formula se n span fullrange level method.args xseq"),
    "summary": Stat("x y", "", _SUMMARY),
    "function": Stat("", "y=y", "fun xlim n args"),
    "ellipse": Stat("x y", "", "type level segments"),
}

X_AESTHETICS = (
    "x",
    "xmin",
    "xmax",
    "xend",
    "xintercept",
    "xmin_final",
    "xmax_final",
    "xlower",
    "xmiddle",
    "xupper",
)
Y_AESTHETICS = (
    "y",
    "ymin",
    "ymax",
    "yend",
    "yintercept",
    "ymin_final",
    "ymax_final",
    "lower",
    "middle",
    "upper",
)
SCALED = ("colour", "fill", "size", "shape", "alpha", "linetype", "linewidth")
"""The aesthetics that have legends."""


def family_of(aesthetic: str) -> str:
    """The aesthetic whose scale this one uses."""
    return "x" if aesthetic in X_AESTHETICS else "y" if aesthetic in Y_AESTHETICS else aesthetic
