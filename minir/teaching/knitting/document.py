"""Splitting an R Markdown or Quarto document into its header, prose and chunks."""

from __future__ import annotations

import re
import textwrap
from typing import Any, NamedTuple

from minir.syntax.parser import parse
from minir.values import Call, RError, Symbol, Value

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?!\s*\n)(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_OPENING = re.compile(r"([\t >]*)(`{3,})\s*\{([A-Za-z0-9_]+)( *[ ,].*)?\}\s*")
_CLOSING = re.compile(r"([\t >]*)(`{3,})\s*")
_LABEL = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|([^=,]*?))\s*(?:,|$)""")
_LABEL_BEFORE_OPTION = re.compile(r"([^\s=,]+)\s+(?=[\w.]+\s*=)")


class Prose(NamedTuple):
    text: str
    line: int


class Chunk(NamedTuple):
    engine: str
    header: str
    comment_options: str
    """The lines that start with #|, without that mark."""
    code: str
    line: int
    """Of the opening fence."""
    code_line: int
    indent: str


class Document(NamedTuple):
    front_matter: str
    blocks: list[Prose | Chunk]


def _chunk(opening: re.Match[str], lines: list[str], line: int) -> Chunk:
    indent, _, engine, header = opening.groups("")
    lines = [
        text.removeprefix(indent if text.startswith(indent) else indent.rstrip()) for text in lines
    ]
    count = next((at for at, text in enumerate(lines) if not text.startswith("#|")), len(lines))
    options = textwrap.dedent("\n".join(text[2:] for text in lines[:count]))
    code = "\n".join(lines[count:])
    return Chunk(engine.lower(), header.strip(" ,"), options, code, line, line + count + 1, indent)


def split_document(text: str) -> Document:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    front = _FRONT_MATTER.match(text)
    lines, blocks = text.split("\n"), list[Prose | Chunk]()
    start = at = front.group().rstrip().count("\n") + 1 if front else 0
    while at < len(lines):
        opening = _OPENING.fullmatch(lines[at])
        if opening is None:
            at += 1
            continue
        blocks.append(Prose("\n".join(lines[start:at]), start + 1))
        end = at + 1
        while end < len(lines):
            fence = _CLOSING.fullmatch(lines[end]) or _OPENING.fullmatch(lines[end])
            # As in knitr, a chunk that was left open ends where the next begins.
            if fence and len(fence[2]) >= len(opening[2]):
                break
            end += 1
        blocks.append(_chunk(opening, lines[at + 1 : end], at + 1))
        start = at = end + (end < len(lines) and not _OPENING.fullmatch(lines[end]))
    blocks.append(Prose("\n".join(lines[start:]), start + 1))
    return Document(front[1] if front else "", blocks)


class RCode(str):
    """R code in YAML, tagged !r or !expr."""


def read_yaml(text: str, what: str) -> dict[str, Any]:
    import yaml

    class Loader(yaml.SafeLoader):
        pass

    for tag in ("!r", "!expr"):
        Loader.add_constructor(tag, lambda _, node: RCode(node.value))
    Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
    try:
        settings = yaml.load(text, Loader)
    except (yaml.YAMLError, RecursionError) as fault:
        raise RError(f"{what} is not valid YAML: {fault}", None) from None
    if not isinstance(settings, dict | None):
        raise RError(f"{what} must be lines such as 'name: value'", None)
    return {str(name): value for name, value in (settings or {}).items()}


def yaml_expression(data: Any) -> Value:
    """An R expression for a value read from YAML."""
    if isinstance(data, RCode):
        return Call(Symbol("{"), parse(data))
    if isinstance(data, dict):
        return Call(Symbol("list"), list(map(yaml_expression, data.values())), list(map(str, data)))
    if isinstance(data, list):
        is_flat = not any(isinstance(item, (dict, list)) for item in data)
        return Call(Symbol("c" if is_flat else "list"), list(map(yaml_expression, data)))
    return float(data) if type(data) is int else data


def parameters(front_matter: dict[str, Any]) -> Value:
    """An R expression for the document's `params`; NULL if it has none."""
    declared = front_matter.get("params")
    if not isinstance(declared, dict):
        return None
    values = {k: v.get("value", v) if isinstance(v, dict) else v for k, v in declared.items()}
    return yaml_expression(values)


def _written_options(text: str) -> dict[str, Value]:
    try:
        (listing,) = parse(f"list({text}\n)")
    except (RError, ValueError):
        raise RError(f"cannot read the chunk options '{text}'", None) from None
    return {name: expr for name, expr in zip(listing.names, listing.args, strict=True) if name}


def chunk_options(chunk: Chunk) -> dict[str, Value]:
    """A chunk's own options, as R expressions under knitr's names."""
    header, options = chunk.header, dict[str, Value]()
    if found := _LABEL.match(header) or _LABEL_BEFORE_OPTION.match(header):
        header = header[found.end() :]
        if label := "".join(found.groups("")):
            options["label"] = label
    options |= _written_options(header)
    if re.match(r"\s*[\w.]+\s*=", chunk.comment_options):
        return options | _written_options(chunk.comment_options)
    if chunk.comment_options:
        for name, data in read_yaml(chunk.comment_options, "the chunk's #| header").items():
            options[name.replace("-", ".")] = yaml_expression(data)
    return options
