"""The gridExtra package."""

VERSION = "2.3"
