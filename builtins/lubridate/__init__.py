"""Reading dates by the order of their parts, and taking them apart."""

VERSION = "1.9.5"
