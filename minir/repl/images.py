"""Pictures in a terminal: which protocol it speaks, and a PNG file in each of them."""

from __future__ import annotations

import base64
import io
import os
import re
import select
import struct
import sys
import time
from collections.abc import Callable

import numpy as np

_KITTY_CHUNK = 4096
_ANSWER = re.compile(rb"\x1b\[\?([\d;]*)c")
_ANSWER_SECONDS = 0.5


def kitty(png: bytes) -> str:
    data = base64.b64encode(png).decode()
    return "".join(
        f"\x1b_G{'' if at else 'a=T,f=100,q=2,'}m={int(at + _KITTY_CHUNK < len(data))};"
        f"{data[at : at + _KITTY_CHUNK]}\x1b\\"
        for at in range(0, len(data), _KITTY_CHUNK)
    )


def iterm(png: bytes) -> str:
    return f"\x1b]1337;File=inline=1;size={len(png)}:{base64.b64encode(png).decode()}\a"


def sixel(png: bytes) -> str:
    from PIL import Image

    image = Image.open(io.BytesIO(png)).convert("RGB").quantize(255, dither=Image.Dither.NONE)
    pixels, palette = np.asarray(image), np.reshape(image.getpalette() or [], (-1, 3))
    parts = [f'\x1bP0;1q"1;1;{image.width};{image.height}']
    for colour in np.unique(pixels):
        red, green, blue = np.rint(palette[colour] / 2.55).astype(int)
        parts.append(f"#{colour};2;{red};{green};{blue}")
    for top in range(0, image.height, 6):
        band = pixels[top : top + 6]
        for colour in np.unique(band):
            columns = np.packbits(band == colour, axis=0, bitorder="little")[0] + ord("?")
            line = columns.tobytes().decode().rstrip("?")
            runs = re.sub(r"(.)\1{3,}", lambda run: f"!{len(run[0])}{run[1]}", line)
            parts.append(f"#{colour}{runs}$")
        parts.append("-")
    return "".join(parts[:-1]) + "\x1b\\"


PROTOCOLS = {"kitty": kitty, "iterm": iterm, "sixel": sixel}


def window_pixels() -> tuple[int, int] | None:
    """The width and height of the terminal, if it tells."""
    if sys.platform == "win32" or not sys.stdout.isatty():
        return None
    import fcntl
    import termios

    size = fcntl.ioctl(sys.stdout.fileno(), termios.TIOCGWINSZ, bytes(8))
    _, _, width, height = struct.unpack("4H", size)
    return (width, height) if width and height else None


def _has_sixel(put_back: Callable[[str], None]) -> bool:
    """Ask the terminal what it can do. Keys that were typed meanwhile are put back."""
    if sys.platform == "win32":
        return False
    import termios
    import tty

    source = sys.stdin.fileno()
    usual, heard = termios.tcgetattr(source), b""
    deadline = time.monotonic() + _ANSWER_SECONDS
    try:
        tty.setcbreak(source, termios.TCSANOW)
        sys.stdout.write("\x1b[c")
        sys.stdout.flush()
        while not _ANSWER.search(heard) and (wait := deadline - time.monotonic()) > 0:
            if select.select([source], [], [], wait)[0]:
                heard += os.read(source, 4096)
    finally:
        termios.tcsetattr(source, termios.TCSANOW, usual)
        put_back(_ANSWER.sub(b"", heard).decode(errors="replace"))
    answer = _ANSWER.search(heard)
    return answer is not None and b"4" in answer[1].split(b";")[1:]


def terminal_protocol(put_back: Callable[[str], None]) -> str | None:
    term, program = os.environ.get("TERM", ""), os.environ.get("TERM_PROGRAM", "")
    # A multiplexer inherits its terminal's variables, but does not pass pictures on.
    if "TMUX" in os.environ or term.startswith(("screen", "tmux")):
        return None
    if "kitty" in term or "ghostty" in term or "KITTY_WINDOW_ID" in os.environ:
        return "kitty"
    if program in ("iTerm.app", "WezTerm", "mintty") or os.environ.get("LC_TERMINAL") == "iTerm2":
        return "iterm"
    return "sixel" if _has_sixel(put_back) else None
