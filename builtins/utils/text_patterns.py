"""Wildcards, captured groups and the escapes of URLs."""

from __future__ import annotations

import re
from urllib.parse import quote, unquote

from minir.runtime import builtin, call
from minir.values import Character, List, RError, Value, as_strings, class_of, make_frame, names_of

from ..base.strings.elementwise import map_texts


@builtin("glob2rx")
def glob_to_pattern(pattern: Value, trim_head: bool = False, trim_tail: bool = True) -> Value:
    """A wildcard pattern such as "*.csv" as a regular expression."""

    def convert(glob: str) -> str:
        escaped = re.sub(r"(?<!\\)([.(\[{])", r"\\\1", glob)
        text = "^" + escaped.replace("*", ".*").replace("?", ".") + "$"
        text = text.removesuffix(".*$") if trim_tail else text
        return text.removeprefix("^.*") if trim_head else text

    return map_texts(convert, call("paste0", pattern))


@builtin("strcapture")
def strcapture(
    pattern: Value, x: Value, proto: List, perl: bool = False, useBytes: bool = False
) -> Value:
    """A data frame of a pattern's groups in each string, with the names and types of `proto`."""
    if names_of(proto) is None:
        raise RError("'proto' must be a data frame or a named list")
    found = call("regmatches", x, call("regexec", pattern, x, perl=perl))
    rows = [as_strings(groups)[1:] or [None] * len(proto) for groups in found.data]
    if any(len(row) != len(proto) for row in rows):
        raise RError("The number of captures in 'pattern' != 'length(proto)'")
    columns = [
        call(f"as.{class_of(model)[0]}", Character([row[at] for row in rows]))
        for at, model in enumerate(proto.data)
    ]
    return make_frame(zip(names_of(proto) or (), columns, strict=True))


@builtin("URLencode")
def url_encode(URL: Value, reserved: bool = False, repeated: bool = False) -> Value:
    """Strings with the characters that a URL cannot hold written as `%` codes."""
    safe = "" if reserved else "][!$&'()*+,;=:/?@#"
    return map_texts(
        lambda url: url if not repeated and re.search("%[0-9a-fA-F]{2}", url) else quote(url, safe),
        URL,
    )


@builtin("URLdecode")
def url_decode(URL: Value) -> Value:
    """Strings with their `%` codes read back."""
    return map_texts(unquote, URL)
