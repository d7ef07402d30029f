"""The ggplot2 package."""

VERSION = "4.0.3"
REEXPORTS = {"grid": ("unit", "arrow"), "scales": ("alpha",)}
