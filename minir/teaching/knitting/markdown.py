"""Markdown to HTML, with the parts of pandoc's dialect that course documents use."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

_MATH = re.compile(
    r"\$\$(?P<display>.+?)\$\$|\\\[(?P<bracket>.+?)\\\]|\\\((?P<round>.+?)\\\)"
    r"|\$(?P<inline>(?!\s)(?:\\.|[^$\\])+?)(?<!\s)\$(?!\d)",
    re.DOTALL,
)
_SCRIPT = re.compile(r"([~^])([^\s~^\[]+)\1")
_MACRO = re.compile(r"\\(?:re)?newcommand\{?(\\[A-Za-z]+)\}?.*")
_DIRECTIVE = re.compile(r"\\(newpage|pagebreak|clearpage|[vh]space\*?\{[^}]*\}|bigskip|medskip)\s*")
_DIVISION = re.compile(r":{3,}\s*(.*?)\s*:*")
_ATTRIBUTES = re.compile(r"\s*\{((?:\s*(?:[#.][\w:.-]+|-|\w+=\S+?))+)\s*\}$")
_CAPTION = re.compile(r"(?:Table)?: +")


class Heading(NamedTuple):
    level: int
    anchor: str
    text: str


def _highlighted(code: str, language: str, _: str) -> str:
    try:
        lexer = get_lexer_by_name(language.strip("{.}"), stripnl=False)
    except ClassNotFound:
        return ""
    return highlight(code, lexer, HtmlFormatter(nowrap=True))


def _inline_math(state: StateInline, silent: bool) -> bool:
    found = _MATH.match(state.src, state.pos, state.posMax)
    if found is None or found.lastgroup is None:
        return False
    if not silent:
        token = state.push("math", "math", 0)
        token.content, token.block = (
            found[found.lastgroup],
            found.lastgroup in ("display", "bracket"),
        )
    state.pos = found.end()
    return True


def _script(state: StateInline, silent: bool) -> bool:
    found = _SCRIPT.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if not silent:
        tag = "sub" if found[1] == "~" else "sup"
        state.push("html_inline", "", 0).content = f"<{tag}>{html.escape(found[2])}</{tag}>"
    state.pos = found.end()
    return True


def _line(state: StateBlock, at: int) -> str:
    return state.src[state.bMarks[at] + state.tShift[at] : state.eMarks[at]].strip()


def _display_math(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Takes the lines of a formula whole, since one may look like a list item or a heading."""
    first = _line(state, start)
    closer = {"$$": "$$", "\\[": "\\]"}.get(first[:2])
    if closer is None or closer in first[2:] or state.is_code_block(start):
        return False
    lines = [first]
    while closer not in lines[-1] or len(lines) == 1:
        if start + len(lines) >= end or _line(state, start + len(lines)).startswith("```"):
            return False
        lines.append(_line(state, start + len(lines)))
    if not silent:
        state.push("paragraph_open", "p", 1)
        token = state.push("inline", "", 0)
        token.content, token.children = "\n".join(lines), []
        state.push("paragraph_close", "p", -1)
        state.line = start + len(lines)
    return True


def _one_line_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Pandoc's ::: divisions, and lines of LaTeX that have no meaning on a web page."""
    line, markup = _line(state, start), ""
    division, macro = _DIVISION.fullmatch(line), _MACRO.fullmatch(line)
    if not (division or macro or _DIRECTIVE.fullmatch(line)) or state.is_code_block(start):
        return False
    if silent:
        return True
    if macro:
        state.env.setdefault("macros", {})[macro[1]] = line.replace("\\renew", "\\new", 1)
    elif division:
        classes = re.findall(r"\.([\w-]+)", division[1]) or re.findall(r"^[\w-]+", division[1])
        markup = f'<div class="{" ".join(classes)}">\n' if division[1] else "</div>\n"
    state.push("html_block", "", 0).content = markup
    state.line = start + 1
    return True


def _headings(state: StateCore) -> None:
    """Gives headings their anchors and numbers, and lists them in the environment."""
    counts, taken = [0] * 6, set[str]()
    pairs = [
        (t, state.tokens[at + 1]) for at, t in enumerate(state.tokens) if t.type == "heading_open"
    ]
    top = min((int(opening.tag[1]) for opening, _ in pairs), default=1)
    for opening, inline in pairs:
        found, level = _ATTRIBUTES.search(inline.content), int(opening.tag[1])
        marks = found[1].split() if found else []
        inline.content = inline.content[: found.start()] if found else inline.content
        slug = "-".join(re.sub(r"[^\w\s.-]", "", inline.content.lower()).split()) or "section"
        anchor = next((mark[1:] for mark in marks if mark.startswith("#")), slug)
        anchor += f"-{len(taken)}" * (anchor in taken)
        taken.add(anchor)
        opening.attrs["id"] = anchor
        if state.env.get("numbered") and not {"-", ".unnumbered"} & set(marks):
            counts[level - 1 :] = [counts[level - 1] + 1] + [0] * (6 - level)
            inline.content = f"{'.'.join(map(str, counts[top - 1 : level]))} {inline.content}"
        if ".unlisted" not in marks:
            state.env.setdefault("headings", []).append(Heading(level, anchor, inline.content))


def _captions(state: StateCore) -> None:
    """Moves a paragraph that starts with "Table:" or ":" into the table beside it."""
    tokens, table = state.tokens, 0
    for at in range(len(tokens) - 2):
        table = at if tokens[at].type == "table_open" else table
        found = tokens[at].type == "paragraph_open" and _CAPTION.match(tokens[at + 1].content)
        precedes = at + 3 < len(tokens) and tokens[at + 3].type == "table_open"
        if found and (precedes or tokens[at - 1].type == "table_close"):
            tokens[at].tag = tokens[at + 2].tag = "caption"
            tokens[at + 1].content = tokens[at + 1].content[found.end() :]
            if precedes:
                tokens.insert(at, tokens.pop(at + 3))
                tokens[at + 1].type = "caption_open"
            else:
                tokens[table + 1 : at + 3] = tokens[at : at + 3] + tokens[table + 1 : at]


def make_renderer(on_note: Callable[[str], object]) -> MarkdownIt:
    def math(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
        token = tokens[at]
        formula = re.sub(r"\\label\{[^}]*\}|\(\\#eq:[^)]*\)|\\no(number|tag)", "", token.content)
        formula = re.sub(r"\\(begin|end)\{equation\*?\}", "", formula)
        formula = re.sub(r"\\(begin|end)\{(aligned|eqnarray\*?|align)\}", r"\\\1{align*}", formula)
        macros = [line for name, line in env.get("macros", {}).items() if name in formula]
        try:
            display = "block" if token.block else "inline"
            tree = convert_to_element("".join(macros) + formula, display=display)
            # The tree spells symbols as references; all other text must stay escaped.
            return ElementTree.tostring(tree, "unicode").replace("&amp;#x", "&#x")
        except Exception:  # The converter's errors share no other base.
            on_note(f"cannot typeset the formula {token.content.strip()}")
            return f"<code>{html.escape(token.content)}</code>"

    renderer = MarkdownIt("commonmark", {"typographer": True, "highlight": _highlighted})
    renderer.enable(["table", "strikethrough", "smartquotes"])
    renderer.use(amsmath_plugin).use(deflist_plugin).use(footnote_plugin).use(tasklists_plugin)
    renderer.use(attrs_plugin, after=("image",))
    renderer.inline.ruler.before("escape", "math", _inline_math)
    renderer.inline.ruler.after("strikethrough", "script", _script)
    interrupts: Any = {"alt": ["paragraph"]}
    renderer.block.ruler.before("fence", "display_math", _display_math, interrupts)
    renderer.block.ruler.before("table", "one_line_block", _one_line_block, interrupts)
    renderer.core.ruler.before("inline", "headings", _headings)
    renderer.core.ruler.before("inline", "captions", _captions)
    renderer.add_render_rule("math", math)
    renderer.add_render_rule("amsmath", math)
    return renderer
