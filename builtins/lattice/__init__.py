"""The lattice package."""

VERSION = "0.23-1"
