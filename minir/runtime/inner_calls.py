"""The calls that R names in conditions which arise one level inside its own functions.

Scripts print these conditions, so they name the same calls here.
"""

from __future__ import annotations

from minir.values import Call, Value, current

_OPENING = "cannot open"
_READERS = ("read.table", "read.csv", "read.csv2", "read.delim", "read.delim2")
_INNER_CALLS: dict[str, tuple[str, str]] = {
    **dict.fromkeys(_READERS, (_OPENING, 'file(file, "rt")')),
    "readLines": (_OPENING, 'file(con, "r")'),
    "readRDS": (_OPENING, 'gzfile(file, "rb")'),
    "load": (_OPENING, "readChar(con, 5L, useBytes = TRUE)"),
    "source": (_OPENING, 'file(filename, "r", encoding = encoding)'),
    "scan": (_OPENING, 'file(file, "r")'),
    "lm": ("0 (non-NA)", "lm.fit(x, y, offset = offset, singular.ok = singular.ok, ...)"),
    "as.Date.character": ("character string", "charToDate(x)"),
    "as.POSIXct.default": ("character string", "as.POSIXlt.character(x, tz, ...)"),
}
"""By function: how the message starts, and the call."""

_COERCIONS = ("as.numeric", "as.double", "as.integer", "as.logical", "as.complex", "as.raw")
_FAILED_COERCIONS = ("NAs introduced", "'list' object", "imaginary parts", "out-of-range")


def blamed_call(message: str, call: Value) -> Value:
    """The call of a condition with this message that arose in `call`."""
    if type(call) is not Call:
        return call
    if call.name in _COERCIONS and message.startswith(_FAILED_COERCIONS):
        return current().frame_call()
    start, inner = _INNER_CALLS.get(call.name or "", ("", ""))
    return current().call("str2lang", inner) if inner and message.startswith(start) else call
