"""The boot package."""

VERSION = "1.3-32"
