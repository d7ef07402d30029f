"""Pages as PDF.

The file is written directly, because importing a PDF library takes longer than a whole short
script. Page content is in hundredths of a point, since whole numbers are quick to write.
"""

from __future__ import annotations

import math
import zlib
from itertools import groupby

import numpy as np

from minir.values import Array

from .display import Clip, Font, Page, Paths, Raster, Stamps, Text, color_parts
from .fonts import face_name, glyph, kerning, measure

_CAPS = {"butt": 0, "round": 1, "square": 2}
_JOINS = {"mitre": 0, "round": 1, "bevel": 2}
_CATALOG, _PAGES, _RESOURCES = 1, 2, 3
_LATIN = "/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[1/minus]>>"


class PdfDocument:
    def __init__(self, title: str = "R Graphics Output") -> None:
        self.title = title
        self.objects: list[bytes] = [b""] * _RESOURCES
        self.pages: list[int] = []
        self.resources: dict[str, dict[object, int]] = {"Font": {}, "XObject": {}, "ExtGState": {}}
        self.paints: dict[tuple[int, int], tuple[str, str]] = {}

    def add(self, page: Page) -> None:
        width, height = page.width * 100, page.height * 100
        content = [".01 0 0 .01 0 0 cm"]
        if page.background & 255:
            content.append(
                f"{self._paint(0, page.background)[0]} 0 0 {width:.0f} {height:.0f} re f"
            )
        content.append("q")
        for item in page.items:
            if isinstance(item, Clip):
                left, bottom, right, top = (round(edge * 100) for edge in item)
                content.append(f"Q q {left} {bottom} {right - left} {top - bottom} re W n")
            elif isinstance(item, Paths):
                content.append(self._paths(item))
            elif isinstance(item, Stamps):
                content.append(self._stamps(item))
            elif isinstance(item, Text):
                content.append(self._text(item))
            else:
                content.append(self._raster(item))
        stream = self._stream("", "\n".join([*content, "Q"]).encode())
        self.pages.append(
            self._object(
                f"<</Type/Page/Parent {_PAGES} 0 R/MediaBox[0 0 {page.width:.2f} {page.height:.2f}]"
                f"/Resources {_RESOURCES} 0 R/Contents {stream} 0 R>>"
            )
        )

    def finish(self) -> bytes:
        kids = " ".join(f"{page} 0 R" for page in self.pages)
        resources = "".join(
            f"/{kind}<<{''.join(f'/R{number} {number} 0 R' for number in named.values())}>>"
            for kind, named in self.resources.items()
        )
        self.objects[:_RESOURCES] = [
            f"<</Type/Catalog/Pages {_PAGES} 0 R>>".encode(),
            f"<</Type/Pages/Kids[{kids}]/Count {len(self.pages)}>>".encode(),
            f"<<{resources}>>".encode(),
        ]
        info = self._object(f"<</Title<FEFF{_utf16(self.title)}>/Producer(minir)>>")
        file, offsets = bytearray(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"), []
        for number, body in enumerate(self.objects, 1):
            offsets.append(f"{len(file):010} 00000 n \n")
            file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
        size = len(offsets) + 1
        file += (
            f"xref\n0 {size}\n0000000000 65535 f \n{''.join(offsets)}trailer\n"
            f"<</Size {size}/Root {_CATALOG} 0 R/Info {info} 0 R>>\nstartxref\n{len(file)}\n%%EOF\n"
        ).encode()
        return bytes(file)

    def _object(self, body: str | bytes) -> int:
        self.objects.append(body.encode() if isinstance(body, str) else body)
        return len(self.objects)

    def _stream(self, entries: str, data: bytes) -> int:
        packed = zlib.compress(data, 1)
        head = f"<<{entries}/Filter/FlateDecode/Length {len(packed)}>>stream\n"
        return self._object(head.encode() + packed + b"\nendstream")

    def _resource(self, kind: str, body: str) -> str:
        named = self.resources[kind]
        if body not in named:
            named[body] = self._object(body)
        return f"/R{named[body]}"

    def _paint(self, stroke: int, fill: int) -> tuple[str, str]:
        """The operators that choose two colours, and the one that paints a path with them."""
        if (stroke, fill) not in self.paints:
            (*line, line_alpha), (*area, area_alpha) = color_parts(stroke), color_parts(fill)
            setup = self._resource("ExtGState", f"<</CA {line_alpha:.3f}/ca {area_alpha:.3f}>>")
            setup += " gs"
            for parts, alpha, operator in ((line, line_alpha, "RG"), (area, area_alpha, "rg")):
                if alpha:
                    setup += f" {parts[0]:.3f} {parts[1]:.3f} {parts[2]:.3f} {operator}"
            self.paints[stroke, fill] = setup, "nSfB"[bool(line_alpha) + 2 * bool(area_alpha)]
        return self.paints[stroke, fill]

    def _paths(self, paths: Paths) -> str:
        pen = paths.pen
        dashes = " ".join(f"{dash * 100:.0f}" for dash in pen.dashes)
        parts = [f"{pen.width * 100:.0f} w[{dashes}]0 d {_CAPS[pen.cap]} J {_JOINS[pen.join]} j"]
        step, size = ("%d %d %d %d %d %d c ", 3) if paths.curved else ("%d %d l ", 1)
        end, previous = "h " * paths.closed, None
        for counts, stroke, fill in paths.shapes():
            setup, operator = self._paint(stroke, fill)
            if setup is not previous:
                parts.append(previous := setup)
            parts += ["%d %d m " + step * ((count - 1) // size) + end for count in counts]
            parts.append(operator + "*" * (paths.holes == "evenodd" and operator in "fB"))
        return "\n".join(parts) % _pairs(paths.x, paths.y)

    def _stamps(self, stamps: Stamps) -> str:
        forms, uses = self.resources["XObject"], []
        for figure in stamps.figures:
            drawing = "\n".join(map(self._paths, figure))
            if drawing not in forms:
                reach = max(np.hypot(part.x, part.y).max() + 5 * part.pen.width for part in figure)
                edge = math.ceil(reach * 100)
                forms[drawing] = self._stream(
                    f"/Subtype/Form/BBox[-{edge} -{edge} {edge} {edge}]/Resources {_RESOURCES} 0 R",
                    drawing.encode(),
                )
            uses.append(f"q 1 0 0 1 %d %d cm/R{forms[drawing]} Do Q\n")
        template = "".join(np.array(uses, object)[stamps.which].tolist())
        return template % _pairs(stamps.x, stamps.y)

    def _text(self, text: Text) -> str:
        font, face = text.font, face_name(text.font)
        cos, sin = math.cos(math.radians(text.angle)), math.sin(math.radians(text.angle))
        back = text.anchor * measure(text.text, font).width
        x, y, size = (text.x - back * cos) * 100, (text.y - back * sin) * 100, font.size * 100
        parts = [self._paint(0, text.color)[0]]
        parts.append(f"BT {cos:.4f} {sin:.4f} {-sin:.4f} {cos:.4f} {x:.0f} {y:.0f} Tm")
        for source, run in groupby(text.text, lambda char: glyph(char, face).face):
            chars = "".join(run)
            if not source:
                parts += [f"{self._letter(char, font)} {size:.0f} Tf<01>Tj" for char in chars]
                continue
            encoding = "" if source == "Symbol" else _LATIN
            name = self._resource(
                "Font", f"<</Type/Font/Subtype/Type1/BaseFont/{source}{encoding}>>"
            )
            codes = "".join(
                f"{glyph(char, face).code:02x}"
                + (f">{-shift}<" if (shift := kerning(chars[at : at + 2], source)) else "")
                for at, char in enumerate(chars)
            )
            parts.append(f"{name} {size:.0f} Tf[<{codes}>]TJ")
        return " ".join([*parts, "ET"])

    def _letter(self, char: str, font: Font) -> str:
        """A font of one character that the standard fonts lack; it can be searched and copied."""
        fonts, key = self.resources["Font"], (char, face_name(font))
        if key not in fonts:
            from .outlines import outline

            width = glyph(*key).width
            shape = outline(char, font._replace(size=1000), width)
            drawing = "".join(
                "".join(f"{x:.0f} {y:.0f} {'l' if at else 'm'} " for at, (x, y) in enumerate(ring))
                for ring in map(np.asarray, shape.to_polygons())
            )
            box = "-1000 -500 2000 1500"
            letter = self._stream("", f"{width} 0 {box} d1 {drawing and drawing + 'f'}".encode())
            meaning = self._stream(
                "",
                "/CIDInit/ProcSet findresource begin 12 dict begin begincmap/CMapName/Letter def "
                f"1 begincodespacerange<00><ff>endcodespacerange 1 beginbfchar<01><{_utf16(char)}>"
                "endbfchar endcmap CMapName currentdict/CMap defineresource pop end end".encode(),
            )
            fonts[key] = self._object(
                f"<</Type/Font/Subtype/Type3/FontBBox[{box}]/FontMatrix[.001 0 0 .001 0 0]"
                f"/CharProcs<</g {letter} 0 R>>/Encoding<</Differences[1/g]>>/FirstChar 1"
                f"/LastChar 1/Widths[{width}]/ToUnicode {meaning} 0 R>>"
            )
        return f"/R{fonts[key]}"

    def _raster(self, raster: Raster) -> str:
        channels = raster.channels()
        entries = (
            f"/Subtype/Image/Width {channels.shape[1]}/Height {channels.shape[0]}"
            f"/BitsPerComponent 8/Interpolate {str(raster.smooth).lower()}/ColorSpace"
        )
        mask = self._stream(f"{entries}/DeviceGray", channels[..., 3].tobytes())
        image = self._stream(f"{entries}/DeviceRGB/SMask {mask} 0 R", channels[..., :3].tobytes())
        self.resources["XObject"][image] = image
        cos, sin = math.cos(math.radians(raster.angle)), math.sin(math.radians(raster.angle))
        width, height = raster.width, raster.height
        matrix = (width * cos, width * sin, -height * sin, height * cos, raster.x, raster.y)
        placing = " ".join(f"{entry * 100:.0f}" for entry in matrix)
        return f"q {self._paint(0, 255)[0]} {placing} cm/R{image} Do Q"


def _pairs(x: Array, y: Array) -> tuple[int, ...]:
    return tuple(np.rint(np.column_stack((x, y)).ravel() * 100).astype(np.int64).tolist())


def _utf16(text: str) -> str:
    return text.encode("utf-16-be", "replace").hex()
