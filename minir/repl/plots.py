"""Showing the prompt's plots: in the terminal, in a browser, or as files."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from minir.graphics import Device, Page
from minir.values import RError, current

from .images import PROTOCOLS, terminal_protocol, window_pixels
from .loop import is_plain_terminal

if TYPE_CHECKING:
    from .plot_server import PlotServer

KEPT_PAGES = 200
_WHITE = 0xFFFFFFFF
_WAYS = (*PROTOCOLS, "browser", "files")


def _has_browser() -> bool:
    """Whether a window can open. Without one, `webbrowser` would start a text browser here."""
    has_desktop = sys.platform in ("darwin", "win32") and "SSH_CONNECTION" not in os.environ
    return has_desktop or any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))


class _Screen(Device):
    def __init__(self, on_page: Callable[[Page], None]) -> None:
        super().__init__(background=_WHITE)
        self._on_page = on_page

    def new_page(self, background: int = 0) -> Page:
        self.pages.clear()
        page = super().new_page(background)
        self._on_page(page)
        return page


class Plots:
    def __init__(self, announce: Callable[[str], None], put_back: Callable[[str], None]) -> None:
        self._announce = announce
        self._put_back = put_back
        self._way: str | None = None
        self._pages: dict[int, Page] = {}
        """By their numbers, which count from 1."""
        self._shown: dict[int, int] = {}
        self._server: PlotServer | None = None
        self._folder: str | None = None

    def open_device(self) -> Device:
        self._way = self._way or self._choose_way()
        return _Screen(self._add)

    def _choose_way(self) -> str:
        way = os.environ.get("MINIR_PLOTS")
        if way and way not in _WAYS:
            raise RError(f"MINIR_PLOTS must be one of {', '.join(_WAYS)}", None)
        way = way or (None if is_plain_terminal() else terminal_protocol(self._put_back))
        way = way or ("browser" if _has_browser() else "files")
        return way if way != "browser" or self._serve() else "files"

    def _serve(self) -> bool:
        import webbrowser

        from .plot_server import PlotServer

        try:
            self._server = PlotServer(lambda: self._pages)
        except OSError:
            return False
        self._announce(f"Plots appear at {self._server.url}")
        if _has_browser():
            threading.Thread(target=webbrowser.open, args=(self._server.url,), daemon=True).start()
        return True

    def _add(self, page: Page) -> None:
        self.show()
        number = max(self._pages, default=0) + 1
        # A new dict, as the server's thread may be reading the old one.
        kept = {n: old for n, old in self._pages.items() if n > number - KEPT_PAGES}
        self._pages = kept | {number: page}

    def show(self) -> None:
        """Show each page that has been drawn on since it was last shown."""
        for number, page in self._pages.items():
            if self._way != "browser" and len(page.items) > self._shown.get(number, 0):
                is_new = number not in self._shown
                self._shown[number] = len(page.items)
                if self._way in PROTOCOLS:
                    self._announce(PROTOCOLS[self._way](page.to_image("png", _fitting_dpi(page))))
                else:
                    self._save(page, number, is_new)

    def _save(self, page: Page, number: int, is_new: bool) -> None:
        try:
            self._folder = self._folder or tempfile.mkdtemp(prefix="minir-plots-")
            path = os.path.join(self._folder, f"plot-{number:03d}.png")
            with current().gateway.replacing(path) as file:
                file.write(page.to_image())
        except OSError as fault:
            raise RError(f"cannot save the plot: {fault.strerror}", None) from None
        self._announce(f"Plot {'saved' if is_new else 'updated'}: {path}")

    def close(self) -> None:
        if self._server is not None:
            self._server.close()


def _fitting_dpi(page: Page) -> float:
    """A resolution at which a page takes most of the window's height, but no more."""
    columns, rows = shutil.get_terminal_size()
    width, height = window_pixels() or (columns * 8, rows * 16)
    return max(min(0.95 * width / page.width, 0.8 * height / page.height, 2.5) * 72, 40)
