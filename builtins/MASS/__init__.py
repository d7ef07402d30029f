"""The MASS package."""

VERSION = "7.3-66"
