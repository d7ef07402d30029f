"""Source text to tokens, without the newlines that R ignores."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from minir.values import Symbol, Value

from .errors import RSyntaxError
from .literals import CONSTANTS, BadEscape, number_value, string_value
from .tables import END, tables

Token = tuple[str, Value, int, int, int]
"""A terminal of the grammar, its value, its start and end in the text, and its line."""

PLACEHOLDER = Symbol("_")
MAX_NESTING = 50

_SYNONYMS = {"**": "^", "->": "<-", "->>": "<<-"}
_OPENERS = {"LPAR": "(", "LBRACKET": "[", "LBRACKETS": "[[", "LBRACE": "{"}
_BRACKETS = frozenset({*_OPENERS, "RPAR", "RBRACKET", "RBRACE"})


@cache
def _scanner() -> tuple[re.Pattern[str], dict[str, tuple[str, Value]]]:
    grammar = tables()
    marks = sorted((text for text in grammar.spellings if not text.isalpha()), key=len)[::-1]
    patterns = [("MARK", "|".join(map(re.escape, marks))), *grammar.patterns, ("STRAY", r".|\Z")]
    choices = "|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns)
    known: dict[str, tuple[str, Value]] = {
        text: (kind, Symbol(_SYNONYMS.get(text, text))) for text, kind in grammar.spellings.items()
    }
    known |= {word: ("NUMBER", value) for word, value in CONSTANTS.items()}
    known |= {"NULL": ("NULL", None), "_": ("PLACEHOLDER", PLACEHOLDER)}
    return re.compile(rf"[^\S\n\xa0]*+(?:#[^\n]*+)?+(?:{choices})"), known


def _stray(text: str, start: int, filename: str | None) -> RSyntaxError:
    rest = text[start:]
    if re.match(r"""[rR]["'](?!-*[(\[{])""", rest):
        return RSyntaxError("malformed raw string literal", text, start + 2, start, filename)
    if rest[0] in "\"'`rR":
        return RSyntaxError("unexpected INCOMPLETE_STRING", text, start, len(text), filename, True)
    length = len(rest.partition("\n")[0]) if rest[0] == "%" else 1
    return RSyntaxError("unexpected input", text, start, start + length, filename)


def tokens(text: str, filename: str | None) -> Iterator[Token]:
    pattern, known = _scanner()
    seen = dict(known)
    open_brackets: list[str] = []
    line = 1
    for match in pattern.finditer(text):
        kind = match.lastgroup or ""
        start, end = match.span(kind)
        spelling = text[start:end]
        if spelling in seen:
            kind, value = seen[spelling]
            if kind in _BRACKETS:
                if kind not in _OPENERS:
                    del open_brackets[-1:]
                elif len(open_brackets) < MAX_NESTING:
                    open_brackets += _OPENERS[kind]
                else:
                    raise RSyntaxError("contextstack overflow", text, start, end, filename)
            yield kind, value, start, end, line
        elif kind == "NEWLINE":
            if not open_brackets or (open_brackets[-1] == "{" and not _is_else(text, end)):
                yield kind, None, start, start + 1, line
            line += spelling.count("\n")
        elif kind == "STRAY":
            if spelling:
                raise _stray(text, start, filename)
            yield END, None, start, end, line
        else:
            try:
                value = _value(kind, spelling)
            except BadEscape as fault:
                raise RSyntaxError(str(fault), text, start + fault.offset, end, filename) from None
            yield kind, value, start, end, line
            if "\n" in spelling:
                line += spelling.count("\n")
            else:
                seen[spelling] = kind, value


def _is_else(text: str, at: int) -> bool:
    return text.startswith("else", at) and not re.match(r"[\w.]", text[at + 4 : at + 5])


def _value(kind: str, spelling: str) -> Value:
    if kind == "NUMBER":
        return number_value(spelling)
    if kind == "STRING":
        return string_value(spelling)
    if spelling == "``":
        raise BadEscape("attempt to use zero-length variable name", 1)
    return Symbol(string_value(spelling) if spelling[0] == "`" else spelling)
