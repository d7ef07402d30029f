"""Hints for code that does not parse."""

from __future__ import annotations

import re

from minir.syntax.errors import RSyntaxError

from .scanning import (
    CLOSERS,
    Token,
    code_tokens,
    left_open,
    open_brackets,
    place_of,
    runaway_string,
)

_CURLY = 'Curly quotes come from slides or a word processor: retype them as straight ones (").'
_DASH = "That dash comes from slides or a word processor: retype it as a minus sign (-)."
_PASTED = {
    **dict.fromkeys("“”‘’„«»", _CURLY),
    **dict.fromkeys("–—−‐‑", _DASH),
    "\xa0": "That is a no-break space from a web page: retype it as a plain space.",
    "\u200b": "An invisible character was pasted here: retype the line.",
    **{
        sign: f"Type {plain} in place of {sign}."
        for sign, plain in zip(
            "×÷≤≥≠←∼˜ˆ，（）",
            ("*", "/", "<=", ">=", "!=", "<-", "~", "~", "^", ",", "(", ")"),
            strict=True,
        )
    },
}
_OPERANDS = ("NAME", "NUMBER", "STRING", "CONSTANT")
_REVERSED = {"=<": "<=", "=>": ">=", "=!": "!=", "<>": "!=", "===": "==", "//": "%/%"}


def _never_closed(text: str, token: Token) -> str:
    what = token.text if token.text in CLOSERS else f"quote {token.text[0]}"
    return f"The {what} at {place_of(text, token.start)} is never closed."


def hint_for_syntax(error: RSyntaxError) -> str | None:
    text, start = error.text, error.start
    if error.incomplete:
        token = left_open(text)
        if token is not None:
            return _never_closed(text, token)
        last = code_tokens(text)[-1]
        return f"The code ends with {last.text}, so R expects more." if last.text != ")" else None
    if "escape" in error.problem or "hex digits" in error.problem:
        return _backslash(text, start)
    if not error.problem.startswith("unexpected"):
        return None
    before, rest = code_tokens(text[:start]), code_tokens(text[start:].partition("\n")[0])
    if text[start] in _PASTED:
        return _PASTED[text[start]]
    if (
        runaway := runaway_string(before + code_tokens(" " * start + text[start:])[:1])
    ) is not None:
        return _never_closed(text, runaway)
    if not rest:
        return None
    found = rest[0]._replace(start=start)
    starts_line = not text[text.rfind("\n", 0, start) + 1 : start].strip()
    return (
        (_at_line_start(found, before) if starts_line else None)
        or _wrong_operator(text, found, before)
        or _wrong_bracket(text, found, before)
        or _missing_link(text, found, before, starts_line)
    )


def _backslash(text: str, start: int) -> str | None:
    string = next((t for t in code_tokens(text) if t.start <= start < t.end), None)
    if string is None:
        return None
    if re.match(r""".([A-Za-z]:|\.\.?|~)\\|.*\\[\w -]+\.[A-Za-z]{1,5}["']$""", string.text):
        return 'Write a path with forward slashes, as in "C:/Users/me/data.csv".'
    return "A backslash in text must be doubled: write \\\\ for each \\."


def _at_line_start(found: Token, before: list[Token]) -> str | None:
    if found.text == ">":
        return "Leave out the > and + at the starts of lines: they are R's prompts, not code."
    if found.text == "else" and not open_brackets(before):
        return "Put else on the same line as the end of its if: } else {"
    if found.kind == "SPECIAL" or found.text == "|>":
        return f"Put {found.text} at the end of the line before, so that R knows there is more."
    return "A comment starts with #." if found.text == "/" else None


def _wrong_operator(text: str, found: Token, before: list[Token]) -> str | None:
    last = before[-1] if before else None
    if last is None:
        return None
    pair = last.text + found.text if last.end == found.start else ""
    if pair in _REVERSED:
        return f"Write {_REVERSED[pair]} in place of {pair}."
    if pair in ("+=", "-=", "*=", "/="):
        return f"R has no {pair}: write x <- x {pair[0]} 1."
    if pair == "!==":
        return "Write != in place of !==."
    if found.text == "=" and (opened := open_brackets(before)):
        at = opened[-1]
        is_test = before[at].text == "[" or (at and before[at - 1].text in ("if", "while"))
        is_test = is_test or (at and before[at - 1].text in ("ifelse", "which", "subset", "sum"))
        if is_test and before[-2].text != "=" or any(t.text == "$" for t in before[-2:]):
            return "To compare, write == and not =."
    if found.text == "%" and "%" not in text[found.end :].partition("\n")[0]:
        return "R has no percent sign: write 0.05 for 5%, and %% for a remainder."
    if found.kind == "NAME" and found.text.lower() in ("and", "or"):
        return f"Write {'&' if found.text.lower() == 'and' else '|'} for {found.text}."
    if found.text in ("<", "<=", ">", ">=") and any(t.text[0] in "<>" for t in before[-2:]):
        return "Compare one pair at a time: 1 < x & x < 5."
    return None


def _wrong_bracket(text: str, found: Token, before: list[Token]) -> str | None:
    opened = open_brackets(before)
    if found.text == "{" and before and before[-1].kind == "NAME":
        if before[-1].end == found.start:
            return f"Parts are taken with square brackets: {before[-1].text}[...]."
        return None
    if found.text == "[" and (not before or before[-1].text in ("<-", "=", "(", ",")):
        return "Make a vector with c(), as in c(1, 2, 3)."
    if found.text in (")", "]", "}"):
        if not opened:
            return f"This {found.text} closes nothing: remove it, or add its opening bracket."
        opener = before[opened[-1]]
        if CLOSERS[opener.text] != found.text:
            place = place_of(text, opener.start)
            return f"The {opener.text} at {place} needs its {CLOSERS[opener.text]} first."
    if found.text == "," and opened and before[opened[-1]].text == "(":
        at = opened[-1]
        if not at or (
            before[at - 1].kind in ("MARK", "SPECIAL") and before[at - 1].text not in ")]"
        ):
            return "Several values need c(), as in c(1, 2, 3)."
    if found.text == "," and not opened and before and before[-1].kind == "NUMBER":
        if re.match(r",\d+(,\d{3})*(\.\d+)?\s*($|[-+*/\n])", text[found.start :]):
            return "A number has no commas: write 1000 or 2.5. Several values need c()."
        return "Several values need c(), as in c(1, 2, 3)."
    return None


def _missing_link(text: str, found: Token, before: list[Token], starts_line: bool) -> str | None:
    if not before or found.kind not in _OPERANDS:
        return None
    last, opened = before[-1], open_brackets(before)
    if last.text in ("if", "while", "for"):
        return f"What follows {last.text} goes in round brackets: {last.text} (...)."
    if last.kind not in _OPERANDS and last.text not in (")", "]"):
        return None
    if last.kind == "NUMBER" and last.end == found.start and found.kind == "NAME":
        if (
            re.match(r"\s*(<-|=[^=])", text[found.end :])
            or before[-2:-1]
            and before[-2].text == "$"
        ):
            return "A name cannot start with a digit, unless it is between backticks."
        return f"To multiply, write {last.text} * {found.text}."
    if last.kind == "STRING" and last.end == found.start:
        return "A quote is missing, or one inside the text has ended it early."
    if opened and before[opened[-1]].text != "{":
        opener = before[opened[-1]]
        if not starts_line:
            is_name = last.kind == found.kind == "NAME" and before[-2].text == "$"
            return None if is_name else f"Is a comma or an operator missing before {found.text}?"
        if re.match(r"\s*<-", text[found.end :]) or text[found.start - 1] == "\n":
            return _never_closed(text, opener)
        return "Is a comma missing at the end of the line before?"
    if last.text in ("library", "print", "import") and not starts_line:
        return (
            f"A call needs round brackets: {last.text.replace('import', 'library')}({found.text})."
        )
    if last.kind == found.kind == "NAME" and re.match(r"\s*<-", text[found.end :]):
        return f"A name cannot hold a space: write {last.text}_{found.text}."
    return None
