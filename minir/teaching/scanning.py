"""Tokens of code that is unfinished or wrong. Loads no numpy, so the first prompt can use it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from minir.syntax.tables import tables

CLOSERS = {"(": ")", "[": "]", "{": "}"}
_CONSTANT = re.compile(r"TRUE|FALSE|NULL|NaN|Inf|NA(_(integer|real|character|complex)_)?")


class Token(NamedTuple):
    kind: str
    """NAME, KEYWORD, CONSTANT, NUMBER, STRING, UNCLOSED, COMMENT, NEWLINE, SPECIAL or MARK."""
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@cache
def _scanner() -> tuple[re.Pattern[str], frozenset[str]]:
    grammar = tables()
    keywords = frozenset(filter(str.isalpha, grammar.spellings))
    marks = sorted(grammar.spellings.keys() - keywords - {"[["}, key=len, reverse=True)
    patterns = [
        ("COMMENT", r"#[^\n]*"),
        ("NEWLINE", r"\n"),
        *(pair for pair in grammar.patterns if pair[0] not in ("NEWLINE", "PLACEHOLDER")),
        ("UNCLOSED", r"""["'`][\s\S]*"""),
        ("MARK", "|".join(map(re.escape, marks)) + r"|[\S\xa0]"),
    ]
    return re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in patterns)), keywords


def scan(text: str) -> list[Token]:
    """Every token of any text, comments too."""
    pattern, keywords = _scanner()
    found: list[Token] = []
    for match in pattern.finditer(text):
        kind, spelling = match.lastgroup or "MARK", match[0]
        if kind == "NAME" and _CONSTANT.fullmatch(spelling):
            kind = "CONSTANT"
        elif kind == "NAME" and spelling in keywords:
            kind = "KEYWORD"
        found.append(Token(kind, spelling, match.start()))
    return found


def code_tokens(text: str) -> list[Token]:
    """The tokens without comments and line ends."""
    return [token for token in scan(text) if token.kind not in ("COMMENT", "NEWLINE")]


def open_brackets(tokens: Iterable[Token]) -> list[int]:
    """The positions among the tokens of the brackets that are never closed, outermost first."""
    opened: list[int] = []
    for at, token in enumerate(tokens):
        if token.text in CLOSERS:
            opened.append(at)
        elif token.text in (")", "]", "}"):
            del opened[-1:]
    return opened


def place_of(text: str, offset: int) -> str:
    line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    return f"line {line}, column {column}"


def left_open(text: str) -> Token | None:
    """The quote or bracket that unfinished code waits to see closed."""
    tokens = code_tokens(text)
    if tokens and tokens[-1].kind == "UNCLOSED":
        return runaway_string(tokens) or tokens[-1]
    opened = open_brackets(tokens)
    return tokens[opened[-1]] if opened else None


def runaway_string(tokens: list[Token]) -> Token | None:
    """A string that lost its closing quote, and so ends where the next string should begin."""
    for token, following in zip(tokens, tokens[1:], strict=False):
        is_glued = following.start == token.end and following.kind in ("NAME", "NUMBER", "KEYWORD")
        if token.kind == "STRING" and "\n" in token.text and is_glued:
            return token
    return None
