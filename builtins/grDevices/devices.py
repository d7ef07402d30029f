"""Opening, choosing and closing graphics devices."""

from __future__ import annotations

import os
from typing import Literal

from minir.graphics import Device, Devices, FileDevice, Page
from minir.graphics.devices import MAX_PIXELS
from minir.runtime import Builtin, Context, builtin, call, invisible, message
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Character,
    Dots,
    Double,
    Integer,
    Missing,
    RError,
    Value,
    as_bool,
    as_float,
    as_int,
    as_str,
    current,
    field,
    inherits,
    make_list,
    make_named,
    unsupported,
)

from .colors import color_code

_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}


def devices() -> Devices:
    return current().state(Devices)


def _numbered(*numbers: int) -> Value:
    table = devices().open
    names = [table[number].name if number in table else "null device" for number in numbers]
    return make_named(Integer(numbers), names)


def _start(device: FileDevice, dots: Dots) -> None:
    if not (0 < device.width < 1e4 and 0 < device.height < 1e4):
        raise RError(f"invalid width={device.width:g} or height={device.height:g}")
    device.family = as_str(dots.get("family", "sans"))
    device.foreground = color_code(dots.get("fg", "black"))
    devices().add(device)


@builtin("pdf", "cairo_pdf", visible=False)
def pdf(
    file: str | None | Missing = MISSING,
    width: float | Missing = MISSING,
    height: float | Missing = MISSING,
    onefile: bool = True,
    dots: Dots = NO_DOTS,
    title: str = "R Graphics Output",
    bg: Value = MISSING,
    pointsize: float | Missing = MISSING,
) -> None:
    """Send plots to a PDF file, one a page, until `dev.off()`.

    file: the file's name; NULL draws nowhere.
    width: in inches.
    height: in inches.

    Example:
        pdf(tempfile(fileext = ".pdf"), width = 5, height = 4)
        plot(cars)
        dev.off()
    """
    if file is MISSING:
        file = as_str(dots.get("filename", "Rplots.pdf" if onefile else "Rplot%03d.pdf"))
    given = {"width": width, "height": height, "pointsize": pointsize, "bg": bg}
    chosen = current().state(_PdfDefaults).settings | dots.named()
    chosen |= {name: value for name, value in given.items() if value is not MISSING}
    width, height, pointsize = (as_float(chosen[name]) for name in ("width", "height", "pointsize"))
    device = FileDevice("pdf", file, width, height, pointsize, color_code(chosen["bg"]))
    device.one_file, device.title = onefile, title
    device.check_path()
    _start(device, Dots(list(chosen.values()), list(chosen)))


class _PdfDefaults:
    def __init__(self) -> None:
        self.settings: dict[str, Value] = {
            "width": 7.0,
            "height": 7.0,
            "pointsize": 12.0,
            "bg": "transparent",
        }


@builtin("pdf.options", visible=None)
def pdf_options(dots: Dots = NO_DOTS, reset: bool = False) -> Value:
    """Read or change the size, colours and font family that `pdf` uses by default."""
    defaults = current().state(_PdfDefaults)
    former = make_list(defaults.settings)
    defaults.settings = (_PdfDefaults() if reset else defaults).settings | dots.named()
    return invisible(former) if dots or reset else former


@builtin("svg", visible=False)
def svg(
    filename: str = "Rplot%03d.svg",
    width: float = 7.0,
    height: float = 7.0,
    pointsize: float = 12.0,
    dots: Dots = NO_DOTS,
    bg: Value = "white",
) -> None:
    """Send plots to SVG files, one each, until `dev.off()`. Sizes are in inches."""
    _start(FileDevice("svg", filename, width, height, pointsize, color_code(bg)), dots)


@builtin("png", "jpeg", "bmp", "tiff", visible=False)
def bitmap(
    ctx: Context,
    filename: str | Missing = MISSING,
    width: float = 480.0,
    height: float = 480.0,
    units: Literal["px", "in", "cm", "mm"] = "px",
    pointsize: float = 12.0,
    bg: Value = "white",
    res: float = NA_REAL,
    dots: Dots = NO_DOTS,
    quality: int = 75,
) -> None:
    """Send plots to image files, one each, until `dev.off()`.

    filename: the file's name; a format such as %03d in it numbers the files.
    width: in `units`.
    height: in `units`.
    res: pixels an inch.

    Example:
        png(tempfile(fileext = ".png"), width = 600, height = 400)
        hist(precip)
        dev.off()
    """
    if units != "px" and res != res:
        raise RError("'res' must be specified unless 'units = \"px\"'")
    dpi = res if res > 0 else 72.0
    pixels = [side if units == "px" else side * dpi / _PER_INCH[units] for side in (width, height)]
    if not all(1 <= side <= MAX_PIXELS for side in pixels):
        raise RError(f"unable to start device '{ctx.generic}'")
    path = f"Rplot%03d.{ctx.generic}" if filename is MISSING else filename
    width, height = (int(side) / dpi for side in pixels)
    device = FileDevice(ctx.generic, path, width, height, pointsize, color_code(bg), dpi)
    device.quality = quality
    _start(device, dots)


class _PostScriptDefaults:
    """What `setEPS` and `setPS` change. The usual size is a letter sheet inside its margins."""

    size = (10.5, 8.0)
    one_file = True


@builtin("postscript", "cairo_ps", visible=False)
def postscript(
    file: str | Missing = MISSING,
    onefile: bool | Missing = MISSING,
    dots: Dots = NO_DOTS,
    width: float = 0.0,
    height: float = 0.0,
    horizontal: bool = True,
    bg: Value = "transparent",
    pointsize: float = 12.0,
) -> None:
    """Send plots to a PostScript file until `dev.off()`. The page is as large as the plot."""
    defaults = current().state(_PostScriptDefaults)
    one_file = defaults.one_file if onefile is MISSING else onefile
    if file is MISSING:
        file = as_str(dots.get("filename", "Rplots.ps" if one_file else "Rplot%03d.ps"))
    usual = defaults.size if horizontal else defaults.size[::-1]
    size = width or usual[0], height or usual[1]
    device = FileDevice("postscript", file, *size, pointsize, color_code(bg))
    device.one_file = one_file
    device.check_path()
    _start(device, dots)


@builtin("setEPS", "setPS", visible=False)
def set_postscript(ctx: Context, dots: Dots = NO_DOTS) -> None:
    """Make `postscript` write one figure a file, or again a document."""
    defaults = current().state(_PostScriptDefaults)
    defaults.one_file = ctx.function.name == "setPS"
    width, height = _PostScriptDefaults.size if defaults.one_file else (7.0, 7.0)
    defaults.size = as_float(dots.get("width", width)), as_float(dots.get("height", height))


@builtin("dev.copy2eps")
def copy_to_eps(dots: Dots = NO_DOTS, width: float = 7.0, height: float = 7.0) -> Value:
    """Copy the current plot to a PostScript file, and close the file."""
    return call("dev.print", current().builtin("postscript"), dots, width=width, height=height)


@builtin("xfig", "pictex")
def unwritten_format(ctx: Context, dots: Dots = NO_DOTS) -> None:
    """A file format that minir does not write; use `pdf` or `svg`."""
    raise unsupported(f"the {ctx.generic} device")


@builtin("dev.new", "x11", "X11", "windows", "quartz", visible=False)
def dev_new(dots: Dots = NO_DOTS) -> None:
    """Open another device of the default kind."""
    device = devices().open_default()
    if isinstance(device, FileDevice):
        gateway = current().gateway
        taken = {
            other.given_path for other in devices().open.values() if isinstance(other, FileDevice)
        }
        names = (f"Rplots{number or ''}.pdf" for number in range(1000))
        free = next(n for n in names if n not in taken and not os.path.exists(gateway.readable(n)))
        device = FileDevice("pdf", free)
        if free != "Rplots.pdf":
            message(f'dev.new(): using pdf(file="{free}")')
    device.width = as_float(dots.get("width", device.width))
    device.height = as_float(dots.get("height", device.height))
    devices().add(device)


@builtin("dev.cur")
def dev_cur() -> Value:
    """The number and name of the current device."""
    return _numbered(devices().number)


@builtin("dev.list")
def dev_list() -> Value:
    """The numbers and names of the open devices."""
    return _numbered(*devices().open) if devices().open else None


def _chosen(which: Value) -> int:
    return devices().number if which is MISSING else as_int(which, "which")


@builtin("dev.off")
def dev_off(which: Value | Missing = MISSING) -> Value:
    """Close a device, which finishes its file.

    which: the device's number; by default the current one.

    Example:
        pdf(NULL)
        dev.off()
    """
    if _chosen(which) == 1:
        raise RError("cannot shut down device 1 (the null device)")
    devices().remove(_chosen(which))
    return dev_cur()


@builtin("graphics.off", visible=False)
def graphics_off() -> None:
    """Close every device."""
    devices().close()


@builtin("dev.next", "dev.prev")
def dev_next(ctx: Context, which: Value | Missing = MISSING) -> Value:
    """The open device after, or before, another."""
    step = devices().after if ctx.generic == "dev.next" else devices().before
    return _numbered(step(_chosen(which)))


@builtin("dev.set")
def dev_set(which: Value | Missing = MISSING) -> Value:
    """Make a device the current one."""
    table, number = devices(), _chosen(which)
    if which is not MISSING and number == 1 or not table.open:
        dev_new()
    else:
        table.number = (
            number if which is not MISSING and number in table.open else table.after(number)
        )
    return dev_cur()


@builtin("dev.size")
def dev_size(units: Literal["in", "cm", "px"] = "in") -> Value:
    """The width and height of the current device."""
    device = devices().active()
    scale = device.dpi if units == "px" else _PER_INCH[units]
    return Double([device.width * scale, device.height * scale])


@builtin("dev.interactive")
def dev_interactive(orNone: bool = False) -> bool:
    """Whether plots go to a screen that takes mouse clicks: in minir, never."""
    return False


@builtin("dev.hold", "dev.flush", visible=False)
def dev_hold(level: int = 1) -> int:
    """Hold back or release a screen's drawing. Files need neither, so the level is always 0."""
    return 0


@builtin("dev.control", visible=False)
def dev_control(displaylist: Literal["inhibit", "enable"] = "inhibit") -> None:
    """Turn recording on or off; minir always records the current page."""
    if devices().number == 1:
        raise RError("dev.control() called without an open graphics device")


@builtin("devAskNewPage", visible=None)
def dev_ask_new_page(ask: Value = None) -> Value:
    """Show or set whether to ask before each new page."""
    old = call("par", "ask")
    if ask is None:
        return old
    call("par", ask=as_bool(ask, "ask"))
    return invisible(old)


def _copy_page(source: Device, target: Device) -> None:
    page = source.page
    if page is not None:
        fresh = target.new_page(page.background)
        fresh.items = page.fitted(fresh.width, fresh.height)


@builtin("dev.copy")
def dev_copy(device: Value = None, dots: Dots = NO_DOTS, which: Value | Missing = MISSING) -> Value:
    """Copy the current plot, scaled to fit, to a new device or to an open one."""
    table = devices()
    if table.number == 1:
        raise RError("cannot copy from the null device")
    source = table.active()
    if device is None:
        dev_set(which)
    else:
        call(device, dots)
    if table.active() is source:
        raise RError("cannot copy device to itself")
    _copy_page(source, table.active())
    return dev_cur()


@builtin("dev.print", "dev.copy2pdf")
def dev_print(device: Value = "pdf", dots: Dots = NO_DOTS) -> Value:
    """Copy the current plot to a file, and close the file."""
    number = devices().number
    if number == 1:
        raise RError("no device to print from")
    dev_copy(device, dots)
    dev_off()
    return dev_set(number)


@builtin("recordPlot")
def record_plot(dots: Dots = NO_DOTS) -> Value:
    """Keep the current plot, to draw again with `replayPlot` or by printing it."""
    if devices().number == 1:
        raise RError("no current device to record from")
    shown, kept = devices().active().page, Device()
    if shown is not None:
        kept.page = Page(shown.width, shown.height, shown.background)
        kept.page.items = shown.items.copy()

    def replay() -> None:
        _copy_page(kept, devices().active())

    return make_list({"replay": Builtin(replay)}, "recordedplot")


@builtin("replayPlot", "print.recordedplot", visible=False)
def replay_plot(x: Value, dots: Dots = NO_DOTS) -> None:
    """Draw a recorded plot on a new page."""
    if not inherits(x, "recordedplot"):
        raise RError("argument is not of class “recordedplot”")
    call(field(x, "replay"))


@builtin("dev.capabilities")
def dev_capabilities(what: Character | None = None) -> Value:
    """What the current device can do."""
    abilities = {"semiTransparency": True, "transparentBackground": True, "rasterImage": "yes"}
    abilities |= {"capture": False, "locator": False}
    return {name: able for name, able in abilities.items() if what is None or name in what.data}
