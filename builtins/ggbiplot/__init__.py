"""The ggbiplot package."""

VERSION = "0.55"
DEPENDS = ("ggplot2",)
