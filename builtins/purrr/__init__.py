"""Applying functions to the elements of lists."""

VERSION = "1.2.2"
REEXPORTS = {"magrittr": ("%>%",), "rlang": ("set_names",)}
