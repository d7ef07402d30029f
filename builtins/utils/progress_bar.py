"""Progress bars made of text."""

from __future__ import annotations

from minir.formatting.strings import display_width
from minir.runtime import Builtin, builtin, call, int_option
from minir.values import (
    NA_REAL,
    NO_DOTS,
    Dots,
    RError,
    Value,
    current,
    field,
    inherits,
    make_list,
)


class _Bar:
    def __init__(
        self, span: tuple[float, float], char: str, width: int, style: int, file: Value
    ) -> None:
        self.span, self.char, self.width, self.style, self.file = span, char, width, style, file
        self.value, self.filled, self.percent, self.closed = span[0], 0, -1, False

    def _write(self, text: str) -> None:
        call("cat", text, file=self.file)
        current().console.flush()

    def read(self) -> float:
        return self.value

    def update(self, value: float) -> None:
        low, high = self.span
        if not low <= value <= high:
            return
        share, size = (value - low) / (high - low), display_width(self.char)
        filled, percent = round(self.width * share), round(100 * share)
        bar = self.char * filled
        if self.style == 3:
            if (filled, percent) != (self.filled, self.percent):
                blank = " " * (size * self.width + 6)
                self._write(
                    f"\r  |{blank}\r  |{bar}{' ' * size * (self.width - filled)}| {percent:3}%"
                )
        elif filled < self.filled:
            self._write(f"\r{' ' * size * self.filled}\r{bar}")
        else:
            self._write("\r" + bar if self.style == 2 else self.char * (filled - self.filled))
        self.value, self.filled, self.percent = value, filled, percent

    def close(self) -> None:
        if not self.closed:
            self._write("\n")
        self.closed = True


@builtin("txtProgressBar")
def progress_bar(
    min: float = 0.0,
    max: float = 1.0,
    initial: float = 0.0,
    char: str = "=",
    width: float = NA_REAL,
    title: Value = None,
    label: Value = None,
    style: int = 1,
    file: Value = "",
) -> Value:
    """Start a progress bar; style 3 shows the percentage too."""
    if not display_width(char):
        raise RError("'char' must have a non-zero width")
    if max <= min:
        raise RError("must have 'max' > 'min'")
    if width != width:
        width = (int_option("width") - 10 * (style == 3)) // display_width(char)
    bar = _Bar((min, max), char, int(width), style, file)
    bar.value = initial
    bar.update(initial)

    def update(value: float) -> None:
        bar.update(value)

    parts = {"getVal": lambda: bar.read(), "up": update, "kill": lambda: bar.close()}
    return make_list({name: Builtin(part) for name, part in parts.items()}, "txtProgressBar")


@builtin("getTxtProgressBar")
def get_progress(pb: Value) -> Value:
    """The value that a progress bar stands at."""
    if not inherits(pb, "txtProgressBar"):
        raise RError("'pb' is not from class “txtProgressBar”")
    return call(field(pb, "getVal"))


@builtin("setTxtProgressBar", visible=False)
def set_progress(pb: Value, value: Value, title: Value = None, label: Value = None) -> Value:
    """Move a progress bar."""
    old = get_progress(pb)
    call(field(pb, "up"), value)
    return old


@builtin("close.txtProgressBar", visible=False)
def close_progress(con: Value, dots: Dots = NO_DOTS) -> None:
    """End a progress bar's line."""
    call(field(con, "kill"))
