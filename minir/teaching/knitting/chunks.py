"""Running one chunk, and laying out what it showed as Markdown."""

from __future__ import annotations

import html
import itertools
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from minir.embedding.engine import Engine, Record
from minir.graphics import Page
from minir.runtime import call
from minir.runtime.conditions import Quit
from minir.runtime.toplevel import run_expression
from minir.syntax.parser import Statement, parse_each
from minir.values import (
    Environment,
    RError,
    Value,
    as_doubles,
    as_strings,
    current,
    get_attr,
    inherits,
    is_data_frame,
    is_numeric,
)


class Options(dict[str, Value]):
    def texts(self, name: str) -> list[str]:
        return [text for text in as_strings(self.get(name)) if text is not None]

    def text(self, name: str) -> str:
        return next(iter(self.texts(name)), "")

    def flag(self, name: str) -> bool:
        return self.text(name) not in ("FALSE", "")

    def chooses(self, name: str) -> Callable[[int], bool]:
        """`echo` and `eval` are a flag, or the numbers of expressions to take or leave out."""
        if not is_numeric(self.get(name)):
            chosen = self.flag(name)
            return lambda number: chosen
        numbers = as_doubles(self[name]).tolist()
        if numbers and max(numbers) < 0:
            return lambda number: -number not in numbers
        return lambda number: number in numbers


class Piece(NamedTuple):
    kind: str
    """"source", "output", "message", "warning", "error", "asis" or "figure"."""
    content: Any


class _ChunkRecord(Record):
    def __init__(self, tables: bool) -> None:
        super().__init__()
        self.pieces: list[Piece] = []
        self.tables = tables

    def write(self, text: str) -> None:
        if text:
            self.pieces.append(Piece("output", text))

    def message(self, text: str) -> None:
        self.pieces.append(Piece("message", text))

    def warn(self, text: str, call: Value) -> None:
        where = "" if call is None else f" in {current().deparse_briefly(call)}"
        self.pieces.append(Piece("warning", f"Warning{where}: {text}\n"))

    def show(self, value: Value, env: Environment) -> None:
        if is_data_frame(value) and (self.tables or inherits(value, "paged_df")):
            value = call("knitr::kable", value)
        if inherits(value, "knit_image_paths"):
            self.pieces += [Piece("figure", path) for path in as_strings(value)]
        elif (text := markup_of(value)) is not None:
            self.pieces.append(Piece("asis", text))
        else:
            super().show(value, env)


def markup_of(value: Value) -> str | None:
    """The text of a value that stands for itself in a document."""
    if inherits(value, "knitr_kable"):
        table = "\n".join(map(str, as_strings(value)))
        is_readable = get_attr(value, "format") in ("pipe", "html")
        return f"\n\n{table if is_readable else fenced(table)}\n\n"
    return "".join(map(str, as_strings(value))) if inherits(value, "knit_asis") else None


def _groups(code: str) -> Iterator[tuple[str, list[Statement]]]:
    """Whole lines of code, with the comments above them, and the expressions that they hold."""
    lines, start, end, group = code.split("\n"), 0, 0, list[Statement]()
    for statement in list(parse_each(code, keep_source=True)):
        if group and statement.line > end:
            yield "\n".join(lines[start:end]), group
            start, group = end, []
        group.append(statement)
        end = statement.line + statement.text.count("\n")
    if group:
        yield "\n".join(lines[start:end]), group
    if end < len(lines):
        yield "\n".join(lines[end:]), []


def _with_prompts(source: str) -> str:
    shown, lead = [], "> "
    for line in source.split("\n"):
        shown.append(lead + line)
        lead = lead if line.lstrip()[:1] in ("", "#") else "+ "
    return "\n".join(shown)


class ChunkFailure(Exception):
    """`offset` is how many lines into the chunk's code the error arose."""

    def __init__(self, error: RError, offset: int) -> None:
        self.error, self.offset = error, offset


def run_chunk(engine: Engine, code: str, options: Options, tables: bool) -> list[Piece]:
    record, drawn = _ChunkRecord(tables), dict[Page, int]()
    echoes, evaluates = options.chooses("echo"), options.chooses("eval")

    def fail(error: RError, line: int) -> None:
        plain = engine.plain_error(error)
        if not options.flag("error"):
            raise ChunkFailure(plain, line - 1)
        where = f" in `{plain.call}`" if plain.call else ""
        record.pieces.append(Piece("error", f"Error{where}:\n! {plain.message}\n"))

    def note_plots() -> None:
        # A plot is shown after the last expression that drew on it.
        for page in engine.pages():
            if len(page.items) > drawn.get(page, 0):
                if page in drawn:
                    record.pieces.remove(Piece("figure", page))
                record.pieces.append(Piece("figure", page))
                drawn[page] = len(page.items)

    if not options.flag("eval"):
        return [Piece("source", code + "\n")] if options.flag("echo") else []
    with engine.recording(record):
        try:
            groups = list(_groups(code))
        except RError as error:
            groups = []
            record.pieces += [Piece("source", code + "\n")] * options.flag("echo")
            fail(error, getattr(error, "line", 1))
        for number, (source, statements) in enumerate(groups, 1):
            if not evaluates(number) and statements:
                source, statements = re.sub("(?m)^", "## ", source), []
            if echoes(number):
                shown = _with_prompts(source) if options.flag("prompt") else source
                record.pieces.append(Piece("source", shown + "\n"))
            for statement in statements:
                try:
                    run_expression(statement.expr, record.show)
                except RError as error:
                    engine.flush_warnings()
                    fail(error, statement.line)
                except Quit:
                    fail(RError("quit() cannot be used in a document", None), statement.line)
                engine.flush_warnings()
            note_plots()
        engine.close_plots()
        engine.take_pages()
    return record.pieces


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
    return f"{fence}{language and ' '}{language}\n{text}\n{fence}"


def _chosen(pieces: list[Piece], options: Options) -> list[Piece]:
    """The pieces that the options keep, in the order that they ask for."""
    results, showing, keeping = (options.text(n) for n in ("results", "fig.show", "fig.keep"))
    hidden = {kind for kind in ("message", "warning") if not options.flag(kind)}
    hidden |= {"output", "asis"} if results in ("hide", "FALSE") else set()
    hidden |= {"figure"} if showing == "hide" or keeping == "none" else set()
    if options.text("output") == "FALSE":
        hidden = {piece.kind for piece in pieces} - {"source"}
    pieces = [piece for piece in pieces if piece.kind not in hidden]
    if keeping in ("first", "last"):
        figures = [piece for piece in pieces if isinstance(piece.content, Page)]
        left_out = figures[1:] if keeping == "first" else figures[:-1]
        pieces = [piece for piece in pieces if piece not in left_out]
    if "asis" in (results, options.text("output")):
        pieces = [Piece("asis", p.content) if p.kind == "output" else p for p in pieces]
    if results == "hold":
        pieces.sort(key=lambda piece: piece.kind in ("output", "asis"))
    if showing == "hold":
        pieces.sort(key=lambda piece: piece.kind == "figure")
    return pieces


def _figure(address: str, options: Options, number: int, as_html: bool) -> str:
    def option(name: str) -> str:
        texts = options.texts(name)
        return texts[number % len(texts)] if texts else ""

    caption, align = option("fig.cap"), option("fig.align").replace("default", "")
    description = option("fig.alt") or caption or f"plot of chunk {options.text('label')}"
    sizes = {side: option(f"out.{side}") for side in ("width", "height")}
    if not as_html and not align and not any(sizes.values()):
        description = re.sub(r"([\[\]])", r"\\\1", description)
        return f"![{description}]({f'<{address}>' if ' ' in address else address})"
    style = "".join(f"{s}:{n}{'px' * n.isdecimal()};" for s, n in sizes.items() if n)
    image = f'<img src="{html.escape(address)}" alt="{html.escape(description)}"'
    image += f' style="{html.escape(style)}" />' if style else " />"
    if not caption and not align:
        return image
    placing = f' style="text-align:{html.escape(align)}"' if align else ""
    words = html.escape(caption, quote=False)
    below = f"<figcaption>\n\n{words}\n\n</figcaption>\n" if caption else ""
    return f"<figure{placing}>\n{image}\n{below}</figure>"


def chunk_markdown(
    pieces: list[Piece], options: Options, address_of: Callable[[Page | str], str], as_html: bool
) -> str:
    """`address_of` stores a plot, or finds an image file, and gives its URL."""
    comment, collapses = options.text("comment"), options.flag("collapse")
    blocks: list[Piece] = []
    figure_numbers = itertools.count()
    for kind, group in itertools.groupby(_chosen(pieces, options), lambda piece: piece.kind):
        contents = [piece.content for piece in group]
        if kind == "figure":
            figures = [
                _figure(address_of(c), options, next(figure_numbers), as_html) for c in contents
            ]
            are_bare = all(figure.startswith("<img") for figure in figures)
            blocks.append(Piece(kind, ("" if are_bare else "\n\n").join(figures)))
            continue
        text = "".join(contents)
        if kind == "source":
            text = text.rstrip() if collapses and blocks else text.rstrip().lstrip("\n")
        elif kind != "asis":
            lines = text.removesuffix("\n").split("\n")
            text = "\n".join(f"{comment} {line}" if comment else line for line in lines)
        if collapses and kind != "asis":
            kind = "source"
            if blocks and blocks[-1].kind == "source":
                text = f"{blocks.pop().content}\n{text}".rstrip("\n")
        if text:
            blocks.append(Piece(kind, text))
    language = "r" if options.flag("highlight") else "text"
    return "\n\n".join(
        text if kind in ("asis", "figure") else fenced(text, language * (kind == "source"))
        for kind, text in blocks
    )
