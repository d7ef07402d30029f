"""The display list that every plot draws into, and the devices that show or save it."""

from .devices import Device, Devices, FileDevice
from .display import Clip, Font, Item, Page, Paths, Pen, Raster, Stamps, Text

__all__ = [
    "Clip",
    "Device",
    "Devices",
    "FileDevice",
    "Font",
    "Item",
    "Page",
    "Paths",
    "Pen",
    "Raster",
    "Stamps",
    "Text",
]
