"""R's three dialects of pattern (extended, Perl and fixed), compiled by the `regex` library."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple

from minir.values import RError, warn

_POSIX_BRACKET = r"\[\^?\]?(?:\[:\w*:\]|[^\]])*\]"
_PERL_BRACKET = r"\[\^?\]?(?:\[:\^?\w*:\]|\\.|[^\]\\])*\]"
_COMMON_TOKENS = (
    r"\\Q.*?(?:\\E|\Z)|\\[xpPgk]\{[^}]*\}|\\x[0-9a-fA-F]{1,2}|\\[pP]\w|\\k<\w+>|\\.|"
    r"\(\*\w+\)|\(\?[a-zA-Z0-9-]*\)|\(\?(?:P?<\w+>|'\w+'|<?[=!]|[a-zA-Z-]*:|[>|])|\{\d*,?\d*\}|."
)
_ASCII_CLASSES = {
    "alpha": "A-Za-z",
    "digit": "0-9",
    "alnum": "A-Za-z0-9",
    "upper": "A-Z",
    "lower": "a-z",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t-\r",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "graph": "!-~",
    "print": " -~",
    "xdigit": "0-9A-Fa-f",
}
_SPACES = r" \t-\r\u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000"
_WORD = "[A-Za-z0-9_]"
_EXTENDED_TOKENS = {
    "$": r"\Z",
    # R resumes after a match as if the string began there, so it sees a word start.
    r"\b": r"(?:\G|\Z|\b)",
    r"\B": r"(?!\G)\B",
    r"\<": r"(?:\G(?=\w)|\m)",
    r"\>": r"(?!\G)\M",
    r"\d": "[0-9]",
    r"\D": "[^0-9]",
    r"\s": f"[{_SPACES}]",
    r"\S": f"[^{_SPACES}]",
    r"\e": r"\x1b",
}
_PERL_SETS = {
    r"\w": "A-Za-z0-9_",
    r"\d": "0-9",
    r"\s": r" \t-\r",
    r"\h": r" \t\xa0\u1680\u2000-\u200a\u202f\u205f\u3000",
    r"\v": r"\n-\r\x85\u2028\u2029",
}
_PERL_TOKENS = {
    **{token: f"[{members}]" for token, members in _PERL_SETS.items()},
    **{token.upper(): f"[^{members}]" for token, members in _PERL_SETS.items()},
    r"\b": f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))",
    r"\B": f"(?:(?<={_WORD})(?={_WORD})|(?<!{_WORD})(?!{_WORD}))",
    r"\z": r"\Z",
    r"\Z": r"(?=\n?\Z)",
    r"\e": r"\x1b",
    r"\N": r"[^\n]",
}
_BEYOND_RE = r"\[:|\[\[|--|&&|~~|\|\|"
"""What `re` would read in another way; what it cannot read at all, it refuses."""
_LOOKING_BACK = ("^", r"\A", r"\b", r"\B", r"\<", r"\>", "(?<=", "(?<!", r"\G", r"\K")
_ZERO_WIDTH = (*_LOOKING_BACK, "$", r"\z", r"\Z")


class Pattern(NamedTuple):
    compiled: Any
    consumes: bool
    """Whether every match is sure to hold a character."""
    looks_back: bool

    def matches(self, text: str, to_end: bool = False) -> Iterator[Any]:
        """Each match in turn; `to_end` also tries the empty place after the last character."""
        if self.consumes:
            yield from self.compiled.finditer(text)
            return
        at = 0
        while match := self.compiled.search(text, at):
            yield match
            at = match.end() + (match.end() == match.start())
            if at >= len(text) + to_end:
                return


def _consumes(tokens: list[str]) -> bool:
    """Whether each alternative has a part that is neither optional nor a mere position."""
    outer: list[tuple[bool, bool, str]] = []
    earlier_alternatives, so_far, last = True, False, False
    for token in tokens:
        if token in ("*", "?") or token.startswith(("{0", "{,")):
            last = False
        elif token == "|":
            earlier_alternatives, so_far, last = (
                earlier_alternatives and (so_far or last),
                False,
                False,
            )
        elif token == ")" and outer:
            inside = earlier_alternatives and (so_far or last)
            earlier_alternatives, so_far, opening = outer.pop()
            last = inside and opening[-1] not in "=!"
        elif token[0] == "(" and token[-1] != ")":
            outer.append((earlier_alternatives, so_far or last, token))
            earlier_alternatives, so_far, last = True, False, False
        elif token[0] not in "+{(":
            so_far, last = so_far or last, token not in _ZERO_WIDTH and not token[1:].isdigit()
    return earlier_alternatives and (so_far or last) and r"\K" not in tokens


def _code_point(token: str) -> str:
    return re.escape(chr(int(token[2:].strip("{}"), 16)))


def _extended_member(match: re.Match[str]) -> str:
    name = match[1]
    if name is None:
        return "\\" + match[0]
    if name not in _ASCII_CLASSES:
        raise ValueError("Unknown character class name")
    return {"space": _SPACES, "digit": "0-9"}.get(name, match[0])


def _extended_token(token: str) -> str:
    if token == "[":
        raise ValueError("Missing ']'")
    if token == "\\":
        raise ValueError("Trailing backslash")
    if token in ("{", "{}") or token.startswith(("\\p{", "\\P{")):
        raise ValueError("Invalid contents of {}")
    if token[0] == "[":
        return "[" + re.sub(r"\[:(\w*):\]|[\\\[]", _extended_member, token[1:])
    if token.startswith("(?") and token[2] not in "i-:nrU":
        raise ValueError("Invalid regexp")
    if token.startswith("\\x"):
        return _code_point(token)
    if token[0] == "\\" and token[1].isalpha() and token[1] not in "wWbBdDsSeafnrt":
        return re.escape(token[1:])
    return _EXTENDED_TOKENS.get(token, token)


def _perl_member(match: re.Match[str]) -> str:
    token = match[0]
    if token.startswith("\\x"):
        return _code_point(token)
    if token == "[":
        return r"\["
    return _ASCII_CLASSES.get(match[1], token) if match[1] else _PERL_SETS.get(token, token)


def _perl_token(token: str) -> str:
    if token[0] == "[" and len(token) > 1:
        return "[" + re.sub(r"\[:(\^?\w*):\]|\\x\{\w+\}|\\[^x]|\[", _perl_member, token[1:])
    if token.startswith("\\x"):
        return _code_point(token)
    if token.startswith(("\\g{", "\\k")):
        return f"\\g<{token[3:-1]}>"
    return _PERL_TOKENS.get(token, token)


def _translated(tokens: list[str], perl: bool) -> str:
    parts = []
    for before, token in zip(["(", *tokens], tokens, strict=False):
        if not perl and token == "{" and "}" not in tokens and tokens[-1] == "{":
            raise ValueError("Missing '}'")
        if token.startswith("\\Q"):
            parts.append(re.escape(token[2:].removesuffix("\\E")))
        elif perl:
            parts.append(_perl_token(token))
        elif token in "*+" and before in "*+":
            raise ValueError("Invalid use of repetition operators")
        elif token in "*+?" and before in ("(", "|", "^"):
            # The extended dialect lets a repetition stand first, where it repeats nothing.
            parts.append("")
        else:
            parts.append(_extended_token(token))
    if not perl:
        depth = 0
        for at, token in enumerate(tokens):
            if token == ")" and not depth:
                parts[at] = r"\)"
            else:
                depth += (token[0] == "(") - (token[-1] == ")" and token[0] in "()")
        if depth:
            raise ValueError("Missing ')'")
    return "".join(parts)


def _compiled(source: str, flags: int, longest: bool) -> Any:
    """Plain patterns go to `re`, which is twice as quick. `longest` is POSIX's rule for `|`."""
    if not longest and not re.search(_BEYOND_RE, source):
        with suppress(re.error):
            return re.compile(source, flags)
    import regex

    try:
        return regex.compile(source, flags | regex.POSIX * longest)
    except regex.error as fault:
        raise ValueError(str(fault)) from fault


@lru_cache(maxsize=512)
def compile_pattern(
    pattern: str, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Pattern:
    if fixed or (re.escape(pattern) == pattern and not ignore_case):
        return Pattern(re.compile(re.escape(pattern)), bool(pattern), False)
    bracket = _PERL_BRACKET if perl else _POSIX_BRACKET
    tokens = re.findall(f"{bracket}|{_COMMON_TOKENS}", pattern, re.DOTALL)
    longest = not perl and "|" in tokens and not re.search(r"[*+?}]\?", pattern)
    try:
        source = _translated(tokens, perl)
        compiled = _compiled(source, re.IGNORECASE * ignore_case | re.DOTALL * (not perl), longest)
    except ValueError as fault:
        if perl:
            warn(f"PCRE pattern compilation error\n\t'{fault}'\n")
            raise RError(f"invalid regular expression '{pattern}'") from None
        reason = _extended_reason(str(fault)) if fault.__cause__ else str(fault)
        warn(f"TRE pattern compilation error '{reason}'")
        raise RError(f"invalid regular expression '{pattern}', reason '{reason}'") from None
    return Pattern(compiled, _consumes(tokens), any(token in _LOOKING_BACK for token in tokens))


def _extended_reason(complaint: str) -> str:
    reasons = {
        "range": "Invalid character range",
        "repeat": "Invalid use of repetition operators",
        "group reference": "Invalid back reference",
        "character set": "Missing ']'",
    }
    return next((reason for clue, reason in reasons.items() if clue in complaint), "Invalid regexp")


@lru_cache(maxsize=512)
def _expander(replacement: str, groups: int, perl: bool) -> Callable[[Any], str] | str:
    """A replacement as plain text for the library or, where it has groups, a function."""
    parts: list[tuple[str | int, Callable[[str], str]]] = []
    case: Callable[[str], str] = str
    for escaped, plain in re.findall(r"\\(.?)|([^\\]+)", replacement, re.DOTALL):
        if escaped.isdigit() and escaped != "0":
            parts.append((int(escaped) if int(escaped) <= groups else "", case))
        elif perl and escaped in ("U", "L", "E"):
            case = {"U": str.upper, "L": str.lower, "E": str}[escaped]
        else:
            parts.append((plain or escaped, str))
    if not any(isinstance(part, int) for part, _ in parts):
        return "".join(str(part) for part, _ in parts).replace("\\", "\\\\")
    if all(change is str for _, change in parts):
        fill = "".join(
            part.replace("{", "{{").replace("}", "}}")
            if isinstance(part, str)
            else f"{{{part - 1}}}"
            for part, _ in parts
        ).format
        return lambda match: fill(*match.groups(""))
    return lambda match: "".join(
        [part if isinstance(part, str) else change(match[part] or "") for part, change in parts]
    )


@lru_cache(maxsize=512)
def replacer(pattern: Pattern, replacement: str, perl: bool, every: bool) -> Callable[[str], str]:
    """The function that replaces a pattern's first match, or every match, in a string."""
    expander = _expander(replacement, pattern.compiled.groups, perl)
    substitute, count = pattern.compiled.sub, 0 if every else 1
    if pattern.consumes or not every:
        return (
            partial(substitute, expander, count=count) if count else partial(substitute, expander)
        )

    def replace_each(text: str) -> str:
        pieces, done = [], -1
        for match in pattern.matches(text, True):
            if match.end() > done:
                new = match.expand(expander) if isinstance(expander, str) else expander(match)
                pieces += (text[max(done, 0) : match.start()], new)
                done = match.end()
        return "".join(pieces) + text[max(done, 0) :]

    return replace_each


def splitter(pattern: Pattern) -> Callable[[str], list[str]]:
    """The function that cuts a string at a pattern, which R matches afresh in each remainder."""
    compiled = pattern.compiled

    def split_at_once(text: str) -> list[str]:
        pieces = compiled.split(text)[:: compiled.groups + 1]
        return pieces if pieces[-1] else pieces[:-1]

    def split_stepwise(text: str) -> list[str]:
        pieces = []
        while text and (match := compiled.search(text)):
            pieces.append(text[: match.start() if match.end() else 1])
            text = text[match.end() or 1 :]
        return [*pieces, text] if text else pieces

    return split_at_once if pattern.consumes and not pattern.looks_back else split_stepwise
