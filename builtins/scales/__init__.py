"""The scales package."""

VERSION = "1.4.0"
