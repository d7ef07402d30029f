"""Mathematical annotation: an R expression set as a formula, after the rules of TeX."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from minir.graphics import Font
from minir.graphics.fonts import measure, symbol_text
from minir.runtime import call
from minir.values import MISSING, Call, RError, Symbol, Value, as_str, as_strings, is_atomic

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "varsigma sigma tau upsilon phi chi psi omega"
)
_NAMES: dict[str, str] = dict(zip(_GREEK.split(), map(chr, range(0x3B1, 0x3CA)), strict=True))
_NAMES |= {name.title(): letter.upper() for name, letter in _NAMES.items()}
_NAMES |= {"theta1": "ϑ", "vartheta": "ϑ", "phi1": "ϕ", "varphi": "ϕ", "sigma1": "ς"}
_NAMES |= {"omega1": "ϖ", "Upsilon1": "ϒ", "infinity": "∞", "partialdiff": "∂", "nabla": "∇"}
_NAMES |= {"degree": "°", "minute": "′", "second": "″", "aleph": "ℵ"}
_NAMES |= {"...": "⋅⋅⋅", "cdots": "⋅⋅⋅", "ldots": "…"}
_BINARY = {"+": "+", "-": "−", "%+-%": "±", "%*%": "×", "%/%": "÷", "%.%": "⋅", "!": "¬"}
_BINARY |= {"%intersection%": "∩", "%union%": "∪"}
_RELATIONS = {"==": "=", "!=": "≠", "<": "<", ">": ">", "<=": "≤", ">=": "≥", "%~~%": "≈"}
_RELATIONS |= {"%=~%": "≅", "%==%": "≡", "%prop%": "∝", "%~%": "∼", "%in%": "∈", "%notin%": "∉"}
_RELATIONS |= {"%subset%": "⊂", "%subseteq%": "⊆", "%notsubset%": "⊄", "%supset%": "⊃"}
_RELATIONS |= {"%supseteq%": "⊇", "%<->%": "↔", "%->%": "→", "%<-%": "←", "%up%": "↑"}
_RELATIONS |= {"%down%": "↓", "%<=>%": "⇔", "%=>%": "⇒", "%<=%": "⇐", "%dblup%": "⇑"}
_RELATIONS |= {"%dbldown%": "⇓"}
_OPERATORS = {"sum": "∑", "prod": "∏", "union": "∪", "intersect": "∩", "integral": "∫"}
_WORD_OPERATORS = ("lim", "liminf", "limsup", "inf", "sup", "min", "max")
_ACCENTS = {"hat": "^", "tilde": "~", "ring": "°", "dot": "⋅"}
_FACES = {"plain": (False, False), "bold": (True, False), "italic": (False, True)}
_FACES |= {"math": (False, True), "bolditalic": (True, True)}
_LEVELS = {"displaystyle": 0, "textstyle": 1, "scriptstyle": 2, "scriptscriptstyle": 3}
_DELIMITERS = {"lfloor": "[", "rfloor": "]", "lceil": "[", "rceil": "]", "langle": "⟨"}
_DELIMITERS |= {"rangle": "⟩", ".": ""}
_SCALES = (1, 1, 0.7, 0.5)
_RULE = 0.015 * 72

Stroke = tuple[tuple[float, float], ...]


class Box(NamedTuple):
    """Set text and lines, measured in points from the left end of the baseline."""

    width: float = 0
    ascent: float = 0
    descent: float = 0
    texts: tuple[tuple[float, float, str, Font], ...] = ()
    strokes: tuple[Stroke, ...] = ()

    def over(self, other: Box, right: float, up: float = 0) -> Box:
        """This box with another laid on it."""
        texts = ((x + right, y + up, text, font) for x, y, text, font in other.texts)
        strokes = (tuple((x + right, y + up) for x, y in line) for line in other.strokes)
        return Box(
            max(self.width, right + other.width),
            max(self.ascent, other.ascent + up),
            max(self.descent, other.descent - up),
            (*self.texts, *texts),
            (*self.strokes, *strokes),
        )

    def centred(self, other: Box, up: float) -> Box:
        width = max(self.width, other.width)
        return Box().over(self, (width - self.width) / 2).over(other, (width - other.width) / 2, up)

    def stroked(self, *points: tuple[float, float]) -> Box:
        heights = [y for _, y in points]
        return self.over(Box(0, max(heights), -min(heights), (), (points,)), 0)


def _row(*boxes: Box) -> Box:
    row = Box()
    for box in boxes:
        row = row.over(box, row.width)
    return row


def typeset(expr: Value, font: Font, whole_points: bool) -> Box:
    return _Style(font._replace(bold=False, italic=False), 0, whole_points).set(expr)


class _Style(NamedTuple):
    base: Font
    level: int
    """Display, text, script or a script's script."""
    whole_points: bool
    cramped: bool = False

    @property
    def font(self) -> Font:
        return self.scaled(1)

    def scaled(self, scale: float) -> Font:
        size = self.base.size * _SCALES[self.level] * scale
        return self.base._replace(size=math.floor(size + 0.5) if self.whole_points else size)

    def text(self, text: str, scale: float = 1, sign: bool = False) -> Box:
        font = self.scaled(scale)
        font = Font(font.size, family="symbol") if sign else font
        return Box(*measure(text, font), ((0, 0, text, font),))

    def height(self, char: str = "X") -> float:
        return measure(char, self.font).ascent

    def space(self, eighteenths: int) -> Box:
        return Box(measure("m", self.font).width * eighteenths / 18)

    def plain(self) -> _Style:
        return self._replace(base=self.base._replace(bold=False, italic=False))

    def script(self) -> _Style:
        return self._replace(level=2 if self.level < 2 else 3)

    def listed(self, args: Sequence[Value]) -> Box:
        comma = self.text(", ", sign=True)
        return _row(*[box for arg in args for box in (comma, self.set(arg))][1:])

    def set(self, expr: Value) -> Box:
        if type(expr) is Call:
            return self.call(expr)
        if type(expr) is Symbol:
            return self.text(_NAMES.get(expr.name, expr.name))
        if expr is MISSING or not is_atomic(expr):
            return Box()
        if type(expr) is float:
            return self.plain().text(as_str(call("format", expr, digits=15)))
        text = next((text or "NA" * (text is None) for text in as_strings(expr)), "")
        return self.text(unicodedata.normalize("NFC", text).replace("\n", " "))

    def call(self, expr: Call) -> Box:
        name, args = expr.name or "", expr.args
        if name in _BINARY or name in _RELATIONS or name in ("~", "*", "/", ":"):
            return self.infix(name, args)
        if name in ("[", "^") and len(args) >= 2:
            return self.scripts(expr)
        if name in ("paste", "list"):
            return _row(*map(self.set, args)) if name == "paste" else self.listed(args)
        if name in ("frac", "over", "atop") and len(args) == 2:
            return self.fraction(args[0], args[1], name != "atop")
        if name in ("group", "bgroup"):
            if len(args) != 3:
                raise RError("invalid group specification")
            return self.group(args, name == "bgroup")
        if args and (name in _OPERATORS or name in _WORD_OPERATORS):
            return self.operator(name, args)
        if args and (box := self.decorated(name, args)):
            return box
        head = self.text(name) if name and name not in _NAMES else self.set(expr.function)
        return _row(head, self.text("(", 1.25, True), self.listed(args), self.text(")", 1.25, True))

    def infix(self, name: str, args: Sequence[Value]) -> Box:
        sign = {"~": " ", "*": ""}.get(name, _BINARY.get(name) or _RELATIONS.get(name, name))
        gap = 5 if name in _RELATIONS else 4 if name in _BINARY else 3 * (name == "/")
        gap = 0 if self.level > 1 else gap
        middle = self.text(sign, sign=True)
        if len(args) == 1:
            return _row(middle, self.space(3 if gap else 0), self.set(args[0]))
        if len(args) != 2:
            raise RError("invalid mathematical annotation")
        return _row(self.set(args[0]), self.space(gap), middle, self.space(gap), self.set(args[1]))

    def decorated(self, name: str, args: Sequence[Value]) -> Box | None:
        if name in _FACES:
            bold, italic = _FACES[name]
            return self._replace(base=self.base._replace(bold=bold, italic=italic)).set(args[0])
        if name in _LEVELS:
            return self._replace(level=_LEVELS[name]).set(args[0])
        body, small = self._replace(cramped=name in ("sqrt", "root")).set(args[0]), self.height()
        width, top = body.width, body.ascent + 0.2 * small
        match name:
            case "{":
                return body
            case "(":
                return _row(self.text("(", 1.25, True), body, self.text(")", 1.25, True))
            case "symbol":
                return self.text(symbol_text("".join(text for _, _, text, _ in body.texts)))
            case "phantom" | "vphantom":
                return Box(width * (name == "phantom"), body.ascent, body.descent)
            case "bar":
                return body.stroked((0, top), (width, top))
            case "underline":
                return body.stroked(
                    (0, -body.descent - 0.1 * small), (width, -body.descent - 0.1 * small)
                )
            case "widehat":
                return body.stroked(
                    (0, top), (width / 2, top + min(0.3 * width, small)), (width, top)
                )
            case "widetilde":
                wave = [(at / 16, 1 + math.sin(at * math.pi / 8)) for at in range(17)]
                return body.stroked(*((x * width, top + 0.15 * small * y) for x, y in wave))
            case "abs":
                box = _row(self.space(2), body, self.space(2))
                for x in (self.space(1).width, box.width - self.space(1).width):
                    box = box.stroked((x, -body.descent), (x, body.ascent))
                return box
            case "sqrt" | "root":
                return self.radical(
                    body, self._replace(level=3).set(args[1]) if args[1:] else Box()
                )
        if name in _ACCENTS:
            accent = self.plain().text(_ACCENTS[name])
            return body.centred(accent, body.ascent + accent.descent + 0.1 * small)
        return None

    def radical(self, body: Box, order: Box) -> Box:
        width, top = 0.6 * self.height(), body.ascent + 0.4 * self.height("x")
        middle, lead = (body.ascent - body.descent) / 2, max(order.width - 0.4 * width, 0)
        box = _row(Box(lead + width), self.space(2), body, self.space(2))
        box = box.over(order, 0, middle + 0.3 * self.height())
        hook = [(0, 0.8 * middle), (0.3, middle), (0.6, -body.descent), (1, top)]
        return box.stroked(*((lead + x * width, y) for x, y in hook), (box.width, top))

    def scripts(self, expr: Call) -> Box:
        body, below, above = expr.args[0], None, None
        if expr.name == "[":
            below = expr.args[1]
        else:
            above = expr.args[1]
            if type(body) is Call and body.name == "[" and len(body.args) > 1:
                body, below = body.args[:2]
        box, small, tall = self.set(body), self.script(), self.height("x")
        right, simple = box.width, type(body) is not Call
        if below is not None:
            lower = small.set(below)
            drop = max(0 if simple else box.descent + 0.05 * tall, 0.35 * tall)
            drop = max(
                drop, lower.ascent - 0.8 * small.height("x"), 0.45 * tall * (above is not None)
            )
        else:
            lower, drop = Box(), 0
        if above is not None:
            upper = small.set(above)
            rise = max(
                0 if simple else box.ascent - 0.386 * tall,
                (0.7 if self.cramped else 0.825 if self.level else 0.95) * tall,
            )
            box = box.over(upper, right, max(rise, upper.descent + 0.25 * self.height("x")))
        return box.over(lower, right, -drop)

    def fraction(self, top: Value, bottom: Value, ruled: bool) -> Box:
        inner = self._replace(level=min(self.level + 1, 3))
        upper, lower = inner.set(top), inner.set(bottom)
        axis, tall, figure = self.height("+") / 2, self.height(), 0.7 * self.height("0")
        if self.level == 0:
            rise = axis + 3.51 * _RULE + 0.15 * tall + 0.7 * measure("g", self.font).descent
            drop, clearance = -axis + 3.51 * _RULE + figure + 0.344444 * tall, 3 * _RULE
        else:
            rise = axis + 1.51 * _RULE + 0.08333333 * tall
            drop, clearance = -axis + 1.51 * _RULE + figure + 0.228571 * tall, _RULE
        rise = max(rise, clearance + upper.descent + axis + _RULE / 2)
        drop = max(drop, clearance + lower.ascent - axis - _RULE / 2)
        box = Box().centred(upper, rise).centred(lower, -drop)
        return box.stroked((0, axis), (box.width, axis)) if ruled else box

    def operator(self, name: str, args: Sequence[Value]) -> Box:
        sign = self.text(name)
        if name in _OPERATORS:
            scale = 1 if self.level else 2 if name == "integral" else 1.25
            sign = self.text(_OPERATORS[name], scale, True)
            if not self.level:
                shift = self.height("+") / 2 - (sign.ascent - sign.descent) / 2
                sign = Box().over(sign, 0, shift)
        gap, limits = 0.15 * self.height(), [self.script().set(arg) for arg in args[1:3]]
        lower, upper = (*limits, None, None)[:2]
        box = sign._replace(ascent=sign.ascent + gap, descent=sign.descent + gap)
        if name == "integral":
            box = box.over(lower, 0.7 * sign.width, -sign.descent) if lower else box
            box = box.over(upper, sign.width, sign.ascent - upper.ascent) if upper else box
        else:
            box = box.centred(lower, -box.descent - lower.ascent - gap) if lower else box
            box = box.centred(upper, box.ascent + upper.descent + gap) if upper else box
        return _row(box, self.space(3), self.set(args[0]))

    def group(self, args: Sequence[Value], stretched: bool) -> Box:
        body, axis = self.set(args[1]), self.height("+") / 2
        reach = max(body.ascent - axis, body.descent + axis)
        scale = max(1.25, 2.3 * reach / self.font.size) if stretched else 1.25
        left, right = (
            Box().over(
                self.text(_DELIMITERS.get(name, name), scale, True), 0, (1.25 - scale) * axis
            )
            for name in (as_str(args[0]), as_str(args[2]))
        )
        return _row(left, body, right)
