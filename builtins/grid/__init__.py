"""The units and arrows of the grid package."""

VERSION = "4.5.3"
