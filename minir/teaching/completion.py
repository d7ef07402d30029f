"""Completions and signatures for code as it is typed. Call them in an active interpreter."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from minir.formatting.strings import backtick, escape
from minir.runtime.packages import package_index
from minir.values import (
    UNBOUND,
    Call,
    Function,
    RError,
    Symbol,
    Value,
    as_strings,
    attrs_of,
    current,
    is_data_frame,
)

from .help import parameters_of
from .peeking import may_be_function, member_names, peek, peek_function, working_forms
from .scanning import Token, code_tokens, open_brackets, scan

_TAKE_PACKAGES = {"library", "require", "requireNamespace", "loadNamespace", "packageVersion"}
_KEYWORDS = ("TRUE", "FALSE", "NULL", "NA", "Inf", "NaN", "else")
_WORDS = ("NAME", "KEYWORD", "CONSTANT")


class Candidate(NamedTuple):
    text: str
    kind: str
    """argument, column, function, variable, data, package, keyword, file or folder."""


class Completions(NamedTuple):
    start: int
    """Each candidate replaces the text from here to the cursor."""
    candidates: list[Candidate]


class Signature(NamedTuple):
    name: str
    parameters: list[str]
    """Each with its default, as in "na.rm = FALSE"."""
    active: int | None
    """The parameter that the cursor is in."""


class _OpenCall(NamedTuple):
    name: str
    function: Function | None
    given: list[str]
    """The name of each argument so far, or ""; the last is the one being typed."""


def _word(token: Token) -> str:
    return token.text.strip("`\"'")


def _value_before(tokens: list[Token]) -> Value:
    """The value of the chain such as `a$b[["c"]]` that the tokens end with."""
    steps: list[tuple[str, Value]] = []
    at = len(tokens)
    while at:
        texts = [token.text for token in tokens[max(at - 5, 0) : at]]
        if texts[:2] + texts[3:] == ["[", "[", "]", "]"] and tokens[at - 3].kind == "STRING":
            steps.append(("[[", _word(tokens[at - 3])))
            at -= 5
        elif tokens[at - 1].kind != "NAME":
            break
        elif at > 2 and texts[-2] in ("$", "::"):
            steps.append((texts[-2], _word(tokens[at - 1])))
            at -= 2
        else:
            expr: Value = Symbol(_word(tokens[at - 1]))
            for operator, name in reversed(steps):
                expr = Call(Symbol(operator), (expr, name))
            return peek(expr, current().global_env)
    return UNBOUND


def _open_call(tokens: list[Token]) -> _OpenCall | None:
    for at in reversed(open_brackets(tokens)):
        if tokens[at].text == "{":
            break
        if tokens[at].text != "(" or not at or tokens[at - 1].kind != "NAME":
            continue
        name, before = _word(tokens[at - 1]), tokens[at - 2].text if at > 1 else ""
        if before in ("$", "::"):
            function = _value_before(tokens[:at])
        else:
            function = peek_function(name, current().global_env)
        given, depth = ["", ""] if before in ("|>", "%>%") else [""], 0
        for previous, token in zip(tokens[at:], tokens[at + 1 :], strict=False):
            depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
            if not depth and token.text == ",":
                given.append("")
            elif not depth and token.text == "=":
                given[-1] = _word(previous)
        return _OpenCall(name, function if isinstance(function, Function) else None, given)
    return None


def signature_at(text: str, cursor: int | None = None) -> Signature | None:
    """The signature of the innermost call that is open at the cursor."""
    call = _open_call(code_tokens(text[:cursor]))
    if call is None or call.function is None:
        return None
    function = working_forms(call.name, call.function)[call.name]
    names, typed = list(function.formals()), call.given[-1]
    if typed:
        matches = [typed] if typed in names else [n for n in names if n.startswith(typed)]
    else:
        free = [name for name in names if name not in call.given]
        free = free[: free.index("...")] if "..." in free else free
        matches = free[call.given.count("") - 1 :]
    active = next((names.index(name) for name in (*matches, "...") if name in names), None)
    return Signature(call.name, parameters_of(function), active)


def _of_kind(kind: str, names: Iterable[str]) -> list[Candidate]:
    return [Candidate(name, kind) for name in names]


def _packages() -> list[Candidate]:
    names = as_strings(current().call(".packages", all_available=True))
    return _of_kind("package", sorted(names, key=str.lower))


def _exports(packages: Iterable[str], data_only: bool = False) -> list[Candidate]:
    found = [
        Candidate(name, "function" if source.may_be_function else "data")
        for package in packages
        for name, source in package_index().get(package, {}).items()
        if not (data_only and source.may_be_function)
    ]
    return sorted(found)


def _paths(typed: str) -> Iterator[Candidate]:
    folder, _, stem = typed.rpartition("/")
    try:
        place = current().gateway.readable(folder or ("/" if typed.startswith("/") else "."))
        entries = sorted(os.scandir(place), key=lambda entry: entry.name.lower())
    except (OSError, ValueError, RError):
        return
    for entry in entries:
        if stem.startswith(".") or not entry.name.startswith("."):
            is_folder = os.path.isdir(entry.path)
            yield Candidate(entry.name + "/" * is_folder, "folder" if is_folder else "file")


def _variables(stem: str) -> Iterator[Candidate]:
    stem, path = stem.lower(), current().search_path()
    for scopes in (path[:1], path[1:]):
        found = {
            name: "function" if may_be_function(env, name) else "variable"
            for env in reversed(scopes)
            for name in env.vars
            if name.lower().startswith(stem) and (name[:1].isalpha() or stem or env is path[0])
            if env is path[0] or backtick(name) == name or name in ("function", "repeat", "while")
        }
        for name in sorted(found, key=lambda name: (len(name), name)):
            yield Candidate(name, found[name])


def _columns_in_reach(text: str) -> Iterator[Candidate]:
    """The columns of each data frame that the code hands over whole, as in `data = df`."""
    tokens = code_tokens(text + " ;")
    for token, following in zip(tokens, tokens[1:], strict=False):
        if token.kind == "NAME" and following.text in (",", ")", ";", "|>", "%>%"):
            env, name = current().global_env, _word(token)
            owner = env.owner(name)
            is_data = owner is not None and not may_be_function(owner, name)
            if is_data and is_data_frame(frame := peek(Symbol(name), env)):
                yield from _of_kind("column", member_names(frame))


def _subject_of_brackets(tokens: list[Token]) -> Value:
    """The object that the innermost `[` or `[[` indexes, through any `c(`."""
    for at in reversed(open_brackets(tokens)):
        if tokens[at].text == "[" and at and tokens[at - 1].text != "[":
            return _value_before(tokens[:at])
        if tokens[at].text != "[" and tokens[at - 1].text != "c":
            break
    return UNBOUND


def _named_things(call: _OpenCall | None) -> list[Candidate] | None:
    """What a call such as `library(` or `data(` takes by name."""
    if call is None:
        return None
    if call.given[-1] == "package" or (call.name in _TAKE_PACKAGES and call.given == [""]):
        return _packages()
    return _exports(package_index(), True) if call.name == "data" and not call.given[-1] else None


def _in_string(tokens: list[Token], typed: str) -> tuple[str, Iterable[Candidate]]:
    named = _named_things(_open_call(tokens))
    if named is not None:
        return typed, named
    subject = _subject_of_brackets(tokens)
    if subject is not UNBOUND:
        return typed, _of_kind("column", member_names(subject))
    return typed.rpartition("/")[2], _paths(typed)


def _in_code(text: str, tokens: list[Token], stem: str) -> Iterator[Candidate]:
    last = tokens[-1].text if tokens else ""
    call = _open_call(tokens)
    if last == "$":
        yield from _of_kind("column", member_names(_value_before(tokens[:-1])))
    elif last == "@":
        slots = attrs_of(_value_before(tokens[:-1]))
        yield from _of_kind("column", (name for name in slots if name != "class"))
    elif last in ("::", ":::"):
        yield from _exports([_word(token) for token in tokens[-2:-1]])
    elif last == "?" or (last == "(" and call and call.name in ("help", "example")):
        yield from _exports(package_index())
    elif (named := _named_things(call)) is not None:
        yield from named
    else:
        if call and call.function and last in ("(", ","):
            for form in working_forms(call.name, call.function).values():
                free = (name for name in form.formals() if name not in (*call.given, "..."))
                yield from _of_kind("argument", free)
        if call:
            yield from _columns_in_reach(text)
        if stem or not call:
            yield from _variables(stem)
            yield from _of_kind("keyword", _KEYWORDS)
            yield from _of_kind("package", (f"{name}::" for name in package_index()))


def _as_code(candidate: Candidate) -> Candidate:
    text, kind = candidate
    if kind not in ("keyword", "package") and not re.fullmatch("function|repeat|while", text):
        text = backtick(text)
    return Candidate(text + " = " * (kind == "argument"), kind)


def complete(text: str, cursor: int | None = None) -> Completions:
    """What could finish the word before the cursor, best first. Case matters only if it helps."""
    before = text[:cursor]
    last = (scan(before) or [Token("MARK", "", 0)])[-1]
    tokens = code_tokens(before)
    is_typing = last.end == len(before)
    if is_typing and last.kind in ("COMMENT", "NUMBER", "STRING"):
        return Completions(len(before), [])
    quote = last.text[0] if last.kind == "UNCLOSED" and last.text[0] != "`" else ""
    if quote:
        stem, offered = _in_string(tokens[:-1], last.text[1:])
        start = len(before) - len(stem)
    else:
        has_stem = is_typing and last.kind in (*_WORDS, "UNCLOSED")
        stem, start = (last.text.lstrip("`"), last.start) if has_stem else ("", len(before))
        offered = _in_code(text, tokens[:-1] if has_stem else tokens, stem)
    loose = [
        candidate
        for candidate in offered
        if candidate.text.lower().startswith(stem.lower())
        if stem or candidate.kind in ("column", "argument") or not candidate.text.startswith(".")
    ]
    best = [candidate for candidate in loose if candidate.text.startswith(stem)] or loose
    written: dict[str, Candidate] = {}
    for found in best:
        found = Candidate(escape(found.text, quote)[1:-1], found.kind) if quote else _as_code(found)
        written.setdefault(found.text, found)
    return Completions(start, list(written.values()))
