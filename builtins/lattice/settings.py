"""lattice's theme: the colours, symbols and fonts of each part of a plot."""

from __future__ import annotations

from minir.graphics import Device, Devices
from minir.runtime import builtin, call
from minir.values import NO_DOTS, Character, Dots, Double, Value, current, fields, make_list

Theme = dict[str, dict[str, Value]]

_INKS = ["#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#F0E442", "#CC79A7"]
_FILLS = ["#94C6FF", "#FFD6AD", "#76E3B8", "#FFBBA9", "#BCE1FF", "#FFF691", "#FFC1E1"]


def _line(col: Value, lty: Value = 1.0, lwd: Value = 1.0) -> dict[str, Value]:
    return {"alpha": 1.0, "col": col, "lty": lty, "lwd": lwd}


def _text(cex: float = 1.0, font: float = 1.0, lineheight: float = 1.0) -> dict[str, Value]:
    return {"alpha": 1.0, "cex": cex, "col": "black", "font": font, "lineheight": lineheight}


def standard() -> Theme:
    ink, fill, inks, fills, ones = (
        _INKS[0],
        _FILLS[0],
        Character(_INKS),
        Character(_FILLS),
        Double([1] * 7),
    )
    symbol = {"alpha": 1.0, "cex": 0.8, "col": ink, "font": 1.0, "pch": 1.0, "fill": fill}
    area = {"alpha": 1.0, "col": fill, "border": "black", "lty": 1.0, "lwd": 1.0}
    return {
        "fontsize": {"text": 12.0, "points": 8.0},
        "background": {"alpha": 1.0, "col": "transparent"},
        "panel.background": {"col": "transparent"},
        "add.line": _line("black"),
        "add.text": _text(lineheight=1.2),
        "plot.polygon": area,
        "box.dot": {"alpha": 1.0, "col": "black", "cex": 1.0, "font": 1.0, "pch": 16.0},
        "box.rectangle": {"alpha": 1.0, "col": ink, "fill": "transparent", "lty": 1.0, "lwd": 1.0},
        "box.umbrella": _line(ink, 2.0),
        "dot.line": _line("gray90"),
        "dot.symbol": symbol | {"pch": 16.0},
        "plot.line": _line(ink),
        "plot.symbol": symbol,
        "reference.line": _line("gray90"),
        "strip.background": {"alpha": 1.0, "col": Character(["gray95"] * 7)},
        "strip.shingle": {"alpha": 1.0, "col": Character(["gray70"] * 7)},
        "strip.border": _line("black", ones, ones),
        "superpose.line": _line(inks, ones, ones),
        "superpose.symbol": {
            "alpha": ones,
            "cex": Double([0.8] * 7),
            "col": inks,
            "fill": fills,
            "font": ones,
            "pch": ones,
        },
        "superpose.polygon": area | {"alpha": ones, "col": fills, "lty": ones, "lwd": ones},
        "regions": {"alpha": 1.0, "col": None},
        "axis.line": _line("black"),
        "axis.text": _text(0.8),
        "par.xlab.text": _text(),
        "par.ylab.text": _text(),
        "par.main.text": _text(1.2, 2.0),
        "par.sub.text": _text(1.0, 2.0),
    }


class Settings:
    """One device's theme."""

    def __init__(self, device: Device) -> None:
        self.theme = standard()

    def change(self, changes: Value) -> None:
        changed = {
            part: self.theme.get(part, {}) | fields(new) for part, new in fields(changes).items()
        }
        self.theme = self.theme | changed


def settings() -> Settings:
    return current().state(Devices).active().state(Settings)


def setting(part: str, **given: Value) -> dict[str, Value]:
    """The looks of one part of a plot, with those that the caller gave in their place."""
    return settings().theme[part] | {
        name: value for name, value in given.items() if value is not None
    }


@builtin("trellis.par.get")
def trellis_par_get(name: str | None = None) -> Value:
    """The theme, or one part of it."""
    return settings().theme if name is None else settings().theme.get(name)


@builtin("trellis.par.set", visible=False)
def trellis_par_set(
    name: Value = None, value: Value = None, dots: Dots = NO_DOTS, theme: Value = None
) -> None:
    """Change parts of the theme."""
    settings().change(make_list({name: value}) if type(name) is str else name)
    settings().change(theme)
    settings().change(make_list(dots.named()))


@builtin("simpleTheme")
def simple_theme(dots: Dots = NO_DOTS) -> Value:
    """A theme that gives symbols, lines and areas the same colours, types or sizes."""
    given, usual, theme = dots.named(), standard(), {}
    for kind, special in (("symbol", "points"), ("line", "line"), ("polygon", "")):
        looks = {
            name: given.get(f"{name}.{special}", given.get(name)) for name in usual[f"plot.{kind}"]
        }
        looks = {name: value for name, value in looks.items() if value is not None}
        theme[f"plot.{kind}"] = {name: call("[", value, 1) for name, value in looks.items()}
        theme[f"superpose.{kind}"] = looks
    return theme
