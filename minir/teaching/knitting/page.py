"""One HTML file that holds a document, its style and its images."""

from __future__ import annotations

import base64
import html
import mimetypes
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pygments.formatters import HtmlFormatter

from .markdown import Heading, make_renderer

_IMAGE = re.compile(r"""(<img\b[^>]*?\bsrc=)(["'])(?!data:)(.*?)\2""")
_NOT_SUPPORTED = ("bibliography", "runtime", "includes")


def _names(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_names, value))
    return _names(value.get("name", "")) if isinstance(value, dict) else str(value)


def _contents(headings: list[Heading], depth: Any, render: Callable[[str], str]) -> str:
    shown = [each for each in headings if each.level <= (depth if type(depth) is int else 3)]
    top = min((each.level for each in shown), default=1)
    items = "".join(
        f'<li style="margin-left:{1.25 * (level - top)}em">'
        f'<a href="#{html.escape(anchor)}">{render(text)}</a></li>\n'
        for level, anchor, text in shown
    )
    return f'<nav aria-label="Contents"><ul>\n{items}</ul></nav>\n' if items else ""


def html_page(
    markdown: str, settings: dict[str, Any], source: Path, on_note: Callable[[str], object]
) -> str:
    def read(name: str) -> bytes | None:
        try:
            return (source.parent / name).read_bytes()
        except (OSError, ValueError):
            on_note(f"'{name}' is not a file that can be read, so the page does not hold it")
            return None

    def embedded(found: re.Match[str]) -> str:
        name = unquote(html.unescape(found[3]))
        kind = mimetypes.guess_type(name)[0] or ""
        if not kind.startswith("image/") or "://" in name:
            on_note(f"'{name}' is not a local image, so the page only links to it")
        elif (content := read(name)) is not None:
            return f'{found[1]}"data:{kind};base64,{base64.b64encode(content).decode()}"'
        return found[0]

    for name in (name for name in _NOT_SUPPORTED if name in settings):
        on_note(f"the header's '{name}' is not supported, and was ignored")
    renderer, env = make_renderer(on_note), {"numbered": settings.get("number_sections")}
    body = renderer.render(markdown, env)
    if settings.get("toc"):
        headings: Any = env.get("headings", [])
        body = _contents(headings, settings.get("toc_depth"), renderer.renderInline) + body
    header = ""
    for name in ("title", "subtitle", "author", "date", "abstract"):
        if settings.get(name):
            tag = "h1" if name == "title" else "p"
            header += (
                f'<{tag} class="{name}">{renderer.renderInline(_names(settings[name]))}</{tag}>\n'
            )
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    style += "\n".join(HtmlFormatter().get_token_style_defs("pre code"))
    sheets = settings.get("css") or []
    for name in sheets if isinstance(sheets, list) else [sheets]:
        style += "\n" + (read(str(name)) or b"").decode(errors="replace")
    return (
        f'<!DOCTYPE html>\n<html lang="{html.escape(str(settings.get("lang", "en")))}">\n<head>\n'
        '<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{html.escape(_names(settings.get('title') or source.stem))}</title>\n"
        f"<style>\n{style}\n</style>\n</head>\n<body>\n<main>\n"
        + (f"<header>\n{header}</header>\n" if header else "")
        + f"{_IMAGE.sub(embedded, body)}</main>\n</body>\n</html>\n"
    )
