"""The car package."""

VERSION = "3.1-5"
DEPENDS = ("carData",)
