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
_FENCE = re.compile(r"[\s>]*(`{3,}|~{3,})[^`]*$")
_LETTERED = re.compile(r"(\s*)(\((?:[a-z]|[ivx]+|\d+)\)|(?:[a-l]|[ivx]+)[.)])( +)(?=\S)")
_RELATIONS = {"&#x0007E;": "∼", ":": "∶"}
_MARKER = "\ue000"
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


def _formula_end(lines: list[str], start: int) -> int:
    """The line that closes a displayed formula which this one leaves open; else this one."""
    line = lines[start]
    is_bracket = line.lstrip().startswith("\\[") and "\\]" not in line
    if is_bracket or line.count("$$") % 2:
        for at in range(start + 1, len(lines)):
            if ("\\]" if is_bracket else "$$") in lines[at]:
                return at
            if not lines[at].strip() or _FENCE.match(lines[at]):
                break
    return start


def _prepare_lines(state: StateCore) -> None:
    """Puts each formula on one line, since its lines may look like list items or headings, and
    turns items such as "(a)" into numbered ones, which carry their marker to `_item_markers`."""
    lines, prepared = state.src.split("\n"), list[str]()
    at, fence, may_start = 0, "", True
    while at < len(lines):
        line, marks = lines[at], _FENCE.match(lines[at])
        if marks and marks[1].startswith(fence):
            fence = "" if fence else marks[1]
        elif not fence:
            end = _formula_end(lines, at)
            inner = (re.sub(r"(?<!\\)%.*|^[\s>]*> ", "", text) for text in lines[at + 1 : end])
            line, at = " ".join([line, *inner, lines[end]]) if end > at else line, end
            if may_start and (item := _LETTERED.match(line)):
                number = "1. ".ljust(min(len(item[2]) + len(item[3]), 6))
                line = f"{item[1]}{number}{_MARKER}{item[2]}{_MARKER}{line[item.end() :]}"
        ends_text = not line.strip() or bool(marks) or line.rstrip().endswith("$$")
        may_start = ends_text or _MARKER in line or (may_start and line[0] in " #")
        prepared.append(line)
        at += 1
    state.src = "\n".join(prepared)


def _item_markers(state: StateCore) -> None:
    for at, token in enumerate(state.tokens):
        if token.content.startswith(_MARKER) and state.tokens[at - 2].type == "list_item_open":
            _, marker, token.content = token.content.split(_MARKER, 2)
            state.tokens[at - 2].attrs["style"] = f"list-style-type:'{marker} '"
        token.content = re.sub(f"1\\. +{_MARKER}(.*?){_MARKER}", r"\1 ", token.content)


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
            for element in tree.iter():
                # The converter takes these relations for letters, and they lose their spacing.
                if element.tag == "mi" and element.text in _RELATIONS:
                    element.tag, element.text = "mo", _RELATIONS[element.text]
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
    renderer.block.ruler.before("table", "one_line_block", _one_line_block, interrupts)
    renderer.core.ruler.before("block", "prepare_lines", _prepare_lines)
    renderer.core.ruler.before("inline", "item_markers", _item_markers)
    renderer.core.ruler.before("inline", "headings", _headings)
    renderer.core.ruler.before("inline", "captions", _captions)
    renderer.add_render_rule("math", math)
    renderer.add_render_rule("amsmath", math)
    return renderer
