"""A page as SVG."""

from __future__ import annotations

import base64
import io
import re
import zlib
from functools import lru_cache

import numpy as np

from minir.values import Array

from .display import Clip, Page, Paths, Raster, Stamps, Text
from .fonts import measure

_FAMILIES = {
    "sans": "Helvetica,Arial,'Liberation Sans','Nimbus Sans',sans-serif",
    "serif": "Times,'Times New Roman','Liberation Serif',serif",
    "mono": "Courier,'Courier New','Liberation Mono',monospace",
}
_CAPS = {"round": "", "butt": ' stroke-linecap="butt"', "square": ' stroke-linecap="square"'}
_JOINS = {"round": "", "mitre": ' stroke-linejoin="miter"', "bevel": ' stroke-linejoin="bevel"'}
_RULES = {"": "", "nonzero": "", "evenodd": ' fill-rule="evenodd"'}
_ANCHORS = {0.0: "", 0.5: ' text-anchor="middle"', 1.0: ' text-anchor="end"'}
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_SHARP = ' image-rendering="optimizeSpeed" style="image-rendering:pixelated"'


def render_svg(page: Page) -> str:
    height = page.height
    size = f'width="{page.width:g}pt" height="{height:g}pt" viewBox="0 0 {page.width:g} {height:g}"'
    definitions: dict[str, str] = {}
    body = [f'<rect width="100%" height="100%"{_paint("fill", page.background)}/>\n<g>']
    for item in page.items:
        if isinstance(item, Clip):
            area = (
                f'<rect x="{item.left:.2f}" y="{height - item.top:.2f}" '
                f'width="{item.right - item.left:.2f}" height="{item.top - item.bottom:.2f}"/>'
            )
            body.append(f'</g><g clip-path="url(#{_define(definitions, "clipPath", area)})">')
        elif isinstance(item, Paths):
            body.append(_paths(item, height))
        elif isinstance(item, Stamps):
            drawings = ("".join(_paths(part, 0) for part in parts) for parts in item.figures)
            names = (_define(definitions, "g", drawing) for drawing in drawings)
            uses = np.array([f'<use href="#{name}" x="%.2f" y="%.2f"/>' for name in names], object)
            body.append("\n".join(uses[item.which].tolist()) % _pairs(item.x, height - item.y))
        elif isinstance(item, Text):
            body.append(_text(item, height))
        else:
            body.append(_raster(item, height))
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} stroke-linecap="round" '
        f'stroke-linejoin="round" font-family="{_FAMILIES["sans"]}" xml:space="preserve">'
    )
    return "\n".join([head, "<defs>", *definitions.values(), "</defs>", *body, "</g></svg>\n"])


def _define(definitions: dict[str, str], tag: str, content: str) -> str:
    # Named by content, so that several pictures can share one HTML document.
    data = content.encode()
    name = f"r{zlib.crc32(data):x}{zlib.adler32(data):x}"
    definitions[name] = f'<{tag} id="{name}">{content}</{tag}>'
    return name


def _pairs(x: Array, y: Array) -> tuple[float, ...]:
    return tuple(np.column_stack((x, y)).ravel().tolist())


@lru_cache(1024)
def _paint(role: str, color: int) -> str:
    alpha = color & 255
    if not alpha:
        return f' {role}="none"'
    opacity = f' {role}-opacity="{alpha / 255:.3f}"' if alpha < 255 else ""
    return f' {role}="#{color >> 8:06X}"{opacity}'


def _paths(paths: Paths, height: float) -> str:
    pen = paths.pen
    style = (
        f' stroke-width="{pen.width:.2f}"{_CAPS[pen.cap]}{_JOINS[pen.join]}{_RULES[paths.holes]}'
    )
    if pen.dashes:
        style += f' stroke-dasharray="{",".join(f"{dash:.2f}" for dash in pen.dashes)}"'
    start, end = "M%.2f %.2f" + ("C" if paths.curved else "L"), "Z" * paths.closed
    elements = [
        f'<path d="{"".join([start + "%.2f %.2f " * (count - 1) + end for count in counts])}"'
        f"{_paint('stroke', stroke)}{_paint('fill', fill)}{style}/>"
        for counts, stroke, fill in paths.shapes()
    ]
    return "\n".join(elements) % _pairs(paths.x, height - paths.y)


def _text(text: Text, height: float) -> str:
    font, x, y = text.font, text.x, height - text.y
    style = f' font-size="{font.size:.2f}"{_paint("fill", text.color)}'
    style += ' font-weight="bold"' * font.bold + ' font-style="italic"' * font.italic
    if font.family in ("serif", "mono"):
        style += f' font-family="{_FAMILIES[font.family]}"'
    if text.angle:
        style += f' transform="rotate({-text.angle:g} {x:.2f} {y:.2f})"'
    if text.anchor in _ANCHORS:
        style += _ANCHORS[text.anchor]
    else:
        x -= text.anchor * measure(text.text, font).width
    content = _NOT_XML.sub(" ", text.text)
    content = content.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return f'<text x="{x:.2f}" y="{y:.2f}"{style}>{content}</text>'


def _raster(raster: Raster, height: float) -> str:
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(raster.channels()).save(file, "png")
    placing = (
        f"translate({raster.x:.2f} {height - raster.y:.2f}) rotate({-raster.angle:g}) "
        f"scale({raster.width:.3f} {raster.height:.3f})"
    )
    style = "" if raster.smooth else _SHARP
    return (
        f'<image y="-1" width="1" height="1" preserveAspectRatio="none" transform="{placing}"'
        f'{style} href="data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"/>'
    )
