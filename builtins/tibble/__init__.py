"""Tibbles: data frames that print briefly and never change type by surprise."""

VERSION = "3.3.1"
REEXPORTS = {"magrittr": ("%>%",)}
