"""Syntax colours."""

from __future__ import annotations

from collections.abc import Callable

from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.styles import Style

from minir.teaching.scanning import scan

# The terminal's own sixteen colours suit both light and dark backgrounds.
STYLE = Style.from_dict(
    {
        "prompt": "bold",
        "prompt-continuation": "bold",
        "r-keyword": "ansimagenta",
        "r-constant": "ansicyan",
        "r-number": "ansicyan",
        "r-string": "ansigreen",
        "r-unclosed": "ansigreen",
        "r-comment": "ansibrightblack",
        "r-call": "ansiblue",
        "r-foreign": "ansired underline",
        "matching-bracket.cursor": "fg:default bg:default bold underline",
        "matching-bracket.other": "fg:default bg:default bold underline",
        "bottom-toolbar": "noreverse",
        "bottom-toolbar.text": "ansibrightblack",
        "active-parameter": "fg:default bold underline",
    }
)


class RLexer(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        text, done = document.text, 0
        fragments: StyleAndTextTuples = []
        for token in scan(text):
            kind = token.kind.lower()
            if kind == "name" and text.startswith("(", token.end):
                kind = "call"
            elif kind == "mark" and not token.text.isascii():
                kind = "foreign"
            fragments += [("", text[done : token.start]), (f"class:r-{kind}", token.text)]
            done = token.end
        lines = list(split_lines([*fragments, ("", text[done:])]))
        return lambda number: lines[number] if number < len(lines) else []
