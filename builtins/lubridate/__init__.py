"""Reading dates by the order of their parts, taking them apart, and reckoning with them."""

VERSION = "1.9.5"
