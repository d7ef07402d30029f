"""Graphics devices: where pages go, and the session's table of the open ones."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, TypeVar

from minir.values import RError, current

from .display import BLACK, TRANSPARENT, Clip, Item, Page

if TYPE_CHECKING:
    from .pdf import PdfDocument
    from .postscript import PostScriptDocument

T = TypeVar("T")

MAX_DEVICES = 63
MAX_PIXELS = 32767
_PAGE_NUMBER = re.compile(r"%[#0 +-]*\d{0,3}(\.\d{1,3})?[dioxX]")


class Device:
    """A device that keeps its pages in memory. Sizes are in inches.

    A front end sets `Devices.open_default` to make these, and reads `pages`; `changes` grows
    whenever anything is drawn. It may remove pages from the list once it has shown them.
    """

    def __init__(
        self,
        width: float = 7,
        height: float = 7,
        pointsize: float = 12,
        background: int = TRANSPARENT,
        name: str = "minir",
        dpi: float = 72,
    ) -> None:
        self.width = width
        self.height = height
        self.pointsize = pointsize
        self.background = background
        self.foreground = BLACK
        self.family = "sans"
        self.name = name
        self.dpi = dpi
        self.pages: list[Page] = []
        self.page: Page | None = None
        self.changes = 0
        self._clip: Clip | None = None
        self._states: dict[Callable[[Device], Any], Any] = {}

    def state(self, kind: Callable[[Device], T]) -> T:
        """What a drawing system keeps for this device, such as `par`; made on first use."""
        if kind not in self._states:
            self._states[kind] = kind(self)
        return self._states[kind]

    def new_page(self, background: int = TRANSPARENT) -> Page:
        shown = background if background & 255 else self.background
        self.page, self._clip = Page(self.width * 72, self.height * 72, shown), None
        self.pages.append(self.page)
        self.changes += 1
        return self.page

    def draw(self, item: Item, clip: Clip | None = None) -> None:
        """Add an item to the page, confined to a rectangle if one is given."""
        page = self.page or self.new_page()
        if clip != self._clip:
            page.items.append(clip or Clip(0, 0, page.width, page.height))
            self._clip = clip
        page.items.append(item)
        self.changes += 1

    def close(self) -> None:
        """Finish the last page."""


class FileDevice(Device):
    """A device that saves its pages. A path with a format such as %03d numbers the files."""

    def __init__(
        self,
        file_format: str,
        path: str | None,
        width: float = 7,
        height: float = 7,
        pointsize: float = 12,
        background: int = TRANSPARENT,
        dpi: float = 72,
    ) -> None:
        super().__init__(width, height, pointsize, background, file_format, dpi)
        if path is not None and "%" in _PAGE_NUMBER.sub("", path.replace("%%", ""), count=1):
            raise RError(
                f"invalid '{'file' if file_format == 'pdf' else 'filename'}' argument '{path}'"
            )
        self.path = None if path is None else current().gateway.absolute("").replace("%", "%%")
        if path is not None and self.path is not None:
            self.path = os.path.join(self.path, os.path.expanduser(path))
        self.given_path = path
        self.one_file = file_format == "pdf"
        self.title = "R Graphics Output"
        self.quality = 75
        self.files_written = 0
        self._document: PdfDocument | PostScriptDocument | None = None

    def _numbered(self, path: str) -> str:
        has_number = "%" in path.replace("%%", "")
        return path % ((self.files_written + 1,) if has_number else ())

    def check_path(self) -> None:
        """Fail now, and not when the plot is finished, if the next file cannot be written."""
        if self.path is None:
            return
        target = current().gateway.writable(self._numbered(self.path))
        place = target if os.path.exists(target) else os.path.dirname(target)
        if os.path.isdir(target) or not os.access(place, os.W_OK):
            raise self._cannot_open()

    def _cannot_open(self) -> RError:
        verb = "cannot" if self.name == "pdf" else "could not"
        return RError(f"{verb} open file '{self._numbered(self.given_path or '')}'")

    def new_page(self, background: int = TRANSPARENT) -> Page:
        self._finish_page()
        self.check_path()
        return super().new_page(background)

    def close(self) -> None:
        self._finish_page()
        if self.one_file:
            self._finish_document()

    def _open_document(self) -> PdfDocument | PostScriptDocument:
        if self._document is None and self.name == "postscript":
            from .postscript import PostScriptDocument

            self._document = PostScriptDocument()
        elif self._document is None:
            from .pdf import PdfDocument

            self._document = PdfDocument(self.title)
        return self._document

    def _finish_document(self) -> None:
        document, self._document = self._open_document(), None
        self._save(document.finish())

    def _finish_page(self) -> None:
        page, self.page, self.pages = self.page, None, []
        if page is None or self.path is None:
            return
        if self.name in ("pdf", "postscript"):
            self._open_document().add(page)
            if not self.one_file:
                self._finish_document()
        elif self.name == "svg":
            self._save(page.to_svg().encode())
        else:
            self._save(page.to_image(self.name, self.dpi, self.quality))

    def _save(self, content: bytes) -> None:
        if self.path is None:
            return
        try:
            with current().gateway.replacing(self._numbered(self.path)) as file:
                file.write(content)
        except OSError:
            raise self._cannot_open() from None
        self.files_written += 1


def _default_file() -> Device:
    device = FileDevice("pdf", "Rplots.pdf")
    device.check_path()
    return device


class Devices:
    """A session's open devices, by R's numbers: `current().state(Devices)`. Number 1 is none."""

    def __init__(self) -> None:
        self.open: dict[int, Device] = {}
        self.number = 1
        self.open_default: Callable[[], Device] = _default_file

    def active(self) -> Device:
        """The current device; the default one is opened if there is none."""
        if self.number == 1:
            self.add(self.open_default())
        return self.open[self.number]

    def add(self, device: Device) -> None:
        free = next((n for n in range(2, MAX_DEVICES + 1) if n not in self.open), None)
        if free is None:
            raise RError("too many open devices")
        self.open = dict(sorted((self.open | {free: device}).items()))
        self.number = free

    def after(self, number: int) -> int:
        return next((n for n in self.open if n > number), min(self.open, default=1))

    def before(self, number: int) -> int:
        return next((n for n in reversed(self.open) if n < number), max(self.open, default=1))

    def remove(self, number: int) -> None:
        device = self.open.pop(number, None)
        if number == self.number:
            self.number = self.after(number)
        if device is not None:
            device.close()

    def close(self) -> None:
        # One file that cannot be saved must not lose the others.
        with ExitStack() as closing:
            for number in self.open:
                closing.callback(self.remove, number)
