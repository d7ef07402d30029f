"""A submission's top-level expressions, with a syntax error costing only the code it is in."""

from __future__ import annotations

import re
from collections.abc import Iterator

from minir.syntax.errors import RSyntaxError
from minir.syntax.parser import parse_each
from minir.values import RError, Symbol, Value, make_call

from ..knitting.document import Chunk, chunk_options, parameters, read_yaml, split_document

_MAX_SYNTAX_ERRORS = 100
_STARTS_AFRESH = re.compile(r"[A-Za-z.`]")

Step = tuple[int, Value]
"""A line, and the expression that starts there or the `RError` for what could not be read."""


def _code_steps(code: str, first_line: int) -> Iterator[Step]:
    lines, start = code.split("\n"), 0
    for _ in range(_MAX_SYNTAX_ERRORS):
        faulty = start
        try:
            for statement in parse_each("\n".join(lines[start:]), keep_source=True):
                yield first_line + start + statement.line - 1, statement.expr
                faulty = start + statement.line + statement.text.count("\n")
            return
        except RSyntaxError as error:
            found = min(start + error.line, len(lines)) - 1
            while faulty < found and lines[faulty].lstrip()[:1] in ("", "#"):
                faulty += 1
            faulty = min(faulty, found)
            where = "" if faulty == found else f" on line {first_line + found}"
            yield first_line + faulty, RError(f"syntax error: {error.problem}{where}", None)
        later = range(faulty + 1, len(lines))
        start = next((at for at in later if _STARTS_AFRESH.match(lines[at])), len(lines))


def _document_steps(text: str) -> Iterator[Step]:
    document = split_document(text)
    try:
        if "params" in document.front_matter:
            declared = parameters(read_yaml(document.front_matter, "the header"))
            yield 1, make_call("<-", Symbol("params"), declared)
    except RError as error:
        yield 1, error
    for chunk in document.blocks:
        if isinstance(chunk, Chunk) and chunk.engine == "r":
            try:
                evaluates = chunk_options(chunk).get("eval", True)
            except RError as error:
                evaluates = True
                yield chunk.line, error
            if evaluates is not False and evaluates is not Symbol("F"):
                yield from _code_steps(chunk.code, chunk.code_line)


def steps_of(text: str, is_document: bool) -> Iterator[Step]:
    return _document_steps(text) if is_document else _code_steps(text, 1)
