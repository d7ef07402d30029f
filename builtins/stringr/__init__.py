"""Functions on strings that all take the string first."""

VERSION = "1.6.0"
REEXPORTS = {"magrittr": ("%>%",)}
