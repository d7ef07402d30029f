"""Reordering, renaming and merging the levels of factors."""

VERSION = "1.0.1"
REEXPORTS = {"magrittr": ("%>%",)}
